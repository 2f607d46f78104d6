// Words such as "million", after which the digits alone would be a wrong value.
import { perLocale } from './locale.ts';

/** Those that are met on pages in any language, and common ones that `Intl` lacks. */
const ABBREVIATION = /^ ?(?:[万萬億亿千百천만억]|(?:[kKКMB]|[bmt]n|Mds|Cr|T(?=€)|[tm]kr|mil|mln|mld)(?!\p{L}))/u;
const WORD =
  /^ ?(?:(?:mio|mrd|tsd|mill|lakhs?|lacs?|crores?|dozen|млн|млрд)(?!\p{L})|тыс|hundred|thousand|(?:[mb]|tr)ill?[ij][oóa]|mill[oó]n|milh)/iu;
/** Singular, plural and the forms between. */
const SAMPLES = [3, 4, 5, 6, 7, 8, 9, 12].flatMap((power) => [1, 1.5, 2, 5].map((factor) => factor * 10 ** power));

const wordsOf = perLocale((locale) => {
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
export function startsWithScale(text: string, locale: () => string | undefined): boolean {
  const word = firstWord(text);
  if (word === undefined) return false;
  return ABBREVIATION.test(text) || WORD.test(text) || wordsOf(locale() ?? 'en').has(word);
}
