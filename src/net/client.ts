import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MessageEvent, WebSocket } from 'undici';
import { counted } from '../base/counted.ts';
import { checkedLimit, DEFAULT_MAX_PAGE_BYTES } from '../base/limits.ts';
import { checkedOptions } from '../base/options.ts';
import { errorCode } from '../base/system-error.ts';
import type { Cookies } from './cookies.ts';
import { exchange } from './exchange.ts';
import { FetchError } from './fetch-error.ts';
import type { HttpRequest, HttpResponse } from './messages.ts';
import { type ClientOptions, NET_DEFAULTS } from './options.ts';
import { checkedHeaders, type HeaderMap, RequestHeaders } from './request-headers.ts';
import { parseTarget, type Target } from './target.ts';
import { type Transport, transportFor } from './transport.ts';

/** The wait in milliseconds after `failures` failed attempts. Jitter keeps many clients from returning at once. */
export function retryDelay(error: FetchError, failures: number, firstDelay: number = NET_DEFAULTS.retryDelay): number {
  const backoff = firstDelay * 2 ** (failures - 1) * (0.5 + Math.random() / 2);
  return Math.max(backoff, error.retryAfter ?? 0);
}

/** The page for which a browser makes a request, and the URL that was asked for to reach it. */
export interface Initiator {
  page: string;
  start: string | URL;
}

/** The product's one HTTP client. It keeps connections and cookies between calls, and needs no closing. */
export class HttpClient {
  private readonly transport: Transport;
  private readonly headers: RequestHeaders;
  private readonly settings: Record<'timeout' | 'maxRedirects' | 'retries' | 'retryDelay' | 'maxPageBytes', number>;
  private readonly signal: AbortSignal | undefined;

  constructor(options: ClientOptions = {}) {
    const setting = (name: 'timeout' | 'maxRedirects' | 'retries' | 'retryDelay') =>
      checkedLimit(name, options[name] ?? NET_DEFAULTS[name]);
    this.settings = {
      timeout: setting('timeout') || Number.POSITIVE_INFINITY,
      maxRedirects: setting('maxRedirects'),
      retries: setting('retries'),
      retryDelay: setting('retryDelay'),
      maxPageBytes: checkedLimit('maxPageBytes', options.maxPageBytes ?? DEFAULT_MAX_PAGE_BYTES),
    };
    this.headers = new RequestHeaders(options);
    this.transport = transportFor(options);
    this.signal = options.signal;
  }

  get maxPageBytes(): number {
    return this.settings.maxPageBytes;
  }

  /** @internal */
  get cookies(): Cookies {
    return this.headers.cookies;
  }

  /** One request with no retry. A redirect is returned, with its `location`. */
  async send(url: string | URL, request: HttpRequest = {}): Promise<HttpResponse> {
    const target = parseTarget(url);
    return this.hop(target.url, target, checkedOptions(request), this.settings.timeout);
  }

  /** Follows redirects and retries what may pass. A POST that the server may have acted on is not sent again. */
  async fetch(url: string | URL, request: HttpRequest = {}): Promise<HttpResponse> {
    const first = parseTarget(checkedOptions(request).start ?? url);
    const deadline = performance.now() + this.settings.timeout;
    const signal = request.signal ?? this.signal;
    const visited: string[] = [];
    let current = request.start === undefined ? first.url : parseTarget(url).url;
    let asked = request;
    for (let failures = 0; ; ) {
      try {
        const response = await this.hop(current, first, asked, deadline - performance.now());
        if (response.location === undefined) return response;
        visited.push(response.url);
        this.checkRedirectCount(visited, response.location);
        asked = redirected(asked, response, response.location);
        current = new URL(response.location);
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        const delay = retryDelay(error, ++failures, this.settings.retryDelay);
        const inTime = performance.now() + delay < deadline && error.kind !== 'timeout';
        if (!inTime || failures > this.settings.retries || !mayRepeat(asked, error)) throw fromStart(first, error);
        await sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
    }
  }

  /** As `send`, for a request that a page makes in a browser. `request.headers` are the browser's. */
  async relay(address: string, request: HttpRequest, { page, start }: Initiator): Promise<HttpResponse> {
    const { url } = parseTarget(address);
    const first = parseTarget(start);
    const headers = this.headers.forPage(url, first, new URL(page), checkedHeaders(request.headers));
    return this.hop(url, first, request, this.settings.timeout, headers);
  }

  /** A page's WebSocket, by its http: or https: URL, once it is open. It lasts until `signal` aborts. */
  async openSocket(
    address: string,
    { protocols, cookie }: { protocols: string[]; cookie: string },
    { page, start }: Initiator,
    signal: AbortSignal,
    onMessage: (event: MessageEvent) => void,
  ): Promise<WebSocket> {
    const { url } = parseTarget(address);
    await this.checkAddress(url);
    signal.throwIfAborted();
    const browser = checkedHeaders({ origin: new URL(page).origin, cookie });
    const headers = this.headers.forPage(url, parseTarget(start), new URL(page), browser);
    const dispatcher = this.transport.dispatcher.forWebSocket(this.maxPageBytes, signal);
    const socket = new WebSocket(url.href.split('#')[0], { protocols, headers, dispatcher });
    socket.binaryType = 'arraybuffer';
    socket.onmessage = onMessage;
    signal.addEventListener('abort', () => socket.close());
    this.transport.enter();
    return new Promise<WebSocket>((resolve, reject) => {
      socket.onopen = () => resolve(socket);
      socket.onerror = () => reject(new FetchError(url.href, { kind: 'connection', reason: 'the WebSocket failed' }));
    }).finally(() => this.transport.leave());
  }

  /** Rejects if the address rules bar this URL. It is for connections that others make, such as a browser. */
  async checkAddress(address: string | URL): Promise<void> {
    const { url } = parseTarget(address);
    const refusal = await this.transport.refuse(url);
    if (refusal) throw new FetchError(url.href, refusal.failure);
  }

  private hop(
    url: URL,
    first: Target,
    request: HttpRequest,
    timeLeft: number,
    headers?: HeaderMap,
  ): Promise<HttpResponse> {
    const signal = request.signal ?? this.signal;
    // Many requests at once share a signal, which Node would report as a leak.
    if (signal) setMaxListeners(0, signal);
    return exchange(this.transport, {
      url,
      request,
      headers: headers ?? this.headers.for(url, first, request.headers && checkedHeaders(request.headers)),
      // The browser judges the cookies that answers to a page's own requests set.
      cookies: headers ? undefined : this.headers.cookies,
      onRedirect: headers ? undefined : (to) => this.headers.noteRedirect(url, new URL(to), first),
      maxBytes: request.maxBytes ?? this.settings.maxPageBytes,
      timeout: this.settings.timeout,
      timeLeft,
      signal,
    });
  }

  /** A URL seen twice proves no loop, as a cookie may have changed meanwhile. So only the count ends a chain. */
  private checkRedirectCount(visited: string[], next: string): void {
    const { maxRedirects } = this.settings;
    if (visited.length <= maxRedirects) return;
    const reason = visited.includes(next) ? 'redirect loop' : `more than ${counted(maxRedirects, 'redirect')}`;
    throw new FetchError(visited[0], { kind: 'redirect', reason });
  }
}

/** Browsers turn a redirected POST into a GET, which would lose its body unnoticed. */
function redirected(request: HttpRequest, { url, status }: HttpResponse, location: string): HttpRequest {
  if (request.method !== 'POST') return request;
  if (status === 303) return { ...request, method: 'GET', body: undefined };
  if (status >= 307 && new URL(location).origin === new URL(url).origin) return request;
  throw new FetchError(url, { kind: 'redirect', reason: `the POST was redirected to ${location}; use that URL` });
}

function mayRepeat({ method }: HttpRequest, { retryable, status, kind, cause }: FetchError): boolean {
  if (!retryable || method !== 'POST') return retryable;
  const unsent = kind === 'dns' || errorCode(cause) === 'ECONNREFUSED';
  return unsent || status === 408 || status === 429 || status === 503;
}

/** Names the URL that the caller knows, and then the one that failed. */
function fromStart({ url }: Target, error: FetchError): FetchError {
  if (error.url === url.href) return error;
  const reason = `${error.reason} (after a redirect to ${error.url})`;
  return new FetchError(url.href, { ...error, reason, cause: error.cause });
}
