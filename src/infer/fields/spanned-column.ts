// Under a cell that spans rows, a row has fewer cells, so a column is no longer the nth cell of each.
import { attributeName } from '../../tree/attributes.ts';
import { Kind } from '../../tree/layout.ts';
import { columnOf, isCell, layoutAround } from '../../tree/table-layout.ts';
import type { Outline } from '../selectors/outline.ts';

/** The cell of a record's row that holds a node, if cells of these rows span others. */
export function spannedCellOf(
  outline: Outline,
  node: number,
  record: number,
  rows: readonly number[],
): number | undefined {
  const { tree } = outline;
  if (outline.name(record) !== 'tr' || !outline.contains(record, node) || record === outline.elementOf(node)) return;
  const cell = outline.ancestors(node, record).at(-1) ?? node;
  return isCell(tree, cell) && rows.some((row) => layoutAround(tree, row).hasRowSpans) ? cell : undefined;
}

/** An XPath that leads from any row to what a node is in this cell. */
export function pathInColumn(outline: Outline, node: number, cell: number): string {
  const { tree } = outline;
  const element = outline.elementOf(node);
  const isWhole = node === element && outline.length(element) === outline.length(cell);
  const below = isWhole || element === cell ? [] : [element, ...outline.ancestors(element, cell)].reverse();
  const steps = below.map((id) => `/${outline.name(id)}${outline.position(id) > 1 ? `[${outline.position(id)}]` : ''}`);
  const attribute = tree.kind(node) === Kind.Attribute ? `/@${attributeName(tree, node)}` : '';
  return `column(${columnOf(tree, cell) + 1})${steps.join('')}${attribute}`;
}

/** A cell that spans rows belongs to each. In its place stands a cell that the row of the last node has to itself. */
export function inOwnRow(outline: Outline, nodes: readonly number[]): number[] {
  const cellOf = (node: number) =>
    [outline.elementOf(node), ...outline.ancestors(node)].find((id) => isCell(outline.tree, id));
  const last = cellOf(Math.max(...nodes));
  if (last === undefined) return [...nodes];
  const row = outline.tree.parent(last);
  const { rows, hasRowSpans } = layoutAround(outline.tree, row);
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
