// @internationalized/number will not do: it drops what it takes for group marks, so 12.99 on a German page is 1299.
import { LONGEST_RUN } from '../../base/limits.ts';
import { decodeWholeReferences } from '../../base/references.ts';
import { Unreadable } from '../../base/unreadable.ts';
import { CURRENCY, currencyAfter, currencyBeside } from './currency.ts';
import { decimalMarkIn, type NumberContext } from './decimal-mark.ts';
import { LONGEST_PRICE, type Numeral, numeralsIn, RAISED_DIGITS } from './numerals.ts';
import { plainText } from './plain-text.ts';
import { soleAmount, withCentsJoined } from './price.ts';
import { startsWithScale } from './scale.ts';

/** Most prices and counts, which read the same in every locale. */
const SIMPLE = /^[$£€]?\d{1,13}(?:\.\d\d?)?$/;
const GROUPED = /^(?:[1-9]\d{0,2}(?:(\D)\d{3}(?:\1\d{3})*)|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)$/;
/** Other ways to type a mark. */
const PLAIN_MARKS: Record<string, string> = {
  '－': '−',
  '﹣': '−',
  '‐': '-',
  '‑': '-',
  '‒': '-',
};
const OTHER_MARK = new RegExp(`[${Object.keys(PLAIN_MARKS).join('')}]`, 'g');
/** A subunit: among prices in pounds, 50p is not 50. */
const CENTS = /^(?: ?¢|p(?!\p{L})| ?(?:[cC]ents?|pence)(?!\p{L}))/u;

const RAISED = new RegExp(`^[.,]? ?[${RAISED_DIGITS}]`);
const ANY_DIGIT = new RegExp(`[0-9${RAISED_DIGITS}]`);
const MOST_NUMBERS = 8;
const SEVERAL = 'holds more than one number; pick one with regex';

/** The one number in a text. Throws `Unreadable` where there is none, or it is in doubt. */
export function readNumber(raw: unknown, context: NumberContext, mayBePrice: boolean): number {
  if (typeof raw === 'number') return raw;
  if (typeof raw !== 'string') throw new Unreadable('is not a number');
  if (SIMPLE.test(raw)) return Number(raw[0] >= '0' && raw[0] <= '9' ? raw : raw.slice(1));
  if (raw.length > LONGEST_RUN) throw new Unreadable('is too long for a number; pick the digits with regex');
  const numeral = soleNumeral(raw, mayBePrice);
  const { digits: written, before, after } = numeral;
  const currency = currencyBeside(before, after);
  if (hasSecondNumber(raw, written, after)) throw new Unreadable(SEVERAL);
  if (startsWithScale(written, after, currency !== undefined, context.likelyLocale)) {
    throw new Unreadable('may be a number of thousands or millions; pick the digits with regex');
  }
  if (/^\d\d?$/.test(written) && CENTS.test(after)) {
    throw new Unreadable('is in cents or pence; pick the digits with regex');
  }
  const sign = signOf(before, written, after);
  if (sign === undefined) throw new Unreadable('may or may not be negative; pick the digits with regex');
  const [digits, exponent = '0'] = written.toLowerCase().split('e');
  const point = decimalMarkIn({ ...numeral, digits }, context);
  const whole = point === -1 ? digits : digits.slice(0, point);
  const fraction = point === -1 ? '' : digits.slice(point + 1);
  if (!GROUPED.test(whole) || /[.,]/.test(fraction)) throw new Unreadable('is not a number');
  const value = Number(`0${whole.replace(/\D/g, '')}.${fraction.replace(/\D/g, '')}e${exponent}`);
  if (!Number.isFinite(value) || (exponent === '0' && value > Number.MAX_SAFE_INTEGER)) {
    throw new Unreadable('is too large to keep exactly; leave it as text');
  }
  return value === 0 ? 0 : sign * value;
}

/** The one number in a text. Among several, an amount of money counts as that, unless a whole number is wanted. */
function soleNumeral(raw: string, mayBePrice: boolean): Numeral {
  const text = plainText(decodeWholeReferences(raw).replace(OTHER_MARK, (mark) => PLAIN_MARKS[mark])).trim();
  const first = numeralsIn(text, 1)[0];
  if (first === undefined) throw new Unreadable('is not a number');
  if (!ANY_DIGIT.test(first.after)) return first;
  const isPrice = mayBePrice && text.length <= LONGEST_PRICE;
  const joined = isPrice ? withCentsJoined(text) : text;
  const numerals = numeralsIn(joined, MOST_NUMBERS + 1);
  if (numerals.length === 1) return numerals[0];
  const amount = isPrice && numerals.length <= MOST_NUMBERS ? soleAmount(numerals, joined) : undefined;
  if (amount === undefined) throw new Unreadable(SEVERAL);
  return amount;
}

function hasSecondNumber(raw: string, digits: string, after: string): boolean {
  // 19⁹⁹ without a currency may be a power, and France writes 19e99 for 19,99 €.
  if (/[¼-¾⅐-⅞]/.test(after) || RAISED.test(after) || /^\d+e\d\d$/.test(digits)) return true;
  if (!digits.includes(' ')) return false;
  // A space does not group the digits of "iPhone 15 128GB", nor does a line break.
  return /\d *[\n\t]\s*\d/.test(raw) || (/^[\p{L}%]/u.test(after) && !currencyAfter(after));
}

/** A minus that belongs to the number: not the hyphen of "A-5", nor the dash of "Rake - 5". */
const MINUS = new RegExp(
  String.raw`(?:^ ?[-–] ?|(?<![\p{L}\d])[-–]|(?<=\p{Sc}|\b[A-Z]{3} |\b(?:USD|EUR|GBP|CHF))[-–]|− ?)(?:${CURRENCY} ?|[A-Z]{3} |%)?$`,
  'u',
);
/** Words, arrows and dashes that may stand for a minus. Japan writes ▲5 for a loss. */
const MAY_BE_MINUS = new RegExp(
  String.raw`(?:[▲△▼▽↓负負]|^—|[:\p{Sc}] [-–] |(?<!\p{L})(?:[mM]inus|[mM]oins|[мМ]инус)|マイナス|零下|영하) ?(?:${CURRENCY} ?)?$`,
  'u',
);

/** 1 or -1, from the text around a number's digits, or `undefined` if that is in doubt. */
function signOf(before: string, digits: string, after: string): 1 | -1 | undefined {
  if (/^[-−] ?\p{Sc}?$/u.test(after)) return undefined;
  if (before === '') return 1;
  if (MAY_BE_MINUS.test(before) || isBracketedAmount(before, digits, after) || isDashForZero(before, digits, after)) {
    return undefined;
  }
  return MINUS.test(before) ? -1 : 1;
}

/** Accounts write ($5) and (1,200.00) for a loss, but shops write (5) and (4.5) for reviews. */
function isBracketedAmount(before: string, digits: string, after: string): boolean {
  const isBracketed = /\([^\p{L})]*$/u.test(before) && /^[^\p{L}]*\)$/u.test(after);
  return isBracketed && (/\p{Sc}/u.test(before + after) || /\D\d{3}[.,]\d\d$/.test(digits));
}

/** Shops write -,99 for 0,99. */
function isDashForZero(before: string, digits: string, after: string): boolean {
  if (!/[-–]$/.test(before) || !/^[.,]\d\d$/.test(digits) || after.includes('%')) return false;
  return digits[0] === ',' || /CHF|Fr/.test(before + after);
}
