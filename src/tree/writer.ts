import {
  attributeHead,
  END,
  HEAD,
  KIND_MASK,
  Kind,
  LITERAL,
  NAME_SHIFT,
  NAME_START,
  NAME_STOP,
  PARENT,
  ROW,
  SPAN,
  SPLIT,
  START,
  STOP,
  USUAL_ROWS,
  VALUE_START,
  VALUE_STOP,
  writeRow,
} from './layout.ts';
import { liftTemplates, type OrderedRows } from './lift-templates.ts';
import { Links } from './links.ts';
import { renumber } from './renumber.ts';
import type { Source } from './source.ts';
import { chainElement, clearChains, giveChainsTo } from './tag-chains.ts';
import type { TagNames } from './tags.ts';
import { textValue } from './text-content.ts';
import { type Doctype, Tree } from './tree.ts';
import type { XmlNames } from './xml-names.ts';

const SPARE_GROWTH = 1.1;
const GREATEST_GROWTH = 32;

const usualRows = new Int32Array(USUAL_ROWS * ROW);
/**
 * Rows are written here, and copied out once at the end. All writers share it, so one must finish before the next
 * starts. Until a page outgrows the usual rows, V8 takes their address and length for constants.
 */
const shared = { rows: usualRows };

function useUsualRows(): void {
  if (shared.rows !== usualRows) shared.rows = usualRows;
}

/** How many rows a page may have, and what to throw beyond that. */
export interface RowLimit {
  rows: number;
  exceeded(): Error;
  /** How many nodes the builder may hold on to at once. */
  open: number;
}

/**
 * Builds a tree. Nodes that are added in document order need nothing more. Whoever adds one elsewhere
 * calls `reorder` (every move does so itself), and `finish` then renumbers the rows once.
 */
export class TreeWriter {
  count = 0;
  readonly source: Source;
  readonly literals = new Map<number, string>();
  /** Attributes that were added to an element after its content had begun. */
  lateAttributes: Map<number, number[]> | undefined = undefined;
  private templateCount = 0;
  private capacity: number;
  readonly limit: RowLimit;
  private links: Links | undefined = undefined;
  /** Elements that were closed while some of their descendants were still open. */
  private readonly closedEarly: number[] = [];

  constructor(source: Source, limit: RowLimit) {
    this.source = source;
    this.limit = limit;
    useUsualRows();
    clearChains();
    this.capacity = Math.min(USUAL_ROWS, limit.rows) | 0;
  }

  get rows(): Int32Array {
    return shared.rows;
  }

  /** Adds a node as the last child of `parent`. */
  add(head: number, parent: number, start: number, stop: number, split: number): number {
    const id = this.addRow(head, parent, start, stop, split);
    if ((head & KIND_MASK) === Kind.Element) chainElement(head >>> NAME_SHIFT, id);
    return id;
  }

  /**
   * Adds an element as the last child of `parent`, with the attributes in the first `length` entries of `spans`. The
   * rows are written out, since V8 would leave some of the calls to `writeRow` as calls.
   */
  addElement(head: number, parent: number, start: number, stop: number, spans: Int32Array, length: number): number {
    const element = this.count;
    let id = (element + 1) | 0;
    while (((id + ((length / SPAN) | 0)) | 0) > this.capacity) this.grow();
    const { rows } = shared;
    const { codes } = this.source;
    let row = (element * ROW) | 0;
    rows[(row + HEAD) | 0] = head;
    rows[(row + PARENT) | 0] = parent;
    rows[(row + END) | 0] = id;
    rows[(row + START) | 0] = start;
    rows[(row + STOP) | 0] = stop;
    rows[(row + SPLIT) | 0] = stop;
    chainElement(head >>> NAME_SHIFT, element);
    for (let at = 0; at < length; at = (at + SPAN) | 0) {
      const nameStart = spans[at | NAME_START];
      row = (row + ROW) | 0;
      id = (id + 1) | 0;
      rows[(row + HEAD) | 0] = attributeHead((spans[at | NAME_STOP] - nameStart) | 0, codes[nameStart]);
      rows[(row + PARENT) | 0] = element;
      rows[(row + END) | 0] = id;
      rows[(row + START) | 0] = nameStart;
      rows[(row + STOP) | 0] = spans[at | VALUE_STOP];
      rows[(row + SPLIT) | 0] = spans[at | VALUE_START];
    }
    this.count = id;
    return element;
  }

  /** Adds the attributes in the first `length` entries of `spans` to the element that was added last. */
  addAttributes(element: number, spans: Int32Array, length: number): void {
    for (let at = 0; at < length; at += SPAN) {
      const nameStart = spans[at + NAME_START];
      const head = attributeHead(spans[at + NAME_STOP] - nameStart, this.source.codes[nameStart]);
      this.addRow(head, element, nameStart, spans[at + VALUE_STOP], spans[at + VALUE_START]);
    }
  }

  /** Hands an attribute that was added with no parent to an earlier element. */
  adoptAttribute(element: number, attribute: number): void {
    this.reorder();
    this.lateAttributes ??= new Map();
    const late = this.lateAttributes.get(element);
    if (late) late.push(attribute);
    else this.lateAttributes.set(element, [attribute]);
  }

  /** Adds text as the last child of `parent`, joined to text that is already there. */
  addText(head: number, parent: number, start: number, stop: number): void {
    const { rows } = this;
    const previous = (this.count - 1) * ROW;
    const followsText = (rows[previous + HEAD] & KIND_MASK) === Kind.Text && rows[previous + PARENT] === parent;
    const id = this.addRow(head, parent, start, stop, start);
    // Once nodes have moved, the last row need not be the last child. Renumbering joins those.
    if (!followsText || this.links) return;
    this.joinText(id - 1, id);
    this.count = id;
  }

  /** Appends the text of `second` to `first`. */
  joinText(first: number, second: number): void {
    const { rows } = this;
    const head = rows[first * ROW + HEAD];
    const isOneRange = head === rows[second * ROW + HEAD] && rows[first * ROW + STOP] === rows[second * ROW + START];
    if (head & LITERAL || !isOneRange) {
      this.literals.set(first, textValue(this, first) + textValue(this, second));
      rows[first * ROW + HEAD] |= LITERAL;
    }
    rows[first * ROW + STOP] = Math.max(rows[first * ROW + STOP], rows[second * ROW + STOP]);
  }

  /** Adds a copy of an element and its attributes, with more `flags`, as the last child of `parent`. */
  addCopy(original: number, parent: number, flags: number): number {
    const count = this.count;
    const copy = this.copyRow(original, parent);
    this.rows[copy * ROW + HEAD] |= flags;
    for (let id = original + 1; id < count && this.isAttributeOf(id, original); id++) this.copyRow(id, copy);
    return copy;
  }

  /** Ends an element after the rows so far, with its content and its markup both stopping at `stop`. */
  close(element: number, stop: number): void {
    const { rows } = this;
    const row = element * ROW;
    rows[row + END] = this.count;
    rows[row + STOP] = stop;
    rows[row + SPLIT] = stop;
  }

  /** As `close`, for an element that still has open descendants. */
  closeEarly(element: number, stop: number): void {
    this.close(element, stop);
    this.closedEarly.push(element);
  }

  /** Records the end tag of an element that has been closed. */
  setEndTag(element: number, start: number, stop: number): void {
    this.rows[element * ROW + SPLIT] = start;
    this.rows[element * ROW + STOP] = stop;
  }

  field(id: number, field: number): number {
    return this.rows[id * ROW + field];
  }

  isAttributeOf(id: number, element: number): boolean {
    return (this.field(id, HEAD) & KIND_MASK) === Kind.Attribute && this.field(id, PARENT) === element;
  }

  /** Gives up document order, and returns the links through which nodes can be moved. */
  reorder(): Links {
    this.links ??= new Links(this);
    return this.links;
  }

  /** To be called for each <template>, whose children `finish` moves to a fragment of their own. */
  noteTemplate(): void {
    this.templateCount++;
  }

  finish(tagNames: TagNames, doctype: Doctype | null, quirks: boolean, xml: XmlNames | null = null): Tree {
    const { links, count, templateCount } = this;
    const ordered = links ? renumber(this, links, this.allocateRows(count)) : this.rowsInOrder();
    const { rows, literals, templateContents } =
      templateCount > 0
        ? liftTemplates(ordered, this.allocateRows(count + templateCount))
        : {
            rows: links ? ordered.rows : this.kept(ordered.rows),
            literals: ordered.literals,
            templateContents: NO_TEMPLATES,
          };
    useUsualRows();
    const tree = new Tree({ rows, source: this.source, tagNames, literals, templateContents, doctype, quirks, xml });
    if (!links && templateCount === 0) giveChainsTo(tree);
    return tree;
  }

  private addRow(head: number, parent: number, start: number, stop: number, split: number): number {
    const id = this.count;
    if (id === this.capacity) this.grow();
    this.count = id + 1;
    writeRow(this.rows, id, head, parent, start, stop, split);
    return id;
  }

  private rowsInOrder(): OrderedRows {
    const { rows, count } = this;
    rows[END] = count;
    if (this.closedEarly.length > 1) this.closedEarly.sort((a, b) => b - a);
    for (const element of this.closedEarly) {
      let end = element + 1;
      while (end < count && rows[end * ROW + PARENT] === element) end = rows[end * ROW + END];
      rows[element * ROW + END] = end;
    }
    return { rows: rows.subarray(0, count * ROW), literals: this.literals };
  }

  private kept(used: Int32Array): Int32Array {
    // An array that no other page will use, and that is nearly full, is not worth a copy.
    if (this.rows !== usualRows && this.capacity <= this.count * SPARE_GROWTH ** 2) return used;
    const copy = this.allocateRows(this.count);
    copy.set(used);
    return copy;
  }

  private allocateRows(count: number): Int32Array {
    const { buffer, byteOffset } = this.source.allocate(count * ROW * Int32Array.BYTES_PER_ELEMENT);
    return new Int32Array(buffer, byteOffset, count * ROW);
  }

  private copyRow(id: number, parent: number): number {
    return this.add(this.field(id, HEAD), parent, this.field(id, START), this.field(id, STOP), this.field(id, SPLIT));
  }

  /** The rest of a large page is probably like its start. Growing to that at once spares copies and fresh memory. */
  private expectedRows(): number {
    const shareRead = (this.field(this.count - 1, STOP) + 1) / this.source.length;
    return this.count * Math.min(SPARE_GROWTH / shareRead, GREATEST_GROWTH);
  }

  private grow(): void {
    if (this.capacity >= this.limit.rows) throw this.limit.exceeded();
    this.capacity = Math.min(Math.max(this.capacity * 2 + 1, this.expectedRows()), this.limit.rows) | 0;
    const rows = new Int32Array(this.capacity * ROW);
    rows.set(this.rows.subarray(0, this.count * ROW));
    shared.rows = rows;
  }
}

const NO_TEMPLATES: ReadonlyMap<number, number> = new Map();
