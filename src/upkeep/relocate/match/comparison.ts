// Stage 2, match: how alike the pieces of two versions of a page are. Rare features weigh most.
import { sample, shareOf } from '../../../base/sample.ts';
import type { Outline } from '../../../infer/selectors/outline.ts';
import { IndexedPage } from '../features/indexed-page.ts';
import { isDivided, type Piece, piecesOf, setAnchors } from '../features/pieces.ts';
import { FeatureStore, inverted, listAt, sizeAt } from '../features/store.ts';
import { DISCOUNTS, FEATURE_GROUPS, type Feature, SCORES, UNIQUE_BOOST, VALUES } from '../weights.ts';
import { type Rarities, SharedWeights } from './shared-weights.ts';

/** A page is rebuilt if over this share of its texts are like no old piece. */
const REBUILT = { share: 0.3, sampled: 30 };
const MOST_KEPT_SCORES = 8_000_000;
/** Most pairs of pieces share less than this of their features, and get no score. */
const NEGLIGIBLE = 0.08;

interface Side {
  page: IndexedPage;
  shared: SharedWeights;
  /** For each piece, the weight of all its features, and the logarithm of its length. */
  totals: Float64Array;
  sizes: Float64Array;
}

export class Comparison {
  readonly before: IndexedPage;
  readonly after: IndexedPage;
  readonly newTexts: Set<string>;
  private readonly features: Feature[];
  private readonly rarity: Float64Array;
  private readonly sides: Side[];
  private readonly knownScores = new Map<Piece, Float32Array>();
  private readonly successors = new Map<Piece, Piece | undefined>();
  private rebuilt: boolean | undefined;

  /** `records` are those of the new version that are to be kept apart from their content. */
  constructor(before: Outline, after: Outline, records?: ReadonlySet<number>) {
    const store = new FeatureStore();
    const [old, now] = [piecesOf(before), piecesOf(after, records)];
    setAnchors(old, now);
    this.before = new IndexedPage(before, old, store);
    this.after = new IndexedPage(after, now, store);
    this.newTexts = new Set(now.map(({ text }) => text));
    this.features = store.features;
    const pages = [this.before, this.after];
    const holders = pages.map(({ features }) => inverted(features, this.features.length));
    const count = Math.max(old.length, now.length);
    // A redesign may move a class from a value to the box around it.
    const identifies = (value: number) =>
      FEATURE_GROUPS.identifying.has(this.features[value]) &&
      isDivided(old[listAt(holders[0], value)[0]]) === isDivided(now[listAt(holders[1], value)[0]]);
    this.rarity = new Float64Array(this.features.length).map((_, value) => {
      const [was, is] = [sizeAt(holders[0], value), sizeAt(holders[1], value)];
      const share =
        was === 1 && is === 1 && identifies(value) ? UNIQUE_BOOST : was > 0 && is > 0 ? 1 : DISCOUNTS.oneSided;
      return (share * Math.log(1 + count / Math.max(was, is))) / Math.log(1 + count);
    });
    const rarities = { rarity: this.rarity, isData: this.features.map((feature) => FEATURE_GROUPS.data.has(feature)) };
    this.sides = pages.map((page, at) => ({
      page,
      shared: new SharedWeights(page.features, holders[1 - at], pages[1 - at].pieces.length, rarities),
      totals: totalsOf(page, rarities),
      sizes: Float64Array.from(page.pieces, ({ length }) => Math.log2(length + VALUES.lengthSlack)),
    }));
  }

  /** How alike, from 0 to 1, a piece of one version is to each piece of the other. Do not change the result. */
  scoresOf(piece: Piece): Float32Array {
    const known = this.knownScores.get(piece);
    if (known) return known;
    const [from, to] = this.before.pieces[piece.index] === piece ? this.sides : this.sides.toReversed();
    from.shared.moveTo(piece.index);
    const { inMarkup, inData } = from.shared;
    const [{ totals, sizes }, { pieces }] = [to, to.page];
    const scores = new Float32Array(pieces.length);
    const [total, size] = [from.totals[piece.index], from.sizes[piece.index]];
    for (let at = 0; at < scores.length; at++) {
      const shared = inMarkup[at] + inData[at];
      if (shared <= NEGLIGIBLE * total || shared <= NEGLIGIBLE * totals[at]) continue;
      const common = inMarkup[at] + inData[at] * DISCOUNTS.differentData;
      const share = formDiscount(piece, pieces[at], Math.abs(size - sizes[at]));
      scores[at] = (share * shared) / (shared + total + totals[at] - 2 * common);
    }
    if (this.knownScores.size * scores.length < MOST_KEPT_SCORES) this.knownScores.set(piece, scores);
    return scores;
  }

  /** The new piece that is most like an old one. */
  successorOf(old: Piece): Piece | undefined {
    if (!this.successors.has(old)) this.successors.set(old, likeliest(this.after.described, this.scoresOf(old), 1)[0]);
    return this.successors.get(old);
  }

  /** Whether much of the new page is like nothing on the old one. An element may then be taken for another by chance. */
  get isRebuilt(): boolean {
    const isNovel = (piece: Piece) => this.scoresOf(piece).every((score) => score < SCORES.beyondChance);
    const texts = () => this.after.described.filter(({ length }) => length > 0);
    this.rebuilt ??= shareOf(sample(texts(), REBUILT.sampled), isNovel) > REBUILT.share;
    return this.rebuilt;
  }

  /** Whether an old and a new piece agree on what they are, or on something that no other piece has. */
  share(what: 'name' | 'identity', old: Piece, now: Piece): boolean {
    const own = listAt(this.after.features, now.index);
    const counts = (value: number) =>
      what === 'name' ? FEATURE_GROUPS.naming.has(this.features[value]) : this.rarity[value] > 1;
    return listAt(this.before.features, old.index).some((value) => counts(value) && own.includes(value));
  }
}

function totalsOf({ pieces, features: { starts, numbers, weights } }: IndexedPage, { rarity, isData }: Rarities) {
  const totals = new Float64Array(pieces.length);
  for (let piece = 0; piece < totals.length; piece++) {
    for (let at = starts[piece]; at < starts[piece + 1]; at++)
      totals[piece] += rarity[numbers[at]] * weights[at] * (isData[numbers[at]] ? DISCOUNTS.differentData : 1);
  }
  return totals;
}

/** Pieces that differ in use, in length or in how they hold their text are unlike, whatever is around them. */
function formDiscount(one: Piece, other: Piece, doublings: number): number {
  if (one.use !== other.use) return DISCOUNTS.otherUse;
  if (one.length === other.length && one.text === other.text) return 1;
  if (one.length === 0 || other.length === 0) return one.length === other.length ? 1 : DISCOUNTS.emptyAndFilled;
  const { least, freeDoublings, perDoubling } = DISCOUNTS.otherLength;
  const share = Math.max(least, 1 - perDoubling * Math.max(0, doublings - freeDoublings));
  const isOpposite = Math.abs(one.lengthInChildren / one.length - other.lengthInChildren / other.length) === 1;
  return isOpposite ? share * DISCOUNTS.textAndContainer : share;
}

/** The `count` pieces with the highest scores above 0, highest first. */
export function likeliest(pieces: readonly Piece[], scores: Float32Array, count: number): Piece[] {
  const found: Piece[] = [];
  let bar = 0;
  for (const piece of pieces) {
    const score = scores[piece.index];
    if (score <= bar) continue;
    let place = Math.min(found.length, count - 1);
    for (; place > 0 && scores[found[place - 1].index] < score; place--) found[place] = found[place - 1];
    found[place] = piece;
    if (found.length === count) bar = scores[found[count - 1].index];
  }
  return found;
}
