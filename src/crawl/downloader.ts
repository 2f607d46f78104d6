import { InputError } from '../base/errors.ts';
import type { ArchivedResponse } from '../input/warc/write.ts';
import type { HttpClient } from '../net/client.ts';
import { type Fetch, fetcher, type Step } from '../net/fetcher.ts';
import { wantsRendering } from '../net/render/options.ts';
import type { RendererOptions } from '../net/render/renderer.ts';
import { requireLogin } from '../net/steps/logged-in.ts';
import { retryPassingErrors } from '../net/steps/passing-errors.ts';
import { refreshAsRedirect } from '../net/steps/redirects.ts';
import { fillVariables } from '../net/steps/variables.ts';
import type { Warn } from './events.ts';
import type { CrawlRendering, SharedPace } from './rendering.ts';
import type { CrawlRequest } from './request.ts';
import type { Robots } from './robots/rules.ts';
import { fetchRobots } from './robots/sites.ts';
import type { CrawlSettings } from './settings.ts';
import type { ResponseReader } from './visitor.ts';

/** What came of a request that was answered: a redirect, a page, or the reason why it cannot be read. */
export interface Download<Page> {
  status: number;
  location?: string;
  isByScript?: boolean;
  page?: Page;
  unreadable?: string;
  /** Only if the crawl writes an archive. */
  response?: ArchivedResponse;
}

/** A downloader's worker has stopped or died with a request, which must wait for its turn again. */
export class HandedBack extends Error {}

/** Does what the scheduler has decided on, in this process or through workers. A failure is a `FetchError`. */
export interface Downloader<Page> {
  /** How many requests it may be given at once, and who hears when that grows. */
  readonly capacity: number;
  onRoom?: () => void;
  robots(origin: string, signal: AbortSignal): Promise<Robots>;
  /** `onAnswer` may be called as soon as the server is done, while the page is still to be read. */
  download(request: CrawlRequest, signal: AbortSignal, onAnswer?: () => void): Promise<Download<Page>>;
  close(): Promise<void>;
}

export interface DownloaderParts<Page> {
  client: HttpClient;
  settings: CrawlSettings;
  options: RendererOptions & { offline?: boolean; keepsResponses: boolean };
  /** Before the browser and the network, such as the cache. */
  steps: (Step | undefined)[];
  reader: ResponseReader<Page>;
  pace: SharedPace;
  warn: Warn;
}

export class LocalDownloader<Page> implements Downloader<Page> {
  readonly capacity: number;
  private readonly parts: DownloaderParts<Page>;
  private readonly rendering: CrawlRendering | undefined;
  private readonly fetch: Fetch;

  static async open<Page>(parts: DownloaderParts<Page>): Promise<LocalDownloader<Page>> {
    if (!wantsRendering(parts.options) || parts.options.offline) return new LocalDownloader(parts);
    return new LocalDownloader(parts, await (await import('./rendering.ts')).openRendering(parts));
  }

  private constructor(parts: DownloaderParts<Page>, rendering?: CrawlRendering) {
    this.parts = parts;
    this.rendering = rendering;
    this.capacity = parts.settings.concurrency;
    const { client, options, steps } = parts;
    const login = options.recipeLogin;
    this.fetch = fetcher(client.transmit, [
      ...steps,
      retryPassingErrors,
      login?.check && requireLogin(login.check, client),
      ...(rendering?.steps ?? [refreshAsRedirect]),
      login && fillVariables(login.variables, client),
    ]);
  }

  robots(origin: string, signal: AbortSignal): Promise<Robots> {
    return fetchRobots(origin, this.fetch, this.parts.settings.userAgent, signal);
  }

  async download(request: CrawlRequest, signal: AbortSignal, onAnswer?: () => void): Promise<Download<Page>> {
    const { reader, options, warn } = this.parts;
    const { url, method, headers, body, bodyEncoding, stateKey, skipsCache, from, redirect } = request;
    const reading = reader.request?.(request) ?? { read: 'page' };
    const response = await this.fetch({
      url,
      method,
      headers,
      body,
      bodyEncoding,
      stateKey,
      skipsCache,
      from,
      redirect,
      ...reading,
      signal,
      warn: (text) => warn(text, url),
    });
    const { status, location, isByScript } = response;
    if (location !== undefined) return { status, location, isByScript };
    onAnswer?.();
    const kept = options.keepsResponses ? response : undefined;
    try {
      return { status, page: await reader.read(response, request), response: kept };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { status, unreadable: error.message, response: kept };
    }
  }

  async close(): Promise<void> {
    await this.rendering?.close();
  }
}
