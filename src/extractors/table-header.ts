import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Display, displayOf } from '../tree/display.ts';
import { Kind } from '../tree/layout.ts';
import { oneLineText } from '../tree/readable-text.ts';
import { Tag } from '../tree/tags.ts';
import { textValue } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';
import type { GridRow } from './table-grid.ts';

const [SCOPE, STYLE] = ['scope', 'style'].map((name) => new AttributeKey(name));
const BOLD_STYLE = /font-weight\s*:\s*(?:bold|[6-9]00)/i;

/** The rows of `<thead>`, or else the leading rows of `<th>` cells, or else those of bold cells. */
export function countHeaderRows(tree: Tree, grid: GridRow[]): number {
  const inHead = grid.findLastIndex(({ isInHead }) => isInHead) + 1;
  if (inHead > 0) return inHead;
  const count = grid.findIndex((row, y) => !namesColumns(tree, row) || (y > 0 && startsSection(row, grid[y - 1])));
  // A table of nothing but <th> uses them for their looks.
  return count < 0 ? Math.min(grid.length, 1) : count || countBoldRows(tree, grid);
}

function namesColumns(tree: Tree, { cells }: GridRow): boolean {
  const headers = cells.filter((cell) => tree.tag(cell) === Tag.th);
  if (headers.length === 0) return false;
  // A lone <th> before other cells names its row, even where those are empty.
  if (headers.length === 1 && cells.length > 1 && headers[0] === cells[0]) return false;
  if (headers.every((cell) => /^row/i.test(getAttribute(tree, cell, SCOPE) ?? ''))) return false;
  return cells.every((cell) => tree.tag(cell) === Tag.th || oneLineText(tree, cell) === '');
}

/** One cell across the table, below the names of the columns. */
function startsSection({ cells, values }: GridRow, above: GridRow): boolean {
  return cells.length === 1 && above.cells.length > 1 && values.every((value) => value === values[0] || value === '');
}

/** A further bold row belongs to the header only below a title or groups of columns. Otherwise it is a stressed record. */
function countBoldRows(tree: Tree, grid: GridRow[]): number {
  let count = 0;
  while (count < grid.length && isBoldRow(tree, grid[count])) {
    const { cells, values } = grid[count++];
    if (cells.length === values.length) break;
  }
  const last = grid[count - 1];
  if (last === undefined || grid.every((row) => isBoldRow(tree, row))) return 0;
  // One bold cell among others is a title, or the name of its row.
  return last.values.length === 1 || new Set(last.values.filter(Boolean)).size > 1 ? count : 0;
}

function isBoldRow(tree: Tree, { cells, values }: GridRow): boolean {
  if (cells.length === 0 || !values.some(Boolean)) return false;
  const row = tree.parent(cells[0]);
  if (isBold(tree, row)) return true;
  let hasBoldPart = false;
  for (let id = row + 1, end = tree.end(row); id < end; ) {
    const kind = tree.kind(id);
    if (kind === Kind.Text && textValue(tree, id).trim() !== '') return false;
    const isBoldPart = kind === Kind.Element && isBold(tree, id);
    hasBoldPart ||= isBoldPart && tree.tag(id) !== Tag.th;
    // A footnote's mark is seldom bold.
    const isSkipped = kind === Kind.Element && (tree.tag(id) === Tag.sup || displayOf(tree, id) === Display.None);
    id = isBoldPart || isSkipped ? tree.end(id) : id + 1;
  }
  return hasBoldPart;
}

function isBold(tree: Tree, element: number): boolean {
  const tag = tree.htmlTag(element);
  return (
    tag === Tag.b || tag === Tag.strong || tag === Tag.th || BOLD_STYLE.test(getAttribute(tree, element, STYLE) ?? '')
  );
}
