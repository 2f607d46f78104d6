import {
  END,
  HEAD,
  KIND_MASK,
  Kind,
  LITERAL,
  NONE,
  PARENT,
  ROOT,
  ROW,
  SPLIT,
  START,
  STOP,
  writeRow,
} from './layout.ts';
import type { OrderedRows } from './lift-templates.ts';
import { type Links, NO_LINK } from './links.ts';
import type { TreeWriter } from './writer.ts';

/** Copies linked rows to `rows`, in document order. Neighbouring texts are joined. */
export function renumber(writer: TreeWriter, links: Links, rows: Int32Array): OrderedRows {
  links.catchUp();
  const copier = new Copier(writer, links, rows);
  copier.copyAll();
  return { rows: rows.subarray(0, copier.count * ROW), literals: copier.literals };
}

/** What `renumber` works with, for `keepShape`. */
export function idleCopier(writer: TreeWriter): object {
  return new Copier(writer, writer.reorder(), writer.rows);
}

class Copier {
  count = 0;
  readonly literals = new Map<number, string>();
  private readonly rows: Int32Array;
  private readonly writer: TreeWriter;
  private readonly links: Links;
  /** Only <html> and <body> get any, so few rows need be looked up. */
  private readonly lastWithLateAttributes: number;

  constructor(writer: TreeWriter, links: Links, rows: Int32Array) {
    this.writer = writer;
    this.links = links;
    this.rows = rows;
    this.lastWithLateAttributes = Math.max(NONE, ...(writer.lateAttributes?.keys() ?? []));
  }

  copyAll(): void {
    const { links, rows, writer } = this;
    let originalParent = ROOT;
    let parent = this.copyNode(ROOT, NONE);
    let original = links.firstChild(ROOT);
    for (;;) {
      if (original === NO_LINK) {
        rows[parent * ROW + END] = this.count;
        if (parent === ROOT) return;
        original = links.nextSibling(originalParent);
        originalParent = writer.field(originalParent, PARENT);
        parent = rows[parent * ROW + PARENT];
      } else if (this.isText(original)) {
        original = this.copyTexts(original, parent);
      } else {
        parent = this.copyNode(original, parent);
        originalParent = original;
        original = links.firstChild(original);
      }
    }
  }

  private copyNode(original: number, parent: number): number {
    const { writer } = this;
    const copy = this.copyRow(original, parent);
    for (let id = original + 1; id < writer.count && writer.isAttributeOf(id, original); id++) this.copyRow(id, copy);
    if (original <= this.lastWithLateAttributes) {
      for (const id of writer.lateAttributes?.get(original) ?? []) this.copyRow(id, copy);
    }
    return copy;
  }

  /** Copies a run of texts as one, and returns the sibling after it. */
  private copyTexts(first: number, parent: number): number {
    const { links, writer } = this;
    let next = links.nextSibling(first);
    for (; next !== NO_LINK && this.isText(next); next = links.nextSibling(next)) writer.joinText(first, next);
    const copy = this.copyRow(first, parent);
    if (writer.field(first, HEAD) & LITERAL) this.literals.set(copy, writer.literals.get(first) as string);
    return next;
  }

  private isText(original: number): boolean {
    return (this.writer.field(original, HEAD) & KIND_MASK) === Kind.Text;
  }

  private copyRow(original: number, parent: number): number {
    const id = this.count++;
    const from = this.writer.rows;
    const row = original * ROW;
    writeRow(this.rows, id, from[row + HEAD], parent, from[row + START], from[row + STOP], from[row + SPLIT]);
    return id;
  }
}
