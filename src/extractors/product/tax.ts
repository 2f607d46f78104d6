import type { ShownPrice } from '../../infer/prices.ts';
import { addsTax, isTaxedForm, looksWorkedOut } from '../../infer/tax.ts';
import type { Offer } from './declared.ts';

/** The offers, with the price that one pays in the place of one that is declared without tax. */
export function withTax(offers: Offer[], prices: ShownPrice[]): Offer[] {
  const declared = offers.flatMap(({ price }) => price ?? []);
  const gross = declared.length === 0 ? undefined : grossOf(declared, prices);
  return offers.map((offer) =>
    gross !== undefined && offer.price === declared[0] ? { ...offer, price: gross } : offer,
  );
}

function grossOf([net, ...others]: number[], prices: ShownPrice[]): number | undefined {
  const likely = prices.filter(({ isFormer, isRepeated, score }) => !isFormer && !isRepeated && score > 0);
  const best = likely.sort((a, b) => b.score - a.score).at(0);
  const shown = prices.filter(({ amount }) => amount === net);
  if (shown.length > 0) {
    const beside = shown.find((price) => price.withTax !== undefined)?.withTax;
    return beside ?? likely.find((price) => isTaxedForm(price, shown[0]))?.amount;
  }
  if (best !== undefined && !others.includes(best.amount) && addsTax(net, best.amount)) return best.amount;
  // Two sources may differ by the tax.
  return others.find((amount) => looksWorkedOut(net, amount));
}
