import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { LONGEST_TIMER } from '../base/limits.ts';
import { Body, joined } from './body.ts';
import type { Cookies } from './cookies.ts';
import { decompress } from './decompress.ts';
import { CONNECT_TIMEOUT, networkFailure, statusFailure, timeoutFailure, withUrl } from './failures.ts';
import { CUT_OFF, type FetchFailure, Refusal } from './fetch-error.ts';
import {
  type HttpRequest,
  type HttpResponse,
  headerValue,
  type ResponseHead,
  type ResponseHeaders,
} from './messages.ts';
import type { ProxyServer } from './proxies.ts';
import type { HeaderMap } from './request-headers.ts';
import { redirectTarget, requestPath } from './target.ts';
import type { Transport } from './transport.ts';
import { decodeIfPlain, isWholeCoding, type WholeCoding } from './whole-coding.ts';

/** One request, with everything about it decided. */
export interface Hop {
  url: URL;
  request: HttpRequest;
  headers: HeaderMap;
  /** Takes the cookies that the response sets. */
  cookies: Cookies | undefined;
  onRedirect?: (location: string) => void;
  maxBytes: number;
  allowStatus: readonly number[];
  /** The call's whole allowance and what is left of it, in milliseconds. */
  timeout: number;
  timeLeft: number;
  signal: AbortSignal | undefined;
  warn(message: string): void;
  proxy?: ProxyServer;
}

type Reading = { head: ResponseHead; body: Body; maxBytes: number };
type Held = { coding: WholeCoding; chunks: Buffer[]; size: number };

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const NO_BYTES = Buffer.alloc(0);
/** How far the network may run ahead of decompression or a destination. */
const BUFFERED_BYTES = 256 * 1024;
/** An error's body is worth no more than these. */
const ERROR_BYTES = 1024 * 1024;
const ERROR_MS = 2000;
const NOT_NEEDED = new Error('the rest of the response is not needed');

/** Sends one request. Resolves for 2xx, a redirect, and a 304 that was asked for. */
export function exchange(transport: Transport, hop: Hop): Promise<HttpResponse> {
  const attempt = (hop: Hop) =>
    new Promise<HttpResponse>((resolve, reject) => new Exchange(transport, hop, resolve, reject).start());
  const pool = transport.proxyPoolFor(hop.url);
  if (!pool) return attempt(hop);
  const deadline = performance.now() + hop.timeLeft;
  return pool.send(hop.url, (proxy) => attempt({ ...hop, proxy, timeLeft: deadline - performance.now() }), hop.warn);
}

/** Sits directly on undici's callbacks: a stream and an AbortController for each request would cost more than the rest. */
class Exchange implements Dispatcher.DispatchHandler {
  private readonly transport: Transport;
  private readonly hop: Hop;
  private readonly resolve: (response: HttpResponse) => void;
  private readonly reject: (error: unknown) => void;
  private timer: NodeJS.Timeout | undefined;
  /** For a step that has less time than the whole. */
  private shortTimer: NodeJS.Timeout | undefined;
  private controller: Dispatcher.DispatchController | undefined;
  private reading: Reading | undefined;
  /** A compressed body, for as long as it may yet be decoded in one call. */
  private held: Held | undefined;
  /** For any other body that is compressed, or goes to a stream. */
  private source: Readable | undefined;
  /** Set while the body of an error status is read. */
  private errorStatus: FetchFailure | undefined;
  /** Whether undici is finished with the response. */
  private received = false;
  private decided = false;

  constructor(transport: Transport, hop: Hop, resolve: Exchange['resolve'], reject: Exchange['reject']) {
    this.transport = transport;
    this.hop = hop;
    this.resolve = resolve;
    this.reject = reject;
  }

  start(): void {
    const { transport, hop } = this;
    hop.signal?.throwIfAborted();
    hop.signal?.addEventListener('abort', this);
    transport.enter();
    this.timer = setTimeout(
      () => this.failWith(timeoutFailure(hop.timeout)),
      Math.min(Math.ceil(hop.timeLeft), LONGEST_TIMER),
    );
    if (!transport.proxies.https) this.dispatch();
    else transport.refuse(hop.url, hop.proxy).then((refusal) => (refusal ? this.fail(refusal) : this.dispatch()));
  }

  /** The signal's abort event. */
  handleEvent(): void {
    this.errorStatus = undefined;
    this.fail(this.hop.signal?.reason);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    clearTimeout(this.shortTimer);
    if (this.decided) controller.abort(NOT_NEEDED);
  }

  onResponseStart(_controller: unknown, status: number, headers: ResponseHeaders): void {
    if (this.decided) return;
    try {
      this.answer({ url: this.hop.url.href, status, headers, contentType: headerValue(headers, 'content-type') });
    } catch (error) {
      this.fail(error);
    }
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.decided || !this.reading) return;
    try {
      if (this.held) this.hold(this.reading, this.held, chunk);
      else if (!this.source) this.reading.body.push(chunk);
      else if (!this.source.push(chunk)) controller.pause();
      if (!this.source && this.reading.body.stopped) this.end();
    } catch (error) {
      this.fail(error);
    }
  }

  onResponseEnd(): void {
    this.received = true;
    try {
      if (this.reading && this.held && !this.decided) this.decodeHeld(this.reading, this.held);
    } catch (error) {
      this.fail(error);
    }
    if (this.source) this.source.push(null);
    else this.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.decided) return;
    this.failWith(this.reading ? { ...CUT_OFF, cause: error } : networkFailure(error));
  }

  private end(): void {
    if (this.decided || !this.reading) return;
    const { head, body } = this.reading;
    try {
      if (this.errorStatus) this.fail(undefined);
      else this.succeed(head, body.bytes(), body.stopped);
    } catch (error) {
      this.fail(error);
    }
  }

  private failWith(failure: FetchFailure): void {
    const { proxy } = this.hop;
    const through = proxy && failure.kind === 'connection' ? `, through the proxy ${proxy.url.host}` : '';
    const unsent = proxy && !this.controller && { wasNotSent: true };
    this.fail(new Refusal({ ...failure, reason: failure.reason + through, ...unsent }));
  }

  /** An error status stays the cause, whatever becomes of its body. */
  private fail(error: unknown): void {
    if (this.decided) return;
    this.reading?.body.abandon();
    const cause = this.errorStatus ? new Refusal({ ...this.errorStatus, body: this.reading?.body.bytes() }) : error;
    this.decide(this.reject, withUrl(this.hop.url.href, cause));
  }

  private dispatch(): void {
    if (this.decided) return;
    const { url, headers, request, proxy } = this.hop;
    const { pools, connectTimeout } = this.transport;
    if (proxy && connectTimeout) this.shortTimer = setTimeout(() => this.failWith(CONNECT_TIMEOUT), connectTimeout);
    const { method = 'GET', body: given, bodyEncoding } = request;
    const body = bodyEncoding && typeof given === 'string' ? Buffer.from(given, bodyEncoding) : given;
    try {
      pools.to(url.origin, proxy).dispatch({ origin: url.origin, path: requestPath(url), method, headers, body }, this);
    } catch (error) {
      this.onResponseError(undefined, error as Error);
    }
  }

  private answer(head: ResponseHead): void {
    const { status, headers } = head;
    const { url, request, cookies, maxBytes, headers: sent } = this.hop;
    if (headers['set-cookie']) cookies?.store(headers['set-cookie'], head.url);
    if (status >= 300 && !this.hop.allowStatus.includes(status)) {
      const location = REDIRECTS.has(status) && headerValue(headers, 'location');
      if (location) this.succeed(head, NO_BYTES, false, redirectTarget(location, url));
      else if (status === 304 && (sent['if-none-match'] || sent['if-modified-since']))
        this.succeed(head, NO_BYTES, false);
      else this.readError(head);
    } else if (request.method === 'HEAD' || request.read === 'nothing') {
      this.succeed(head, NO_BYTES, request.method !== 'HEAD');
    } else {
      this.read(head, request, maxBytes);
    }
  }

  private readError(head: ResponseHead): void {
    const { request, maxBytes } = this.hop;
    this.errorStatus = statusFailure(head.status, head.headers);
    if (!request.readsErrors || request.read === 'nothing') throw new Refusal(this.errorStatus);
    this.shortTimer = setTimeout(() => this.fail(undefined), ERROR_MS);
    // With a `stopWhen`, a body over the limit is read up to it.
    this.read(head, { stopWhen: () => () => false }, Math.min(maxBytes, ERROR_BYTES));
  }

  private read(head: ResponseHead, request: HttpRequest, maxBytes: number): void {
    const coding = head.headers['content-encoding'];
    this.reading = { head, body: new Body(head, request, maxBytes), maxBytes };
    if (isWholeCoding(coding) && !request.stopWhen && !request.destination) this.held = { coding, chunks: [], size: 0 };
    else if (coding || this.reading.body.stream) this.stream(this.reading, []);
  }

  private hold(reading: Reading, held: Held, chunk: Buffer): void {
    held.chunks.push(chunk);
    held.size += chunk.length;
    if (held.size > Math.min(BUFFERED_BYTES, reading.maxBytes)) this.stream(reading, held.chunks);
  }

  private decodeHeld(reading: Reading, { coding, chunks }: Held): void {
    const body = decodeIfPlain(joined(chunks), coding);
    if (body) reading.body.push(body);
    else this.stream(reading, chunks);
  }

  private stream({ head, body, maxBytes }: Reading, first: Buffer[]): void {
    this.held = undefined;
    this.source = new Readable({ highWaterMark: BUFFERED_BYTES, read: () => this.controller?.resume() });
    for (const chunk of first) this.source.push(chunk);
    const chunks = decompress(this.source, head.headers['content-encoding'], maxBytes);
    body.readFrom(chunks).then(
      () => this.end(),
      (error) => this.fail(error),
    );
  }

  private succeed(
    { url, status, headers, contentType }: ResponseHead,
    body: Buffer,
    stopped: boolean,
    location?: string,
  ) {
    if (location) this.hop.onRedirect?.(location);
    this.decide(this.resolve, { url, status, headers, contentType, body, stopped, location });
  }

  private decide<Outcome>(settle: (outcome: Outcome) => void, outcome: Outcome): void {
    if (this.decided) return;
    this.decided = true;
    clearTimeout(this.timer);
    clearTimeout(this.shortTimer);
    this.hop.signal?.removeEventListener('abort', this);
    this.source?.destroy();
    const finish = () => {
      if (!this.received) this.controller?.abort(NOT_NEEDED);
      this.transport.leave();
      settle(outcome);
    };
    queueMicrotask(() => inNextTurn(finish));
  }
}

let nextTurn: { immediate: NodeJS.Immediate; calls: (() => void)[] } | undefined;

/**
 * One turn lets undici read the rest of a reply where it has already arrived, and free the connection for the next request.
 * It does that in immediates of its own, so ours is queued last. Replies that end in the same turn then pass through each
 * later stage together, while its code is still in the processor's cache.
 */
function inNextTurn(call: () => void): void {
  const calls = nextTurn?.calls ?? [];
  calls.push(call);
  clearImmediate(nextTurn?.immediate);
  const immediate = setImmediate(() => {
    nextTurn = undefined;
    for (const each of calls) each();
  });
  nextTurn = { immediate, calls };
}
