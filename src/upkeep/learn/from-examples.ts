import { lazy } from '../../base/lazy.ts';
import type { Document } from '../../dom/document.ts';
import { mayHeadGroup, pathToGroupHeading, withoutHeadingRows } from '../../infer/fields/group-heading.ts';
import { organicList } from '../../infer/lists/known-members.ts';
import { mainLists } from '../../infer/lists/main-list.ts';
import { findList, type List } from '../../infer/lists/records.ts';
import { Region, Regions } from '../../infer/lists/regions.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { type Scope, scopeOf, scopesOn } from '../../infer/selectors/scopes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Draft } from './draft.ts';
import { DOUBT_COST, type Setting } from './field-rules.ts';
import { chooseRule } from './further-pages.ts';
import type { Example, Place } from './places.ts';

/** For reading one item of a list as if it were about the whole page. */
const ONE_OF_MANY_COST = 3;
const MOST_LISTS = 4;
/** A part of a list has more uniform records, and so cheaper fields, than the whole. */
const WHOLE_LIST_BONUS = 2;

/** A list, and its record that has the examples. */
type ListAround = List & { record: number };

type Costed = Draft & { cost: number };

/** The cheapest recipe that gives the examples: one record for the page, or one for each item of a list. */
export function draftFromExamples(pages: readonly Document[], given: Example[]): Draft | undefined {
  const [page] = pages;
  const outline = outlineOf(page.tree);
  const likeliest = lazy(() => mainLists(outline, scopesOn(pages, page)).next());
  const mainList = (): List | undefined => likeliest().value;
  const examples = withoutSideCopies(page, given, mainList);
  const single = assemble({ pages, examples });
  if (single?.isSetApart) return { fields: single.fields };
  const drafts: (Costed | undefined)[] = [single];
  const own = examples.filter((example) => example.page === page);
  const grouped = listUnderHeadings(outline, own, scopesOn(pages, page));
  const rows = grouped && assemble({ pages, examples, list: grouped });
  if (grouped && rows) return { each: grouped.text, fields: rows.fields };
  const lists = listsAround(outline, own, scopesOn(pages, page));
  const whole = lists.length > 0 ? wholeMainList(outline, lists, mainList()) : undefined;
  for (const list of whole ? [...lists, whole] : lists) {
    const draft = assemble({ pages, examples, list });
    const isBare = draft && Object.values(draft.fields).every((field) => field === '.');
    if (!draft || (single && isChance(outline, draft, list, own)) || (isBare && !isPlainList(outline, list))) continue;
    drafts.push({
      each: list.text,
      fields: draft.fields,
      cost:
        draft.cost + Math.min(list.cost, 6) / 3 + (isBare ? DOUBT_COST : 0) - (list === whole ? WHOLE_LIST_BONUS : 0),
    });
  }
  const [best] = drafts.filter((draft) => draft !== undefined).sort((one, other) => one.cost - other.cost);
  return best && { ...(best.each !== undefined && { each: best.each }), fields: best.fields };
}

function assemble(setting: Setting): (Costed & { isSetApart: boolean }) | undefined {
  const draft = { fields: {}, cost: 0, isSetApart: true };
  const valuesByRule = new Map<string, string>();
  for (const name of new Set(setting.examples.map((example) => example.name))) {
    const examples = setting.examples.filter((example) => example.name === name);
    const rule = chooseRule(examples, setting);
    if (rule === undefined) return undefined;
    // One rule cannot stand for two fields whose examples differ.
    const [key, [value]] = [JSON.stringify(rule.field), examples[0].values];
    if ((valuesByRule.get(key) ?? value) !== value) return undefined;
    valuesByRule.set(key, value);
    draft.fields = { ...draft.fields, [name]: rule.field };
    draft.isSetApart &&= rule.isSetApart === true;
    draft.cost += rule.cost + (rule.isOneOfMany ? ONE_OF_MANY_COST : 0);
  }
  return draft;
}

/** Patterns on whole texts fit by chance if there are only two for one example, or if each example is in another. */
function isChance(outline: Outline, { fields }: Draft, { records }: List, examples: Example[]): boolean {
  if (!Object.values(fields).every((field) => typeof field !== 'string' && field.xpath === '.' && field.regex))
    return false;
  if (examples.length === 1) return records.length === 2;
  const isIn = (record: number, { places }: Example) => places[0].some(({ node }) => outline.contains(record, node));
  return !records.some((record) => examples.every((example) => isIn(record, example)));
}

/** The paragraphs of an article are no list. */
function isPlainList(outline: Outline, { records }: List): boolean {
  return records.length > 2 && (outline.name(records[0]) !== 'p' || outline.classes(records[0]).length > 0);
}

function recordWith(outline: Outline, list: List, node: number): number {
  const record = scopeOf(list, node);
  return record !== NONE && outline.contains(record, node) ? record : NONE;
}

/** A record of the main list may also be in a slider or a menu. Gives the examples without their places there. */
function withoutSideCopies(page: Document, examples: Example[], mainList: () => List | undefined): Example[] {
  const outline = outlineOf(page.tree);
  const regions = new Regions(outline);
  const isOpen = ({ node }: Place) => regions.of(outline.elementOf(node)) === Region.Open;
  const isHeadline = ({ node }: Place) => page.nodeAt(outline.elementOf(node)).closest('h1') !== null;
  const values = examples.filter((example) => example.page === page).flatMap(({ places }) => places);
  const mayBeCopied =
    values.some((all) => all.length > 1) && !values.flat().some(isHeadline) && !values.flat().every(isOpen);
  const main = mayBeCopied ? mainList() : undefined;
  if (main === undefined || regions.of(main.records[0]) !== Region.Open) return examples;
  const recordOf = ({ node }: Place) => recordWith(outline, main, node);
  const hasAll = (record: number) => record !== NONE && values.every((all) => all.map(recordOf).includes(record));
  if (!values[0].map(recordOf).some(hasAll)) return examples;
  // A record's own <header> is not in the open either.
  const isKept = (place: Place) => isOpen(place) || recordOf(place) !== NONE;
  return examples.map((example) =>
    example.page === page ? { ...example, places: example.places.map((all) => all.filter(isKept)) } : example,
  );
}

/** People copy from the first records, which are often pinned or featured in a box of their own within the main list. */
function wholeMainList(outline: Outline, lists: ListAround[], main: List | undefined): ListAround | undefined {
  if (main === undefined) return undefined;
  const recordOf = (id: number) => recordWith(outline, main, id);
  const part = lists.find(({ records }) => {
    const found = new Set(records.map(recordOf));
    return !found.has(NONE) && found.size === records.length && found.size < main.records.length;
  });
  return part && { ...main, record: recordOf(part.record) };
}

/** The list whose records have all examples but one, which is a heading that several of them share. */
function listUnderHeadings(outline: Outline, examples: Example[], others: Scope[]): Setting['list'] {
  const wholeText = ({ places }: Example) =>
    places[0].find(({ node }) => outline.tree.kind(node) === Kind.Element)?.node ?? NONE;
  if (examples.length < 2 || examples.some(({ values }) => values.length > 1)) return undefined;
  for (const example of examples.filter((one) => mayHeadGroup(outline, wholeText(one)))) {
    const rest = examples.filter((one) => one !== example);
    for (const around of listsAround(outline, rest, others)) {
      const list = { ...around, ...withoutHeadingRows(outline, around, others) };
      const isInRecord = ({ node }: Place) => outline.contains(list.record, node);
      if (example.places[0].some(isInRecord) || !rest.every(({ places }) => places[0].some(isInRecord))) continue;
      const node = wholeText(example);
      const path = pathToGroupHeading(outline, node, list.record, list.records, rest.length);
      if (path !== undefined) return { ...list, heading: { example, node, path } };
    }
  }
  return undefined;
}

/** Lists that have the rarest example in a record, with the others near it. */
function listsAround(outline: Outline, examples: Example[], others: Scope[]): ListAround[] {
  const nodesOf = (all: Place[]) =>
    new Set(all.toSorted((one, other) => one.cost - other.cost).map(({ node }) => node));
  const places = examples
    .map((example) => example.places[0])
    .sort((one, other) => nodesOf(one).size - nodesOf(other).size);
  const found = new Map<string, ListAround>();
  for (const node of [...nodesOf(places[0] ?? [])].slice(0, MOST_LISTS)) {
    // Among the rows of a table, the nearest is the one with the least between.
    const distance = (place: Place) => {
      const holder = outline.around([node, place.node]);
      return (outline.tree.end(holder) - holder + Math.abs(place.node - node)) * (1 + place.cost);
    };
    const listWith = (choices: Place[][]) =>
      findList(
        outline,
        [node, ...choices.map((all) => all.toSorted((one, other) => distance(one) - distance(other))[0].node)],
        others,
      );
    const rest = places.slice(1);
    // A description may mention its own term, which is then nearer than the term itself.
    const plainest = rest.map((all) => all.filter(({ cost }) => all.every((other) => other.cost >= cost)));
    const around = listWith(rest) ?? (rest.length > 0 ? (listWith(plainest) ?? listWith([])) : undefined);
    if (around === undefined) continue;
    const list = organicList(outline, around, scopeOf(around, node), others);
    if (!found.has(list.text)) found.set(list.text, { ...list, record: scopeOf(list, node) });
  }
  return [...found.values()];
}
