// What the library exports. BullMQ and ioredis load with the first call.
import type { WorkerOptions } from './work.ts';

export type { WorkerOptions };

export const DEFAULT_WORKER_TIMEOUT = 10_000;
export const LEAST_WORKER_TIMEOUT = 1000;

export interface QueueOptions {
  /** The URL of a Redis or Valkey server. Workers then fetch and read the pages. */
  queue?: string;
  /** Milliseconds of silence after which a worker's pages go to others. Default: 10000. */
  workerTimeout?: number;
}

/** Works on every crawl that is coordinated through `queue`, until `signal` aborts. It then rejects with the reason. */
export async function runWorker(options: WorkerOptions): Promise<never> {
  return (await import('./work.ts')).runWorker(options);
}
