import { availableParallelism } from 'node:os';
import type { Browser } from 'playwright-core';
import { decode } from '../../base/encoding.ts';
import { TagsiftError, UsageError } from '../../base/errors.ts';
import { Semaphore } from '../../base/semaphore.ts';
import { describeError } from '../../base/system-error.ts';
import { parse } from '../../dom/document.ts';
import { compileQuery } from '../../query/index.ts';
import type { HttpClient } from '../client.ts';
import { withUrl } from '../failures.ts';
import { Refusal } from '../fetch-error.ts';
import type { Step } from '../fetcher.ts';
import type { HttpResponse } from '../messages.ts';
import type { PageOptions } from '../options.ts';
import { type ClientOptions, NET_DEFAULTS } from '../options.ts';
import type { HostLimiter } from '../steps/host-limit.ts';
import { redirectTarget } from '../target.ts';
import { Assets } from './assets.ts';
import { Chromium, unlessFrozen } from './browser.ts';
import { LoadMore } from './load-more.ts';
import { loadsMore, type RenderOptions } from './options.ts';
import { MOST_BODY_BYTES, TOO_LARGE } from './relay.ts';
import { type Rendering, Tab, type TabParts } from './tab.ts';

const TABS = Math.min(16, 2 * availableParallelism());
const HTML_IN_UTF8 = 'text/html; charset=utf-8';
const NO_BYTES = Buffer.alloc(0);

export interface RendererOptions
  extends RenderOptions,
    ClientOptions,
    Pick<PageOptions, 'encoding' | 'maxNodes' | 'until'> {}

interface Visiting extends Pick<TabParts, 'turn' | 'warn' | 'signal'> {
  /** The URL that the caller asked for, if redirects led from it to the page. */
  start?: string | URL;
}

/** Runs pages' scripts in one Chromium, which fetches through `client` alone. It must be closed. */
export class Renderer {
  private readonly chromium: Chromium;
  private readonly client: HttpClient;
  private readonly options: RendererOptions;
  private readonly waitFor: TabParts['waitFor'];
  private readonly loadMore: LoadMore | undefined;
  private readonly tabs = new Semaphore(TABS);
  private readonly assets = new Assets();
  private isClosed = false;

  private constructor(chromium: Chromium, client: HttpClient, options: RendererOptions) {
    this.chromium = chromium;
    this.client = client;
    this.options = options;
    const { waitFor: text } = options;
    this.waitFor = text === undefined ? undefined : { text, query: compileQuery(text) };
    this.loadMore = loadsMore(options) ? new LoadMore(options) : undefined;
  }

  static async open(client: HttpClient, options: RendererOptions): Promise<Renderer> {
    if (options.until !== undefined)
      throw new UsageError('`until` cannot be used with `render`: scripts need the whole page');
    return new Renderer(await Chromium.find(options.chromium), client, options);
  }

  /** Renders each page that is fetched. `limiterFor` gives the rule by which a page's own requests wait. */
  step(limiterFor: (page: string) => HostLimiter): Step {
    return (next) => async (request) => {
      if (request.read !== 'page') return next(request);
      const { url, start, signal, warn = (message) => process.emitWarning(message, 'RenderWarning') } = request;
      // An unchanged shell says nothing of its content, and waiting for the browser is no time spent on the request.
      const response = await next({ ...request, validators: undefined, deadline: undefined });
      return response.location === undefined
        ? this.render(response, { turn: limiterFor(url), warn, signal, start })
        : response;
    };
  }

  /** The response with its markup as the scripts leave it, in UTF-8, or a redirect if they leave the page. */
  private async render(response: HttpResponse, visiting: Visiting): Promise<HttpResponse> {
    const { url, body, contentType } = response;
    const { encoding, maxNodes } = this.options;
    // The validators are those of the shell, which stays the same when the content changes.
    const { etag, 'last-modified': modified, ...sent } = response.headers;
    try {
      const parsing = { contentType, encoding, maxNodes, maxPageBytes: this.client.maxPageBytes };
      const text = Buffer.from(decode(body, parse(body, parsing).encoding));
      const type = isHtml(contentType) ? HTML_IN_UTF8 : `${contentType?.split(';')[0]}; charset=utf-8`;
      const page = { ...response, contentType: type, headers: { ...sent, 'content-type': type }, body: text };
      if (!isHtml(contentType)) return page;
      if (text.length > MOST_BODY_BYTES) throw new Refusal(TOO_LARGE);
      const rendering = await this.tabs.run(() => this.inTab(page, visiting));
      if ('html' in rendering) return { ...page, body: Buffer.from(rendering.html) };
      const location = redirectTarget(rendering.location, new URL(url));
      return { ...page, status: 302, body: NO_BYTES, location, isByScript: true };
    } catch (error) {
      throw withUrl(url, error);
    }
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.chromium.close();
  }

  /** If the whole browser dies, any of its pages may be the cause, so each is tried once more. */
  private async inTab(page: HttpResponse, visiting: Visiting, isSecondTry = false): Promise<Rendering> {
    visiting.signal?.throwIfAborted();
    if (this.isClosed) throw new Refusal({ kind: 'render', reason: 'the browser is closed' });
    const browser = await this.chromium.browser();
    try {
      return await this.inContext(browser, page, visiting);
    } catch (cause) {
      visiting.signal?.throwIfAborted();
      if (!browser.isConnected() && !isSecondTry) return this.inTab(page, visiting, true);
      if (cause instanceof Refusal || cause instanceof TagsiftError) throw cause;
      throw new Refusal({
        kind: 'render',
        reason: `the browser failed: ${describeError(cause).split('\n')[0]}`,
        cause,
      });
    }
  }

  private async inContext(browser: Browser, page: HttpResponse, { start, ...visiting }: Visiting): Promise<Rendering> {
    const { client, assets, waitFor, loadMore, options } = this;
    const { userAgent = NET_DEFAULTS.userAgent, timeout = NET_DEFAULTS.timeout } = options;
    const initiator = { page: page.url, start: start ?? page.url };
    const parts = {
      ...visiting,
      client,
      assets,
      waitFor,
      loadMore,
      initiator,
      timeout: timeout || Number.POSITIVE_INFINITY,
    };
    const context = await unlessFrozen(
      browser,
      browser.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false }),
    );
    try {
      return await new Tab(page, parts).render(context);
    } finally {
      await unlessFrozen(browser, context.close()).catch(() => {});
    }
  }
}

const isHtml = (contentType: string | undefined) => !contentType || /html|octet-stream/i.test(contentType);
