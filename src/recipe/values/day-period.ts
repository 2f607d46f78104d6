// Words such as "in the evening", which say which half of the day an hour from 1 to 12 is in.

import { memoize } from '../../base/memoize.ts';
import { Unreadable } from '../extension.ts';

type Periods = Map<string, number[]>;

const hoursFrom = (first: number, count: number) => Array.from({ length: count }, (_, step) => (first + step) % 24);

/** Those that are read on a page in any language, or that `Intl` lacks. */
const COMMON: Periods = new Map(
  (
    [
      [
        hoursFrom(0, 12),
        'π.μ.|πμ|ص|صباحا|صباحاً|ق.ظ|पूर्वाह्न|午前|上午|凌晨|오전|새벽|de la mañana|de la madrugada|da manhã|du matin|in the morning|утра',
      ],
      [
        hoursFrom(12, 12),
        'μ.μ.|μμ|م|مساء|مساءً|ب.ظ|अपराह्न|午後|下午|오후|de la tarde|da tarde|in the afternoon|дня|del pomeriggio',
      ],
      [hoursFrom(11, 3), '中午|noon'],
      [
        hoursFrom(17, 8),
        "晚|晚上|晚间|傍晚|저녁|de la noche|da noite|du soir|in the evening|this evening|tonight|вечера|abends|am abend|'s avonds",
      ],
      [hoursFrom(18, 12), '夜|밤|at night|midnight|ночи'],
    ] as const
  ).flatMap(([hours, words]) => words.split('|').map((word) => [word, hours])),
);
/** How far people stretch a period, in hours. */
const LEEWAY = 3;

/** Longest first, so that a word is not taken for one that it contains. */
const periodsOf = memoize((locale) => {
  const periods: Periods = new Map();
  for (const dayPeriod of [undefined, 'long', 'short'] as const) {
    const format = new Intl.DateTimeFormat(locale, { hour: 'numeric', hour12: true, dayPeriod, timeZone: 'UTC' });
    for (const hour of hoursFrom(0, 24)) {
      const part = format.formatToParts(Date.UTC(2001, 0, 1, hour, 30)).find(({ type }) => type === 'dayPeriod');
      const word = part?.value.toLowerCase().replace(/\s/g, ' ').replace('’', "'");
      // "am" is also a German word, so time.ts sees to it.
      if (word && !/^[ap]\.? ?m\.?$/.test(word)) periods.set(word, [...(periods.get(word) ?? []), hour]);
    }
  }
  return [...new Map([...periods, ...COMMON])].sort(([one], [other]) => other.length - one.length);
});

/** Chinese and Japanese put no spaces between words. */
const joinsWord = (neighbour: string | undefined) => /[^\P{L}\p{Script=Han}]/u.test(neighbour ?? '');

/** The hour of the day, if a word next to a time tells it, and how much of the text after the time that word takes up. */
export function hourInPeriod(hour: number, before: string, after: string, locale: string) {
  const [left, right] = [before.trimEnd().toLowerCase(), after.trimStart().toLowerCase()];
  for (const [word, hours] of periodsOf(locale)) {
    const follows = right.startsWith(word) && !joinsWord(right[word.length]);
    if (follows || (left.endsWith(word) && !joinsWord(left.at(-word.length - 1)))) {
      return { hour: hourAmong(hour, hours), length: follows ? after.length - right.length + word.length : 0 };
    }
  }
  return undefined;
}

function hourAmong(hour: number, hours: number[]): number {
  if (hour > 12) return hour;
  const distance = (one: number) => Math.min(...hours.map((other) => Math.abs(((one - other + 36) % 24) - 12)));
  const [early, late] = [hour % 12, (hour % 12) + 12];
  const nearer = distance(early) < distance(late) ? early : late;
  // Twelve at night may belong to the day that ends or to the one that starts.
  if (distance(nearer) > LEEWAY || (nearer === 0 && hour === 12 && hours.includes(23))) {
    throw new Unreadable('has a time whose day or half of the day is in doubt');
  }
  return nearer;
}
