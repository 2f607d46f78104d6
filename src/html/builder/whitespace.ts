// Insertion modes treat whitespace apart from other text, also where a character reference spells it.

import { isWhitespace } from '../../base/whitespace.ts';
import type { Source } from '../../tree/source.ts';
import { Char } from '../tokenizer/characters.ts';

const WHITESPACE_REFERENCE = /&(?:#0*(?:9|10|12|13|32)(?!\d);?|#[xX]0*(?:[9aAcCdD]|20)(?![\da-fA-F]);?|Tab;|NewLine;)/y;
const NEWLINE = /\r\n?|\n|&(?:#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;)/y;

/** Where the whitespace at `start` stops. */
export function skipWhitespace({ view }: Source, start: number, stop: number): number {
  let at = start;
  while (at < stop) {
    const code = view.charCodeAt(at);
    const next = isWhitespace(code) ? at + 1 : code === Char.Ampersand ? skip(WHITESPACE_REFERENCE, view, at) : at;
    if (next === at) break;
    at = next;
  }
  return at;
}

export function isBlank(source: Source, start: number, stop: number): boolean {
  return skipWhitespace(source, start, stop) >= stop;
}

/** Where the line break at `start` stops, if there is one. */
export function skipNewline({ view }: Source, start: number): number {
  return skip(NEWLINE, view, start);
}

function skip(pattern: RegExp, view: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(view) ? pattern.lastIndex : start;
}
