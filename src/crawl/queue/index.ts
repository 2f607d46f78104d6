// What the library exports. BullMQ and ioredis load with the first call.
import { codeOption, type OptionsOf, option } from '../../base/option-groups.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import type { RecipePlugin } from '../../recipe/extension.ts';
import type { ThreadOptions } from '../../threads/options.ts';
import type { Listener } from '../events.ts';

export const DEFAULT_WORKER_TIMEOUT = 10_000;
export const LEAST_WORKER_TIMEOUT = 1000;

export const WORKER_OPTIONS = {
  /** This worker's requests at once for each crawl. Default: the crawl's. */
  concurrency: option('count', '--concurrency <count>', "requests at once for each crawl (default: the crawl's)"),
  /** This machine's browser, for the crawls that render. */
  chromium: RENDER_OPTIONS.chromium,
  /** For the recipes that need them. A job never brings any. */
  plugins: codeOption<readonly RecipePlugin[]>('an array'),
  /** Hears of this worker's pages and warnings. */
  onEvent: codeOption<Listener>('a function'),
  /** Hears of what keeps it from working: an outage, or a crawl that it cannot run. Default: `process.emitWarning`. */
  onTrouble: codeOption<(message: string) => void>('a function'),
  signal: option('signal'),
};

export interface WorkerOptions extends ThreadOptions, OptionsOf<typeof WORKER_OPTIONS> {
  /** The URL of a Redis or Valkey server. */
  queue: string;
}

/** Works on every crawl that is coordinated through `queue`, until `signal` aborts. It then rejects with the reason. */
export async function runWorker(options: WorkerOptions): Promise<never> {
  return (await import('./work.ts')).runWorker(options);
}
