import type { Exporter } from '../exporter.ts';
import { asText } from '../values.ts';
import { FormulaGuard } from './formula-guard.ts';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

function escaped(text: string): string {
  return text.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character]);
}

/** One line of page, name and value for each value. An array has a line for each item, and `null` has none. */
export const vertical: Exporter = {
  name: 'vertical',
  options: ['formulaGuard'],
  async *write(batches, context) {
    const formulas = new FormulaGuard(context);
    const cell = (text: string) => escaped(formulas.guard(text));
    for await (const { source = '', records } of batches) {
      const page = cell(source);
      let text = '';
      for (const record of records) {
        for (const name of Object.keys(record)) {
          const value = record[name];
          const start = `${page}\t${cell(name)}\t`;
          if (Array.isArray(value)) for (const item of value) text += `${start}${cell(asText(item))}\n`;
          else if (value !== null && value !== undefined) text += `${start}${cell(asText(value))}\n`;
        }
      }
      yield text;
    }
    formulas.report();
  },
};
