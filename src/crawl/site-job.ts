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

/** Treats `urls` as a crawl treats its seeds, for a job whose own seeds were found from them. */
export function withStanding<Options extends SiteJobOptions>(options: Options, urls: string[]): Options {
  const list = options.seedsAreNamed ? 'namedUrls' : 'credentialUrls';
  return { ...options, [list]: [...(options[list] ?? []), ...urls] };
}

export function warnOf({ onEvent }: SiteJobOptions, message: string, url?: string): void {
  if (onEvent) onEvent({ type: 'warning', message, url });
  else process.emitWarning(url ? `${url}: ${message}` : message, 'CrawlWarning');
}

/** What became of each URL of a crawl, with redirects followed. */
export class Landings<Value> {
  private readonly values = new Map<string, Value>();
  private readonly redirects = new Map<string, string>();

  set(url: string, value: Value): void {
    this.values.set(url, value);
  }

  redirect(url: string, location: string): void {
    this.redirects.set(url, location);
  }

  /** The URLs from this one to where it ends. One that redirects and later answers, as for a cookie, ends there. */
  chain(url: string): string[] {
    const chain = [url];
    for (let last = url; !this.values.has(last); chain.push(last)) {
      const next = this.redirects.get(last);
      if (next === undefined || chain.includes(next)) break;
      last = next;
    }
    return chain;
  }

  get(url: string): Value | undefined {
    return this.values.get(url) ?? this.values.get(this.chain(url).at(-1) as string);
  }
}
