// Finds on a changed page what a part of a recipe read on the old one.
import { isDeepStrictEqual } from 'node:util';
import type { Document } from '../../dom/document.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import { overlap } from '../names.ts';
import { type Outline, outlineOf } from '../outline.ts';
import type { Part } from '../parts.ts';
import { type Scope, sample } from '../selectors/search.ts';
import { Comparison, type Version } from './comparison.ts';
import type { Piece } from './pieces.ts';
import { overlapsAny, propose } from './proposal.ts';
import { SHORTEST_TELLING_TEXT, Suitors } from './suitors.ts';
import { targetsFor } from './targets.ts';
import { wordsIn } from './traits.ts';

export interface Relocation {
  selector: string;
  /** What it reads on the new page. */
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
/** Below this score, no other old element may come this near. */
const CONTESTED = { score: 0.35, share: 0.9 };
const MOST_MISFITS = 0.02;
const LEAST_SHARED_WORDS = 0.5;
const SHORTEST_COLUMN = 3;
/** How many times longer than the longest of one column the shortest of the other may be. */
const MOST_LENGTH_GAP = 2;
/** Is added to each length, so that a unit or a label beside a short value does not count. */
const LENGTH_SLACK = 10;

const answers = new WeakMap<Part, { pair: PagePair; scopes: number[]; found: Relocation | Doubt }>();

/** Two versions of one page. They are compared when first needed. */
export class PagePair {
  readonly before: Document;
  readonly after: Document;
  private known: Comparison | undefined;

  constructor(before: Document, after: Document) {
    this.before = before;
    this.after = after;
  }

  get comparison(): Comparison {
    this.known ??= new Comparison(outlineOf(this.before.tree), outlineOf(this.after.tree));
    return this.known;
  }
}

/** `old` is the part as read on the old page, and `now` on the new one. `others` are its scopes on further pages. */
export function relocate(pair: PagePair, old: Part, now: Part, others: readonly Scope[] = []): Relocation | Doubt {
  // Finding a break, mending it and checking the result all ask the same question.
  const known = answers.get(old);
  if (known?.pair === pair && others.length === 0 && isDeepStrictEqual(known.scopes, now.scopes)) return known.found;
  const found = relocateBy(comparisonFor(pair, old, now), old, now, others);
  if (others.length === 0) answers.set(old, { pair, scopes: now.scopes, found });
  return found;
}

/** A record with one value left is one piece with it, which is then like neither the old record nor the old value. */
function comparisonFor({ comparison }: PagePair, old: Part, now: Part): Comparison {
  const { before, after } = comparison;
  if (!old.parent || old.readings.some(({ node, scope }) => before.pieceAt(node) === before.pieceAt(old.scopes[scope])))
    return comparison;
  const isBare = (record: number) => {
    const piece = after.pieceAt(record);
    return (
      piece !== undefined &&
      after.pieces[piece].elements.at(-1) !== record &&
      after.pieces[piece].children.every(isEmptyPiece)
    );
  };
  const isEmptyPiece = ({ elements }: Piece) => after.outline.length(elements[0]) === 0;
  if (now.scopes.includes(NONE) || now.scopes.filter(isBare).length <= now.scopes.length / 2) return comparison;
  return new Comparison(before.outline, after.outline, new Set(now.scopes));
}

function relocateBy(comparison: Comparison, old: Part, now: Part, others: readonly Scope[]): Relocation | Doubt {
  const { before, after } = comparison;
  const oldNodes = old.readings
    .map(({ node }) => node)
    .filter((node) => node !== NONE && before.pieceAt(node) !== undefined);
  if (oldNodes.length === 0 || now.scopes.includes(NONE)) return { doubt: 'its value does not come from an element' };
  const records = now.parent && now.scopes;
  const targetsOf = targetsFor(comparison, old, oldNodes, records);
  const suitors = new Suitors(
    comparison,
    oldNodes.map((node) => before.pieceAt(node) as number),
    (piece) => targetsOf(piece).length > 0,
    old.parent ? old.scopes.flatMap((scope) => before.pieceAt(scope) ?? []) : [],
  );
  const best = suitors.best();
  if (best === undefined) return { doubt: 'nothing on the page takes its place' };
  const score = suitors.claim(best).own;
  const found = propose({ comparison, suitors, old, records, others, targetsOf }, best);
  if (found === undefined) return { doubt: 'no selector sets the likeliest element apart', score };

  const { nodes } = found;
  const repeats = repeatTest(after, nodes, old.all, targetsOf);
  const runnerUp = suitors.best((piece) => !repeats(piece));
  const lead = score - (runnerUp === undefined ? 0 : suitors.claim(runnerUp).own);
  const isRecognised = score >= CONTESTED.score && lead >= WITH_OTHER_VALUES.lead;
  const needs =
    !isRecognised && haveSameValues(before.outline, oldNodes, after.outline, nodes)
      ? WITH_SAME_VALUES
      : WITH_OTHER_VALUES;
  if (score < needs.score) return { doubt: 'nothing on the page is enough like it', score, lead };
  if (needs === WITH_OTHER_VALUES && score < CONTESTED.score && suitors.claim(best).other > score * CONTESTED.share)
    return { doubt: 'the likeliest element is as much like another old one', score, lead };
  if (lead < needs.lead) return { doubt: 'two elements are about as likely', score, lead, ...(old.all && { nodes }) };
  if (old.parent && !haveLikeLengths(before.outline, oldNodes, after.outline, nodes))
    return { doubt: 'the likeliest values are of quite another length', score, lead };
  const unsure = { score, lead, nodes: old.all ? nodes : found.members };
  if (found.missed > nodes.length * MOST_MISFITS) return { doubt: 'no selector matches the whole list', ...unsure };
  if (found.strangers > nodes.length * MOST_MISFITS) return { doubt: 'its matches are not all of one kind', ...unsure };
  return { selector: found.text, nodes, score, lead };
}

/** Gives a test of whether a piece is no rival: it gives what has been found already, or nothing. */
function repeatTest(
  after: Version,
  nodes: number[],
  all: boolean,
  targetsOf: (piece: number) => number[],
): (piece: number) => boolean {
  const { outline } = after;
  const chosen = new Set(nodes.map((node) => after.pieceAt(node)));
  const textOf = (piece: number, node: number) =>
    outline.elementOf(node) === node ? after.pieces[piece].text : outline.text(node);
  const texts = new Set(nodes.map((node) => textOf(after.pieceAt(node) ?? 0, node)));
  const hasText = nodes.every((node) => outline.length(node) > 0);
  return (piece) => {
    const [node] = targetsOf(piece);
    // The pieces within an item share its words.
    const isWithin = all && overlapsAny(outline, nodes, node);
    const isFiller = all && hasText && outline.length(node) === 0;
    return isFiller || chosen.has(piece) || texts.has(textOf(piece, node)) || isWithin;
  };
}

/** One value may grow or shrink at will, but a whole column that does is another column. */
function haveLikeLengths(before: Outline, oldNodes: number[], after: Outline, nodes: number[]): boolean {
  if (Math.min(oldNodes.length, nodes.length) < SHORTEST_COLUMN) return true;
  const lengthsOf = (outline: Outline, ids: number[]) => sample(ids, 30).map((id) => outline.length(id) + LENGTH_SLACK);
  const [was, is] = [lengthsOf(before, oldNodes), lengthsOf(after, nodes)];
  return Math.min(...is) <= MOST_LENGTH_GAP * Math.max(...was) && Math.min(...was) <= MOST_LENGTH_GAP * Math.max(...is);
}

function haveSameValues(before: Outline, oldNodes: number[], after: Outline, nodes: number[]): boolean {
  const isByWords = oldNodes.length > 1 && before.tree.kind(oldNodes[0]) === Kind.Element;
  const valuesOf = (outline: Outline, ids: number[]) =>
    new Set(ids.flatMap((id) => (isByWords ? wordsIn(outline, id) : outline.text(id).toLowerCase())));
  const old = valuesOf(before, oldNodes);
  const size = isByWords ? old.size : [...old].join('').length;
  return size >= SHORTEST_TELLING_TEXT && overlap(old, valuesOf(after, nodes)) >= LEAST_SHARED_WORDS;
}
