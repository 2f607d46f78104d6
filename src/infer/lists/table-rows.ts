// The rows of a table that are no records, where no <th>, <thead> or <tfoot> says so.
import { sample } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { SAMPLED_RECORDS } from './record-content.ts';

const FEWEST_COLUMNS = 3;

/** Without the headers that each table starts with, and the total that it ends with. */
export function dataRows(outline: Outline, rows: number[]): number[] {
  const { tree } = outline;
  const isFirst = (at: number) => at === 0 || tree.parent(rows[at - 1]) !== tree.parent(rows[at]);
  const inner = rows.filter((_, at) => !isFirst(at) && at < rows.length - 1);
  if (inner.length === 0) return rows;
  const spans = (row: number) => cssQuery(':scope > [colspan]').first(tree, row) !== NONE;
  const isNarrow = (row: number) => 2 * outline.children(row).length < outline.children(inner[0]).length;
  const isTotal = (at: number) => at === rows.length - 1 && spans(rows[at]) && isNarrow(rows[at]) && !inner.some(spans);
  return rows.filter((row, at) => !(isFirst(at) && isHeaderRow(outline, row, inner)) && !isTotal(at));
}

/** Whether an element is a row in a table of three or more columns, each of which has a <th> above it. */
export function hasColumnHeaders(outline: Outline, row: number): boolean {
  if (outline.name(row) !== 'tr' || outline.children(row).length < FEWEST_COLUMNS) return false;
  const { tree } = outline;
  const headers = outline.children(cssQuery('tr').first(tree, tree.parent(tree.parent(row))));
  return headers.length >= outline.children(row).length && headers.every((id) => outline.name(id) === 'th');
}

/** Old tables have their headers in <td>s: words above a column of numbers, in cells of another look. */
function isHeaderRow(outline: Outline, row: number, others: number[]): boolean {
  if (outline.name(row) !== 'tr') return false;
  const some = sample(others, SAMPLED_RECORDS);
  const cells = outline.children(row);
  const hasDigit = (id: number | undefined) => id !== undefined && /\d/.test(outline.text(id));
  const hasLink = (id: number) => cssQuery('a[href]').first(outline.tree, id) !== NONE;
  const isAbove = (test: (id: number) => boolean) => !test(row) && some.every(test);
  const isBold = (id: number) => cssQuery('b, strong').first(outline.tree, id) !== NONE;
  const filled = cells.filter((id) => outline.length(id) > 0);
  const isAllBold = (id: number) => outline.children(id).every((cell) => outline.length(cell) === 0 || isBold(cell));
  const isAboveNumbers = cells.some(
    (cell, at) => outline.length(cell) > 0 && some.every((id) => hasDigit(outline.children(id)[at])),
  );
  return (
    filled.length > 1 &&
    filled.filter(hasDigit).length < filled.length / 2 &&
    ((isAllBold(row) && !some.some(isAllBold)) || (!hasDigit(row) && (isAboveNumbers || isAbove(hasLink))))
  );
}

/** The header of a cell's column, if the table's first row has headers in <td>s. */
export function plainHeaderOf(outline: Outline, element: number): string | undefined {
  const { tree } = outline;
  const cell = [element, ...outline.ancestors(element).slice(0, 3)].find((id) => outline.name(id) === 'td');
  if (cell === undefined) return undefined;
  const cells = outline.children(tree.parent(cell));
  const rows = outline.children(tree.parent(tree.parent(cell))).slice(0, SAMPLED_RECORDS);
  const [first, ...others] = rows.filter((id) => outline.children(id).length === cells.length);
  const isHeader = others.length > 1 && first !== tree.parent(cell) && isHeaderRow(outline, first, others);
  return isHeader ? outline.text(outline.children(first)[cells.indexOf(cell)]) : undefined;
}
