// The list that a page is about: many records built alike, each with some substance, outside menus and carousels.
import { addToGroup } from '../../base/groups.ts';
import { sample, shareOf } from '../../base/sample.ts';
import { cssQuery } from '../../query/index.ts';
import { AttributeKey, getAttribute } from '../../tree/attributes.ts';
import { isHidden } from '../../tree/display.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { kindOfName, NameKind, overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { advertMarks } from './adverts.ts';
import { type List, listOfMembers, structureOf } from './records.ts';
import { headOf } from './sibling-records.ts';

/** What is left of a list's weight where it is, or is in, one of these. */
const DISCOUNTS = { menu: 0.05, hidden: 0.1, namedAside: 0.25, controls: 0.2, withoutLinks: 0.5 };
const MENU =
  'nav, footer, aside, select, head, dialog, [role=navigation], [role=menu], [role=contentinfo], [role=dialog]';
const MENU_NAME =
  /(?:^|[-_ ])(?:(?:mega|sub|main)?menu|nav|navbar|navigation|footer|dropdown|modal|cookies?|facets?|breadcrumbs?)(?:$|[-_ ])/i;
const ASIDE_NAME =
  /carousel|slider|swiper|slick|splide|glide|owl-|flickity|related|recommend|recently|upsell|cross-?sell|sidebar|widget_|widget-area|trending|popular|bestseller|sponsored|faq|accordion/i;
const [ID, HREF, ROLE_DESCRIPTION] = ['id', 'href', 'aria-roledescription'].map((name) => new AttributeKey(name));
const PRICED_FACTOR = 2;
const AMOUNT = /\p{Sc}\d|\d\p{Sc}/u;
const FEWEST_RECORDS = 3;
const MOST_LISTS = 6;
const SAMPLED_RECORDS = 12;
const [MOST_COUNTED_RECORDS, MOST_COUNTED_LETTERS, MOST_COUNTED_PARTS] = [60, 400, 5];
/** In nodes and attributes. */
const MOST_SCANNED = 600;
/** An element with this share of the page's text is the page's frame, whatever its classes say. */
const FRAME_SHARE = 0.5;
const ROW_SHARE = 0.85;
const LEAST_LIKENESS = 0.3;
const STRANGER_LIKENESS = 0.6;

/** The lists that a page may be about, the likeliest first. */
export function* mainLists(outline: Outline, others: readonly Scope[]): Generator<List> {
  const places = new Map<number, number>();
  const ranked = outline.groups
    .filter((group) => group.length >= FEWEST_RECORDS)
    .flatMap((group) => lookAlikes(outline, group, places))
    .map((members) => ({ members, weight: weightOf(outline, members) * placeFactor(outline, members[0], places) }))
    .filter(({ weight }) => weight > 0)
    .sort((one, other) => other.weight - one.weight);
  const best = ranked.slice(0, MOST_LISTS);
  for (const { members, weight } of best) {
    if (best.some((other) => other.weight > weight / 2 && areRowsOf(outline, members, other.members))) continue;
    const widest = widened(outline, termsOf(outline, members));
    const whole = wholeList(outline, widest, places);
    if (whole.length < 2) continue;
    const head = headOf(outline, whole[whole.length >> 1], whole);
    const list = listOfMembers(outline, withoutAdverts(outline, whole), withoutAdverts(outline, widest), others, head);
    if (list) yield list;
  }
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

/** How much of its build a member usually shares with the next, from 0 to 1. */
function likenessOf(outline: Outline, members: number[]): number {
  const places = sample([...members.keys()].slice(1), SAMPLED_RECORDS);
  return median(places.map((at) => overlap(structureOf(outline, members[at - 1]), structureOf(outline, members[at]))));
}

function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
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
function lookAlikes(outline: Outline, group: number[], places: Map<number, number>): number[][] {
  const kinds = new Map<string, number[]>();
  for (const id of group.filter((member) => outline.length(member) > 0)) {
    const parent = outline.tree.parent(id);
    const kind =
      kindOf(outline, id) ?? `in ${outline.name(id) === 'tr' ? parent : (kindOf(outline, parent) ?? parent)}`;
    addToGroup(kinds, `${kind} ${placeFactor(outline, parent, places)}`, id);
  }
  const areSiblings = (ids: number[]) => new Set(ids.map((id) => outline.tree.parent(id))).size < 0.8 * ids.length;
  return [...kinds.values()].filter((ids) => ids.length >= FEWEST_RECORDS && areSiblings(ids));
}

function kindOf(outline: Outline, element: number): string | undefined {
  return lastingClasses(outline, element)[0]?.replace(/\d+/g, '');
}

/** 1 for an element in the open page, and less within a menu, a carousel or what is hidden. */
function placeFactor(outline: Outline, element: number, known: Map<number, number>): number {
  const unknown: number[] = [];
  let id = element;
  for (; id > 0 && !known.has(id); id = outline.tree.parent(id)) unknown.push(id);
  let factor = known.get(id) ?? 1;
  for (const one of unknown.reverse()) {
    factor = Math.min(factor, ownFactor(outline, one));
    known.set(one, factor);
  }
  return factor;
}

function ownFactor(outline: Outline, element: number): number {
  const { tree } = outline;
  if (/^(?:html|body|main)$/.test(outline.name(element))) return 1;
  if (cssQuery(MENU).matches(tree, element)) return DISCOUNTS.menu;
  if (outline.length(element) > FRAME_SHARE * outline.letters.length) return 1;
  if (outline.name(element) === 'header') return DISCOUNTS.menu;
  if (isHidden(tree, element)) return DISCOUNTS.hidden;
  const classes = outline.classes(element).filter((name) => !/^(?:has|with|no|category|tag)[-_]|[:[]/.test(name));
  const names = [...classes, getAttribute(tree, element, ID), getAttribute(tree, element, ROLE_DESCRIPTION)].join(' ');
  return MENU_NAME.test(names) ? DISCOUNTS.hidden : ASIDE_NAME.test(names) ? DISCOUNTS.namedAside : 1;
}

function weightOf(outline: Outline, members: number[]): number {
  const some = sample(members, SAMPLED_RECORDS);
  const lengths = some.map((id) => outline.length(id)).sort((a, b) => a - b);
  const texts = some.map((id) => outline.letters.slice(outline.offsets[id], outline.offsets[outline.tree.end(id)]));
  const contents = some.map((id) => contentOf(outline, id));
  const evenness = median(lengths) / lengths[Math.round(0.9 * (lengths.length - 1))];
  const variety = new Set(texts.map((text, at) => text + contents[at].link)).size / some.length;
  const size =
    Math.min(members.length, MOST_COUNTED_RECORDS) *
    Math.sqrt(Math.min(median(lengths), MOST_COUNTED_LETTERS) * evenness);
  const parts = Math.min(median(contents.map((content) => content.parts)), MOST_COUNTED_PARTS);
  const isLinked =
    outline.name(members[0]) === 'tr' || new Set(contents.map(({ link }) => link)).size > some.length / 2;
  const isFilter = shareOf(contents, ({ hasChoice, parts }) => hasChoice && parts < MOST_COUNTED_PARTS) > 0.5;
  const isPriced = parts > 2 && shareOf(texts, (text) => AMOUNT.test(text)) > 0.7;
  const factor =
    (isLinked ? 1 : DISCOUNTS.withoutLinks) * (isFilter ? DISCOUNTS.controls : 1) * (isPriced ? PRICED_FACTOR : 1);
  return size * parts ** 1.5 * likenessOf(outline, members) * variety * factor;
}

/** How many kinds of text, link and picture a record has, where its links lead, and whether it has a box to tick. */
function contentOf(outline: Outline, record: number): { parts: number; link: string; hasChoice: boolean } {
  const { tree } = outline;
  const kinds = new Set<string>();
  let [link, hasChoice] = ['', false];
  for (let id = record; id < Math.min(tree.end(record), record + MOST_SCANNED); id++) {
    if (tree.kind(id) === Kind.Text && outline.length(id) > 0) {
      const parent = tree.parent(id);
      kinds.add(`${outline.paths[parent]} ${outline.name(parent) === 'td' ? parent : kindOf(outline, parent)}`);
    }
    if (tree.kind(id) !== Kind.Element) continue;
    const name = outline.name(id);
    if (name === 'img' || name === 'a') kinds.add(name);
    if (name === 'a') link += getAttribute(tree, id, HREF);
    hasChoice ||= name === 'label';
  }
  return { parts: kinds.size, link, hasChoice };
}

/** With the records that have other classes but the same build, and without headings and pagers. */
function wholeList(outline: Outline, members: number[], places: Map<number, number>): number[] {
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
        placeFactor(outline, id, places) === placeFactor(outline, members[0], places));
    if (
      outline.length(id) === 0 ||
      !(known.has(id) || isNeighbour) ||
      (usualCells > 2 && cellsOf(id) < 2) ||
      (usualCells > 0 && cellsOf(id) === 0)
    )
      return false;
    const structure = structureOf(outline, id);
    if (!known.has(id)) return usual.size > 2 && overlap(usual, structure) >= STRANGER_LIKENESS;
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
