// A label is text that names the value beside it: <th>UPC</th><td>…</td>, or <b>Weight:</b> 2 kg.
import { collapseWhitespace } from '../../base/whitespace.ts';
import { NONE } from '../../tree/layout.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Outline } from '../outline.ts';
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
export function labelBefore(outline: Outline, element: number): Label | undefined {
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

function isKeyCell(outline: Outline, cell: number): boolean {
  const cells = outline.children(outline.tree.parent(cell));
  if (outline.name(cell) === 'th')
    return cells.length % 2 === 0 && cells.every((id, at) => isHeader(id) === (at % 2 === 0));
  // Under a row of headers, the first of two columns is data.
  const table = outline.ancestors(cell).find((id) => outline.name(id) === 'table') ?? cell;
  const firstRow = outline.children(
    outline.children(table).find((id) => /^t(?:head|body)$/.test(outline.name(id))) ?? cell,
  )[0];
  return cells.length === 2 && firstRow !== undefined && !outline.children(firstRow).every(isHeader);

  function isHeader(id: number): boolean {
    return outline.name(id) === 'th';
  }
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

function xpathString(text: string): string {
  if (!text.includes('"')) return `"${text}"`;
  return text.includes("'") ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `'${text}'`;
}
