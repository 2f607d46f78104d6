import { InputError } from '../base/errors.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import { NET_DEFAULTS } from '../net/options.ts';
import { PageFetcher } from '../net/page.ts';
import type { PageCache } from '../net/page-cache.ts';
import { inSession, requireLogin } from '../net/steps/logged-in.ts';
import type { InputOptions } from './options.ts';
import type { Page, UrlSource } from './page.ts';

/** Pages wait in memory for a slow one before them, so only this many times `concurrency` are asked for ahead. */
const LOOKAHEAD = 4;

/** Fetches a list of URLs several at a time, for a reader who takes them in order. */
export class Downloads {
  private readonly sources: readonly UrlSource[];
  private readonly ending = new AbortController();
  private readonly lookahead: number;
  private readonly started: Promise<Page>[] = [];
  private startedCount = 0;
  private fetcher: PageFetcher | undefined;
  private cache: PageCache | undefined;

  static async open(sources: readonly UrlSource[], options: InputOptions): Promise<Downloads> {
    const downloads = new Downloads(sources, options);
    const signal = AbortSignal.any([options.signal ?? [], downloads.ending.signal].flat());
    const recipeLogin = await options.loadLogin?.();
    const origins = [...new Set(recipeLogin && sources.map(({ address }) => URL.parse(address)?.origin ?? ''))];
    // As in a crawl, the one origin of the inputs counts as named.
    const isUnnamed = origins.length === 1 && !options.namedUrls && !options.credentialUrls;
    const client = new HttpClient({ ...options, recipeLogin, ...(isUnnamed && { credentialUrls: origins }) });
    const { caching } = options;
    // The cache knows a login by the client's options, and would take one that stands only in a URL for a guest's.
    if (caching && (client.hasLogin || sources.every(({ name, address }) => name === address))) {
      downloads.cache = (await import('../net/page-cache.ts')).PageCache.open(client, caching);
    }
    const session = caching?.offline ? undefined : recipeLogin?.openSession?.(client, 0);
    const steps = [
      downloads.cache?.step,
      session && inSession(session),
      recipeLogin?.check && requireLogin(recipeLogin.check, client),
    ];
    const browser = caching?.offline && { render: false, waitFor: undefined };
    downloads.fetcher = await PageFetcher.open(client, { ...options, ...browser, signal }, steps);
    return downloads;
  }

  private constructor(sources: readonly UrlSource[], options: InputOptions) {
    this.sources = sources;
    this.lookahead = (options.concurrency ?? NET_DEFAULTS.concurrency) * LOOKAHEAD;
  }

  /** The page of the next URL in the list. */
  next(): Promise<Page> {
    while (this.started.length < this.lookahead && this.startedCount < this.sources.length) {
      const page = this.download(this.sources[this.startedCount++]);
      // A failure is heard when its turn comes, or never if the reader leaves.
      page.catch(() => {});
      this.started.push(page);
    }
    return this.started.shift() as Promise<Page>;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await this.fetcher?.close();
    await Promise.allSettled(this.started);
    try {
      this.cache?.prune();
    } finally {
      await this.cache?.close();
    }
  }

  private async download({ name, address }: UrlSource): Promise<Page> {
    const warnings: string[] = [];
    try {
      const page = await (this.fetcher as PageFetcher).read(address, (message) => warnings.push(message));
      const { bytes, url, contentType, encoding, response } = page;
      return {
        name,
        bytes,
        url,
        contentType: contentType ?? undefined,
        encoding,
        response,
        warning: warnings.join('; ') || undefined,
      };
    } catch (cause) {
      throw cause instanceof FetchError ? new InputError(cause.reason.replace(/\s+/g, ' '), { cause }) : cause;
    }
  }
}
