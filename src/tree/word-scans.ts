// As words.ts, for code outside the parser. V8 would check a helper that both import at each of the parser's uses.
import { GATHER, HIGH_BITS, WORD } from './words.ts';

/** Added to a character above the space, this reaches the top bit. */
const ABOVE_SPACE = 0x5f5f5f5f;

/** How many characters of a word come before its first mark. */
export const firstMarked = (marks: number): number => (31 - Math.clz32(marks & ~(marks - 1))) >> 3;

/** The next offset that has neither whitespace nor a control character. A source ends with such characters. */
export const afterBlanks = (words: DataView, start: number): number => {
  for (let at = start | 0; ; at = (at + 2 * WORD) | 0) {
    const first = words.getInt32(at, true);
    const second = words.getInt32((at + WORD) | 0, true);
    const firstMarks = ((first + ABOVE_SPACE) | first) & HIGH_BITS;
    const secondMarks = ((second + ABOVE_SPACE) | second) & HIGH_BITS;
    if ((firstMarks | secondMarks) === 0) continue;
    // As `firstMarkedOfTwo`.
    return (at + Math.clz32(Math.imul((firstMarks >>> 3) | (secondMarks >>> 7), GATHER))) | 0;
  }
};
