import type { PageReader } from './page.ts';
import { costOf } from './pattern-cost.ts';

const SHORT_TEXT = 64;
const CHEAP = 5000;

/** A regular expression from a recipe, which runs under the page's time limit where it could take long. */
export class Pattern {
  private readonly regex: RegExp;
  private withIndices: RegExp | undefined;
  private readonly cost: (length: number) => number;
  /** Most texts are a field's few words, for which one bound will do. */
  private readonly costOfShort: number;

  /** Throws a `SyntaxError` as `RegExp` does. `shape` is a simpler pattern that backtracks as much. */
  constructor(source: string, flags: string, shape = source) {
    this.regex = new RegExp(source, `${flags}g`);
    this.cost = costOf(shape, flags);
    this.costOfShort = this.cost(SHORT_TEXT);
  }

  /** The expression, to search `text` with once from start to end. Set its `lastIndex` first. */
  readyFor(text: string, page: PageReader): RegExp {
    page.mayTake(text.length < SHORT_TEXT && this.costOfShort < CHEAP ? this.costOfShort : this.cost(text.length));
    if (!page.isExplaining || this.regex.hasIndices) return this.regex;
    this.withIndices ??= new RegExp(this.regex, `${this.regex.flags}d`);
    return this.withIndices;
  }
}

/** Up to `limit` values of a pattern in a text: of each match, the first group that took part, or else the whole. */
export function captures<Value>(
  regex: RegExp,
  { text, isBytes }: { text: string; isBytes: boolean },
  limit: number,
  toValue: (piece: string, start: number) => Value,
): Value[] {
  const values: Value[] = [];
  regex.lastIndex = 0;
  while (values.length < limit) {
    const match = regex.exec(text);
    if (match === null) break;
    const group = valueGroup(match);
    const piece = match[group];
    // Unless the place is asked for, any that has the same text will do.
    if (piece !== undefined)
      values.push(toValue(piece, match.indices?.[group]?.[0] ?? match.index + match[0].indexOf(piece)));
    if (match[0] === '') regex.lastIndex = afterCharacter(text, match.index, isBytes);
  }
  return values;
}

function valueGroup(match: RegExpExecArray): number {
  for (let group = 1; group < match.length; group++) if (match[group] !== undefined) return group;
  return match.length === 1 ? 0 : 1;
}

/** Where the search goes on after an empty match at `index`: past one whole character. */
export function afterCharacter(text: string, index: number, isBytes: boolean): number {
  let next = index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
  while (isBytes && (text.charCodeAt(next) & 0xc0) === 0x80) next++;
  return next;
}
