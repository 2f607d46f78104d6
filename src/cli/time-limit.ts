// For the commands that run a selector without a recipe.
import type { Command } from 'commander';
import { TIMED_OUT, withDeadline } from '../base/deadline.ts';
import { LimitError } from '../base/errors.ts';
import { interruptibly } from '../base/interruptible.ts';
import { wholeNumber } from './values.ts';

export interface TimeLimitFlags {
  timeLimit?: number;
}

export function addTimeLimitOption(command: Command): Command {
  return command.option('--time-limit <ms>', "for a page's selectors (default: none)", wholeNumber);
}

/** Runs work on a page so that a signal or the time limit stops its selectors. The work may be started twice. */
export function runStoppably<Result>({ timeLimit }: TimeLimitFlags, work: () => Result): Result | Promise<Result> {
  if (timeLimit === undefined) return interruptibly(work);
  return interruptibly(() => {
    const result = withDeadline(timeLimit, work);
    if (result !== TIMED_OUT) return result;
    throw new LimitError(`the selector was stopped after ${timeLimit} ms; simplify it, or raise --time-limit`);
  });
}
