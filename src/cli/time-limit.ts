// For the commands that run a selector without a recipe.
import type { Command } from 'commander';
import { withinTimeLimit } from '../base/deadline.ts';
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
  return interruptibly(() => withinTimeLimit(timeLimit, work));
}
