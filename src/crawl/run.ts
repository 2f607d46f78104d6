// Whether a journal's run is resumed, retried or begun anew.

import { UsageError } from '../base/errors.ts';
import type { Journal } from './journal/journal.ts';
import type { RunOptions } from './options.ts';
import type { SeedList } from './seed-list/seed-list.ts';

export interface Run {
  /** Digests of what decides the records, of the seeds, and of the credentials. The first format lacks the last. */
  rules: string;
  seeds: string;
  login?: string;
  stage: 'seeding' | 'crawling' | 'finished';
}

interface Beginning extends RunOptions {
  rules: string;
  seeds: SeedList;
  login: string;
  signal: AbortSignal | undefined;
  warn(message: string): void;
}

export const DEFAULT_MAX_IDLE = 24 * 3600 * 1000;
const RUN = 'run';
const SPOILT = 'spoilt';

export const lastRun = (journal: Journal) => journal.note<Run>(RUN);

/** Gives whether an earlier run goes on. */
export async function beginRun(journal: Journal, beginning: Beginning): Promise<boolean> {
  const { rules, seeds, login, retryFailed, signal } = beginning;
  const last = lastRun(journal);
  let resumed = isResumed(last, journal.idleTime, beginning);
  if (resumed && retryFailed && seeds.count > 0 && journal.note(SPOILT)) {
    beginning.warn('the last run has records of a page that was cut short, so a new run starts');
    resumed = false;
  }
  const run = { rules, login, seeds: resumed ? last?.seeds : seeds.digest };
  if (!resumed) journal.clear();
  if (!resumed || last?.stage === 'seeding') {
    journal.setNote(RUN, { ...run, stage: 'seeding' });
    for await (const requests of seeds.batches()) {
      signal?.throwIfAborted();
      journal.addSeeds(requests);
    }
  }
  journal.setNote(RUN, { ...run, stage: 'crawling' });
  if (retryFailed) journal.requeueFailed();
  journal.flush();
  return resumed;
}

/** For a run that has taken records and links from a bad page, which no retry could take back. */
export const spoilRun = (journal: Journal) => journal.setNote(SPOILT, true);

export function finishRun(journal: Journal): void {
  journal.setNote(RUN, { ...lastRun(journal), stage: 'finished' });
  journal.flush();
}

function isResumed(last: Run | undefined, idleTime: number, beginning: Beginning): boolean {
  const { rules, seeds, login, restart, retryFailed, maxIdle = DEFAULT_MAX_IDLE, warn } = beginning;
  if (restart && retryFailed) throw new UsageError('`restart` and `retryFailed` cannot be used together');
  if (retryFailed && !last) throw new UsageError('there is no earlier run whose failed pages could be retried');
  if (!last || restart || (last.stage === 'finished' && !retryFailed)) return false;
  const run = retryFailed ? 'the last run' : 'the unfinished run';
  const [obstacle] = [
    idleTime > maxIdle && `${run} has lain idle for ${inWords(idleTime)}, which is longer than \`maxIdle\` allows`,
    (last.login ?? login) !== login && `the credentials have changed since ${run} began`,
    last.rules === rules &&
      seeds.count > 0 &&
      last.seeds !== seeds.digest &&
      `the seeds have changed since ${run} began`,
  ].filter(Boolean);
  if (obstacle && retryFailed) throw new UsageError(`${obstacle}; leave out \`retryFailed\` to start anew`);
  // A nightly job must not be held up by these.
  if (obstacle) warn(`${obstacle}, so a new run starts`);
  if (obstacle || last.rules === rules) return !obstacle;
  const way = retryFailed ? 'leave out `retryFailed`' : 'add `restart`';
  throw new UsageError(
    `the recipe or the crawl's scope has changed since ${run} began, and its records would not match; undo the change, or ${way} to start anew`,
  );
}

function inWords(milliseconds: number): string {
  const hours = milliseconds / 3_600_000;
  return hours < 2
    ? `${Math.round(milliseconds / 1000)} s`
    : hours < 72
      ? `${Math.round(hours)} hours`
      : `${Math.round(hours / 24)} days`;
}
