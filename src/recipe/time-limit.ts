// Only V8 itself can stop a regular expression that has run away, and node:vm's timeout is the way to ask it.
// That starts a thread, so a page goes without until its patterns could take long: see `PageReader.mayTake`.
import vm from 'node:vm';

/** Thrown to start a page again, this time under the limit. */
export const NEEDS_LIMIT = Symbol('needs a time limit');
export const TIMED_OUT = Symbol('timed out');

const BASE_MS = 3000;
const MS_PER_CHARACTER = 2000 / 1e6;
const STEPS_PER_MS = 200_000;
const LONGEST_MS = 2 ** 31 - 1;

/** The steps of a search that fit well within a time limit, and so can be taken without one. */
export function freeSteps(timeLimit = BASE_MS): number {
  return Math.min(timeLimit, BASE_MS) * STEPS_PER_MS;
}

export function defaultTimeLimit(pageLength: number): number {
  return BASE_MS + pageLength * MS_PER_CHARACTER;
}

let runner: { script: vm.Script; context: vm.Context } | undefined;

export function withTimeLimit<Result>(milliseconds: number, work: () => Result): Result | typeof TIMED_OUT {
  runner ??= { script: new vm.Script('work()'), context: vm.createContext({}) };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, {
      timeout: Math.min(Math.max(1, Math.ceil(milliseconds)), LONGEST_MS),
      displayErrors: false,
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return TIMED_OUT;
    throw error;
  } finally {
    context.work = undefined;
  }
}
