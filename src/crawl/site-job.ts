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
  | 'loop'
  | 'restart'
  | 'retryFailed'
>;

/** A URL, as against the name of a file. */
export const namesUrl = (source: string) => /^\s*(?:[a-z][a-z\d+.-]+|\{[^/]*\}|http\{[^/]*\}):\/\//i.test(source);

/** Treats `urls` as a crawl treats its seeds, for a job whose own seeds were found from them. */
export function withStanding<Options extends SiteJobOptions>(options: Options, urls: string[]): Options {
  const list = options.seedsAreNamed ? 'namedUrls' : 'credentialUrls';
  return { ...options, [list]: [...(options[list] ?? []), ...urls] };
}
