// The groups of elements on a page that one piece of a template may have made.
import { lastAtOrBelow } from '../../base/binary-search.ts';
import { addToGroup } from '../../base/groups.ts';
import { sample, shareOf } from '../../base/sample.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { isNamedAsItem, type ListScorer, showsAmount } from './list-score.ts';
import { isLinkedPicture, kindOf, likenessOf, SAMPLED_RECORDS, textKindsOf } from './record-content.ts';

export const FEWEST_RECORDS = 3;
const ENTRY_NAME = /post|entry|event|item/i;
const PAIR_LIKENESS = 0.6;
const [TURN_LIKENESS, HALF_LIKENESS] = [0.6, 0.4];
const [MOST_IN_TURN, MOST_KINDS_IN_TURN] = [400, 8];

/** Elements of one path that start with the same class, apart from those in a carousel or a menu. */
export function lookAlikes(outline: Outline, group: number[], scorer: ListScorer): number[][] {
  const kinds = new Map<string, number[]>();
  // A forum has a table of one class and width for each of its sections.
  const tables = new Map<number, string | number>();
  const tableOf = (body: number) => {
    if (!tables.has(body)) {
      const kind = kindOf(outline, outline.tree.parent(body));
      const rows = sample(outline.children(body), SAMPLED_RECORDS);
      tables.set(body, kind ? `${kind} ${Math.max(...rows.map((row) => outline.children(row).length))}` : body);
    }
    return tables.get(body);
  };
  for (const id of group.filter((member) => outline.length(member) > 0 || isLinkedPicture(outline, member))) {
    const parent = outline.tree.parent(id);
    // The tiles of a grid without classes are one list, whichever row they are in.
    const isTile = () => outline.length(id) > 0 && (isLinkedPicture(outline, id) || isOffer(outline, id));
    const holder = () =>
      outline.name(id) === 'tr'
        ? tableOf(parent)
        : (kindOf(outline, parent) ?? (isTile() ? `row of ${outline.tree.parent(parent)}` : parent));
    const kind = (isStripe(outline, id) ? undefined : kindOf(outline, id)) ?? `in ${holder()}`;
    addToGroup(kinds, `${kind} ${scorer.regionOf(parent)} ${outline.length(id) > 0}`, id);
  }
  // Posts that are grouped by day may be nearly one to a day.
  const areSiblings = (ids: number[]) =>
    new Set(ids.map((id) => outline.tree.parent(id))).size <
    (ENTRY_NAME.test(kindOf(outline, ids[0]) ?? '') ? 1 : 0.8) * ids.length;
  // The last page of a listing may have only two records.
  const isPair = (ids: number[]) =>
    ids.length === 2 && isNamedAsItem(outline, ids[0]) && likenessOf(outline, ids) >= PAIR_LIKENESS;
  return [...kinds.values()]
    .filter((ids) => (ids.length >= FEWEST_RECORDS && areSiblings(ids)) || isPair(ids))
    .map((ids) => firstsInTurn(outline, ids) ?? ids);
}

/** A cell with a product's link and price, whose picture may be in the row above. */
function isOffer(outline: Outline, cell: number): boolean {
  const isTitle = (id: number) => outline.name(id) === 'a' && outline.length(id) > 0 && !showsAmount(outline, id);
  return outline.name(cell) === 'td' && outline.children(cell).some(isTitle) && showsAmount(outline, cell);
}

/** Rows of one width that take turns in their classes are stripes, whatever those are called. */
function isStripe(outline: Outline, row: number): boolean {
  if (outline.name(row) !== 'tr' || outline.children(row).length < 3) return false;
  const rows = outline.samePath(row);
  const at = lastAtOrBelow(rows, row);
  const [next, afterNext] = at + 2 < rows.length ? [rows[at + 1], rows[at + 2]] : [rows[at - 1], rows[at - 2]];
  return (
    afterNext !== undefined &&
    outline.classes(next) !== outline.classes(row) &&
    outline.classes(afterNext) === outline.classes(row) &&
    outline.children(next).length === outline.children(row).length
  );
}

/** Where rows or tables of a few builds take turns, each turn is a record. Gives the first of each. */
function firstsInTurn(outline: Outline, siblings: number[]): number[] | undefined {
  const isLayout = /^(?:tr|table|div|p)$/.test(outline.name(siblings[0]));
  if (!isLayout || siblings.length < 2 * FEWEST_RECORDS || siblings.length > MOST_IN_TURN) return undefined;
  if (new Set(siblings.map((id) => outline.tree.parent(id))).size > 1) return undefined;
  const builds: { texts: Set<string>; places: number[] }[] = [];
  for (const [at, id] of siblings.entries()) {
    const texts = textKindsOf(outline, id).add(`${outline.children(id).length}`);
    const like = builds.find((build) => overlap(build.texts, texts) >= TURN_LIKENESS);
    if (like) like.places.push(at);
    else if (builds.push({ texts, places: [at] }) > MOST_KINDS_IN_TURN) return undefined;
  }
  const usual = builds.filter(({ places }) => places.length >= FEWEST_RECORDS);
  if (usual.length < 2) return undefined;
  const [{ places }] = usual;
  const steps = places.slice(1).map((place, at) => place - places[at]);
  const isRegular = steps[0] > 1 && shareOf(steps, (step) => step === steps[0]) > 0.8;
  // Cards that have their picture on the left and on the right in turn hold the same.
  const areHalves = usual.slice(1).every(({ texts }) => overlap(texts, usual[0].texts) < HALF_LIKENESS);
  return isRegular && areHalves && places.length * steps[0] > 0.8 * siblings.length
    ? places.map((place) => siblings[place])
    : undefined;
}
