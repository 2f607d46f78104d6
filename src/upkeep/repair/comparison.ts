// How alike the pieces of two versions of a page are.
import { NONE } from '../../tree/layout.ts';
import type { Outline } from '../outline.ts';
import { lastingClasses } from '../selectors/peers.ts';
import { anchorsWithin } from './anchors.ts';
import { agreement, type Build, buildOf } from './build.ts';
import { type Piece, piecesOf } from './pieces.ts';
import { describer } from './traits.ts';

/** A fact that only one version has anywhere says little: the redesign has swept it away, or brought it in. */
const ONE_SIDED_SHARE = 0.12;
/** The same data speaks for two pieces more than different data speaks against them. */
const DATA_TOPICS = new Set(['text', 'word', 'label', 'value', 'holds']);
const DATA_LAPSE = 0.3;

/** So many pieces of one kind are described. */
const MOST_DESCRIBED = 150;

/** Gives each fact of a topic its number. */
type Numbering = (topic: string) => (fact: string | number) => number;

/** One version of the page. Facts are numbers, which both versions share. */
export class Version {
  readonly outline: Outline;
  readonly pieces: Piece[];
  readonly builds: Build[] = [];
  /** The pieces that have facts, in order. */
  readonly described: number[] = [];
  /** For each piece, its facts and their weights in turn. */
  readonly facts: number[][] = [];
  /** For each fact, the pieces that have it and its weights in turn. */
  readonly holders: number[][] = [];
  /** The weight of all that is known of each piece. */
  totals: number[] = [];
  /** Pieces have the same number here if they and all around them have the same tags and classes. */
  readonly kinds: number[] = [];
  /** For each piece, how many siblings of its kind come before it. */
  readonly twinRanks: number[] = [];
  /** For each element, the number of its piece. */
  private readonly numbers: Int32Array;

  constructor(outline: Outline, pieces: Piece[], anchors: Map<Piece, number[]>, numbering: Numbering) {
    this.outline = outline;
    this.pieces = pieces;
    this.numbers = new Int32Array(outline.paths.length).fill(NONE);
    this.sortIntoKinds();
    const describe = describer(outline, anchors);
    const counts: number[] = [];
    for (const [index, piece] of pieces.entries()) {
      const own: number[] = [];
      this.facts.push(own);
      counts[this.kinds[index]] = (counts[this.kinds[index]] ?? 0) + 1;
      if (counts[this.kinds[index]] > MOST_DESCRIBED) continue;
      this.described.push(index);
      this.builds[index] = buildOf(outline, piece);
      describe(piece, (topic, weight, facts) => {
        const numberOf = numbering(topic);
        for (const fact of facts) {
          if (fact === '') continue;
          const number = numberOf(fact);
          while (this.holders.length <= number) this.holders.push([]);
          const holders = this.holders[number];
          if (holders.length > 0 && holders[holders.length - 2] === index) continue;
          holders.push(index, weight / facts.length);
          own.push(number, weight / facts.length);
        }
      });
    }
  }

  /** The later pieces of a long list are known only by their kind. */
  isDescribed(piece: number): boolean {
    return this.facts[piece].length > 0;
  }

  private sortIntoKinds(): void {
    const { outline } = this;
    const kindNumbers = new Map<string, number>();
    const latest: { parent: Piece | undefined; rank: number }[] = [];
    for (const [index, { elements, parent, length }] of this.pieces.entries()) {
      for (const element of elements) this.numbers[element] = index;
      const [outer] = elements;
      const parentKind = parent && this.kinds[this.pieceAt(parent.elements[0]) as number];
      const markup = `${parentKind} ${outline.name(outer)}.${lastingClasses(outline, outer)} ${length > 0}`;
      if (!kindNumbers.has(markup)) kindNumbers.set(markup, kindNumbers.size);
      const kind = kindNumbers.get(markup) as number;
      latest[kind] = { parent, rank: parent && latest[kind]?.parent === parent ? latest[kind].rank + 1 : 0 };
      this.kinds.push(kind);
      this.twinRanks.push(latest[kind].rank);
    }
  }

  /** The number of the piece that a node belongs to. */
  pieceAt(node: number): number | undefined {
    const piece = node === NONE ? NONE : this.numbers[this.outline.elementOf(node)];
    return piece === NONE ? undefined : piece;
  }
}

interface Match {
  piece: number;
  score: number;
}

export class Comparison {
  readonly before: Version;
  readonly after: Version;
  readonly newTexts: Set<string>;
  /** How much each fact tells: the rarer, the more. */
  private readonly worths: number[] = [];
  /** The share of its worth that each fact counts against two pieces of which only one has it. */
  private readonly lapses: number[] = [];
  private readonly successors = new Map<number, Match>();

  /** `records` are those of the new version that are to be kept apart from their content. */
  constructor(before: Outline, after: Outline, records?: ReadonlySet<number>) {
    const topics = new Map<string, ReturnType<Numbering>>();
    const numbering: Numbering = (topic) =>
      topics.get(topic) ?? (topics.set(topic, this.numbersFor(topic)).get(topic) as ReturnType<Numbering>);
    const [old, now] = [piecesOf(before), piecesOf(after, records)];
    const anchors = anchorsWithin(old, now);
    this.before = new Version(before, old, anchors, numbering);
    this.after = new Version(after, now, anchors, numbering);
    this.newTexts = new Set(now.map(({ text }) => text));
    const size = Math.max(this.before.pieces.length, this.after.pieces.length);
    for (let fact = 0; fact < this.lapses.length; fact++) {
      const [was, is] = [this.before.holders[fact]?.length ?? 0, this.after.holders[fact]?.length ?? 0];
      const rarity = Math.log(1 + (2 * size) / Math.max(was, is)) / Math.log(1 + size);
      this.worths.push(was > 0 && is > 0 ? rarity : rarity * ONE_SIDED_SHARE);
    }
    for (const version of [this.before, this.after]) version.totals = version.facts.map((facts) => this.total(facts));
  }

  /** How alike, from 0 to 1, a piece of one version is to each piece of the other. */
  likeness(from: Version, piece: number): Float32Array {
    const to = from === this.before ? this.after : this.before;
    const [shared, spared] = [new Float32Array(to.pieces.length), new Float32Array(to.pieces.length)];
    const [facts, { text }] = [from.facts[piece], from.pieces[piece]];
    for (let at = 0; at < facts.length; at += 2) {
      const holders = to.holders[facts[at]] ?? [];
      const [worth, lapse, weight] = [this.worths[facts[at]], this.lapses[facts[at]], facts[at + 1]];
      for (let next = 0; next < holders.length; next += 2) {
        const common = worth * Math.min(weight, holders[next + 1]);
        shared[holders[next]] += common;
        spared[holders[next]] += common * lapse;
      }
    }
    for (const other of to.described) {
      if (shared[other] === 0) continue;
      shared[other] /= shared[other] + from.totals[piece] + to.totals[other] - 2 * spared[other];
      const kept = agreement(from.builds[piece], to.builds[other]);
      if (kept < 1 && (text === '' || text !== to.pieces[other].text)) shared[other] *= kept;
    }
    return shared;
  }

  /** The new piece that is most like an old one. */
  successorOf(old: number): Match {
    let best = this.successors.get(old);
    if (best === undefined) {
      const likeness = this.likeness(this.before, old);
      best = { piece: 0, score: 0 };
      for (const piece of this.after.described) {
        if (likeness[piece] > best.score) best = { piece, score: likeness[piece] };
      }
      this.successors.set(old, best);
    }
    return best;
  }

  private numbersFor(topic: string): ReturnType<Numbering> {
    const numbers = new Map<string | number, number>();
    const lapse = DATA_TOPICS.has(topic) ? DATA_LAPSE : 1;
    return (fact) => {
      let number = numbers.get(fact);
      if (number === undefined) {
        number = this.lapses.push(lapse) - 1;
        numbers.set(fact, number);
      }
      return number;
    };
  }

  private total(facts: number[]): number {
    let sum = 0;
    for (let at = 0; at < facts.length; at += 2) sum += this.worths[facts[at]] * this.lapses[facts[at]] * facts[at + 1];
    return sum;
  }
}
