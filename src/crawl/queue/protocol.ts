// What a coordinator and its workers say to each other. Batches of tasks and of replies are BullMQ jobs. All else,
// the credentials included, goes over channels, which Redis never stores or writes to disk.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { FetchFailure } from '../../net/fetch-error.ts';
import type { ClientOptions } from '../../net/options.ts';
import type { RenderOptions } from '../../net/render/options.ts';
import { fingerprint } from '../../net/request.ts';
import type { CacheEntry } from '../../net/steps/cache.ts';
import type { Syntax } from '../../recipe/plan.ts';
import type { RunSettings, VerdictOptions } from '../../run/options.ts';
import type { Download } from '../downloader.ts';
import type { RecipePage } from '../recipe/reader.ts';
import type { CrawlRequest } from '../request.ts';
import type { Robots } from '../robots/rules.ts';
import type { CrawlSettings } from '../settings.ts';

/** Of these messages. Nothing of it outlasts a coordinator. */
export const QUEUE_FORMAT = 2;

/** Nothing here names a file or a program, so no job can make a worker read or run one. */
const SENT_TO_WORKERS = [
  ...['timeout', 'maxPageBytes', 'allowStatus', 'userAgent', 'headers', 'auth', 'proxy', 'insecure'],
  ...['namedUrls', 'credentialUrls', 'loginUrls', 'recipeLogin', 'allowPrivate'],
  ...['render', 'waitFor', 'click', 'scroll', 'maxRounds', 'force'],
  ...['follow', 'type', 'encoding', 'maxNodes', 'timeLimit', 'decodeEntities', 'explain', 'isRendered'],
] as const;

type SentOptions = Pick<ClientOptions & RenderOptions & RunSettings & VerdictOptions, (typeof SENT_TO_WORKERS)[number]>;

export function optionsForWorkers(options: SentOptions): SentOptions {
  // JSON has no infinity.
  const finite = (value: unknown) => (value === Number.POSITIVE_INFINITY ? Number.MAX_SAFE_INTEGER : value);
  return Object.fromEntries(SENT_TO_WORKERS.map((name) => [name, finite(options[name])])) as SentOptions;
}

/** All that a worker needs for one crawl. */
export interface WorkerSetup {
  format: number;
  source: string | object;
  syntax: Syntax;
  settings: CrawlSettings;
  options: SentOptions;
  usesCache: boolean;
  keepsResponses: boolean;
  /** Milliseconds of silence after which a worker counts as dead. */
  workerTimeout: number;
  /** For `seal`. */
  key: string;
}

export type CachedAnswer = [fingerprint: string, entry: CacheEntry];

/** A page to fetch and read, or an origin whose robots.txt is wanted. */
export interface RemoteTask {
  /** Of this attempt: a request that is sent again has another, so that a late reply counts for nothing. */
  id: number;
  request?: CrawlRequest;
  origin?: string;
  /** Whether the user named its host, which may then be private. */
  isNamed: boolean;
  cached?: CachedAnswer;
  /** The packed body of `cached`, if the server can confirm it. */
  bodies?: Buffer[];
  /** The place in the pool of the proxy that its site has. */
  proxy?: number;
}

export type Work = Pick<RemoteTask, 'origin' | 'request'>;

export const urlOf = ({ request, origin }: Work) => request?.url ?? `${origin}/`;
export const cacheKeyOf = ({ request, origin }: Work) => (request ? fingerprint(request) : `${origin}/robots.txt`);

export interface Reply {
  id: number;
  download?: Omit<Download<RecipePage>, 'response'>;
  /** For the archive. */
  response?: { status: number; headers: Record<string, string | string[] | undefined> };
  /** For the cache. */
  cached?: CachedAnswer[];
  /** Packed: one for each of `cached`, and then that of `response`. */
  bodies?: Buffer[];
  robots?: Robots;
  failure?: FetchFailure & { url: string };
  /** Set if the site now has another proxy than the task named. */
  proxy?: number;
  /** It was not worked on: the worker was stopping, or the last one that had it died. */
  returned?: 'stopped' | 'died';
}

export function tooLargeForRedis(task: RemoteTask): Reply {
  const reason = "it takes more than a quarter of Redis's maxmemory, and there is no room for it";
  return { id: task.id, failure: { kind: 'too-large', reason, url: urlOf(task) } };
}

/** What a worker may ask of the coordinator. */
export interface Calls {
  /** A piece of the setup's JSON. Redis drops a subscriber that is sent many megabytes at once. */
  setup(offset: number): { text: string; isLast: boolean };
  /** Repeated while the worker serves the crawl. A worker that leaves has no room. */
  announce(worker: string, room: number): void;
  warn(message: string, url?: string): void;
  note(key: string): unknown;
  setNote(key: string, value: unknown): void;
  beginRequest(host: string, delay: number): number;
  holdRequests(host: string, wait: number): void;
}

export type Call = { name: keyof Calls; values: unknown[]; replyTo?: string; id?: number };

export interface CoordinatorLine {
  tell<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>): void;
  /** Asks again until it has an answer, or the worker leaves the crawl. */
  ask<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>): Promise<ReturnType<Calls[Name]>>;
}

export const ANNOUNCE_MS = 1000;

/** One coordinator's unbroken time with a crawl. It listens on a channel with both in its name, and is found by that. */
export interface Session {
  name: string;
  id: string;
}

/** Of all that a crawl has in Redis. */
export const keyPrefix = (crawl: string) => `tagsift:work:{${crawl}}`;

export const sessionChannel = (prefix: string, { name, id }: Session) => `${prefix}session:${name}:${id}`;

export function sessionOf(channel: string): Session {
  const [name, id] = channel.split(':').slice(-2);
  return { name, id };
}

const CIPHER = 'aes-256-gcm';
export const newKey = () => randomBytes(32).toString('base64');

/** Redis stores jobs, so cookies in them are encrypted with a key that only the channels carry. */
export function seal(value: unknown, key: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'base64'), nonce);
  const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return [nonce, cipher.getAuthTag(), text].map((part) => part.toString('base64')).join(' ');
}

export function unseal<Value>(sealed: string, key: string): Value {
  const [nonce, tag, text] = sealed.split(' ').map((part) => Buffer.from(part, 'base64'));
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'base64'), nonce).setAuthTag(tag);
  return JSON.parse(String(Buffer.concat([decipher.update(text), decipher.final()])));
}
