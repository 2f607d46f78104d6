import { declaredOrSniffedEncoding, decode, encodingName } from '../base/encoding.ts';
import { UsageError } from '../base/errors.ts';
import { checkedCount } from '../base/limits.ts';
import { type PageTypeOptions, pageTypeOf } from '../base/page-type.ts';
import { Semaphore } from '../base/semaphore.ts';
import { type Document, type ParseOptions, parse } from '../dom/document.ts';
import { PagePrefix } from '../dom/prefix.ts';
import type { HttpClient } from './client.ts';
import { closedJson, closedXml } from './close-truncated.ts';
import { withUrl } from './failures.ts';
import type { Fetch, Step } from './fetcher.ts';
import type { ResponseHead, StopWhen } from './messages.ts';
import { NET_DEFAULTS, type PageOptions } from './options.ts';
import { wantsRendering } from './render/options.ts';
import type { Renderer, RendererOptions } from './render/renderer.ts';
import { limitPerHost, withHostLimit } from './steps/host-limit.ts';
import { refreshAsRedirect } from './steps/redirects.ts';
import { addressOf } from './target.ts';
import { type Cut, TextFinder } from './until.ts';

/** The arguments for `parse`. */
export interface PageBytes extends ParseOptions {
  bytes: Buffer;
  url: string;
  response: Pick<ResponseHead, 'status' | 'headers'>;
}

type IsSettled = NonNullable<PageOptions['isEnough']>;

export interface PageFetcherOptions extends PageOptions, RendererOptions, Pick<PageTypeOptions, 'type'> {
  /** How many pages may be fetched at once, and how many requests may go to one host. */
  concurrency?: number;
  perHost?: number;
}

/** Fetches pages outside a crawl, as far as the options ask for each. It must be closed if it renders. */
export class PageFetcher {
  private readonly fetch: Fetch;
  private readonly options: PageFetcherOptions & { maxPageBytes: number };
  private readonly renderer: Renderer | undefined;

  /** `steps` come before the browser, as the cache does. */
  static async open(client: HttpClient, options: PageFetcherOptions, steps: (Step | undefined)[] = []) {
    const { until, encoding } = options;
    if (until !== undefined && (typeof until !== 'string' || until === '')) {
      throw new UsageError('`until` needs a text of at least one character');
    }
    if (encoding !== undefined) encodingName(encoding);
    const rendering = wantsRendering(options) ? await import('./render/renderer.ts') : undefined;
    return new PageFetcher(client, options, steps, await rendering?.openRenderer(client, options));
  }

  private constructor(
    client: HttpClient,
    options: PageFetcherOptions,
    steps: (Step | undefined)[],
    renderer?: Renderer,
  ) {
    const { maxPageBytes = client.maxPageBytes, perHost = NET_DEFAULTS.perHost, maxNodes, signal } = options;
    const turn = limitPerHost(checkedCount('perHost', perHost));
    const pages = new Semaphore(checkedCount('concurrency', options.concurrency ?? NET_DEFAULTS.concurrency));
    const fetch = client.fetcher([
      ...steps,
      ...(renderer ? [renderer.step(() => turn), withHostLimit(turn)] : [refreshAsRedirect]),
    ]);
    const fetchPage: Fetch = (request) =>
      pages.run(() => {
        signal?.throwIfAborted();
        return fetch(request);
      });
    // A rendered page's requests take their turns one by one. Any other page waits before its time limit starts.
    this.fetch = renderer ? fetchPage : withHostLimit(turn)(fetchPage);
    // The renderer has applied the user's encoding, and its scripts need the whole page.
    this.options = renderer ? { encoding: 'utf-8', maxPageBytes, maxNodes, signal } : { ...options, maxPageBytes };
    this.renderer = renderer;
  }

  read(url: string | URL, warn?: (message: string) => void): Promise<PageBytes> {
    const { headOnly, isEnough } = this.options;
    if (!headOnly) return this.download(url, isEnough, warn);
    return this.download(url, (prefix) => {
      const head = prefix.settledHead();
      return head !== undefined && (headOnly === true || headOnly(head) || 'never');
    });
  }

  async title(url: string | URL): Promise<string | null> {
    let title: string | null | undefined;
    const isSettled = (prefix: PagePrefix) => {
      title = prefix.settledTitle();
      return title !== undefined;
    };
    const page = await this.download(url, this.renderer ? undefined : isSettled);
    return title === undefined ? parsePage(page).title : title;
  }

  async close(): Promise<void> {
    await this.renderer?.close();
  }

  private async download(
    address: string | URL,
    isSettled?: IsSettled,
    warn?: (message: string) => void,
  ): Promise<PageBytes> {
    const { until, encoding, maxPageBytes, maxNodes, signal } = this.options;
    const parseOptions = ({ url, contentType }: ResponseHead) => ({
      url,
      contentType,
      encoding,
      maxPageBytes,
      maxNodes,
    });

    let finder: TextFinder | undefined;
    let cut: Cut | undefined;
    const stopWhen = (head: ResponseHead): StopWhen => {
      finder = until === undefined ? undefined : new TextFinder(until, parseOptions(head));
      const prefix = new PagePrefix(parseOptions(head));
      let isHopeless = false;
      return (chunk) => {
        cut = finder?.push(chunk);
        if (cut || !isSettled || isHopeless) return cut !== undefined;
        prefix.push(chunk);
        const answer = isSettled(prefix);
        isHopeless = answer === 'never';
        return answer === true;
      };
    };

    const response = await this.fetch({
      url: addressOf(address),
      read: 'page',
      readsErrors: true,
      maxBytes: maxPageBytes,
      signal,
      warn,
      stopWhen: until !== undefined || isSettled ? stopWhen : undefined,
    });
    if (!response.stopped) cut ??= finder?.end();
    const { status, headers, body } = response;
    const page = { ...parseOptions(response), response: { status, headers }, bytes: body };
    if (!cut) return page;
    const start = { ...page, bytes: cut.bytes, encoding: cut.encoding ?? encoding };
    const type = pageTypeOf(cut.bytes, { ...start, type: this.options.type });
    if (type === 'html') return start;
    const text = decode(cut.bytes, declaredOrSniffedEncoding(cut.bytes, start));
    return { ...page, bytes: Buffer.from(type === 'xml' ? closedXml(text) : closedJson(text)), encoding: 'utf-8' };
  }
}

export function parsePage({ bytes, ...options }: PageBytes): Document {
  try {
    return parse(bytes, options);
  } catch (error) {
    throw withUrl(options.url, error);
  }
}
