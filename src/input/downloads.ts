import { InputError } from '../base/errors.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import { NET_DEFAULTS } from '../net/options.ts';
import { PageFetcher } from '../net/page.ts';
import { inSession, requireLogin } from '../net/steps/logged-in.ts';
import { requireWholePage } from '../net/steps/whole-page.ts';
import type { InputOptions } from './options.ts';
import type { Page, UrlSource } from './page.ts';

/** Pages wait in memory for a slow one before them, so only this many times `concurrency` are asked for ahead. */
const LOOKAHEAD = 4;

export interface Downloads {
  /** The page of the next URL in the list. */
  next(): Promise<Page>;
  close(): Promise<void>;
}

/** Fetches a list of URLs several at a time, for a reader who takes them in order. */
export async function openDownloads(sources: readonly UrlSource[], options: InputOptions): Promise<Downloads> {
  const { caching, concurrency = NET_DEFAULTS.concurrency } = options;
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal ?? [], ending.signal].flat());
  const recipeLogin = await options.loadLogin?.();
  const origins = [...new Set(recipeLogin && sources.map(({ address }) => URL.parse(address)?.origin ?? ''))];
  // As in a crawl, the one origin of the inputs counts as named.
  const isUnnamed = origins.length === 1 && !options.namedUrls && !options.credentialUrls;
  const client = new HttpClient({ ...options, recipeLogin, ...(isUnnamed && { credentialUrls: origins }) });
  // The cache knows a login by the client's options, and would take one that stands only in a URL for a guest's.
  const isCached = caching && (client.hasLogin || sources.every(({ name, address }) => name === address));
  const cache = isCached ? (await import('../net/page-cache.ts')).PageCache.open(client, caching) : undefined;
  const session = caching?.offline ? undefined : recipeLogin?.openSession?.(client, 0);
  const steps = [
    requireWholePage(options),
    cache?.step,
    session && inSession(session),
    recipeLogin?.check && requireLogin(recipeLogin.check, client),
  ];
  const browser = caching?.offline && { render: false, waitFor: undefined };
  const fetcher = await PageFetcher.open(client, { ...options, ...browser, signal }, steps);
  const started: Promise<Page>[] = [];
  let startedCount = 0;
  return {
    next() {
      while (started.length < concurrency * LOOKAHEAD && startedCount < sources.length) {
        const page = download(sources[startedCount++], fetcher);
        // A failure is heard when its turn comes, or never if the reader leaves.
        page.catch(() => {});
        started.push(page);
      }
      return started.shift() as Promise<Page>;
    },
    async close() {
      ending.abort();
      await fetcher.close();
      await Promise.allSettled(started);
      try {
        cache?.prune();
      } finally {
        await cache?.close();
      }
    },
  };
}

async function download({ name, address }: UrlSource, fetcher: PageFetcher): Promise<Page> {
  const warnings: string[] = [];
  try {
    const { bytes, url, contentType, encoding, response } = await fetcher.read(address, (text) => warnings.push(text));
    const warning = warnings.join('; ') || undefined;
    return { name, bytes, url, contentType: contentType ?? undefined, encoding, response, warning };
  } catch (cause) {
    throw cause instanceof FetchError ? new InputError(cause.reason.replace(/\s+/g, ' '), { cause }) : cause;
  }
}
