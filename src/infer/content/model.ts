// Scores blocks in two steps: weights of words, and a network that sees their sums among the other features.
import { withBorrowedMemory } from '../../base/memory.ts';
import { type Clues, pageFeatures } from './features.ts';
import { Network } from './network.ts';
import type { Outline } from './outline.ts';
import { WordWeights } from './words.ts';

/** As text, which costs nothing until it is used. A line has a word and its weight, or a row of the network. */
export interface Weights {
  words: string;
  network: string;
}

const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(' '));

export class Model {
  private readonly words: WordWeights;
  private readonly network: Network;

  constructor({ words, network }: Weights) {
    this.words = new WordWeights(linesOf(words).map(([word, weight]) => [word, Number(weight)]));
    this.network = new Network(linesOf(network).map((line) => line.map(Number)));
  }

  /** For each block, how likely it is to be content. */
  score(outline: Outline, clues: Clues): Float32Array {
    return withBorrowedMemory((allocate) => {
      const { candidates, rows, pageRow } = pageFeatures(outline, clues, this.words, allocate);
      const starts = this.network.startsFor(pageRow);
      const scores = new Float32Array(outline.blocks.length);
      for (let row = 0; row < candidates.length; row++) scores[candidates[row]] = this.network.score(starts, rows, row);
      return scores;
    });
  }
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
