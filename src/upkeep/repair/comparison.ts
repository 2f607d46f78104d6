// How alike the pieces of two versions of a page are.
import type { Outline } from '../outline.ts';
import { sample, shareOf } from '../sample.ts';
import { anchorsWithin } from './anchors.ts';
import { agreement } from './build.ts';
import { piecesOf } from './pieces.ts';
import { type Numbering, Version } from './version.ts';

/** A fact that only one version has anywhere says little: the redesign has swept it away, or brought it in. */
const ONE_SIDED_SHARE = 0.12;
/** The same data speaks for two pieces more than different data speaks against them. */
const DATA_TOPICS = new Set(['text', 'word', 'label', 'value', 'holds']);
const DATA_LAPSE = 0.3;
const NAMING_TOPICS = new Set(['meaning', 'key', 'role', 'label']);
/** A page is rebuilt if over this share of its pieces reach this score with no old one. */
const NOVEL = { score: 0.35, share: 0.3, sampled: 30 };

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

  /** Whether much of the new page is like nothing on the old one. An element may then be taken for another by chance. */
  get isRebuilt(): boolean {
    const isNovel = (piece: number) => this.likeness(this.after, piece).every((score) => score < NOVEL.score);
    const texts = () => this.after.described.filter((piece) => this.after.pieces[piece].length > 0);
    this.rebuilt ??= shareOf(sample(texts(), NOVEL.sampled), isNovel) > NOVEL.share;
    return this.rebuilt;
  }

  /** Whether an old and a new piece agree on what they are, and not only on how they look and where they stand. */
  shareIdentity(old: number, now: number): boolean {
    const namingOf = (facts: number[]) => facts.filter((fact, at) => at % 2 === 0 && this.naming.has(fact));
    const own = namingOf(this.after.facts[now]);
    return namingOf(this.before.facts[old]).some((fact) => own.includes(fact));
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
        if (NAMING_TOPICS.has(topic)) this.naming.add(number);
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
