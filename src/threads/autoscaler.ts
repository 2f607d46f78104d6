import { availableParallelism } from 'node:os';
import { UsageError } from '../base/errors.ts';
import { interruptibly } from '../base/interruptible.ts';
import { pluginFile } from '../plugins/index.ts';
import type { Recipe } from '../recipe/recipe.ts';
import type { Batch, BatchResult } from './extract-in-threads.ts';
import { type Outcome, type PageSettings, type PageTask, type PageWork, workOnPage } from './extract-page.ts';
import { DEFAULT_PAGE_TIMEOUT, type ThreadOptions } from './options.ts';
import type { ThreadPool } from './pool.ts';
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

/** What is done with each page. */
export type PageJob = Recipe<unknown> | ReadyMade;

/** Plain data, from which a worker makes the same work again. */
export interface WorkerSetup {
  job: Pick<Recipe, 'source' | 'syntax'> | ReadyMade;
  pluginFiles: string[];
  settings: PageSettings;
}

/** Works on a job's pages on this thread, decides when they go to worker threads, and starts those when first asked for. */
export class Autoscaler {
  /** Once true, it stays so. */
  isThreaded: boolean;
  /** The most that may be started, until `isThreaded`. */
  private threads: number;
  private readonly work: PageWork;
  private readonly demand: Demand;
  private readonly setup: WorkerSetup;
  private readonly timeout: number;
  private started: Promise<ThreadPool<Batch, BatchResult>> | undefined;
  private began: ReturnType<typeof clocks> | undefined;
  private worked = 0;
  private nextLook = TRIAL_MS;

  constructor(job: PageJob, work: PageWork, settings: PageSettings, options: ThreadOptions, demand = everyCore) {
    const { jobs, pageTimeout = DEFAULT_PAGE_TIMEOUT } = options;
    const pluginFiles = 'extractor' in job ? [] : job.plugins.flatMap((plugin) => pluginFile(plugin) ?? []);
    // Functions cannot be sent, so each plug-in must be loaded again from its file.
    const isPortable = 'extractor' in job || pluginFiles.length === job.plugins.length;
    this.isThreaded = jobs !== undefined && jobs > 1;
    if (this.isThreaded && !isPortable) {
      throw new UsageError(
        'worker threads can use only plug-ins that came from loadPlugin(file); use that, or `jobs: 1`',
      );
    }
    this.threads = isPortable ? (jobs ?? Math.min(availableParallelism(), MOST_THREADS)) : 1;
    this.work = work;
    this.demand = demand;
    this.setup = { job: 'extractor' in job ? job : { source: job.source, syntax: job.syntax }, pluginFiles, settings };
    this.timeout = pageTimeout;
  }

  /** Works on this thread, and learns from it. `shareDone` is how far the job has come, where that is known. */
  here(task: PageTask, shareDone = 0.5): Outcome | Promise<Outcome> {
    const work = () => workOnPage(this.work, task, this.setup.settings);
    if (this.threads === 1 || shareDone >= 1) return interruptibly(work);
    return interruptibly(() => {
      this.began ??= clocks();
      const before = performance.now();
      const outcome = work();
      this.worked += performance.now() - before;
      if (this.worked >= this.nextLook) this.decide(this.began, shareDone);
      return outcome;
    });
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
    const { setup, threads, timeout } = this;
    this.started ??= import('./pool.ts').then(({ startPool }) =>
      startPool({ worker: '#extract-worker', setup, threads, timeout }),
    );
    return this.started;
  }

  async close(): Promise<void> {
    await (await this.started?.catch(() => undefined))?.close();
  }
}
