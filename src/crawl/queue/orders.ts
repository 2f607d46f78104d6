// What a coordinator and its workers say to each other. It goes over channels, which Redis never stores or writes to disk.
import { readCookies } from '../../net/cookies.ts';
import type { ClientOptions } from '../../net/options.ts';
import type { RenderOptions } from '../../net/render/options.ts';
import type { Syntax } from '../../recipe/plan.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { CrawlEvent } from '../events.ts';
import type { RecipeVisitorOptions } from '../recipe-visitor.ts';
import type { CrawlSettings } from '../settings.ts';

/** Of the keys, the script and these messages. */
export const QUEUE_FORMAT = 1;

/** Nothing here names a file or a program, so no job can make a worker read or run one. */
const TRAVELLING = [
  ...['timeout', 'maxPageBytes', 'userAgent', 'headers', 'auth', 'cookiesText', 'proxy', 'insecure'],
  ...['namedUrls', 'credentialUrls', 'allowPrivate', 'render', 'waitFor'],
  ...['follow', 'encoding', 'maxNodes', 'timeLimit', 'decodeEntities'],
] as const;

type Travelling = Pick<ClientOptions & RenderOptions & RecipeVisitorOptions, (typeof TRAVELLING)[number]>;

/** All that a worker needs for one crawl. */
export interface Orders {
  format: number;
  source: string | object;
  syntax: Syntax;
  settings: CrawlSettings;
  options: Travelling;
  /** Milliseconds of silence after which a worker counts as dead. */
  workerTimeout: number;
}

/** From a worker: the channel on which it awaits the orders from `offset` on, or something that the user should hear of. */
export type Message = { replyTo: string; offset: number } | { event: CrawlEvent };

/** Part of the orders' JSON. Redis drops a subscriber that is sent many megabytes at once, as a long list of hosts makes. */
export interface Piece {
  text: string;
  isLast: boolean;
}

const PIECE_LENGTH = 256 * 1024;

export function pieceOf(json: string, offset: number): Piece {
  return { text: json.slice(offset, offset + PIECE_LENGTH), isLast: offset + PIECE_LENGTH >= json.length };
}

/** One coordinator's time with a crawl. It listens on a channel with both in its name, and is found by that. */
export interface Session {
  name: string;
  id: string;
}

export const sessionChannel = (prefix: string, { name, id }: Session) => `${prefix}crawl:${name}:${id}`;

export function sessionOf(channel: string): Session {
  const [name, id] = channel.split(':').slice(-2);
  return { name, id };
}

export function travelling(options: Travelling): Travelling {
  // JSON has no infinity.
  const finite = (value: unknown) => (value === Number.POSITIVE_INFINITY ? Number.MAX_SAFE_INTEGER : value);
  return Object.fromEntries(TRAVELLING.map((name) => [name, finite(options[name])])) as Travelling;
}

export function ordersFor(
  { source, syntax }: Recipe<unknown>,
  settings: CrawlSettings,
  options: Travelling & ClientOptions,
  workerTimeout: number,
): Orders {
  const cookiesText = options.cookiesFile === undefined ? options.cookiesText : readCookies(options.cookiesFile);
  return {
    format: QUEUE_FORMAT,
    source,
    syntax,
    settings,
    options: travelling({ ...options, cookiesText }),
    workerTimeout,
  };
}
