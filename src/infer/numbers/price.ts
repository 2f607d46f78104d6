// How shops write a price: with its cents set apart, or beside a count or a discount.
import { lazy } from '../../base/lazy.ts';
import { CURRENCY, currencyAfter, currencyBefore, currencyBeside } from './currency.ts';
import { type Numeral, RAISED_DIGITS } from './numerals.ts';

const WHOLE = String.raw`(?<![\d.,])(?<whole>\d{1,3}(?:[., '’]\d{3})+|\d+)`;
/** What follows cents is no word, since they could then be a count: "$5, 10 left". */
const CENTS = String.raw`(?<cents>\d\d)(?= ?(?:$|${CURRENCY}|[*/(]|(?:each|ea|TTC|HT)\b))`;

const pattern = (source: string) => new RegExp(source, 'u');
/** The ways to set cents apart, and whether each needs a currency to be told from two numbers. */
const splitPrices = lazy((): [form: RegExp, needsCurrency: boolean][] => [
  // 24⁹⁹, which is also how `$24<sup>99</sup>` arrives.
  [pattern(`${WHOLE}[.,]? ?(?<cents>[${RAISED_DIGITS}]{2})(?![${RAISED_DIGITS}])`), true],
  // 24€99 and 24 € 99, but not the two of "2 $15".
  [pattern(`${WHOLE}(?: ?(?<spaced>${CURRENCY}) |(?<tight>${CURRENCY}| €))${CENTS}(?! ?${CURRENCY})`), true],
  // 63. 45 and 63 ,45
  [pattern(`${WHOLE}(?: ?\\. | [.,] ?)${CENTS}`), false],
  // 74, 25 zł, Spain's 9'95 € and Sweden's 129:90 kr
  [pattern(`${WHOLE}(?:, |['’´]|:(?=\\d\\d ?(?:kr|SEK)))${CENTS}`), true],
  // $24 99, where the sign shows that the first number is no count or size.
  [pattern(`(?<=^\\D*\\p{Sc} ?)${WHOLE} (?<cents>\\d\\d)$`), true],
]);

/** A text whose price has its cents set apart, with that price written plainly. Other texts stay as they are. */
export function withCentsJoined(text: string): string {
  for (const [form, needsCurrency] of splitPrices()) {
    const match = form.exec(text);
    if (match === null) continue;
    const { whole, cents, spaced, tight } = match.groups as Record<string, string>;
    const before = text.slice(0, match.index);
    const after = (spaced ?? tight ?? '') + text.slice(match.index + match[0].length);
    if (needsCurrency && currencyBeside(before, after) === undefined) continue;
    // "$24$19" is two prices, and "0.125" has its decimals already.
    if (((spaced ?? tight) && /\p{Sc} ?$/u.test(before)) || /^0\D/.test(whole)) continue;
    const plainCents = cents.replace(/\D/g, (digit) => String(RAISED_DIGITS.indexOf(digit)));
    return `${before}${whole.replace(/\D/g, '')}.${plainCents}${after}`;
  }
  return text;
}

const RANGE_WORDS =
  'to|or|and|bis|oder|und|à|a|al|au|ou|et|o|y|e|até|hasta|tot|of|en|til|till|do|až|lub|до|по|или|ile|la|έως|sampai|đến|至|到|إلى|تا';
/** All that stands between the two ends of a range, or between a price and what may be its cents. */
const weakGap = lazy(() => new RegExp(`^(?:[-–—~〜.,'’:/ ]|${CURRENCY}|(?:${RANGE_WORDS})(?!\\p{L}))*$`, 'u'));
const plainGap = lazy(() => new RegExp(`^ ?${CURRENCY}?,? $`, 'u'));
const PERCENTAGE = /^ ?%/;
const unit = lazy(
  () => new RegExp(`^[ -]?(?!(?:${RANGE_WORDS})(?!\\p{L}) ?(?:${CURRENCY} ?)?\\d)(?!${CURRENCY})[\\p{L}×]`, 'u'),
);
const UNKNOWN_CURRENCY = /^ ?(?!PCS|VAT|OFF)[A-Z]{3}(?!\p{L})/u;
const PER = String.raw`(?:/|(?<!\p{L})(?:per|pro|je|par|por|za|за) )`;
const perBefore = lazy(() => new RegExp(`${PER} ?$`, 'u'));
const perMeasure = lazy(
  () =>
    new RegExp(
      String.raw`^ ?(?:${CURRENCY} ?)?${PER} ?(?:\d+ ?)?(?:k?g|m?l|kilo|lit(?:er|re|ro)|lb|(?:fl\.? )?oz|кг|л)(?!\p{L})`,
      'iu',
    ),
);
const TWO_DECIMALS = /\d[.,]\d\d$/;

/** Of several numbers, the one amount of money, if the others are plainly counts, sizes or percentages. */
export function soleAmount(numerals: Numeral[], text: string): Numeral | undefined {
  const amounts = numerals.filter((_, index) => hasCurrency(numerals, index));
  if (amounts.length === 0) return bareAmount(numerals);
  // The price of a kilogram stands beside that of the pack, and a page may repeat a price for screen readers.
  const prices = amounts.length === 1 ? amounts : amounts.filter(({ after }) => !perMeasure().test(after));
  const [price] = prices;
  const isRepeat = ({ digits, before, after }: Numeral) =>
    digits === price.digits &&
    currencyBeside(before, after) === currencyBeside(price.before, price.after) &&
    !/[-−–]\S* ?$/.test(before);
  if (price === undefined || !prices.slice(1).every(isRepeat)) return undefined;
  return numerals.every((other) => amounts.includes(other) || isNoPartOf(price, other, text)) ? price : undefined;
}

/** A currency between two numbers belongs to the one that it touches. */
function hasCurrency(numerals: Numeral[], index: number): boolean {
  const { before, after } = numerals[index];
  if (PERCENTAGE.test(after)) return false;
  const [leading, trailing] = [currencyBefore(before), currencyAfter(after)];
  const isOfPrevious =
    leading !== undefined && /\d$/.test(before.slice(0, -leading.length - 1)) && before.endsWith(' ');
  const isOfNext =
    trailing !== undefined && after.startsWith(` ${trailing}`) && /\d/.test(after[trailing.length + 1] ?? '');
  return (leading !== undefined && !isOfPrevious) || (trailing !== undefined && !isOfNext);
}

function isNoPartOf(price: Numeral, other: Numeral, text: string): boolean {
  const { digits, before, after } = other;
  if (PERCENTAGE.test(after) || before.endsWith('%')) return true;
  if (UNKNOWN_CURRENCY.test(after)) return false;
  const follows = other.start > price.start;
  const gap = follows ? text.slice(price.stop, other.start) : text.slice(other.stop, price.start);
  const hasUnit = unit().test(after);
  if (!weakGap().test(gap)) return hasUnit || !TWO_DECIMALS.test(digits);
  // "Pack of 3: $5"
  if (!follows) return gap.startsWith(': ') && /^\d+$/.test(digits);
  // "$5 / 100 g" and "$5.00 12 reviews", but not "$10-20 each" or "$24 99 each".
  if (!hasUnit || gap.includes('/')) return hasUnit;
  const hasCents = TWO_DECIMALS.test(price.digits);
  // A range goes upwards, so "$19.99 - 3 left" is none.
  if (!plainGap().test(gap)) return hasCents && Number(digits) < Number.parseInt(price.digits, 10);
  return hasCents || !/^\d\d$/.test(digits);
}

/** With no currency, only its cents show an amount: "19.99 (-20%)", "2,49 / 100 g". */
function bareAmount(numerals: Numeral[]): Numeral | undefined {
  const rest = numerals.filter(
    ({ before, after }) => !PERCENTAGE.test(after) && !(perBefore().test(before) && unit().test(after)),
  );
  return rest.length === 1 && TWO_DECIMALS.test(rest[0].digits) ? rest[0] : undefined;
}
