// What an amount means can depend on which others the offer has.
import { isOtherAmount, isUnitPrice } from '../../infer/price-words.ts';
import { OTHER_AMOUNT_COST, type ShownPrice } from '../../infer/prices.ts';
import { favourTaxed, isBeforeTax } from '../../infer/tax.ts';
import type { Offer } from './declared.ts';

/** How many blocks may part a reduced price from the former one, and how many other amounts. */
const [NEAR, NEIGHBOURS] = [3, 3];
/** By how much a reduced price may score less than the regular one. */
const CLOSE_SCORES = 1.2;
/** The least score of an amount that may well be the product's price. */
const LIKELY = 1;

export function settleRoles(prices: ShownPrice[], offers: Offer[]): void {
  const isPayable = ({ isFormer, isRepeated, line }: ShownPrice) => !isFormer && !isRepeated && !isOtherAmount(line);
  const likely = prices.filter((price) => price.score > LIKELY && isPayable(price));
  const lowestLikely = likely.reduce<ShownPrice | undefined>((a, b) => (a && a.amount <= b.amount ? a : b), undefined);
  const declared = offers.find(({ price }) => price !== null)?.price ?? null;
  for (const [at, price] of prices.entries()) {
    // Goods that are sold by weight or area have no other price.
    if (likely.length === 0 && declared === null && isUnitPrice(price.line)) price.score += OTHER_AMOUNT_COST;
    if (!price.isFormerIfReduced) continue;
    const isReduced = (other: ShownPrice) => other.amount < price.amount && isPayable(other) && !isBeforeTax(other);
    const beside = prices
      .slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS + 1)
      .filter((other) => Math.abs(other.block - price.block) <= NEAR && isReduced(other));
    if (price.isFormer) {
      // Templates keep a class such as "old-price" on a price that is not reduced.
      const isLowerElsewhere =
        (declared !== null && declared !== price.amount) || (lowestLikely !== undefined && isReduced(lowestLikely));
      price.isFormer = beside.length > 0 || isLowerElsewhere;
    } else {
      price.isFormer = beside.some(
        (other) => other.score > price.score - CLOSE_SCORES && other.currency === price.currency,
      );
    }
  }
  favourTaxed(prices);
}
