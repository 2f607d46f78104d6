/** Gives each fact of a topic its number. */
export type Numbering = (topic: string) => (fact: string | number) => number;

/** Lists of weighted numbers, laid end to end. List `n` runs from `starts[n]` to `starts[n + 1]`. */
export interface Lists {
  starts: Int32Array;
  numbers: Int32Array;
  weights: Float64Array;
}

const FIRST_SIZE = 1 << 14;

/** Gathers the facts of one piece after another. A page has some hundred thousand, so they are kept in typed arrays. */
export class FactWriter {
  private readonly starts: Int32Array;
  private numbers = new Int32Array(FIRST_SIZE);
  private weights = new Float64Array(FIRST_SIZE);
  /** For each fact, one more than the last piece that had it. */
  private lastHolders = new Int32Array(FIRST_SIZE);
  private size = 0;
  private piece = 0;

  constructor(pieces: number) {
    this.starts = new Int32Array(pieces + 1);
  }

  /** A fact that the piece has already keeps its weight. */
  add(fact: number, weight: number): void {
    if (fact >= this.lastHolders.length) this.lastHolders = holding(new Int32Array(2 * fact), this.lastHolders);
    if (this.lastHolders[fact] > this.piece) return;
    this.lastHolders[fact] = this.piece + 1;
    if (this.size === this.numbers.length) {
      this.numbers = holding(new Int32Array(2 * this.size), this.numbers);
      this.weights = holding(new Float64Array(2 * this.size), this.weights);
    }
    this.numbers[this.size] = fact;
    this.weights[this.size++] = weight;
  }

  endPiece(): void {
    this.starts[++this.piece] = this.size;
  }

  get lists(): Lists {
    return { starts: this.starts, numbers: this.numbers.subarray(0, this.size), weights: this.weights };
  }
}

function holding<Larger extends Int32Array | Float64Array>(larger: Larger, old: Larger): Larger {
  larger.set(old);
  return larger;
}

/** For each number below `count`, the lists that have it. */
export function inverted({ starts, numbers, weights }: Lists, count: number): Lists {
  const ends = new Int32Array(count + 1);
  for (let at = 0; at < numbers.length; at++) ends[numbers[at] + 1]++;
  for (let number = 0; number < count; number++) ends[number + 1] += ends[number];
  const result = {
    starts: ends.slice(),
    numbers: new Int32Array(numbers.length),
    weights: new Float64Array(numbers.length),
  };
  for (let list = 0; list < starts.length - 1; list++) {
    for (let at = starts[list]; at < starts[list + 1]; at++) {
      const place = ends[numbers[at]]++;
      result.numbers[place] = list;
      result.weights[place] = weights[at];
    }
  }
  return result;
}

export function listAt({ starts, numbers }: Lists, list: number): Int32Array {
  return numbers.subarray(starts[list], starts[list + 1]);
}

export function sizeAt({ starts }: Lists, list: number): number {
  return starts[list + 1] - starts[list];
}
