// The value that a control starts with. https://html.spec.whatwg.org/multipage/input.html
import { trimWhitespace } from '../../base/whitespace.ts';
import { Tag } from '../../tree/tags.ts';
import { textContent } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { attributeOf } from '../markup.ts';
import { inputType } from './controls.ts';

const SECOND = 1000;
const DAY = 86_400 * SECOND;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?`;

/** How a type of <input> counts: dates in days, times in seconds. */
export interface Scale {
  /** NaN for a text that is no value of the type. */
  read(text: string): number;
  defaultStep: number;
}

function scale(syntax: string, read: (...parts: string[]) => number, defaultStep = 1): Scale {
  const pattern = new RegExp(`^${syntax}$`);
  const readText = (text: string) => {
    const parts = pattern.exec(text);
    const value = parts ? read(...parts.slice(1)) : Number.NaN;
    return Number.isFinite(value) ? value : Number.NaN;
  };
  return { read: readText, defaultStep };
}

function days(year: string, month: string, day: string): number {
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  return Number(year) > 0 && date.getUTCMonth() === Number(month) - 1 ? date.getTime() / DAY : Number.NaN;
}

const seconds = (time: string) => Date.parse(`1970-01-01T${time}Z`) / SECOND;

function weeks(year: string, week: string): number {
  // Week 1 holds 4 January, the last week holds 28 December, and day 0 was a Thursday.
  const weekOf = (month: string, day: string) => Math.floor((days(year, month, day) + 3) / 7);
  const value = weekOf('1', '4') + Number(week) - 1;
  return Number(week) > 0 && value <= weekOf('12', '28') ? value : Number.NaN;
}

/** Four digits or more. As `\d{4,}` it would take stack for each. */
const YEAR = String.raw`(\d{4}\d*)`;
const DATE = String.raw`${YEAR}-(\d\d)-(\d\d)`;

export const SCALES: Record<string, Scale | undefined> = {
  number: scale(String.raw`(-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?)`, Number),
  date: scale(DATE, days),
  month: scale(`(?!0+-)${YEAR}-(0[1-9]|1[0-2])`, (year, month) => (+year - 1970) * 12 + +month - 1),
  week: scale(String.raw`${YEAR}-W(\d\d)`, weeks),
  time: scale(`(${TIME})`, seconds, 60),
  'datetime-local': scale(
    `${DATE}[T ](${TIME})`,
    (y, m, d, time) => (days(y, m, d) * DAY) / SECOND + seconds(time),
    60,
  ),
};

/** The value of a <textarea>, or of an <input> that is typed into, cleaned as a browser does. */
export function controlValue(tree: Tree, id: number): string {
  if (tree.tag(id) === Tag.textarea) return textContent(tree, id);
  const type = inputType(tree, id);
  const written = attributeOf(tree, id, 'value') ?? '';
  if (SCALES[type]) return Number.isNaN(SCALES[type].read(written)) ? '' : written;
  const line = written.replace(/[\r\n]/g, '');
  return type === 'url' || type === 'email' ? trimWhitespace(line) : line;
}
