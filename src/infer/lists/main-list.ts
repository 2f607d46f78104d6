// The list that a page is about: many records built alike, each with some substance, outside menus and carousels.
import { addToGroup } from '../../base/groups.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { withoutAdverts } from './adverts.ts';
import { contentOf, ITEM_NAME, kindOf, ListScorer, likenessOf } from './list-score.ts';
import { type List, listOfMembers } from './records.ts';
import { headOf } from './sibling-records.ts';
import { STRANGER_LIKENESS, wholeList } from './whole-list.ts';

const FEWEST_RECORDS = 3;
const MOST_LISTS = 6;
/** By how much the tiles of a grid may score less than its rows. */
const TILE_MARGIN = 1;
const ROW_SHARE = 0.85;
/** A list with a lower score, and so little of the page's text, is a menu or a widget on a page without records. */
const [LEAST_SCORE, LEAST_SHARE] = [4, 0.2];

/** The lists that a page may be about, the likeliest first. */
export function* mainLists(outline: Outline, others: readonly Scope[]): Generator<List> {
  const scorer = new ListScorer(outline);
  const best = outline.groups
    .filter((group) => group.length > 1)
    .flatMap((group) => lookAlikes(outline, group, scorer))
    .map((members) => ({ members, score: scorer.score(members) }))
    .filter(
      ({ members, score }) =>
        score >= LEAST_SCORE || lengthOf(outline, members) >= LEAST_SHARE * outline.letters.length,
    )
    .sort((one, other) => other.score - one.score)
    .slice(0, MOST_LISTS);
  for (const { members, score } of best) {
    if (best.some((other) => other.score > score - TILE_MARGIN && areRowsOf(outline, members, other.members))) continue;
    const widest = widened(outline, termsOf(outline, members));
    const whole = wholeList(outline, widest, scorer);
    if (whole.length < 2) continue;
    const middle = whole[whole.length >> 1];
    // A heading above records with headings of their own, such as a date, is that of a group.
    const head = contentOf(outline, middle).headings > 0 ? undefined : headOf(outline, middle, whole);
    const list = listOfMembers(outline, withoutAdverts(outline, whole), withoutAdverts(outline, widest), others, head);
    if (list) yield withoutOwnText(outline, list);
  }
}

/** What is left out by its headline would be a record on the next page anyway, and the recipe would quote this one. */
function withoutOwnText(outline: Outline, list: List): List {
  const text = list.text.replace(/:not\(:contains\("(?=[^"]{25}).*$/s, '');
  return text === list.text ? list : { ...list, text, records: cssQuery(text).select(outline.tree, ROOT) };
}

function lengthOf(outline: Outline, elements: number[]): number {
  return elements.reduce((sum, id) => sum + outline.length(id), 0);
}

/** The rows of a grid are no records: its tiles are. */
function areRowsOf(outline: Outline, rows: number[], tiles: number[]): boolean {
  const within = tiles.filter((id) => {
    const row = scopeOf({ records: rows }, id);
    return row !== NONE && row !== id && outline.contains(row, id);
  });
  return (
    within.length >= 1.5 * rows.length &&
    lengthOf(outline, within) >= ROW_SHARE * lengthOf(outline, rows) &&
    contentOf(outline, within[0]).parts > 2 &&
    likenessOf(outline, within) >= STRANGER_LIKENESS
  );
}

/** The records of a description list are its terms, however many descriptions each has. */
function termsOf(outline: Outline, members: number[]): number[] {
  if (outline.name(members[0]) !== 'dd') return members;
  const lists = new Set(members.map((id) => outline.tree.parent(id)));
  const terms = [...lists].flatMap((list) => outline.children(list).filter((id) => outline.name(id) === 'dt'));
  return terms.length >= FEWEST_RECORDS ? terms : members;
}

/** Where each is the only one in its parent, it is part of a record, such as the text beside a picture. */
function widened(outline: Outline, members: number[]): number[] {
  const parents = [...new Set(members.map((id) => outline.tree.parent(id)))];
  return parents.length === members.length ? widened(outline, parents) : members;
}

/** Elements of one path that start with the same class, apart from those in a carousel or a menu. */
function lookAlikes(outline: Outline, group: number[], scorer: ListScorer): number[][] {
  const kinds = new Map<string, number[]>();
  for (const id of group.filter((member) => outline.length(member) > 0)) {
    const parent = outline.tree.parent(id);
    const kind =
      kindOf(outline, id) ?? `in ${outline.name(id) === 'tr' ? parent : (kindOf(outline, parent) ?? parent)}`;
    addToGroup(kinds, `${kind} ${scorer.regionOf(parent)}`, id);
  }
  const areSiblings = (ids: number[]) => new Set(ids.map((id) => outline.tree.parent(id))).size < 0.8 * ids.length;
  // The last page of a listing may have only two records.
  const isPair = (ids: number[]) =>
    ids.length === 2 &&
    (outline.name(ids[0]) === 'article' || ITEM_NAME.test(lastingClasses(outline, ids[0]).join())) &&
    likenessOf(outline, ids) >= STRANGER_LIKENESS;
  return [...kinds.values()].filter((ids) => (ids.length >= FEWEST_RECORDS && areSiblings(ids)) || isPair(ids));
}
