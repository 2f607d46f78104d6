// The sandbox as the scripts of one page use it.
import { ROOT } from '../../tree/layout.ts';
import type { PageReader } from '../page.ts';
import { RunawayError } from '../problems.ts';

export type ScriptOutcome = { output: string } | { exceeded: keyof typeof EXCEEDED };

export interface Sandbox {
  /** Forgets all that scripts have done. */
  reset(): void;
  run(input: string): ScriptOutcome;
}

export interface Script {
  /** A function, which also sees `page` and `add`. */
  source: string;
  canAdd: boolean;
  seesHtml: boolean;
}

/** A script's arguments. */
export type Call = unknown[];
export type Answer = { value: unknown; added: unknown[][]; wasGiven?: boolean } | { thrown: string };

/** What the scripts of one page may give back, in characters of JSON. */
const MOST_OUTPUT = 64 * 2 ** 20;
/** Calls with more input than this go in several parts, to leave the scripts their memory. */
const LONGEST_BATCH = 2 ** 20;
/** So many calls with texts of this length need no measuring. */
const SMALL_BATCH = 1024;
const NOTHING_ADDED: unknown[][] = [];
const EXCEEDED = {
  memory: 'the script ran out of memory',
  stack: 'the script recursed too deeply',
  input: 'a script can be given at most 16 million characters; select the part that it needs',
};

let sandbox: Sandbox | undefined;

export function useSandbox(loaded: Sandbox): void {
  sandbox = loaded;
}

export function hasSandbox(): boolean {
  return sandbox !== undefined;
}

class Session {
  private readonly page: PageReader;
  private readonly sandbox = sandbox as Sandbox;
  private readonly numbers = new Map<Script, number>();
  private hasHtml = false;
  private outputLength = 0;

  constructor(page: PageReader) {
    this.page = page;
    this.sandbox.reset();
  }

  run(script: Script, calls: Call[]): Answer[] {
    if (calls.length <= SMALL_BATCH && calls.every(isSmall))
      return this.send(script, JSON.stringify(calls), calls.length);
    const answers: Answer[] = [];
    let input = '';
    for (const [index, call] of calls.entries()) {
      input += `,${JSON.stringify(call)}`;
      if (input.length < LONGEST_BATCH && index < calls.length - 1) continue;
      for (const answer of this.send(script, `[${input.slice(1)}]`, index + 1 - answers.length)) answers.push(answer);
      input = '';
    }
    return answers;
  }

  private send(script: Script, input: string, count: number): Answer[] {
    const { page } = this;
    const news = this.numbers.has(script) ? null : this.introduce(script);
    const outcome = this.sandbox.run(`[${this.numbers.get(script)},${JSON.stringify(news)},${input}]`);
    if ('exceeded' in outcome) throw new RunawayError(page.field, EXCEEDED[outcome.exceeded]);
    this.outputLength += outcome.output.length;
    if (this.outputLength > MOST_OUTPUT) throw new RunawayError(page.field, 'the script gave too much data');
    const results = this.listIn(outcome.output, count);
    return results.map((result) => this.answerIn(result));
  }

  private introduce(script: Script): object {
    const { page } = this;
    this.numbers.set(script, this.numbers.size);
    const html = script.seesHtml && !this.hasHtml ? page.text(ROOT) : undefined;
    this.hasHtml ||= script.seesHtml;
    const seed = Math.ceil(Math.random() * 2 ** 30);
    return { source: script.source, canAdd: script.canAdd, page: { url: page.url, html }, seed };
  }

  private answerIn(result: unknown): Answer {
    if (typeof result !== 'object' || result === null) return { value: result, added: NOTHING_ADDED };
    if ('thrown' in result) return { thrown: String(result.thrown) };
    const [value, added] = this.listIn(String((result as unknown[])[0]), 2);
    return Array.isArray(added) && added.every(Array.isArray) ? { value, added } : this.refuse();
  }

  private listIn(json: string, length: number): unknown[] {
    try {
      const list = JSON.parse(json);
      if (Array.isArray(list) && list.length === length) return list;
    } catch {}
    return this.refuse();
  }

  /** A script can change how its result is written, through `Object.prototype.toJSON`. */
  private refuse(): never {
    throw new RunawayError(this.page.field, 'the script gave no usable result');
  }
}

function isSmall(call: Call): boolean {
  return call.every((item) =>
    typeof item === 'string' ? item.length <= SMALL_BATCH : typeof item !== 'object' || item === null,
  );
}

const startSession = (page: PageReader) => new Session(page);

/** Runs a script for each of the calls, with one entry into the sandbox. */
export function runScript(script: Script, calls: Call[], page: PageReader): Answer[] {
  page.mayTake(Number.POSITIVE_INFINITY);
  return page.once(startSession).run(script, calls);
}
