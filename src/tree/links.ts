import { HEAD, KIND_MASK, Kind, NONE, PARENT, ROW } from './layout.ts';

// Four integers for each row. As the root is nobody's child or sibling, its id 0 can mean "no node".
export const LINK = 4;
export const FIRST = 0;
export const LAST = 1;
export const PREVIOUS = 2;
export const NEXT = 3;
export const NO_LINK = 0;

interface GrowingRows {
  readonly rows: Int32Array;
  readonly count: number;
}

/**
 * Child and sibling links over the rows of an unfinished tree, for the pages on which nodes move.
 * Rows are linked only when a link is needed, so adding one stays as cheap as on any other page.
 * Attributes are not linked: they follow their element's row.
 */
export class Links {
  private readonly tree: GrowingRows;
  private links = new Int32Array(0);
  private linked = 0;

  constructor(tree: GrowingRows) {
    this.tree = tree;
  }

  /** Links the rows that were added since the last call. Call it before reading links. */
  catchUp(): void {
    const { rows, count } = this.tree;
    if (count * LINK > this.links.length) {
      const links = new Int32Array(Math.max(count * LINK, this.links.length * 2));
      links.set(this.links);
      this.links = links;
    }
    for (let id = this.linked; id < count; id++) {
      const parent = rows[id * ROW + PARENT];
      if (parent !== NONE && (rows[id * ROW + HEAD] & KIND_MASK) !== Kind.Attribute) this.link(id, parent, NO_LINK);
    }
    this.linked = count;
  }

  firstChild(id: number): number {
    return this.links[id * LINK + FIRST];
  }

  nextSibling(id: number): number {
    return this.links[id * LINK + NEXT];
  }

  /** Puts a node into `parent`, in front of the child `before` or else at the end. */
  move(id: number, parent: number, before = NO_LINK): void {
    this.remove(id);
    this.tree.rows[id * ROW + PARENT] = parent;
    this.link(id, parent, before);
  }

  moveChildren(from: number, to: number): void {
    this.catchUp();
    while (this.firstChild(from) !== NO_LINK) this.move(this.firstChild(from), to);
  }

  remove(id: number): void {
    this.catchUp();
    const { rows } = this.tree;
    const parent = rows[id * ROW + PARENT];
    if (parent === NONE) return;
    rows[id * ROW + PARENT] = NONE;
    this.join(parent, this.links[id * LINK + PREVIOUS], this.links[id * LINK + NEXT]);
  }

  private link(id: number, parent: number, before: number): void {
    this.join(parent, this.links[before === NO_LINK ? parent * LINK + LAST : before * LINK + PREVIOUS], id);
    this.join(parent, id, before);
  }

  private join(parent: number, left: number, right: number): void {
    this.links[left === NO_LINK ? parent * LINK + FIRST : left * LINK + NEXT] = right;
    this.links[right === NO_LINK ? parent * LINK + LAST : right * LINK + PREVIOUS] = left;
  }
}
