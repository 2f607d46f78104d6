import type { LookupFunction } from 'node:net';
import { codeOption, type OptionsOf, option, optionGroup, optionsIn } from '../base/option-groups.ts';
import { PARSE_OPTIONS, type ParseSettings } from '../base/parse-options.ts';
import type { Document } from '../dom/document.ts';
import type { PagePrefix } from '../dom/prefix.ts';
import type { HttpClient } from './client.ts';
import type { LoginCheck } from './steps/logged-in.ts';
import type { Variables } from './steps/variables.ts';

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

/** The credentials that a recipe uses. All but `openSession` is plain data. @internal */
export interface RecipeLogin {
  /** Tells one user from another. It holds the values, and is never stored. */
  identity: string;
  /** For the requests of the recipe's `start`. */
  variables: Variables;
  check?: LoginCheck;
  /** `pause` is the least time between the session's own requests. */
  openSession?(client: HttpClient, pause: number): Session;
}

/** Calls `send` while logged in, and again if it meets an ended session. @internal */
export interface Session {
  run<Result extends Answered>(url: string, send: () => Promise<Result>): Promise<Result>;
}

/** A page, a file or a redirect. @internal */
export interface Answered {
  status: number;
  location?: string;
}

export const CLIENT_OPTIONS = optionGroup('Network options:', {
  /** Treated as credentials, except for `Accept*`, `User-Agent` and `Cache-Control`. */
  headers: option('headers', '--header <line>', "send 'Name: value' to the sites that you name"),
  userAgent: option('string', '--user-agent <text>', 'what to call this client', NET_DEFAULTS.userAgent),
  /** Basic authentication, as `user:password`. */
  auth: option('string', '--auth <user:password>', 'basic authentication, for the sites that you name'),
  /** The path of a cookies.txt file. */
  cookiesFile: option('string', '--cookies <file>', 'send the cookies of a cookies.txt file'),
  /** The text of such a file, in its place. */
  cookiesText: option('string'),
  /** Milliseconds that one call may take in all: connecting, redirects, retries and the body. 0 means no limit. */
  timeout: option('duration', '--timeout <seconds>', 'for each request in all; 0 is no limit', NET_DEFAULTS.timeout),
  /** How often a failure that may pass is tried again. */
  retries: option('number', '--retries <count>', 'for failures that may pass', NET_DEFAULTS.retries),
  /** Milliseconds before the first retry, at most. It doubles with each further one. */
  retryDelay: option('duration'),
  maxRedirects: option('number', '--max-redirects <count>', 'redirects to follow', NET_DEFAULTS.maxRedirects),
  /** The largest body, counted after decompression. */
  maxPageBytes: PARSE_OPTIONS.maxPageBytes,
  /** Error statuses whose pages are read all the same. */
  allowStatus: option(
    'statuses',
    '--allow-status <list>',
    'read pages that come with these error statuses, such as 404,500',
  ),
  /** A proxy's URL, several for a pool, or `false` for none. Default: from the environment. */
  proxy: option(
    'proxy',
    '--proxy <url>',
    'use this proxy; repeat it for a pool (default: from http_proxy and https_proxy)',
  ),
  /** Accepts any TLS certificate. */
  insecure: option('boolean', '--insecure', 'accept any TLS certificate'),
  /** Lets every host be private, loopback or link-local. */
  allowPrivate: option('boolean', '--allow-private', 'let links and redirects lead to private and local addresses'),
  /** URLs that the user typed. Their hosts may be private, and their origins get the credentials. */
  namedUrls: option('strings'),
  /** URLs whose origins get the credentials too. With neither list, they go to the origin of the URL fetched. */
  credentialUrls: option('origins', '--credentials-for <url>', 'send --auth and --header to this origin'),
  /** @internal Hosts that may be private and get no credentials. A host is without brackets or a final dot. */
  isNamedHost: codeOption<(host: string) => boolean>('a function'),
  /** @internal URLs whose origins get the login that stands in them, and no other credentials. */
  loginUrls: option('strings'),
  /** @internal */
  recipeLogin: codeOption<RecipeLogin>(),
  /** @internal Gives the same, once there is a URL to read. */
  loadLogin: codeOption<() => Promise<RecipeLogin | undefined>>(),
  /** Stands in for `dns.lookup`. */
  lookup: codeOption<LookupFunction>('a function'),
  /** Hears of expired cookies, and of credentials that a redirect left behind. Default: `process.emitWarning`. */
  onWarning: codeOption<(message: string) => void>('a function'),
  /** Ends every call, which then rejects with the signal's reason. */
  signal: option('signal'),
});

/** How a client fetches. */
export interface ClientOptions extends OptionsOf<typeof CLIENT_OPTIONS> {}

export const SHARING_OPTIONS = {
  /** A client to share, with its cookies and its options. */
  client: codeOption<HttpClient>('the result of "await createClient()"'),
};

export interface SharingOptions extends OptionsOf<typeof SHARING_OPTIONS> {}

/** Fills in from the `client`, if there is one, what the options leave out. */
export function withClientOptions<Options extends ClientOptions & SharingOptions>(options: Options): Options {
  if (!options.client) return options;
  return { ...options, ...optionsIn(CLIENT_OPTIONS, options.client.options), ...optionsIn(CLIENT_OPTIONS, options) };
}

export const CACHE_OPTIONS = optionGroup('State options:', {
  /** The folder for what outlives a run, such as the cache. Without it nothing is cached. */
  state: option(
    'string',
    '--state <folder>',
    "for the cache and a crawl's journal (default: .tagsift/ and the recipe's name)",
  ),
  /** Answers every request from the cache. */
  offline: option('boolean', '--offline', 'run on the cache alone, with no network'),
  /** Default: true, where there is a `state`. */
  cache: option('boolean', '--no-cache', 'neither read nor write the cache'),
  /** The size beyond which the answers used longest ago are dropped. Default: 2 GiB. */
  maxCacheBytes: option(
    'bytes',
    '--max-cache-bytes <size>',
    'drop the oldest pages beyond this',
    DEFAULT_MAX_CACHE_BYTES,
  ),
});

export interface CacheOptions extends OptionsOf<typeof CACHE_OPTIONS> {}

export const PAGE_OPTIONS = optionGroup('Network options:', {
  /** The page ends with the first occurrence of this text in its source, and the rest is not downloaded. */
  until: option('string', '--until <text>', 'end each download with the first occurrence of this text'),
  /** Stops once the `<head>` is certain. The body is then missing or incomplete. A function sees the head, and decides. */
  headOnly: codeOption<boolean | ((head: Document) => boolean)>(),
  /** Stops once this says that the start of the page answers the caller's question. `never` spares asking again. */
  isEnough: codeOption<(prefix: PagePrefix) => boolean | 'never'>('a function'),
  signal: option('signal'),
});

export interface PageOptions extends ParseSettings, OptionsOf<typeof PAGE_OPTIONS> {}
