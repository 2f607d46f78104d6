import { STATUS_CODES } from 'node:http';
import { LimitError } from '../base/errors.ts';
import { FetchError, type FetchFailure, Refusal } from './fetch-error.ts';
import { headerValue, type ResponseHeaders } from './messages.ts';

/** The 5xx statuses that say the server will never do this. */
const LASTING_SERVER_ERRORS = new Set([501, 505, 506, 508, 510, 511]);

export function statusFailure(status: number, headers: ResponseHeaders): FetchFailure {
  const retryable = status === 408 || status === 429 || (status >= 500 && !LASTING_SERVER_ERRORS.has(status));
  const retryAfter = retryAfterOf(headers);
  const wait = retryable && retryAfter ? `; the server asks to wait ${Math.ceil(retryAfter / 1000)} s` : '';
  const reason = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim() + wait;
  return { kind: 'status', reason, retryable, status, headers, retryAfter };
}

function retryAfterOf(headers: ResponseHeaders): number | undefined {
  const value = headerValue(headers, 'retry-after')?.trim();
  if (!value) return undefined;
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  // The server's own clock, where it tells it, in case ours differs.
  const wait = httpDate(value) - (httpDate(headerValue(headers, 'date') ?? '') || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** The asctime form names no zone, and `Date` would read it as local time. */
const httpDate = (text: string) => Date.parse(text.replace(/ \d\d:\d\d:\d\d( \d{4})?$/, '$& GMT'));

export function timeoutFailure(timeout: number): FetchFailure {
  return { kind: 'timeout', reason: `timed out after ${timeout / 1000} s`, retryable: true };
}

export const HEADERS_TOO_LARGE: FetchFailure = { kind: 'protocol', reason: 'the response headers are too large' };

const connection = (reason: string): FetchFailure => ({ kind: 'connection', reason, retryable: true });
const notHttp = (fault: string): FetchFailure => ({
  kind: 'protocol',
  reason: `the answer is not valid HTTP: ${fault}`,
});
const CLOSED = connection('the server closed the connection without an answer');
export const CONNECT_TIMEOUT: FetchFailure = { kind: 'timeout', reason: 'timed out while connecting', retryable: true };

const FAILURES_BY_CODE: Record<string, FetchFailure | undefined> = {
  ENOTFOUND: { kind: 'dns', reason: 'the host name was not found (DNS)' },
  EAI_AGAIN: { kind: 'dns', reason: 'the host name could not be looked up (DNS)', retryable: true },
  ECONNREFUSED: connection('the connection was refused'),
  ECONNRESET: connection('the connection was reset'),
  EHOSTUNREACH: connection('the host is unreachable'),
  ENETUNREACH: connection('the network is unreachable'),
  EPIPE: CLOSED,
  UND_ERR_SOCKET: CLOSED,
  UND_ERR_PRX_TLS: { kind: 'tls', reason: "TLS failed: the proxy's certificate is for another host" },
  ETIMEDOUT: CONNECT_TIMEOUT,
  UND_ERR_CONNECT_TIMEOUT: CONNECT_TIMEOUT,
  UND_ERR_HEADERS_TIMEOUT: CONNECT_TIMEOUT, // Set only for a proxy's tunnel.
  UND_ERR_HEADERS_OVERFLOW: HEADERS_TOO_LARGE,
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: notHttp('its headers are malformed or give its length twice'),
  ERR_SSL_WRONG_VERSION_NUMBER: { kind: 'tls', reason: 'the server does not speak TLS on this port' },
};

/** Makes a failure the proxy's own, as when it cannot be reached or refuses its login. */
export function ofProxy(failure: FetchFailure): FetchFailure {
  return { ...failure, kind: 'proxy', wasNotSent: true, proxyOutage: { lasted: 0, hasWorked: false } };
}

export const proxyUnreachable = (error: Error) => new Refusal(ofProxy(networkFailure(error)));

/** Puts into words what undici, a socket or the resolver reported. */
export function networkFailure(error: Error): FetchFailure {
  if (error instanceof Refusal) return error.failure;
  const { code = '', reason = error.message } = error as { code?: string; reason?: string };
  // undici reports these as faults of the socket, but they would come again.
  if (/^bad (response|upgrade)$/.test(error.message))
    return { ...notHttp('it has a 1xx status that was not asked for'), cause: error };
  const known = FAILURES_BY_CODE[code];
  if (known) return { ...known, cause: error };
  if (/CERT|SSL|TLS|UNABLE_TO_|^INVALID_(CA|PURPOSE)/.test(code)) {
    return { kind: 'tls', reason: `TLS failed: ${reason}`, cause: error };
  }
  if (error.name === 'HTTPParserError')
    return { ...notHttp(/\((.*)\)/.exec(error.message)?.[1] ?? code), cause: error };
  const proxyStatus = /^Proxy .*\((\d{3})\)/.exec(error.message)?.[1];
  if (proxyStatus) {
    const { reason: answer, retryable } = statusFailure(Number(proxyStatus), {});
    const failure: FetchFailure = { kind: 'proxy', reason: `the proxy answered ${answer}`, retryable, cause: error };
    return proxyStatus === '407' ? ofProxy(failure) : failure;
  }
  if (code === 'UND_ERR_INVALID_ARG' || code === 'UND_ERR_NOT_SUPPORTED') {
    return { kind: 'protocol', reason: `the request cannot be sent: ${error.message}`, cause: error };
  }
  return { ...connection(`the connection failed: ${error.message || code}`), cause: error };
}

/** Gives the URL to an error raised while a body was read. One that we do not foresee stays as it is. */
export function withUrl(url: string, error: unknown): unknown {
  if (error instanceof Refusal) return new FetchError(url, error.failure);
  if (error instanceof LimitError)
    return new FetchError(url, { kind: 'too-large', reason: error.message, cause: error });
  return error;
}
