// How the upkeep commands show changes and breaks.

import { escapeForTerminal } from '../base/terminal.ts';
import { whole } from '../export/destination.ts';
import type { Break } from '../upkeep/watch/breaks.ts';
import type { RecordChange } from '../upkeep/watch/diff.ts';
import { printText } from './output.ts';

const MOST_CHANGES = 50;
const WIDTH = 160;
const LEAD_IN = 30;

export const JSON_HELP = 'print a line of JSON for each';

/** Prints `lines`, or with `--json` the `result`. */
export function printResult(result: object, lines: string[], { json }: { json?: boolean }): Promise<void> {
  return printText(whole(`${json ? JSON.stringify(result) : escapeForTerminal(lines.join('\n'))}\n`), {});
}

/** A value as JSON, cut to a line's width from `start` on. */
export function shown(value: unknown, start = 0): string {
  const text = JSON.stringify(value);
  return `${start > 0 ? '…' : ''}${text.slice(start, start + WIDTH)}${text.length > start + WIDTH ? '…' : ''}`;
}

export function breakLines(breaks: readonly Break[]): string[] {
  return breaks.map(({ field, message }) => `  ${field}: ${message}`);
}

export function changeLines(changes: readonly RecordChange[]): string[] {
  const lines = changes.slice(0, MOST_CHANGES).flatMap((change) => {
    const record = `record ${change.index + 1}`;
    if (change.change !== 'changed') return `  ${record} ${change.change}: ${shown(change.record)}`;
    return change.fields.flatMap(({ field, before, after }) => {
      const start = firstDifference(JSON.stringify(before), JSON.stringify(after));
      return [`  ${record}, ${field}:`, `    - ${shown(before, start)}`, `    + ${shown(after, start)}`];
    });
  });
  return changes.length > MOST_CHANGES
    ? [...lines, `  and ${changes.length - MOST_CHANGES} more; --json has all`]
    : lines;
}

/** Where to start showing two long texts so that their difference is in view. */
function firstDifference(one: string, other: string): number {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  return same > WIDTH - LEAD_IN ? same - LEAD_IN : 0;
}
