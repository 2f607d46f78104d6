/** A number as it is written, with the text around it. */
export interface Numeral {
  digits: string;
  /** At most the last CONTEXT characters. */
  before: string;
  after: string;
  start: number;
  stop: number;
}

export const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** In a longer text, no amount is picked from among other numbers. */
export const LONGEST_PRICE = 200;
const CONTEXT = 16;
/** Digits with their separators. A space or apostrophe counts as one only before exactly three digits. */
const NUMBER = /(?:(?<![\p{L}\p{M}.,/)%])[.,])?\d+(?:[.,]\d+|[ '’‘´`]\d{3}(?!\d))*(?:e[-+]?\d+(?![\p{L}\d]))?/giu;

/** The first numbers in a text, up to `most`. */
export function numeralsIn(text: string, most: number): Numeral[] {
  const found: Numeral[] = [];
  NUMBER.lastIndex = 0;
  for (let match = NUMBER.exec(text); match !== null; match = found.length < most ? NUMBER.exec(text) : null) {
    const { 0: digits, index: start } = match;
    const stop = start + digits.length;
    found.push({
      digits,
      before: text.slice(Math.max(0, start - CONTEXT), start),
      after: text.slice(stop),
      start,
      stop,
    });
  }
  return found;
}
