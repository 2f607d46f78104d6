// A record without its fields may be a row of headers or an advertisement. It may also be a product that is sold out.
import { isFiller } from '../../infer/lists/strangers.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { NONE } from '../../tree/layout.ts';
import { filledScopes, type Part } from '../parts.ts';

export interface SparseRecord {
  node: number;
  /** Whether leaving it out surely loses no data. */
  isFiller: boolean;
}

/** The new records that lack most of the fields that all old ones had, and that neither an old value nor their classes vouch for. */
export function sparseRecordsAmong(outline: Outline, fields: [old: Part, now: Part][]): SparseRecord[] {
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
  const holdsNoData = (node: number, count: number) =>
    outline.length(node) === 0 ||
    isFiller(outline, node) ||
    (count === 0 && !marksOf(node).some((mark) => usualMarks.has(mark)));
  return records.flatMap((node, scope) => {
    const count = filled.filter((scopes) => scopes.has(scope)).length;
    const isData = known.has(scope) || (count > 0 && usualMarkup.has(markupOf(node)));
    return count < usual.length / 2 && !isData ? { node, isFiller: holdsNoData(node, count) } : [];
  });
}
