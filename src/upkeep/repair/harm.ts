import { compileQuery } from '../../query/index.ts';
import type { Outline } from '../outline.ts';
import type { Part } from '../parts.ts';
import { sample } from '../sample.ts';

/** The new selector is tried first, so on pages of the old layout it should match the same or nothing. */
export function isHarmless(outline: Outline, old: Part, selector: string): boolean {
  const query = compileQuery(selector);
  return sample([...old.scopes.entries()], 10).every(([index, scope]) => {
    const matches = query.select(outline.tree, scope).slice(0, old.all ? undefined : 1);
    if (matches.length === 0) return true;
    const expected = old.readings.filter((reading) => reading.scope === index).map(({ node }) => node);
    const isSame = (id: number, at: number) =>
      id === expected[at] || (!old.holdsRecords && outline.text(id) === outline.text(expected[at]));
    return matches.length === expected.length && matches.every(isSame);
  });
}
