// Finds on a changed page what a part of a recipe read on the old one. Watching and repairing both ask this.
//   features/  describes the elements of both pages
//   match/     scores new elements against old ones, and tells which belong to a list
//   select/    writes a selector for them, in one way for lists and in another for single values
//   verify/    declines what is not certain
import { isDeepStrictEqual } from 'node:util';
import { NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import type { PagePair } from './match/page-pair.ts';
import { type Hints, type Task, taskFor } from './match/task.ts';
import { ListSelection } from './select/list.ts';
import { SingleValueSelection } from './select/single-value.ts';
import { doubtAboutMatch, doubtAboutSelector, leadOf, TIED } from './verify/index.ts';

export interface Relocation {
  selector: string;
  /** Cuts the value out of the text of each match. */
  regex?: string;
  /** What the selector reads on the new page. */
  nodes: number[];
  /** How alike the old and the new element are, from 0 to 1, and how much less alike the runner-up is. */
  score: number;
  lead: number;
}

/** Why nothing is proposed. It has `nodes` where a list was found, and only its edges or a rival are in doubt. */
export type Doubt = { doubt: string } & Partial<Pick<Relocation, 'nodes' | 'score' | 'lead'>>;

const answers = new WeakMap<Part, { pair: PagePair; scopes: number[]; found: Relocation | Doubt }>();

/** `old` is the part as read on the old page, and `now` on the new one. */
export function relocate(pair: PagePair, old: Part, now: Part, hints: Hints = {}): Relocation | Doubt {
  // Finding a break, repairing it and checking the result all ask the same question.
  const known = answers.get(old);
  const isUsual = !hints.others?.length && !hints.refused?.length;
  if (isUsual && known?.pair === pair && isDeepStrictEqual(known.scopes, now.scopes)) return known.found;
  const task = now.scopes.includes(NONE) ? undefined : taskFor(pair.comparisonFor(old, now), old, now, hints);
  const found = task ? search(task) : { doubt: 'its value does not come from an element' };
  if (!hints.others?.length) answers.set(old, { pair, scopes: now.scopes, found });
  return found;
}

function search(task: Task): Relocation | Doubt {
  const best = task.candidates.best(task.isEligible);
  if (best === undefined) return { doubt: 'nothing on the page takes its place' };
  const score = task.candidates.scoresOf(best).own;
  const proposal = new (task.old.all ? ListSelection : SingleValueSelection)(task, best).select();
  if (proposal === undefined) return { doubt: 'no selector sets the likeliest element apart', score };
  const { text: selector, nodes, outsiders, missed } = proposal;
  const lead = leadOf(task, best, nodes);
  const mismatch = doubtAboutMatch(task, best, nodes, lead);
  if (mismatch) return { doubt: mismatch, score, lead, ...(mismatch === TIED && task.old.all && { nodes }) };
  const doubt = doubtAboutSelector(task, proposal, score);
  if (doubt === undefined) return { selector, nodes, score, lead };
  const outside = new Set(outsiders);
  return { doubt, score, lead, nodes: [...nodes.filter((node) => !outside.has(node)), ...missed] };
}
