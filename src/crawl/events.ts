import type { Explanation } from '../recipe/explanation.ts';
import type { Counts, PageResult } from './request.ts';

export interface CrawlProgress extends Counts {
  /** Since this process began to crawl. */
  seconds: number;
  /** Over the last few seconds. */
  pagesPerSecond: number;
}

export type CrawlEvent =
  | { type: 'start'; resumed: boolean; counts: Counts }
  | { type: 'page'; result: PageResult }
  | { type: 'retry'; url: string; reason: string; wait: number }
  | { type: 'warning'; message: string; url?: string }
  | { type: 'explanation'; url: string; explanations: Explanation[][] }
  | { type: 'progress'; progress: CrawlProgress };

export type Listener = (event: CrawlEvent) => void;
export type Warn = (message: string, url?: string) => void;

const PROGRESS_MS = 200;
/** The rate is taken over this many intervals. */
const RATE_WINDOW = 25;

/** Stands in for a listener, as a warning or a failed page must not pass unnoticed. */
export const emitProblems: Listener = (event) => {
  const emit = (url: string | undefined, message: string | undefined) =>
    process.emitWarning(`${url ? `${url}: ` : ''}${message}`, 'CrawlWarning');
  if (event.type === 'warning') emit(event.url, event.message);
  if (event.type === 'page' && event.result.outcome === 'failed') emit(event.result.url, event.result.reason);
};

/** Sends progress events until the result is called. */
export function reportProgress(currentCounts: () => Counts, onEvent: Listener): () => void {
  const sample = ({ done, failed }: Counts) => ({ pages: done + failed, seconds: performance.now() / 1000 });
  const first = sample(currentCounts());
  const samples = [first];
  const timer = setInterval(() => {
    const counts = currentCounts();
    const now = sample(counts);
    if (samples.push(now) > RATE_WINDOW) samples.shift();
    const pagesPerSecond = (now.pages - samples[0].pages) / (now.seconds - samples[0].seconds);
    onEvent({ type: 'progress', progress: { ...counts, seconds: now.seconds - first.seconds, pagesPerSecond } });
  }, PROGRESS_MS).unref();
  return () => clearInterval(timer);
}
