import { sample } from '../../../base/sample.ts';
import type { Part } from '../../parts.ts';
import { isDivided, isPlainItem, type Piece, valuesIn } from '../features/pieces.ts';
import { DISCOUNTS, LEADS, SCORES, VALUES } from '../weights.ts';
import { type Comparison, likeliest } from './comparison.ts';

/** How alike a new piece is to the nearest of the wanted old pieces, and to the nearest of all other old pieces. */
export interface Scores {
  own: number;
  rival: number;
  /** Whether it is plainly the successor of a wanted piece, or plainly that of another. */
  isRecognised: boolean;
  isTaken: boolean;
}

/** How many pieces are looked at, for the sake of speed. */
const MOST = { models: 6, candidates: 60, rivals: 12 };

/**
 * The pieces of the new page that may be the wanted old ones. A piece that is more like some other old piece, its
 * rival, is that one's successor. So a value that has left the page is not replaced with its neighbour.
 */
export class Candidates {
  /** The old pieces that the part read, and those of them that have features. */
  readonly wanted: Set<Piece>;
  readonly models: Piece[];
  /** Likeliest first, by a few of the models. */
  readonly ranked: Piece[];
  private readonly roughScores: Float32Array;
  private readonly comparison: Comparison;
  private readonly rivals: Piece[];
  /** A record that is left with one value is one piece with it, and so is also like these old values. */
  private readonly recordValues: Set<Piece>;
  private readonly oldRecords: Set<Piece>;
  private readonly parentKinds: Set<number | undefined>;
  private readonly wantedTexts: Set<string>;
  private readonly known = new Map<Piece, Scores>();

  constructor(comparison: Comparison, part: Part, isRival = (_: Piece) => true) {
    const { readings, scopes, parent, holdsRecords, all } = part;
    const { before, after, newTexts } = comparison;
    const wanted = before.piecesAt(readings.map(({ node }) => node));
    this.comparison = comparison;
    this.wanted = new Set(wanted);
    this.wantedTexts = new Set(wanted.map(({ text }) => text).filter(Boolean));
    this.parentKinds = new Set(wanted.map((piece) => piece.parent?.kind));
    this.oldRecords = new Set(parent ? before.piecesAt(readings.map(({ scope }) => scopes[scope])) : []);
    this.models = before.described.filter((piece) => this.wanted.has(piece));
    this.rivals = before.described.filter((piece) => !this.wanted.has(piece) && isRival(piece));
    const surviving = this.models.filter(({ text }) => newTexts.has(text));
    const scores = new Float32Array(after.pieces.length);
    for (const model of new Set([...sample(this.models, MOST.models), ...sample(surviving, MOST.models)])) {
      const own = comparison.scoresOf(model);
      for (let at = 0; at < scores.length; at++) if (own[at] > scores[at]) scores[at] = own[at];
    }
    this.roughScores = scores;
    this.ranked = after.described.filter(({ index }) => scores[index] > 0);
    this.ranked.sort((one, other) => scores[other.index] - scores[one.index]);
    const isWhole = (piece: Piece) => isDivided(piece) && scores[piece.index] >= SCORES.suggestive;
    const mayHaveShrunk = holdsRecords && all && wanted.every(isDivided) && !this.ranked.some(isWhole);
    this.recordValues = new Set(mayHaveShrunk ? wanted.flatMap(valuesIn) : []);
  }

  /** The likeliest allowed piece that no other old piece has a better claim to. Below a `floor`, no claim is looked into. */
  best(isAllowed: (piece: Piece) => boolean, floor = 0): Piece | undefined {
    let examined = 0;
    for (const piece of this.ranked) {
      if (!isAllowed(piece)) continue;
      if (this.roughScores[piece.index] < floor || this.isUnclaimed(piece)) return piece;
      if (++examined === MOST.candidates) break;
    }
    return undefined;
  }

  /** The allowed pieces that reach a share of another's score, likeliest first. */
  near(piece: Piece, share: number, isAllowed: (piece: Piece) => boolean): Piece[] {
    const least = this.roughScores[piece.index] * share;
    const found = this.ranked.filter((other) => this.roughScores[other.index] >= least && isAllowed(other));
    return found.slice(0, 3 * this.wanted.size + MOST.candidates);
  }

  scoresOf(piece: Piece): Scores {
    const known = this.known.get(piece);
    if (known) return known;
    const scores = this.comparison.scoresOf(piece);
    const mayBeShrunk = this.recordValues.size > 0 && piece.elements.length > 1 && isPlainItem(piece);
    const models = mayBeShrunk ? [...this.models, ...this.recordValues] : this.models;
    const own = models.reduce((most, { index }) => Math.max(most, scores[index]), 0);
    const rivals = likeliest(this.rivals, scores, MOST.rivals);
    let rival = 0;
    for (const old of rivals.filter((one) => !mayBeShrunk || !this.recordValues.has(one))) {
      const score = scores[old.index];
      if (score <= Math.max(rival, scores[rivals[0].index] * SCORES.suggestive)) break;
      // Looking into a claim takes time, and this one fails even in full.
      const isBeaten = own >= SCORES.recognised && own > LEADS.clear * score;
      rival = Math.max(rival, isBeaten ? score : score * this.discountFor(old, piece, score));
    }
    const isRecognised = own > LEADS.clear * rival && (own >= SCORES.recognised || this.hasOldText(piece));
    const isTaken = rival > LEADS.clear * own && rival >= SCORES.recognised;
    return this.known.set(piece, { own, rival, isRecognised, isTaken }).get(piece) as Scores;
  }

  isUnclaimed(piece: Piece): boolean {
    const { own, rival } = this.scoresOf(piece);
    return own > rival;
  }

  /** Whether it is recognised, and no other new piece is as like the old one that it is most like. */
  isHeir(piece: Piece): boolean {
    const [model] = likeliest(this.models, this.comparison.scoresOf(piece), 1);
    return this.scoresOf(piece).isRecognised && this.comparison.successorOf(model) === piece;
  }

  hasOldText({ text }: { text: string }): boolean {
    return text.length >= VALUES.shortestTelling && this.wantedTexts.has(text);
  }

  /** The share of its score with which a rival claims a new piece. */
  private discountFor(old: Piece, piece: Piece, score: number): number {
    if (this.hasShrunkTo(old, piece)) return 0;
    if (this.hasOldText(piece)) return score >= SCORES.recognised ? DISCOUNTS.rivalCopy : 0;
    const share = this.wantedTexts.has(old.text) ? DISCOUNTS.rivalCopy : 1;
    return this.isMatchedElsewhere(old, piece, score) ? share * DISCOUNTS.rivalMatchedElsewhere : share;
  }

  /** What held a wanted piece becomes one piece with it when all else in it goes, or is reduced to a label. */
  private hasShrunkTo(old: Piece, now: Piece): boolean {
    const wasParent = this.parentKinds.has(old.kind) && isDivided(old);
    if (isDivided(now)) return wasParent && now.children.length === 1 && /[:：]$/.test(now.children[0].text);
    return this.oldRecords.has(old) || (now.elements.length > 1 && wasParent);
  }

  private isMatchedElsewhere(old: Piece, piece: Piece, score: number): boolean {
    const { comparison } = this;
    if (old.text.length >= VALUES.shortestTelling && old.text !== piece.text && comparison.newTexts.has(old.text))
      return true;
    const successor = (score * LEADS.better < 1 && comparison.successorOf(old)) || piece;
    return (
      (successor.kind !== piece.kind || (!isDivided(old) && !isPlainItem(old))) &&
      comparison.scoresOf(old)[successor.index] > score * LEADS.better
    );
  }
}
