// Tests on four characters at once, read as a little-endian 32-bit word. A test gives marks: the top bit
// of each byte that passes. Only the first mark is reliable, since a subtraction borrows from later bytes.

export const WORD = 4;
const LOW_BITS = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;
/** The bit that letters have, and that whitespace, digits and all of a tag's punctuation lack. */
const LETTER_BITS = 0x40404040;

/** A word with this character in each byte. */
export function repeated(code: number): number {
  return Math.imul(code, LOW_BITS);
}

/** The word of up to four characters, with zeros after them. */
export function wordOf(text: string): number {
  let word = 0;
  for (let at = 0; at < text.length; at++) word |= (text.charCodeAt(at) & 0xff) << (8 * at);
  return word;
}

export function markEqual(word: number, pattern: number): number {
  const difference = word ^ pattern;
  return (difference - LOW_BITS) & ~difference & HIGH_BITS;
}

/** Half of `markEqual`, for an ASCII pattern. `markHinted` does the other half for several of these at once. */
export function hintEqual(word: number, pattern: number): number {
  return (word ^ pattern) - LOW_BITS;
}

export function markHinted(word: number, hints: number): number {
  return hints & ~word & HIGH_BITS;
}

export function markNonLetters(word: number): number {
  return ~(word << 1) & HIGH_BITS;
}

const OPENING_BRACKETS = 0x3c3c3c3c;

export function markOpenOrNul(word: number): number {
  return markHinted(word, hintEqual(word, OPENING_BRACKETS) | (word - LOW_BITS));
}

const AMPERSANDS = 0x26262626;
const RETURNS = 0x0d0d0d0d;

/** Marks what reads differently once decoded ("&", CR and all beyond ASCII), and all below `floors`' character. */
export function markEncoded(word: number, floors: number): number {
  return (word | (word - floors) | ((word ^ AMPERSANDS) - LOW_BITS) | ((word ^ RETURNS) - LOW_BITS)) & HIGH_BITS;
}

/** Multiplying by this moves a bit of each byte to the top one, where they stand side by side, the first highest. */
const GATHER = 0x08040201;
const AFTER_EIGHT = 1 << 23;

/** How many characters of two words come before the first mark; 8 if there is none. It has no branch to mispredict. */
export function firstMarkedOfTwo(first: number, second: number): number {
  return Math.clz32(Math.imul((first >>> 3) | (second >>> 7), GATHER) | AFTER_EIGHT);
}

/** The first one to four characters of a word. */
export function firstOf(word: number, count: number): number {
  return word & (-1 >>> (32 - 8 * count));
}

/** The first two characters of a word, with 16 bits for each. */
export function firstTwoAsUnits(word: number): number {
  return (word & 0xff) | ((word & 0xff00) << 8);
}

/** Lowers the case of letters, and changes no digit or dash. */
export function lowerCased(word: number): number {
  return word | ((word & LETTER_BITS) >> 1);
}
