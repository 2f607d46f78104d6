// The list whose records show known values, such as the titles that a page had before it was redesigned.
import { addToGroup } from '../../base/groups.ts';
import { shareOf } from '../../base/sample.ts';
import { NONE } from '../../tree/layout.ts';
import { type Outline, squeeze } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { mainLists } from './main-list.ts';
import { findList, type List } from './records.ts';
import { strangerTest } from './strangers.ts';

/** A shorter value, such as a price or a count, may be on the page by chance. */
const SHORTEST_VALUE = 8;
const FEWEST_FOUND = 3;
/** Records come and go, so only this share of the values must be left. */
const LEAST_FOUND = 0.3;
const NEARLY_ALL = 0.9;

/** Each column has one field's values. `share` is that of the best column's values which the list has. */
export function listShowing(
  outline: Outline,
  columns: readonly string[][],
  others: readonly Scope[],
): (List & { share: number }) | undefined {
  const [best] = columns.map((values) => placesOf(outline, values)).sort((a, b) => b.found.length - a.found.length);
  if (best === undefined || best.found.length < FEWEST_FOUND || best.share < LEAST_FOUND) return undefined;
  for (const list of listsFor(outline, best.found, others)) {
    if (hasRecordForEach(outline, list, best.found)) return { ...list, share: best.share };
  }
  return undefined;
}

/** For each value that tells its record from the others, the elements that show it. */
function placesOf(outline: Outline, values: string[]): { found: number[][]; share: number } {
  const counts = new Map<string, number>();
  for (const value of values.map(squeeze)) counts.set(value, (counts.get(value) ?? 0) + 1);
  const telling = new Set([...counts.keys()].filter((text) => counts.get(text) === 1 && text.length >= SHORTEST_VALUE));
  const lengths = new Set([...telling].map(({ length }) => length));
  const places = new Map<string, number[]>();
  for (const id of outline.groups.flat().filter((one) => lengths.has(outline.length(one)))) {
    const text = outline.letters.slice(outline.offsets[id], outline.offsets[id] + outline.length(id));
    if (telling.has(text)) addToGroup(places, text, id);
  }
  return { found: [...places.values()], share: places.size / telling.size };
}

function* listsFor(outline: Outline, found: number[][], others: readonly Scope[]): Generator<List> {
  const [main] = mainLists(outline, others);
  if (main) yield main;
  const around = findList(outline, found[found.length >> 1].slice(-1), others);
  if (around) yield around;
}

/** The list must not have a value twice, two in one record, or leave out one that looks as the others do. */
function hasRecordForEach(outline: Outline, list: List, found: number[][]): boolean {
  const recordOf = (id: number) => {
    const record = scopeOf(list, id);
    return record !== NONE && outline.contains(record, id) ? record : NONE;
  };
  const isListed = (id: number) => recordOf(id) !== NONE;
  const owners = found.map((ids) => new Set(ids.filter(isListed).map(recordOf)));
  const looksOf = (id: number) => [outline.paths[id], ...lastingClasses(outline, id).slice(0, 1)];
  const looks = new Set(found.flatMap((ids) => ids.filter(isListed).flatMap(looksOf)));
  const known = new Set(owners.flatMap((records) => [...records]));
  return (
    shareOf(owners, ({ size }) => size === 1) >= NEARLY_ALL &&
    known.size >= NEARLY_ALL * found.length &&
    !hasStrangers(outline, list, known) &&
    found.every((ids, at) => owners[at].size > 0 || !ids.flatMap(looksOf).some((look) => looks.has(look)))
  );
}

/** Whether the records without a known value are of another kind, by their classes or their place. */
function hasStrangers(outline: Outline, { records }: List, known: Set<number>): boolean {
  const classes = [...known].map((id) => lastingClasses(outline, id));
  const seen = new Set(classes.flat());
  const shared = [...seen].filter((name) => classes.every((own) => own.includes(name)));
  const unknown = records.filter((id) => !known.has(id));
  const isStrange = (own: readonly string[]) =>
    own.some((name) => !seen.has(name)) || shared.some((name) => !own.includes(name));
  const isMarked =
    unknown.length < known.size && shareOf(unknown, (id) => isStrange(lastingClasses(outline, id))) > 0.5;
  return isMarked || (unknown.length > 0 && unknown.some(strangerTest(outline, [...known], records)));
}
