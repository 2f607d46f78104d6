// The steps that all insertion modes share: where nodes go, and how elements open and close.
// https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes
import { END, elementHead, IMPLIED, Kind, NAME_SHIFT, Namespace, NONE, PARENT, ROOT, ROW } from '../../tree/layout.ts';
import type { Source } from '../../tree/source.ts';
import { flagsOf, KNOWN_TAGS, Tag, TagNames } from '../../tree/tags.ts';
import { type RowLimit, TreeWriter } from '../../tree/writer.ts';
import type { ReportError } from '../tokenizer/doctype.ts';
import type { TagToken } from '../tokenizer/tokens.ts';
import { END_TAG_IMPLIED, FOSTERS, foreignCategories, HTML_CATEGORIES } from './categories.ts';
import { ActiveFormatting } from './formatting.ts';
import { type OpenElement, OpenElements } from './open-elements.ts';

/** As in Chromium, a node that would make more elements than this open at once goes beside the current one. */
export const MOST_NESTED = 513;

export class Construction {
  readonly source: Source;
  readonly writer: TreeWriter;
  readonly tagNames = new TagNames();
  readonly open: OpenElements;
  readonly formatting: ActiveFormatting;
  readonly token: TagToken;
  /** The HEAD of the row that the text being read gets. */
  textHead: number = Kind.Text;
  fosterParenting = false;
  private readonly report: ReportError | undefined;

  constructor(source: Source, token: TagToken, rootKind: Kind, limit: RowLimit, report?: ReportError) {
    this.source = source;
    this.token = token;
    this.report = report;
    this.writer = new TreeWriter(source, limit);
    this.writer.add(rootKind, NONE, 0, source.length, source.length);
    this.open = new OpenElements(this.writer, ROOT);
    this.formatting = new ActiveFormatting(this.writer);
  }

  error(code: string, offset = this.open.position): void {
    this.report?.(code, offset);
  }

  /** Inserts and opens an HTML element for the current start tag. */
  openElement(tag: number): OpenElement {
    // `elementHead` and `flagsOf` are written out, as this runs for nearly every element.
    const node = this.insertTag(tag << NAME_SHIFT, true);
    return this.open.push(node, tag, Namespace.Html, tag < KNOWN_TAGS ? HTML_CATEGORIES[tag] : 0);
  }

  /** Inserts and opens an HTML element that the markup leaves out. */
  openImplied(tag: number): OpenElement {
    const { position } = this.open;
    const node = this.insertNode(elementHead(tag) | IMPLIED, position, position, position, true);
    return this.open.push(node, tag, Namespace.Html, flagsOf(HTML_CATEGORIES, tag));
  }

  /** Inserts an element with no content for the current start tag. */
  insertVoid(tag: number, namespace = Namespace.Html): void {
    const node = this.insertTag(elementHead(tag) | namespace, false);
    this.writer.rows[node * ROW + END] = this.writer.count;
    // The standard calls this acknowledging the flag.
    this.token.selfClosing = false;
  }

  insertForeign(tag: number, namespace: Namespace): void {
    if (this.token.selfClosing) {
      this.insertVoid(tag, namespace);
      return;
    }
    const categories = foreignCategories(namespace, this.token, this.source);
    this.open.push(this.insertTag(elementHead(tag) | namespace, true), tag, namespace, categories);
  }

  insertText(start: number, stop: number): void {
    if (start >= stop) return;
    if (this.fostersIn(this.open.current)) this.foster(this.writer.add(this.textHead, NONE, start, stop, start));
    else this.writer.addText(this.textHead, this.open.current.node, start, stop);
  }

  insertNode(head: number, start: number, stop: number, split: number, opens = false): number {
    const node = this.writer.add(head, this.open.current.node, start, stop, split);
    this.relocateIfNeeded(node, opens);
    return node;
  }

  /** Moves a node to the place for new content of `target`. */
  moveInto(target: OpenElement, node: number): void {
    if (target.categories & FOSTERS) this.foster(node);
    else this.writer.reorder().move(node, target.node);
  }

  /** Gives an earlier element the attributes of the current start tag. Those that it has already stay. */
  mergeAttributes(element: OpenElement): void {
    const first = this.writer.count;
    this.writer.addAttributes(NONE, this.token.spans, this.token.spansLength);
    for (let id = first; id < this.writer.count; id++) this.writer.adoptAttribute(element.node, id);
  }

  /** Pops `element` and all above it. It is an error if one of those needed an end tag of its own. */
  close(element: OpenElement): void {
    const { open } = this;
    if (open.current !== element) {
      while (open.current !== element && open.current.categories & END_TAG_IMPLIED) open.pop();
      if (open.current !== element) this.error('unclosed-element');
    }
    open.popThrough(element);
  }

  /** Closes `element` by the current end tag. Without one, the tag is an error. Says whether there was one. */
  closeByEndTag(element: OpenElement | null): boolean {
    if (element === null) {
      this.error('unexpected-end-tag');
      return false;
    }
    this.close(element);
    this.recordEndTag(element);
    return true;
  }

  recordEndTag(element: OpenElement): void {
    this.writer.setEndTag(element.node, this.token.start, this.token.stop);
  }

  closeParagraph(): void {
    const paragraph = this.open.paragraphInButtonScope();
    if (paragraph !== null) this.close(paragraph);
  }

  /** "Reconstruct the active formatting elements". */
  reopenFormatting(): void {
    if (this.formatting.endsClosed) this.reopenClosedFormatting();
  }

  private reopenClosedFormatting(): void {
    for (let entry = this.formatting.firstToReopen(); entry !== null; entry = entry.next) {
      const { node, tag, categories } = entry.element;
      const copy = this.writer.addCopy(node, this.open.current.node, IMPLIED);
      this.relocateIfNeeded(copy, true);
      entry.element = this.open.push(copy, tag, Namespace.Html, categories);
      entry.element.formatting = entry;
    }
  }

  private insertTag(head: number, opens: boolean): number {
    const { start, stop, spans, spansLength } = this.token;
    const node = this.writer.addElement(head, this.open.current.node, start, stop, spans, spansLength);
    if (this.fosterParenting || this.open.depth >= MOST_NESTED) this.relocateIfNeeded(node, opens);
    return node;
  }

  private fostersIn(target: OpenElement): boolean {
    return this.fosterParenting && (target.categories & FOSTERS) !== 0;
  }

  /** For a node that was just added to the current one. */
  private relocateIfNeeded(node: number, opens: boolean): void {
    if (this.fostersIn(this.open.current)) this.foster(node);
    else if (this.open.depth + (opens ? 1 : 0) > MOST_NESTED) this.raise(node);
  }

  private raise(node: number): void {
    const grandparent = this.writer.field(this.open.current.node, PARENT);
    if (grandparent !== NONE) this.writer.reorder().move(node, grandparent);
  }

  /** Puts a node in front of the table that it cannot be in. */
  private foster(node: number): void {
    const links = this.writer.reorder();
    const anchor = this.open.findAny([Tag.table, Tag.template, Tag.html]) as OpenElement;
    if (anchor.tag === Tag.table) links.move(node, this.writer.field(anchor.node, PARENT), anchor.node);
    else links.move(node, anchor.node);
  }
}
