import type { LookupFunction } from 'node:net';
import type { OptionTypes } from '../base/arguments.ts';

/** How a client fetches. All but `lookup`, `onWarning`, `signal` and the internal ones are plain data, so they can travel to a worker. */
export interface ClientOptions {
  /** Milliseconds that one call may take in all: connecting, redirects, retries and the body. 0 means no limit. */
  timeout?: number;
  maxRedirects?: number;
  /** How often a failure that may pass is tried again. */
  retries?: number;
  /** Milliseconds before the first retry, at most. It doubles with each further one. */
  retryDelay?: number;
  /** The largest body, counted after decompression. */
  maxPageBytes?: number;
  /** Error statuses whose pages are read all the same. */
  allowStatus?: readonly number[];
  userAgent?: string;
  /** Treated as credentials, except for `Accept*`, `User-Agent` and `Cache-Control`. */
  headers?: Record<string, string>;
  /** Basic authentication, as `user:password`. */
  auth?: string;
  /** The path of a cookies.txt file. */
  cookiesFile?: string;
  /** The text of such a file, in its place. */
  cookiesText?: string;
  /** URLs that the user typed. Their hosts may be private, and their origins get the credentials. */
  namedUrls?: readonly string[];
  /** URLs whose origins get the credentials too. With neither list, they go to the origin of the URL fetched. */
  credentialUrls?: readonly string[];
  /** @internal Hosts that may be private and get no credentials. A host is without brackets or a final dot. */
  isNamedHost?: (host: string) => boolean;
  /** @internal URLs whose origins get the login that stands in them, and no other credentials. */
  loginUrls?: readonly string[];
  /** Lets every host be private, loopback or link-local. */
  allowPrivate?: boolean;
  /** A proxy's URL, or `false` for none. Default: from the environment. */
  proxy?: string | false;
  /** Accepts any TLS certificate. */
  insecure?: boolean;
  /** Stands in for `dns.lookup`. */
  lookup?: LookupFunction;
  /** Hears of expired cookies, and of credentials that a redirect left behind. Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
  /** Ends every call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export const CLIENT_TYPES: OptionTypes<ClientOptions> = {
  'a string': ['userAgent', 'auth', 'cookiesFile', 'cookiesText'],
  'a string or false': ['proxy'],
  'an array of strings': ['namedUrls', 'credentialUrls'],
  'true or false': ['allowPrivate', 'insecure'],
  'a function': ['lookup', 'onWarning'],
  'a plain object': ['headers'],
  'an array': ['allowStatus'],
  'an AbortSignal': ['signal'],
};

export interface CacheOptions {
  /** The folder for what outlives a run, such as the cache. Without it nothing is cached. */
  state?: string;
  /** Default: true, where there is a `state`. */
  cache?: boolean;
  /** Answers every request from the cache. */
  offline?: boolean;
  /** The size beyond which the answers used longest ago are dropped. Default: 2 GiB. */
  maxCacheBytes?: number;
}

export const CACHE_TYPES: OptionTypes<CacheOptions> = { 'a string': ['state'], 'true or false': ['cache', 'offline'] };

export const DEFAULT_MAX_CACHE_BYTES = 2 * 1024 ** 3;

export const NET_DEFAULTS = {
  timeout: 30_000,
  maxRedirects: 10,
  retries: 3,
  retryDelay: 250,
  /** Downloads at once for a list of inputs, in all and from one host. The second is browsers' limit. */
  concurrency: 16,
  perHost: 6,
  userAgent: 'tagsift/0.1',
  accept: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  /** Browsers' limit. Node's own, 16 KB, is too small for sites with long policies and many cookies. */
  maxHeaderBytes: 256 * 1024,
  /** How long one of a host's addresses is tried before the next. Node's 250 ms gives up on distant servers. */
  addressTimeout: 1500,
} as const;
