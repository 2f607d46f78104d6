import { sample } from '../../base/sample.ts';
import { NONE } from '../../tree/layout.ts';
import type { Part } from '../parts.ts';
import { type Comparison, likeliest } from './comparison.ts';
import { isDivided } from './pieces.ts';
import { SHORTEST_TELLING_TEXT } from './values.ts';

/** How alike a new piece is to the nearest of the wanted old pieces, and to the nearest of all other old pieces. */
export interface Claim {
  own: number;
  other: number;
}

interface Limits {
  /** Whether a new piece may be a candidate. */
  isEligible?(piece: number): boolean;
  /** Whether another old piece may claim one. */
  isRival?(old: number): boolean;
}

/** Of a long list, the start tells all that its end would. */
const MOST_HOLDERS = 300;
const MODELS = 6;
const MOST_EXAMINED = 60;
/** A piece this much like an old one is that one, even if the wanted piece had the same text. */
export const RECOGNISED = 0.55;
/** Another copy of the wanted text has only this share of its claim, so that equal copies do not cancel out. */
const COPY_SHARE = 0.75;
/** An old piece that lives on elsewhere has only this share of its claim to another. */
const SETTLED_SHARE = 0.7;
/** It does so if it is this many times more like some other new piece. */
const SETTLING_LEAD = 1.25;
const MOST_RIVALS = 12;
/** An old piece with this share of the best one's likeness is no rival. */
const WEAKEST_RIVAL = 0.4;

/**
 * The pieces of the new page that may be the wanted old ones. A piece that is more like some other old piece is
 * that one's successor, and no candidate. So a value that has left the page is not replaced with its neighbour.
 */
export class Suitors {
  private readonly comparison: Comparison;
  readonly wanted: Set<number>;
  /** The described old pieces: those that are wanted, and the rest. */
  readonly models: number[];
  private readonly unwanted: number[];
  /** The old records that had them, and the kinds of the old pieces right around them. */
  private readonly records: Set<number>;
  private readonly holderKinds: Set<number>;
  private readonly wantedTexts: Set<string>;
  private readonly scores: Float32Array;
  private readonly ranked: number[];
  private readonly isEligible: (piece: number) => boolean;
  private readonly isRival: (old: number) => boolean;
  private readonly claims = new Map<number, Claim>();

  constructor(comparison: Comparison, { readings, scopes, parent }: Part, limits: Limits = {}) {
    const { before, after } = comparison;
    const pieceAt = (node = NONE) => before.pieceAt(node) ?? [];
    const first = readings.slice(0, MOST_HOLDERS);
    const wanted = readings.flatMap(({ node }) => pieceAt(node));
    this.comparison = comparison;
    this.isEligible = limits.isEligible ?? (() => true);
    this.isRival = limits.isRival ?? (() => true);
    this.wanted = new Set(wanted);
    this.records = new Set(parent ? first.flatMap(({ scope }) => pieceAt(scopes[scope])) : []);
    const holders = wanted.slice(0, MOST_HOLDERS).flatMap((piece) => pieceAt(before.pieces[piece].parent?.elements[0]));
    this.holderKinds = new Set(holders.map((piece) => before.kinds[piece]));
    this.wantedTexts = new Set(wanted.map((piece) => before.pieces[piece].text).filter(Boolean));
    this.scores = new Float32Array(after.pieces.length);
    this.models = before.described.filter((piece) => this.wanted.has(piece));
    this.unwanted = before.described.filter((piece) => !this.wanted.has(piece));
    const surviving = this.models.filter((piece) => comparison.newTexts.has(before.pieces[piece].text));
    for (const model of new Set([...sample(this.models, MODELS), ...sample(surviving, MODELS)]))
      raiseTo(this.scores, comparison.likeness(before, model));
    const { scores } = this;
    this.ranked = after.described
      .filter((piece) => scores[piece] > 0)
      .sort((one, other) => scores[other] - scores[one]);
  }

  /** The likeliest piece that no other old piece has a better claim to. */
  best(isAllowed: (piece: number) => boolean = () => true): number | undefined {
    let examined = 0;
    for (const piece of this.ranked) {
      if (!this.isEligible(piece) || !isAllowed(piece)) continue;
      if (this.isFree(piece)) return piece;
      if (++examined === MOST_EXAMINED) break;
    }
    return undefined;
  }

  /** The pieces that reach a share of another's score, likeliest first, and those of their kinds `among` others. */
  nearly(piece: number, share: number, among: Iterable<number>): number[] {
    const { kinds } = this.comparison.after;
    const known = this.ranked
      .filter((other) => this.scores[other] >= this.scores[piece] * share && this.isEligible(other))
      .slice(0, 3 * this.wanted.size + MOST_EXAMINED);
    const knownKinds = new Set(known.map((other) => kinds[other]));
    const alike = [...among].filter((other) => knownKinds.has(kinds[other]) && this.isEligible(other));
    return [...new Set([...known, ...alike])];
  }

  claim(piece: number): Claim {
    let claim = this.claims.get(piece);
    if (claim === undefined) {
      const likeness = this.comparison.likeness(this.comparison.after, piece);
      claim = { own: 0, other: 0 };
      for (const old of this.models) claim.own = Math.max(claim.own, likeness[old]);
      const rivals = likeliest(this.unwanted, likeness, MOST_RIVALS);
      for (const old of rivals) {
        if (likeness[old] <= Math.max(claim.other, likeness[rivals[0]] * WEAKEST_RIVAL)) break;
        claim.other = Math.max(claim.other, likeness[old] * this.strengthOf(old, piece, likeness[old]));
      }
      this.claims.set(piece, claim);
    }
    return claim;
  }

  hasOldText(piece: number): boolean {
    const { text } = this.comparison.after.pieces[piece];
    return text.length >= SHORTEST_TELLING_TEXT && this.wantedTexts.has(text);
  }

  /** The share of its likeness with which another old piece claims a new one. */
  private strengthOf(old: number, piece: number, score: number): number {
    const { before } = this.comparison;
    if (!this.isRival(old) || this.hasShrunk(old, piece)) return 0;
    if (this.hasOldText(piece)) return score >= RECOGNISED ? COPY_SHARE : 0;
    const share = this.wantedTexts.has(before.pieces[old].text) ? COPY_SHARE : 1;
    return this.livesOn(old, piece, score) ? share * SETTLED_SHARE : share;
  }

  /** What held a wanted piece becomes one piece with it when all else in it goes, or is reduced to a label. */
  private hasShrunk(old: number, piece: number): boolean {
    const now = this.comparison.after.pieces[piece];
    const { kinds, pieces } = this.comparison.before;
    const isHolder = this.holderKinds.has(kinds[old]) && isDivided(pieces[old]);
    if (isDivided(now)) return isHolder && now.children.length === 1 && /[:：]$/.test(now.children[0].text);
    return this.records.has(old) || (now.elements.length > 1 && isHolder);
  }

  /** Whether an old piece has gone on as some other new piece than this one. */
  private livesOn(old: number, piece: number, score: number): boolean {
    const { before, after } = this.comparison;
    const { text } = before.pieces[old];
    if (text.length >= SHORTEST_TELLING_TEXT && text !== after.pieces[piece].text && this.comparison.newTexts.has(text))
      return true;
    const successor = this.comparison.successorOf(old);
    return successor.score > score * SETTLING_LEAD && after.kinds[successor.piece] !== after.kinds[piece];
  }

  isFree(piece: number): boolean {
    const { own, other } = this.claim(piece);
    return own > other;
  }
}

function raiseTo(scores: Float32Array, others: Float32Array): void {
  for (let piece = 0; piece < scores.length; piece++) if (others[piece] > scores[piece]) scores[piece] = others[piece];
}
