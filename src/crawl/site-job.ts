// What seeds, check-links and mirror have in common.
import type { JobOptions } from './job.ts';

/** The crawler's options for scope, politeness and the network. */
export type SiteJobOptions = Omit<
  JobOptions,
  | 'seeds'
  | 'seedsFile'
  | 'seedsAreFound'
  | 'state'
  | 'cache'
  | 'maxCacheBytes'
  | 'offline'
  | 'warc'
  | 'wrapFetch'
  | 'openStore'
  | 'restart'
  | 'retryFailed'
>;

/** A URL, as against the name of a file. */
export const namesUrl = (source: string) => /^\s*(?:[a-z][a-z\d+.-]+|\{[^/]*\}|http\{[^/]*\}):\/\//i.test(source);

export function warnOf({ onEvent }: SiteJobOptions, message: string, url?: string): void {
  if (onEvent) onEvent({ type: 'warning', message, url });
  else process.emitWarning(url ? `${url}: ${message}` : message, 'CrawlWarning');
}
