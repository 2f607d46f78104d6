// Scores blocks in two rounds: each by itself and its place, then again beside the scores of those around it.
import { withBorrowedMemory } from '../../base/memory.ts';
import { addContextFeatures, FEATURES, pageFeatures, WORD_SCORE } from './features.ts';
import { Forest } from './forest.ts';
import type { Outline } from './outline.ts';
import { WordWeights } from './words.ts';

/** As text, which costs nothing until it is used. A line has a word and its weight, or a tree. */
export interface Weights {
  words: string;
  firstRound: string;
  secondRound: string;
}

/** Log-odds from which later trees do not bring a block back. Most blocks are menu items, and stop early. */
const HOPELESS = -3.8;
/** The share of the first round's log-odds that the second starts from. */
const CARRIED = 0.7;
const MOST_FOR_WORDS = 0.5;

const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
const forestOf = (text: string) => new Forest(linesOf(text).map((line) => line.map(Number)));

export class Model {
  private readonly words: WordWeights;
  private readonly firstRound: Forest;
  private readonly secondRound: Forest;

  constructor({ words, firstRound, secondRound }: Weights) {
    this.words = new WordWeights(linesOf(words).map(([word, weight]) => [word, Number(weight)]));
    this.firstRound = forestOf(firstRound);
    this.secondRound = forestOf(secondRound);
  }

  /** For each block, how likely it is to be content. */
  score(outline: Outline, headline: number): Float32Array {
    return withBorrowedMemory((allocate) => {
      const rows = pageFeatures(outline, headline, this.words, allocate);
      const sums = runFirstRound(this.firstRound, outline, rows);
      this.secondRound.addTo(sums, rows, HOPELESS * CARRIED);
      return probabilities(sums);
    });
  }
}

/** Completes the rows, and gives the log-odds from which the second round starts. */
export function runFirstRound(forest: Forest, outline: Outline, rows: Float32Array): Float32Array {
  const sums = startingOdds(rows);
  forest.addTo(sums, rows, HOPELESS);
  addContextFeatures(outline, probabilities(sums), rows);
  for (let block = 0; block < sums.length; block++) sums[block] *= CARRIED;
  return sums;
}

/** The first round starts from what the words say, so that they count on kinds of page that the trees have not seen. */
export function startingOdds(rows: Float32Array): Float32Array {
  const sums = new Float32Array(rows.length / FEATURES);
  for (let block = 0; block < sums.length; block++) {
    const score = rows[block * FEATURES + WORD_SCORE];
    sums[block] =
      score === Number.NEGATIVE_INFINITY ? score : Math.min(Math.max(score, HOPELESS + 0.5), MOST_FOR_WORDS);
  }
  return sums;
}

function probabilities(sums: Float32Array): Float32Array {
  const scores = new Float32Array(sums.length);
  for (let block = 0; block < sums.length; block++) scores[block] = 1 / (1 + Math.exp(-sums[block]));
  return scores;
}

const STEPS = 100;

/** The least score to keep, for the best F1 that the scores let one expect. So a page with text always has content. */
export function cutoffFor({ blocks }: Outline, scores: Float32Array): number {
  const sizes = new Float64Array(STEPS + 1);
  const masses = new Float64Array(STEPS + 1);
  let total = 0;
  for (let index = 0; index < blocks.length; index++) {
    const step = Math.floor(scores[index] * STEPS);
    sizes[step] += blocks[index].size;
    masses[step] += blocks[index].size * scores[index];
    total += blocks[index].size * scores[index];
  }
  let best = { step: 0, f1: 0 };
  for (let step = STEPS, size = 0, mass = 0; step >= 0; step--) {
    size += sizes[step];
    mass += masses[step];
    if (mass / (size + total) > best.f1) best = { step, f1: mass / (size + total) };
  }
  return best.step / STEPS;
}
