// The ways to read one field, each with a cost: how likely it is to fail on another page.
import type { Document } from '../../dom/document.ts';
import { fieldSelector, withVariants } from '../../infer/fields/field-selector.ts';
import { isInHeading, ownTitle } from '../../infer/fields/titles.ts';
import type { List } from '../../infer/lists/records.ts';
import { siblingHolding } from '../../infer/lists/sibling-records.ts';
import { labelForms, singular } from '../../infer/selectors/label-forms.ts';
import { type LabelHints, labelCandidates, labelledRun } from '../../infer/selectors/label-paths.ts';
import { leadsPair } from '../../infer/selectors/label-rows.ts';
import { matcherOf } from '../../infer/selectors/matcher.ts';
import { wordsOf } from '../../infer/selectors/names.ts';
import { type Outline, outlineOf, squeeze } from '../../infer/selectors/outline.ts';
import { OWN_DATA_COST, spellsOut } from '../../infer/selectors/own-data.ts';
import { peersOf } from '../../infer/selectors/peers.ts';
import { scopeOf, scopesOn } from '../../infer/selectors/scopes.ts';
import type { Candidate } from '../../infer/selectors/steps.ts';
import { compileQuery, cssQuery, isXPath } from '../../query/index.ts';
import type { FieldDefinition } from '../../recipe/index.ts';
import { Kind, NONE, ROOT } from '../../tree/layout.ts';
import { type DraftField, fieldOf, valuesOn } from './draft.ts';
import { type Example, jsonLdPaths, type Place } from './places.ts';

export interface Rule {
  field: DraftField;
  cost: number;
  /** The node that it reads on the example's page; NONE for JSON-LD. */
  node: number;
  /** Whether it reads one item of a list as if that were about the whole page. */
  isOneOfMany: boolean;
  /** Whether a label sets its values apart from others that look the same, which are then no list. */
  isSetApart?: boolean;
}

/** What a field is learned in. */
export interface Setting {
  pages: readonly Document[];
  /** The examples of all fields, on all pages. */
  examples: readonly Example[];
  list?: List & {
    record: number;
    /** An example that stands above several records, and the XPath from each to its like. */
    heading?: { example: Example; node: number; path: string };
  };
}

/** For taking values from different records, or calling a row of single values a list. */
export const DOUBT_COST = 2.5;
const COSTS = {
  jsonLd: 3.6,
  bareTag: 2.5,
  wholeRecord: 3,
  otherLabel: 4,
  inMenu: 2,
  inTitle: 1.5,
  firstOfMany: 1,
  laterOfMany: 4,
  perDoubledDistance: 0.15,
  missedExample: 10,
};
const MENU = 'nav *, footer *, aside *, select *, [class*=breadcrumb i] *, [id*=breadcrumb i] *, [id*=footer i] *';
/** Other records may have a set of pictures where the example has one address. */
const FIRST_OF_SET = String.raw`\S*[^\s,]`;
const MOST_PLACES = 10;

export function rulesFor(example: Example, setting: Setting): Rule[] {
  const { list } = setting;
  if (list?.heading?.example === example) {
    const { node, path } = list.heading;
    return example.places[0]
      .filter((place) => place.node === node)
      .map(({ keys, cost }) => ({ field: fieldOf(path, keys), cost, node, isOneOfMany: false }));
  }
  const outline = outlineOf(example.page.tree);
  const recordOf = (place: Place) => scopeOf({ records: list?.records }, place.node);
  const usable = example.places.map((places) =>
    places
      .filter((place) => !list || isInRecord(outline, recordOf(place), place.node))
      .map((place) => ({ ...place, cost: place.cost + (list && recordOf(place) !== list.record ? DOUBT_COST : 0) })),
  );
  // Many copies of a value in one list would crowd out its other places.
  const kinds = new Map<string, Place[]>();
  for (const place of usable[0].toSorted((one, other) => one.cost - other.cost)) {
    const element = outline.elementOf(place.node);
    const kind = `${outline.paths[element]} ${place.node - element} ${outline.classes(element)} ${outline.position(element)}`;
    const known = kinds.get(kind) ?? [];
    if ((known[0] ?? place).node === place.node) kinds.set(kind, [...known, place]);
  }
  const rules = [...kinds.values()]
    .slice(0, MOST_PLACES)
    .flatMap((places) => rulesAt(places, usable.slice(1), example, setting));
  return [...rules, ...(list ? [] : fromJsonLd(example))];
}

/** `places` are the ways to read the first value from one node, and `rest` the places of the other values. */
function rulesAt(places: Place[], rest: Place[][], example: Example, setting: Setting): Rule[] {
  const { page, name } = example;
  const { list, pages } = setting;
  const outline = outlineOf(page.tree);
  const [{ node }] = places;
  const first = places.find((place) => withOtherValues(outline, place, rest));
  const include = first && withOtherValues(outline, first, rest);
  if (!first || !include) return [];
  const records = list?.records;
  const all = new Set(include.map((id) => scopeOf({ records }, id))).size < include.length;
  const further = pages.filter((other) => other !== page).map(({ tree }) => outlineOf(tree));
  const hints = {
    name,
    isOnOtherPages: (text: string) =>
      further.length > 0 && further.every(({ letters }) => letters.includes(squeeze(text))),
  };
  const extraCost = selectorCost(example, setting, first);
  const usual =
    outline.tree.kind(node) === Kind.Text
      ? textSelector(outline, node, scopeOf({ records }, node), hints, include.length)
      : fieldSelector({
          outline,
          include,
          match: all ? 'like' : 'first',
          records,
          others: scopesOn(pages, page, list?.text),
          ...hints,
          extraCost,
        });
  if (usual === undefined) return [];
  const run = all ? underLabel(outline, include, scopeOf({ records }, node), hints, usual) : undefined;
  if (run) {
    const cost = first.cost + run.cost + extraCost(run.text) + (run.isSetApart || list ? 0 : DOUBT_COST);
    return [
      { field: fieldOf(run.text, { ...first.keys, all }), cost, node, isOneOfMany: false, isSetApart: run.isSetApart },
    ];
  }
  const isTitle =
    records && !all && node === outline.elementOf(node) && isInHeading(outline, node, scopeOf({ records }, node));
  const found = isTitle
    ? withVariants(
        { outline, include, match: 'first', records, name },
        usual,
        (record) => headingLike(outline, record, node, scopeOf({ records }, node)),
        1,
      )
    : usual;
  const peers = list || all ? [] : peersOf(outline, outline.elementOf(node));
  const isOneOfMany = peers.length > 2;
  const rank =
    !isOneOfMany || isXPath(found.text)
      ? 0
      : peers[0] === outline.elementOf(node)
        ? COSTS.firstOfMany
        : COSTS.laterOfMany;
  // A list is read better as records than as a column.
  const extra = list
    ? wholeRecordCost(outline, found.text, node, setting)
    : rank + placeCost(outline, node, example, setting) + (all ? DOUBT_COST + 1 : 0);
  const selector =
    all || Object.keys(first.keys).length > 0 ? found.text : withFirstLink(outline, found.text, node, name);
  const isSetApart = !list && isFactInRow(outline, found.text, node);
  const isOfSets = /srcset\),/.test(found.text);
  return (rest.length > 0 ? [first] : places).map(({ keys, cost }) => ({
    field: Array.isArray(selector)
      ? { [isXPath(selector[0]) ? 'xpath' : 'css']: selector }
      : fieldOf(selector, { ...(isOfSets && !keys.as && { regex: FIRST_OF_SET }), ...keys, ...(all && { all }) }),
    cost: cost + found.cost + extra,
    node,
    isOneOfMany: isOneOfMany && !isXPath(found.text),
    isSetApart,
  }));
}

/** Directors and stars have the same markup, and only their labels tell them apart. A class that does so too is better. */
function underLabel(outline: Outline, include: number[], scope: number, hints: LabelHints, usual: Candidate) {
  const areElements = include.every((id) => outline.tree.kind(id) === Kind.Element);
  const run = areElements ? labelledRun(outline, include, scope, hints) : undefined;
  if (run === undefined) return undefined;
  const [labelled, alike] = [run, usual].map(({ text }) => compileQuery(text).select(outline.tree, scope));
  if (!include.every((id) => labelled.includes(id))) return undefined;
  // A heading is better than bare tags, which match any list of the page.
  if (run.isDoubtful)
    return /[.#[]/.test(usual.text) || alike.length <= labelled.length ? undefined : { ...run, isSetApart: false };
  const isNamed = wordsOf(hints.name ?? '').some((word) => wordsOf(usual.text).map(singular).includes(singular(word)));
  const isSetApart = alike.length > labelled.length;
  // Where each record of a list has this label, it sets none apart.
  const isOnce = outline.around(labelled) === outline.around(include) || scope !== ROOT;
  return isNamed && !isXPath(usual.text) && !isSetApart ? undefined : { ...run, isSetApart: isSetApart && isOnce };
}

/** Whether a selector goes by a label that the page has once, in a row of labels and values. */
function isFactInRow(outline: Outline, selector: string, node: number): boolean {
  const label = outline.previous(outline.elementOf(node));
  if (!isXPath(selector) || label === NONE || !leadsPair(outline, label)) return false;
  return compileQuery(selector).select(outline.tree, ROOT).length === 1;
}

/** Another record's title, if the example is the title of its own. A subtitle has no such stand-in. */
function headingLike(outline: Outline, record: number, example: number, own: number): number {
  const title = ownTitle(outline, own, example);
  return title !== NONE && outline.text(title) === outline.text(example) ? ownTitle(outline, record, example) : NONE;
}

/** Where the title is all the text that this record has, the next may have a badge beside it. */
function wholeRecordCost(outline: Outline, selector: string, node: number, { examples }: Setting): number {
  const hasHolder = () => outline.children(node).some((id) => outline.length(id) === outline.length(node));
  const hasTitle = () =>
    cssQuery('[class*=title]')
      .select(outline.tree, node)
      .some((id) => outline.length(id) === outline.length(node));
  return selector === '.' && (examples.length > 1 ? hasHolder() : hasTitle()) ? COSTS.wholeRecord : 0;
}

/** What speaks against a selector beside its own make. */
function selectorCost(
  { page, name, values }: Example,
  { examples, list, pages }: Setting,
  place: Place,
): (selector: string) => number {
  const outline = outlineOf(page.tree);
  const isOwn = spellsOut(
    [outline.headline, ...examples.flatMap((one) => (one.page === page ? one.values : []))],
    name,
  );
  const further = pages.filter((other) => other !== page);
  const isOnAll = (selector: string) =>
    further.length > 0 && further.every(({ tree }) => compileQuery(selector).first(tree, ROOT) !== NONE);
  const checks = examples.filter((one) => one.name === name && one.page !== page);
  return (selector) => {
    const missed = checks.filter((one) => !gives(fieldOf(selector, place.keys), one, list?.text)).length;
    return (
      (isOwn(selector) && !isOnAll(selector) ? OWN_DATA_COST : 0) +
      (startsWithOtherLabel(selector, place) ? COSTS.otherLabel : 0) +
      (list || values.length > 1 ? 0 : crowdCost(outline, selector, place.node)) +
      // That a page has only one <font> is luck.
      (!list && /^[a-z\d >]+$/.test(selector) && !/\b(?:h1|title|address|time|caption|main|article)\b/.test(selector)
        ? COSTS.bareTag
        : 0) +
      (missed === 0 ? 0 : (COSTS.missedExample * missed) / checks.length)
    );
  };
}

/** To be the first of many matches all over a page is luck. */
function crowdCost(outline: Outline, selector: string, node: number): number {
  const holder = outline.ancestors(node).find((id) => outline.length(id) > outline.length(node)) ?? ROOT;
  const matches = matcherOf(outline).onPage({ text: selector, cost: 0 });
  const elsewhere = matches.filter((id) => !outline.contains(holder, id)).length;
  return elsewhere < 2 ? 0 : Math.min(Math.log2(elsewhere), COSTS.laterOfMany);
}

/** Of a paragraph's several labelled lines, the first may be missing on another page. */
function startsWithOtherLabel(selector: string, { keys }: Place): boolean {
  const word = /starts-with\(normalize-space\(\), "[^"]*?(\p{L}+?)s?\W*"/u.exec(selector)?.[1];
  return (
    word !== undefined &&
    keys.take === 'lines' &&
    /\p{L}\??:/u.test(String(keys.regex)) &&
    !String(keys.regex).includes(word)
  );
}

/** Whether a field gives an example on its page. */
export function gives(field: DraftField, { page, values }: Example, each?: string): boolean {
  const given = new Set(valuesOn(page, field, each).map(squeeze));
  return values.every((value) => given.has(squeeze(value)));
}

/** A page's facts stand together, and outside its menus. */
function placeCost(outline: Outline, node: number, example: Example, { examples }: Setting): number {
  const { tree } = outline;
  const element = outline.elementOf(node);
  const neighbours = examples
    .filter((one) => one.page === example.page && one !== example)
    .flatMap(({ places }) => places[0].filter(({ cost }) => cost < 1).slice(0, MOST_PLACES));
  const sizes = neighbours
    .map((other) => outline.around([node, other.node]))
    .map((holder) => tree.end(holder) - holder);
  const distance = sizes.length === 0 ? 0 : Math.max(0, Math.log2(Math.min(...sizes) / 100));
  return (
    distance * COSTS.perDoubledDistance +
    (cssQuery(MENU).matches(tree, element) ? COSTS.inMenu : 0) +
    (outline.name(element) === 'title' ? COSTS.inTitle : 0)
  );
}

/** A text between elements is reached only from its label. */
function textSelector(outline: Outline, text: number, scope: number, hints: { name: string }, count: number) {
  const candidates = count > 1 ? [] : labelCandidates(outline, text, scope, scope === ROOT ? '//' : './/', hints);
  return candidates
    .sort((one, other) => one.cost - other.cost)
    .find((path) => compileQuery(path.text).first(outline.tree, scope) === text);
}

/** Where the one director is a link, another page's cell has several links, and one value was asked for. */
function withFirstLink(outline: Outline, selector: string, node: number, name: string): string | string[] {
  const links = outline.tree.kind(node) === Kind.Element ? cssQuery('a[href]').select(outline.tree, node) : [];
  const isOnlyLink = links.length === 1 && outline.length(links[0]) === outline.length(node);
  if (!isOnlyLink || !isXPath(selector) || labelForms(name).length === 1) return selector;
  return [`${selector}//a`, selector];
}

function isInRecord(outline: Outline, record: number, node: number): boolean {
  if (record === NONE) return false;
  if (outline.contains(record, node)) return true;
  // What follows only the last record is not its second half.
  const sibling = siblingHolding(outline, record, outline.elementOf(node));
  return sibling !== undefined && (outline.name(sibling) === 'dd' || peersOf(outline, sibling).length > 1);
}

/** The nodes of all values of a field, given the place of the first. They must be read in the same way. */
function withOtherValues(outline: Outline, first: Place, rest: Place[][]): number[] | undefined {
  const nodes = [first.node];
  const pathOf = (node: number) => outline.paths[outline.elementOf(node)];
  for (const places of rest) {
    const alike = places.filter(
      ({ node, keys }) =>
        !nodes.includes(node) &&
        JSON.stringify(keys) === JSON.stringify(first.keys) &&
        outline.tree.kind(node) === outline.tree.kind(first.node),
    );
    const cost = ({ node }: Place) =>
      (pathOf(node) === pathOf(first.node) ? 0 : outline.tree.size) + Math.abs(node - first.node);
    const [next] = alike.sort((one, other) => cost(one) - cost(other));
    if (next === undefined) return undefined;
    nodes.push(next.node);
  }
  return nodes.sort((a, b) => a - b);
}

function fromJsonLd(example: Example): Rule[] {
  const { page, values } = example;
  for (const rule of jsonLdPaths(page, values[0])) {
    const field: FieldDefinition = values.length > 1 ? { ...rule, all: true } : rule;
    if (!gives(field, example)) continue;
    const isOneOfMany = valuesOn(page, { ...rule, all: true }).length > 1;
    return [{ field, cost: COSTS.jsonLd + (isOneOfMany ? DOUBT_COST : 0), node: NONE, isOneOfMany }];
  }
  return [];
}
