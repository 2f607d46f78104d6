// https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state

import { isWhitespace } from '../../base/whitespace.ts';
import type { Source } from '../../tree/source.ts';
import { firstMarkedOfTwo, markNonLetters, WORD } from '../../tree/words.ts';
import { Char, endsTagName } from './characters.ts';
import { lookUpTag } from './tag-lookup.ts';
import type { TagToken } from './tokens.ts';

/** The input ends before the token does. */
export const UNFINISHED = -1;

/** Reads the tag whose name starts at `nameStart` into `token`, and returns where it stops. */
export function readTag(token: TagToken, source: Source, nameStart: number): number {
  const { codes, words } = source;
  let nameStop = nameStart;
  do nameStop = skipLetters(words, nameStop + 1);
  while (!endsTagName(codes[nameStop]));
  token.tag = lookUpTag(source, nameStart, nameStop - nameStart);
  token.nameStart = nameStart;
  token.nameStop = nameStop;
  token.spansLength = 0;
  token.selfClosing = false;
  const close = codes[nameStop] === Char.GreaterThan ? nameStop : readAttributes(token, source, nameStop);
  token.stop = close + 1;
  return close < source.length ? close + 1 : UNFINISHED;
}

/** Returns the offset of the tag's ">", which for an unfinished tag is the one after the source's end. */
function readAttributes(token: TagToken, source: Source, from: number): number {
  const { codes, words } = source;
  let at = from;
  let code = codes[at];
  while (code !== Char.GreaterThan) {
    if (isWhitespace(code)) {
      code = codes[++at];
      continue;
    }
    if (code === Char.Slash) {
      code = codes[++at];
      token.selfClosing = code === Char.GreaterThan;
      continue;
    }

    const nameStart = at;
    do {
      at = skipLetters(words, at + 1);
      code = codes[at];
    } while (code !== Char.Equals && !endsTagName(code));
    const nameStop = at;
    while (isWhitespace(code)) code = codes[++at];

    let valueStart = nameStop;
    let valueStop = nameStop;
    if (code === Char.Equals) {
      code = codes[++at];
      while (isWhitespace(code)) code = codes[++at];
      if (code === Char.DoubleQuote || code === Char.SingleQuote) {
        valueStart = at + 1;
        valueStop = source.find(code, valueStart);
        at = Math.min(valueStop + 1, source.length);
        code = codes[at];
      } else {
        valueStart = at;
        while (code !== Char.GreaterThan && !isWhitespace(code)) code = codes[++at];
        valueStop = at;
      }
    }
    token.addAttribute(nameStart, nameStop, valueStart, valueStop);
  }
  return at;
}

/** Skips up to eight letters, which end no name. */
function skipLetters(words: DataView, at: number): number {
  return (
    at + firstMarkedOfTwo(markNonLetters(words.getInt32(at, true)), markNonLetters(words.getInt32(at + WORD, true)))
  );
}
