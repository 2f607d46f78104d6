// Tests on four characters at once, read as a little-endian 32-bit word. A test gives marks: a bit in
// each byte that passes. Only the first mark is reliable, since a subtraction borrows from later bytes.

export const WORD = 4;
const LOW_BITS = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;
/** The bit that letters have, and that whitespace, digits and all of a tag's punctuation lack. */
const LETTER_BITS = 0x40404040;

/** A word with this character in each byte. */
export function repeated(code: number): number {
  return Math.imul(code, LOW_BITS);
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
  return ~word & LETTER_BITS;
}

const AMPERSANDS = 0x26262626;
const RETURNS = 0x0d0d0d0d;

/** Marks what reads differently once decoded ("&", CR and all beyond ASCII), and all below `floors`' character. */
export function markEncoded(word: number, floors: number): number {
  return (word | (word - floors) | ((word ^ AMPERSANDS) - LOW_BITS) | ((word ^ RETURNS) - LOW_BITS)) & HIGH_BITS;
}

/** How many characters come before the first mark; 4 if there is none. */
function firstMarked(marks: number): number {
  return (32 - Math.clz32(~marks & (marks - 1))) >> 3;
}

/** The same for two words in a row, with no branch to mispredict. */
export function firstMarkedOfTwo(first: number, second: number): number {
  const inFirst = firstMarked(first);
  return inFirst + (inFirst >> 2) * firstMarked(second);
}

/** The first one to four characters of a word. */
export function firstOf(word: number, count: number): number {
  return word & (-1 >>> (32 - 8 * count));
}

/** Lowers the case of letters, and changes no digit or dash. */
export function lowerCased(word: number): number {
  return word | ((word & LETTER_BITS) >> 1);
}
