import { isXPath } from '../../query/index.ts';
import { Kind, ROOT } from '../../tree/layout.ts';
import { inOwnRow } from '../fields/spanned-column.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { peersOf, plainClasses } from '../selectors/peers.ts';
import { type Scope, scopeOf } from '../selectors/scopes.ts';
import { searchSelector } from '../selectors/search.ts';
import type { Candidate } from '../selectors/steps.ts';
import { headOf, isHeading, peersOfHead } from './sibling-records.ts';

/** The selector of a list's records, and the records. */
export interface List extends Candidate {
  records: number[];
}

export interface Level {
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
/** What marks an advert on the next page may be on the outermost element. */
const WRAPPED_COST = 0.2;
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

export function listOfSiblings(outline: Outline, head: number, others: readonly Scope[]): List | undefined {
  const structure = structureOf(outline, head);
  const members = peersOfHead(outline, head).filter(
    (id) =>
      isHeading(outline, head) ||
      (overlap(structure, structureOf(outline, id)) >= PAIR_LIKENESS && sharesClasses(outline, head, id)),
  );
  return listOf(outline, [{ own: head, members }], others);
}

/** The best selector for these records, or for what is within them and holds as much. */
export function listOf(outline: Outline, tier: Level[], others: readonly Scope[]): List | undefined {
  let best: List | undefined;
  // Records that are known by their neighbours, their places or the number of a streamed part are others on the next page.
  const extraCost = (text: string) => (/ \+ |:nth-|#\w*S\\:/.test(text) || isXPath(text) ? NEIGHBOUR_COST : 0);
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
