import type { Explanation, RecipeWarning } from '../recipe/index.ts';
import { quoted } from '../recipe/problems.ts';
import { ExitStatus, printMessage, raiseStatus, warn } from './report.ts';

/** What is said once in a run. */
const told = new Set<RecipeWarning['kind']>();

/** Prints a recipe's warning about a page, and sets the exit status if the records fall short. */
export function reportWarning({ kind, message, isFailure }: RecipeWarning, page: string): void {
  if (isFailure) raiseStatus(ExitStatus.problem);
  if (kind === 'no-address' || kind === 'script-shell') {
    if (told.has(kind)) return;
    told.add(kind);
  }
  warn(message, page);
}

/** For `--explain`: where each value of a page's records came from, or why it is null. */
export function printExplanations(records: readonly Explanation[][], page: string): void {
  if (records.length === 0) printMessage(`${page}: no records`);
  for (const [index, values] of records.entries()) {
    printMessage([`${page}: record ${index + 1}`, ...values.map(explanationLine)].join('\n'));
  }
}

function explanationLine({ field, value, rule, raw, source, reason }: Explanation): string {
  const place = source ? ` at line ${source.line}, column ${source.column}` : '';
  const origin = rule === null ? null : `${rule}${place}, read ${quoted(raw)}`;
  return `  ${field} = ${quoted(value)}  (${[origin, reason].filter(Boolean).join('; ')})`;
}

export function warnOfEmptyFields(names: readonly string[]): void {
  for (const name of names) warn(`field "${name}" was empty on every page; its selector may be wrong or out of date`);
}
