// A label is text that names the value beside it: <th>UPC</th><td>…</td>, or <b>Weight:</b> 2 kg.
import { collapseWhitespace } from '../../base/whitespace.ts';
import { findElement } from '../../tree/document.ts';
import { NONE } from '../../tree/layout.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Outline } from './outline.ts';
import type { Candidate } from './steps.ts';

export interface Label {
  element: number;
  text: string;
  /** A heading may be a label, or a title that differs from page to page. */
  isHeading: boolean;
}

const LONGEST_LABEL = 40;
const LEVELS = 3;

/** The label that stands right before an element. */
function labelBefore(outline: Outline, element: number): Label | undefined {
  const before = outline.previous(element);
  if (before === NONE || outline.length(before) === 0 || outline.length(before) > LONGEST_LABEL) return undefined;
  const name = outline.name(before);
  const text = collapseWhitespace(textContent(outline.tree, before));
  if (!/\p{L}/u.test(text) || /\d\d/.test(text)) return undefined;
  const isCell = name === 'td' || name === 'th';
  const isLabel =
    /[:：]\s*$/.test(text) ||
    (isCell ? isKeyCell(outline, before) : /^(?:dt|label|b|strong)$/.test(name)) ||
    outline.classes(before).some((word) => /label|(?:^|[-_])(?:key|term)$/i.test(word));
  const isHeading = /^h[2-6]$/.test(name) || outline.children(before).some((id) => /^h[2-6]$/.test(outline.name(id)));
  return isLabel || isHeading ? { element: before, text, isHeading: !isLabel } : undefined;
}

/** The label before an element, or before one that holds nothing else. */
export function labelOf(outline: Outline, element: number): Label | undefined {
  const wrappers = outline.ancestors(element).filter((id) => outline.length(id) === outline.length(element));
  for (const id of [element, ...wrappers.slice(0, LEVELS)]) {
    const label = labelBefore(outline, id);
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
  const cell = [element, ...outline.ancestors(element).slice(0, LEVELS)].find((id) => outline.name(id) === 'td');
  if (cell === undefined) return undefined;
  const [cells, headers] = [outline.children(outline.tree.parent(cell)), headersAbove(outline, cell)];
  return headers.length === cells.length ? outline.text(headers[cells.indexOf(cell)]) : undefined;
}

/** The cells of the first row of a cell's table, if they are all headers. */
function headersAbove(outline: Outline, cell: number): number[] {
  const table = outline.ancestors(cell).find((id) => outline.name(id) === 'table');
  const row = table === undefined ? NONE : findElement(outline.tree, Tag.tr, table);
  const cells = row === NONE ? [] : outline.children(row);
  return cells.every((id) => outline.name(id) === 'th') ? cells : [];
}

function isKeyCell(outline: Outline, cell: number): boolean {
  const cells = outline.children(outline.tree.parent(cell));
  // Under a row of headers, the first of two columns is data.
  if (outline.name(cell) === 'td') return cells.length === 2 && headersAbove(outline, cell).length === 0;
  return cells.length % 2 === 0 && cells.every((id, at) => (outline.name(id) === 'th') === (at % 2 === 0));
}

/** XPath expressions that reach an element from a label. `start` is `//`, or `.//` within a record. */
export function labelCandidates(outline: Outline, element: number, top: number, start: string): Candidate[] {
  const found: Candidate[] = [];
  const nameOf = (id: number) => (/^[a-z][\w-]*$/i.test(outline.name(id)) ? outline.name(id) : '*');
  const leading = leadingLabel(outline, element);
  if (leading) {
    const test = `[starts-with(normalize-space(), ${xpathString(leading)})]`;
    found.push({ text: start + nameOf(element) + test, cost: 3 });
    found.push({ text: `(${start}${nameOf(element)}${test})[last()]`, cost: 3.4 });
  }
  let below = '';
  for (const [level, id] of [element, ...outline.ancestors(element, top)].slice(0, LEVELS).entries()) {
    const label = labelBefore(outline, id);
    if (label) {
      const subject = textContent(outline.tree, label.element) === label.text ? '.' : 'normalize-space()';
      const from = `${start}${nameOf(label.element)}[${subject}=${xpathString(label.text)}]`;
      const text = `${from}/following-sibling::${nameOf(id)}[1]${below}`;
      found.push({ text, cost: (label.isHeading ? 4.6 : 2.4) + level / 2 });
    }
    below = `/${nameOf(id)}${below}`;
  }
  return found;
}

export function xpathString(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  return text.includes("'") ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `'${text}'`;
}
