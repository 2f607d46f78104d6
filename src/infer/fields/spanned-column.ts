// Under a cell that spans rows, a row has fewer cells, so a column is no longer the nth cell of each.
import { compileQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { columnOf, isCell, layoutAround } from '../selectors/table-layout.ts';

/** First cells that show a row to have its own first column: a heading, or a number such as a year. */
const ROW_STARTS = ['*[1][self::th]', '*[1][number(.)=number(.)]'];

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

/** An XPath that leads from each row to its cell. None does if nothing tells which columns a row lacks. */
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
  const isRight = (path: string) => rows.every((row, index) => compileQuery(path).first(tree, row) === cells[index]);
  return paths.find(isRight) ?? ROW_STARTS.map((start) => pathByStart(outline, cells, start)).find(isRight);
}

/** Tells rows with as many cells apart by whether they begin with such a cell. */
function pathByStart(outline: Outline, cells: readonly number[], start: string): string {
  const { tree } = outline;
  const places = new Map<string, number>();
  for (const cell of cells.filter((id) => id !== NONE)) {
    const row = tree.parent(cell);
    const siblings = outline.children(row);
    const begins = compileQuery(`./${start}`).first(tree, row) !== NONE;
    places.set(`count(*)=${siblings.length} and ${begins ? start : `not(${start})`}`, siblings.indexOf(cell) + 1);
  }
  const hasCell = [...places.keys()].join(' or ');
  const step = [...places].map(([shape, place]) => `position()=${place} and parent::*[${shape}]`).join(' or ');
  return `(self::tr[${hasCell}] | preceding-sibling::tr[${hasCell}][1])[last()]/*[${step}]`;
}
