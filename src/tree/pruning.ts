// A tree with some nodes left out. All others keep their ids, so whatever reads a tree can read this one.
import { ownMemory } from '../base/memory.ts';
import { keepShape } from '../base/shapes.ts';
import { Display, displayOf, mayRestyle } from './display.ts';
import { attributeHead, attributeNameLength, HEAD, Kind, LITERAL, NONE, RAW, ROW, START, STOP } from './layout.ts';
import { isRearranged } from './shown.ts';
import { IDLE_TREE, Tree } from './tree.ts';

/** A copy of a tree in which each node that is left out becomes an empty text. */
export class PrunedTree {
  readonly tree: Tree;
  private readonly original: Tree;
  private readonly literals: Map<number, string>;

  constructor(original: Tree, allocate = ownMemory) {
    const { buffer, byteOffset } = allocate(original.rows.byteLength);
    const rows = new Int32Array(buffer, byteOffset, original.rows.length);
    rows.set(original.rows);
    this.original = original;
    this.literals = new Map(original.literals);
    this.tree = new Tree({ ...original, rows, literals: this.literals });
  }

  leaveOut(node: number): void {
    const { original } = this;
    const { rows } = this.tree;
    // Templates and scripts below the node may still say where other nodes are shown.
    const end = isRearranged(original) ? node + 1 : original.end(node);
    for (let row = node * ROW; row < end * ROW; row += ROW) {
      rows[row + HEAD] = Kind.Text | RAW;
      rows[row + STOP] = rows[row + START] = 0;
    }
    const next = original.nextSibling(node);
    const isFirst =
      original.parent(node) === node - 1 ||
      (original.kind(node - 1) === Kind.Attribute && original.parent(node - 1) === original.parent(node));
    if (isFirst || next === NONE || this.isInline(node) || !this.isInline(next)) return;
    // The words on both sides of a block stay apart.
    rows[node * ROW + HEAD] = Kind.Text | LITERAL;
    this.literals.set(node, ' ');
  }

  /** Shows an element that its attributes hide. */
  unhide(element: number): void {
    const { rows } = this.tree;
    for (let id = element + 1, end = this.original.contentStart(element); id < end; id++) {
      const head = rows[id * ROW + HEAD];
      // No lookup finds a name with this first character.
      if (mayRestyle(head)) rows[id * ROW + HEAD] = attributeHead(attributeNameLength(head), 0);
    }
  }

  /** Brings back all that was left out below a node. */
  restore(node: number): void {
    const { original } = this;
    this.tree.rows.set(original.rows.subarray(node * ROW, original.end(node) * ROW), node * ROW);
  }

  private isInline(node: number): boolean {
    const display = this.original.kind(node) === Kind.Element ? displayOf(this.original, node) : Display.Inline;
    return display === Display.Inline || display === Display.None;
  }
}

keepShape(new PrunedTree(IDLE_TREE));
