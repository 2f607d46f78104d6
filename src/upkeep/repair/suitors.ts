import { sample } from '../selectors/search.ts';
import type { Comparison } from './comparison.ts';

/** How alike a new piece is to the nearest of the wanted old pieces, and to the nearest of all other old pieces. */
export interface Claim {
  own: number;
  other: number;
}

/** A shorter value, such as "0" or "Yes", may be the same by chance. */
export const SHORTEST_TELLING_TEXT = 5;
const MODELS = 6;
const MOST_EXAMINED = 60;
/** A piece this much like an old one is that one, even if the wanted piece had the same text. */
export const RECOGNISED = 0.55;
/** Another copy of the wanted text has only this share of its claim, so that equal copies do not cancel out. */
const COPY_SHARE = 0.75;
/** An old piece that lives on elsewhere has only this share of its claim to another. */
const SETTLED_SHARE = 0.7;

/**
 * The pieces of the new page that may be the wanted old ones. A piece that is more like some other old piece is
 * that one's successor, and no candidate. So a value that has left the page is not replaced with its neighbour.
 */
export class Suitors {
  private readonly comparison: Comparison;
  readonly wanted: Set<number>;
  /** The old records around them. A record with one value left is one piece with it, and so has no claim. */
  private readonly records: Set<number>;
  private readonly wantedTexts: Set<string>;
  private readonly newTexts: Set<string>;
  private readonly scores: Float32Array;
  private readonly ranked: number[];
  private readonly isEligible: (piece: number) => boolean;
  private readonly claims = new Map<number, Claim>();

  constructor(
    comparison: Comparison,
    wanted: number[],
    isEligible: (piece: number) => boolean,
    records: number[] = [],
  ) {
    const { before, after } = comparison;
    this.comparison = comparison;
    this.isEligible = isEligible;
    this.wanted = new Set(wanted);
    this.records = new Set(records);
    this.wantedTexts = new Set(wanted.map((piece) => before.pieces[piece].text).filter(Boolean));
    this.scores = new Float32Array(after.pieces.length);
    this.newTexts = new Set(after.pieces.map(({ text }) => text));
    const described = wanted.filter((piece) => before.isDescribed(piece));
    const surviving = described.filter((piece) => this.newTexts.has(before.pieces[piece].text));
    for (const model of new Set([...sample(described, MODELS), ...sample(surviving, MODELS)])) {
      const likeness = comparison.likeness(before, model);
      this.scores = this.scores.map((score, piece) => Math.max(score, likeness[piece]));
    }
    this.ranked = [...this.scores.keys()]
      .filter((piece) => this.scores[piece] > 0)
      .sort((one, other) => this.scores[other] - this.scores[one]);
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

  /** The pieces that reach a share of another's score, likeliest first. */
  nearly(piece: number, share: number): number[] {
    const near = this.ranked.filter(
      (other) => this.scores[other] >= this.scores[piece] * share && this.isEligible(other),
    );
    const { after } = this.comparison;
    const known = near.slice(0, 3 * this.wanted.size + MOST_EXAMINED);
    const kinds = new Set(known.map((other) => after.kinds[other]));
    const isLater = (other: number) =>
      !after.isDescribed(other) && kinds.has(after.kinds[other]) && this.isEligible(other);
    return [...known, ...[...after.pieces.keys()].filter(isLater)];
  }

  claim(piece: number): Claim {
    let claim = this.claims.get(piece);
    if (claim === undefined) {
      const { before, after } = this.comparison;
      const likeness = this.comparison.likeness(after, piece);
      const isSingle = after.pieces[piece].children.every((child) => after.outline.length(child.elements[0]) === 0);
      const { text } = after.pieces[piece];
      const hasOldValue = text.length >= SHORTEST_TELLING_TEXT && this.wantedTexts.has(text);
      claim = { own: 0, other: 0 };
      for (let old = 0; old < likeness.length; old++) {
        const score = likeness[old];
        if (this.wanted.has(old)) claim.own = Math.max(claim.own, score);
        else if (score <= claim.other || (isSingle && this.records.has(old))) continue;
        else if (!hasOldValue && !this.wantedTexts.has(before.pieces[old].text))
          claim.other = Math.max(claim.other, this.livesOn(old, piece) ? score * SETTLED_SHARE : score);
        else if (score >= RECOGNISED) claim.other = Math.max(claim.other, score * COPY_SHARE);
      }
      this.claims.set(piece, claim);
    }
    return claim;
  }

  /** Whether an old piece's text is still on the page, but not in this new piece. */
  private livesOn(old: number, piece: number): boolean {
    const { before, after } = this.comparison;
    const { text } = before.pieces[old];
    return text.length >= SHORTEST_TELLING_TEXT && text !== after.pieces[piece].text && this.newTexts.has(text);
  }

  isFree(piece: number): boolean {
    const { own, other } = this.claim(piece);
    return own > other;
  }
}
