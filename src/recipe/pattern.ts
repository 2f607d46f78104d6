import type { PageReader } from './page.ts';
import { costOf } from './pattern-cost.ts';

/** A regular expression from a recipe, which runs under the page's time limit where it could take long. */
export class Pattern {
  private readonly regex: RegExp;
  private withIndices: RegExp | undefined;
  private readonly cost: (length: number) => number;

  /** Throws a `SyntaxError` as `RegExp` does. `shape` is a simpler pattern that backtracks as much. */
  constructor(source: string, flags: string, shape = source) {
    this.regex = new RegExp(source, `${flags}g`);
    this.cost = costOf(shape, flags);
  }

  /** The expression, to search `text` with once from start to end. Set its `lastIndex` first. */
  readyFor(text: string, page: PageReader): RegExp {
    page.mayTake(this.cost(text.length));
    if (!page.isExplaining || this.regex.hasIndices) return this.regex;
    this.withIndices ??= new RegExp(this.regex, `${this.regex.flags}d`);
    return this.withIndices;
  }
}

/** The number of the first group that took part in a match, or 0 for the whole of a match without groups. */
export function valueGroup(match: RegExpExecArray): number {
  for (let group = 1; group < match.length; group++) if (match[group] !== undefined) return group;
  return match.length === 1 ? 0 : 1;
}

/** Where the search goes on after an empty match at `index`: past one whole character. */
export function afterCharacter(text: string, index: number, isBytes: boolean): number {
  let next = index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
  while (isBytes && (text.charCodeAt(next) & 0xc0) === 0x80) next++;
  return next;
}
