import { utf8Bytes } from '#platform';
import { latin1Text } from '../../base/bytes.ts';
import type { PageReader } from '../page.ts';
import type { Found } from '../plan.ts';
import { quoted } from '../problems.ts';
import type { Command, Loop } from './parse.ts';

const ABSENT = 2 ** 30 - 1;
const UNTIDY = /[\t\n]| {2}/;

/** A string to look for. The cursor only moves on, so where it was last found holds until the cursor passes that. */
class Needle {
  readonly text: string;
  /** The text as it is in the page's view. */
  sought = '';
  private readonly asBytes: string;
  private view = '';
  private from = 0;
  private at = -1;

  constructor(text: string) {
    this.text = text;
    this.asBytes = latin1Text(utf8Bytes(text));
  }

  use(view: string, isUtf8: boolean): void {
    this.sought = isUtf8 ? this.asBytes : this.text;
    this.view = view;
    this.at = -1;
  }

  next(from: number): number {
    if (this.at < from || from < this.from) {
      const at = this.view.indexOf(this.sought, from);
      this.at = at === -1 ? ABSENT : at;
      this.from = from;
    }
    return this.at;
  }
}

/** The state of a script on one page. */
interface Run {
  page: PageReader;
  cursor: number;
  row: Found[];
  rows: Found[];
}

/** False if the script cannot go on. */
type Step = (run: Run) => boolean;

/** What a `get` should not run past. */
interface Bounds {
  until: Needle;
  opening: Needle | undefined;
}

/** Compiles a script into the function that gives a page's rows, each a list of values. */
export function compileCursorScript(script: Command[]): (page: PageReader) => Found[] {
  const needles = new Map<string, Needle>();
  const needle = (text: string): Needle =>
    needles.get(text) ?? (needles.set(text, new Needle(text)).get(text) as Needle);

  function block(commands: Command[], bounds: Bounds | undefined): Step {
    const steps = commands.map((command): Step => {
      if (command.name === 'loop') return loop(command);
      if (command.name === 'next') return endRow;
      if (command.name === 'get') return get(needle(command.before), needle(command.after), command.line, bounds);
      if (command.name === 'search') return search(needle(command.text), command.line);
      const inserted = { value: command.text, rule: `line ${command.line}: insert` };
      return (run) => run.row.push(inserted) > 0;
    });
    return (run) => {
      for (const step of steps) if (!step(run)) return false;
      return true;
    };
  }

  function loop({ body, first: firstText, until: untilText, line }: Loop): Step {
    const [first, until] = [needle(firstText), needle(untilText)];
    const opensWithSearch = body.find(({ name }) => name !== 'insert' && name !== 'next')?.name === 'search';
    const round = block(body, { until, opening: opensWithSearch ? first : undefined });
    return (run) => {
      while (first.next(run.cursor) < until.next(run.cursor)) {
        const start = run.cursor;
        if (!round(run)) return false;
        if (run.cursor === start) return stop(run, line, 'a round of this loop did not move the cursor from', start);
      }
      run.cursor = Math.min(until.next(run.cursor) + until.sought.length, run.page.source.length);
      return true;
    };
  }

  const main = block(script, undefined);
  const all = [...needles.values()];
  return (page) => {
    const run: Run = { page, cursor: 0, row: [], rows: [] };
    for (const one of all) one.use(page.source.view, page.source.isUtf8);
    if (main(run) && run.row.length > 0) endRow(run);
    for (const one of all) one.use('', false);
    return run.rows;
  };
}

function endRow(run: Run): boolean {
  run.rows.push({ value: run.row });
  run.row = [];
  return true;
}

function search(needle: Needle, line: number): Step {
  return (run) => {
    const at = needle.next(run.cursor);
    if (at === ABSENT) return stop(run, line, `search finds no ${quoted(needle.text)} after`, run.cursor);
    run.cursor = at + needle.sought.length;
    return true;
  };
}

function get(before: Needle, after: Needle, line: number, bounds: Bounds | undefined): Step {
  const rule = `line ${line}: get ${before.text} ** ${after.text}`;
  return (run) => {
    const { page, cursor } = run;
    const at = before.next(cursor);
    if (at === ABSENT) return stop(run, line, `get finds no ${quoted(before.text)} after`, cursor);
    const start = at + before.sought.length;
    const end = after.next(start);
    if (end === ABSENT) return stop(run, line, `get finds no closing ${quoted(after.text)} after`, start);
    const passed = bounds && passedBound(bounds, cursor, at, start, end);
    if (passed) {
      const problem = `get runs past ${quoted(passed.text)}, so a row may have been swallowed after`;
      page.warnOfPage('swallowed', message(page, line, problem, cursor));
    }
    const text = page.decoded(page.source.rawText(start, end));
    const value = UNTIDY.test(text) ? text.replace(/[\t\n]+/g, '').replace(/ {2} */g, ' ') : text;
    run.row.push({ value, start, stop: end, rule });
    run.cursor = end + after.sought.length;
    return true;
  };
}

function passedBound({ until, opening }: Bounds, cursor: number, at: number, start: number, end: number) {
  if (until.next(cursor) < end) return until;
  if (opening === undefined) return undefined;
  // The opening string may well be part of what `get` itself looks for, as <td> is.
  const next = opening.next(cursor);
  return next < at || (next < end && opening.next(start) < end) ? opening : undefined;
}

function stop({ page }: Run, line: number, problem: string, offset: number): false {
  page.warnOfPage('stopped', message(page, line, problem, offset));
  return false;
}

function message(page: PageReader, scriptLine: number, problem: string, offset: number): string {
  const { line, column } = page.range(offset, offset);
  return `line ${scriptLine} of the script: ${problem} line ${line}, column ${column} of the page`;
}
