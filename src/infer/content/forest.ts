// Boosted decision trees. Each is complete, so its nodes need no links: the children of node n are 2n + 1 and 2n + 2.
import { FEATURES } from './features.ts';

export const DEPTH = 5;
export const SPLITS = 2 ** DEPTH - 1;
/** Beyond this, later trees never bring a block back. Most of a page's blocks are menu items, and stop early. */
const HOPELESS = -4.5;

export class Forest {
  private readonly count: number;
  private readonly features: Uint8Array;
  private readonly thresholds: Float32Array;
  private readonly leaves: Float32Array;

  /** Each tree is the features of its splits, then their thresholds, then its leaves. */
  constructor(trees: number[][]) {
    this.count = trees.length;
    this.features = Uint8Array.from(trees.flatMap((tree) => tree.slice(0, SPLITS)));
    this.thresholds = Float32Array.from(trees.flatMap((tree) => tree.slice(SPLITS, 2 * SPLITS)));
    this.leaves = Float32Array.from(trees.flatMap((tree) => tree.slice(2 * SPLITS)));
  }

  /** For each row of features, how likely its block is to be content. */
  score(rows: Float32Array): Float32Array {
    const { features, thresholds, leaves } = this;
    const sums = new Float32Array(rows.length / FEATURES);
    const open = Int32Array.from(sums.keys());
    // Tree by tree, as the processor can then work on several rows at once.
    for (let tree = 0, count = open.length; tree < this.count; tree++) {
      const first = tree * SPLITS;
      let left = 0;
      for (let at = 0; at < count; at++) {
        const block = open[at];
        const row = block * FEATURES;
        let node = 0;
        for (let level = 0; level < DEPTH; level++) {
          node = 2 * node + 1 + +(rows[row + features[first + node]] > thresholds[first + node]);
        }
        const sum = sums[block] + leaves[first + tree + node - SPLITS];
        sums[block] = sum;
        open[left] = block;
        left += +(sum > HOPELESS);
      }
      count = left;
    }
    return sums.map((sum) => 1 / (1 + Math.exp(-sum)));
  }
}
