import type { Lists } from './facts.ts';

/** A sum below this is what rounding has left of facts that were taken away again. */
export const ROUNDING_ERROR = 1e-9;

/**
 * The worth of the facts that one piece shares with each piece of the other version. The pieces asked about in a row
 * are mostly of one kind, so only the facts in which a piece differs from the last one are added or taken away.
 */
export class SharedSums {
  readonly inMarkup: Float64Array;
  readonly inData: Float64Array;
  private readonly facts: Lists;
  private readonly holders: Lists;
  private readonly worths: Float64Array;
  private readonly lapses: Float64Array;
  /** The weight with which each fact is in the sums. */
  private readonly added: Float64Array;
  /** For each fact, one more than the last piece that had it. */
  private readonly lastHolders: Int32Array;
  private from = 0;
  private to = 0;

  /** `facts` are those of this version's pieces; `holders` tell which of the other's `count` pieces have each. */
  constructor(facts: Lists, holders: Lists, count: number, worths: Float64Array, lapses: Float64Array) {
    this.inMarkup = new Float64Array(count);
    this.inData = new Float64Array(count);
    this.facts = facts;
    this.holders = holders;
    this.worths = worths;
    this.lapses = lapses;
    this.added = new Float64Array(worths.length);
    this.lastHolders = new Int32Array(worths.length);
  }

  turnTo(piece: number): void {
    const { starts, numbers, weights } = this.facts;
    for (let at = starts[piece]; at < starts[piece + 1]; at++) {
      this.lastHolders[numbers[at]] = piece + 1;
      if (this.added[numbers[at]] !== weights[at]) this.reweigh(numbers[at], weights[at]);
    }
    for (let at = this.from; at < this.to; at++)
      if (this.lastHolders[numbers[at]] !== piece + 1) this.reweigh(numbers[at], 0);
    this.from = starts[piece];
    this.to = starts[piece + 1];
  }

  private reweigh(fact: number, weight: number): void {
    const { starts, numbers: holders, weights } = this.holders;
    const sums = this.lapses[fact] === 1 ? this.inMarkup : this.inData;
    const worth = this.worths[fact];
    const last = this.added[fact];
    for (let at = starts[fact], end = starts[fact + 1]; at < end; at++) {
      const own = weights[at];
      // biome-ignore lint/complexity/useMathMinMax: `Math.min` is slower, as it looks out for NaN and -0.
      sums[holders[at]] += worth * ((own < weight ? own : weight) - (own < last ? own : last));
    }
    this.added[fact] = weight;
  }
}
