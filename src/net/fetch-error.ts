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
  cause?: unknown;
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
