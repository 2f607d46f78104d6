// Only the likes of "1,299" have two readings. The value's own form and the locale decide between them.

import { memoize } from '../../base/memoize.ts';
import { Unreadable } from '../../base/unreadable.ts';
import { currencyAfter, currencyBeside, HAS_THOUSANDTHS } from './currency.ts';
import type { Numeral } from './numerals.ts';

export interface NumberContext {
  /** The locale that the user has set, if any. */
  locale: string | undefined;
  /** That, or else the page's. It is asked for only where it matters. */
  likelyLocale(): string | undefined;
  /** Whether the text is written for machines. */
  isData: boolean;
}

type Role = 'group' | 'decimal';

/** Austria, for one, groups with dots only in prices. */
const AS_MONEY = { numberingSystem: 'latn', style: 'currency', currency: 'EUR' } as const;

const separatorsOf = memoize((locale) => {
  const parts = new Intl.NumberFormat(locale, AS_MONEY).formatToParts(1234567.5);
  const part = (type: string) => parts.find((one) => one.type === type)?.value;
  return { group: part('group'), decimal: part('decimal') };
});

/** A dash in the place of the cents: `2.349,-`, `1,299/-`. */
const NO_CENTS = /^(?:[.,:] ?[-–—]|\/-|,=)(?!\d)/;
/** Currencies in which nothing is priced in thousandths. */
const WITHOUT_THOUSANDTHS =
  /^(?:rp|rupiah|ft|forint|đ|đồng|vn[dđ]|[₫₩₲₸₦원円]|r|gs|ksh|f?cfa|тг|тенге|сум|تومان|ریال|idr|huf|krw|clp|cop|pyg|isk|irr|kzt|uzs|ugx|tzs|x[ao]f)\.?$/i;
/** Currencies of countries with a decimal comma, where a dot can only group. */
const DOT_GROUPS =
  /^(?:R\$|₺|₽|₴|tl|kr|kron.r|k[čc]|z[łl]|lei|din|kn|reais|руб.*|р|грн|лв|лева|ден|дин|ars|brl|try|dkk|czk|ron|rsd)\.?$/i;
/** For each mark, the currencies in which three decimals are common after it, as in the price of fuel. */
const THREE_DECIMALS: Record<string, RegExp> = {
  '.': /^(?:(?:US|[CA])?\$|[£€]|USD|GBP|CAD|AUD|eur|CHF|S?Fr|ريال)/i,
  ',': /^(?:€|eur|R\$|BRL)/i,
};
/** The dinars that are written with a decimal comma too. */
const COMMA_DINARS = /^(?:TND|LYD|د\.[تل])/;
const PER_UNIT = /(?:\/|\bper |\bpro ) ?(?:l|lit(?:er|re|ro)|gal(?:lon)?|kwh|share)\b/i;

/** The index of the decimal separator in a number's digits, or -1. */
export function decimalMarkIn(numeral: Numeral, context: NumberContext): number {
  const { digits, before, after } = numeral;
  const last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
  if (last === -1) return -1;
  const mark = digits[last];
  // Some shops use one mark for both: 1.299.00 €.
  if (digits.indexOf(mark) !== last) return /\d{3}[.,]\d\d$/.test(digits) && currencyBeside(before, after) ? last : -1;
  if (!/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) return last;
  const role = roleOf(mark, numeral, context);
  if (role !== undefined) return role === 'decimal' ? last : -1;
  const [grouping, decimals] = mark === '.' ? ['de', 'en'] : ['en', 'de'];
  throw new Unreadable(
    `could be ${digits.replace(mark, '')} or ${digits.replace(mark, '.')}; set the field's locale, such as ${grouping} for the first or ${decimals} for the second`,
  );
}

function roleOf(mark: string, numeral: Numeral, context: NumberContext): Role | undefined {
  const { digits, before, after } = numeral;
  const currency = currencyBeside(before, after);
  if (NO_CENTS.test(after) || WITHOUT_THOUSANDTHS.test(currency ?? '')) return 'group';
  const locale = context.likelyLocale();
  const { group, decimal } = locale ? separatorsOf(locale) : { group: undefined, decimal: undefined };
  const byLocale = mark === decimal ? 'decimal' : mark === group ? 'group' : undefined;
  if (context.locale) return byLocale;
  // A page's language often is only its template's, so the value's own form counts too.
  if (currency !== undefined) return roleInMoney(mark, numeral, currency, byLocale);
  const isAlone = before + after === '';
  if (mark === '.' && context.isData && isAlone) return byLocale === 'group' ? undefined : 'decimal';
  if (!digits.endsWith('000')) return byLocale;
  // "1.000 reviews" is hardly 1.
  if (byLocale === 'decimal') return isAlone ? byLocale : undefined;
  return byLocale ?? (/^\d\d/.test(digits) ? 'group' : undefined);
}

function roleInMoney(mark: string, numeral: Numeral, currency: string, byLocale: Role | undefined): Role | undefined {
  if (HAS_THOUSANDTHS.test(currency)) return mark === '.' || COMMA_DINARS.test(currency) ? 'decimal' : 'group';
  if (byLocale === 'group') return byLocale;
  const { digits, after } = numeral;
  if (PER_UNIT.test(after))
    return byLocale === 'decimal' || THREE_DECIMALS[mark].test(currency) ? 'decimal' : undefined;
  // Where the euro's sign follows the amount, so does a decimal comma.
  if (mark === '.' && (DOT_GROUPS.test(currency) || /^(?:€|eur)/i.test(currencyAfter(after) ?? ''))) return 'group';
  // A third decimal is written only where it counts.
  const mayBeDecimal = THREE_DECIMALS[mark].test(currency) && !digits.endsWith('0');
  if (byLocale === undefined) return mayBeDecimal && /^\d\D/.test(digits) ? undefined : 'group';
  const isAtHome = mark === '.' ? /[$£]|USD|GBP/.test(currency) : /€|eur/i.test(currency);
  return mayBeDecimal && isAtHome ? byLocale : undefined;
}
