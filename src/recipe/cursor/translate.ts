import type { Found, Plan } from '../plan.ts';
import { TAKES } from '../take.ts';
import { parseCursorScript } from './parse.ts';
import { compileCursorScript } from './run.ts';

/** The script finds the rows, and each row's values become `field1`, `field2` and so on. */
export function translateCursorScript(text: string, file: string | undefined): Plan {
  const rowsOf = compileCursorScript(parseCursorScript(text, file));
  const choice = { label: 'the cursor script', take: TAKES.text };
  return {
    syntax: 'cursor',
    columns: undefined,
    each: [{ ...choice, rule: { find: (_, page) => rowsOf(page) } }],
    fields: [
      {
        name: 'field',
        numberFrom: 1,
        all: true,
        choices: [{ ...choice, rule: { find: (row) => (row as Found).value as Found[] } }],
      },
    ],
  };
}
