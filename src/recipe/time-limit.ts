// Stopping a pattern or a script takes a thread, so a page goes without until its patterns could take long: see `PageReader.mayTake`.
import { runWithTimeout } from '#platform';
import { millisecondsLeft, stopAtDeadline } from '../base/deadline.ts';

/** Thrown to start a page again, this time under the limit. */
export const NEEDS_LIMIT = Symbol('needs a time limit');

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

/** Runs work that counts no steps, and has the engine stop it at the deadline. */
export function untilDeadline<Result>(work: () => Result): Result {
  const finished = runWithTimeout(Math.min(Math.max(1, Math.ceil(millisecondsLeft())), LONGEST_MS), work);
  return finished ? finished.result : stopAtDeadline();
}
