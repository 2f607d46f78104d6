import { cssQuery, isXPath } from '../../query/index.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { inOwnRow } from '../fields/spanned-column.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { peersOf, plainClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { searchSelector } from '../selectors/search.ts';
import { byCost, type Candidate, stepsFor } from '../selectors/steps.ts';
import { withoutAdverts } from './adverts.ts';
import { headOf, isHeading, peersOfHead } from './sibling-records.ts';

/** The selector of a list's records, and the records. */
export interface List extends Candidate {
  records: number[];
}

interface Level {
  /** The ancestor of the given nodes at this level. */
  own: number;
  /** It, and the like ancestors of the nodes' peers. */
  members: number[];
  /** Whether some members are built differently, and are kept for want of a good selector without them. */
  isLoose?: boolean;
}

/** Of two elements alone, the structure must be this much alike for them to count as a list. */
const PAIR_LIKENESS = 0.6;
const MEMBER_LIKENESS = 0.2;
const LOOSE_COST = 5;
const NEIGHBOUR_COST = 4;
/** Of a record's classes, one with such a word is likeliest to say what it is. */
const RECORD_WORDS = 'item product post message comment review result topic thread article entry card';
/** From this cost on, a selector is likely to be pieced together. */
export const DEAR_COST = 6;
/** For a selector that takes in strangers. */
const UNFIT_COST = 10;
const HEADER_COST = 3;
const MOST_TRIED_PARTS = 40;
/** What marks an advert on the next page may be on the outermost element. */
const WRAPPED_COST = 0.2;
const MOST_WRAPPERS = 4;
const MOST_COMPARED_ROWS = 600;

/** The list whose one record holds all of these nodes. */
export function findList(outline: Outline, given: readonly number[], others: readonly Scope[] = []): List | undefined {
  const nodes = inOwnRow(outline, given);
  const tiers = tiersAround(outline, nodes);
  const [first] = tiers;
  const run = listOfRuns(outline, nodes, others);
  // A list of groups, each of many runs, is not what values of one run ask for.
  if (run || first === undefined) return run;
  // A tag among tags is a value of the record around it, if there is one.
  const isBare = outline.length(first[0].own) === outline.length(outline.elementOf(nodes[0])) && nodes.length === 1;
  const tier = (isBare && tiers.slice(1).find((outer) => holdsMore(outline, outer[0], first[0]))) || first;
  const head = headOf(outline, tier[0].own, tier[0].members);
  return (head !== undefined && listOfSiblings(outline, head, others)) || listOf(outline, tier, others);
}

/** A list without its marked adverts, unless the record that was pointed out is one. */
export function organicList(outline: Outline, list: List, record: number, others: readonly Scope[]): List {
  const members = withoutAdverts(outline, list.records);
  if (members.length === list.records.length || members.length < 2 || !members.includes(record)) return list;
  const organic = listOf(outline, [{ own: record, members }], others);
  // Whether there is a list at all does not depend on its adverts.
  return organic ? { ...organic, cost: list.cost } : list;
}

/** The list whose one record is a run of siblings that holds these nodes, with the first of them in its head. */
function listOfRuns(outline: Outline, nodes: readonly number[], others: readonly Scope[]): List | undefined {
  const holder = outline.around(nodes);
  const sorted = nodes.map((id) => outline.elementOf(id)).sort((a, b) => a - b);
  if (sorted[0] === holder) return undefined;
  const [head, last] = [sorted[0], sorted[sorted.length - 1]].map((id) => outline.ancestors(id, holder).at(-1) ?? id);
  const heads = headsLike(outline, sorted[0], head);
  const siblings = heads.filter((id) => outline.tree.parent(id) === holder);
  const isOneRun = !heads.some((id) => id > head && id <= last);
  // The last of the nodes must have its like in another run, or it merely follows a list.
  const lastKinds = outline.samePath(sorted[sorted.length - 1]).filter((id) => outline.contains(holder, id));
  const runs = new Set(lastKinds.map((id) => scopeOf({ records: siblings }, id)));
  if (siblings.length < 2 || !isOneRun || runs.size < Math.max(2, siblings.length / 2)) return undefined;
  const earlier = headOf(outline, head, heads);
  return earlier === undefined
    ? listOf(outline, [{ own: head, members: heads }], others)
    : listOfSiblings(outline, earlier, others);
}

/** The elements that hold the peers of a value as `head` holds the value. */
function headsLike(outline: Outline, value: number, head: number): number[] {
  const depth = value === head ? 0 : outline.ancestors(value, head).length + 1;
  return [...new Set(peersOf(outline, value).map((id) => (depth === 0 ? id : outline.ancestors(id)[depth - 1])))];
}

/**
 * The best selector for these records or for what they merely wrap; or for their `head`s, where each has one.
 * The `loose` ones, with strangers among them, will do if nothing lasting tells those apart.
 */
export function listOfMembers(
  outline: Outline,
  members: number[],
  loose: number[],
  others: readonly Scope[],
  head?: number,
): List | undefined {
  const tier: Level[] = [{ own: members[0], members }];
  const holdsSeveral = (id: number): boolean => {
    const children = outline.children(id);
    return children.length > 1 || (children.length === 1 && holdsSeveral(children[0]));
  };
  for (let level = members; tier.length < MOST_WRAPPERS; ) {
    const inner = level.map((id) => outline.children(id));
    if (!inner.every((ids) => ids.length === 1 && holdsSeveral(ids[0]))) break;
    level = inner.flat();
    tier.push({ own: level[0], members: level });
  }
  const list = (head !== undefined && listOfSiblings(outline, head, others)) || listOf(outline, tier, others);
  if (list && (list.cost < DEAR_COST || head !== undefined)) return list;
  const parents = new Set(members.map((id) => outline.tree.parent(id)));
  const siblings = outline.samePath(members[0]).filter((id) => parents.has(outline.tree.parent(id)));
  const [wider, widest] = [loose, siblings].map((ids) =>
    String(ids) === String(members) ? undefined : listOf(outline, [{ own: members[0], members: ids }], others),
  );
  const narrowed = [wider, widest].map((one) => one && narrowedTo(outline, one, members));
  return [list, ...narrowed, wider && { ...wider, cost: wider.cost + UNFIT_COST }]
    .filter((one) => one !== undefined)
    .sort(byCost)[0];
}

/** A list's selector with a test for a part that only the `members` have, or without a table's first rows. */
function narrowedTo(outline: Outline, list: List, members: number[]): List | undefined {
  const { tree } = outline;
  const [first] = members;
  const parts = cssQuery('*').select(tree, first).slice(0, MOST_TRIED_PARTS);
  const filters = parts
    .flatMap((id) => stepsFor(outline, id).slice(0, 2))
    // Any record may lack a line break or a word in italics.
    .map(({ text, cost }) => ({
      text: `:has(${text})`,
      cost: /^(?:br|b|i|em|span|img)$/.test(text) ? cost + HEADER_COST : cost,
    }));
  if (outline.name(first) === 'tr') {
    const [belowHeaders, unspanned] = [`:nth-of-type(n+${outline.position(first)})`, ':not(:has(> [colspan]))'];
    filters.push(...[unspanned, belowHeaders, belowHeaders + unspanned].map((text) => ({ text, cost: HEADER_COST })));
  }
  const isMember = new Set(members);
  const fits = ({ text }: Candidate) =>
    list.records.every((id) => cssQuery(text).matches(tree, id) === isMember.has(id));
  const filter = isXPath(list.text) ? undefined : filters.sort(byCost).find(fits);
  return filter && members.every((id) => list.records.includes(id))
    ? {
        text: (/,[^)]*(?:\(|$)/.test(list.text) ? `:is(${list.text})` : list.text) + filter.text,
        cost: list.cost + filter.cost,
        records: members,
      }
    : undefined;
}

function listOfSiblings(outline: Outline, head: number, others: readonly Scope[]): List | undefined {
  const structure = structureOf(outline, head);
  const members = peersOfHead(outline, head).filter(
    (id) =>
      isHeading(outline, head) ||
      (overlap(structure, structureOf(outline, id)) >= PAIR_LIKENESS && sharesClasses(outline, head, id)),
  );
  return listOf(outline, [{ own: head, members }], others);
}

/** The best selector for these records, or for what is within them and holds as much. */
function listOf(outline: Outline, tier: Level[], others: readonly Scope[]): List | undefined {
  let best: List | undefined;
  // Records that are known by their neighbours or places are others on the next page.
  const extraCost = (text: string) => (/ \+ |:nth-/.test(text) || isXPath(text) ? NEIGHBOUR_COST : 0);
  for (const [depth, { own, members, isLoose }] of tier.entries()) {
    if (contentOf(outline, own) < contentOf(outline, tier[0].own)) break;
    const found = searchSelector({
      outline,
      include: members,
      match: 'exactly',
      others,
      name: RECORD_WORDS,
      mostCost: isLoose ? undefined : best?.cost,
      extraCost,
    });
    const cost = (found?.cost ?? Number.POSITIVE_INFINITY) + (isLoose ? LOOSE_COST : 0) + depth * WRAPPED_COST;
    if (found && cost < (best?.cost ?? Number.POSITIVE_INFINITY)) best = { text: found.text, cost, records: members };
  }
  return best;
}

function contentOf(outline: Outline, element: number): number {
  const { tree } = outline;
  let images = 0;
  for (let id = element; id < tree.end(element); id++) {
    if (tree.kind(id) === Kind.Element && outline.name(id) === 'img') images++;
  }
  return outline.length(element) + images;
}

/** The levels that repeat, from the nodes outwards. A tier has the levels with one count of members, outermost first. */
function tiersAround(outline: Outline, nodes: readonly number[]): Level[][] {
  const { tree } = outline;
  const holder = outline.around(nodes);
  const ownPeers = nodes.map((node) => {
    return new Set(headsLike(outline, outline.elementOf(node), holder));
  });
  // A record may lack some of the values.
  let members = [...new Set(ownPeers.flatMap((peers) => [...peers]))].sort((a, b) => a - b);
  if (ownPeers.filter((peers) => peers.size > 1).length < nodes.length / 2) return [];
  const tiers: Level[][] = [];
  for (let own = holder; own !== ROOT && members.length > 1; own = tree.parent(own)) {
    if (tiers.at(-1)?.[0].members.length === members.length) tiers.at(-1)?.unshift({ own, members });
    else tiers.push([{ own, members }]);
    members = [...new Set(members.map((id) => tree.parent(id)))];
  }
  return tiers.map((tier) => completed(outline, tier)).filter((tier) => tier[0].members.length > 1);
}

/** Drops members that are built differently, and adds those that lack the nodes but are built the same. */
function completed(outline: Outline, tier: Level[]): Level[] {
  const [{ own, members }] = tier;
  const structure = structureOf(outline, own);
  const likeness = (id: number) => overlap(structure, structureOf(outline, id));
  const known = new Set(members);
  const least = members.length === 2 ? PAIR_LIKENESS : MEMBER_LIKENESS;
  const isKept = (id: number) =>
    known.has(id) ? likeness(id) >= least : structure.size > 2 && likeness(id) > 0.5 && sharesClasses(outline, own, id);
  const kept = [...new Set([...members, ...peersOf(outline, own)])].filter(isKept).sort((a, b) => a - b);
  return tier.flatMap((level, depth): Level[] => {
    if (depth === 0 && kept.length > 2 && kept.length < members.length)
      return [
        { own, members: kept },
        { own, members, isLoose: true },
      ];
    if (depth === 0) return [{ own, members: kept }];
    const keptSet = new Set(kept);
    const inner = peersOf(outline, level.own).filter((id) => keptSet.has(outline.ancestors(id)[depth - 1]));
    return inner.length === kept.length ? [{ own: level.own, members: inner }] : [];
  });
}

export function structureOf({ tree, paths }: Outline, element: number): Set<number> {
  const structure = new Set<number>();
  const end = Math.min(tree.end(element), element + MOST_COMPARED_ROWS);
  for (let id = element; id < end; id++) if (tree.kind(id) === Kind.Element) structure.add(paths[id]);
  return structure;
}

/** A title row and its detail row may have the same tags, but what is in them has other classes. */
export function sharesClasses(outline: Outline, one: number, other: number): boolean {
  const { tree } = outline;
  const [ours, theirs] = [one, other].map((element) => {
    const classes = new Set<string>();
    for (let id = element + 1; id < Math.min(tree.end(element), element + MOST_COMPARED_ROWS); id++) {
      if (tree.kind(id) === Kind.Element) for (const name of plainClasses(outline, id)) classes.add(name);
    }
    return classes;
  });
  return ours.size === 0 || theirs.size === 0 || overlap(ours, theirs) > 0;
}

/** Whether an outer record is more than a group of the inner ones. */
function holdsMore(outline: Outline, outer: Level, inner: Level): boolean {
  const within = inner.members.filter((id) => outline.contains(outer.own, id));
  if (outline.name(inner.own) !== 'li' && outer.members.length > within.length) return true;
  return within.reduce((sum, id) => sum + outline.length(id), 0) < outline.length(outer.own) / 2;
}
