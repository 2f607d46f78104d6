// The list that a page is about: many records built alike, each with some substance, outside menus and carousels.
import { addToGroup } from '../../base/groups.ts';
import { median, sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { kindOfName, NameKind, overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { advertMarks } from './adverts.ts';
import { contentOf, kindOf, ListScorer, likenessOf, SAMPLED_RECORDS } from './list-score.ts';
import { type List, listOfMembers, sharesClasses, structureOf } from './records.ts';
import { headOf } from './sibling-records.ts';

const FEWEST_RECORDS = 3;
const MOST_LISTS = 6;
/** By how much the tiles of a grid may score less than its rows. */
const TILE_MARGIN = 1;
const ROW_SHARE = 0.85;
const LEAST_LIKENESS = 0.3;
const STRANGER_LIKENESS = 0.6;

/** The lists that a page may be about, the likeliest first. */
export function* mainLists(outline: Outline, others: readonly Scope[]): Generator<List> {
  const scorer = new ListScorer(outline);
  const best = outline.groups
    .filter((group) => group.length >= FEWEST_RECORDS)
    .flatMap((group) => lookAlikes(outline, group, scorer))
    .map((members) => ({ members, score: scorer.score(members) }))
    .sort((one, other) => other.score - one.score)
    .slice(0, MOST_LISTS);
  for (const { members, score } of best) {
    if (best.some((other) => other.score > score - TILE_MARGIN && areRowsOf(outline, members, other.members))) continue;
    const widest = widened(outline, termsOf(outline, members));
    const whole = wholeList(outline, widest, scorer);
    if (whole.length < 2) continue;
    const head = headOf(outline, whole[whole.length >> 1], whole);
    const list = listOfMembers(outline, withoutAdverts(outline, whole), withoutAdverts(outline, widest), others, head);
    if (list) yield withoutOwnText(outline, list);
  }
}

/** What is left out by its headline would be a record on the next page anyway, and the recipe would quote this one. */
function withoutOwnText(outline: Outline, list: List): List {
  const text = list.text.replace(/:not\(:contains\("(?=[^"]{25}).*$/s, '');
  return text === list.text ? list : { ...list, text, records: cssQuery(text).select(outline.tree, ROOT) };
}

/** The rows of a grid are no records: its tiles are. */
function areRowsOf(outline: Outline, rows: number[], tiles: number[]): boolean {
  const within = tiles.filter((id) => {
    const row = scopeOf({ records: rows }, id);
    return row !== NONE && row !== id && outline.contains(row, id);
  });
  const lengthOf = (ids: number[]) => ids.reduce((sum, id) => sum + outline.length(id), 0);
  return (
    within.length >= 1.5 * rows.length &&
    lengthOf(within) >= ROW_SHARE * lengthOf(rows) &&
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
  return [...kinds.values()].filter((ids) => ids.length >= FEWEST_RECORDS && areSiblings(ids));
}

/** With the records that have other classes but the same build, and without headings and pagers. */
function wholeList(outline: Outline, members: number[], scorer: ListScorer): number[] {
  const { tree } = outline;
  const structures = sample(members, SAMPLED_RECORDS).map((id) => structureOf(outline, id));
  const usual = new Set(
    [...new Set(structures.flatMap((one) => [...one]))].filter(
      (path) => shareOf(structures, (one) => one.has(path)) >= 0.5,
    ),
  );
  const known = new Set(members);
  const parents = new Set(members.map((id) => tree.parent(id)));
  const classes = lastingClasses(outline, members[members.length >> 1]).filter(
    (name) => kindOfName(name) === NameKind.Meaningful,
  );
  const cellsOf = (id: number) => outline.children(id).filter((cell) => outline.name(cell) === 'td').length;
  const usualCells = median(sample(members, SAMPLED_RECORDS).map(cellsOf));
  const belongs = (id: number) => {
    const isNeighbour =
      parents.has(tree.parent(id)) ||
      (outline.classes(id).some((name) => classes.includes(name)) &&
        scorer.regionOf(id) === scorer.regionOf(members[0]));
    if (
      outline.length(id) === 0 ||
      !(known.has(id) || isNeighbour) ||
      (usualCells > 2 && cellsOf(id) < 2) ||
      (usualCells > 0 && cellsOf(id) === 0)
    )
      return false;
    const structure = structureOf(outline, id);
    if (!known.has(id))
      return usual.size > 2 && overlap(usual, structure) >= STRANGER_LIKENESS && sharesClasses(outline, members[0], id);
    return shareOf([...usual], (path) => structure.has(path)) >= LEAST_LIKENESS;
  };
  return outline.samePath(members[0]).filter(belongs);
}

function withoutAdverts(outline: Outline, all: number[]): number[] {
  const marks = all.map((id) => advertMarks(outline, id));
  // On a page of small ads, all records are marked.
  const counts = new Map<string, number>();
  for (const mark of marks.flatMap((own) => [...new Set(own)])) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  const organic = all.filter((_, index) => marks[index].every((mark) => (counts.get(mark) ?? 0) > all.length / 2));
  return organic.length >= all.length / 2 ? organic : all;
}
