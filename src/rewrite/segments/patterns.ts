// Patterns that are tried at one place of a text.
import { LONGEST_RUN } from '../../base/limits.ts';

/** No word is this long, so a longer run counts as several. */
export const REPEATED = `{0,${LONGEST_RUN}}`;

/** A pattern in the syntax of the `v` flag, made on first use: its Unicode classes take milliseconds. */
export function lazyPattern(source: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source.replaceAll('*', REPEATED), 'vy'));
}

export function matches(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Where the match at `at` stops; `at` if there is none. */
export function stopOf(pattern: RegExp, text: string, at: number): number {
  return matches(pattern, text, at) ? pattern.lastIndex : at;
}

/** For a pattern that looks back from `at`, and captures what it finds. */
export function startOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return at - (pattern.exec(text)?.[1].length ?? 0);
}
