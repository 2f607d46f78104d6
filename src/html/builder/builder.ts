// Hands each token to the rules of the current insertion mode, and holds what the modes share.
// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction
import { tooManyOpen } from '../../base/limits.ts';
import { Kind, NAME_SHIFT, NONE, RAW } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import { Tag } from '../../tree/tags.ts';
import type { Doctype, Tree } from '../../tree/tree.ts';
import type { RowLimit } from '../../tree/writer.ts';
import { inBody } from '../modes/body.ts';
import { foreignEndTag, foreignStartTag, foreignText } from '../modes/foreign.ts';
import { beforeHtml, initial } from '../modes/head.ts';
import type { InsertionMode } from '../modes/mode.ts';
import { type ReportError, readDoctype } from '../tokenizer/doctype.ts';
import { Tokenizer } from '../tokenizer/tokenizer.ts';
import { Content, type TagToken, type TokenSink } from '../tokenizer/tokens.ts';
import { FOREIGN, takesHtmlTag, takesHtmlText } from './categories.ts';
import { Construction } from './construction.ts';
import type { OpenElement, OpenElements } from './open-elements.ts';
import { isQuirky } from './quirks.ts';
import { fillSelectedContent } from './selected-content.ts';
import { skipNewline } from './whitespace.ts';

const { text: bodyText, startTag: bodyStartTag, endTag: bodyEndTag } = inBody;

export interface BuilderOptions {
  isFragment: boolean;
  limit: RowLimit;
  report?: ReportError;
  /** Stands between the tokenizer and the builder. */
  inspect?(builder: TokenSink): TokenSink;
}

/** A comment or processing instruction, as the fields of its row. */
export interface Note {
  head: number;
  start: number;
  stop: number;
  dataStart: number;
}

export class TreeBuilder implements TokenSink {
  readonly tokenizer: Tokenizer;
  readonly tree: Construction;
  readonly open: OpenElements;
  mode: InsertionMode = initial;
  /** The mode that "text" and "in table text" return to. */
  originalMode: InsertionMode = initial;
  readonly templateModes: InsertionMode[] = [];
  /** The element that a fragment is parsed in. */
  context: OpenElement | null = null;
  contextCategories = 0;
  head: OpenElement | null = null;
  form: OpenElement | null = null;
  framesetOk = true;
  quirks = false;
  doctypeFields: Doctype | null = null;
  /** The offset just after <pre>, <listing> or <textarea>, where a line break is left out. */
  newlineSkippedAt = NONE;
  /** Starts and stops of the text that "in table text" has gathered. */
  readonly tableText: number[] = [];
  /** Comments after </body>. They are added last, as whitespace after them still goes into the body. */
  lateNotes: { parent: number; note: Note }[] = [];
  /** The end tags of <body> and <html>, which stay open until the input ends. */
  readonly lateEndTags = new Map<OpenElement, [start: number, stop: number]>();
  hasSelectedContent = false;

  constructor(source: Source, { isFragment, limit, report, inspect }: BuilderOptions) {
    this.tokenizer = new Tokenizer(inspect ? inspect(this) : this);
    this.tree = new Construction(
      source,
      this.tokenizer.token,
      isFragment ? Kind.Fragment : Kind.Document,
      limit,
      report,
    );
    this.open = this.tree.open;
  }

  /** "The adjusted current node". */
  get adjustedCurrent(): OpenElement {
    return this.context !== null && this.open.depth === 1 ? this.context : this.open.current;
  }

  switchTo(mode: InsertionMode): InsertionMode {
    this.mode = mode;
    return mode;
  }

  // Most tokens are HTML in the body. They go to its rules by a direct call, which V8 makes far cheaper.

  text(start: number, stop: number, content: Content): void {
    this.tree.textHead = content <= Content.EscapableText ? Kind.Text : Kind.Text | RAW;
    if (
      this.mode.text === bodyText &&
      start !== this.newlineSkippedAt &&
      !this.tokenizer.hasMetNul &&
      this.isInHtml()
    ) {
      this.open.position = start;
      bodyText(this, start, stop);
    } else this.otherText(start, stop, content);
  }

  startTag(token: TagToken): void {
    const tag = token.tag === Tag.none ? this.ownTag(token) : token.tag;
    this.open.position = token.start;
    if (this.mode === inBody && this.isInHtml()) bodyStartTag(this, tag);
    else this.otherStartTag(tag);
  }

  endTag(token: TagToken): void {
    const tag = token.tag === Tag.none ? this.ownTag(token) : token.tag;
    this.open.position = token.start;
    if (this.mode === inBody && this.isInHtml()) bodyEndTag(this, tag);
    else this.otherEndTag(tag);
  }

  comment(start: number, stop: number, dataStart: number, dataStop: number): void {
    this.note({ head: Kind.Comment | ((stop - dataStop) << NAME_SHIFT), start, stop, dataStart });
  }

  instruction(start: number, stop: number, dataStart: number, dataStop: number): void {
    this.note({ head: Kind.Instruction | ((stop - dataStop) << NAME_SHIFT), start, stop, dataStart });
  }

  doctype(start: number, stop: number): void {
    this.mode.flush(this);
    if (this.mode !== initial) {
      this.tree.error('unexpected-doctype', start);
      return;
    }
    const token = readDoctype(this.tree.source, start, stop);
    const { name, publicId, systemId } = token;
    if (name !== 'html' || publicId !== null || (systemId !== null && systemId !== 'about:legacy-compat')) {
      this.tree.error('non-conforming-doctype', start);
    }
    this.tree.insertNode(Kind.Doctype, start, stop, stop);
    this.doctypeFields = { name, publicId, systemId };
    this.quirks = isQuirky(token);
    this.mode = beforeHtml;
  }

  dropped(start: number, stop: number): void {
    if (this.newlineSkippedAt === start) this.newlineSkippedAt = stop;
  }

  likelyEndTag(): number {
    return this.open.current.name;
  }

  allowsCdata(): boolean {
    return (this.adjustedCurrent.categories & FOREIGN) !== 0;
  }

  addLateNotes(owner: OpenElement): void {
    if (this.lateNotes.length === 0) return;
    const { writer } = this.tree;
    for (const { parent, note } of this.lateNotes) {
      if (parent === owner.node) writer.add(note.head, parent, note.start, note.stop, note.dataStart);
    }
    this.lateNotes = this.lateNotes.filter(({ parent }) => parent !== owner.node);
  }

  /** Ends the input and gives the tree. */
  finish(): Tree {
    const { tree, open } = this;
    open.position = tree.source.length;
    for (let mode: InsertionMode | null = this.mode; mode !== null; ) mode = mode.end(this);
    const html = open.bottom.above as OpenElement;
    open.popAbove(html);
    this.addLateNotes(html);
    open.pop();
    this.addLateNotes(open.bottom);
    for (const [element, [start, stop]] of this.lateEndTags) tree.writer.setEndTag(element.node, start, stop);
    const finished = tree.writer.finish(tree.tagNames, this.doctypeFields, this.quirks);
    return this.hasSelectedContent ? fillSelectedContent(finished, tree.writer.limit) : finished;
  }

  private isInHtml(): boolean {
    return ((this.open.current.categories | this.contextCategories) & FOREIGN) === 0;
  }

  private otherStartTag(tag: number): void {
    const parent = this.adjustedCurrent;
    if (parent.categories & FOREIGN && !takesHtmlTag(parent, tag)) foreignStartTag(this, tag);
    else this.mode.startTag(this, tag);
  }

  private otherEndTag(tag: number): void {
    if (this.adjustedCurrent.categories & FOREIGN) foreignEndTag(this, tag);
    else this.mode.endTag(this, tag);
  }

  private otherText(start: number, stop: number, content: Content): void {
    if (!takesHtmlText(this.adjustedCurrent.categories)) foreignText(this, start, stop);
    else if (this.tokenizer.hasMetNul && content === Content.Data) this.textWithoutNul(start, stop);
    else this.htmlText(start, stop);
  }

  private htmlText(from: number, stop: number): void {
    const start = from === this.newlineSkippedAt ? skipNewline(this.tree.source, from, stop) : from;
    if (start >= stop) return;
    this.open.position = start;
    this.mode.text(this, start, stop);
  }

  /** As in Chromium, no mode sees a NUL, and one that follows "<" is kept to become U+FFFD. */
  private textWithoutNul(start: number, stop: number): void {
    const text = this.tree.source.slice(start, stop);
    let rest = start;
    for (const { 0: nuls, index } of text.matchAll(/(?<!<)\0+/g)) {
      this.htmlText(rest, start + index);
      rest = start + index + nuls.length;
      this.dropped(start + index, rest);
    }
    this.htmlText(rest, stop);
  }

  private note(note: Note): void {
    const { open } = this.tree.writer.limit;
    this.mode.flush(this);
    const parent = this.adjustedCurrent.categories & FOREIGN ? NONE : this.mode.lateNoteParent(this);
    if (parent === NONE) this.tree.insertNode(note.head, note.start, note.stop, note.dataStart);
    else if (this.lateNotes.push({ parent, note }) > open) throw tooManyOpen(open);
  }

  private ownTag(token: TagToken): number {
    const tag = this.tree.tagNames.intern(token.name(this.tree.source));
    this.open.admit(tag);
    return tag;
  }
}
