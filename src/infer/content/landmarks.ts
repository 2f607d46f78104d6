// The places from which the distance of a block is measured.
import { NONE } from '../../tree/layout.ts';
import { type Block, type Box, SHORTEST_PROSE } from './outline.ts';

export const holds = (box: Box, block: number) => block >= box.firstBlock && block < box.stopBlock;

/** In blocks: negative before the box, and 0 within it. */
export const distanceFrom = (box: Box, block: number) =>
  block < box.firstBlock ? block - box.firstBlock : Math.max(block + 1 - box.stopBlock, 0);

/** Sets `common` on each box. */
export function linkToHeadline(boxes: Box[], headline: number): void {
  for (const box of boxes) {
    if (box.parent !== null && (headline === NONE || !holds(box, headline))) box.common = box.parent.common;
  }
}

export function narrowestWith(boxes: Box[], proseSize: number): Box {
  let at = boxes.length - 1;
  while (at > 0 && boxes[at].proseSize <= proseSize) at--;
  return boxes[at];
}

/** The box with the most prose in its own paragraphs, or just below them. */
export function densestBox(blocks: Block[]): Box | undefined {
  const sums = new Map<Box, number>();
  for (const { box, size, linkSize } of blocks) {
    if (size - linkSize < SHORTEST_PROSE) continue;
    const { wider } = box.block;
    sums.set(wider, (sums.get(wider) ?? 0) + size - linkSize);
    sums.set(wider.wider, (sums.get(wider.wider) ?? 0) + (size - linkSize) / 2);
  }
  let best: Box | undefined;
  for (const [box, sum] of sums) if (best === undefined || sum > (sums.get(best) as number)) best = box;
  return best;
}
