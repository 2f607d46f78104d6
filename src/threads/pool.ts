import { Tinypool } from 'tinypool';
import { InputError } from '../base/errors.ts';
import { installedFile } from '../base/installed.ts';
import { LONGEST_TIMER } from '../base/limits.ts';
import { Semaphore } from '../base/semaphore.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import { type Reply, unpackError } from './messages.ts';

/** A worker died or was stopped. The pool has already replaced it. */
export class WorkerLostError extends InputError {
  override name = 'WorkerLostError';
}

export interface PoolOptions {
  /** A name in the `imports` of package.json. The module's default export comes from `serve`. */
  worker: string;
  /** Plain data, from which each worker prepares itself. */
  setup: unknown;
  threads: number;
  /** Milliseconds for a task. 0 means no limit. */
  timeout: number;
}

/** Worker threads that outlive a task that kills or hangs one of them. */
export class ThreadPool<Task, Result> {
  readonly threads: number;
  private readonly pool: Tinypool;
  /** Tasks wait here and not in tinypool, so that their clocks start when they do. */
  private readonly semaphore: Semaphore;
  private readonly timeout: number;
  private closing: Promise<void> | undefined;

  /** Rejects if a worker cannot start, so that this is not blamed on a page. */
  static async start<Task, Result>(options: PoolOptions): Promise<ThreadPool<Task, Result>> {
    const started = new ThreadPool<Task, Result>(options);
    try {
      await Promise.all(Array.from({ length: options.threads }, () => started.pool.run(null).then(resultOf)));
    } catch (error) {
      await started.close();
      throw error;
    }
    return started;
  }

  private constructor({ worker, setup, threads, timeout }: PoolOptions) {
    this.threads = threads;
    this.semaphore = new Semaphore(threads);
    this.timeout = Math.min(timeout || LONGEST_TIMER, LONGEST_TIMER);
    this.pool = new Tinypool({
      filename: installedFile(worker),
      workerData: setup,
      minThreads: threads,
      maxThreads: threads,
      // Waiting on atomics would starve the worker's event loop, and with it the collector's background work.
      useAtomics: false,
      // A worker refuses to inherit this one.
      execArgv: process.execArgv.some((flag) => flag.startsWith('--input-type')) ? [] : undefined,
    });
    // A worker that dies between tasks costs nothing but its replacement.
    this.pool.on('error', () => {});
  }

  /** Throws what the worker's function throws, or a `WorkerLostError`. `memory` is moved, not copied. */
  run(task: Task, memory: ArrayBuffer): Promise<Result> {
    return this.semaphore.run(async () => {
      if (this.closing) throw new Error('the worker threads have been stopped');
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(), this.timeout);
      const reply = await this.pool
        .run(task, { transferList: [memory], signal: deadline.signal })
        .catch((cause) => {
          throw this.closing ? cause : new WorkerLostError(this.describeLoss(cause, deadline.signal), { cause });
        })
        .finally(() => clearTimeout(timer));
      return resultOf<Result>(reply);
    });
  }

  close(): Promise<void> {
    this.closing ??= this.pool.destroy();
    return this.closing;
  }

  private describeLoss(cause: unknown, deadline: AbortSignal): string {
    if (deadline.aborted) {
      return `its worker thread was stopped after ${this.timeout / 1000} s; allow more with \`pageTimeout\``;
    }
    if (errorCode(cause) === 'ERR_WORKER_OUT_OF_MEMORY') return 'its worker thread ran out of memory';
    return `its worker thread died: ${describeError(cause)}`;
  }
}

function resultOf<Result>(reply: Reply<Result>): Result {
  if ('thrown' in reply) throw unpackError(reply.thrown);
  return reply.result;
}
