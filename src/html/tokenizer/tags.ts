// https://html.spec.whatwg.org/multipage/parsing.html#tag-name-state
import { Char, CLASSES, ENDS_ATTRIBUTE_NAME, ENDS_UNQUOTED_VALUE, WHITESPACE } from './characters.ts';
import { extendKey, KEY_CHARACTERS, lookUpTag } from './tag-lookup.ts';
import type { TagToken } from './tokens.ts';

/** The input ends before the token does. */
export const UNFINISHED = -1;

/**
 * Reads the tag whose name starts at `nameStart` into `token`, and returns where it stops.
 *
 * `lastClose` is the offset of the input's last ">". Every loop here ends at a ">", so none of them
 * has to watch for the end of the input.
 */
export function readTag(
  token: TagToken,
  view: string,
  codes: Uint8Array,
  nameStart: number,
  lastClose: number,
): number {
  if (nameStart > lastClose) return UNFINISHED;
  let at = nameStart;
  let code = codes[at];
  let key = 0;
  for (let character = KEY_CHARACTERS[code]; character !== 0; character = KEY_CHARACTERS[code]) {
    key = extendKey(key, character);
    code = codes[++at];
  }
  token.tag = lookUpTag(key, codes, nameStart, at - nameStart);
  token.nameStart = nameStart;
  token.nameStop = at;
  token.spansLength = 0;
  token.selfClosing = false;

  while (code !== Char.GreaterThan) {
    if (CLASSES[code] & WHITESPACE) {
      code = codes[++at];
      continue;
    }
    if (code === Char.Slash) {
      code = codes[++at];
      token.selfClosing = code === Char.GreaterThan;
      continue;
    }

    const attributeStart = at;
    do code = codes[++at];
    while (!(CLASSES[code] & ENDS_ATTRIBUTE_NAME));
    const attributeStop = at;
    while (CLASSES[code] & WHITESPACE) code = codes[++at];

    let valueStart = attributeStop;
    let valueStop = attributeStop;
    if (code === Char.Equals) {
      do code = codes[++at];
      while (CLASSES[code] & WHITESPACE);
      if (code === Char.DoubleQuote || code === Char.SingleQuote) {
        valueStart = at + 1;
        valueStop = view.indexOf(code === Char.DoubleQuote ? '"' : "'", valueStart);
        if (valueStop < 0 || valueStop > lastClose) return UNFINISHED;
        at = valueStop + 1;
        code = codes[at];
      } else {
        valueStart = at;
        while (!(CLASSES[code] & ENDS_UNQUOTED_VALUE)) code = codes[++at];
        valueStop = at;
      }
    }
    token.addAttribute(attributeStart, attributeStop, valueStart, valueStop);
  }
  token.stop = at + 1;
  return at + 1;
}
