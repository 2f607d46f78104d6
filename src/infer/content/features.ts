// The numbers by which a block is judged. The model knows them by their place, so after a change it is fitted again.
import { type Allocate, ownMemory } from '../../base/memory.ts';
import { keepShape } from '../../base/shapes.ts';
import { NONE } from '../../tree/layout.ts';
import { flagsOf, tagTable } from '../../tree/tags.ts';
import { Groups } from './groups.ts';
import { densestBox, distanceFrom, linkToHeadline, narrowestWith } from './landmarks.ts';
import { HUNDREDTHS, isInMenu, scoreNames } from './names.ts';
import { type Block, type Box, IDLE_OUTLINE, type Outline, SHORTEST_PROSE, Within } from './outline.ts';
import { type Vocabulary, WordScorer } from './words.ts';

/** What is known of a page apart from its blocks. The kinds are those that it declares. */
export interface Clues {
  /** The index of the block that heads it, or NONE. */
  headline: number;
  titleLength: number;
  isArticle: boolean;
  isSharedAsArticle: boolean;
  isProduct: boolean;
  isList: boolean;
  isThread: boolean;
}

export const [BLOCK_FEATURES, PAGE_FEATURES] = [89, 16];
/** A link whose words score less is a menu item, as many blocks are, and is not judged further. */
const MENU_SCORE = -3;
const LEVELS = 3;
const KINDS = 8;
const BLOCK_KINDS = tagTable(
  [1, 'figcaption option select'],
  [2, 'li dt dd'],
  [3, 'h1 h2'],
  [4, 'h3 h4 h5 h6 summary'],
  [5, 'p blockquote'],
  [6, 'table'],
  [7, 'pre'],
);
/** In blocks, to each side. */
const [NEAR, FAR] = [3, 8];
/** The share of the page's prose that its core holds. */
const CORE_SHARE = 0.6;

const share = (part: number, whole: number) => (whole > 0 ? part / whole : 0);
const proseOf = ({ size, linkSize }: Block) => (size - linkSize >= SHORTEST_PROSE ? size - linkSize : 0);
const isPrice = ({ hasCurrencySign, digits, size }: Block) => hasCurrencySign && digits > 0 && size < SHORTEST_PROSE;

/** `rows` has BLOCK_FEATURES numbers for each of the blocks whose indexes are `candidates`. */
export function pageFeatures(outline: Outline, clues: Clues, vocabulary: Vocabulary, allocate = ownMemory) {
  const page = new PageFeatures(outline, clues, vocabulary, allocate);
  return { candidates: page.candidates, rows: page.write(), pageRow: page.ofPage() };
}

class PageFeatures {
  readonly candidates: number[] = [];
  private readonly outline: Outline;
  private readonly clues: Clues;
  private readonly rows: Float32Array;
  private readonly core: Box;
  private readonly densest: Box;
  private readonly texts: Groups;
  private readonly alike: Groups;
  private readonly textScores: Int32Array;
  /** Each has the sum over all blocks before an index. */
  private readonly sizes: Int32Array;
  private readonly linkSizes: Int32Array;
  private readonly proseSizes: Int32Array;
  private readonly likelySizes: Int32Array;
  private readonly textScoreSums: Int32Array;
  private readonly prices: Int32Array;
  private meanPathScore = 0;
  private mainSize = 0;

  constructor(outline: Outline, clues: Clues, vocabulary: Vocabulary, allocate: Allocate) {
    const { tree, blocks, boxes } = outline;
    const integers = (count = blocks.length + 1) => {
      const { buffer, byteOffset } = allocate(count * Int32Array.BYTES_PER_ELEMENT);
      return new Int32Array(buffer, byteOffset, count).fill(0);
    };
    this.outline = outline;
    this.clues = clues;
    const scorer = new WordScorer(tree, vocabulary);
    scoreNames(boxes, clues.headline, scorer);
    linkToHeadline(boxes, clues.headline);
    this.core = narrowestWith(boxes, CORE_SHARE * boxes[0].proseSize);
    this.densest = densestBox(blocks) ?? boxes[0];
    const hashes = integers();
    const signatures = integers();
    for (let index = 0; index < blocks.length; index++) {
      hashes[index] = blocks[index].hash;
      signatures[index] = blocks[index].box.block.signature;
    }
    this.texts = new Groups(blocks, hashes, integers);
    this.alike = new Groups(blocks, signatures, integers);
    this.textScores = integers();
    this.sizes = integers();
    this.linkSizes = integers();
    this.proseSizes = integers();
    this.likelySizes = integers();
    this.textScoreSums = integers();
    this.prices = integers();
    this.sumBlocks(scorer);
    const { buffer, byteOffset } = allocate(this.candidates.length * BLOCK_FEATURES * Float32Array.BYTES_PER_ELEMENT);
    this.rows = new Float32Array(buffer, byteOffset, this.candidates.length * BLOCK_FEATURES);
  }

  private sumBlocks(scorer: WordScorer): void {
    const { blocks } = this.outline;
    const { sizes, linkSizes, proseSizes, likelySizes, textScoreSums, prices } = this;
    let pathScores = 0;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      const { box, size, linkSize } = block;
      const textScore = isInMenu(box) ? 0 : Math.round(HUNDREDTHS * scorer.ofText(block.firstText));
      const wordScore = (box.pathScore + textScore) / HUNDREDTHS;
      if (linkSize < size || wordScore >= MENU_SCORE) this.candidates.push(index);
      this.textScores[index] = textScore;
      sizes[index + 1] = sizes[index] + size;
      linkSizes[index + 1] = linkSizes[index] + linkSize;
      proseSizes[index + 1] = proseSizes[index] + proseOf(block);
      likelySizes[index + 1] = likelySizes[index] + size * (0.5 + wordScore / (2 + 2 * Math.abs(wordScore)));
      textScoreSums[index + 1] = textScoreSums[index] + textScore;
      prices[index + 1] = prices[index] + Number(isPrice(block));
      pathScores += (size - linkSize) * box.pathScore;
      if (box.within & Within.Main) this.mainSize += size;
    }
    this.meanPathScore = Math.round(share(pathScores, sizes[blocks.length] - linkSizes[blocks.length])) | 0;
  }

  write(): Float32Array {
    const { rows, textScores } = this;
    const { blocks } = this.outline;
    let at = 0;
    let heading = 0;
    // Of the headings between the headline and the block.
    let headings = 0;
    let worstHeadingScore = 0;
    for (const index of this.candidates) {
      if (blocks[index].box.within & Within.Heading) {
        heading = index;
        if (index > this.clues.headline) {
          headings++;
          worstHeadingScore = Math.min(worstHeadingScore, textScores[index]);
        }
      }
      rows[at++] = textScores[heading];
      rows[at++] = index - heading;
      rows[at++] = headings;
      rows[at++] = worstHeadingScore;
      at = this.writeText(index, at);
      at = this.writeNames(index, at);
      at = this.writePlace(index, at);
      at = this.writeNeighbours(index, at);
      at = this.writeBoxes(index, at);
    }
    return rows;
  }

  ofPage(): Float32Array {
    const { clues } = this;
    const { blocks, boxes } = this.outline;
    const [page] = boxes;
    return Float32Array.of(
      Number(clues.isArticle),
      Number(clues.isSharedAsArticle),
      Number(clues.isProduct),
      Number(clues.isList),
      Number(clues.isThread),
      Number(clues.headline === NONE),
      clues.titleLength,
      share(clues.headline + 1, blocks.length),
      blocks.length,
      this.prices[blocks.length],
      page.proseSize,
      share(page.proseSize, page.size),
      share(page.linkSize, page.size),
      share(page.images, blocks.length),
      share(this.mainSize, page.size),
      share(this.densest.proseSize, page.proseSize),
    );
  }

  /** The block's own text, and the blocks that have the same text or the same look. */
  private writeText(index: number, start: number): number {
    const { rows, texts, alike } = this;
    const { tree, blocks, boxes } = this.outline;
    const block = blocks[index];
    const { size } = block;
    const group = alike.firsts[index];
    let at = start;
    rows[at++] = size;
    rows[at++] = block.linkSize / size;
    rows[at++] = block.commas / size;
    rows[at++] = block.stops;
    rows[at++] = block.digits / size;
    rows[at++] = block.capitals / size;
    rows[at++] = Number(block.endsSentence);
    rows[at++] = size / block.texts;
    rows[at++] = texts.counts[texts.firsts[index]] - 1;
    rows[at++] = Number(texts.ranks[index] > 0);
    rows[at++] = alike.counts[group] - 1;
    rows[at++] = alike.ranks[index];
    rows[at++] = alike.sizes[group] / boxes[0].size;
    rows[at++] = alike.sizes[group] / alike.counts[group];
    const kind = flagsOf(BLOCK_KINDS, tree.tag(block.box.block.id));
    for (let other = 0; other < KINDS; other++) rows[at++] = Number(kind === other);
    return at;
  }

  private writeNames(index: number, start: number): number {
    const { rows } = this;
    const { box } = this.outline.blocks[index];
    const { pathScore } = box;
    let at = start;
    rows[at++] = pathScore + this.textScores[index];
    rows[at++] = this.textScores[index];
    rows[at++] = pathScore - box.block.wider.wider.pathScore;
    rows[at++] = pathScore - box.common.pathScore;
    rows[at++] = pathScore - this.densest.pathScore;
    rows[at++] = pathScore - this.meanPathScore;
    rows[at++] = box.leastScore;
    rows[at++] = box.greatestScore;
    for (let bit = Within.Navigation; bit <= Within.Figure; bit <<= 1) rows[at++] = Number((box.within & bit) !== 0);
    return at;
  }

  private writePlace(index: number, start: number): number {
    const { rows, sizes, proseSizes, densest } = this;
    const { blocks, boxes } = this.outline;
    const { headline } = this.clues;
    const [page] = boxes;
    const { depth, common } = blocks[index].box.block;
    const fromDensest = distanceFrom(densest, index);
    let at = start;
    rows[at++] = sizes[index] / page.size;
    rows[at++] = share(proseSizes[index], page.proseSize);
    rows[at++] = blocks.length - index;
    rows[at++] = Number(index < headline);
    rows[at++] = headline === NONE ? 0 : Math.abs(index - headline);
    rows[at++] = Math.max(sizes[index] - sizes[headline + 1], 0);
    rows[at++] = Math.max(proseSizes[index] - proseSizes[headline + 1], 0);
    rows[at++] = share(common.proseSize, page.proseSize);
    rows[at++] = depth - common.depth;
    rows[at++] = Math.sign(distanceFrom(this.core, index));
    rows[at++] = Number(fromDensest === 0);
    rows[at++] = Math.max(fromDensest, 0);
    rows[at++] = Math.min(fromDensest, 0);
    rows[at++] = depth - densest.depth;
    return at;
  }

  private writeNeighbours(index: number, start: number): number {
    const { rows, sizes, linkSizes, likelySizes, textScoreSums, prices } = this;
    const { blocks } = this.outline;
    let at = start;
    for (let step = -1; step <= 1; step += 2) {
      const other = blocks[Math.min(Math.max(index + step, 0), blocks.length - 1)];
      rows[at++] = other.size;
      rows[at++] = other.linkSize / other.size;
      rows[at++] = Number(other.box.heading !== NONE);
    }
    for (let reach = NEAR; reach <= FAR; reach += FAR - NEAR) {
      const from = Math.max(index - reach, 0);
      const to = Math.min(index + reach + 1, blocks.length);
      const size = sizes[to] - sizes[from];
      rows[at++] = (linkSizes[to] - linkSizes[from]) / size;
      rows[at++] = (likelySizes[to] - likelySizes[from]) / size;
      rows[at++] = textScoreSums[to] - textScoreSums[from];
      rows[at++] = prices[to] - prices[from];
    }
    return at;
  }

  /** The nearest boxes that hold more than the block. */
  private writeBoxes(index: number, start: number): number {
    const { rows, textScores, textScoreSums } = this;
    const { blocks, boxes } = this.outline;
    const [page] = boxes;
    let at = start;
    for (let level = 0, box = blocks[index].box.block.wider; level < LEVELS; level++, box = box.wider) {
      const count = box.stopBlock - box.firstBlock;
      rows[at++] = box.size / page.size;
      rows[at++] = box.linkSize / box.size;
      rows[at++] = box.proseSize / box.size;
      rows[at++] = count;
      rows[at++] = box.images / count;
      rows[at++] = textScores[box.firstBlock];
      rows[at++] = (textScoreSums[box.stopBlock] - textScoreSums[box.firstBlock]) / count;
    }
    return at;
  }
}

const NO_CLUES: Clues = {
  headline: NONE,
  titleLength: 0,
  isArticle: false,
  isSharedAsArticle: false,
  isProduct: false,
  isList: false,
  isThread: false,
};

keepShape(new PageFeatures(IDLE_OUTLINE, NO_CLUES, { weightOf: () => 0 }, ownMemory));
