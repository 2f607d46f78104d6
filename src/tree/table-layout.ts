// Which column each cell of a table stands in, where cells span rows or columns.
import { AttributeKey, getAttribute } from './attributes.ts';
import { NONE } from './layout.ts';
import { Tag } from './tags.ts';
import type { Tree } from './tree.ts';

export interface TableLayout {
  /** For each row, the cell that covers each column. It may have started in a row above. */
  rows: Map<number, number[]>;
  /** The first column of each cell, from 0. */
  columns: Map<number, number>;
  hasRowSpans: boolean;
}

const [COLSPAN, ROWSPAN] = ['colspan', 'rowspan'].map((name) => new AttributeKey(name));
/** Spans reach no column beyond these, so that a small page cannot ask for a huge layout. */
const MOST_SPANNED_COLUMNS = 100;
const layouts = new WeakMap<Tree, Map<number, TableLayout>>();

export function isCell(tree: Tree, node: number): boolean {
  return tree.htmlTag(node) === Tag.td || tree.htmlTag(node) === Tag.th;
}

/** The layout of the row group that a row is in. Spans end there. */
export function layoutAround(tree: Tree, row: number): TableLayout {
  const known = layouts.get(tree) ?? new Map<number, TableLayout>();
  const group = tree.parent(row);
  if (!known.has(group)) layouts.set(tree, known.set(group, layOut(tree, group)));
  return known.get(group) as TableLayout;
}

export function columnOf(tree: Tree, cell: number): number {
  return layoutAround(tree, tree.parent(cell)).columns.get(cell) ?? 0;
}

/** The cell that covers a column of a row, or NONE. */
export function cellAt(tree: Tree, row: number, column: number): number {
  return (tree.htmlTag(row) === Tag.tr ? layoutAround(tree, row).rows.get(row)?.[column] : undefined) ?? NONE;
}

function layOut(tree: Tree, group: number): TableLayout {
  const layout: TableLayout = { rows: new Map(), columns: new Map(), hasRowSpans: false };
  const spanOf = (cell: number, key: AttributeKey) => Number.parseInt(getAttribute(tree, cell, key) ?? '', 10);
  const lastRows = new Map<number, number>();
  let above: number[] = [];
  for (let row = tree.firstChild(group); row !== NONE; row = tree.nextSibling(row)) {
    if (tree.htmlTag(row) !== Tag.tr) continue;
    const y = layout.rows.size;
    const covering: number[] = [];
    above.forEach((cell, x) => {
      if ((lastRows.get(cell) ?? 0) >= y) covering[x] = cell;
    });
    layout.hasRowSpans ||= covering.length > 0;
    for (let cell = tree.firstChild(row), x = 0; cell !== NONE; cell = tree.nextSibling(cell)) {
      if (!isCell(tree, cell)) continue;
      while (covering[x] !== undefined) x++;
      layout.columns.set(cell, x);
      const height = spanOf(cell, ROWSPAN);
      if (height === 0 || height > 1) lastRows.set(cell, height === 0 ? Number.POSITIVE_INFINITY : y + height - 1);
      const width = Math.max(Math.min(spanOf(cell, COLSPAN) || 1, MOST_SPANNED_COLUMNS - x), 1);
      for (let left = width; left > 0; left--) covering[x++] ??= cell;
    }
    layout.rows.set(row, covering);
    above = covering.slice(0, MOST_SPANNED_COLUMNS);
  }
  return layout;
}
