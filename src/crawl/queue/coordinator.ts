import { hash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import type { CookieChange } from '../../net/cookies.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { fingerprint } from '../../net/request.ts';
import { unpack, validatorsOf } from '../../net/steps/cache.ts';
import { bareHost } from '../../net/target.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { Download, Downloader } from '../downloader.ts';
import type { JobParts } from '../job.ts';
import type { CrawlOptions } from '../options.ts';
import type { RecipePage } from '../recipe/reader.ts';
import type { CrawlRequest } from '../request.ts';
import type { Robots } from '../robots/rules.ts';
import { Connection } from './connection.ts';
import { Dispatcher, MOST_DEATHS } from './dispatcher.ts';
import { importFirstFormat } from './first-format.ts';
import { DEFAULT_WORKER_TIMEOUT, LEAST_WORKER_TIMEOUT } from './index.ts';
import {
  type CachedAnswer,
  type Calls,
  newKey,
  QUEUE_FORMAT,
  type RemoteTask,
  type Replies,
  type Reply,
  seal,
  travelling,
  unseal,
  urlOf,
  type WorkerSetup,
} from './protocol.ts';

type Options = CrawlOptions & { queue: string };
type Parts = JobParts<RecipePage>;

const PIECE_LENGTH = 256 * 1024;

/** Gives the function that opens a downloader which leaves its work to the workers. */
export function coordinate(recipe: Recipe<unknown>, options: Options, identity: unknown) {
  const { workerTimeout = DEFAULT_WORKER_TIMEOUT, state, include, exclude, sites, maxDepth } = options;
  if (options.lookup) throw new UsageError('`lookup` cannot be used with `queue`');
  if (!(workerTimeout >= LEAST_WORKER_TIMEOUT && workerTimeout < 2 ** 31)) {
    throw new UsageError('`workerTimeout` must be from a second to 24 days');
  }
  return async (parts: Parts): Promise<Downloader<RecipePage>> => {
    const { settings, seeds, cache, journal, rules, warn } = parts;
    const connection = await Connection.open(options.queue, warn);
    connection.closeSoonAfter(options.signal);
    // Only the coordinator logs in, so the workers need no password.
    const recipeLogin = options.recipeLogin && { ...options.recipeLogin, identity: '' };
    const setup: WorkerSetup = {
      ...{ format: QUEUE_FORMAT, source: recipe.source, syntax: recipe.syntax, settings, key: newKey() },
      options: travelling({ ...options, ...seeds.clientOptions(), recipeLogin }),
      usesCache: cache !== undefined,
      keepsResponses: parts.options.keepsResponses,
      workerTimeout: Math.ceil(workerTimeout),
    };
    // A run on the same state must find the jobs of the last, to wait for their end.
    const name = hash(
      'sha256',
      state === undefined ? randomUUID() : [hostname(), path.resolve(state), rules].join(),
    ).slice(0, 16);
    const coordinator = new Coordinator(connection, name, setup, parts);
    try {
      await importFirstFormat(
        connection,
        [state ?? [], [[identity, include, exclude, sites, maxDepth, seeds.digest]]].flat(),
        journal,
      );
      await coordinator.dispatcher.open();
      return coordinator;
    } catch (error) {
      await coordinator.close();
      throw error;
    }
  };
}

/** Keeps the cache and the cookies of a crawl whose pages are fetched and read elsewhere. */
class Coordinator implements Downloader<RecipePage> {
  onRoom?: () => void;
  readonly dispatcher: Dispatcher;
  private readonly parts: Parts;
  private readonly key: string;
  private lastId = 0;

  constructor(connection: Connection, name: string, setup: WorkerSetup, parts: Parts) {
    const { journal, client, warn } = parts;
    const json = JSON.stringify(setup);
    const calls: Omit<Calls, 'announce'> = {
      setup: (offset) => ({
        text: json.slice(offset, offset + PIECE_LENGTH),
        isLast: offset + PIECE_LENGTH >= json.length,
      }),
      warn,
      note: (key) => journal.note(key),
      setNote: (key, value) => journal.setNote(key, value),
      beginRequest: (host, delay) => journal.beginRequest(host, delay),
      holdRequests: (host, wait) => journal.holdRequests(host, wait),
    };
    this.parts = parts;
    this.key = setup.key;
    this.dispatcher = new Dispatcher({
      ...{ connection, name, workerTimeout: setup.workerTimeout, warn },
      onCall: ({ name, values }) => Reflect.apply(calls[name as keyof typeof calls], undefined, values),
      cookiesFor(tasks) {
        const hosts = new Set(tasks.map((task) => bareHost(new URL(urlOf(task)).hostname)));
        const cookies = client.cookies.ofHosts([...hosts], setup.options.isRendered === true);
        return cookies && seal(cookies, setup.key);
      },
      onReplies: (replies) => this.keep(replies),
      onRoom: () => this.onRoom?.(),
    });
  }

  get capacity(): number {
    return this.dispatcher.capacity;
  }

  async robots(origin: string, signal: AbortSignal): Promise<Robots> {
    return (await this.run({ origin }, `${origin}/robots.txt`, signal)).robots as Robots;
  }

  async download(request: CrawlRequest, signal: AbortSignal): Promise<Download<RecipePage>> {
    const { download, response } = await this.run({ request }, fingerprint(request), signal);
    const body = response && unpack(Buffer.from(response.body, 'base64'));
    return { ...(download as Download<RecipePage>), response: body && { ...response, url: request.url, body } };
  }

  close(): Promise<void> {
    return this.dispatcher.close();
  }

  private async run(work: Pick<RemoteTask, 'origin' | 'request'>, key: string, signal: AbortSignal): Promise<Reply> {
    const url = urlOf(work);
    const target = new URL(url);
    const isNamed = this.parts.client.mayBePrivate(target.hostname);
    const pool = this.parts.client.proxyPoolFor(target);
    signal.onabort ??= () => this.dispatcher.fail(signal.reason);
    signal.throwIfAborted();
    const task = { id: ++this.lastId, ...work, isNamed, cached: this.cached(key), proxy: pool?.placeFor(target) };
    const reply = await this.dispatcher.run(task);
    if (reply.proxy !== undefined) pool?.keep(target, reply.proxy);
    if (reply.returned)
      throw new FetchError(url, { kind: 'worker', reason: `${MOST_DEATHS} workers died while they had this page` });
    if (reply.failure) throw new FetchError(reply.failure.url, reply.failure);
    return reply;
  }

  /** The body goes along only if the server can confirm it. */
  private cached(key: string): CachedAnswer | undefined {
    const { cache } = this.parts;
    const entry = cache?.entry(key);
    return entry && [key, entry, validatorsOf(entry) && cache?.packedBody(key)?.toString('base64')];
  }

  private keep({ cached, cookies }: Replies): void {
    for (const [key, entry, body = ''] of cached) this.parts.cache?.put(key, entry, Buffer.from(body, 'base64'));
    if (cookies) this.parts.client.cookies.apply(unseal<CookieChange[]>(cookies, this.key));
  }
}
