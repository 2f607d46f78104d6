// Finds a calendar date in a line of text, such as a byline.
const NUMERIC = /(?<!\d)((?:19|20)\d\d)\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?!\d)/;
const YEAR_LAST = /(?<![\d.])(\d\d?)([./-])(\d\d?)\2((?:19|20)\d\d)(?!\d)/;
const DAY_FIRST =
  /(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?([\p{L}\p{M}]{3,12})\.?,?[ -](?:de )?((?:19|20)\d\d)(?!\d)/u;
const MONTH_FIRST = /(?<!\p{L})(\p{L}{3,12})\.? (\d\d?)(?:st|nd|rd|th)?,? ((?:19|20)\d\d)(?!\d)/u;
const TIMESTAMP =
  /^(\d{4})-(\d\d)-(\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:\.\d+)? ?(?:(Z|UTC)|([+-]\d\d):?(\d\d))?$/;
const ENGLISH = 'january february march april may june july august september october november december'.split(' ');
const monthsByLanguage = new Map<string, string[]>();

/** In ISO 8601. A timestamp keeps its time and offset. */
export function dateIn(text: string, language: string | null): string | null {
  let match = TIMESTAMP.exec(text);
  if (match !== null) {
    const day = isoDate(match[1], +match[2], match[3]);
    return day && `${day}T${match[4]}${match[5] ? 'Z' : match[6] ? `${match[6]}:${match[7]}` : ''}`;
  }
  if (!/(?:19|20)\d\d/.test(text)) return null;
  match = NUMERIC.exec(text);
  if (match !== null) return isoDate(match[1], +match[2], match[3]);
  match = DAY_FIRST.exec(text);
  const dayFirst = match && isoDate(match[3], monthOf(match[2], language), match[1]);
  if (dayFirst !== null) return dayFirst;
  match = MONTH_FIRST.exec(text);
  if (match !== null) return isoDate(match[3], monthOf(match[1], language), match[2]);
  match = YEAR_LAST.exec(text);
  if (match === null) return null;
  const [, first, mark, second, year] = match;
  const isMonthFirst = +second > 12 || (+first <= 12 && mark !== '.' && /^en(?:-us)?$/i.test(language ?? 'en'));
  return isMonthFirst ? isoDate(year, +first, second) : isoDate(year, +second, first);
}

function isoDate(year: string, month: number, day: string): string | null {
  const date = new Date(Date.UTC(+year, month - 1, +day));
  return +year >= 1900 && date.getUTCMonth() === month - 1 ? date.toISOString().slice(0, 10) : null;
}

/** From 1; 0 for a word that is no month, whole or cut short. */
function monthOf(word: string, language: string | null): number {
  const isIt = (name: string) => name.startsWith(word.toLowerCase());
  const code = /^[a-z]{2,3}(?![a-z])/i.exec(language ?? '')?.[0].toLowerCase() ?? 'en';
  return (code === 'en' ? 0 : monthsIn(code).findIndex(isIt) + 1) || ENGLISH.findIndex(isIt) + 1;
}

function monthsIn(language: string): string[] {
  let months = monthsByLanguage.get(language);
  if (months === undefined) {
    // With a day, a month has the form that it takes in a date.
    const format = new Intl.DateTimeFormat(language, {
      day: 'numeric',
      month: 'long',
      calendar: 'gregory',
      timeZone: 'UTC',
    });
    const nameOf = (month: number) => format.formatToParts(Date.UTC(2000, month)).find(({ type }) => type === 'month');
    months = ENGLISH.map((_, month) => nameOf(month)?.value.toLowerCase() ?? '');
    monthsByLanguage.set(language, months);
  }
  return months;
}
