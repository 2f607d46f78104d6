// https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state

import type { Source } from '../../tree/source.ts';
import { firstMarkedOfTwo, HIGH_BITS, WORD } from '../../tree/words.ts';
import { Char, endsAttributeName, endsBareValue, endsTagName, isSpace } from './characters.ts';
import { lookUpTag } from './tag-lookup.ts';
import type { TagToken } from './tokens.ts';

/** The input ends before the token does. */
export const UNFINISHED = -1;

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
    do {
      at = skipLetters(words, (at + 1) | 0);
      code = codes[at];
    } while (code !== Char.Equals && !endsAttributeName(code));
    const nameStop = at;
    // Nearly all attributes are written this way.
    if (code === Char.Equals && codes[at + 1] === Char.DoubleQuote) {
      const valueStop = source.find(Char.DoubleQuote, at + 2);
      token.addAttribute(nameStart, nameStop, at + 2, valueStop);
      at = Math.min(valueStop + 1, source.length);
      code = codes[at];
      if (code === Char.Space) code = codes[++at];
      continue;
    }
    while (isSpace(code)) code = codes[++at];

    let valueStart = nameStop;
    let valueStop = nameStop;
    if (code === Char.Equals) {
      code = codes[++at];
      while (isSpace(code)) code = codes[++at];
      if (code === Char.DoubleQuote || code === Char.SingleQuote) {
        valueStart = at + 1;
        valueStop = source.find(code, valueStart);
        at = Math.min(valueStop + 1, source.length);
        code = codes[at];
      } else {
        valueStart = at;
        while (!endsBareValue(code)) code = codes[++at];
        valueStop = at;
      }
    }
    token.addAttribute(nameStart, nameStop, valueStart, valueStop);
  }
  // The ">" of an unfinished tag is the one after the source's end.
  token.stop = at + 1;
  return at < source.length ? at + 1 : UNFINISHED;
};

/** Skips up to eight letters, which end no name. It marks as `markNonLetters` does, but without the calls. */
const skipLetters = (words: DataView, at: number): number => {
  const first = ~(words.getInt32(at, true) << 1) & HIGH_BITS;
  const second = ~(words.getInt32((at + WORD) | 0, true) << 1) & HIGH_BITS;
  return (at + firstMarkedOfTwo(first, second)) | 0;
};
