import { counted } from '../base/counted.ts';
import { InputError } from '../base/errors.ts';
import { PageCache } from '../crawl/cache.ts';
import type { Fetch } from '../crawl/visitor.ts';
import { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { HttpResponse } from '../net/messages.ts';
import { NET_DEFAULTS } from '../net/options.ts';
import { withoutCredentials } from '../net/target.ts';
import { fetchExample, isExample } from './example.ts';
import type { WorkbenchOptions } from './index.ts';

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

  /** Puts the example and the cache in front of a client's requests. */
  readonly wrapFetch =
    (send: Fetch): Fetch =>
    async (url, request) => {
      if (isExample(url)) return fetchExample(url);
      const cache = this.cache();
      return (this.options.offline ? cache.offline : cache.through(send))(url, request);
    };

  /** Goes hop by hop, as the crawler does, so that each is cached under its own URL. */
  async fetchPage(address: string, named: string[]): Promise<HttpResponse> {
    const client = this.client(named);
    const fetch = this.wrapFetch((url, request) => client.send(url, request));
    const { maxRedirects = NET_DEFAULTS.maxRedirects } = this.options;
    let url = withoutCredentials(URL.parse(address)?.href ?? address);
    for (let hops = 0; hops <= maxRedirects; hops++) {
      const response = await fetch(url.split('#', 1)[0], { read: 'page' }).catch((cause) => {
        throw cause instanceof FetchError ? new InputError(cause.reason, { cause }) : cause;
      });
      if (response.location === undefined) return response;
      url = response.location;
    }
    throw new InputError(`more than ${counted(maxRedirects, 'redirect')}`);
  }

  /** For a page's styles and images. One that fails is not worth a retry. */
  resourceFetch(named: string[]): Fetch | undefined {
    const client = this.options.offline ? undefined : this.client(named, 0);
    return client && ((url, request) => client.fetch(url, request));
  }

  close(): void {
    for (const cache of this.caches.values()) cache.close();
  }

  private client(named: string[], retries = this.options.retries): HttpClient {
    return new HttpClient({ ...this.options, retries, namedUrls: [...(this.options.namedUrls ?? []), ...named] });
  }

  private cache(): PageCache {
    const folder = this.stateFolder();
    const cache = this.caches.get(folder) ?? new PageCache(folder);
    this.caches.set(folder, cache);
    return cache;
  }
}
