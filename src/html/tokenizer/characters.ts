import { isWhitespace } from '../../base/whitespace.ts';

export enum Char {
  Nul = 0x00,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Bang = 0x21,
  DoubleQuote = 0x22,
  Ampersand = 0x26,
  SingleQuote = 0x27,
  Dash = 0x2d,
  Slash = 0x2f,
  LessThan = 0x3c,
  Equals = 0x3d,
  GreaterThan = 0x3e,
  Question = 0x3f,
}

// The classes of a source's codes. A lookup is small enough that V8 always inlines it, and a call
// in a loop would make it check and fetch the source's arrays anew on each turn.
export const SPACE = 0b0001;
export const ENDS_TAG_NAME = 0b0010;
export const ENDS_ATTRIBUTE_NAME = 0b0100;
export const ENDS_BARE_VALUE = 0b1000;

const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  if (isWhitespace(code)) return SPACE | ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME | ENDS_BARE_VALUE;
  if (code === Char.GreaterThan) return ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME | ENDS_BARE_VALUE;
  if (code === Char.Slash) return ENDS_TAG_NAME | ENDS_ATTRIBUTE_NAME;
  return code === Char.Equals ? ENDS_ATTRIBUTE_NAME : 0;
});

export const isSpace = (code: number): boolean => (CLASSES[code] & SPACE) !== 0;

export const endsTagName = (code: number): boolean => (CLASSES[code] & ENDS_TAG_NAME) !== 0;

export const endsAttributeName = (code: number): boolean => (CLASSES[code] & ENDS_ATTRIBUTE_NAME) !== 0;

export const endsBareValue = (code: number): boolean => (CLASSES[code] & ENDS_BARE_VALUE) !== 0;

export const isLetter = (code: number): boolean => ((code | 0x20) - 0x61) >>> 0 < 26;
