import { LONGEST_RUN } from '../../base/limits.ts';

/** Spreadsheets skip leading blanks, and some read the full-width signs as the plain ones. */
const FORMULA_START = /^[\s\0]*[=+\-@＝＋－＠]/;
/** A signed number, amount or percentage, or dashes that stand for "none": nothing that could call or refer. */
const HARMLESS = /^\s*(?:[+-]\p{Sc}?[.,]?\d[\d.,]*(?:e[+-]?\d+)?(?:\s?[%\p{Sc}])?|-+|\+)\s*$/iu;

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
export function guardFormula(text: string): string {
  return FORMULA_START.test(text) && (text.length > LONGEST_RUN || !HARMLESS.test(text)) ? `'${text}` : text;
}
