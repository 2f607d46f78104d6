// A shop may show a price with and without sales tax, or declare the one and show the other. A buyer pays the tax.
import type { ShownPrice } from './prices.ts';

/** The usual rates of VAT and GST, in per cent. */
const RATES = [5, 5.5, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 25.5, 27];
const TAX = '(?:tax(?:es?)?|vat|gst|mwst|ust|btw|tva|iva|dph|pdv|ddv|kdv|moms|mva|alv|áfa|ндс|пдв|ддс|φπα)';
const phrase = (pattern: string, unspaced: string) =>
  new RegExp(String.raw`(?<!\p{L})(?:${pattern})(?!\p{L})|${unspaced}`, 'iu');
const BETWEEN = String.raw`\.?[\s\d.,%]*(?:gesetzl\S* )?`;
const BEFORE_TAX = phrase(
  String.raw`(?:e[xk]s?[ck]?l?(?:uding|usive)?|without|before|plus|zzgl|ohne|hors|sin|sem|senza|más|bez|brez|fără|uden|без|χωρίς)${BETWEEN}${TAX}|${TAX} (?:excl\p{L}*|esclusa|no incl\p{L}*|hariç)|nett[oó]|ht|htva`,
  String.raw`\+ ?${TAX}(?!\p{L})|税抜|税別|未税|不含税`,
);
const AFTER_TAX = phrase(
  String.raw`(?:in[ck]l?(?:uding|usive)?|with|mit|met|con|com|cu|med|vč|včetně|[szс]|sa|με)${BETWEEN}${TAX}|${TAX} (?:in[ck]l\p{L}*|compresa|dahil)|brutt[oó]|ttc|tvac`,
  '税込|(?<!不)含税',
);
/** How many blocks may part the two. */
const NEAR = 4;
const NEIGHBOURS = 2;
/** How far rounding can move an amount: to cents, and to whole units. */
const [CENT, UNIT] = [0.0115, 1.15];
/** As a share of the amount: without a word about tax, and with one. */
const [LARGEST_ERROR, LARGEST_LABELLED_ERROR] = [0.0004, 0.005];

/** Whether one amount is the other with a usual rate of tax, as far as rounding shows. */
export function addsTax(net: number, gross: number, largestError = LARGEST_ERROR): boolean {
  const error = Number.isInteger(gross) ? Math.min(Math.max(largestError * gross, CENT), UNIT) : CENT;
  return RATES.some((rate) => Math.abs(net * (1 + rate / 100) - gross) < error);
}

export const isBeforeTax = ({ line }: ShownPrice) => BEFORE_TAX.test(line) && !AFTER_TAX.test(line);

/** Of two prices side by side that differ by the tax, notes that on the lower, and lets the higher score better. */
export function favourTaxed(prices: ShownPrice[]): void {
  for (const [at, net] of prices.entries()) {
    const around = prices.slice(Math.max(at - NEIGHBOURS, 0), at + NEIGHBOURS + 1);
    const gross = around.find((other) => Math.abs(other.block - net.block) <= NEAR && isTaxedForm(other, net));
    if (gross === undefined) continue;
    net.withTax = gross.amount;
    gross.score = Math.max(gross.score, net.score);
    net.score = Math.min(net.score, gross.score - 1);
  }
}

/** A reduced price can be in the same ratio to the former one, so there must be a further sign. */
export function isTaxedForm(gross: ShownPrice, net: ShownPrice): boolean {
  if (
    gross.isFormer !== net.isFormer ||
    gross.amount <= net.amount ||
    !addsTax(net.amount, gross.amount, LARGEST_LABELLED_ERROR)
  )
    return false;
  if (AFTER_TAX.test(net.line) && !BEFORE_TAX.test(net.line)) return false;
  if (BEFORE_TAX.test(gross.line) && !AFTER_TAX.test(gross.line)) return false;
  return BEFORE_TAX.test(net.line) || AFTER_TAX.test(gross.line) || looksWorkedOut(net.amount, gross.amount);
}

/** Shops choose prices such as 24.90. What is left without the tax has odd cents, but so has a fifth off. */
export function looksWorkedOut(net: number, gross: number): boolean {
  const isChosen = (amount: number) => /(?:[059]|98)$/.test(amount.toFixed(2));
  return addsTax(net, gross) && isChosen(gross) && !isChosen(net) && Math.abs(net * 1.25 - gross) > CENT;
}
