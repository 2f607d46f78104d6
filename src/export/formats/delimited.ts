// csv-stringify will not do: it takes half as long again, and its formula guard spoils -5.
import { UsageError } from '../../base/errors.ts';
import type { Exporter, Fields } from '../exporter.ts';
import { asText, fieldOf } from '../values.ts';
import { FormulaGuard } from './formula-guard.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** Makes the function that writes one field, quoted as in RFC 4180 where it needs it. */
function fieldWriter(delimiter: string, formulas: FormulaGuard): (value: unknown) => string {
  if (!/^[^"\r\n]$/u.test(delimiter)) {
    throw new UsageError(
      `\`delimiter\` must be one character other than a quote or a line break, not ${JSON.stringify(delimiter)}`,
    );
  }
  const needsQuotes = new RegExp(`["\\r\\n\\u{${delimiter.codePointAt(0)?.toString(16)}}]`, 'u');
  return (value) => {
    const text = formulas.guard(asText(value));
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
}

function table(name: string, extensions: string[], usualDelimiter: string): Exporter {
  return {
    name,
    extensions,
    needs: 'columns',
    options: ['delimiter', 'bom', 'formulaGuard'],
    async *write(batches, context) {
      const { columns, delimiter = usualDelimiter, bom } = context;
      const formulas = new FormulaGuard(context);
      const field = fieldWriter(delimiter, formulas);
      if (bom) yield BYTE_ORDER_MARK;
      if (columns.length === 0) return;
      // Readers skip a blank line, so a lone empty field is quoted.
      yield `${columns.map(field).join(delimiter) || '""'}\n`;
      for await (const { records } of batches) {
        let text = '';
        for (const record of records) {
          let row = field(fieldOf(record, columns[0]));
          for (let index = 1; index < columns.length; index++)
            row += delimiter + field(fieldOf(record, columns[index]));
          text += `${row || '""'}\n`;
        }
        yield text;
      }
      formulas.report();
    },
  };
}

export const csv = table('csv', ['.csv'], ',');
export const tsv = table('tsv', ['.tsv', '.tab'], '\t');

/** The rows of a cursor script: no header, as many fields as the record has, and a semicolon after each. */
export const semicolon: Exporter = {
  name: 'semicolon',
  options: ['bom', 'formulaGuard'],
  async *write(batches, context) {
    const formulas = new FormulaGuard(context);
    const field = fieldWriter(';', formulas);
    if (context.bom) yield BYTE_ORDER_MARK;
    // An object moves names such as 2024 to the front.
    const order = context.columns.some((name) => /^\d+$/.test(name)) && context.columns;
    const valuesOf = (record: Fields) =>
      order
        ? [...new Set([...order, ...Object.keys(record)])].map((name) => fieldOf(record, name))
        : Object.values(record);
    for await (const { records } of batches) {
      let text = '';
      for (const record of records) {
        for (const value of valuesOf(record)) text += `${field(value)};`;
        text += '\n';
      }
      yield text;
    }
    formulas.report();
  },
};
