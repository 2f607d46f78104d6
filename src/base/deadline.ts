// A time limit for work that counts its own steps, as queries do. The clock is read only once in many steps, so
// ordinary work pays a subtraction for it, and no thread is needed.
import { LimitError } from './errors.ts';

export const TIMED_OUT = Symbol('timed out');

/** A step is a row of a tree or a character. So many take a few milliseconds. */
const STEPS_BETWEEN_CHECKS = 200_000;

interface Deadline {
  milliseconds: number;
  /** Set at the first look at the clock. */
  end: number | undefined;
  hasPassed: boolean;
  outer: Deadline | undefined;
}

let innermost: Deadline | undefined;
let stepsLeft = STEPS_BETWEEN_CHECKS;

/** Runs synchronous work, and stops it if it is still counting steps when the time is over. Calls may be nested. */
export function withDeadline<Result>(milliseconds: number, work: () => Result): Result | typeof TIMED_OUT {
  const deadline: Deadline = { milliseconds, end: undefined, hasPassed: false, outer: innermost };
  innermost = deadline;
  try {
    const result = work();
    return deadline.hasPassed ? TIMED_OUT : result;
  } catch (error) {
    if (deadline.hasPassed) return TIMED_OUT;
    throw error;
  } finally {
    innermost = deadline.outer;
  }
}

/** For a selector that is no field of a recipe. */
export function withinTimeLimit<Result>(milliseconds: number | undefined, work: () => Result): Result {
  const result = milliseconds === undefined ? work() : withDeadline(milliseconds, work);
  if (result !== TIMED_OUT) return result;
  throw new LimitError(`the selector was stopped after ${milliseconds} ms; simplify it, or raise \`timeLimit\``);
}

export function countSteps(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft >= 0) return;
  stepsLeft = STEPS_BETWEEN_CHECKS;
  if (millisecondsLeft() <= 0) stopAtDeadline();
}

/** Until the nearest deadline, for work that cannot count its steps and is stopped in another way. */
export function millisecondsLeft(): number {
  const now = performance.now();
  return (nearestDeadline(now)?.end ?? Number.POSITIVE_INFINITY) - now;
}

/** Leaves the work whose deadline is nearest. */
export function stopAtDeadline(): never {
  (nearestDeadline(performance.now()) as Deadline).hasPassed = true;
  throw TIMED_OUT;
}

function nearestDeadline(now: number): Deadline | undefined {
  let nearest: Deadline | undefined;
  for (let deadline = innermost; deadline !== undefined; deadline = deadline.outer) {
    deadline.end ??= now + deadline.milliseconds;
    if (deadline.end < (nearest?.end ?? Number.POSITIVE_INFINITY)) nearest = deadline;
  }
  return nearest ?? innermost;
}
