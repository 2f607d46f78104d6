import type { CDPSession, WebSocketRoute } from 'playwright-core';
import type { HttpClient, Initiator } from '../client.ts';
import { registrableDomain } from '../cookies.ts';
import { FetchError, type FetchFailure } from '../fetch-error.ts';
import type { HttpRequest, HttpResponse } from '../messages.ts';
import type { HostLimiter } from '../steps/host-limit.ts';
import type { Assets } from './assets.ts';

/** A request as the DevTools protocol describes it. */
export interface Asked {
  url: string;
  method: string;
  headers: Record<string, string>;
  postDataEntries?: { bytes?: string }[];
}

export type Answer = Pick<HttpResponse, 'status' | 'headers' | 'body'>;

export interface RelayParts {
  client: HttpClient;
  assets: Assets;
  initiator: Initiator;
  turn: HostLimiter;
  signal: AbortSignal;
  warn(message: string): void;
}

/** What can change a page's markup. Images, fonts, media, beacons and endless event streams are not fetched. */
const WANTED = new Set(['Document', 'Script', 'Stylesheet', 'XHR', 'Fetch', 'Preflight', 'Other']);
const SHARED = new Set(['Script', 'Stylesheet']);
const BUILDING = new Set(['Script', 'XHR', 'Fetch']);
const MOST_REQUESTS = 1000;
const MOST_WARNINGS = 5;
/** Bodies go to Chromium in base64. At a message of 100 MiB it stops listening to us, and never ends. */
export const MOST_BODY_BYTES = 72 * 1024 ** 2;
export const TOO_LARGE: FetchFailure = { kind: 'too-large', reason: 'the browser takes no file over 72 MiB' };
const NO_BYTES = Buffer.alloc(0);

/** Makes one page's requests for it, with the product's client. A redirect goes back to the browser, which asks again. */
export class Relay {
  /** Requests so far, those not yet answered, and those of them that wait for their turn. */
  count = 0;
  open = 0;
  waiting = 0;
  lastActive = performance.now();
  /** A failure that may pass, of the page's own origin. The page would be read without its content. */
  setback: FetchError | undefined;
  /** The same, by any method and for the page's whole site, since the last click or scroll. */
  failedInRound: FetchError | undefined;
  private readonly parts: RelayParts;
  private readonly told = new Set<string>();

  constructor(parts: RelayParts) {
    this.parts = parts;
  }

  /** Each click or scroll may make as many requests as the page's start. */
  beginRound(): void {
    this.count = 0;
    this.failedInRound = undefined;
    this.lastActive = performance.now();
  }

  /** Gives nothing for a request that is to fail in the browser. */
  async answer({ url, method, headers, postDataEntries }: Asked, type: string): Promise<Answer | undefined> {
    const { client, assets, initiator, signal } = this.parts;
    // The favicon's type is Other, as is that of a worker's script.
    if (!WANTED.has(type) || (type === 'Other' && headers.Accept?.startsWith('image/'))) return undefined;
    // By the page's origin, as credentials and CORS headers depend on it.
    const key = SHARED.has(type) ? `${new URL(initiator.page).origin} ${type} ${url}` : undefined;
    const body =
      postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    const request = { method: method as HttpRequest['method'], headers, body, signal };
    try {
      const kept = key && assets.get(key);
      if (kept) return kept;
      if (!this.admit()) return undefined;
      const response = await this.withHostLimit(url, () => client.relay(url, request, initiator));
      if (response.body.length > MOST_BODY_BYTES) throw new FetchError(url, TOO_LARGE);
      if (key) assets.keep(key, response);
      return response;
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (BUILDING.has(type)) this.note(error, method);
      const { kind, status, headers = {}, body: page = NO_BYTES } = error;
      return kind === 'status' && status ? { status, headers, body: page } : undefined;
    }
  }

  /** Joins a page's WebSocket to one of the client's. */
  async connect(route: WebSocketRoute, session: CDPSession): Promise<void> {
    const { client, initiator, signal } = this.parts;
    const url = route.url().replace(/^ws/, 'http');
    if (!this.admit()) return route.close().catch(() => {});
    try {
      const { cookies } = await session.send('Network.getCookies', { urls: [url] });
      const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
      const socket = await this.withHostLimit(url, () =>
        client.openSocket(url, { protocols: route.protocols(), cookie }, initiator, signal, ({ data }) => {
          this.lastActive = performance.now();
          route.send(typeof data === 'string' ? data : Buffer.from(data));
        }),
      );
      socket.addEventListener('error', () => {
        // undici does not tell which.
        const reason = 'the WebSocket broke off, or had a message over the size limit';
        if (!signal.aborted) this.note(new FetchError(url, { kind: 'connection', reason }), 'WebSocket');
      });
      socket.addEventListener('close', () => void route.close().catch(() => {}));
      route.onMessage((message) => socket.send(message));
      route.onClose(() => socket.close());
    } catch (error) {
      if (error instanceof FetchError) this.note(error, 'WebSocket');
      await route.close().catch(() => {});
    }
  }

  /** Counts a request, and tells whether it may be sent. The limit's warning does not compete with those of failures. */
  private admit(): boolean {
    if (++this.count === MOST_REQUESTS + 1)
      this.parts.warn(`rendered without its requests beyond the first ${MOST_REQUESTS}`);
    return this.count <= MOST_REQUESTS;
  }

  private async withHostLimit<Result>(url: string, send: () => Promise<Result>): Promise<Result> {
    let started = false;
    this.open++;
    this.waiting++;
    try {
      const start = () => {
        started = true;
        this.waiting--;
        return send();
      };
      return await this.parts.turn(url, start, this.parts.signal);
    } finally {
      if (!started) this.waiting--;
      this.open--;
      this.lastActive = performance.now();
    }
  }

  private note(error: FetchError, method: string): void {
    const { initiator, warn } = this.parts;
    const isOwn = URL.parse(error.url)?.origin === new URL(initiator.page).origin;
    // A failing POST is more often a tracker's than the content's.
    if (isOwn && error.retryable && (method === 'GET' || error.status === 429)) this.setback ??= error;
    const [asked, own] = [error.url, initiator.page].map((url) => registrableDomain(URL.parse(url)?.hostname ?? ''));
    if (asked === own && error.retryable) this.failedInRound ??= error;
    // A query may hold a token.
    const message = `rendered without ${error.url.replace(/\?.*/s, '')}: ${error.reason}`;
    if (this.told.size < MOST_WARNINGS && !this.told.has(message)) warn(message);
    if (this.told.size < MOST_WARNINGS) this.told.add(message);
  }
}
