// What the library exports. The client and undici load with the first call.
import type { Document } from '../dom/document.ts';
import type { HttpClient } from './client.ts';
import type { ClientOptions } from './options.ts';
import type { PageBytes, PageOptions } from './page.ts';

export { FetchError, type FetchErrorKind } from './fetch-error.ts';
export type { HttpRequest, HttpResponse } from './messages.ts';
export { NET_DEFAULTS } from './options.ts';
export type { ClientOptions, HttpClient, PageBytes };

export interface FetchOptions extends ClientOptions, PageOptions {
  /** A client to share, with its cookies. Of its options, only `maxPageBytes` and `signal` can be overridden. */
  client?: HttpClient;
}

export async function createClient(options: ClientOptions = {}): Promise<HttpClient> {
  const { HttpClient } = await import('./client.ts');
  return new HttpClient(options);
}

/** A page's title as in a browser, or `null`. The download ends as soon as the title is certain. */
export async function fetchTitle(url: string | URL, options: FetchOptions = {}): Promise<string | null> {
  const { readTitle } = await import('./page.ts');
  return readTitle(options.client ?? (await createClient(options)), url, options);
}

export async function fetchDocument(url: string | URL, options: FetchOptions = {}): Promise<Document> {
  const { readDocument } = await import('./page.ts');
  return readDocument(options.client ?? (await createClient(options)), url, options);
}

/** A page's bytes with the options to parse them by: `parse(page.bytes, page)`. */
export async function fetchPage(url: string | URL, options: FetchOptions = {}): Promise<PageBytes> {
  const { readPage } = await import('./page.ts');
  return readPage(options.client ?? (await createClient(options)), url, options);
}
