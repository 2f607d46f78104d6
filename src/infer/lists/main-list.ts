// The list that a page is about: many records built alike, each with some substance, outside menus and carousels.
import { cssQuery, isXPath } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import type { Outline } from '../selectors/outline.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { withoutAdverts } from './adverts.ts';
import { DEAR_COST, listOfMembers } from './known-members.ts';
import { ListScorer } from './list-score.ts';
import { FEWEST_RECORDS, lookAlikes } from './look-alikes.ts';
import { contentOf, likenessOf, STRANGER_LIKENESS } from './record-content.ts';
import { type List, listOfSiblings } from './records.ts';
import { Region } from './regions.ts';
import { entriesOf, leadingRecords, lengthOf } from './sections.ts';
import { headOf } from './sibling-records.ts';
import { withoutSideBoxes } from './side-boxes.ts';
import { wholeList, withOtherDepths } from './whole-list.ts';

const MOST_LISTS = 6;
/** By how much the tiles of a grid may score less than its rows. */
const TILE_MARGIN = 1;
const ROW_SHARE = 0.85;
/** A test that quotes more of a record than a label. */
const OWN_TEXT = /:contains\("[^"]{25}/;
/** A list with a lower score, and so little of the page's text, is a menu or a widget on a page without records. */
const [LEAST_SCORE, LEAST_SHARE] = [4, 0.2];
/** From this score on, records are a list even if they seem to be in a menu or a sidebar. */
const PLAIN_SCORE = 8;

/** The lists that a page may be about, the likeliest first. */
export function* mainLists(outline: Outline, others: readonly Scope[]): Generator<List> {
  const scorer = new ListScorer(outline);
  const ranked = outline.groups
    .filter((group) => group.length > 1)
    .flatMap((group) => lookAlikes(outline, group, scorer))
    .map((members) => {
      const signs = scorer.signsOf(members);
      return { members, signs, score: scorer.score(members, signs) };
    })
    .sort((one, other) => other.score - one.score);
  const mayBeMain = ({ members, signs, score }: (typeof ranked)[number]) => {
    if (score >= PLAIN_SCORE) return true;
    const region = scorer.regionOf(members[members.length >> 1]);
    const fillsPage = region === Region.Open && lengthOf(outline, members) >= LEAST_SHARE * outline.letters.length;
    if (score < LEAST_SCORE && !fillsPage) return false;
    const { isPriced, isBesidePager, isNamedAsItem, isProse, isAfterHeadline } = signs;
    // A shop's grid may be in a tab that is not shown yet.
    if (region === Region.Hidden && isPriced) return true;
    // What makes up most of the page below its headline may be called `popular-courses`.
    const rest = outline.letters.length - outline.offsets[members[0]];
    if (region !== Region.Open)
      return region !== Region.Menu && isAfterHeadline && lengthOf(outline, members) > rest / 2;
    const isOutdone = scorer.regionOf(ranked[0].members[0]) !== Region.Open;
    return isOutdone ? isPriced || isBesidePager || isNamedAsItem : score >= LEAST_SCORE || !isProse;
  };
  const best = ranked.filter(mayBeMain).slice(0, MOST_LISTS);
  for (const { members, score } of best) {
    if (best.some((other) => other.score > score - TILE_MARGIN && areRowsOf(outline, members, other.members))) continue;
    const list = listAround(outline, members, scorer, others);
    const general = list && withoutOwnText(outline, list);
    if (general && !OWN_TEXT.test(general.text)) yield general;
  }
}

/** The whole list that these look-alikes are, or are parts of. */
function listAround(
  outline: Outline,
  members: number[],
  scorer: ListScorer,
  others: readonly Scope[],
): List | undefined {
  const alike = widened(outline, termsOf(outline, entriesOf(outline, members)));
  const built = wholeList(outline, alike, scorer);
  if (built.length < 2) return undefined;
  const deeper = withOtherDepths(outline, built, scorer);
  const all = withoutSideBoxes(outline, deeper, scorer);
  const aside = new Set(deeper);
  for (const id of all) aside.delete(id);
  const [widest, whole] = [alike, built].map((ids) => ids.filter((id) => !aside.has(id)));
  if (whole.length < 2) return undefined;
  const middle = whole[whole.length >> 1];
  // A heading above records with headings of their own, such as a date, is that of a group.
  const before = contentOf(outline, middle).headings > 0 ? undefined : headOf(outline, middle, whole);
  // So is one that some records share.
  const heads = before === undefined ? undefined : listOfSiblings(outline, before, others);
  const head = heads && heads.records.length < withoutAdverts(outline, whole).length ? undefined : before;
  const listOf = (records: number[], loose: number[]) =>
    listOfMembers(outline, withoutAdverts(outline, records), withoutAdverts(outline, loose), others, head);
  const found = all.length > whole.length ? listOf(all, all) : undefined;
  // What takes several selectors is several lists.
  const deep = found?.text.includes(',') ? undefined : found;
  if (deep && deep.cost < DEAR_COST) return deep;
  // A list with its adverts is better than none.
  const level = listOf(whole, widest) ?? listOfMembers(outline, whole, widest, others, head);
  if (deep && deep.cost < (level?.cost ?? Number.POSITIVE_INFINITY)) return deep;
  return level && head === undefined
    ? withLeading(outline, level, aside.size > 0 ? [] : leadingRecords(outline, whole, scorer), others)
    : level;
}

/** A list with the records before it that are built in their own way, if a plain selector finds those. */
function withLeading(outline: Outline, list: List, leading: number[], others: readonly Scope[]): List {
  const lead = leading.length > 0 ? listOfMembers(outline, leading, leading, others) : undefined;
  if (lead === undefined || lead.cost >= DEAR_COST || isXPath(lead.text) || isXPath(list.text)) return list;
  return {
    text: `${lead.text}, ${list.text}`,
    cost: list.cost + lead.cost,
    records: [...lead.records, ...list.records],
  };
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
  return (
    within.length > rows.length &&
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
