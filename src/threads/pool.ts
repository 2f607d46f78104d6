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

export interface ThreadPool<Task, Result> {
  threads: number;
  /** Throws what the worker's function throws, or a `WorkerLostError`. `memory` is moved, not copied. */
  run(task: Task, memory: ArrayBuffer): Promise<Result>;
  close(): Promise<void>;
}

/** Worker threads that outlive a task that kills or hangs one. It rejects if one cannot start, which is no page's fault. */
export async function startPool<Task, Result>(options: PoolOptions): Promise<ThreadPool<Task, Result>> {
  const { worker, setup, threads } = options;
  const timeout = Math.min(options.timeout || LONGEST_TIMER, LONGEST_TIMER);
  // Tasks wait here and not in tinypool, so that their clocks start when they do.
  const semaphore = new Semaphore(threads);
  const pool = new Tinypool({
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
  pool.on('error', () => {});
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= pool.destroy());

  async function run(task: Task, memory: ArrayBuffer): Promise<Result> {
    if (closing) throw new Error('the worker threads have been stopped');
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeout);
    const reply = await pool
      .run(task, { transferList: [memory], signal: deadline.signal })
      .catch((cause) => {
        throw closing ? cause : new WorkerLostError(describeLoss(cause, deadline.signal, timeout), { cause });
      })
      .finally(() => clearTimeout(timer));
    return resultOf<Result>(reply);
  }

  try {
    await Promise.all(Array.from({ length: threads }, () => pool.run(null).then(resultOf)));
  } catch (error) {
    await close();
    throw error;
  }
  return { threads, run: (task, memory) => semaphore.run(() => run(task, memory)), close };
}

function describeLoss(cause: unknown, deadline: AbortSignal, timeout: number): string {
  if (deadline.aborted)
    return `its worker thread was stopped after ${timeout / 1000} s; allow more with \`pageTimeout\``;
  if (errorCode(cause) === 'ERR_WORKER_OUT_OF_MEMORY') return 'its worker thread ran out of memory';
  return `its worker thread died: ${describeError(cause)}`;
}

function resultOf<Result>(reply: Reply<Result>): Result {
  if ('thrown' in reply) throw unpackError(reply.thrown);
  return reply.result;
}
