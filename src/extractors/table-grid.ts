// https://html.spec.whatwg.org/multipage/tables.html#forming-a-table, with spans ending at their row group as in browsers.

import { oneLine } from '../base/whitespace.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Display, displayOf, isHidden } from '../tree/display.ts';
import { Kind, NONE } from '../tree/layout.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { isRearranged, shownChildren, walkShown } from '../tree/shown.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';

const ALT = new AttributeKey('alt');
const COLSPAN = new AttributeKey('colspan');
const ROWSPAN = new AttributeKey('rowspan');
const LARGEST_COLSPAN = 1000;
const LARGEST_ROWSPAN = 65_534;
/** A repeat of a long text counts as several cells, since it is written out in full. */
const CHARACTERS_PER_CELL = 32;

export interface GridRow {
  values: string[];
  /** The `<td>` and `<th>` elements that start in this row. */
  cells: number[];
  isInHead: boolean;
}

/** Lays out the tables of a page, within one allowance for the cells that spans, padding and nesting add. */
export class GridBuilder {
  private readonly tree: Tree;
  private readonly includesHidden: boolean;
  private readonly allowance: { cells: number };
  private outerEnd = NONE;

  constructor(tree: Tree, includesHidden: boolean, allowance: { cells: number }) {
    this.tree = tree;
    this.includesHidden = includesHidden;
    this.allowance = allowance;
  }

  /** The rows, all of one length, or `null` if they would exceed the allowance. */
  build(table: number): GridRow[] | null {
    const grid: GridRow[] = [];
    // The text of a nested table repeats that of the cell around it.
    const isNested = table < this.outerEnd;
    if (!isNested) this.outerEnd = this.tree.end(table);
    for (const tag of [Tag.thead, Tag.tbody, Tag.tfoot]) {
      for (const group of this.children(table, tag)) if (!this.addGroup(group, grid, isNested)) return null;
    }
    const width = grid.reduce((widest, { values }) => Math.max(widest, values.length), 0);
    for (const { values } of grid) {
      if (!this.spend(width - values.length)) return null;
      for (let x = 0; x < width; x++) values[x] ??= '';
    }
    return grid;
  }

  children(parent: number, tag: Tag, otherTag = tag): number[] {
    const { tree } = this;
    const found: number[] = [];
    if (isRearranged(tree)) return shownChildren(tree, parent).filter((id) => this.isWanted(id, tag, otherTag));
    for (let id = tree.firstChild(parent); id !== NONE; id = tree.nextSibling(id)) {
      if (this.isWanted(id, tag, otherTag)) found.push(id);
    }
    return found;
  }

  private isWanted(id: number, tag: Tag, otherTag: Tag): boolean {
    const own = this.tree.htmlTag(id);
    return (own === tag || own === otherTag) && (this.includesHidden || !isHidden(this.tree, id));
  }

  private addGroup(group: number, grid: GridRow[], isNested: boolean): boolean {
    const { tree } = this;
    const isInHead = tree.tag(group) === Tag.thead;
    const rows = this.children(group, Tag.tr).map(
      (row): GridRow => ({ values: [], cells: this.children(row, Tag.td, Tag.th), isInHead }),
    );
    for (let y = 0; y < rows.length; y++) {
      const { values, cells } = rows[y];
      let x = 0;
      for (const cell of cells) {
        while (values[x] !== undefined) x++;
        const value = oneLineText(tree, cell) || imageText(tree, cell);
        const width = Math.min(span(tree, cell, COLSPAN) || 1, LARGEST_COLSPAN);
        const height = Math.min(span(tree, cell, ROWSPAN) || LARGEST_ROWSPAN, LARGEST_ROWSPAN, rows.length - y);
        const repeats = width * height - (isNested ? 0 : 1);
        if (!this.spend(repeats * (Math.ceil(value.length / CHARACTERS_PER_CELL) || 1))) return false;
        for (let below = y; below < y + height; below++) {
          const row = rows[below].values;
          if (row.length < x && !this.spend(x - row.length)) return false;
          // Where cells overlap, the earlier one stays.
          for (let column = x; column < x + width; column++) row[column] ??= value;
        }
        x += width;
      }
      if (values.length > 0) grid.push(rows[y]);
    }
    return true;
  }

  /** What was spent on a table that fails stays spent, so that many such tables take no longer than one. */
  private spend(cells: number): boolean {
    if (cells > this.allowance.cells) return false;
    this.allowance.cells -= cells;
    return true;
  }
}

/** What the images in a cell stand for. A lazily loaded one is often written twice, once in `<noscript>`. */
function imageText(tree: Tree, cell: number): string {
  if (tree.firstChild(cell) === NONE) return '';
  const texts: string[] = [];
  walkShown(tree, cell, {
    enter(id) {
      if (tree.kind(id) !== Kind.Element || displayOf(tree, id) === Display.None) return false;
      const tag = tree.htmlTag(id);
      if (tag === Tag.img || tag === Tag.input) texts.push(getAttribute(tree, id, ALT) ?? '');
      return tag !== Tag.noscript || !texts.some(Boolean);
    },
    leave() {},
  });
  return oneLine(texts.join(' '));
}

/** A span is the digits at the start of its value, or else 1. */
function span(tree: Tree, cell: number, key: AttributeKey): number {
  const value = getAttribute(tree, cell, key);
  const number = value === null ? 1 : Number.parseInt(value, 10);
  return number >= 0 ? number : 1;
}
