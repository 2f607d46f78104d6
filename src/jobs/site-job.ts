// What seeds, check-links and mirror have in common.
import { checkArgument } from '../base/arguments.ts';
import type { JobOptions } from '../crawl/options.ts';
import type { RenderOptions } from '../net/render/options.ts';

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
  | 'restart'
  | 'retryFailed'
  | keyof RenderOptions
>;

/** What a site job works on: one URL or file, or several. */
export type Targets = string | URL | readonly (string | URL)[];

export function targetList(name: string, targets: Targets): string[] {
  checkArgument(name, targets, 'a string, a URL or an array of them');
  return [targets].flat().map(String);
}

/** A URL, as against the name of a file. */
export const namesUrl = (source: string) => /^\s*(?:[a-z][a-z\d+.-]+|\{[^/]*\}|http\{[^/]*\}):\/\//i.test(source);

/** Treats `urls` as a crawl treats its seeds, for a job whose own seeds were found from them. */
export function withSeedsTrusted<Options extends SiteJobOptions>(options: Options, urls: string[]): Options {
  const list = options.seedsAreNamed ? 'namedUrls' : 'credentialUrls';
  return { ...options, [list]: [...(options[list] ?? []), ...urls] };
}
