// The numbers by which a block is judged. The model knows them by their place, so after a change it is fitted again.
import { ownMemory } from '../../base/memory.ts';
import { NONE } from '../../tree/layout.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { Groups } from './groups.ts';
import { type Block, type Box, type Outline, SHORTEST_PROSE, Within } from './outline.ts';
import { type Vocabulary, WordScorer } from './words.ts';

/** Each block has a row of features: first those of the page as it is, then those of the first round's scores. */
export const FIRST_FEATURES = 65;
export const FEATURES = FIRST_FEATURES + 22;
/** The place of the feature that sums the weights of a block's words. */
export const WORD_SCORE = 0;
/** A link whose words score less is a menu item, as many blocks are, and gets no further features. */
const MENU_SCORE = -3;
const HUNDREDTHS = 100;
const LEVELS = 3;
const BLOCK_KINDS = tagTable(
  [1, 'option select'],
  [2, 'figcaption'],
  [3, 'li dt dd'],
  [4, 'td th'],
  [5, 'h1'],
  [6, 'h2'],
  [7, 'h3 h4 h5 h6 summary'],
  [8, 'p blockquote'],
  [9, 'table'],
  [10, 'pre'],
);

const share = (part: number, whole: number) => (whole > 0 ? part / whole : 0);
const textHashOf = ({ hash }: Block) => hash;
const signatureOf = ({ box }: Block) => box.block.signature;
const holds = (box: Box, block: number) => block >= box.firstBlock && block < box.stopBlock;

/** `headline` is the index of that block, or NONE. Of a menu item's row, only WORD_SCORE is set. */
export function pageFeatures(
  outline: Outline,
  headline: number,
  vocabulary: Vocabulary,
  allocate = ownMemory,
): Float32Array {
  const { tree, blocks, boxes } = outline;
  const [page] = boxes;
  const scorer = new WordScorer(tree, vocabulary);
  scoreNames(boxes, scorer);
  const core = narrowestWith(boxes, 0.6 * page.proseSize);
  const densest = densestBox(blocks) ?? page;
  const sharedWithHeadline = new Map<Box, Box>();
  const texts = new Groups(blocks, textHashOf);
  const alike = new Groups(blocks, signatureOf);
  const seen = new Uint8Array(blocks.length);
  let mainSize = 0;
  for (const { box, size } of blocks) if (box.within & Within.Main) mainSize += size;
  const { buffer, byteOffset } = allocate(blocks.length * FEATURES * Float32Array.BYTES_PER_ELEMENT);
  const rows = new Float32Array(buffer, byteOffset, blocks.length * FEATURES);
  let sizeBefore = 0;
  let proseBefore = 0;
  let headingScore = 0;
  let sinceHeading = 0;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index];
    const { box, size } = block;
    block.firstAlike = alike.firsts[index];
    const textScore = scorer.ofText(block.firstText);
    if (box.within & Within.Heading) [headingScore, sinceHeading] = [textScore, 0];
    const wordScore = box.pathScore / HUNDREDTHS + textScore;
    if (block.linkSize === size && wordScore < MENU_SCORE) {
      rows[index * FEATURES + WORD_SCORE] = Number.NEGATIVE_INFINITY;
      sizeBefore += size;
      continue;
    }
    const text = texts.firsts[index];
    const group = block.firstAlike;
    const common = headline === NONE ? page : commonBox(box.block, headline, sharedWithHeadline);
    let at = index * FEATURES;
    rows[at++] = wordScore;
    rows[at++] = size;
    rows[at++] = block.linkSize / size;
    rows[at++] = block.commas / size;
    rows[at++] = block.stops;
    rows[at++] = block.digits / size;
    rows[at++] = block.capitals / size;
    rows[at++] = Number(block.endsSentence);
    rows[at++] = size / block.texts;
    rows[at++] = flagsOf(BLOCK_KINDS, tree.tag(box.block.id));
    rows[at++] = texts.counts[text];
    rows[at++] = seen[text];
    seen[text] = 1;
    rows[at++] = alike.counts[group];
    rows[at++] = alike.sizes[group] / page.size;
    rows[at++] = alike.sizes[group] / alike.counts[group];
    rows[at++] = textScore;
    rows[at++] = headingScore;
    rows[at++] = sinceHeading++;
    rows[at++] = box.pathScore;
    rows[at++] = box.pathScore - box.block.wider.wider.pathScore;
    rows[at++] = box.pathScore - densest.pathScore;
    rows[at++] = box.leastScore;
    rows[at++] = box.greatestScore;
    for (let bit = Within.Navigation; bit <= Within.Figure; bit <<= 1) rows[at++] = box.within & bit;
    rows[at++] = sizeBefore / page.size;
    rows[at++] = share(proseBefore, page.proseSize);
    rows[at++] = headline === NONE ? -1000 : index - headline;
    rows[at++] = share(common.proseSize, page.proseSize);
    rows[at++] = box.block.depth - common.depth;
    rows[at++] = holds(core, index) ? 0 : index < core.firstBlock ? -1 : 1;
    rows[at++] = holds(densest, index)
      ? 0
      : index < densest.firstBlock
        ? index - densest.firstBlock
        : index + 1 - densest.stopBlock;
    rows[at++] = box.block.depth - densest.depth;
    rows[at++] = share(densest.proseSize, page.proseSize);
    rows[at++] = page.proseSize;
    rows[at++] = page.proseSize / page.size;
    rows[at++] = mainSize / page.size;
    for (let step = -1; step <= 1; step += 2) {
      const other = index + step >= 0 && index + step < blocks.length ? blocks[index + step] : block;
      rows[at++] = other.size;
      rows[at++] = other.linkSize / other.size;
      rows[at++] = flagsOf(BLOCK_KINDS, tree.tag(other.box.block.id));
    }
    for (let level = 0, around = box.block.wider; level < LEVELS; level++, around = around.wider) {
      const count = around.stopBlock - around.firstBlock;
      rows[at++] = around.size / page.size;
      rows[at++] = around.linkSize / around.size;
      rows[at++] = around.proseSize / around.size;
      rows[at++] = share(around.proseSize, page.proseSize);
      rows[at++] = count;
      rows[at++] = around.images / count;
    }
    sizeBefore += size;
    if (size - block.linkSize >= SHORTEST_PROSE) proseBefore += size - block.linkSize;
  }
  return rows;
}

/** Adds what the first round made of each block's surroundings. */
export function addContextFeatures({ blocks }: Outline, scores: Float32Array, rows: Float32Array): void {
  const count = blocks.length;
  // Sums up to each block: of sizes, and of sizes weighted by score.
  const sizes = new Float64Array(count + 1);
  const masses = new Float64Array(count + 1);
  const alikeSizes = new Float64Array(count);
  const alikeMasses = new Float64Array(count);
  for (let index = 0; index < count; index++) {
    const { size, firstAlike } = blocks[index];
    sizes[index + 1] = sizes[index] + size;
    masses[index + 1] = masses[index] + size * scores[index];
    alikeSizes[firstAlike] += size;
    alikeMasses[firstAlike] += size * scores[index];
  }
  const total = masses[count];
  let headingScore = 0;
  for (let index = 0; index < count; index++) {
    if (rows[index * FEATURES + WORD_SCORE] === Number.NEGATIVE_INFINITY) continue;
    const { box, firstAlike } = blocks[index];
    let at = index * FEATURES + FIRST_FEATURES;
    rows[at++] = scores[index];
    rows[at++] = meanOf(masses, sizes, index - 1, index);
    rows[at++] = meanOf(masses, sizes, index + 1, index + 2);
    rows[at++] = meanOf(masses, sizes, index - 4, index);
    rows[at++] = meanOf(masses, sizes, index + 1, index + 5);
    rows[at++] = meanOf(masses, sizes, index - 12, index + 13);
    rows[at++] = headingScore;
    rows[at++] = alikeMasses[firstAlike] / alikeSizes[firstAlike];
    rows[at++] = share(alikeMasses[firstAlike], total);
    rows[at++] = share(masses[index], total);
    rows[at++] = total - masses[index + 1];
    rows[at++] = total;
    rows[at++] = total / sizes[count];
    let around = box.block.wider;
    for (let level = 0; level <= LEVELS; level++, around = around.wider) {
      rows[at++] = meanOf(masses, sizes, around.firstBlock, around.stopBlock);
      rows[at++] = share(masses[around.stopBlock] - masses[around.firstBlock], total);
    }
    rows[at] = scores[index] - meanOf(masses, sizes, box.block.wider.firstBlock, box.block.wider.stopBlock);
    if (box.within & Within.Heading) headingScore = scores[index];
  }
}

/** The mean score of a range of blocks, from sums up to each. */
function meanOf(masses: Float64Array, sizes: Float64Array, from: number, to: number): number {
  const start = Math.max(from, 0);
  const stop = Math.min(to, sizes.length - 1);
  return share(masses[stop] - masses[start], sizes[stop] - sizes[start]);
}

function scoreNames(boxes: Box[], scorer: WordScorer): void {
  for (const box of boxes) {
    const { parent } = box;
    if (parent === null || box.size === 0 || parent.isWhole) {
      if (parent !== null) inheritScores(box, parent, 0);
      continue;
    }
    inheritScores(box, parent, Math.round(HUNDREDTHS * scorer.ofElement(box.id)) | 0);
    box.nameHash = scorer.hash & 0x3fffffff;
    box.signature = (Math.imul(parent.nameHash + box.depth, 31) + box.nameHash) & 0x3fffffff;
  }
}

function inheritScores(box: Box, parent: Box, own: number): void {
  box.pathScore = parent.pathScore + own;
  box.leastScore = Math.min(parent.leastScore, own);
  box.greatestScore = Math.max(parent.greatestScore, own);
}

function narrowestWith(boxes: Box[], proseSize: number): Box {
  let at = boxes.length - 1;
  while (at > 0 && boxes[at].proseSize <= proseSize) at--;
  return boxes[at];
}

/** The box with the most prose in its own paragraphs, or just below them. */
function densestBox(blocks: Block[]): Box | undefined {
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

/** The nearest box from `start` up that also holds a block. `known` keeps the walks linear. */
function commonBox(start: Box, block: number, known: Map<Box, Box>): Box {
  let box = start.wider;
  while (!holds(box, block) && !known.has(box)) box = box.wider;
  const found = known.get(box) ?? box;
  for (let passed = start.wider; passed !== box; passed = passed.wider) known.set(passed, found);
  return found;
}
