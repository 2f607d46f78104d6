import { withBorrowedMemory } from '../../base/memory.ts';
import { NONE } from '../../tree/layout.ts';
import { PrunedTree } from '../../tree/pruning.ts';
import { oneLineText } from '../../tree/readable-text.ts';
import { Tag } from '../../tree/tags.ts';
import { type Outline, Within } from './outline.ts';

const MOST_CANDIDATES = 60;
/** A banner that asks for consent often has an `<h1>` of its own. */
const CONSENT = /cookie|consent|privacy/i;
const CERTAIN = 1;
const LONGEST_HEADLINE = 400;
/** In nodes and attributes. One that is left open can hold the rest of the page. */
const LARGEST_HEADING = 100;

/** Pairs of letters, which need no spaces between words. */
function pairsOf(text: string): Set<number> {
  const letters = text
    .slice(0, LONGEST_HEADLINE)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  const pairs = new Set<number>();
  for (let at = 1; at < letters.length; at++) pairs.add((letters.charCodeAt(at - 1) << 14) ^ letters.charCodeAt(at));
  return pairs;
}

function likeness(a: Set<number>, b: Set<number>): number {
  let common = 0;
  for (const pair of a) if (b.has(pair)) common++;
  return (2 * common) / (a.size + b.size || 1);
}

/** The index of the block that heads the page: the heading most like its title, an `<h1>` if in doubt. Or NONE. */
export function findHeadline({ tree, blocks }: Outline, title: string, siteName: string): number {
  const [wanted, site] = [pairsOf(title), pairsOf(siteName)];
  let best = NONE;
  let bestScore = 0;
  for (let index = 0, candidates = 0; index < blocks.length && bestScore < CERTAIN; index++) {
    const { box, size, linkSize } = blocks[index];
    if (box.heading === NONE || size > LONGEST_HEADLINE || tree.end(box.heading) - box.heading > LARGEST_HEADING)
      continue;
    const tag = tree.tag(box.heading);
    if (tag !== Tag.h1 && (tag > Tag.h3 || size > 1.5 * title.length || size < 0.4 * title.length)) continue;
    if (++candidates > MOST_CANDIDATES) break;
    const text = oneLineText(tree, box.heading);
    const own = pairsOf(text);
    const alike = likeness(own, wanted);
    const isLogo = likeness(own, site) > 0.7 && alike < 0.7;
    const isNotice = alike < 0.5 && CONSENT.test(text) && !CONSENT.test(title);
    if (isLogo || isNotice || (tag !== Tag.h1 && alike < 0.8)) continue;
    const doubt = (box.within & Within.Navigation ? 0.2 : 0) + (linkSize > 0 ? 0.1 : 0);
    const score = alike + (tag === Tag.h1 ? 0.15 : -0.45) - doubt;
    if (score > bestScore) [best, bestScore] = [index, score];
  }
  return best;
}

/** The text of the heading that a block is in, without its ornaments. */
export function headingText({ tree, blocks, ornaments }: Outline, block: number): string {
  const { heading } = blocks[block].box;
  const inside = ornaments.filter((id) => id > heading && id < tree.end(heading));
  if (inside.length === 0) return oneLineText(tree, heading);
  return withBorrowedMemory((allocate) => {
    const pruned = new PrunedTree(tree, allocate);
    for (const id of inside) pruned.leaveOut(id);
    return oneLineText(pruned.tree, heading);
  });
}

/** From 0 for texts that share nothing to 1 for the same letters. */
export function likenessOf(a: string, b: string): number {
  return likeness(pairsOf(a), pairsOf(b));
}
