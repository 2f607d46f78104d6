// @internationalized/number will not do: it drops what it takes for group marks, so 12.99 on a German page is 1299.
import { LONGEST_RUN } from '../../base/limits.ts';
import { Unreadable, type ValueContext, type ValueType } from '../extension.ts';
import { currencyBeside } from './currency.ts';
import { isLocaleSettled, localeIn, plainText } from './locale.ts';
import { remembered } from './remembered.ts';
import { startsWithScale } from './scale.ts';
import { signOf } from './sign.ts';

/** Most prices and counts, which read the same in every locale. */
const SIMPLE = /^[$£€]?\d{1,13}(?:\.\d\d?)?$/;
/** Digits with their separators. A space or apostrophe counts as one only before exactly three digits. */
const NUMBER = /(?:(?<![\p{L}\p{M}.,/)])[.,])?\d+(?:[.,]\d+|[ '’‘´]\d{3}(?!\d))*(?:e[-+]?\d+(?![\p{L}\d]))?/giu;
const GROUPED = /^(?:[1-9]\d{0,2}(?:(\D)\d{3}(?:\1\d{3})*)|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)$/;
/** Other ways to type a mark. */
const PLAIN_MARKS: Record<string, string> = {
  '٫': '.',
  '٬': ',',
  '－': '−',
  '﹣': '−',
  '‐': '-',
  '‑': '-',
  '‒': '-',
};
const OTHER_MARK = new RegExp(`[${Object.keys(PLAIN_MARKS).join('')}]`, 'g');
/** Currencies that are mostly written with a decimal point. */
const POINT_CURRENCY = /[$£¥₹] ?$/;
/** For each mark, the currencies in which three decimals are common after it, as in the price of fuel. */
const THREE_DECIMALS: Record<string, RegExp> = { '.': /^(?:(?:US)?\$|£|USD|GBP)/, ',': /^(?:€|eur)/i };
/** A subunit: among prices in pounds, 50p is not 50. */
const CENTS = /^(?: ?¢|p(?!\p{L})| ?(?:[cC]ents?|pence)(?!\p{L}))/u;

/** Austria, for one, groups with dots only in prices. */
const AS_MONEY = { numberingSystem: 'latn', style: 'currency', currency: 'EUR' } as const;

const separatorsOf = remembered((locale) => {
  const parts = new Intl.NumberFormat(locale, AS_MONEY).formatToParts(1234567.5);
  const part = (type: string) => parts.find((one) => one.type === type)?.value;
  return { group: part('group'), decimal: part('decimal') };
});

function readNumber(raw: unknown, context: ValueContext): number {
  if (typeof raw === 'number') return raw;
  if (typeof raw !== 'string') throw new Unreadable('is not a number');
  if (SIMPLE.test(raw)) return Number(raw[0] >= '0' && raw[0] <= '9' ? raw : raw.slice(1));
  if (raw.length > LONGEST_RUN) throw new Unreadable('is too long for a number; pick the digits with regex');
  const text = plainText(raw.replace(OTHER_MARK, (mark) => PLAIN_MARKS[mark])).trim();
  NUMBER.lastIndex = 0;
  const match = NUMBER.exec(text);
  if (match === null) throw new Unreadable('is not a number');
  const [before, after] = [text.slice(Math.max(0, match.index - 16), match.index), text.slice(NUMBER.lastIndex)];
  const currency = currencyBeside(before, after);
  if (hasSecondNumber(raw, match[0], after)) throw new Unreadable('holds more than one number; pick one with regex');
  if (startsWithScale(match[0], after, currency !== undefined, () => localeIn(context))) {
    throw new Unreadable('may be a number of thousands or millions; pick the digits with regex');
  }
  if (/^\d\d?$/.test(match[0]) && CENTS.test(after)) {
    throw new Unreadable('is in cents or pence; pick the digits with regex');
  }
  const sign = signOf(before, match[0], after);
  if (sign === undefined) throw new Unreadable('may or may not be negative; pick the digits with regex');
  const [digits, exponent = '0'] = match[0].toLowerCase().split('e');
  const point = decimalPointIn(digits, before, after, context);
  const whole = point === -1 ? digits : digits.slice(0, point);
  const fraction = point === -1 ? '' : digits.slice(point + 1);
  if (!GROUPED.test(whole) || /[.,]/.test(fraction)) throw new Unreadable('is not a number');
  const value = Number(`0${whole.replace(/\D/g, '')}.${fraction.replace(/\D/g, '')}e${exponent}`);
  if (!Number.isFinite(value) || (exponent === '0' && value > Number.MAX_SAFE_INTEGER)) {
    throw new Unreadable('is too large to keep exactly; leave it as text');
  }
  return value === 0 ? 0 : sign * value;
}

function hasSecondNumber(raw: string, digits: string, after: string): boolean {
  // 19⁹⁹ is a price or a power, and France writes 19e99 for 19,99 €.
  if (/[\d¼-¾⅐-⅞]|^[.,]?[⁰¹²³⁴-⁹]/.test(after) || /^\d+e\d\d$/.test(digits)) return true;
  if (!digits.includes(' ')) return false;
  // A space does not group the digits of "iPhone 15 128GB", nor does a line break.
  return /\d *[\n\t]\s*\d/.test(raw) || (/^[\p{L}%]/u.test(after) && !currencyBeside('', after));
}

/** The index of the decimal separator, or -1. Only the likes of "1,299" have two readings. */
function decimalPointIn(digits: string, before: string, after: string, context: ValueContext): number {
  const last = Math.max(digits.lastIndexOf('.'), digits.lastIndexOf(','));
  if (last === -1 || digits.indexOf(digits[last]) !== last) return -1;
  if (!/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) return last;
  const mark = digits[last];
  const locale = localeIn(context);
  const { group, decimal } = locale ? separatorsOf(locale) : { group: undefined, decimal: undefined };
  const byLocale = mark === decimal ? last : mark === group ? -1 : undefined;
  // Against a page's language, which often is only its template's, the value's own form counts too.
  const byForm =
    mark === ',' && POINT_CURRENCY.test(before)
      ? -1
      : mark === '.' && context.isData && before + after === ''
        ? last
        : undefined;
  const isDoubtful = byLocale === last && !mayHaveThreeDecimals(digits, before, after);
  const reading = context.locale ? byLocale : isDoubtful ? undefined : (byLocale ?? byForm);
  if (reading !== undefined && (context.locale || reading === (byForm ?? reading))) return reading;
  const [grouping, decimals] = mark === '.' ? ['de', 'en'] : ['en', 'de'];
  throw new Unreadable(
    `could be ${digits.replace(mark, '')} or ${digits.replace(mark, '.')}; set the field's locale, such as ${grouping} for the first or ${decimals} for the second`,
  );
}

/** "Rp 15.000" and "1.000 reviews" are hardly 15 and 1, whatever the page's language. */
function mayHaveThreeDecimals(digits: string, before: string, after: string): boolean {
  if (digits.endsWith('000') && before + after !== '') return false;
  const currency = currencyBeside(before, after);
  return currency === undefined || THREE_DECIMALS[digits[digits.length - 4]].test(currency);
}

export const number: ValueType = { name: 'number', read: readNumber, isSettled: isLocaleSettled };

export const integer: ValueType = {
  name: 'integer',
  read(raw, context) {
    const value = readNumber(raw, context);
    if (Number.isSafeInteger(value)) return value;
    throw new Unreadable('is not a whole number');
  },
  isSettled: isLocaleSettled,
};
