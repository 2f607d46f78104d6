// A neural network with one small hidden layer.
import { FEATURES } from './features.ts';

export const UNITS = 12;

/** Brings a feature between -1 and 1, so that no page, however odd, takes the network far from what it has seen. */
export const squash = (value: number, scale: number) => value / (Math.abs(value) + scale);

export class Network {
  private readonly scales: Float64Array;
  private readonly inputs: Float64Array;
  private readonly biases: Float64Array;
  private readonly outputs: Float64Array;

  /** A row for each feature has its scale and its weight in each unit. Then come the units' biases, and their weights and bias in the output. */
  constructor(rows: number[][]) {
    const features = rows.slice(0, FEATURES);
    this.scales = Float64Array.from(features, ([scale]) => scale);
    this.inputs = Float64Array.from(features.flatMap((row) => row.slice(1)));
    this.biases = Float64Array.from(rows[FEATURES]);
    this.outputs = Float64Array.from(rows[FEATURES + 1]);
  }

  /** How likely the block with this row of features is to be content. */
  score(rows: Float32Array, row: number): number {
    const { scales, inputs, biases, outputs } = this;
    // The units are written out, so that their sums stay in registers.
    let sum0 = biases[0];
    let sum1 = biases[1];
    let sum2 = biases[2];
    let sum3 = biases[3];
    let sum4 = biases[4];
    let sum5 = biases[5];
    let sum6 = biases[6];
    let sum7 = biases[7];
    let sum8 = biases[8];
    let sum9 = biases[9];
    let sum10 = biases[10];
    let sum11 = biases[11];
    for (let feature = 0; feature < FEATURES; feature++) {
      const value = rows[row * FEATURES + feature];
      if (value === 0) continue;
      const input = squash(value, scales[feature]);
      const at = feature * UNITS;
      sum0 += input * inputs[at];
      sum1 += input * inputs[at + 1];
      sum2 += input * inputs[at + 2];
      sum3 += input * inputs[at + 3];
      sum4 += input * inputs[at + 4];
      sum5 += input * inputs[at + 5];
      sum6 += input * inputs[at + 6];
      sum7 += input * inputs[at + 7];
      sum8 += input * inputs[at + 8];
      sum9 += input * inputs[at + 9];
      sum10 += input * inputs[at + 10];
      sum11 += input * inputs[at + 11];
    }
    const sums = [sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7, sum8, sum9, sum10, sum11];
    let odds = outputs[UNITS];
    for (let unit = 0; unit < UNITS; unit++) if (sums[unit] > 0) odds += sums[unit] * outputs[unit];
    return 1 / (1 + Math.exp(-odds));
  }
}
