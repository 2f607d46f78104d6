import { counted } from '../../base/counted.ts';
import { LONGEST_RUN } from '../../base/limits.ts';
import type { ExportContext } from '../exporter.ts';

/** Spreadsheets skip leading blanks, and some read the full-width signs as the plain ones. */
const FORMULA_START = /^[\s\0]*[=+\-@＝＋－＠]/;
/** A signed number, amount or percentage, or dashes that stand for "none": nothing that could call or refer. */
const HARMLESS = /^\s*(?:[+-]\p{Sc}?[.,]?\d[\d.,]*(?:e[+-]?\d+)?(?:\s?[%\p{Sc}])?|-+|\+)\s*$/iu;

const EXAMPLE_LENGTH = 40;

/** Puts an apostrophe before text that a spreadsheet would run as a formula, and keeps count for one notice. */
export class FormulaGuard {
  private readonly isOn: boolean;
  private readonly warn: ExportContext['warn'];
  private count = 0;
  private example = '';

  constructor({ formulaGuard = true, warn }: ExportContext) {
    this.isOn = formulaGuard;
    this.warn = warn;
  }

  guard(text: string): string {
    if (!this.isOn || !FORMULA_START.test(text) || (text.length <= LONGEST_RUN && HARMLESS.test(text))) return text;
    if (this.count++ === 0) this.example = JSON.stringify(text.slice(0, EXAMPLE_LENGTH));
    return `'${text}`;
  }

  report(): void {
    if (this.count === 0) return;
    this.warn(
      `put ' before ${counted(this.count, 'cell')} that a spreadsheet would run as a formula, such as ${this.example}; keep the text as it is with \`formulaGuard: false\``,
    );
  }
}
