// Boosted decision trees. Each is oblivious: it asks the same question at all nodes of a level, so the answers are the
// bits of a leaf's number, and none waits for another.
import { FEATURES } from './features.ts';

export const DEPTH = 6;
const LEAVES = 2 ** DEPTH;

export class Forest {
  private readonly count: number;
  private readonly features: Uint8Array;
  private readonly thresholds: Float32Array;
  private readonly leaves: Float32Array;

  /** Each tree is the features of its levels, then their thresholds, then its leaves. */
  constructor(trees: number[][]) {
    this.count = trees.length;
    this.features = Uint8Array.from(trees.flatMap((tree) => tree.slice(0, DEPTH)));
    this.thresholds = Float32Array.from(trees.flatMap((tree) => tree.slice(DEPTH, 2 * DEPTH)));
    this.leaves = Float32Array.from(trees.flatMap((tree) => tree.slice(2 * DEPTH)));
  }

  /** Adds to the log-odds of each row of features that its block is content. */
  addTo(sums: Float32Array, rows: Float32Array, hopeless: number): void {
    const open = new Int32Array(sums.length);
    let count = 0;
    for (let block = 0; block < sums.length; block++) if (sums[block] > hopeless) open[count++] = block;
    for (let tree = 0; tree < this.count; tree++) count = this.addTree(tree, open, count, sums, rows, hopeless);
  }

  /** For the first `count` blocks of `open`. Keeps those there that are not hopeless, and gives their number. */
  private addTree(
    tree: number,
    open: Int32Array,
    count: number,
    sums: Float32Array,
    rows: Float32Array,
    hopeless: number,
  ): number {
    const { features, thresholds, leaves } = this;
    const first = tree * DEPTH;
    const firstLeaf = tree * LEAVES;
    // The levels are written out, so that their questions stay in registers.
    const feature0 = features[first];
    const feature1 = features[first + 1];
    const feature2 = features[first + 2];
    const feature3 = features[first + 3];
    const feature4 = features[first + 4];
    const feature5 = features[first + 5];
    const threshold0 = thresholds[first];
    const threshold1 = thresholds[first + 1];
    const threshold2 = thresholds[first + 2];
    const threshold3 = thresholds[first + 3];
    const threshold4 = thresholds[first + 4];
    const threshold5 = thresholds[first + 5];
    let left = 0;
    for (let at = 0; at < count; at++) {
      const block = open[at];
      const row = Math.imul(block, FEATURES);
      const leaf =
        (+(rows[(row + feature0) | 0] > threshold0) << 5) |
        (+(rows[(row + feature1) | 0] > threshold1) << 4) |
        (+(rows[(row + feature2) | 0] > threshold2) << 3) |
        (+(rows[(row + feature3) | 0] > threshold3) << 2) |
        (+(rows[(row + feature4) | 0] > threshold4) << 1) |
        +(rows[(row + feature5) | 0] > threshold5);
      const sum = sums[block] + leaves[(firstLeaf + leaf) | 0];
      sums[block] = sum;
      open[left] = block;
      left = (left + +(sum > hopeless)) | 0;
    }
    return left;
  }
}
