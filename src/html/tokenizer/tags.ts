// https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state
import type { Source } from '../../tree/source.ts';
import { firstMarked, markNonLetters, WORD } from '../../tree/words.ts';
import { Char, CLASSES, ENDS_ATTRIBUTE_NAME, ENDS_TAG_NAME, ENDS_UNQUOTED_VALUE, WHITESPACE } from './characters.ts';
import { lookUpTag } from './tag-lookup.ts';
import type { TagToken } from './tokens.ts';

/** The input ends before the token does. */
export const UNFINISHED = -1;

/** Reads the tag whose name starts at `nameStart` into `token`, and returns where it stops. */
export function readTag(token: TagToken, source: Source, nameStart: number): number {
  const nameStop = findNameStop(source, nameStart + 1, ENDS_TAG_NAME);
  token.tag = lookUpTag(source, nameStart, nameStop - nameStart);
  token.nameStart = nameStart;
  token.nameStop = nameStop;
  token.spansLength = 0;
  token.selfClosing = false;
  const close = source.codes[nameStop] === Char.GreaterThan ? nameStop : readAttributes(token, source, nameStop);
  token.stop = close + 1;
  return close < source.length ? close + 1 : UNFINISHED;
}

/** Returns the offset of the tag's ">", which for an unfinished tag is the one after the source's end. */
function readAttributes(token: TagToken, source: Source, from: number): number {
  const { codes } = source;
  let at = from;
  let code = codes[at];
  while (code !== Char.GreaterThan) {
    if (code === Char.Space || CLASSES[code] & WHITESPACE) {
      code = codes[++at];
      continue;
    }
    if (code === Char.Slash) {
      code = codes[++at];
      token.selfClosing = code === Char.GreaterThan;
      continue;
    }

    const nameStart = at;
    const nameStop = findNameStop(source, at + 1, ENDS_ATTRIBUTE_NAME);
    at = nameStop;
    code = codes[at];
    while (code !== Char.Equals && CLASSES[code] & WHITESPACE) code = codes[++at];

    let valueStart = nameStop;
    let valueStop = nameStop;
    if (code === Char.Equals) {
      code = codes[++at];
      while (code !== Char.DoubleQuote && CLASSES[code] & WHITESPACE) code = codes[++at];
      if (code === Char.DoubleQuote || code === Char.SingleQuote) {
        valueStart = at + 1;
        valueStop = source.find(code, valueStart);
        at = Math.min(valueStop + 1, source.length);
        code = codes[at];
      } else {
        valueStart = at;
        while (!(CLASSES[code] & ENDS_UNQUOTED_VALUE)) code = codes[++at];
        valueStop = at;
      }
    }
    token.addAttribute(nameStart, nameStop, valueStart, valueStop);
  }
  return at;
}

/** The first offset with a character of the class `ending`, which no letter is in. */
function findNameStop({ codes, words }: Source, from: number, ending: number): number {
  for (let at = from; ; ) {
    const marks = markNonLetters(words.getInt32(at, true));
    if (marks === 0) {
      at += WORD;
      continue;
    }
    at += firstMarked(marks);
    if (CLASSES[codes[at]] & ending) return at;
    at++;
  }
}
