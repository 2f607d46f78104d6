import { remembered } from './remembered.ts';

/** Spellings in use that `Intl` does not give. */
const OTHER_NAMES = new Map([
  ['janner', 1],
  ['mrz', 3],
  ['maerz', 3],
  ['setiembre', 9],
]);
const SHORTEST_START = 3;

/** Capitals are often written without their accents, and Turkish has two kinds of i. */
function folded(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\u0300-\u036f\u0653-\u0655.]/g, '')
    .toLowerCase()
    .replaceAll('ı', 'i');
}

/** Each month's names, as it stands alone and within a date. */
const monthNames = remembered((locale) => {
  const formats = (['long', 'short'] as const).flatMap((month) =>
    [undefined, 'numeric' as const].map(
      (day) => new Intl.DateTimeFormat(locale, { month, day, calendar: 'gregory', timeZone: 'UTC' }),
    ),
  );
  return Array.from({ length: 12 }, (_, month) =>
    formats.map((format) => {
      const name = format.formatToParts(Date.UTC(2001, month, 15)).find(({ type }) => type === 'month')?.value ?? '';
      return folded(name).replace(/^de |^d’/, '');
    }),
  );
});

const monthsIn = remembered((locale) => remembered((word) => findMonth(word, locale)));

/** A name may be cut short. English is understood on any page. */
export function monthNumber(written: string, locale = 'en'): number | undefined {
  return monthsIn(locale)(written);
}

function findMonth(written: string, locale: string): number | undefined {
  // Hebrew joins "in" to the name.
  const word = folded(written).replace(/^ב/, '');
  const isName = (name: string) => name === word;
  const isStart = (name: string) => word.length >= SHORTEST_START && name.startsWith(word);
  const monthIn = (language: string, fits: typeof isName) => {
    const months = monthNames(language).flatMap((names, index) => (names.some(fits) ? index + 1 : []));
    return months.length === 1 ? months[0] : undefined;
  };
  // "Mar" is English, though "mar" starts the Finnish for November.
  const english = /^[A-Z]/.test(written) ? monthIn('en', isName) : undefined;
  return (
    monthIn(locale, isName) ?? english ?? monthIn(locale, isStart) ?? monthIn('en', isStart) ?? OTHER_NAMES.get(word)
  );
}
