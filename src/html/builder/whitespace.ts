// Insertion modes treat whitespace apart from other text, also where a character reference spells it.

import { isWhitespace } from '../../base/whitespace.ts';
import type { Source } from '../../tree/source.ts';
import { Char } from '../tokenizer/characters.ts';

const WHITESPACE_REFERENCE = /^&(?:#0*(?:9|10|12|13|32)(?!\d);?|#[xX]0*(?:[9aAcCdD]|20)(?![\da-fA-F]);?|Tab;|NewLine;)/;

/** Where the whitespace at `start` stops. */
export function skipWhitespace(source: Source, start: number, stop: number): number {
  const { codes } = source;
  let at = start;
  while (at < stop) {
    const code = codes[at];
    const next = isWhitespace(code) ? at + 1 : code === Char.Ampersand ? skipReference(source, at, stop) : at;
    if (next === at) break;
    at = next;
  }
  return at;
}

export function isBlank(source: Source, start: number, stop: number): boolean {
  return skipWhitespace(source, start, stop) >= stop;
}

/** Where the line break at `start` stops, if there is one. */
export function skipNewline(source: Source, start: number, stop: number): number {
  const { codes } = source;
  if (codes[start] === Char.Return && codes[start + 1] === Char.LineFeed) return start + 2;
  const next = codes[start] === Char.Ampersand ? skipReference(source, start, stop) : start + 1;
  return source.text(start, next) === '\n' ? next : start;
}

/** Where the reference at `start` stops if it spells whitespace; else `start`. */
function skipReference(source: Source, start: number, stop: number): number {
  let next = start + 1;
  while (next < stop && source.codes[next] !== Char.Ampersand) next++;
  return start + (WHITESPACE_REFERENCE.exec(source.slice(start, next))?.[0].length ?? 0);
}
