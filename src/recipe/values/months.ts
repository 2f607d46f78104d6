import { memoize } from '../../base/memoize.ts';

/** Spellings in use that `Intl` does not give, or gives only for another region. A space parts the months. */
const OTHER_SPELLINGS = [
  'janner|jaenner feber|febr mrz|maerz - - - - agt|ags|agust setiembre - nopember -',
  'كانون_الثاني|جانفي شباط|فيفري آذار نيسان|أفريل أيار|ماي حزيران|جوان تموز|جويلية|يوليوز آب|أوت|غشت أيلول|شتنبر تشرين_الأول تشرين_الثاني|نونبر كانون_الأول|دجنبر',
];
const ROMAN = 'I II III IV V VI VII VIII IX X XI XII'.split(' ');
const SHORTEST_START = 3;

/** Tried where a page does not tell its language. Only the first few have short names that are seldom other words. */
const WITH_SHORT_NAMES = 'de fr es pt it nl sv da tr id ru uk el ar th'.split(' ');
const LANGUAGES = [
  ...WITH_SHORT_NAMES,
  ...'pl cs sk sl hr sr sr-Latn bg ro hu fi et lv lt nb is ca gl sq ms he fa hi bn ur ka hy az kk'.split(' '),
];

/** Capitals are often written without their accents, and Turkish has two kinds of i. */
function folded(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f\u0653-\u0655.׳॰ _]/g, '')
    .toLowerCase()
    .replaceAll('ı', 'i');
}

const otherNames = memoize(
  (spellings) =>
    new Map(spellings.split(' ').flatMap((names, index) => names.split('|').map((name) => [folded(name), index + 1]))),
);

/** Each month's names of one length, as it stands alone and within a date. */
const namesOfLength = (month: 'long' | 'short') =>
  memoize((locale) => {
    const formats = [undefined, 'numeric' as const].map(
      (day) => new Intl.DateTimeFormat(locale, { month, day, calendar: 'gregory', timeZone: 'UTC' }),
    );
    return Array.from({ length: 12 }, (_, index) =>
      formats.map((format) => {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === 'month')?.value ?? '';
        return folded(name.replace(/^de |^d’/, ''));
      }),
    );
  });
const longNames = namesOfLength('long');
const shortNames = namesOfLength('short');

const monthsFitting = (names: string[][], fits: (name: string) => boolean) =>
  names.flatMap((ofMonth, index) => (ofMonth.some(fits) ? index + 1 : []));

function sole(months: number[]): number | undefined {
  return months.every((month) => month === months[0]) ? months[0] : undefined;
}

/** Hebrew joins "in" to the name. */
const bareWord = (written: string) => folded(written).replace(/^ב/, '');

const monthsIn = memoize((locale) => memoize((word) => findMonth(word, locale)));

/** A name may be cut short. English is understood on any page. */
export function monthNumber(written: string, locale = 'en'): number | undefined {
  return monthsIn(locale)(written);
}

function findMonth(written: string, locale: string): number | undefined {
  const word = bareWord(written);
  const isName = (name: string) => name === word;
  const isStart = (name: string) => word.length >= SHORTEST_START && name.startsWith(word);
  const monthIn = (language: string, fits: typeof isName) =>
    sole([...monthsFitting(longNames(language), fits), ...monthsFitting(shortNames(language), fits)]);
  // "Mar" is English, though "mar" starts the Finnish for November.
  const english = /^[A-Z]/.test(written) ? monthIn('en', isName) : undefined;
  return (
    monthIn(locale, isName) ??
    english ??
    monthIn(locale, isStart) ??
    monthIn('en', isStart) ??
    OTHER_SPELLINGS.map((spellings) => otherNames(spellings).get(word)).find(Boolean)
  );
}

/** The month that a word names in every language that has it: "listopad" is October in Croatia, but November in Poland. */
export const monthInAnyLanguage = memoize((written): number | undefined => {
  const word = bareWord(written);
  const isName = (name: string) => name === word;
  const long = LANGUAGES.flatMap((language) => monthsFitting(longNames(language), isName));
  return sole([...long, ...WITH_SHORT_NAMES.flatMap((language) => monthsFitting(shortNames(language), isName))]);
});

export function romanMonth(numeral: string): number | undefined {
  return ROMAN.indexOf(numeral) + 1 || undefined;
}
