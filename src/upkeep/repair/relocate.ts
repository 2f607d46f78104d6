// Finds on a changed page what a part of a recipe read on the old one, and says whether that is certain.
import { isDeepStrictEqual } from 'node:util';
import { lastAtOrBelow } from '../../base/search.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import { findsOnlyPart } from './harm.ts';
import type { PagePair } from './page-pair.ts';
import type { Piece } from './pieces.ts';
import { type Proposal, propose } from './proposal.ts';
import { type Hints, type Task, taskFor } from './task.ts';
import { haveSameValues, misfitOf, SHORTEST_COLUMN, type Values } from './values.ts';
import type { Version } from './version.ts';

export interface Relocation {
  selector: string;
  /** Cuts the value out of the text of each match. */
  regex?: string;
  /** What the selector reads on the new page. */
  nodes: number[];
  /** How alike the old and the new element are, from 0 to 1. */
  score: number;
  /** How much less alike the best other candidate is. */
  lead: number;
}

/** Why nothing is proposed. */
export interface Doubt {
  doubt: string;
  score?: number;
  lead?: number;
  /** The list, where its edges or a rival are in doubt. */
  nodes?: number[];
}

/** With other values than before, the element itself must be recognised. */
const WITH_OTHER_VALUES = { score: 0.28, lead: 0.07 };
/** Values that are still the same need less. */
const WITH_SAME_VALUES = { score: 0.14, lead: 0.02 };
/** So do records, which their fields put to the test. */
const FOR_RECORDS = { score: 0.2, lead: 0.07 };
/** For a single value, and for a list below this score, no other old element may come this near. */
const CONTESTED = { score: 0.35, share: 0.9 };
/** On a page that is built anew, some element reaches a lower score by chance. */
const BEYOND_CHANCE = 0.36;
/** From this score on, a single value may be of any sort. */
const UNMISTAKABLE = 0.5;

const answers = new WeakMap<Part, { pair: PagePair; scopes: number[]; found: Relocation | Doubt }>();

/** `old` is the part as read on the old page, and `now` on the new one. */
export function relocate(pair: PagePair, old: Part, now: Part, hints: Hints = {}): Relocation | Doubt {
  // Finding a break, mending it and checking the result all ask the same question.
  const known = answers.get(old);
  const isUsual = !hints.others?.length && !hints.refused?.length;
  if (isUsual && known?.pair === pair && isDeepStrictEqual(known.scopes, now.scopes)) return known.found;
  const task = now.scopes.includes(NONE) ? undefined : taskFor(pair.comparisonFor(old, now), old, now, hints);
  const found = task ? search(task) : { doubt: 'its value does not come from an element' };
  if (!hints.others?.length) answers.set(old, { pair, scopes: now.scopes, found });
  return found;
}

function search(task: Task): Relocation | Doubt {
  const { suitors, old } = task;
  const best = suitors.best();
  if (best === undefined) return { doubt: 'nothing on the page takes its place' };
  const { own: score, other } = suitors.claim(best);
  const found = propose(task, best);
  if (found === undefined) return { doubt: 'no selector sets the likeliest element apart', score };

  const { nodes, strangers, missed } = found;
  const repeats = repeatTest(task, found);
  const runnerUp = suitors.best((piece) => !repeats(piece));
  const lead = score - (runnerUp === undefined ? 0 : suitors.claim(runnerUp).own);
  const was: Values = { outline: task.comparison.before.outline, nodes: task.oldNodes };
  const is: Values = { outline: task.comparison.after.outline, nodes };
  const isSame = haveSameValues(was, is);
  const needs = isSame ? WITH_SAME_VALUES : old.holdsRecords && old.all ? FOR_RECORDS : WITH_OTHER_VALUES;
  if (score < needs.score || (!isSame && score < BEYOND_CHANCE && mayBeChance(task, best)))
    return { doubt: 'nothing on the page is enough like it', score, lead };
  if (!isSame && (nodes.length === 1 || score < CONTESTED.score) && other > score * CONTESTED.share)
    return { doubt: 'the likeliest element is as much like another old one', score, lead };
  if (lead < needs.lead) return { doubt: 'two elements are about as likely', score, lead, ...(old.all && { nodes }) };
  if (!isSame && score < UNMISTAKABLE && hasJoinedList(task, best))
    return { doubt: 'the likeliest element is an item of a list, as the old one was not', score, lead };
  const misfit = isSame || old.holdsRecords ? undefined : misfitOf(was, is, score >= UNMISTAKABLE);
  if (misfit) return { doubt: misfit, score, lead };
  const outside = new Set(strangers);
  const unsure = { score, lead, nodes: [...nodes.filter((node) => !outside.has(node)), ...missed] };
  if (missed.length > 0) return { doubt: 'no selector matches the whole list', ...unsure };
  if (outside.size > 0) return { doubt: 'its matches are not all of one kind', ...unsure };
  if (old.all && findsOnlyPart(task.comparison.before, suitors.wanted, old, found.text))
    return { doubt: 'the likeliest selector misses items of the old page', ...unsure };
  return { selector: found.text, nodes, score, lead };
}

function mayBeChance({ comparison, suitors, old }: Task, best: number): boolean {
  if (old.all || !comparison.isRebuilt) return false;
  return !suitors.models.some((model) => comparison.shareIdentity(model, best));
}

function hasJoinedList({ comparison: { before, after }, suitors, old, records }: Task, best: number): boolean {
  if (old.all || records !== undefined) return false;
  const countOf = ({ kinds }: Version, piece: number) => kinds.filter((kind) => kind === kinds[piece]).length;
  const [wanted] = suitors.wanted;
  return countOf(before, wanted) === 1 && countOf(after, best) > SHORTEST_COLUMN;
}

/** Gives a test of whether a piece is no rival: it gives what has been found already, or nothing. */
function repeatTest({ comparison: { after }, old, targetsOf }: Task, { nodes }: Proposal): (piece: number) => boolean {
  const { outline } = after;
  const chosen = new Set(nodes.map((node) => after.pieceAt(node)));
  const textOf = (piece: number, node: number) =>
    outline.elementOf(node) === node ? after.pieces[piece].text : outline.text(node);
  const texts = new Set(nodes.map((node) => textOf(after.pieceAt(node) ?? 0, node)));
  const hasText = nodes.every((node) => outline.length(node) > 0);
  return (piece) => {
    const [node] = targetsOf(piece);
    // The pieces within an item share its words.
    const isWithin = (old.all || holdsLabelAndValue(after.pieces[piece])) && overlapsAny(outline, nodes, node);
    const isFiller = old.all && hasText && outline.length(node) === 0;
    return isFiller || chosen.has(piece) || texts.has(textOf(piece, node)) || isWithin;
  };
}

/** "By <a>Ann Lee</a>", or "<b>Price:</b> <span>£4.50</span>". */
function holdsLabelAndValue({ text, children }: Piece): boolean {
  const value = children.at(-1)?.text ?? '';
  return value !== '' && text.endsWith(value) && /^\p{L}{0,25}(?:[:：]|by)$/u.test(text.slice(0, -value.length));
}

/** Whether a node lies within one of these, or holds one. */
function overlapsAny(outline: Outline, nodes: number[], node: number): boolean {
  const at = lastAtOrBelow(nodes, node);
  return (
    (at >= 0 && outline.contains(nodes[at], node)) || (at + 1 < nodes.length && outline.contains(node, nodes[at + 1]))
  );
}
