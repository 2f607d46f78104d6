import { escapeText } from '../../base/escape.ts';
import { trimWhitespace } from '../../base/whitespace.ts';
import { Namespace } from '../../tree/layout.ts';
import { holdsRawText } from '../../tree/serialize.ts';
import type { Source } from '../../tree/source.ts';
import { isVoid, KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { afterWhitespace } from '../segments.ts';
import { closesParagraph, hidesParagraph, missingList, type Place, withinOf } from './nesting.ts';

/** Deeper lines are indented no further, so that the output stays in proportion to the input. */
const DEEPEST_INDENT = 40;

const tagsOf = (name: string) => ({ name, opening: `<${name}`, bare: `<${name}>`, endTag: `</${name}>` });
/** Joining strings is most of the work, so the tags of the usual elements are made once. */
const TAGS = Array.from({ length: KNOWN_TAGS }, (_, tag) => tagsOf(Tag[tag]));

/** Where indenting may change whitespace. */
export enum Layout {
  Inline = 0,
  /** At the element's edges. */
  Block = 1,
  /** Nowhere within the element. */
  Verbatim = 2,
}

/** An open element. Its start tag is written when it closes, so until then its name can change. */
interface Frame extends Place {
  parent: Frame | null;
  name: string;
  attributes: string;
  content: string;
  /** A range of the source that follows `content`. Most markup is copied as it is, so ranges spare joining strings. */
  from: number;
  to: number;
  layout: Layout;
  depth: number;
  /** The <p> that a block here would close. */
  paragraph: Frame | null;
  /** The list or table that was supplied around the latest children, and is not closed yet. */
  list: string;
  /** Whitespace that is held back, as a line break may take its place. */
  space: string;
  isAfterBlock: boolean;
  hasLines: boolean;
  startsInline: boolean;
}

/** Collects elements and text as balanced markup, indented if `indent` is not empty. */
export class Output {
  private frame = newFrame(null, '', Tag.none, Namespace.Html, '', Layout.Inline);
  private readonly indent: string;

  private readonly source: Source;

  constructor(source: Source, indent = '') {
    this.source = source;
    this.indent = indent;
  }

  get place(): Place {
    return this.frame;
  }

  /** For an element that `fitsIn` the current place. */
  open(name: string, tag: Tag, namespace: Namespace, attributes: string, layout = Layout.Inline): void {
    const parent = this.frame;
    const frame = newFrame(parent, name, tag, namespace, attributes, layout);
    this.frame = frame;
    if (!hidesParagraph(tag)) frame.paragraph = parent.paragraph;
    if (namespace !== Namespace.Html) return;
    frame.within = withinOf(parent, tag);
    if (!closesParagraph(tag)) return;
    if (parent.paragraph) parent.paragraph.name = 'div';
    frame.paragraph = tag === Tag.p ? frame : null;
  }

  close(): void {
    const { frame } = this;
    const { name, tag } = frame;
    const parent = frame.parent as Frame;
    const isHtml = frame.namespace === Namespace.Html;
    let content = this.finish();
    // A parser drops the first line break of these.
    if (isHtml && (tag === Tag.pre || tag === Tag.textarea) && /^[\r\n]/.test(content)) content = `\n${content}`;
    if (frame.hasLines && frame.layout === Layout.Block) {
      content = (frame.startsInline ? this.lineBreak(frame) : '') + content + this.lineBreak(parent);
    }
    const { opening, bare, endTag } = tag < KNOWN_TAGS && TAGS[tag].name === name ? TAGS[tag] : tagsOf(name);
    const startTag = frame.attributes === '' ? bare : `${opening}${frame.attributes}>`;
    this.frame = parent;
    const markup = isHtml && isVoid(tag) ? startTag : startTag + content + endTag;
    const isBlock = (frame.layout & Layout.Block) !== 0 && !(parent.layout & Layout.Verbatim);
    this.add(markup, isBlock, isHtml ? missingList(parent, tag) : '');
  }

  /** As `close`, for an element whose tags stand in the source as they would be written. */
  closeAsWritten(start: number, contentStop: number, stop: number): void {
    const { frame } = this;
    const parent = frame.parent as Frame;
    const contentStart = start + frame.name.length + frame.attributes.length + '<>'.length;
    const isSameContent =
      frame.from === frame.to ? contentStart === contentStop : frame.from === contentStart && frame.to === contentStop;
    const isSame = isSameContent && frame.content === '' && frame.name === TAGS[frame.tag].name;
    if (isSame && this.takesRanges(parent) && missingList(parent, frame.tag) === '') {
      this.frame = parent;
      this.addRange(start, stop);
    } else this.close();
  }

  /** Adds text that stands in the source as it would be written. */
  textAsWritten(start: number, stop: number): void {
    if (this.takesRanges(this.frame)) this.addRange(start, stop);
    else this.text(this.source.slice(start, stop), true);
  }

  /** `isPlain` says that nothing in it needs escaping. */
  text(text: string, isPlain = false): void {
    const { frame } = this;
    this.writeRange();
    if (frame.namespace === Namespace.Html && holdsRawText(frame.tag)) frame.content += text;
    else if (frame.layout & Layout.Verbatim || (this.indent === '' && frame.list === ''))
      this.markup(isPlain ? text : escapeText(text));
    else this.spacedText(text);
  }

  /** Adds markup that is balanced in itself. */
  markup(markup: string): void {
    this.add(markup, false, '');
  }

  /** All that the current element holds. */
  finish(): string {
    const { frame } = this;
    this.writeRange();
    this.changeList('');
    return frame.layout === Layout.Block || frame.isAfterBlock ? frame.content : frame.content + frame.space;
  }

  private takesRanges(frame: Frame): boolean {
    return this.indent === '' && frame.list === '' && frame.space === '';
  }

  private addRange(start: number, stop: number): void {
    const { frame } = this;
    if (frame.to !== start) {
      this.writeRange();
      frame.from = start;
    }
    frame.to = stop;
  }

  private writeRange(): void {
    const { frame } = this;
    if (frame.from === frame.to) return;
    frame.content += this.source.view.slice(frame.from, frame.to);
    frame.from = frame.to;
  }

  private spacedText(text: string): void {
    const { frame } = this;
    const words = trimWhitespace(text);
    const start = afterWhitespace(text, 0);
    frame.space += text.slice(0, start);
    if (words === '') return;
    this.markup(escapeText(words));
    frame.space = text.slice(start + words.length);
  }

  private add(markup: string, isBlock: boolean, list: string): void {
    const { frame } = this;
    this.writeRange();
    if (list === '' && this.takesRanges(frame)) {
      frame.content += markup;
      return;
    }
    if (frame.content === '') frame.startsInline = !isBlock || list !== '';
    this.changeList(list);
    if (isBlock || frame.isAfterBlock) {
      if (frame.parent !== null || frame.content !== '') frame.content += this.lineBreak(frame);
      frame.hasLines = true;
    } else if (frame.layout !== Layout.Block || frame.content !== '') {
      frame.content += frame.space;
    }
    frame.content += markup;
    frame.space = '';
    frame.isAfterBlock = isBlock;
  }

  private changeList(list: string): void {
    const { frame } = this;
    if (frame.list === list) return;
    if (frame.list !== '') frame.content += `</${frame.list}>`;
    if (list !== '') frame.content += `<${list}>`;
    frame.list = list;
  }

  private lineBreak({ depth }: Frame): string {
    return `\n${this.indent.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  }
}

function newFrame(
  parent: Frame | null,
  name: string,
  tag: Tag,
  namespace: Namespace,
  attributes: string,
  layout: Layout,
): Frame {
  return {
    parent,
    name,
    tag,
    namespace,
    attributes,
    within: parent?.within ?? 0,
    content: '',
    from: 0,
    to: 0,
    layout: layout | ((parent?.layout ?? 0) & Layout.Verbatim),
    depth: parent === null ? 0 : parent.depth + (layout & Layout.Block),
    paragraph: null,
    list: '',
    space: '',
    isAfterBlock: false,
    hasLines: false,
    startsInline: false,
  };
}
