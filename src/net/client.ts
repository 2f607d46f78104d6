import { scryptSync } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { type MessageEvent, WebSocket } from 'undici';
import { UsageError } from '../base/errors.ts';
import { DEFAULT_MAX_PAGE_BYTES } from '../base/limits.ts';
import { checkOptions } from '../base/option-groups.ts';
import type { Cookies } from './cookies.ts';
import { exchange, type Hop } from './exchange.ts';
import { FetchError } from './fetch-error.ts';
import { type Fetch, type FetchRequest, fetcher } from './fetcher.ts';
import type { ClientRequest, HttpRequest, HttpResponse } from './messages.ts';
import { CLIENT_OPTIONS, type ClientOptions, NET_DEFAULTS, type SharingOptions } from './options.ts';
import { forWebSocket } from './pools.ts';
import type { ProxyPool } from './proxy-pool.ts';
import { encodedRequest } from './request-body.ts';
import { checkedHeaders, type HeaderMap, RequestHeaders } from './request-headers.ts';
import { unpackGzipFiles } from './steps/gzip-files.ts';
import { followRedirects } from './steps/redirects.ts';
import { retry } from './steps/retries.ts';
import { addressOf, bareHost, parseTarget, type Target } from './target.ts';
import { Transport, transportFor } from './transport.ts';

/** The page for which a browser makes a request, and the URL that was asked for to reach it. */
export interface Initiator {
  page: string;
  start: string | URL;
}

/** The product's one HTTP client. It keeps connections and cookies between calls, and needs no closing. */
export class HttpClient {
  /** @internal */
  readonly allowStatus: readonly number[];
  /** @internal */
  readonly options: ClientOptions;
  private digest: string | undefined;
  private readonly transport: Transport;
  private readonly headers: RequestHeaders;
  private readonly settings: Record<'timeout' | 'maxRedirects' | 'retries' | 'retryDelay' | 'maxPageBytes', number>;
  private readonly signal: AbortSignal | undefined;

  /** With a `client`, whose options must be among these, the two share their cookies and their sites' proxies. */
  constructor(options: ClientOptions & SharingOptions = {}) {
    checkOptions(options, CLIENT_OPTIONS);
    const { client } = options;
    this.options = options;
    const setting = (name: 'timeout' | 'maxRedirects' | 'retries' | 'retryDelay') =>
      options[name] ?? NET_DEFAULTS[name];
    this.settings = {
      timeout: setting('timeout') || Number.POSITIVE_INFINITY,
      maxRedirects: setting('maxRedirects'),
      retries: setting('retries'),
      retryDelay: setting('retryDelay'),
      maxPageBytes: options.maxPageBytes ?? DEFAULT_MAX_PAGE_BYTES,
    };
    this.allowStatus = (options.allowStatus ?? []).map(checkedStatus);
    this.headers = new RequestHeaders(options);
    this.transport =
      client?.options.proxy && client.options.proxy === options.proxy
        ? new Transport(options, client.transport.proxies)
        : transportFor(options);
    this.signal = options.signal;
  }

  get maxPageBytes(): number {
    return this.settings.maxPageBytes;
  }

  /** @internal */
  get cookies(): Cookies {
    return this.headers.cookies;
  }

  /** Whether the user gave credentials. @internal */
  get hasLogin(): boolean {
    return this.headers.login !== '';
  }

  /** Tells logins apart in stored state. It is slow to work out, so that a password cannot be guessed from it. @internal */
  get loginDigest(): string {
    this.digest ??= this.hasLogin ? scryptSync(this.headers.login, 'tagsift login', 12).toString('hex') : '';
    return this.digest;
  }

  /** One request with no retry. A redirect is returned, with its `location`. */
  async send(url: string | URL, request: ClientRequest = {}): Promise<HttpResponse> {
    return this.transmit({ ...encodedRequest(request), readsErrors: true, url: addressOf(url) });
  }

  /** Follows redirects and retries what may pass. A POST that the server may have acted on is not sent again. */
  async fetch(url: string | URL, request: ClientRequest = {}): Promise<HttpResponse> {
    return this.fetcher([])({ ...encodedRequest(request), readsErrors: true, url: addressOf(url) });
  }

  /** Fetches as `fetch` does, with further steps for each hop. @internal */
  fetcher(steps: Parameters<typeof fetcher>[1]): Fetch {
    const { settings } = this;
    const fetch = fetcher(this.transmit, [
      followRedirects(settings.maxRedirects, settings.timeout),
      ...steps,
      retry(settings),
    ]);
    return (request) => fetch({ ...request, signal: request.signal ?? this.signal });
  }

  /** The last step of every fetcher. @internal */
  readonly transmit: Fetch = unpackGzipFiles(this)(async (request) => {
    const { url, first } = targetsOf(request);
    const headers = Object.assign(this.headersFor(request, { url, first }), request.validators);
    const onRedirect = (to: string) => this.headers.noteRedirect(url, new URL(to), first);
    return this.exchange({ url, request, headers, cookies: this.cookies, onRedirect }, request.deadline);
  });

  /** @internal */
  headersFor(request: FetchRequest, { url, first } = targetsOf(request)): HeaderMap {
    return this.headers.for(url, first, request.headers && checkedHeaders(request.headers), request);
  }

  /** As `send`, for a request that a page makes in a browser. `request.headers` are the browser's. */
  async relay(address: string, request: HttpRequest, { page, start }: Initiator): Promise<HttpResponse> {
    const { url } = parseTarget(address);
    const first = parseTarget(start);
    const headers = this.headers.forPage(url, first, new URL(page), checkedHeaders(request.headers));
    // The browser judges the cookies that these answers set.
    return this.exchange({ url, request: { ...request, readsErrors: true }, headers, cookies: undefined });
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
    const dispatcher = forWebSocket(
      this.transport.pools.to(url.origin, this.proxyPoolFor(url)?.serverFor(url)),
      this.maxPageBytes,
      signal,
    );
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

  /** Whether the user named this origin. @internal */
  getsCredentials(origin: string): boolean {
    return this.headers.isNamed(origin);
  }

  /** @internal */
  proxyPoolFor(url: URL): ProxyPool | undefined {
    return this.transport.proxyPoolFor(url);
  }

  /** Whether the options lift the address rules for this host. @internal */
  mayBePrivate(hostname: string): boolean {
    return this.transport.rules.trusts(bareHost(hostname));
  }

  /** Rejects if the address rules bar this URL. It is for connections that others make, such as a browser. */
  async checkAddress(address: string | URL): Promise<void> {
    const { url } = parseTarget(address);
    const refusal = await this.transport.refuse(url);
    if (refusal) throw new FetchError(url.href, refusal.failure);
  }

  private exchange(hop: Pick<Hop, 'url' | 'request' | 'headers' | 'cookies' | 'onRedirect'>, deadline?: number) {
    const { timeout, maxPageBytes } = this.settings;
    const { signal = this.signal, maxBytes = maxPageBytes } = hop.request;
    const { allowStatus = hop.request.read === 'page' ? this.allowStatus : [] } = hop.request as FetchRequest;
    // Many requests at once share a signal, which Node would report as a leak.
    if (signal) setMaxListeners(0, signal);
    const { warn } = this.headers;
    const timeLeft = deadline === undefined ? timeout : deadline - performance.now();
    return exchange(this.transport, { allowStatus, maxBytes, timeout, timeLeft, signal, warn, ...hop });
  }
}

function targetsOf({ url, start }: FetchRequest): { url: URL; first: Target } {
  const target = parseTarget(url);
  return { url: target.url, first: start === undefined ? target : parseTarget(start) };
}

function checkedStatus(status: number): number {
  if (Number.isInteger(status) && status >= 400 && status <= 999) return status;
  throw new UsageError(`\`allowStatus\` takes error statuses, from 400 on, and not ${String(status)}`);
}
