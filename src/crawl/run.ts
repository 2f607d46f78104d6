// Whether a store's run is resumed, retried or begun anew.
import { UsageError } from '../base/errors.ts';
import type { SeedList } from './seed-list/seed-list.ts';
import type { CrawlStore } from './store.ts';

export interface RunOptions {
  /** Drops an unfinished run in place of resuming it. */
  restart?: boolean;
  /** Takes up the last run again, for its failed pages. */
  retryFailed?: boolean;
}

interface Run {
  /** Digests of what decides the records, and of the seeds. */
  rules: string;
  seeds: string;
  stage: 'seeding' | 'crawling' | 'finished';
}

interface Beginning extends RunOptions {
  rules: string;
  seeds: SeedList;
  signal: AbortSignal | undefined;
  warn(message: string): void;
}

const RUN = 'run';

/** Gives whether an earlier run goes on. */
export async function beginRun(
  store: CrawlStore,
  { rules, seeds, restart, retryFailed, signal, warn }: Beginning,
): Promise<boolean> {
  if (restart && retryFailed) throw new UsageError('--restart and --retry-failed cannot be used together');
  const last = await store.note<Run>(RUN);
  if (retryFailed && !last) throw new UsageError('there is no earlier run whose failed pages could be retried');
  let resumed = last !== undefined && !restart && (retryFailed || last.stage !== 'finished');
  if (resumed && last?.rules !== rules) {
    const way = retryFailed ? 'leave out --retry-failed' : 'add --restart (restart)';
    throw new UsageError(
      `the recipe or the crawl's scope has changed since the ${retryFailed ? 'last' : 'unfinished'} run began, and its records would not match; undo the change, or ${way} to start anew`,
    );
  }
  // A nightly job may write its seed list afresh, and must not be held up by that.
  if (resumed && !retryFailed && last?.seeds !== seeds.digest) {
    warn('the seeds have changed since the unfinished run began, so a new run starts');
    resumed = false;
  }
  const run = { rules, seeds: resumed ? last?.seeds : seeds.digest };
  if (!resumed) await store.clear();
  if (!resumed || last?.stage === 'seeding') {
    await store.setNote(RUN, { ...run, stage: 'seeding' });
    for await (const entries of seeds.batches()) {
      signal?.throwIfAborted();
      await store.addSeeds(entries);
    }
  }
  await store.setNote(RUN, { ...run, stage: 'crawling' });
  if (retryFailed) await store.requeueFailed();
  await store.flush();
  return resumed;
}

export async function isFinished(store: CrawlStore): Promise<boolean> {
  return (await store.note<Run>(RUN))?.stage === 'finished';
}

export async function finishRun(store: CrawlStore): Promise<void> {
  await store.setNote(RUN, { ...(await store.note<Run>(RUN)), stage: 'finished' });
  await store.flush();
}
