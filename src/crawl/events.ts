import type { Counts, PageResult } from './store.ts';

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
  | { type: 'progress'; progress: CrawlProgress };

export type Listener = (event: CrawlEvent) => void;

/** Stands in for a listener, as a warning or a failed page must not pass unnoticed. */
export const emitProblems: Listener = (event) => {
  const emit = (url: string | undefined, message: string | undefined) =>
    process.emitWarning(`${url ? `${url}: ` : ''}${message}`, 'CrawlWarning');
  if (event.type === 'warning') emit(event.url, event.message);
  if (event.type === 'page' && event.result.outcome === 'failed') emit(event.result.url, event.result.reason);
};
