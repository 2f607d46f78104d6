// Dates are read as text and written as text, so the machine's time zone never comes into it.
// chrono-node will not do: it guesses at 03/04/2026, and lacks languages that `Intl` knows, such as Polish and Turkish.
import { Unreadable, type ValueContext, type ValueType } from '../extension.ts';
import { isLocaleSettled, localeIn, plainText } from './locale.ts';
import { monthNumber } from './months.ts';
import { remembered } from './remembered.ts';
import { takeTime, twoDigits } from './time.ts';
import { knownZoneAt, offsetOf } from './zone.ts';

interface Day {
  year: number;
  month: number;
  day: number | undefined;
}

interface Form {
  pattern: RegExp;
  /** `undefined` if the match is no date after all. */
  read(parts: Record<string, string>, context: ValueContext): Day | undefined;
}

const LONGEST_TEXT = 300;
/** Later ones are of another calendar, or no years. */
const LAST_YEAR = 2200;
/** As machines write a date. Every month has these days, so there is nothing left to check. */
const SIMPLE_ISO =
  /^(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:T(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.\d+)?(?:Z|[-+](?:0\d|1[0-4]):[0-5]\d)?)?$/;
/** XML Schema lets a day have an offset, which is no time of day. */
const OFFSET_OF_DAY = /(?<=^\d{4}-\d\d-\d\d)[-+](?:0\d|1[0-4]):(?:00|30|45)$/;
const VIETNAMESE_WEEKDAY = /thứ [2-7],?/i;
/** "3–5 May 2026" and "Issue 12, March 2026". */
const OTHER_NUMBER_BEFORE = /\d\S* ?(?:\S+ ){0,2}[-–—/&]? ?$|(?:#|\b(?:issue|vol|volume|nr|page)\.? ?|\bno\. ?)$/i;
/** "May 3, 2026 to May 5" and "2026年3月4日(水)～6日". */
const OTHER_DATE_AFTER =
  /^[日일]? ?(?:\(.\) ?)?(?:[-–—~〜至到]|(?:to|until|till|through|bis|au|al) (?:\p{L}+ )?) ?\d|\d{4}/u;
const COMPACT_ISO = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;
const YEAR = String.raw`(?<year>\d{4})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|[º°.])?`;
const MONTH = String.raw`(?<![\p{L}\p{M}])(?<month>[\p{L}\p{M}]{2,})\.?`;
const GAP = "[-/, ]*(?:(?:of|del?|the) |d['’])?";

const form = (source: string, read: Form['read']): Form => ({
  pattern: new RegExp(String.raw`(?<!\d)${source}(?!\d)`, 'giu'),
  read,
});
const numbered: Form['read'] = ({ year, month, day }) => ({ year: +year, month: +month, day: day ? +day : undefined });
const named: Form['read'] = (parts, context) => {
  const month = monthNumber(parts.month, localeIn(context));
  return month === undefined ? undefined : numbered({ ...parts, month: String(month) }, context);
};

const FORMS = [
  form(String.raw`${YEAR}(?:[-/.]| ?[年년]) ?(?<month>\d\d?)(?:[-/.]| ?[月월]) ?(?<day>\d\d?)`, numbered),
  form(String.raw`(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)\k<mark> ?${YEAR}`, eitherOrder),
  form(String.raw`${DAY} tháng (?<month>\d\d?)(?:,| năm)? ${YEAR}`, numbered),
  form(DAY + GAP + MONTH + GAP + YEAR, named),
  form(`${MONTH}${GAP}${DAY}[-/, ]+${YEAR}`, named),
  form(`${YEAR}\\.?${GAP}${MONTH}${GAP}${DAY}`, named),
  form(String.raw`^${YEAR}(?<month>\d\d)(?<day>\d\d) ?$`, numbered),
  form(String.raw`${YEAR}(?:[-年]|년 ?)(?<month>\d\d?)[月월]?$`, numbered),
  form(MONTH + GAP + YEAR, named),
];

/** Which of day and month a locale writes first, where the year comes last. English alone does not tell. */
const orderOf = remembered((locale) => {
  const { language, region } = new Intl.Locale(locale);
  const format = new Intl.DateTimeFormat(locale, { timeZone: 'UTC' });
  // For a region that it does not know, as in en-BR, `Intl` gives the order of the United States.
  if (language === 'en' ? !new Intl.Locale(format.resolvedOptions().locale).region : region === 'US') return undefined;
  const [first] = format.formatToParts(0);
  return first.type === 'day' || first.type === 'month' ? first.type : undefined;
});

const hasOtherCalendar = remembered(
  (locale) => /^ar\b/.test(locale) || new Intl.DateTimeFormat(locale).resolvedOptions().calendar !== 'gregory',
);

function eitherOrder({ first, mark, second, year }: Record<string, string>, context: ValueContext): Day {
  const locale = localeIn(context);
  const usual = locale && orderOf(locale);
  // Those who put the month first do not write dots.
  const order =
    +first > 12 || +first === +second
      ? 'day'
      : +second > 12
        ? 'month'
        : usual === 'month' && mark === '.'
          ? undefined
          : usual;
  if (!order)
    throw new Unreadable('could have the day or the month first; set locale in the recipe, such as en-GB or en-US');
  return order === 'day' ? { year: +year, month: +second, day: +first } : { year: +year, month: +first, day: +second };
}

function findDay(text: string, context: ValueContext): { found: Day; before: string; after: string } | undefined {
  for (const { pattern, read } of FORMS) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
      const found = read(match.groups ?? {}, context);
      if (found) return { found, before: text.slice(0, match.index), after: text.slice(pattern.lastIndex) };
    }
  }
  return undefined;
}

function namesMonth(text: string, context: ValueContext): boolean {
  return text.split(/[^\p{L}\p{M}]+/u).some((word) => monthNumber(word, localeIn(context)) !== undefined);
}

function exists({ year, month, day = 1 }: Day): boolean {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function takeApart(raw: string, context: ValueContext) {
  const text = plainText(raw).trim().replace(COMPACT_ISO, '$1-$2-$3T$4:$5:$6');
  const parts = takeTime(text.replace(OFFSET_OF_DAY, '').replace(VIETNAMESE_WEEKDAY, ''), context);
  const day = findDay(parts.rest.replace(/ +/g, ' '), context);
  return { ...parts, ...(day ?? { found: undefined, before: '', after: '' }) };
}

function readDate(raw: unknown, context: ValueContext): string {
  if (typeof raw !== 'string') throw new Unreadable('is not a date');
  if (raw.length > LONGEST_TEXT) throw new Unreadable('is too long for a date; pick the date with regex');
  if (SIMPLE_ISO.test(raw)) return raw;
  const { time, zone, rest, found, before, after } = takeApart(raw, context);
  if (!found) {
    const advice = /\p{L}{3}.*\d{4}/u.test(rest) ? "; if its month is not in the page's language, set locale" : '';
    throw new Unreadable(`is not a date with a month and a four-digit year${advice}`);
  }
  if (
    OTHER_NUMBER_BEFORE.test(before) ||
    OTHER_DATE_AFTER.test(after) ||
    (found.day === undefined && (/\d/.test(before + after) || namesMonth(before, context)))
  ) {
    throw new Unreadable('holds more than one date; pick one with regex');
  }
  const locale = localeIn(context);
  if (found.year > LAST_YEAR || (locale && hasOtherCalendar(locale) && found.year < 1800)) {
    throw new Unreadable('is not in the Gregorian calendar');
  }
  if (!exists(found) || (time && found.day === undefined)) throw new Unreadable('is a date that does not exist');
  const month = `${String(found.year).padStart(4, '0')}-${twoDigits(found.month)}`;
  if (found.day === undefined) return month;
  const local = `${month}-${twoDigits(found.day)}${time}`;
  // The zone may follow the day: "10:00, 4 March 2026 (UTC)".
  return local + offsetOf(time && (zone || knownZoneAt(after, context).zone), local);
}

/** Whether a text is a day's date and no more, in a form that can be read whatever the day. */
export function isWholeDate(text: string, context: ValueContext): boolean {
  if (!/\d{4}/.test(text) || /^\d+$/.test(text)) return false;
  try {
    readDate(text, context);
    // 13/04/2026 can be read anywhere, but 01/02/2026 only where the page's language tells the order.
    readDate(
      text.replace(/^\d\d?([-/.] ?)\d\d?(?=\D)/, (_, mark) => `1${mark}2`),
      context,
    );
    const { found, before, after } = takeApart(text, context);
    // One letter may be left, such as the 日 or г. that ends a date.
    return found?.day !== undefined && /^[\s,.]*\p{L}?[\s,.]*$/u.test(before + after);
  } catch (error) {
    if (error instanceof Unreadable) return false;
    throw error;
  }
}

export const date: ValueType = { name: 'date', read: readDate, isSettled: isLocaleSettled };
