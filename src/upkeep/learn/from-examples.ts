import type { Document } from '../../dom/document.ts';
import { findList, type List } from '../../infer/lists/records.ts';
import { type Outline, outlineOf } from '../../infer/selectors/outline.ts';
import { peersOf } from '../../infer/selectors/peers.ts';
import { type Scope, scopeOf, scopesOn } from '../../infer/selectors/scopes.ts';
import { searchSelector } from '../../infer/selectors/search.ts';
import { compile, type FieldDefinition } from '../../recipe/index.ts';
import { NONE } from '../../tree/layout.ts';
import { type Draft, type DraftField, fieldOf } from './draft.ts';
import { jsonLdPaths, type Place } from './places.ts';

export interface Example {
  name: string;
  values: string[];
  /** For each of the values. */
  places: Place[][];
}

interface Choice {
  field: DraftField;
  cost: number;
}

const JSON_LD_COST = 3.6;
/** For reading one item of a list as if it were about the whole page. */
const ONE_OF_MANY_COST = 4;
/** For taking values from different records, or calling a row of single values a list. */
const DOUBT_COST = 2.5;
const MOST_PLACES = 8;
const MOST_LISTS = 4;

/** The cheapest recipe that gives the examples: one record for the page, or one for each item of a list. */
export function draftFromExamples(pages: readonly Document[], examples: Example[]): Draft | undefined {
  const [page] = pages;
  const outline = outlineOf(page.tree);
  const otherPages = scopesOn(pages, page);
  const drafts = [
    assemble(examples, (example) =>
      cheapest([...choicesFor(outline, example, otherPages), ...fromJsonLd(pages, example)]),
    ),
  ];
  for (const { list, record } of listsAround(outline, examples, otherPages)) {
    const others = scopesOn(pages, page, list.text);
    const draft = assemble(examples, (example) => cheapest(choicesFor(outline, example, others, list, record)));
    const isBare = draft && Object.values(draft.fields).every((field) => field === '.');
    if (!draft || (isBare && !isPlainList(outline, list))) continue;
    drafts.push({
      each: list.text,
      fields: draft.fields,
      cost: draft.cost + Math.min(list.cost, 6) / 3 + (isBare ? DOUBT_COST : 0),
    });
  }
  return cheapest(drafts.filter((draft) => draft !== undefined));
}

function cheapest<Item extends { cost: number }>(items: Item[]): Item | undefined {
  return items.sort((one, other) => one.cost - other.cost)[0];
}

function assemble(
  examples: Example[],
  choose: (example: Example) => Choice | undefined,
): (Draft & { cost: number }) | undefined {
  const choices = examples.map(choose).filter((choice) => choice !== undefined);
  if (choices.length < examples.length) return undefined;
  // One rule cannot stand for two fields whose examples differ.
  const rules = choices.map(({ field }) => JSON.stringify(field));
  if (new Set(rules).size < new Set(rules.map((rule, index) => rule + examples[index].values[0])).size)
    return undefined;
  const fields = Object.fromEntries(examples.map(({ name }, index) => [name, choices[index].field]));
  return { fields, cost: choices.reduce((sum, { cost }) => sum + cost, 0) };
}

/** The paragraphs of an article are no list. */
function isPlainList(outline: Outline, { records }: List): boolean {
  return records.length > 2 && (outline.name(records[0]) !== 'p' || outline.classes(records[0]).length > 0);
}

/** Lists that have the rarest example in a record, with the others near it. */
function listsAround(outline: Outline, examples: Example[], others: Scope[]): { list: List; record: number }[] {
  const places = examples.map((example) => example.places[0]).sort((one, other) => one.length - other.length);
  const found = new Map<string, { list: List; record: number }>();
  for (const { node } of likeliest(places[0]).slice(0, MOST_LISTS)) {
    const distance = (place: Place) => {
      const holder = outline.around([node, place.node]);
      return (outline.tree.end(holder) - holder) * (1 + place.cost);
    };
    const near = places.slice(1).map((all) => all.toSorted((one, other) => distance(one) - distance(other))[0].node);
    const list =
      findList(outline, [node, ...near], others) ?? (near.length > 0 ? findList(outline, [node], others) : undefined);
    if (list && !found.has(list.text)) found.set(list.text, { list, record: scopeOf(list, node) });
  }
  return [...found.values()];
}

function likeliest(places: Place[]): Place[] {
  return places.toSorted((one, other) => one.cost - other.cost);
}

function choicesFor(outline: Outline, example: Example, others: Scope[], list?: List, record?: number): Choice[] {
  const records = list?.records;
  const recordOf = (place: Place) => scopeOf({ records }, place.node);
  const usable = example.places.map((places) =>
    places
      .filter((place) => !list || isInRecord(outline, recordOf(place), place.node))
      .map((place) => ({ ...place, cost: place.cost + (list && recordOf(place) !== record ? DOUBT_COST : 0) })),
  );
  // Many copies of a value in one list would crowd out its other places.
  const seen = new Set<string>();
  const distinct = likeliest(usable[0]).filter(({ node }) => {
    const element = outline.elementOf(node);
    const kind = `${outline.paths[element]} ${node - element} ${outline.classes(element)} ${outline.position(element)}`;
    return !seen.has(kind) && seen.add(kind);
  });
  return distinct.slice(0, MOST_PLACES).flatMap((place) => {
    const include = withOtherValues(outline, place, usable.slice(1));
    if (include === undefined) return [];
    const all = new Set(include.map((node) => scopeOf({ records }, node))).size < include.length;
    const found = searchSelector({
      outline,
      include,
      match: all ? 'like' : 'first',
      records,
      others,
      name: example.name,
    });
    if (found === undefined) return [];
    const isOneOfMany = !list && (all ? false : peersOf(outline, outline.elementOf(place.node)).length > 2);
    // A list is read better as records than as a column.
    const extra = isOneOfMany ? ONE_OF_MANY_COST : all && !list ? DOUBT_COST + 1 : 0;
    return {
      field: fieldOf(found.text, { ...place.keys, ...(all && { all }) }),
      cost: place.cost + found.cost + extra,
    };
  });
}

function isInRecord(outline: Outline, record: number, node: number): boolean {
  if (record === NONE) return false;
  const element = outline.elementOf(node);
  if (outline.contains(record, node)) return true;
  // What follows only the last record is not its second half.
  const half = [element, ...outline.ancestors(element)].find((id) => outline.previous(id) === record);
  return half !== undefined && peersOf(outline, half).length > 1;
}

/** The nodes of all values of a field, given the place of the first. They must be read in the same way. */
function withOtherValues(outline: Outline, first: Place, rest: Place[][]): number[] | undefined {
  const nodes = [first.node];
  const pathOf = (node: number) => outline.paths[outline.elementOf(node)];
  for (const places of rest) {
    const alike = places.filter(
      ({ node, keys }) =>
        !nodes.includes(node) &&
        keys.regex === first.keys.regex &&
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

function fromJsonLd(pages: readonly Document[], { values }: Example): Choice[] {
  const read = (field: FieldDefinition, page: Document) =>
    compile({ fields: { field } }).extract(page, { onWarning() {} })[0].field as unknown;
  for (const rule of jsonLdPaths(pages[0], values[0])) {
    const all = read({ ...rule, all: true }, pages[0]) as unknown[];
    if (values.length > 1 ? !values.every((value) => all.includes(value)) : read(rule, pages[0]) !== values[0])
      continue;
    const emptyShare = pages.filter((page) => read(rule, page) === null).length / pages.length;
    const isOneOfMany = values.length === 1 && all.length > 1;
    const cost = JSON_LD_COST + (isOneOfMany || values.length > 1 ? ONE_OF_MANY_COST : 0) + 10 * emptyShare;
    return [{ field: values.length > 1 ? { ...rule, all: true } : rule, cost }];
  }
  return [];
}
