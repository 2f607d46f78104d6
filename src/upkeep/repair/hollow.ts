// A record without its fields may be a row of headers or an advertisement. It may also be a product that is sold out.

import { wordsOf } from '../../infer/selectors/names.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { NONE } from '../../tree/layout.ts';
import { filledScopes, type Part } from '../parts.ts';

export interface Hollow {
  node: number;
  /** Whether leaving it out surely loses no data. */
  isFiller: boolean;
}

const ADVERTISEMENT = /^(?:ads?|advert|advertisement|banner|promo|promotion|sponsor|sponsored)$/;

/** The new records that lack most of the fields that all old ones had, and that neither an old value nor their classes vouch for. */
export function hollowAmong(outline: Outline, fields: [old: Part, now: Part][]): Hollow[] {
  const usual = fields.filter(([old]) => old.readings.length > 0 && filledScopes(old).size === old.scopes.length);
  if (usual.length === 0 || usual[0][1].scopes.includes(NONE)) return [];
  const filled = usual.map(([, now]) => filledScopes(now));
  const known = new Set(
    usual.flatMap(([old, now]) => {
      const values = new Set(old.holdsRecords ? [] : old.readings.map(({ raw }) => raw));
      return now.readings.filter(({ raw }) => values.has(raw)).map(({ scope }) => scope);
    }),
  );
  const records = usual[0][1].scopes;
  const marksOf = (node: number) => {
    const classes = outline.classes(node);
    return (classes.length > 0 ? classes : ['']).map((name) => `${outline.name(node)}.${name}`);
  };
  const whole = records.filter((_, scope) => filled.every((scopes) => scopes.has(scope)));
  const usualMarks = new Set(whole.flatMap(marksOf));
  const markupOf = (node: number) => `${outline.paths[node]}.${outline.classes(node)}`;
  const usualMarkup = new Set(whole.filter((node) => outline.classes(node).length > 0).map(markupOf));
  const isFiller = (node: number, count: number) =>
    outline.length(node) === 0 ||
    isPlainFiller(outline, node) ||
    (count === 0 && !marksOf(node).some((mark) => usualMarks.has(mark)));
  return records.flatMap((node, scope) => {
    const count = filled.filter((scopes) => scopes.has(scope)).length;
    const isData = known.has(scope) || (count > 0 && usualMarkup.has(markupOf(node)));
    return count < usual.length / 2 && !isData ? { node, isFiller: isFiller(node, count) } : [];
  });
}

/** Whether an element says that it is an advertisement, or a row of headers. */
export function isPlainFiller(outline: Outline, node: number): boolean {
  return (
    isHeaderRow(outline, node) || wordsOf(outline.classes(node).join(' ')).some((word) => ADVERTISEMENT.test(word))
  );
}

function isHeaderRow(outline: Outline, row: number): boolean {
  const cells = outline.children(row);
  return cells.length > 0 && cells.every((cell) => outline.name(cell) === 'th');
}
