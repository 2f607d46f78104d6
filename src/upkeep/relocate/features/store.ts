// A page has some hundred thousand feature values, so they are numbered and kept in flat arrays.
import { FEATURE_WEIGHTS, type Feature } from '../weights.ts';

type Value = string | number;
const FIRST_CAPACITY = 4096;

/** Lists of weighted numbers, laid end to end. List `n` runs from `starts[n]` to `starts[n + 1]`. */
export interface Lists {
  starts: Int32Array;
  numbers: Int32Array;
  weights: Float64Array;
}

/** Gathers the features of one piece after another, for one page and then the other, which share the numbering. */
export class FeatureStore {
  /** For each number, the feature that it is a value of. */
  readonly features: Feature[] = [];
  private readonly tables = new Map(
    Object.entries(FEATURE_WEIGHTS).map(([name, weight]) => [name, { weight, known: new Map<Value, number>() }]),
  );
  /** For each number, the last piece that had it. */
  private readonly lastPieces: number[] = [];
  private piece = 0;
  private starts = [0];
  private numbers = new Int32Array(FIRST_CAPACITY);
  private weights = new Float64Array(FIRST_CAPACITY);
  size = 0;

  /** An empty text is no value. One that the piece has already keeps its weight. */
  add(feature: Feature, value: Value, share = 1): void {
    if (value === '') return;
    const { weight, known } = this.tables.get(feature) as { weight: number; known: Map<Value, number> };
    let number = known.get(value);
    if (number === undefined) {
      number = this.features.push(feature) - 1;
      known.set(value, number);
    } else if (this.lastPieces[number] === this.piece) return;
    this.lastPieces[number] = this.piece;
    this.push(number, weight * share);
  }

  addAll(feature: Feature, values: readonly Value[], share = 1): void {
    for (let at = 0; at < values.length; at++) this.add(feature, values[at], share / values.length);
  }

  /** Adds an amount on two coarse scales that overlap, so that near amounts share at least one value. */
  addRoughly(feature: Feature, amount: number): void {
    this.add(feature, 2 * Math.floor(amount), 0.5);
    this.add(feature, 2 * Math.round(amount) + 1, 0.5);
  }

  /** Adds again what was added between two sizes. */
  repeat(from: number, to: number): void {
    for (let at = from; at < to; at++) this.push(this.numbers[at], this.weights[at]);
  }

  private push(number: number, weight: number): void {
    if (this.size === this.numbers.length) {
      const { numbers, weights, size } = this;
      [this.numbers, this.weights] = [new Int32Array(4 * size), new Float64Array(4 * size)];
      this.numbers.set(numbers);
      this.weights.set(weights);
    }
    this.numbers[this.size] = number;
    this.weights[this.size++] = weight;
  }

  endPiece(): void {
    this.piece++;
    this.starts.push(this.size);
  }

  /** Gives the features of each piece of the page. */
  endPage(): Lists {
    const { starts, numbers, weights, size } = this;
    [this.starts, this.size] = [[0], 0];
    return { starts: new Int32Array(starts), numbers: numbers.slice(0, size), weights: weights.slice(0, size) };
  }
}

/** For each number below `count`, the lists that have it. */
export function inverted({ starts, numbers, weights }: Lists, count: number): Lists {
  const ends = new Int32Array(count + 1);
  for (let at = 0; at < numbers.length; at++) ends[numbers[at] + 1]++;
  for (let number = 0; number < count; number++) ends[number + 1] += ends[number];
  const result = { starts: ends.slice(), numbers: numbers.slice(), weights: weights.slice() };
  for (let list = 0; list < starts.length - 1; list++) {
    for (let at = starts[list]; at < starts[list + 1]; at++) {
      const place = ends[numbers[at]]++;
      result.numbers[place] = list;
      result.weights[place] = weights[at];
    }
  }
  return result;
}

export const listAt = ({ starts, numbers }: Lists, list: number) => numbers.subarray(starts[list], starts[list + 1]);
export const sizeAt = ({ starts }: Lists, list: number) => starts[list + 1] - starts[list];
