import { InputError } from '../base/errors.ts';
import { errorCode } from '../base/system-error.ts';
import type { ResponseHeaders } from './messages.ts';

export type FetchErrorKind =
  | 'url'
  | 'private-address'
  | 'dns'
  | 'connection'
  | 'tls'
  | 'proxy'
  | 'protocol'
  | 'timeout'
  | 'redirect'
  | 'status'
  | 'cut-off'
  | 'compression'
  | 'too-large'
  | 'not-a-page'
  | 'render'
  | 'logged-out'
  | 'worker'
  | 'not-cached';

export interface FetchFailure {
  kind: FetchErrorKind;
  /** The cause in words, without the URL. */
  reason: string;
  retryable?: boolean;
  status?: number | undefined;
  headers?: ResponseHeaders | undefined;
  retryAfter?: number | undefined;
  wasNotSent?: boolean;
  body?: Buffer | undefined;
  /** @internal */
  proxyOutage?: ProxyOutage | undefined;
  cause?: unknown;
}

/** @internal */
interface ProxyOutage {
  /** The milliseconds since a proxy was last reached, and whether one ever was. */
  lasted: number;
  hasWorked: boolean;
}

const NEVER_SENT = new Set<FetchErrorKind>(['url', 'private-address', 'dns', 'not-cached']);

/** A URL could not be fetched. The message is one line, with the URL and the cause but never a password. */
export class FetchError extends InputError implements FetchFailure {
  override name = 'FetchError';
  readonly url: string;
  readonly kind: FetchErrorKind;
  readonly reason: string;
  /** Whether the same request may succeed later. */
  readonly retryable: boolean;
  /** The response's status and headers, for the kinds `status` and `not-a-page`. */
  readonly status: number | undefined;
  readonly headers: ResponseHeaders | undefined;
  /** How many milliseconds the server asked us to wait. */
  readonly retryAfter: number | undefined;
  /** Whether it is certain that the server never got the request. */
  readonly wasNotSent: boolean;
  /** What came with an error status: decompressed, and no more than its first MiB. */
  declare readonly body: Buffer | undefined;
  /** @internal Set if the proxy itself failed, which says nothing of the host. */
  readonly proxyOutage: ProxyOutage | undefined;

  constructor(url: string, failure: FetchFailure) {
    const { kind, reason, retryable = false, status, headers, retryAfter, cause } = failure;
    super(`${url}: ${reason}`.replace(/\p{Cc}+/gu, ' '), cause === undefined ? undefined : { cause });
    this.url = url;
    this.kind = kind;
    this.reason = reason;
    this.retryable = retryable;
    this.status = status;
    this.headers = headers;
    this.retryAfter = retryAfter;
    this.proxyOutage = failure.proxyOutage;
    // Not enumerable, so that it stays out of logs and of what is stored.
    Object.defineProperty(this, 'body', { value: failure.body });
    this.wasNotSent = failure.wasNotSent ?? (NEVER_SENT.has(kind) || errorCode(cause) === 'ECONNREFUSED');
  }
}

/** A failure on its way up from code that does not know the URL. */
export class Refusal extends Error {
  readonly failure: FetchFailure;

  constructor(failure: FetchFailure) {
    super(failure.reason);
    this.failure = failure;
  }
}

export const CUT_OFF: FetchFailure = {
  kind: 'cut-off',
  reason: 'the response was cut off before its end',
  retryable: true,
};
