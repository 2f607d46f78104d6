import { escapeAttribute, escapeText } from '../../base/escape.ts';
import { afterWhitespace, trimWhitespace } from '../../base/whitespace.ts';
import { Namespace, NONE } from '../../tree/layout.ts';
import { HTML_TEXT, HTML_VALUE } from '../../tree/output/escaping.ts';
import { Mark, openAttribute, openTag, writeEndTag } from '../../tree/output/tags.ts';
import { TextBuilder } from '../../tree/output/text-builder.ts';
import { holdsRawText, skipsNewline } from '../../tree/serialize.ts';
import { flagsOf, isVoid, Tag, tagTable } from '../../tree/tags.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { closesParagraph, hidesParagraph, missingList, type Place, withinOf } from './nesting.ts';

/** Deeper lines are indented no further, so that the output stays in proportion to the input. */
const DEEPEST_INDENT = 40;

const HAS_TEXT_RULES = tagTable().map((_, tag) => Number(holdsRawText(tag) || skipsNewline(tag)));

/** Where indenting may change whitespace. */
export enum Layout {
  Inline = 0,
  /** At the element's edges. */
  Block = 1,
  /** Nowhere within the element. */
  Verbatim = 2,
}

/** An open element. */
interface Frame extends Place {
  parent: Frame | null;
  name: string;
  layout: Layout;
  depth: number;
  /** The <p> that a block here would close. It becomes a <div> instead. */
  paragraph: Frame | null;
  /** Where its name is in the output. */
  nameStart: number;
  /** Where inline content starts a block. A line break goes there if a block follows. */
  firstLineStart: number;
  /** The list or table that was supplied around the latest children, and is not closed yet. */
  list: string;
  /** Whitespace that is held back, as a line break may take its place. */
  space: string;
  isEmpty: boolean;
  isAfterBlock: boolean;
  hasLines: boolean;
}

/** Writes elements and text as balanced markup, indented if `indent` is not empty. */
export class Output {
  private frame = newFrame(null, '', Tag.none, Namespace.Html, Layout.Inline);
  private readonly tree: Tree;
  private readonly builder: TextBuilder;
  private readonly indent: string;
  /** Whether indenting or a supplied list can have left anything to write. Most outputs have neither. */
  private mayHoldBack: boolean;

  constructor(tree: Tree, indent = '') {
    this.tree = tree;
    this.builder = new TextBuilder(tree.source);
    this.indent = indent;
    this.mayHoldBack = indent !== '';
  }

  get place(): Place {
    return this.frame;
  }

  /** Starts the tag of an element that `fitsIn` the current place. Its attributes and `endStartTag` follow. */
  open(name: string, tag: Tag, namespace: Namespace, layout: Layout): void {
    const { builder, frame: parent } = this;
    const isHtml = namespace === Namespace.Html;
    const isBlock = (layout & Layout.Block) !== 0 && !(parent.layout & Layout.Verbatim);
    this.makeWay(isBlock, isHtml ? missingList(parent, tag) : '');
    const frame = newFrame(parent, name, tag, namespace, layout);
    this.frame = frame;
    openTag(builder, name, isHtml ? tag : Tag.none);
    frame.nameStart = builder.length - name.length;
    if (!hidesParagraph(tag)) frame.paragraph = parent.paragraph;
    if (!isHtml) return;
    frame.within = withinOf(parent, tag);
    if (!closesParagraph(tag)) return;
    const { paragraph } = parent;
    if (paragraph?.name === 'p') {
      builder.replace(paragraph.nameStart, paragraph.nameStart + paragraph.name.length, 'div');
      paragraph.name = 'div';
      paragraph.tag = Tag.div;
    }
    frame.paragraph = tag === Tag.p ? frame : null;
  }

  attribute(name: string, value: string): void {
    openAttribute(this.builder, name);
    this.builder.add(escapeAttribute(value));
    this.builder.addCode(Mark.Quote);
  }

  /** Writes an attribute with the value that it has in the tree, after a prefix that needs no escaping. */
  attributeNode(name: string, attribute: number, prefix: string): void {
    openAttribute(this.builder, name);
    if (prefix !== '') this.builder.addShort(prefix);
    HTML_VALUE.writeValue(this.builder, this.tree, attribute);
    this.builder.addCode(Mark.Quote);
  }

  endStartTag(): void {
    this.builder.addCode(Mark.Close);
  }

  close(): void {
    const { builder, frame } = this;
    if (this.mayHoldBack) this.endContent();
    const htmlTag = frame.namespace === Namespace.Html ? frame.tag : Tag.none;
    if (!isVoid(htmlTag)) writeEndTag(builder, frame.name, htmlTag);
    this.frame = frame.parent as Frame;
  }

  /** As `text`, for a text of the tree. */
  textNode(text: number): void {
    const { frame } = this;
    if (this.isSpaced() || (flagsOf(HAS_TEXT_RULES, frame.tag) && (isRaw(frame) || mayLoseLineBreak(frame)))) {
      this.text(textValue(this.tree, text));
    } else {
      this.makeWay(false, '');
      HTML_TEXT.writeText(this.builder, this.tree, text);
    }
  }

  text(text: string): void {
    const { frame } = this;
    if (isRaw(frame)) this.builder.add(text);
    else if (this.isSpaced()) this.spacedText(text);
    else this.markup(escapeText(mayLoseLineBreak(frame) && /^[\r\n]/.test(text) ? `\n${text}` : text));
  }

  /** Adds markup that is balanced in itself. */
  markup(markup: string): void {
    if (markup === '') return;
    this.makeWay(false, '');
    this.builder.add(markup);
  }

  finish(): string {
    this.endContent();
    return this.builder.finish();
  }

  /** Whether whitespace at the edges of a text may have to move or go. */
  private isSpaced(): boolean {
    const { frame } = this;
    return this.mayHoldBack && (this.indent !== '' || frame.list !== '') && !(frame.layout & Layout.Verbatim);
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

  /** Writes what stands before the next child, which needs this list around it. */
  private makeWay(isBlock: boolean, list: string): void {
    if (this.mayHoldBack || list !== '') this.writeHeldBack(isBlock, list);
    this.frame.isEmpty = false;
  }

  private writeHeldBack(isBlock: boolean, list: string): void {
    const { builder, frame } = this;
    if (this.indent === '' && list === '' && frame.list === '' && frame.space === '') return;
    this.mayHoldBack = true;
    const isFirst = frame.isEmpty && list === '';
    if (frame.isEmpty && frame.layout === Layout.Block && (!isBlock || list !== ''))
      frame.firstLineStart = builder.length;
    this.changeList(list);
    if (isBlock || frame.isAfterBlock) {
      if (frame.parent !== null || !isFirst) builder.addShort(this.lineBreak(frame));
      frame.hasLines = true;
    } else if (frame.layout !== Layout.Block || !isFirst) {
      builder.add(frame.space);
    }
    frame.space = '';
    frame.isAfterBlock = isBlock;
  }

  private endContent(): void {
    const { frame } = this;
    this.changeList('');
    if (frame.space !== '' && frame.layout !== Layout.Block && !frame.isAfterBlock) this.builder.add(frame.space);
    if (frame.parent === null || !frame.hasLines || frame.layout !== Layout.Block) return;
    const { firstLineStart } = frame;
    if (firstLineStart !== NONE) this.builder.replace(firstLineStart, firstLineStart, this.lineBreak(frame));
    this.builder.addShort(this.lineBreak(frame.parent));
  }

  private changeList(list: string): void {
    const { frame } = this;
    if (frame.list === list) return;
    if (frame.list !== '') writeEndTag(this.builder, frame.list);
    if (list !== '') this.builder.add(`<${list}>`);
    frame.list = list;
  }

  private lineBreak({ depth }: Frame): string {
    return `\n${this.indent.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  }
}

function isRaw({ namespace, tag }: Frame): boolean {
  return namespace === Namespace.Html && holdsRawText(tag);
}

function mayLoseLineBreak({ isEmpty, namespace, tag }: Frame): boolean {
  return isEmpty && skipsNewline(tag) && namespace === Namespace.Html;
}

function newFrame(parent: Frame | null, name: string, tag: Tag, namespace: Namespace, layout: Layout): Frame {
  return {
    parent,
    name,
    tag,
    namespace,
    within: parent?.within ?? 0,
    level: parent === null ? 0 : parent.level + (parent.list === '' ? 1 : 2),
    layout: layout | ((parent?.layout ?? 0) & Layout.Verbatim),
    depth: parent === null ? 0 : parent.depth + (layout & Layout.Block),
    paragraph: null,
    nameStart: NONE,
    firstLineStart: NONE,
    list: '',
    space: '',
    isEmpty: true,
    isAfterBlock: false,
    hasLines: false,
  };
}
