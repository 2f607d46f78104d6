// https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state

import type { Source } from '../../tree/source.ts';
import { firstMarkedOfTwo, HIGH_BITS, WORD } from '../../tree/words.ts';
import { Char, endsAttributeName, endsBareValue, endsTagName, isSpace } from './characters.ts';
import { lookUpTag } from './tag-lookup.ts';
import type { TagToken } from './tokens.ts';

/** The input ends before the token does. */
export const UNFINISHED = -1;

/** `="`, read as a little-endian pair. */
export const EQUALS_AND_QUOTE = 0x223d;

/** Reads the tag whose name starts at `nameStart` into `token`, and returns where it stops. */
export const readTag = (token: TagToken, source: Source, nameStart: number): number => {
  const { codes, words } = source;
  let at = nameStart | 0;
  let code: number;
  do {
    at = skipLetters(words, (at + 1) | 0);
    code = codes[at];
  } while (!endsTagName(code));
  token.begin(lookUpTag(source, nameStart, at - nameStart), nameStart, at);

  while (code !== Char.GreaterThan) {
    if (isSpace(code)) {
      code = codes[++at];
      continue;
    }
    if (code === Char.Slash) {
      code = codes[++at];
      token.selfClosing = code === Char.GreaterThan;
      continue;
    }

    const nameStart = at;
    let pair: number;
    do {
      at = skipLetters(words, (at + 1) | 0);
      pair = words.getUint16(at, true);
    } while (pair !== EQUALS_AND_QUOTE && !endsAttributeName(pair & 0xff));
    const nameStop = at;
    // Nearly all attributes are written this way.
    if (pair === EQUALS_AND_QUOTE) {
      const valueStart = (at + 2) | 0;
      const valueStop = source.find(Char.DoubleQuote, valueStart);
      token.addAttribute(nameStart, nameStop, valueStart, valueStop);
      at = Math.min((valueStop + 1) | 0, source.length);
      pair = words.getUint16(at, true);
      code = pair & 0xff;
      if (code === Char.Space) {
        code = pair >> 8;
        at = (at + 1) | 0;
      }
    } else {
      at = readOtherValue(token, source, nameStart, nameStop) | 0;
      code = codes[at];
    }
  }
  // The ">" of an unfinished tag is the one after the source's end.
  token.stop = at + 1;
  return at < source.length ? at + 1 : UNFINISHED;
};

/** Adds an attribute that is written in any other way, and returns where it stops. */
const readOtherValue = (token: TagToken, source: Source, nameStart: number, nameStop: number): number => {
  const { codes } = source;
  let at = nameStop;
  while (isSpace(codes[at])) at++;
  if (codes[at] !== Char.Equals) {
    token.addAttribute(nameStart, nameStop, nameStop, nameStop);
    return at;
  }
  let code = codes[++at];
  while (isSpace(code)) code = codes[++at];
  if (code === Char.DoubleQuote || code === Char.SingleQuote) {
    const valueStop = source.find(code, at + 1);
    token.addAttribute(nameStart, nameStop, at + 1, valueStop);
    return Math.min(valueStop + 1, source.length);
  }
  const valueStart = at;
  while (!endsBareValue(code)) code = codes[++at];
  token.addAttribute(nameStart, nameStop, valueStart, at);
  return at;
};

/** Skips up to eight letters, which end no name. It marks as `markNonLetters` does, but without the calls. */
const skipLetters = (words: DataView, at: number): number => {
  const first = ~(words.getInt32(at, true) << 1) & HIGH_BITS;
  const second = ~(words.getInt32((at + WORD) | 0, true) << 1) & HIGH_BITS;
  return (at + firstMarkedOfTwo(first, second)) | 0;
};
