import { isWhitespace } from '../../base/whitespace.ts';

export enum Char {
  Nul = 0x00,
  LineFeed = 0x0a,
  Return = 0x0d,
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

export function endsTagName(code: number): boolean {
  return code === Char.GreaterThan || isWhitespace(code) || code === Char.Slash;
}

export function isLetter(code: number): boolean {
  return ((code | 0x20) - 0x61) >>> 0 < 26;
}
