// Which pieces of the new page belong to a list.
import { sample } from '../selectors/search.ts';
import type { Version } from './comparison.ts';
import type { Piece } from './pieces.ts';
import type { Task } from './proposal.ts';
import { RECOGNISED } from './suitors.ts';

const VOTERS = 5;
/** In a list up to this long there is time to judge each piece. */
export const MOST_ASKED = 120;
/** How many times more like the wanted pieces than like any other a piece must be: alone, and in a vote of its kind. */
const CLEAR_RATIO = 1.3;
const PLAIN_RATIO = 1.15;
/** The share of the best piece's score that the others of its list reach. */
export const FELLOW_SHARE = 0.45;

/** Gives a test of whether a piece is one of the list. Pieces that the template makes alike are judged together. */
export function membership({ comparison, suitors, old, targetsOf }: Task, best: number): (piece: number) => boolean {
  const { before, after } = comparison;
  const kindOf = (version: Version, piece: number) =>
    `${version.kinds[piece]} ${old.all ? '' : version.twinRanks[piece]}`;
  const least = suitors.claim(best).own * FELLOW_SHARE;
  const isPlain = (piece: number) =>
    suitors.claim(piece).own >= Math.max(least, (old.all ? PLAIN_RATIO : 1) * suitors.claim(piece).other);
  const wantsText = [...suitors.wanted].every((piece) => before.outline.length(before.pieces[piece].elements[0]) > 0);
  // The old selector may have taken only some of a kind, such as the items under one heading.
  const oldKinds = new Set([...suitors.wanted].map((piece) => kindOf(before, piece)));
  const tookSome = before.pieces.some((_, piece) => oldKinds.has(kindOf(before, piece)) && !suitors.wanted.has(piece));
  const groupOf = (piece: number) =>
    `${kindOf(after, piece)} ${tookSome && after.isDescribed(piece) ? after.pieces[piece].parent?.elements[0] : ''}`;
  const groups = new Map<string, number[]>();
  for (const piece of after.pieces.keys()) {
    if (!after.isDescribed(piece)) continue;
    for (const key of new Set([groupOf(piece), `${kindOf(after, piece)} `]))
      groups.get(key)?.push(piece) ?? groups.set(key, [piece]);
  }
  const verdicts = new Map<string, boolean>();
  return (piece) => {
    if (wantsText && after.outline.length(after.pieces[piece].elements[0]) === 0) return false;
    // A piece's own clear answer stands.
    const { own, other } = suitors.wanted.size <= MOST_ASKED ? suitors.claim(piece) : { own: 0, other: 0 };
    if (Math.max(own, other) >= RECOGNISED && Math.max(own, other) > CLEAR_RATIO * Math.min(own, other))
      return own > other;
    const group = groupOf(piece);
    if (!verdicts.has(group)) {
      const votes = sample(
        (groups.get(group) ?? []).filter((one) => targetsOf(one).length > 0),
        VOTERS,
      ).map(isPlain);
      verdicts.set(group, votes.filter(Boolean).length > votes.length / 2);
    }
    return piece === best || (verdicts.get(group) as boolean);
  };
}

/** Gives a test of whether a match is plainly something else. */
export function strangerTest(
  { suitors }: Task,
  best: number,
  belongs: (piece: number) => boolean,
): (piece: number | undefined) => boolean {
  const least = suitors.claim(best).own * FELLOW_SHARE;
  const isLikely = (piece: number) => suitors.isFree(piece) && suitors.claim(piece).own >= least;
  return (piece) => piece === undefined || !(belongs(piece) || (suitors.wanted.size <= MOST_ASKED && isLikely(piece)));
}

/** Pieces that are not plainly of the list, but might be: by their own score, or as siblings where all siblings were. */
export function contendersAmong(
  { comparison: { before, after }, suitors }: Task,
  near: number[],
  fellows: number[],
  isStranger: (piece: number) => boolean,
): number[] {
  const hasText = ({ outline }: Version, { elements }: Piece) => outline.length(elements[0]) > 0;
  const wanted = new Set([...suitors.wanted].map((piece) => before.pieces[piece]));
  const tookAllSiblings = [...new Set([...wanted].map(({ parent }) => parent))].every((parent) =>
    parent?.children.every((child) => wanted.has(child) || !hasText(before, child)),
  );
  const placeOf = ({ parent, elements }: Piece) => `${parent?.elements[0]} ${after.outline.name(elements[0])}`;
  const places = new Set(tookAllSiblings ? fellows.map((piece) => placeOf(after.pieces[piece])) : []);
  const known = new Set(fellows);
  return near.filter(
    (piece) =>
      !known.has(piece) &&
      hasText(after, after.pieces[piece]) &&
      (places.has(placeOf(after.pieces[piece])) || !isStranger(piece)),
  );
}
