import { sample } from '../../base/sample.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { compileQuery } from '../../query/index.ts';
import type { Part } from '../parts.ts';
import type { Version } from './version.ts';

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

/** Whether a selector finds on the old page much of the old list, but not all, and nothing else. It then has a gap. */
export function findsOnlyPart(version: Version, wanted: ReadonlySet<number>, old: Part, selector: string): boolean {
  const query = compileQuery(selector);
  const found = new Set(
    old.scopes.flatMap((scope) => query.select(version.outline.tree, scope)).map((node) => version.pieceAt(node)),
  );
  return (
    found.size >= wanted.size / 2 &&
    found.size < wanted.size &&
    [...found].every((piece) => wanted.has(piece as number))
  );
}
