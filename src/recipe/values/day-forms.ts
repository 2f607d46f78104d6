// The ways to write a day, once any time is taken out of the text.
import { lazy } from '../../base/lazy.ts';
import { memoize } from '../../base/memoize.ts';
import { Unreadable, type ValueContext } from '../extension.ts';
import { localeIn } from './locale.ts';
import { monthInAnyLanguage, monthNumber, romanMonth } from './months.ts';

export interface Day {
  /** As it is written, with two digits or four. */
  year: string;
  month: number;
  day: number | undefined;
}

type MonthOf = (word: string) => number | undefined;

interface Form {
  pattern: RegExp;
  /** `undefined` if the match is no date after all. */
  read(parts: Record<string, string>, context: ValueContext, monthOf: MonthOf): Day | undefined;
}

const YEAR = String.raw`(?<year>\d{4})`;
/** Not the start of a longer number, a time or a percentage. */
const SHORT_YEAR = String.raw`(?<year>\d\d)(?![-/.:]\d|%)`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|ste|de(?= )|:[ae]|-?го|-?е|ης?|\.?[º°]|\.)?`;
/** Thai cuts a name short with two dots, and the Levant has names of two words. */
const MONTH = String.raw`(?<![\p{L}\p{M}])(?<month>[ก-๎]{1,3}\. ?[ก-๎]|(?:كانون|تشرين) \p{L}+|[\p{L}\p{M}]{2,})[.׳॰]?`;
const GAP = String.raw`[-/.,|· ]*(?:(?:of|del?|the|di|m\.|gada|[гжթ]\.|[พค]\. ?ศ\.) |d['’]|[พค]\.ศ\.)?`;
/** Where nothing else can be meant by the last two digits. */
const ENDS_TEXT = String.raw`(?=[ ,.]*(?:$|[-–|·•(@] ?(?!\d)|(?:at|um|om|à|г|р|r|kl|เวลา)(?!\p{L})))`;

const form = (source: string, read: Form['read']): Form => ({
  pattern: new RegExp(String.raw`(?<!\d)${source}(?!\d)`, 'giu'),
  read,
});
const dayOf = (year: string, month: number | string | undefined, day?: string): Day | undefined =>
  month === undefined ? undefined : { year, month: +month, day: day ? +day : undefined };
const numbered: Form['read'] = ({ year, month, day }) => dayOf(year, month, day);
const named: Form['read'] = ({ year, month, day }, _, monthOf) => dayOf(year, monthOf(month), day);
const roman: Form['read'] = ({ year, month, day }) => dayOf(year, romanMonth(month), day);

const longYearForms = lazy(() => [
  form(String.raw`${YEAR}(?:[-/.]| ?[年년]) ?(?<month>\d\d?)(?:[-/.]| ?[月월]) ?(?<day>\d\d?)`, numbered),
  form(String.raw`(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)\k<mark> ?${YEAR}`, eitherOrder),
  form(String.raw`${DAY},? (?:tháng|thg|th) ?(?<month>\d\d?)(?:,| năm)? ${YEAR}`, numbered),
  form(String.raw`(?:tháng|thg|th) ?(?<month>\d\d?) ${DAY}, ${YEAR}`, numbered),
  form(DAY + GAP + MONTH + GAP + YEAR, named),
  form(`${MONTH}${GAP}${DAY}[-/, ]+${YEAR}`, named),
  form(YEAR + GAP + MONTH + GAP + DAY, named),
  form(`${YEAR}(?:\\. gada| ж\\.) ${DAY} ${MONTH}`, named),
  form(String.raw`(?<day>\d\d?)[-/. ]+(?<month>[IVX]{1,4})[-/. ]+${YEAR}`, roman),
  form(String.raw`^${YEAR}(?<month>\d\d)(?<day>\d\d) ?$`, numbered),
  form(String.raw`${YEAR}(?:[-年]|년 ?)(?<month>\d\d?)[月월]?$`, numbered),
  form(MONTH + GAP + YEAR, named),
]);

const shortYearForms = lazy(() => [
  form(
    String.raw`(?<!\d[-/.])(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)\k<mark> ?(?<third>\d\d?)(?![-/.:]\d|%)`,
    anyOrder,
  ),
  form(String.raw`(?<!\p{Script=Han} ?)${SHORT_YEAR}[年년] ?(?<month>\d\d?)[月월] ?(?<day>\d\d?)`, numbered),
  form(String.raw`(?<day>\d\d?)[-/]${MONTH}[-/]${SHORT_YEAR}`, named),
  form(`${DAY}${GAP}${MONTH},? ?(?:['’‘]|(?=\\d\\d${ENDS_TEXT}))${SHORT_YEAR}`, named),
  form(`${MONTH} ?${DAY}(?:,? ['’‘]|, (?=\\d\\d${ENDS_TEXT})(?![0-2]|3[01]))${SHORT_YEAR}`, named),
  form(String.raw`${MONTH}[-/](?<day>\d\d?)[-/]${SHORT_YEAR}`, named),
  form(`${MONTH} ?['’‘]${SHORT_YEAR}`, named),
]);

/** Which part of a date a locale writes first. English alone does not tell. */
const firstPartIn = memoize((locale) => {
  const { language, region } = new Intl.Locale(locale);
  const format = new Intl.DateTimeFormat(locale, { timeZone: 'UTC' });
  // For a region that it does not know, as in en-BR, `Intl` gives the order of the United States.
  if (language === 'en' ? !new Intl.Locale(format.resolvedOptions().locale).region : region === 'US') return undefined;
  return format.formatToParts(0)[0].type;
});

const inDoubt = (what: string) =>
  new Unreadable(`could have ${what} first; set locale in the recipe, such as en-GB or en-US`);

function eitherOrder({ first, mark, second, year }: Record<string, string>, context: ValueContext): Day | undefined {
  if (+first > 12 || +first === +second) return dayOf(year, second, first);
  if (+second > 12) return dayOf(year, first, second);
  const locale = localeIn(context);
  const usual = locale && firstPartIn(locale);
  if (usual === 'day') return dayOf(year, second, first);
  // Those who put the month first do not write dots.
  if (usual === 'month' && mark !== '.') return dayOf(year, first, second);
  throw inDoubt('the day or the month');
}

/** With two digits, the year may stand at either end. */
function anyOrder({ first, mark, second, third }: Record<string, string>, context: ValueContext): Day | undefined {
  const locale = localeIn(context);
  const yearFirst =
    first.length === 2 && +second <= 12 && +third >= 1 && +third <= 31 ? dayOf(first, second, third) : undefined;
  if (+first > 31) return yearFirst;
  // Sweden and Canada write both 24-11-19 and 19/11/24.
  const isYearFirstUsual = locale !== undefined && firstPartIn(locale) === 'year';
  if (isYearFirstUsual && yearFirst && (mark === '-' || /^(?:ja|zh|ko|hu)\b/.test(locale))) return yearFirst;
  if (third.length < 2) return undefined;
  // 24-11-19 may be an ISO date that is cut short, unless dashes are the custom.
  const mayBeIso = mark === '-' && !/^(?:nl|da|pt|es|it|fr|hi|en-(?:GB|IN|US|AU))\b/.test(locale ?? '');
  if (yearFirst && first !== third && (locale === undefined || isYearFirstUsual || mayBeIso))
    throw inDoubt('the day or the year');
  return eitherOrder({ first, mark, second, year: third }, context);
}

/** How a page's months are named. English is often only the language of its template. */
function monthReaders(context: ValueContext): MonthOf[] {
  const inLocale: MonthOf = (word) => monthNumber(word, localeIn(context));
  const mayBeAny = () => context.locale === undefined && /^en\b/.test(localeIn(context) ?? 'en');
  return [inLocale, (word) => (mayBeAny() ? monthInAnyLanguage(word) : undefined)];
}

export function isMonthName(word: string, context: ValueContext): boolean {
  return monthReaders(context).some((monthOf) => monthOf(word) !== undefined);
}

export function findDay(
  text: string,
  context: ValueContext,
): { found: Day; before: string; after: string } | undefined {
  const forms = /\d{4}/.test(text) ? longYearForms() : shortYearForms();
  for (const monthOf of monthReaders(context)) {
    for (const { pattern, read } of forms) {
      pattern.lastIndex = 0;
      for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
        const found = read(match.groups ?? {}, context, monthOf);
        if (found) return { found, before: text.slice(0, match.index), after: text.slice(pattern.lastIndex) };
      }
    }
  }
  return undefined;
}
