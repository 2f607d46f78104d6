// Boosted decision trees. Each is complete, so its nodes need no links: the children of node n are 2n + 1 and 2n + 2.
import { FEATURES } from './features.ts';

export const DEPTH = 5;
export const SPLITS = 2 ** DEPTH - 1;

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

  /** Adds to the log-odds of each row of features that its block is content. */
  addTo(sums: Float32Array, rows: Float32Array, hopeless: number): void {
    const { features, thresholds, leaves } = this;
    const open = new Int32Array(sums.length);
    let count = 0;
    for (let block = 0; block < sums.length; block++) if (sums[block] > hopeless) open[count++] = block;
    // Tree by tree, as the processor can then work on several rows at once.
    for (let tree = 0; tree < this.count; tree++) {
      const first = tree * SPLITS;
      const firstLeaf = first + tree - SPLITS;
      let left = 0;
      for (let at = 0; at < count; at++) {
        const block = open[at];
        const row = Math.imul(block, FEATURES);
        let node = 0;
        for (let level = 0; level < DEPTH; level++) {
          const split = (first + node) | 0;
          node = ((node << 1) + 1 + +(rows[(row + features[split]) | 0] > thresholds[split])) | 0;
        }
        const sum = sums[block] + leaves[(firstLeaf + node) | 0];
        sums[block] = sum;
        open[left] = block;
        left = (left + +(sum > hopeless)) | 0;
      }
      count = left;
    }
  }
}
