// Builds a CSS selector for an uneven list: rule by rule, each narrowed until it matches nothing that it must not.

import { sample } from '../../base/sample.ts';
import { parseSelectors } from '../../query/css/parse.ts';
import { cssQuery, isXPath } from '../../query/index.ts';
import { contentFilters, filtersFor, withFilter } from './filters.ts';
import { dependsOnScope, matcherOf } from './matcher.ts';
import type { Outline } from './outline.ts';
import { byCost, type Candidate } from './steps.ts';

export interface Trial<Item> {
  /** The items that a rule matches. */
  items: Item[];
  /** The nodes that it matches and must not. */
  faults: number[];
  /** What its other matches are worth; a cost of 1 makes up for a worth of 1. */
  worth: number;
}

export interface Cover<Item> {
  outline: Outline;
  /** What must be matched, likeliest first. */
  items: Item[];
  /** Whether an item that the first rule leaves out is worth a rule of its own. */
  deservesRule(item: Item): boolean;
  /** The elements at which an item may be read. */
  elementsOf(item: Item): readonly number[];
  /** Selectors that match an item, and perhaps more. */
  basesOf(item: Item): Rule[];
  allows(filter: string): boolean;
  tryOut(rule: Candidate): Trial<Item>;
}

export interface Rule extends Candidate {
  /** A node that it matches. */
  model: number;
}

type Tried<Item> = Rule & Trial<Item>;

const MOST_RULES = 4;
const MOST_FILTERS = 3;
const CHEAPEST_BASES = 50;
const OTHER_BASES = 70;
const NARROWED_BASES = 4;
const PROBED_ITEMS = 4;
const FURTHER_ID = /, (?:#[\w-]+(?:,|$)|\[id)/;
const LONG_COUNT_OF_SIBLINGS = /^(?:\+ \S+ ){4}\+/;
const RULES_FOR_SIBLINGS = /^\+ .*, \+ /;
const BY_CONTENT = /:(?:has|empty)/;

/** Matches all items, or as many as a few rules can. */
export function coveringSelector<Item>(task: Cover<Item>): Candidate | undefined {
  const cover = { ...task, tryOut: onceForSameMatches(task) };
  const rules: Candidate[] = [];
  const open = new Set(cover.items);
  for (let round = 0; round < MOST_RULES; round++) {
    const item = [...open].find((one) => round === 0 || cover.deservesRule(one));
    if (item === undefined) break;
    const rule = bestRule(cover, item, open, rules.length === 0);
    if (rule) rules.push(rule);
    for (const done of [item, ...(rule?.items ?? [])]) open.delete(done);
  }
  if (rules.length === 0) return undefined;
  return { text: rules.map(({ text }) => text).join(', '), cost: rules.reduce((sum, { cost }) => sum + cost, 0) };
}

/** Whether a selector is made to fit single items of one page, so that it is unlikely to fit the next page. */
export function isPiecedTogether(selector: string, isList: boolean): boolean {
  if (isXPath(selector)) return false;
  if (FURTHER_ID.test(selector) || LONG_COUNT_OF_SIBLINGS.test(selector)) return true;
  const hasSeveralRules = selector.includes(',') && parseSelectors(selector).length > 1;
  return hasSeveralRules && (RULES_FOR_SIBLINGS.test(selector) || (isList && BY_CONTENT.test(selector)));
}

function onceForSameMatches<Item>({ outline, tryOut }: Cover<Item>): Cover<Item>['tryOut'] {
  const trials = new Map<readonly number[], Trial<Item>>();
  return (rule) => {
    if (dependsOnScope(rule)) return tryOut(rule);
    const matches = matcherOf(outline).onPage(rule);
    if (!trials.has(matches)) trials.set(matches, tryOut(rule));
    return trials.get(matches) as Trial<Item>;
  };
}

/** The faultless rule that is made for one item, and matches the most open ones. */
function bestRule<Item>(cover: Cover<Item>, item: Item, open: Set<Item>, isFirst: boolean): Tried<Item> | undefined {
  const attempt = (rule: Rule): Tried<Item> => {
    const trial = cover.tryOut(rule);
    return { ...rule, ...trial, items: trial.items.filter((one) => open.has(one)) };
  };
  const all = cover
    .basesOf(item)
    .filter(({ text }) => text !== '.' && !isXPath(text))
    .sort(byCost);
  const rest = all.slice(CHEAPEST_BASES);
  const short = rest.filter(({ text }) => /^\S+(?: > \S+)?$/.test(text));
  const bases = [...new Set([...all.slice(0, CHEAPEST_BASES), ...sample(short, OTHER_BASES), ...sample(rest, 30)])]
    .map(attempt)
    // A list that must be pieced together by positions is a guess.
    .filter(
      ({ text, items }) => items.length > 0 && (!text.includes(':nth-') || (isFirst && items.length === open.size)),
    );
  const byMerit = (one: Tried<Item>, other: Tried<Item>) =>
    other.items.length - one.items.length ||
    one.faults.length - other.faults.length ||
    one.cost - one.worth - (other.cost - other.worth);
  const [plain] = bases.filter(({ faults }) => faults.length === 0).sort(byMerit);
  const wider = bases.filter(({ items }) => items.length > (plain?.items.length ?? 0)).sort(byMerit);
  const distinct = new Map(wider.toReversed().map((base) => [`${base.items.length} ${base.faults}`, base]));
  const narrowed = [...distinct.values()]
    .sort(byMerit)
    .slice(0, NARROWED_BASES)
    .flatMap((base) => narrow(cover, base, attempt) ?? []);
  return [...narrowed, ...(plain ? [plain] : [])].sort(byMerit)[0];
}

/** Adds the filters that remove the most faults and no item. */
function narrow<Item>(
  { outline, elementsOf, allows }: Cover<Item>,
  base: Tried<Item>,
  attempt: (rule: Rule) => Tried<Item>,
): Tried<Item> | undefined {
  // Most filters drop nearly all items, which a few of them show.
  const probes = sample(base.items, PROBED_ITEMS).map(elementsOf);
  const mayKeepItems = ({ text }: Candidate) =>
    probes.every((elements) => elements.some((id) => cssQuery(text).matches(outline.tree, id)));
  let rule = base;
  for (let count = 0; count < MOST_FILTERS && rule.faults.length > 0; count++) {
    const wider = rule;
    const { model, faults, items } = wider;
    const filters = [...filtersFor(outline, model, faults), ...contentFilters(outline, model, faults)];
    [rule] = [...new Map(filters.map((filter) => [filter.text, filter])).values()]
      .filter((filter) => allows(filter.text) && mayKeepItems(filter))
      .map((filter) => attempt({ ...withFilter(wider, filter), model }))
      .filter((next) => next.items.length === items.length && next.faults.length < faults.length)
      .sort((one, other) => one.faults.length - other.faults.length || byCost(one, other));
    if (rule === undefined) return undefined;
  }
  return rule.faults.length === 0 ? rule : undefined;
}
