import type { Writable } from 'node:stream';

/** Names are in lower case. A repeated header is a list. */
export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface ResponseHead {
  /** The URL that answered, without credentials. */
  url: string;
  status: number;
  headers: ResponseHeaders;
  contentType: string | undefined;
}

export interface HttpResponse extends ResponseHead {
  /** Decompressed. Empty unless the status is 2xx, or if it went to a `destination`. */
  body: Buffer;
  /** Whether `stopWhen` or `read: 'nothing'` ended the reading, so that `body` may be only a beginning. */
  stopped: boolean;
  /** Where a redirect leads: an absolute HTTP(S) URL without credentials. */
  location: string | undefined;
  /** @internal The redirect is a rendered page's own doing. */
  isByScript?: boolean;
}

/** Sees each piece of the decompressed body, and returns true to close the connection. */
export type StopWhen = (chunk: Buffer) => boolean;

export interface HttpRequest {
  method?: 'GET' | 'HEAD' | 'POST';
  /** @internal The URL at which the caller began, if redirects led on from it. Only its origin is trusted. */
  start?: string | URL;
  /** For the origin of this URL only, such as `if-none-match`. */
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** @internal */
  bodyEncoding?: 'base64';
  /** `page` refuses a body that is plainly not one; `nothing` stops after the headers. Default: `anything`. */
  read?: 'anything' | 'page' | 'nothing';
  /** @internal With `page`, for a caller that has no use for JSON. */
  refusesJson?: boolean;
  /** Overrides the client's `maxPageBytes`. */
  maxBytes?: number;
  /** Makes the test for one body. A retry calls it again, so the test can keep state. */
  stopWhen?: (head: ResponseHead) => StopWhen;
  /** Makes the stream or function that takes the body, which is then not gathered. A retry calls it again. */
  destination?: (head: ResponseHead) => Writable | ((chunk: Buffer) => void);
  /** Overrides the client's `signal`. */
  signal?: AbortSignal;
  /** @internal Whether the `FetchError` of an error status gets the `body`. */
  readsErrors?: boolean;
}

export interface ClientRequest extends Omit<HttpRequest, 'body'> {
  /** `URLSearchParams` are sent as a form, and a plain object or an array as JSON. The method then defaults to POST. */
  body?: string | Uint8Array | URLSearchParams | object;
  /** Any value, to be sent as JSON in place of `body`. */
  json?: unknown;
}

/** The value of a header that should come once. Of several, the last counts. */
export function headerValue(headers: ResponseHeaders, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

/** Headers that may carry a session or a secret. */
const SECRET_HEADER =
  /cookie|auth(?!or\b)|(?<!(?:next|page|continuation)-?)token|secret|session|passw|credential|api-?key|csrf|xsrf|jwt/i;

export function withoutSecrets(headers: ResponseHeaders): ResponseHeaders {
  const open = Object.entries(headers).filter(([name]) => !SECRET_HEADER.test(name));
  // A Location or Link may have a login in it.
  return Object.fromEntries(
    open.map(([name, values = []]) => [name, [values].flat().map((value) => value.replace(/\/\/[^/?#\s]*@/g, '//'))]),
  );
}
