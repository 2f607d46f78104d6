// A neural network with one small hidden layer. Its inputs are the features of a block, then those of its page.
import { BLOCK_FEATURES, PAGE_FEATURES } from './features.ts';

export const UNITS = 8;
export const INPUTS = BLOCK_FEATURES + PAGE_FEATURES;
/** An input has its scale, and then its weight in each unit. */
const STRIDE = 1 + UNITS;

/** Brings a feature between -1 and 1, so that no page, however odd, takes the network far from what it has seen. */
export const squash = (value: number, scale: number) => value / (Math.abs(value) + scale);
const rectify = (sum: number) => Math.max(sum, 0);

export class Network {
  private readonly inputs: Float64Array;
  private readonly biases: Float64Array;
  private readonly outputs: Float64Array;

  /** After a row for each input come the units' biases, and their weights in the output with its bias. */
  constructor(rows: number[][]) {
    this.inputs = Float64Array.from(rows.slice(0, INPUTS).flat());
    this.biases = Float64Array.from(rows[INPUTS]);
    this.outputs = Float64Array.from(rows[INPUTS + 1]);
  }

  /** What the units start from for each block of a page. */
  startsFor(pageRow: Float32Array): Float64Array {
    const starts = this.biases.slice();
    for (let feature = 0; feature < PAGE_FEATURES; feature++) {
      const at = (BLOCK_FEATURES + feature) * STRIDE;
      const input = squash(pageRow[feature], this.inputs[at]);
      for (let unit = 0; unit < UNITS; unit++) starts[unit] += input * this.inputs[at + 1 + unit];
    }
    return starts;
  }

  /** How likely the block with this row of features is to be content. */
  score(starts: Float64Array, rows: Float32Array, row: number): number {
    const { inputs, outputs } = this;
    // The units are written out, so that their sums stay in registers.
    let sum0 = starts[0];
    let sum1 = starts[1];
    let sum2 = starts[2];
    let sum3 = starts[3];
    let sum4 = starts[4];
    let sum5 = starts[5];
    let sum6 = starts[6];
    let sum7 = starts[7];
    const first = Math.imul(row, BLOCK_FEATURES);
    for (let feature = 0, at = 0; feature < BLOCK_FEATURES; feature++, at = (at + STRIDE) | 0) {
      const input = squash(rows[(first + feature) | 0], inputs[at]);
      sum0 += input * inputs[(at + 1) | 0];
      sum1 += input * inputs[(at + 2) | 0];
      sum2 += input * inputs[(at + 3) | 0];
      sum3 += input * inputs[(at + 4) | 0];
      sum4 += input * inputs[(at + 5) | 0];
      sum5 += input * inputs[(at + 6) | 0];
      sum6 += input * inputs[(at + 7) | 0];
      sum7 += input * inputs[(at + 8) | 0];
    }
    const odds =
      rectify(sum0) * outputs[0] +
      rectify(sum1) * outputs[1] +
      rectify(sum2) * outputs[2] +
      rectify(sum3) * outputs[3] +
      rectify(sum4) * outputs[4] +
      rectify(sum5) * outputs[5] +
      rectify(sum6) * outputs[6] +
      rectify(sum7) * outputs[7] +
      outputs[UNITS];
    return 1 / (1 + Math.exp(-odds));
  }
}
