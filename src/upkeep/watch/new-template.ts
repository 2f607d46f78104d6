// Whether a page as a whole has new markup, which makes a small loss more suspect.

import { sample } from '../../base/sample.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import { NONE } from '../../tree/layout.ts';
import { keptTexts } from '../relocate/features/pieces.ts';
import type { PagePair } from '../relocate/match/page-pair.ts';
import { isOfNewLook, lookOf } from './looks.ts';

const MOST_COMPARED = 200;
/** Data alone may bring one or two signs of one sort: a product that has sold out, a video in an article. */
const FEWEST_SIGNS = 3;

/** Each check of each field asks, and the answer takes a pass over both versions. */
const knownLooks = new WeakMap<PagePair, number>();

/** The signs are empty records with no start tag that follow markup of a new look, and new looks of texts that the old page had. */
export function hasNewTemplate(pair: PagePair, empty: number[] = []): boolean {
  const outline = outlineOf(pair.after.tree);
  const implied = empty.filter((node) => outline.tree.isImplied(node));
  const previous = sample(implied, MOST_COMPARED).map((node) => outline.previous(outline.elementOf(node)));
  const cuts = previous.filter((id) => id !== NONE && outline.length(id) > 0 && isOfNewLook(pair, id)).length;
  const looks = newLooksOf(pair);
  return Math.max(cuts, looks) >= FEWEST_SIGNS || Math.min(cuts, looks) > 0;
}

function newLooksOf(pair: PagePair): number {
  if (!knownLooks.has(pair)) {
    const outline = outlineOf(pair.after.tree);
    const { before, after } = pair.comparison;
    const kept = keptTexts(before.pieces, after.pieces).flatMap(([, piece]) => piece.elements.slice(-1));
    const byLook = new Map(sample(kept, MOST_COMPARED).map((id) => [lookOf(outline, id), id]));
    knownLooks.set(pair, [...byLook.values()].filter((id) => isOfNewLook(pair, id)).length);
  }
  return knownLooks.get(pair) as number;
}
