// How alike the pieces of two versions of a page are.
import type { Outline } from '../outline.ts';
import { sample, shareOf } from '../sample.ts';
import { anchorsWithin } from './anchors.ts';
import { agreement } from './build.ts';
import { inverted, type Lists, listAt, type Numbering, sizeAt } from './facts.ts';
import { piecesOf } from './pieces.ts';
import { Version } from './version.ts';

/** A fact that only one version has anywhere says little: the redesign has swept it away, or brought it in. */
const ONE_SIDED_SHARE = 0.12;
/** The same data speaks for two pieces more than different data speaks against them. */
const DATA_TOPICS = new Set(['text', 'word', 'label', 'value', 'holds']);
const DATA_LAPSE = 0.3;
const NAMING_TOPICS = new Set(['meaning', 'key', 'role', 'label']);
/** A page is rebuilt if over this share of its pieces reach this score with no old one. */
const NOVEL = { score: 0.35, share: 0.3, sampled: 30 };
const MOST_KEPT_SCORES = 8_000_000;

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
  /** The facts that say what a piece is. */
  private readonly naming = new Set<number>();
  /** For each fact, the pieces that have it. */
  private readonly oldHolders: Lists;
  private readonly newHolders: Lists;
  /** Room to add up the shared facts of markup, and those of data. */
  private readonly sums: Float64Array[];
  /** The fields of a record ask about the same pieces. */
  private readonly likenesses = new Map<number, Float32Array>();
  private rebuilt: boolean | undefined;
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
    this.oldHolders = inverted(this.before.facts, this.lapses.length);
    this.newHolders = inverted(this.after.facts, this.lapses.length);
    for (let fact = 0; fact < this.lapses.length; fact++) {
      const [was, is] = [sizeAt(this.oldHolders, fact), sizeAt(this.newHolders, fact)];
      const rarity = Math.log(1 + size / Math.max(was, is)) / Math.log(1 + size);
      this.worths.push(was > 0 && is > 0 ? rarity : rarity * ONE_SIDED_SHARE);
    }
    for (const version of [this.before, this.after])
      version.totals = version.pieces.map((_, piece) => this.total(version.facts, piece));
    this.sums = [new Float64Array(size), new Float64Array(size)];
  }

  /** How alike, from 0 to 1, a piece of one version is to each piece of the other. The result is shared: do not change it. */
  likeness(from: Version, piece: number): Float32Array {
    const key = from === this.before ? piece : ~piece;
    let scores = this.likenesses.get(key);
    if (scores === undefined) {
      scores = this.compare(from, piece);
      if (this.likenesses.size * scores.length < MOST_KEPT_SCORES) this.likenesses.set(key, scores);
    }
    return scores;
  }

  private compare(from: Version, piece: number): Float32Array {
    const to = from === this.before ? this.after : this.before;
    const [inMarkup, inData] = this.sums;
    this.addUp(from.facts, piece, to === this.after ? this.newHolders : this.oldHolders);
    const scores = new Float32Array(to.pieces.length);
    const { text } = from.pieces[piece];
    const [total, build] = [from.totals[piece], from.builds[piece]];
    for (let at = 0; at < to.described.length; at++) {
      const other = to.described[at];
      const shared = inMarkup[other] + inData[other];
      if (shared === 0) continue;
      const spared = inMarkup[other] + inData[other] * DATA_LAPSE;
      const kept = agreement(build, to.builds[other]);
      const share = kept < 1 && (text === '' || text !== to.pieces[other].text) ? kept : 1;
      scores[other] = (share * shared) / (shared + total + to.totals[other] - 2 * spared);
    }
    return scores;
  }

  /** Fills `sums` with the worth of the facts that each piece of the other version shares with this one. */
  private addUp(facts: Lists, piece: number, { starts, numbers: holders, weights }: Lists): void {
    for (const sums of this.sums) sums.fill(0);
    for (let at = facts.starts[piece]; at < facts.starts[piece + 1]; at++) {
      const fact = facts.numbers[at];
      const weight = facts.weights[at];
      const worth = this.worths[fact];
      const sums = this.sums[this.lapses[fact] === 1 ? 0 : 1];
      for (let next = starts[fact], end = starts[fact + 1]; next < end; next++) {
        // `Math.min` is slower, as it looks out for NaN and -0.
        if (weights[next] < weight) sums[holders[next]] += worth * weights[next];
        else sums[holders[next]] += worth * weight;
      }
    }
  }

  /** Whether much of the new page is like nothing on the old one. An element may then be taken for another by chance. */
  get isRebuilt(): boolean {
    const isNovel = (piece: number) => this.likeness(this.after, piece).every((score) => score < NOVEL.score);
    const texts = () => this.after.described.filter((piece) => this.after.pieces[piece].length > 0);
    this.rebuilt ??= shareOf(sample(texts(), NOVEL.sampled), isNovel) > NOVEL.share;
    return this.rebuilt;
  }

  /** Whether an old and a new piece agree on what they are, and not only on how they look and where they stand. */
  shareIdentity(old: number, now: number): boolean {
    const own = listAt(this.after.facts, now);
    return listAt(this.before.facts, old).some((fact) => this.naming.has(fact) && own.includes(fact));
  }

  /** The new piece that is most like an old one. */
  successorOf(old: number): Match {
    let best = this.successors.get(old);
    if (best === undefined) {
      const likeness = this.likeness(this.before, old);
      const [piece = 0] = likeliest(this.after.described, likeness, 1);
      best = { piece, score: likeness[piece] ?? 0 };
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
        if (NAMING_TOPICS.has(topic)) this.naming.add(number);
      }
      return number;
    };
  }

  private total({ starts, numbers, weights }: Lists, piece: number): number {
    let sum = 0;
    for (let at = starts[piece]; at < starts[piece + 1]; at++)
      sum += this.worths[numbers[at]] * this.lapses[numbers[at]] * weights[at];
    return sum;
  }
}

/** The `count` pieces with the highest scores above 0, highest first. */
export function likeliest(pieces: readonly number[], scores: Float32Array, count: number): number[] {
  const found: number[] = [];
  let bar = 0;
  for (let at = 0; at < pieces.length; at++) {
    const score = scores[pieces[at]];
    if (score <= bar) continue;
    let place = Math.min(found.length, count - 1);
    for (; place > 0 && scores[found[place - 1]] < score; place--) found[place] = found[place - 1];
    found[place] = pieces[at];
    if (found.length === count) bar = scores[found[count - 1]];
  }
  return found;
}
