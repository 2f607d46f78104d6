// What the names of the boxes around a block say about it.
import { holds } from './landmarks.ts';
import type { Box } from './outline.ts';
import type { WordScorer } from './words.ts';

export const HUNDREDTHS = 100;

const DEEP_IN_MENU = -4 * HUNDREDTHS;

/** Much of a page is links in boxes whose names leave no doubt, and no further word is read there. */
export const isInMenu = ({ parent, size, linkSize }: Box) =>
  linkSize === size && parent !== null && parent.pathScore < DEEP_IN_MENU;

/** The parts of a table or a listing have no say. Nor has a wrapper of the headline, with a class such as "has-sidebar". */
export const isNamed = (box: Box, headline: number) =>
  box.parent !== null && box.size > 0 && !box.parent.isWhole && !holds(box, headline);

/** Sets the scores and the signature of each box. */
export function scoreNames(boxes: Box[], headline: number, scorer: WordScorer): void {
  for (const box of boxes) {
    const { parent } = box;
    if (parent === null) continue;
    let own = 0;
    if (!isInMenu(box) && isNamed(box, headline)) {
      own = Math.round(HUNDREDTHS * scorer.ofElement(box.id)) | 0;
      box.nameHash = scorer.hash & 0x3fffffff;
      box.signature = (Math.imul(parent.nameHash + box.depth, 31) + box.nameHash) & 0x3fffffff;
    }
    box.pathScore = parent.pathScore + own;
    box.leastScore = Math.min(parent.leastScore, own);
    box.greatestScore = Math.max(parent.greatestScore, own);
  }
}
