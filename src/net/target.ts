import { checkArgument } from '../base/arguments.ts';
import { FetchError, Refusal } from './fetch-error.ts';

/** A URL that can be requested, with its credentials set apart so that they are never printed or stored. */
export interface Target {
  url: URL;
  /** `user:password`, one character for each byte. */
  login: string | undefined;
}

export function addressOf(given: string | URL): string {
  checkArgument('the address', given, 'a string or a URL');
  return String(given);
}

export function parseTarget(address: string | URL): Target {
  checkArgument('the address', address, 'a string or a URL');
  const url = typeof address === 'string' ? URL.parse(address) : address;
  if (!url || !isHttp(url)) {
    const reason = url ? 'only http: and https: URLs can be fetched' : 'not a valid http: or https: URL';
    throw new FetchError(withoutCredentials(String(address)), { kind: 'url', reason });
  }
  if (!url.username && !url.password) return { url, login: undefined };
  const login = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return { url: anonymous(new URL(url)), login };
}

/** A URL as it may be shown or stored. It need not be valid. */
export function withoutCredentials(address: string): string {
  const url = URL.parse(address);
  if (url && isHttp(url)) return url.username || url.password ? anonymous(url).href : address;
  return address.replace(/^([a-z][a-z\d+.-]*:\/\/)?.*@/is, '$1');
}

/** Where a Location header leads. */
export function redirectTarget(location: string, from: URL): string {
  // Servers send raw UTF-8, or bytes in their own encoding, and expect the same bytes back.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  const url = URL.parse(escaped, from.href);
  if (url && isHttp(url)) return anonymous(url).href;
  const reason = url ? `redirects to a ${url.protocol} URL, which is not followed` : 'redirects to an invalid URL';
  throw new Refusal({ kind: 'redirect', reason });
}

/** The path and query. Unlike `pathname + search` it keeps a lone "?". */
export function requestPath({ href, origin }: URL): string {
  const fragment = href.indexOf('#');
  return href.slice(origin.length, fragment < 0 ? undefined : fragment);
}

/** Without the brackets of an IPv6 address or the dot that may end a name. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[|[\].]$/g, '');
}

export function isHttp({ protocol }: URL): boolean {
  return protocol === 'https:' || protocol === 'http:';
}

function anonymous(url: URL): URL {
  url.username = '';
  url.password = '';
  return url;
}
