// Dates are read as text and written as text, so the machine's time zone never comes into it.
// chrono-node will not do: it guesses at 03/04/2026, and lacks languages that `Intl` knows, such as Polish and Turkish.

import { plainText } from '../../infer/numbers/plain-text.ts';
import { Unreadable, type ValueContext, type ValueType } from '../extension.ts';
import { type Day, findDay, isMonthName } from './day-forms.ts';
import { isLocaleSettled, localeIn } from './locale.ts';
import { takeTime, twoDigits } from './time.ts';
import { gregorianYear } from './years.ts';
import { knownZoneAt, offsetOf } from './zone.ts';

const LONGEST_TEXT = 300;
/** As machines write a date. Every month has these days, so there is nothing left to check. */
const SIMPLE_ISO =
  /^(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:T(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.\d+)?(?:Z|[-+](?:0\d|1[0-4]):[0-5]\d)?)?$/;
/** XML Schema lets a day have an offset, which is no time of day. */
const OFFSET_OF_DAY = /(?<=^\d{4}-\d\d-\d\d)[-+](?:0\d|1[0-4]):(?:00|30|45)$/;
const VIETNAMESE_WEEKDAY = /(?:thứ|^th) [2-7],?/i;
/** "3–5 May 2026" and "Issue 12, March 2026". */
const OTHER_NUMBER_BEFORE = /\d\S* ?(?:\S+ ){0,2}[-–—/&]? ?$|(?:#|\b(?:issue|vol|volume|nr|page)\.? ?|\bno\. ?)$/i;
/** "May 3, 2026 to May 5" and "2026年3月4日(水)～6日". */
const OTHER_DATE_AFTER =
  /^[日일]? ?(?:\(.\) ?)?(?:[-–—~〜至到]|(?:to|until|till|through|bis|au|al) (?:\p{L}+ )?) ?\d|\d{4}|\d([-/.])\d\d?\1\d/u;
const COMPACT_ISO = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/;
/** Other ways to type a comma, a dash and an apostrophe. */
const PLAIN_MARKS: Record<string, string> = { '،': ',', '、': ',', '‐': '-', '‑': '-', '’': "'" };

function namesMonth(text: string, context: ValueContext): boolean {
  return text.split(/[^\p{L}\p{M}]+/u).some((word) => word !== '' && isMonthName(word, context));
}

function exists(year: number, { month, day = 1 }: Day): boolean {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function takeApart(raw: string, context: ValueContext) {
  const text = plainText(raw)
    .replace(/[،、‐‑’]/g, (mark) => PLAIN_MARKS[mark])
    .trim()
    .replace(COMPACT_ISO, '$1-$2-$3T$4:$5:$6');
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
    throw new Unreadable(`is not a date with a month and a year${advice}`);
  }
  if (
    OTHER_NUMBER_BEFORE.test(before) ||
    OTHER_DATE_AFTER.test(after) ||
    (found.day === undefined && (/\d/.test(before + after) || namesMonth(before, context)))
  ) {
    throw new Unreadable('holds more than one date; pick one with regex');
  }
  const year = gregorianYear(found.year, rest, localeIn(context));
  if (!exists(year, found) || (time && found.day === undefined)) throw new Unreadable('is a date that does not exist');
  const month = `${String(year).padStart(4, '0')}-${twoDigits(found.month)}`;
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
