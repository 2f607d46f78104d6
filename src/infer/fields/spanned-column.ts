// Under a cell that spans rows, a row has fewer cells, so a column is no longer the nth cell of each.
import { compileQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { columnOf, isCell, layoutAround } from '../selectors/table-layout.ts';

/** The cell of a record's row that holds a node, if cells of that table span rows. */
export function spannedCellOf(outline: Outline, node: number, record: number): number | undefined {
  if (outline.name(record) !== 'tr' || !outline.contains(record, node) || record === outline.elementOf(node)) return;
  const cell = outline.ancestors(node, record).at(-1) ?? node;
  return isCell(outline, cell) && layoutAround(outline, record).hasRowSpans ? cell : undefined;
}

/** For each row, the cell that covers the column of this one, or NONE. */
export function cellsOfColumn(outline: Outline, cell: number, rows: readonly number[]): number[] {
  const column = columnOf(outline, cell);
  return rows.map((row) => layoutAround(outline, row).rows.get(row)?.[column] ?? NONE);
}

/** An XPath that leads from each row to its cell. None does if rows with as many cells lack different columns. */
export function pathToCells(outline: Outline, rows: readonly number[], cells: readonly number[]): string | undefined {
  const { tree } = outline;
  /** For the rows with so many cells, the place of the wanted one. */
  const places = new Map<number, number>();
  for (const cell of cells.filter((id) => id !== NONE)) {
    const siblings = outline.children(tree.parent(cell));
    places.set(siblings.length, siblings.indexOf(cell) + 1);
  }
  const [[count, place]] = places;
  const steps = [`*[${place}]`, count === place ? '*[last()]' : `*[last()-${count - place}]`];
  const counts = [...places.keys()];
  const hasCell = counts.length === 1 ? `count(*)=${count}` : `count(*)>=${Math.min(...counts)}`;
  const holder = `(self::tr[${hasCell}] | preceding-sibling::tr[${hasCell}][1])[last()]`;
  const byCount = `*[${[...places].map(([size, at]) => `last()=${size} and position()=${at}`).join(' or ')}]`;
  const paths = ['.', holder].flatMap((start) => [...steps, byCount].map((step) => `${start}/${step}`));
  return paths.find((path) => rows.every((row, index) => compileQuery(path).first(tree, row) === cells[index]));
}
