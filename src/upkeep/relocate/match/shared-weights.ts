import type { Lists } from '../features/store.ts';

/** For each feature value, how much it tells, and whether it is data. */
export interface Rarities {
  rarity: Float64Array;
  isData: boolean[];
}

/**
 * The weight of the features that one piece shares with each piece of the other page. The pieces asked about in a row
 * are mostly of one kind, so only the features in which a piece differs from the last one are added or taken away.
 */
export class SharedWeights {
  readonly inMarkup: Float64Array;
  readonly inData: Float64Array;
  private readonly features: Lists;
  private readonly holders: Lists;
  private readonly rarities: Rarities;
  /** For each feature value, the weight with which it is in the sums, and one more than the last piece that had it. */
  private readonly added: Float64Array;
  private readonly lastPieces: Int32Array;
  private last = 0;

  /** `holders` tell which of the other page's `count` pieces have each of this page's `features`. */
  constructor(features: Lists, holders: Lists, count: number, rarities: Rarities) {
    [this.features, this.holders, this.rarities] = [features, holders, rarities];
    [this.inMarkup, this.inData] = [new Float64Array(count), new Float64Array(count)];
    this.added = new Float64Array(rarities.rarity.length);
    this.lastPieces = new Int32Array(rarities.rarity.length);
  }

  moveTo(piece: number): void {
    const { starts, numbers, weights } = this.features;
    for (let at = starts[piece]; at < starts[piece + 1]; at++) {
      this.lastPieces[numbers[at]] = piece + 1;
      this.reweigh(numbers[at], weights[at]);
    }
    for (let at = starts[this.last]; at < starts[this.last + 1]; at++)
      if (this.lastPieces[numbers[at]] !== piece + 1) this.reweigh(numbers[at], 0);
    this.last = piece;
  }

  private reweigh(value: number, weight: number): void {
    const last = this.added[value];
    if (last === weight) return;
    const { starts, numbers: holders, weights } = this.holders;
    const sums = this.rarities.isData[value] ? this.inData : this.inMarkup;
    const rarity = this.rarities.rarity[value];
    for (let at = starts[value], end = starts[value + 1]; at < end; at++) {
      const own = weights[at];
      // biome-ignore lint/complexity/useMathMinMax: `Math.min` is slower, as it looks out for NaN and -0.
      sums[holders[at]] += rarity * ((own < weight ? own : weight) - (own < last ? own : last));
    }
    this.added[value] = weight;
  }
}
