import { InputError } from '../base/errors.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { Step } from '../net/fetcher.ts';
import type { HttpRequest, HttpResponse } from '../net/messages.ts';
import { PageCache } from '../net/page-cache.ts';
import { refreshAsRedirect } from '../net/steps/redirects.ts';
import { fetchExample, isExample } from './example.ts';
import type { WorkbenchOptions } from './index.ts';

export type ResourceFetch = (url: string, request: HttpRequest) => Promise<HttpResponse>;

/** The workbench's way to the web: the product's client, behind the cache that `tagsift crawl` uses for the recipe. */
export class Network {
  readonly options: WorkbenchOptions;
  private readonly stateFolder: () => string;
  private readonly caches = new Map<string, PageCache>();

  constructor(options: WorkbenchOptions, stateFolder: () => string) {
    this.options = options;
    this.stateFolder = stateFolder;
    // Wrong options are refused at the start, and not at the first URL.
    this.client([]);
  }

  /** The example and the cache, to put in front of a client's requests. */
  steps(named: string[], client = this.client(named)): Step[] {
    const example: Step = (next) => (request) => (isExample(request.url) ? fetchExample(request.url) : next(request));
    // Opened at the first request, so that the example leaves no folder behind.
    const cache: Step = (next) => (request) => this.cache(client).step(next)(request);
    return [example, cache];
  }

  async fetchPage(address: string, named: string[]): Promise<HttpResponse> {
    const client = this.client(named);
    const fetch = client.fetcher([...this.steps(named, client), refreshAsRedirect]);
    return fetch({ url: address.split('#', 1)[0], read: 'page', refusesJson: true }).catch((cause) => {
      throw cause instanceof FetchError ? new InputError(cause.reason, { cause }) : cause;
    });
  }

  /** For a page's styles and images. One that fails is not worth a retry. */
  resourceFetch(named: string[]): ResourceFetch | undefined {
    const client = this.options.offline ? undefined : this.client(named, 0);
    return client && ((url, request) => client.fetch(url, request));
  }

  close(): void {
    for (const cache of this.caches.values()) void cache.close();
  }

  private client(named: string[], retries = this.options.retries): HttpClient {
    return new HttpClient({ ...this.options, retries, namedUrls: [...(this.options.namedUrls ?? []), ...named] });
  }

  private cache(client: HttpClient): PageCache {
    const state = this.stateFolder();
    const key = `${client.loginDigest} ${state}`;
    const cache =
      this.caches.get(key) ?? (PageCache.open(client, { state, offline: this.options.offline }) as PageCache);
    this.caches.set(key, cache);
    return cache;
  }
}
