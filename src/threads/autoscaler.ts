import { availableParallelism } from 'node:os';
import { UsageError } from '../base/errors.ts';
import type { Recipe } from '../recipe/recipe.ts';
import type { Batch, BatchResult } from './extract-in-threads.ts';
import type { PageSettings } from './extract-page.ts';
import { DEFAULT_PAGE_TIMEOUT, type ThreadOptions } from './options.ts';
import type { ThreadPool } from './pool.ts';
import { portableRecipe } from './portable-recipe.ts';
import type { ReadyMade } from './ready-made.ts';

/** One main thread cannot keep more than these busy. */
const MOST_THREADS = 16;
/** Before this much work, its pace says more about the compiler's warming up than about the job. */
const TRIAL_MS = 400;
/** So much of the first work is that warming up, which later pages do not repeat. */
const WARM_UP_MS = 250;
/** The work that repays starting threads, each of which must warm up too. */
const WORTHWHILE_MS = 1500;
/** Below this share of the time, the job is waiting for something else, such as the network. */
const BUSY_SHARE = 0.4;

/** How many threads a job can use, given the share of its time that it spends on extraction. */
export type Demand = (share: number) => number;

const everyCore: Demand = (share) => (share >= BUSY_SHARE ? Number.POSITIVE_INFINITY : 1);

/** For a main thread that keeps its other work for each page. Workers that it cannot feed would only take memory. */
export const usefulWorkerCount: Demand = (share) => Math.round(share / (1 - share));

/** Reading the CPU clock can take as long as a small page, so the work between two looks is timed by the wall clock. */
const WORK_BETWEEN_LOOKS_MS = 25;

function clocks() {
  const { user, system } = process.cpuUsage();
  return { cpu: (user + system) / 1000, wall: performance.now(), idle: performance.nodeTiming.idleTime };
}

/** Decides whether a job's pages go to worker threads, and starts those when first asked for. */
export class Autoscaler {
  /** Once true, it stays so. */
  isThreaded: boolean;
  /** The most that may be started, until `isThreaded`. */
  private threads: number;
  private readonly demand: Demand;
  private readonly startPool: () => Promise<ThreadPool<Batch, BatchResult>>;
  private started: Promise<ThreadPool<Batch, BatchResult>> | undefined;
  private closing: Promise<void> | undefined;
  private began: ReturnType<typeof clocks> | undefined;
  private worked = 0;
  private nextLook = TRIAL_MS;

  constructor(
    job: Recipe<unknown> | ReadyMade,
    settings: PageSettings,
    { jobs, pageTimeout }: ThreadOptions,
    demand = everyCore,
  ) {
    this.demand = demand;
    const portable = 'extractor' in job ? job : portableRecipe(job);
    this.isThreaded = jobs !== undefined && jobs > 1;
    if (this.isThreaded && !portable) {
      throw new UsageError(
        'worker threads can use only plug-ins that came from loadPlugin(file); use that, or `jobs: 1`',
      );
    }
    this.threads = portable ? (jobs ?? Math.min(availableParallelism(), MOST_THREADS)) : 1;
    const timeout = pageTimeout ?? DEFAULT_PAGE_TIMEOUT;
    this.startPool = async () => {
      const { ThreadPool } = await import('./pool.ts');
      return ThreadPool.start({
        worker: '#extract-worker',
        setup: { job: portable, settings },
        threads: this.threads,
        timeout,
      });
    };
  }

  /** Works on this thread, and learns from it. `shareDone` is how far the job has come, where that is known. */
  here<Outcome>(work: () => Outcome, shareDone = 0.5): Outcome {
    if (this.threads === 1 || shareDone >= 1) return work();
    this.began ??= clocks();
    const before = performance.now();
    const outcome = work();
    this.worked += performance.now() - before;
    if (this.worked >= this.nextLook) this.decide(this.began, shareDone);
    return outcome;
  }

  private decide(began: ReturnType<typeof clocks>, shareDone: number): void {
    this.nextLook = this.worked + WORK_BETWEEN_LOOKS_MS;
    const now = clocks();
    const [cpu, idle] = [now.cpu - began.cpu, now.idle - began.idle];
    const busy = now.wall - began.wall - idle;
    // CPU time includes V8's own threads, and the wall clock includes waiting for a core.
    const running = Math.min(cpu, busy);
    const worked = (this.worked * running) / busy;
    const workLeft = ((worked - WARM_UP_MS) * (1 - shareDone)) / shareDone;
    if (worked < TRIAL_MS || workLeft < WORTHWHILE_MS) return;
    const useful = this.demand(Math.min(worked / (running + idle), 1));
    this.isThreaded = useful > 1;
    if (this.isThreaded) this.threads = Math.min(this.threads, useful);
  }

  pool(): Promise<ThreadPool<Batch, BatchResult>> {
    this.started ??= this.startPool();
    return this.started;
  }

  async close(): Promise<void> {
    this.closing ??= this.started?.then(
      (pool) => pool.close(),
      () => {},
    );
    await this.closing;
  }
}
