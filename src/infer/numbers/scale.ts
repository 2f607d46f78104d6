// Words such as "million", after which the digits alone would be a wrong value.
import { memoize } from '../../base/memoize.ts';

/** Those that are met on pages in any language, and common ones that `Intl` lacks. */
const ABBREVIATION =
  /^ ?(?:[万萬億亿兆千百천만억백]|ล้าน|แสน|หมื่น|พัน|т\. ?р|(?:[kKКкMB]|[bmt]r?n|Mr?ds?|Cr|T(?=€)|[tmM]kr|[kTM](?:EUR|USD|CHF|[SN][EO]K|DKK)|mil|mln|mld|mdp|rb|jt|e ?Ft)(?!\p{L}))/u;
/** "5m" is mostly a length, but not beside a currency or before such a word. */
const AFTER_MONEY = /^ ?(?:mm?|MM|b)(?![\p{L}²³])/u;
const OF_A_CROWD = /^[mb]\+? (?:views|followers|likes|subscribers|users|people|downloads|shares|plays|members)/i;
const WORD =
  /^ ?(?:(?:mio|mrd|tsd|mill|lakhs?|lacs?|crores?|dozen|grand|млн|млрд)(?!\p{L})|тыс|hundred|thousand|(?:[mb]|tr)ill?[ij][oóa]|mill[oó]n|milh)/iu;
/** Singular, plural and the forms between. */
const SAMPLES = [3, 4, 5, 6, 7, 8, 9, 12].flatMap((power) => [1, 1.5, 2, 5].map((factor) => factor * 10 ** power));

const wordsOf = memoize((locale) => {
  const words = (['short', 'long'] as const).flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay });
    const parts = SAMPLES.flatMap((sample) => format.formatToParts(sample));
    return parts.flatMap(({ type, value }) => (type === 'compact' ? (firstWord(value) ?? []) : []));
  });
  return new Set(words);
});

/** Case counts in a single letter alone: "5 m" is a length. */
function firstWord(text: string): string | undefined {
  const word = /^ ?([\p{L}\p{M}]+)/u.exec(text)?.[1];
  return word && word.length > 1 ? word.toLowerCase() : word;
}

/** Whether the text after a number starts with such a word. `locale` is asked only if it has to be. */
export function startsWithScale(
  digits: string,
  after: string,
  isMoney: boolean,
  locale: () => string | undefined,
): boolean {
  // "5-million", "5+ million", "5,- Mio."
  const text = after.replace(/^(?:,?[-–]|\+)(?= ?\p{L}{3})/u, '');
  const word = firstWord(text);
  if (word === undefined) return false;
  if (ABBREVIATION.test(text) || WORD.test(text) || OF_A_CROWD.test(text)) return true;
  // "221b" is a house, but "3.4b" is not.
  if (/[.,]/.test(digits) && /^ ?b(?![\p{L}/])/u.test(text)) return true;
  if (isMoney ? AFTER_MONEY.test(text) : /^m [A-Z]{3}\b/.test(text)) return true;
  const language = locale() ?? 'en';
  // Chinese sites write w for 万.
  return wordsOf(language).has(word) || (/^w$/i.test(word) && language.startsWith('zh'));
}
