import { availableParallelism } from 'node:os';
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
import { type ClientOptions, NET_DEFAULTS, type PageOptions } from '../options.ts';
import type { HostLimiter } from '../steps/host-limit.ts';
import { requireWholePage, type WholePageOptions } from '../steps/whole-page.ts';
import { redirectTarget } from '../target.ts';
import { Assets } from './assets.ts';
import { findChromium, unlessFrozen } from './browser.ts';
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
    Pick<WholePageOptions, 'force' | 'isForRecords'>,
    Pick<PageOptions, 'encoding' | 'maxNodes' | 'until'> {}

type Visiting = Pick<TabParts, 'turn' | 'warn' | 'signal' | 'initiator'>;

export interface Renderer {
  /** Renders each page that is fetched. `limiterFor` gives the rule by which a page's own requests wait. */
  step(limiterFor: (page: string) => HostLimiter): Step;
  close(): Promise<void>;
}

/** Runs pages' scripts in one Chromium, which fetches through `client` alone. It must be closed. */
export async function openRenderer(client: HttpClient, options: RendererOptions): Promise<Renderer> {
  const { until, encoding, maxNodes, userAgent = NET_DEFAULTS.userAgent, timeout = NET_DEFAULTS.timeout } = options;
  if (until !== undefined) throw new UsageError('`until` cannot be used with `render`: scripts need the whole page');
  const chromium = await findChromium(options.chromium);
  const tabs = new Semaphore(TABS);
  const shared = {
    client,
    assets: new Assets(),
    waitFor:
      options.waitFor === undefined ? undefined : { text: options.waitFor, query: compileQuery(options.waitFor) },
    loadMore: loadsMore(options) ? new LoadMore(options) : undefined,
    timeout: timeout || Number.POSITIVE_INFINITY,
  };
  // The browser closes all elements, so only the markup as it was sent shows a cut.
  const whole = requireWholePage(options);
  let isClosed = false;

  /** The response with its markup as the scripts leave it, in UTF-8, or a redirect if they leave the page. */
  async function render(response: HttpResponse, visiting: Visiting): Promise<HttpResponse> {
    const { url, body, contentType } = response;
    // The validators are those of the shell, which stays the same when the content changes.
    const { etag, 'last-modified': modified, ...sent } = response.headers;
    const parsing = { contentType, encoding, maxNodes, maxPageBytes: client.maxPageBytes };
    const text = Buffer.from(decode(body, parse(body, parsing).encoding));
    const type = isHtml(contentType) ? HTML_IN_UTF8 : `${contentType?.split(';')[0]}; charset=utf-8`;
    const page = { ...response, contentType: type, headers: { ...sent, 'content-type': type }, body: text };
    if (!isHtml(contentType)) return page;
    if (text.length > MOST_BODY_BYTES) throw new Refusal(TOO_LARGE);
    const rendering = await tabs.run(() => inTab(page, visiting));
    if ('html' in rendering) return { ...page, body: Buffer.from(rendering.html) };
    const location = redirectTarget(rendering.location, new URL(url));
    return { ...page, status: 302, body: NO_BYTES, location, isByScript: true };
  }

  /** If the whole browser dies, any of its pages may be the cause, so each is tried once more. */
  async function inTab(page: HttpResponse, visiting: Visiting, isSecondTry = false): Promise<Rendering> {
    visiting.signal?.throwIfAborted();
    if (isClosed) throw new Refusal({ kind: 'render', reason: 'the browser is closed' });
    const browser = await chromium.browser();
    try {
      const opening = browser.newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false });
      const context = await unlessFrozen(browser, opening);
      const close = () => unlessFrozen(browser, context.close()).catch(() => {});
      return await new Tab(page, { ...shared, ...visiting }).render(context).finally(close);
    } catch (cause) {
      visiting.signal?.throwIfAborted();
      if (!browser.isConnected() && !isSecondTry) return inTab(page, visiting, true);
      if (cause instanceof Refusal || cause instanceof TagsiftError) throw cause;
      const reason = `the browser failed: ${describeError(cause).split('\n')[0]}`;
      throw new Refusal({ kind: 'render', reason, cause });
    }
  }

  return {
    step: (limiterFor) => (next) => async (request) => {
      if (request.read !== 'page') return next(request);
      const { url, start, signal, warn = (message) => process.emitWarning(message, 'RenderWarning') } = request;
      // An unchanged shell says nothing of its content, and waiting for the browser is no time spent on the request.
      const response = await whole(next)({ ...request, validators: undefined, deadline: undefined });
      if (response.location !== undefined) return response;
      const initiator = { page: response.url, start: start ?? response.url };
      return render(response, { turn: limiterFor(url), warn, signal, initiator }).catch((error) => {
        throw withUrl(response.url, error);
      });
    },
    close() {
      isClosed = true;
      return chromium.close();
    },
  };
}

const isHtml = (contentType: string | undefined) => !contentType || /html|octet-stream/i.test(contentType);
