// Tests on four characters at once, read as a little-endian 32-bit word. A test gives marks: the top bit
// of each byte that passes. Only the first mark is reliable, since a subtraction borrows from later bytes.

export const WORD = 4;
export const LOW_BITS = 0x01010101;
export const HIGH_BITS = 0x80808080 | 0;
/** The bit that letters have, and that whitespace, digits and all of a tag's punctuation lack. */
export const LETTER_BITS = 0x40404040;

/** A word with this character in each byte. */
export const repeated = (code: number): number => Math.imul(code, LOW_BITS);

/** The word of up to four characters, with zeros after them. */
export const wordOf = (text: string): number => {
  let word = 0;
  for (let at = 0; at < text.length; at++) word |= (text.charCodeAt(at) & 0xff) << (8 * at);
  return word;
};

export const markZeros = (word: number): number => (word - LOW_BITS) & ~word & HIGH_BITS;

export const markEqual = (word: number, pattern: number): number => markZeros(word ^ pattern);

/** Half of `markEqual`, for an ASCII pattern. `markHinted` does the other half for several of these at once. */
export const hintEqual = (word: number, pattern: number): number => (word ^ pattern) - LOW_BITS;

export const markHinted = (word: number, hints: number): number => hints & ~word & HIGH_BITS;

export const markNonLetters = (word: number): number => ~(word << 1) & HIGH_BITS;

export const OPENING_BRACKETS = 0x3c3c3c3c;

export const markOpenOrNul = (word: number): number =>
  (((word ^ OPENING_BRACKETS) - LOW_BITS) | (word - LOW_BITS)) & ~word & HIGH_BITS;

export const AMPERSANDS = 0x26262626;
export const RETURNS = 0x0d0d0d0d;

/** Marks what reads differently once decoded ("&", CR and all beyond ASCII), and all below `floors`' character. */
export const markEncoded = (word: number, floors: number): number =>
  (word | (word - floors) | ((word ^ AMPERSANDS) - LOW_BITS) | ((word ^ RETURNS) - LOW_BITS)) & HIGH_BITS;

/** Multiplying by this moves a bit of each byte to the top one, where they stand side by side, the first highest. */
export const GATHER = 0x08040201;
export const AFTER_EIGHT = 1 << 23;

// V8 inlines only so much bytecode into a function, and these are shorter to call.
const { clz32, imul } = Math;

/** How many characters of two words come before the first mark; 8 if there is none. It has no branch to mispredict. */
export const firstMarkedOfTwo = (first: number, second: number): number =>
  clz32(imul((first >>> 3) | (second >>> 7), GATHER) | AFTER_EIGHT);

/** The first one to four characters of a word. */
export const firstOf = (word: number, count: number): number => word & (-1 >>> (32 - 8 * count));

/** The first two characters of a word, with 16 bits for each. */
export const firstTwoAsUnits = (word: number): number => (word & 0xff) | ((word & 0xff00) << 8);
