import { Kind, ROOT } from '../../tree/layout.ts';
import { overlap } from '../selectors/names.ts';
import type { Outline } from '../selectors/outline.ts';
import { peersOf } from '../selectors/peers.ts';
import type { Scope } from '../selectors/scopes.ts';
import { searchSelector } from '../selectors/search.ts';
import type { Candidate } from '../selectors/steps.ts';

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
const MOST_COMPARED_ROWS = 600;

/** The list whose one record holds all of these nodes. */
export function findList(
  outline: Outline,
  nodes: readonly number[],
  others: readonly Scope[] = [],
  level?: 'innermost',
): List | undefined {
  const tiers = tiersAround(outline, nodes);
  const [first] = tiers;
  if (first === undefined) return undefined;
  // A tag among tags is a value of the record around it, if there is one.
  const isBare = outline.length(first[0].own) === outline.length(outline.elementOf(nodes[0])) && nodes.length === 1;
  const tier = (isBare && !level && tiers.slice(1).find((outer) => holdsMore(outline, outer[0], first[0]))) || first;
  return listOf(outline, tier, others);
}

/** The best selector for these records, or for what is within them and holds as much. */
function listOf(outline: Outline, tier: Level[], others: readonly Scope[]): List | undefined {
  let best: List | undefined;
  for (const { own, members, isLoose } of tier) {
    if (contentOf(outline, own) < contentOf(outline, tier[0].own)) break;
    const found = searchSelector({ outline, include: members, match: 'exactly', others });
    const cost = (found?.cost ?? Number.POSITIVE_INFINITY) + (isLoose ? LOOSE_COST : 0);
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
    const element = outline.elementOf(node);
    const depth = element === holder ? 0 : outline.ancestors(element, holder).length + 1;
    return new Set(peersOf(outline, element).map((peer) => (depth === 0 ? peer : outline.ancestors(peer)[depth - 1])));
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
  const isKept = (id: number) => (known.has(id) ? likeness(id) >= least : structure.size > 2 && likeness(id) > 0.5);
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

function structureOf({ tree, paths }: Outline, element: number): Set<number> {
  const structure = new Set<number>();
  const end = Math.min(tree.end(element), element + MOST_COMPARED_ROWS);
  for (let id = element; id < end; id++) if (tree.kind(id) === Kind.Element) structure.add(paths[id]);
  return structure;
}

/** Whether an outer record is more than a group of the inner ones. */
function holdsMore(outline: Outline, outer: Level, inner: Level): boolean {
  const within = inner.members.filter((id) => outline.contains(outer.own, id));
  if (outline.name(inner.own) !== 'li' && outer.members.length > within.length) return true;
  return within.reduce((sum, id) => sum + outline.length(id), 0) < outline.length(outer.own) / 2;
}
