// Which column each cell of a table stands in, where cells span rows or columns.
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import type { Outline } from './outline.ts';

export interface TableLayout {
  /** For each row, the cell that covers each column. It may have started in a row above. */
  rows: Map<number, number[]>;
  /** The first column of each cell, from 0. */
  columns: Map<number, number>;
  hasRowSpans: boolean;
}

const [COLSPAN, ROWSPAN] = ['colspan', 'rowspan'].map((name) => new AttributeKey(name));
/** No list has more columns; a larger span only means "all of them". */
const WIDEST_SPAN = 50;
const layouts = new WeakMap<Outline, Map<number, TableLayout>>();

export function isCell(outline: Outline, element: number): boolean {
  return /^t[dh]$/.test(outline.name(element));
}

/** The layout of the row group that a row is in. Spans end there. */
export function layoutAround(outline: Outline, row: number): TableLayout {
  const known = layouts.get(outline) ?? new Map<number, TableLayout>();
  const group = outline.tree.parent(row);
  if (!known.has(group)) layouts.set(outline, known.set(group, layOut(outline, group)));
  return known.get(group) as TableLayout;
}

export function columnOf(outline: Outline, cell: number): number {
  return layoutAround(outline, outline.tree.parent(cell)).columns.get(cell) ?? 0;
}

/** A cell that spans rows belongs to each. In its place stands a cell that the row of the last node has to itself. */
export function inOwnRow(outline: Outline, nodes: readonly number[]): number[] {
  const cellOf = (node: number) =>
    [outline.elementOf(node), ...outline.ancestors(node)].find((id) => isCell(outline, id));
  const last = cellOf(Math.max(...nodes));
  if (last === undefined) return [...nodes];
  const row = outline.tree.parent(last);
  const { rows, hasRowSpans } = layoutAround(outline, row);
  if (!hasRowSpans) return [...nodes];
  const covering = rows.get(row) ?? [];
  const isSpanned = (cell: number) => {
    const column = [...rows.values()].flatMap((cells) => cells[covering.indexOf(cell)] ?? []);
    return new Set(column).size < column.length;
  };
  const own = covering.find((cell) => outline.length(cell) > 0 && !isSpanned(cell));
  return nodes.map((node) => {
    const cell = cellOf(node);
    return own !== undefined && cell !== undefined && covering.includes(cell) && isSpanned(cell) ? own : node;
  });
}

function layOut(outline: Outline, group: number): TableLayout {
  const layout: TableLayout = { rows: new Map(), columns: new Map(), hasRowSpans: false };
  const spanOf = (cell: number, key: AttributeKey) => Number.parseInt(getAttribute(outline.tree, cell, key) ?? '', 10);
  const lastRows = new Map<number, number>();
  let above: number[] = [];
  for (const [y, row] of outline.children(group).entries()) {
    const covering: number[] = [];
    above.forEach((cell, x) => {
      if ((lastRows.get(cell) ?? 0) >= y) covering[x] = cell;
    });
    layout.hasRowSpans ||= covering.length > 0;
    let x = 0;
    for (const cell of outline.children(row).filter((id) => isCell(outline, id))) {
      while (covering[x] !== undefined) x++;
      layout.columns.set(cell, x);
      const height = spanOf(cell, ROWSPAN);
      if (height === 0 || height > 1) lastRows.set(cell, height === 0 ? Number.POSITIVE_INFINITY : y + height - 1);
      for (let left = Math.min(Math.max(spanOf(cell, COLSPAN) || 1, 1), WIDEST_SPAN); left > 0; left--)
        covering[x++] ??= cell;
    }
    layout.rows.set(row, covering);
    above = covering;
  }
  return layout;
}
