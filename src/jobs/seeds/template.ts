// URL templates, with the ranges and lists of a shell: {1..50}, {001..100}, {0..90..10}, {a..z} and {new,old}.
import { UsageError } from '../../base/errors.ts';

/** The values of one part of a template. They are made one by one, so a range of any length takes no memory. */
interface Choices {
  count: number;
  at(index: number): string;
}

const NUMBERS = /^(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?$/;
const LETTERS = /^(?:([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z]))(?:\.\.-?(\d+))?$/;
const FORMS = 'write {1..50}, {0..90..10}, {a..z} or {one,two}, and %7B and %7D for the braces themselves';

export class Template {
  readonly count: number;
  private readonly parts: Choices[];

  constructor(text: string) {
    this.parts = text.split(/(\{[^{}]*\})/).map((part, index) => {
      const choices = index % 2 === 1 ? choicesOf(part.slice(1, -1)) : /[{}]/.test(part) ? undefined : list([part]);
      if (choices) return choices;
      throw new UsageError(
        `"${index % 2 === 1 ? part : part.match(/[{}]/)}" in a template is no range or list; ${FORMS}`,
      );
    });
    this.count = this.parts.reduce((product, { count }) => product * count, 1);
  }

  /** The last part changes fastest. */
  at(index: number): string {
    let rest = index;
    return this.parts.reduceRight((text, { count, at }) => {
      const value = at(rest % count);
      rest = Math.floor(rest / count);
      return value + text;
    }, '');
  }
}

function choicesOf(text: string): Choices | undefined {
  const numbers = NUMBERS.exec(text);
  if (numbers) {
    const [, first, last, step] = numbers;
    const width = /^-?0\d/.test(first) || /^-?0\d/.test(last) ? Math.max(first.length, last.length) : 0;
    return range(BigInt(first), BigInt(last), step, (value) =>
      value < 0n ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0'),
    );
  }
  const letters = LETTERS.exec(text);
  if (letters) {
    const [first, last] = [letters[1] ?? letters[3], letters[2] ?? letters[4]].map((end) => BigInt(end.charCodeAt(0)));
    return range(first, last, letters[5], (value) => String.fromCharCode(Number(value)));
  }
  if (!text.includes(',')) return undefined;
  // An item may be a range: {1..3,7}.
  const items = [...new Set(text.split(',').map((item) => item.trim()))];
  return joined(items.map((item) => choicesOf(item) ?? list([item])));
}

function range(first: bigint, last: bigint, stepText = '1', write: (value: bigint) => string): Choices | undefined {
  const step = BigInt(stepText) * (last < first ? -1n : 1n);
  if (step === 0n) return undefined;
  return { count: Number((last - first) / step) + 1, at: (index) => write(first + BigInt(index) * step) };
}

const list = (items: string[]): Choices => ({ count: items.length, at: (index) => items[index] });

function joined(runs: Choices[]): Choices {
  return {
    count: runs.reduce((sum, { count }) => sum + count, 0),
    at(index) {
      let [run, rest] = [0, index];
      while (rest >= runs[run].count) rest -= runs[run++].count;
      return runs[run].at(rest);
    },
  };
}
