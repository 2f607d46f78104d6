// From the likeliest piece to a selector for it and, in a list, for all like it.
import { lastAtOrBelow } from '../../base/search.ts';
import { compileQuery } from '../../query/index.ts';
import { ROOT } from '../../tree/layout.ts';
import type { Outline } from '../outline.ts';
import type { Part } from '../parts.ts';
import { candidatesFor } from '../selectors/candidates.ts';
import { type Scope, sample, scopeOf, searchSelector, type Wanted } from '../selectors/search.ts';
import { byCost, type Candidate } from '../selectors/steps.ts';
import type { Comparison } from './comparison.ts';
import { contendersAmong, FELLOW_SHARE, MOST_ASKED, membership, strangerTest } from './membership.ts';
import type { Suitors } from './suitors.ts';

export interface Proposal extends Candidate {
  /** What it reads on the new page. */
  nodes: number[];
  /** Those that seem to belong. */
  members: number[];
  /** How many do not. */
  strangers: number;
  /** How many pieces that seem to belong it leaves out. */
  missed: number;
}

export interface Task {
  comparison: Comparison;
  suitors: Suitors;
  old: Part;
  /** The records of the new page that the part is read in. */
  records: number[] | undefined;
  others: readonly Scope[];
  targetsOf(piece: number): number[];
}

const MOST_WRAPPERS = 4;
const MOST_TRIED = 40;
/** So many records stand for all in the search for a field's selector. */
const MOST_SHOWN = 30;
/** A selector this cheap that fits exactly ends the search. */
const PLAIN_COST = 6;
/** A selector that matches this many times the likely pieces is not worth judging. */
const MOST_GROWTH = 3;
/** For a selector that has not been tried on further pages. */
const GENERAL_COST = 2;
/** A match that does not belong undoes this many that do. */
const STRANGER_WEIGHT = 2;
/** What one unit of a selector's cost is worth, as a share of a list. */
const COST_SHARE = 0.004;
const HARM_COST = 12;
/** Fields such as "@id" and "> td" need the record's own element, not a wrapper. */
const OTHER_TAG_COST = 1.5;

export function propose(task: Task, best: number): Proposal | undefined {
  const { comparison, old, records, others } = task;
  const { outline } = comparison.after;
  const oldTag = comparison.before.outline.name(comparison.before.outline.elementOf(old.readings[0].node));
  const targets = task.targetsOf(best).slice(0, MOST_WRAPPERS);
  const belongs = membership(task, best);
  const wanted = {
    outline,
    records,
    others,
    name: old.keys.at(-1),
    extraCost: (text: string) => harmToOldPage(task, text),
  };
  const isList = old.all || records !== undefined;
  const isStranger = strangerTest(task, best, belongs);
  const near = isList ? task.suitors.nearly(best, FELLOW_SHARE / 2) : [];
  const fellows = near.filter(belongs);
  const contenders = old.all ? contendersAmong(task, near, fellows, isStranger) : [];

  const missedBy = (nodes: number[], pieces: Set<number | undefined>) => {
    const served = new Set(nodes.map((id) => scopeOf({ records }, id)));
    // One that only its kind speaks for, and that is itself more like something else, is not missed.
    const isMissed = (piece: number) =>
      !pieces.has(piece) && (fellows.length > MOST_ASKED || task.suitors.isFree(piece));
    // Where the list has become shorter, a piece that might be one of the rest casts doubt on it.
    const doubtful = nodes.length < old.readings.length ? contenders.filter((piece) => !pieces.has(piece)) : [];
    const left = [...fellows.filter(isMissed), ...doubtful].map((piece) => task.targetsOf(piece)[0]);
    return left.filter((id) => (old.all ? !overlapsAny(outline, nodes, id) : !served.has(scopeOf({ records }, id))))
      .length;
  };

  const readBy = (text: string) => {
    const query = compileQuery(text);
    return (records ?? [ROOT]).flatMap((scope) => query.select(outline.tree, scope).slice(0, old.all ? undefined : 1));
  };
  const assess = (node: number, { text, cost }: Candidate): Proposal[] => {
    const nodes = readBy(text);
    // A list that must be pieced together, or trimmed, by positions is a guess.
    if (old.all && /, .*:nth-|:nth-.*, |:not\(:nth-/.test(text)) return [];
    if (!nodes.includes(node) || nodes.length > MOST_GROWTH * (fellows.length + 1)) return [];
    const pieces = new Set(nodes.map((id) => comparison.after.pieceAt(id)));
    const strangers = nodes.length - [...pieces].filter((piece) => !isStranger(piece)).length;
    const tagCost = outline.name(outline.elementOf(node)) === oldTag ? 0 : OTHER_TAG_COST;
    const members = nodes.filter((id) => id === node || !isStranger(comparison.after.pieceAt(id)));
    return [{ text, cost: cost + tagCost, nodes, members, strangers, missed: missedBy(nodes, pieces) }];
  };
  const merit = ({ nodes, strangers, cost }: Proposal) =>
    nodes.length - (1 + STRANGER_WEIGHT) * strangers - cost * COST_SHARE * Math.max(fellows.length, 1);

  const proposals = targets.flatMap((node) => {
    const exact = searchSelector({ ...wanted, ...nodesWanted(task, node, fellows) });
    const found = exact ? assess(node, exact) : [];
    if (!isList || found.some(({ strangers, missed, cost }) => strangers + missed === 0 && cost < PLAIN_COST))
      return found;
    // What the template makes alike is a better guide to a list's edges than each item's own score.
    const general = candidatesFor(outline, node, scopeOf({ records }, node), wanted.name).slice(0, MOST_TRIED);
    found.push(
      ...general.flatMap(({ text, cost }) =>
        assess(node, { text, cost: cost + GENERAL_COST + wanted.extraCost(text) }),
      ),
    );
    const [widest] = found.toSorted((one, other) => one.missed - other.missed || one.strangers - other.strangers);
    if (!widest?.strangers) return found;
    const trimmed = searchSelector({ ...wanted, ...withoutStrangers(task, widest, [best, ...fellows], node) });
    return trimmed ? [...found, ...assess(node, trimmed)] : found;
  });
  return proposals.sort((one, other) => merit(other) - merit(one) || byCost(one, other))[0];
}

/** Whether a node lies within one of these, or holds one. */
export function overlapsAny(outline: Outline, nodes: number[], node: number): boolean {
  const at = lastAtOrBelow(nodes, node);
  return (
    (at >= 0 && outline.contains(nodes[at], node)) || (at + 1 < nodes.length && outline.contains(node, nodes[at + 1]))
  );
}

/** For each fellow piece, the node that is most like the given one. */
function nodesWanted(
  { comparison, old, records, targetsOf }: Task,
  node: number,
  fellows: number[],
): Pick<Wanted, 'include' | 'match'> {
  const { outline } = comparison.after;
  const element = outline.elementOf(node);
  const likeness = (id: number) => {
    const other = outline.elementOf(id);
    const isSameClass = outline.classes(other)[0] === outline.classes(element)[0];
    return (
      Number(outline.paths[other] === outline.paths[element]) +
      Number(outline.name(other) === outline.name(element)) +
      Number(isSameClass)
    );
  };
  const nodes = new Set([
    node,
    ...fellows.flatMap((piece) => targetsOf(piece).sort((one, other) => likeness(other) - likeness(one))[0] ?? []),
  ]);
  if (old.all) return { include: [...nodes].sort((a, b) => a - b), match: 'exactly' };
  // The fellows come likeliest first.
  const byRecord = new Map([...nodes].reverse().map((id) => [scopeOf({ records }, id), id]));
  return { include: sample([...byRecord.values()].reverse(), MOST_SHOWN), match: 'first' };
}

/** What to ask of a selector so that it reads what a proposal does, less what does not belong. */
function withoutStrangers(
  task: Task,
  { nodes, members }: Proposal,
  fellows: number[],
  node: number,
): Pick<Wanted, 'include' | 'exclude' | 'vacant' | 'match'> {
  if (task.old.all) return { include: members, match: 'exactly' };
  const kept = new Set(members);
  const exclude = sample(
    nodes.filter((id) => !kept.has(id)),
    MOST_SHOWN,
  );
  const filled = new Set(fellows.map((piece) => scopeOf(task, task.targetsOf(piece)[0])));
  const vacant = exclude.map((id) => scopeOf(task, id)).filter((scope) => !filled.has(scope));
  return { ...nodesWanted(task, node, fellows), exclude, vacant };
}

/** The new selector is tried first, so on pages of the old layout it must match the same or nothing. */
function harmToOldPage({ comparison, old }: Task, selector: string): number {
  const { outline } = comparison.before;
  const query = compileQuery(selector);
  const isHarmless = sample([...old.scopes.entries()], 10).every(([index, scope]) => {
    const matches = query.select(outline.tree, scope).slice(0, old.all ? undefined : 1);
    if (matches.length === 0) return true;
    const expected = old.readings.filter((reading) => reading.scope === index).map(({ node }) => node);
    const isSame = (id: number, at: number) =>
      id === expected[at] || (!old.holdsRecords && outline.text(id) === outline.text(expected[at]));
    return matches.length === expected.length && matches.every(isSame);
  });
  return isHarmless ? 0 : HARM_COST;
}
