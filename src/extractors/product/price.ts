// Checks the prices that a page declares against those that it shows.
import type { ShownPrice } from '../../infer/prices.ts';
import type { Offer } from './declared.ts';
import { settleRoles } from './roles.ts';
import { withTax } from './tax.ts';

export interface Pricing {
  price: number | null;
  regularPrice: number | null;
  /** The offer and the shown price that give it, where there is one. */
  offer: Offer | undefined;
  shown: ShownPrice | undefined;
}

/** What it adds to the score of a shown price that a source declares it too. */
const AGREEMENT = 3;
/** The least scores of a shown price: with nothing declared, and to overrule what is declared. */
const [PLAUSIBLE, CONVINCING] = [0, 2.5];
/** A struck-out amount that scores this much less than the same one elsewhere is another product's. */
const FAR_WORSE = 1.5;
/** How many blocks may part a price from the former one. */
const NEAR = 3;

export function pricingOf(given: Offer[], prices: ShownPrice[]): Pricing {
  settleRoles(prices, given);
  const offers = withTax(given, prices);
  const offersByPrice = new Map(offers.toReversed().map((offer) => [offer.price, offer]));
  const declared = offers.find(({ price }) => price !== null);
  // A page may state its former price twice, and strike out only one.
  const struckOut = prices.filter(({ isFormer, score }) => isFormer && score > PLAUSIBLE);
  const former = new Map(struckOut.sort((a, b) => a.score - b.score).map(({ amount, score }) => [amount, score]));
  const scoreOf = ({ score, amount }: ShownPrice) =>
    score +
    ((former.get(amount) ?? Number.NEGATIVE_INFINITY) > score - FAR_WORSE
      ? -1
      : amount === declared?.price
        ? AGREEMENT + 0.5
        : offersByPrice.has(amount)
          ? AGREEMENT
          : 0);
  let best: ShownPrice | undefined;
  for (const price of prices)
    if (!price.isFormer && (best === undefined || scoreOf(price) > scoreOf(best))) best = price;
  const isConfirmed = best !== undefined && offersByPrice.has(best.amount);
  const least = declared === undefined || isConfirmed || former.has(declared.price as number) ? PLAUSIBLE : CONVINCING;
  const shown = best !== undefined && scoreOf(best) > least ? best : undefined;
  const price = shown?.amount ?? declared?.price ?? null;
  const offer = (price !== null && offersByPrice.get(price)) || offers[0];
  const isBeside = (other: ShownPrice) => shown !== undefined && Math.abs(other.block - shown.block) <= NEAR;
  const isHigher = (amount: number | null | undefined) => price !== null && (amount ?? 0) > price;
  const struck = prices.find((other) => other.isFormer && isBeside(other) && isHigher(other.amount));
  const stated = offers.find((one) => one.price === price && isHigher(one.regularPrice));
  return { price, regularPrice: struck?.amount ?? stated?.regularPrice ?? null, offer, shown };
}
