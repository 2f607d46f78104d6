// A label is text that names the value beside it: <th>UPC</th><td>…</td>, or <b>Weight:</b> 2 kg.
import { collapseWhitespace } from '../../base/whitespace.ts';
import { cssQuery } from '../../query/index.ts';
import { findElement } from '../../tree/document.ts';
import { NONE } from '../../tree/layout.ts';
import { columnOf, isCell, layoutAround } from '../../tree/table-layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Outline } from './outline.ts';

export interface Label {
  element: number;
  text: string;
  /** A heading may be a label, or a title that differs from page to page. */
  isHeading: boolean;
}

const LONGEST_LABEL = 40;
const LEVELS = 3;

/** The label that an element `before` a value is, if it is one. */
export function asLabel(outline: Outline, before: number): Label | undefined {
  if (before === NONE || outline.length(before) === 0 || outline.length(before) > LONGEST_LABEL) return undefined;
  const name = outline.name(before);
  const text = collapseWhitespace(textContent(outline.tree, before));
  if (!/\p{L}/u.test(text) || /\d\d/.test(text.replace(/^ISBN.?1[03]/i, ''))) return undefined;
  const isLabel =
    /[:：][\s\p{Cf}]*$/u.test(text) ||
    (isCell(outline.tree, before) ? isKeyCell(outline, before) : /^(?:dt|label|b|strong)$/.test(name)) ||
    (outline.classes(before).some((word) => /label|(?:^|[-_])(?:key|term)$/i.test(word)) &&
      !holdsName(outline, before));
  const isHeading = /^h[2-6]$/.test(name) || outline.children(before).some((id) => /^h[2-6]$/.test(outline.name(id)));
  return isLabel || isHeading ? { element: before, text, isHeading: !isLabel } : undefined;
}

/** `By <a>Ann</a>` has the record's own data in it. */
function holdsName(outline: Outline, element: number): boolean {
  const isLater = (id: number) => outline.offsets[id] > outline.offsets[element];
  return outline.children(element).some((id) => isLater(id) && /^\p{Lu}/u.test(outline.text(id)));
}

/** The label before an element, or before one that holds nothing else. */
export function labelOf(outline: Outline, element: number): Label | undefined {
  const wrappers = outline.ancestors(element).filter((id) => outline.length(id) === outline.length(element));
  for (const id of [element, ...wrappers.slice(0, LEVELS)]) {
    const label = asLabel(outline, outline.previous(id));
    if (label) return label;
  }
  return undefined;
}

/** The label that an element's own text starts with, colon included. */
export function leadingLabel(outline: Outline, element: number): string | undefined {
  if (outline.length(element) > 10 * LONGEST_LABEL) return undefined;
  return /^\p{L}[\p{L} .()-]{0,30}[:：](?!\/\/)(?=.)/u.exec(outline.text(element))?.[0];
}

/** The header of the table column that an element is in. */
export function columnHeader(outline: Outline, element: number): string | undefined {
  const cell = [element, ...outline.ancestors(element).slice(0, LEVELS)].find((id) => isCell(outline.tree, id));
  if (cell === undefined) return undefined;
  const headers = headersAbove(outline, cell);
  const row = outline.tree.parent(cell);
  const isAsWide = headers.length === layoutAround(outline.tree, row).rows.get(row)?.length;
  const header = isAsWide ? headers[columnOf(outline.tree, cell)] : undefined;
  if (header === undefined || header === cell) return undefined;
  // An icon in place of words mostly has a title.
  const [described = header] =
    outline.length(header) === 0 ? cssQuery('[title]::attr(title), [alt]::attr(alt)').select(outline.tree, header) : [];
  return outline
    .text(described)
    .replace(/^(?:.{0,12} )?sort by /i, '')
    .replace(/^#$/, 'number');
}

/** For each column of a cell's table, the header in the last of the rows of headers that it starts with. */
function headersAbove(outline: Outline, cell: number): number[] {
  const table = outline.ancestors(cell).find((id) => outline.name(id) === 'table');
  const first = table === undefined ? NONE : findElement(outline.tree, Tag.tr, table);
  let headers: number[] = [];
  if (first === NONE) return headers;
  const isInHead = outline.name(outline.tree.parent(first)) === 'thead';
  for (const cells of layoutAround(outline.tree, first).rows.values()) {
    // A row of one cell is a caption or a pager.
    if (new Set(cells).size < 2) continue;
    if (!isInHead && !cells.every((id) => isHeader(outline, id))) break;
    headers = cells;
  }
  return headers;
}

function isHeader(outline: Outline, cell: number): boolean {
  const isBold = (id: number): boolean =>
    outline.length(id) === outline.length(cell) &&
    (/^(?:b|strong)$/.test(outline.name(id)) || outline.children(id).some(isBold));
  return (
    outline.name(cell) === 'th' ||
    outline.length(cell) === 0 ||
    (outline.children(cell).some(isBold) && !/[\d:]/.test(outline.text(cell)))
  );
}

function isKeyCell(outline: Outline, cell: number): boolean {
  const cells = outline.children(outline.tree.parent(cell));
  // Under a row of headers, the first of two columns is data.
  if (outline.name(cell) === 'td')
    return (
      cells.length === 2 &&
      headersAbove(outline, cell).length === 0 &&
      !layoutAround(outline.tree, outline.tree.parent(cell)).hasRowSpans
    );
  return cells.length % 2 === 0 && cells.every((id, at) => (outline.name(id) === 'th') === (at % 2 === 0));
}
