// What the library exports. The client and undici load with the first call.

import { checkOptions } from '../base/option-groups.ts';
import { PARSE_OPTIONS } from '../base/parse-options.ts';
import type { Document } from '../dom/document.ts';
import type { HttpClient } from './client.ts';
import { CLIENT_OPTIONS, type ClientOptions, PAGE_OPTIONS, type PageOptions, SHARING_OPTIONS } from './options.ts';
import type { PageBytes, PageFetcher } from './page.ts';
import { RENDER_OPTIONS, type RenderOptions } from './render/options.ts';

export { FetchError, type FetchErrorKind } from './fetch-error.ts';
export type { ClientRequest, HttpRequest, HttpResponse } from './messages.ts';
export { NET_DEFAULTS } from './options.ts';
export type { ClientOptions, HttpClient, PageBytes, RenderOptions };

export interface FetchOptions extends ClientOptions, PageOptions, RenderOptions {
  /** A client to share, with its cookies. Of its options, only `maxPageBytes` and `signal` can be overridden. */
  client?: HttpClient;
}

export async function createClient(options: ClientOptions = {}): Promise<HttpClient> {
  const { HttpClient } = await import('./client.ts');
  return new HttpClient(options);
}

/** A page's title as in a browser, or `null`. The download ends as soon as the title is certain. */
export async function fetchTitle(url: string | URL, options: FetchOptions = {}): Promise<string | null> {
  return withFetcher(options, (fetcher) => fetcher.title(url));
}

export async function fetchDocument(url: string | URL, options: FetchOptions = {}): Promise<Document> {
  const { parsePage } = await import('./page.ts');
  return parsePage(await fetchPage(url, options));
}

/** A page's bytes with the options to parse them by: `parse(page.bytes, page)`. */
export async function fetchPage(url: string | URL, options: FetchOptions = {}): Promise<PageBytes> {
  return withFetcher(options, (fetcher) => fetcher.read(url));
}

async function withFetcher<Result>(options: FetchOptions, use: (fetcher: PageFetcher) => Promise<Result>) {
  checkOptions(options, {
    ...CLIENT_OPTIONS,
    ...PARSE_OPTIONS,
    ...PAGE_OPTIONS,
    ...RENDER_OPTIONS,
    ...SHARING_OPTIONS,
  });
  const { PageFetcher } = await import('./page.ts');
  const fetcher = await PageFetcher.open(options.client ?? (await createClient(options)), options);
  return use(fetcher).finally(() => fetcher.close());
}
