import { memoize } from '../../base/memoize.ts';
import { Unreadable } from '../extension.ts';

/** Later ones are of another calendar, or no years. */
const LAST_YEAR = 2200;
/** Earlier ones are of the Islamic or the Persian calendar, where those are in use. */
const FIRST_YEAR_BESIDE_OTHER_CALENDARS = 1800;
const BUDDHIST_ERA = 543;
/** Between these, two digits may be a year of birth or one of expiry. The machine's clock never decides. */
const LAST_SHORT_YEAR_OF_2000S = 39;
const FIRST_SHORT_YEAR_OF_1900S = 69;
const THAI_OR_LAO = /[\u0e00-\u0eff]/;

const hasOtherCalendar = memoize(
  (locale) => /^ar\b/.test(locale) || new Intl.DateTimeFormat(locale).resolvedOptions().calendar !== 'gregory',
);

/** The Gregorian year that two or four digits in `text` stand for. */
export function gregorianYear(digits: string, text: string, locale: string | undefined): number {
  const mayBeBuddhist = /^(?:th|lo)\b/.test(locale ?? '') || THAI_OR_LAO.test(text);
  const written = digits.length === 2 ? withCentury(+digits, mayBeBuddhist, locale) : +digits;
  const year = mayBeBuddhist && written > LAST_YEAR ? written - BUDDHIST_ERA : written;
  if (year > LAST_YEAR || (locale && year < FIRST_YEAR_BESIDE_OTHER_CALENDARS && hasOtherCalendar(locale))) {
    throw new Unreadable('is not in the Gregorian calendar');
  }
  return year;
}

function withCentury(year: number, mayBeBuddhist: boolean, locale: string | undefined): number {
  if (mayBeBuddhist && year > LAST_SHORT_YEAR_OF_2000S) return 2500 + year;
  // Iran counts years in its own way, and Japan and Taiwan often do.
  const mayBeOfOtherEra =
    /^(?:fa|ps)\b/.test(locale ?? '') ||
    (/^ja\b/.test(locale ?? '') && year < 15) ||
    (/-TW/.test(locale ?? '') && year > LAST_SHORT_YEAR_OF_2000S);
  if (!mayBeOfOtherEra && year <= LAST_SHORT_YEAR_OF_2000S) return 2000 + year;
  if (!mayBeOfOtherEra && year >= FIRST_SHORT_YEAR_OF_1900S) return 1900 + year;
  throw new Unreadable('has a two-digit year whose century is in doubt');
}
