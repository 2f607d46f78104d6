// How alike the pieces of two versions of a page are.

import { sample, shareOf } from '../../base/sample.ts';
import type { Outline } from '../../infer/selectors/outline.ts';
import { NONE } from '../../tree/layout.ts';
import { anchorsWithin } from './anchors.ts';
import { agreement } from './build.ts';
import { inverted, type Lists, listAt, Numbering, sizeAt } from './facts.ts';
import { piecesOf } from './pieces.ts';
import { ROUNDING_ERROR, SharedSums } from './shared-sums.ts';
import { Version } from './version.ts';

/** A fact that only one version has anywhere says little: the redesign has swept it away, or brought it in. */
const ONE_SIDED_SHARE = 0.12;
/** The same data speaks for two pieces more than different data speaks against them. */
const DATA_TOPICS = new Set(['text', 'word', 'label', 'value', 'holds']);
const DATA_LAPSE = 0.3;
/** These say what a piece is. */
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
  private readonly worths: Float64Array;
  /** The share of its worth that each fact counts against two pieces of which only one has it. */
  private readonly lapses: Float64Array;
  /** For each fact, its topic. */
  private readonly topics: string[];
  private readonly oldSums: SharedSums;
  private readonly newSums: SharedSums;
  /** The fields of a record ask about the same pieces. */
  private readonly likenesses = new Map<number, Float32Array>();
  private rebuilt: boolean | undefined;
  private readonly successors = new Map<number, Match>();

  /** `records` are those of the new version that are to be kept apart from their content. */
  constructor(before: Outline, after: Outline, records?: ReadonlySet<number>) {
    const numbering = new Numbering();
    const [old, now] = [piecesOf(before), piecesOf(after, records)];
    const anchors = anchorsWithin(old, now);
    this.before = new Version(before, old, anchors, numbering);
    this.after = new Version(after, now, anchors, numbering);
    this.newTexts = new Set(now.map(({ text }) => text));
    const size = Math.max(this.before.pieces.length, this.after.pieces.length);
    this.topics = numbering.topics;
    const oldHolders = inverted(this.before.facts, this.topics.length);
    const newHolders = inverted(this.after.facts, this.topics.length);
    this.worths = new Float64Array(this.topics.length);
    this.lapses = new Float64Array(this.topics.length);
    this.weighFacts(size, oldHolders, newHolders);
    for (const version of [this.before, this.after]) this.addUpTotals(version);
    this.oldSums = new SharedSums(this.before.facts, newHolders, now.length, this.worths, this.lapses);
    this.newSums = new SharedSums(this.after.facts, oldHolders, old.length, this.worths, this.lapses);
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
    const sums = from === this.before ? this.oldSums : this.newSums;
    sums.turnTo(piece);
    const { inMarkup, inData } = sums;
    const scores = new Float32Array(to.pieces.length);
    const text = from.texts[piece];
    const total = from.totals[piece];
    const build = from.builds[piece];
    const { described, texts, totals, builds } = to;
    for (let at = 0; at < described.length; at++) {
      const other = described[at];
      const shared = inMarkup[other] + inData[other];
      if (shared < ROUNDING_ERROR) continue;
      const spared = inMarkup[other] + inData[other] * DATA_LAPSE;
      const share = text !== NONE && text === texts[other] ? 1 : agreement(build, builds[other]);
      scores[other] = (share * shared) / (shared + total + totals[other] - 2 * spared);
    }
    return scores;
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
    return listAt(this.before.facts, old).some((fact) => NAMING_TOPICS.has(this.topics[fact]) && own.includes(fact));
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

  private weighFacts(pieces: number, oldHolders: Lists, newHolders: Lists): void {
    for (let fact = 0; fact < this.topics.length; fact++) {
      const was = sizeAt(oldHolders, fact);
      const is = sizeAt(newHolders, fact);
      const rarity = Math.log(1 + pieces / Math.max(was, is)) / Math.log(1 + pieces);
      this.worths[fact] = was > 0 && is > 0 ? rarity : rarity * ONE_SIDED_SHARE;
      this.lapses[fact] = DATA_TOPICS.has(this.topics[fact]) ? DATA_LAPSE : 1;
    }
  }

  private addUpTotals({ facts: { starts, numbers, weights }, totals }: Version): void {
    const { worths, lapses } = this;
    for (let piece = 0; piece < totals.length; piece++) {
      for (let at = starts[piece]; at < starts[piece + 1]; at++)
        totals[piece] += worths[numbers[at]] * lapses[numbers[at]] * weights[at];
    }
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
