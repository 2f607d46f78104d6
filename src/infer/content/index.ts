// Finds a page's main content. scripts/fit-content.js fits the weights.
import { lazy } from '../../base/lazy.ts';
import { ownMemory } from '../../base/memory.ts';
import { NONE } from '../../tree/layout.ts';
import { PrunedTree } from '../../tree/pruning.ts';
import { dropCopies } from './copies.ts';
import type { Clues } from './features.ts';
import { cutoffFor, Model } from './model.ts';
import { type Box, type Leaf, type Outline, Within } from './outline.ts';
import { mendStructure } from './structure.ts';
import { WEIGHTS } from './weights.ts';

const fittedModel = lazy(() => new Model(WEIGHTS));

const isInKept = (box: Box) => box.isKept || box.parent === null;

export interface MainContent {
  /** The page without all else, and without its headline. */
  pruned: PrunedTree;
  /** The innermost element that holds all of it. */
  root: number;
  /** For each block, whether it is content. */
  kept: boolean[];
}

export function mainContent(outline: Outline, clues: Clues, allocate = ownMemory, model = fittedModel()): MainContent {
  const { tree, boxes, blocks, leaves, ornaments, rules } = outline;
  const { headline } = clues;
  const scores = model.score(outline, clues);
  const cutoff = cutoffFor(outline, scores);
  const kept: boolean[] = [];
  for (const score of scores) kept.push(score >= cutoff);
  mendStructure(outline, kept);
  dropCopies(outline, kept);
  const heading = headline === NONE ? NONE : blocks[headline].box.heading;
  for (let index = headline; heading !== NONE && blocks[index]?.box.heading === heading; index++) kept[index] = false;
  const dropped: Leaf[] = [];
  for (const leaf of leaves) {
    const isKept = Number.isInteger(leaf.block) ? kept[leaf.block] : isIllustration(outline, leaf, kept, headline);
    if (!isKept) dropped.push(leaf);
    else for (let box: Box | null = leaf.box; box !== null && !box.isKept; box = box.parent) box.isKept = true;
  }
  const pruned = new PrunedTree(tree, allocate);
  for (const id of outline.unfolded) pruned.unhide(id);
  for (const id of ornaments) pruned.leaveOut(id);
  for (const [at, { id, block }] of rules.entries()) {
    const partsContent = kept[block - 0.5] && kept[block + 0.5] && rules[at - 1]?.block !== block;
    if (!partsContent) pruned.leaveOut(id);
  }
  for (const box of boxes) if (box.parent !== null && !box.isKept && isInKept(box.parent)) pruned.leaveOut(box.id);
  for (const { id, box } of dropped) if (isInKept(box)) pruned.leaveOut(id);
  const first = kept.indexOf(true);
  const last = kept.lastIndexOf(true);
  let root = first === NONE ? boxes[0] : blocks[first].box.block.wider;
  while (root.stopBlock <= last) root = root.wider;
  return { pruned, root: root.id, kept };
}

/** An image that has no text beside it goes with the blocks on both sides, or with the one that it is nearer to. */
function isIllustration({ blocks }: Outline, leaf: Leaf, kept: boolean[], headline: number): boolean {
  const before = Math.floor(leaf.block);
  const after = before + 1;
  const holder = leaf.box.size > 0 ? leaf.box : leaf.box.wider;
  const isBeforeKept = before >= 0 && (kept[before] || before === headline);
  const isAfterKept = after < blocks.length && kept[after];
  if (isBeforeKept && isAfterKept) return true;
  // A figure whose caption is left out still illustrates the text around it.
  if (leaf.box.within & Within.Figure && holder.stopBlock - holder.firstBlock <= 2) {
    if (holder.firstBlock > 0 && kept[holder.firstBlock - 1] && kept[holder.stopBlock]) return true;
  }
  if (leaf.box.within & Within.Link) return false;
  return (
    (isBeforeKept && before !== headline && after >= holder.stopBlock) || (isAfterKept && before < holder.firstBlock)
  );
}
