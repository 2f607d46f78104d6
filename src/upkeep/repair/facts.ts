type Fact = string | number;

/** Gives each fact of each topic its number. Both versions of a page share one. */
export class Numbering {
  /** For each number, the topic of its fact. */
  readonly topics: string[] = [];
  private readonly known = new Map<string, Map<Fact, number>>();

  numberOf(topic: string, fact: Fact): number {
    const numbers = this.known.get(topic);
    return numbers?.get(fact) ?? this.add(topic, fact, numbers);
  }

  private add(topic: string, fact: Fact, numbers = new Map<Fact, number>()): number {
    this.known.set(topic, numbers.set(fact, this.topics.length));
    return this.topics.push(topic) - 1;
  }
}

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
  private readonly numbering: Numbering;
  /** How many facts have been written. */
  size = 0;
  private piece = 0;

  constructor(pieces: number, numbering: Numbering) {
    this.starts = new Int32Array(pieces + 1);
    this.numbering = numbering;
  }

  /** An empty text is no fact. One that the piece has already keeps its weight. */
  note(topic: string, weight: number, fact: Fact): void {
    if (fact === '') return;
    const number = this.numbering.numberOf(topic, fact);
    if (number >= this.lastHolders.length) this.lastHolders = holding(new Int32Array(2 * number), this.lastHolders);
    if (this.lastHolders[number] > this.piece) return;
    this.lastHolders[number] = this.piece + 1;
    if (this.size === this.numbers.length) this.grow();
    this.numbers[this.size] = number;
    this.weights[this.size++] = weight;
  }

  /** The facts share the weight. */
  noteAll(topic: string, weight: number, facts: readonly Fact[]): void {
    for (let at = 0; at < facts.length; at++) this.note(topic, weight / facts.length, facts[at]);
  }

  /** Notes an amount on two coarse scales that overlap, so that near amounts share at least one mark. */
  noteRoughly(topic: string, weight: number, amount: number): void {
    this.note(topic, weight / 2, 2 * Math.floor(amount));
    this.note(topic, weight / 2, 2 * Math.round(amount) + 1);
  }

  /** Writes again what was written between two sizes, on topics that the piece has no other facts on. */
  repeat(from: number, to: number): void {
    if (this.size + to - from > this.numbers.length) this.grow();
    this.numbers.copyWithin(this.size, from, to);
    this.weights.copyWithin(this.size, from, to);
    this.size += to - from;
  }

  private grow(): void {
    this.numbers = holding(new Int32Array(2 * this.numbers.length), this.numbers);
    this.weights = holding(new Float64Array(2 * this.weights.length), this.weights);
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
