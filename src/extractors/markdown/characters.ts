// The character classes of CommonMark, by code point: https://spec.commonmark.org/0.31.2/#characters-and-lines

export enum Ascii {
  LineFeed = 0x0a,
  Space = 0x20,
  Exclamation = 0x21,
  Hash = 0x23,
  Ampersand = 0x26,
  OpenParenthesis = 0x28,
  CloseParenthesis = 0x29,
  Star = 0x2a,
  Plus = 0x2b,
  Dash = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Colon = 0x3a,
  Semicolon = 0x3b,
  GreaterThan = 0x3e,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  Underscore = 0x5f,
  Backtick = 0x60,
  LowerH = 0x68,
  Pipe = 0x7c,
  Tilde = 0x7e,
}

export const FIRST_BEYOND_ASCII = 0x80;

/** A table by byte, with 1 for each whose Latin-1 character matches. */
export function byteTable(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}

/** A word with each character replaced by its entry in a table. */
export const classesOfWord = (word: number, table: Uint8Array): number =>
  table[word & 0xff] |
  (table[(word >> 8) & 0xff] << 8) |
  (table[(word >> 16) & 0xff] << 16) |
  (table[word >>> 24] << 24);

/** HTML's. Pages mix its kinds, so comparing with each would often be mispredicted. */
export const WHITESPACE = byteTable(/[\t\n\f\r ]/);
export const DIGITS = byteTable(/\d/);
export const ALPHANUMERIC = byteTable(/[a-z\d]/i);
const PUNCTUATION = /[\p{P}\p{S}]/u;

export function isPunctuation(point: number): boolean {
  if (point < FIRST_BEYOND_ASCII) return point > Ascii.Space && !ALPHANUMERIC[point];
  return PUNCTUATION.test(String.fromCodePoint(point));
}

/** Markdown has no use for the kinds of space, and some renderers trim them, so each is written as a plain one. */
export function isSpace(point: number): boolean {
  if (point <= Ascii.Space) return point === Ascii.Space || (point >= 0x09 && point <= 0x0d);
  if (point < 0x2000) return point === 0xa0 || point === 0x1680;
  return (
    point <= 0x200a || point === 0x2028 || point === 0x2029 || point === 0x202f || point === 0x205f || point === 0x3000
  );
}

/** The zero-width space and the byte order mark, with which pages fill links and paragraphs that show nothing. */
export function isFiller(point: number): boolean {
  return point === 0x200b || point === 0xfeff;
}
