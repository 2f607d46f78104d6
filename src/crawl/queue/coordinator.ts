import { hash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { unpack } from '../../net/cache/format.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { validatorsOf } from '../../net/steps/cache.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { type Download, type Downloader, HandedBack } from '../downloader.ts';
import type { JobParts } from '../job.ts';
import type { CrawlOptions } from '../options.ts';
import type { RecipePage } from '../recipe/reader.ts';
import { requestKey } from '../request.ts';
import type { Robots } from '../robots/rules.ts';
import { Connection } from './connection.ts';
import { Dispatcher } from './dispatcher.ts';
import { DEFAULT_WORKER_TIMEOUT, LEAST_WORKER_TIMEOUT } from './index.ts';
import { importFirstFormat } from './migrate-format-1.ts';
import {
  type CachedAnswer,
  type Calls,
  cacheKeyOf,
  newKey,
  optionsForWorkers,
  QUEUE_FORMAT,
  type Reply,
  urlOf,
  type Work,
  type WorkerSetup,
} from './protocol.ts';
import { SharedCookies } from './shared-cookies.ts';

type Options = CrawlOptions & { queue: string };
type Parts = JobParts<RecipePage>;

const MOST_DEATHS = 5;
const PIECE_LENGTH = 256 * 1024;

/** Gives the function that opens a downloader which leaves its work to the workers. */
export function coordinate(recipe: Recipe<unknown>, options: Options, identity: unknown) {
  const { workerTimeout = DEFAULT_WORKER_TIMEOUT, state, include, exclude, sites, maxDepth } = options;
  if (options.lookup) throw new UsageError('`lookup` cannot be used with `queue`');
  if (!(workerTimeout >= LEAST_WORKER_TIMEOUT && workerTimeout < 2 ** 31)) {
    throw new UsageError('`workerTimeout` must be from a second to 24 days');
  }
  return async (parts: Parts): Promise<Downloader<RecipePage>> => {
    const { settings, seeds, cache, warn } = parts;
    const connection = await Connection.open(options.queue, warn);
    connection.closeSoonAfter(options.signal);
    // Only the coordinator logs in, so the workers need no password.
    const recipeLogin = options.recipeLogin && { ...options.recipeLogin, identity: '' };
    const setup: WorkerSetup = {
      ...{ format: QUEUE_FORMAT, source: recipe.source, syntax: recipe.syntax, settings, key: newKey() },
      options: optionsForWorkers({ ...options, ...seeds.clientOptions(), recipeLogin }),
      usesCache: cache !== undefined,
      keepsResponses: parts.options.keepsResponses,
      workerTimeout: Math.ceil(workerTimeout),
    };
    // A run on the same state must find the jobs of the last, to wait for their end.
    const place = state === undefined ? randomUUID() : `${hostname()} ${path.resolve(state)}`;
    const { dispatcher, downloader } = remoteDownloader(connection, hash('sha256', place).slice(0, 16), setup, parts);
    try {
      const namings = [state ?? [], [[identity, include, exclude, sites, maxDepth, seeds.digest]]].flat();
      const removeImported = await importFirstFormat(connection, namings, parts, state !== undefined);
      if (removeImported) downloader.close = () => removeImported().finally(() => dispatcher.close());
      await dispatcher.open();
      return downloader;
    } catch (error) {
      await downloader.close();
      throw error;
    }
  };
}

/** Keeps the cache and the cookies of a crawl whose pages are fetched and read elsewhere. */
function remoteDownloader(connection: Connection, name: string, setup: WorkerSetup, parts: Parts) {
  const { journal, client, cache, warn } = parts;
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
  const dispatcher = new Dispatcher({
    ...{ connection, name, workerTimeout: setup.workerTimeout, warn },
    cookies: new SharedCookies(client.cookies, setup, 'coordinator'),
    onCall: ({ name, values }) => Reflect.apply(calls[name as keyof typeof calls], undefined, values),
    onRoom: () => downloader.onRoom?.(),
  });
  /** For each request that has been handed back, how many workers have died while they had it. */
  const deathsOf = new Map<string, number>();
  let lastId = 0;

  function cachedFor(key: string) {
    const entry = cache?.entry(key);
    const body = entry && validatorsOf(entry) && cache?.packedBody(key);
    return entry && { cached: [key, entry] as CachedAnswer, bodies: body && [body] };
  }

  async function run(work: Work, signal: AbortSignal): Promise<Reply> {
    const url = urlOf(work);
    const target = new URL(url);
    const isNamed = client.mayBePrivate(target.hostname);
    const pool = client.proxyPoolFor(target);
    signal.onabort ??= () => dispatcher.fail(signal.reason);
    signal.throwIfAborted();
    const task = { id: ++lastId, ...work, isNamed, ...cachedFor(cacheKeyOf(work)), proxy: pool?.placeFor(target) };
    const name = work.request ? requestKey(work.request) : `robots ${url}`;
    let deaths = deathsOf.get(name) ?? 0;
    const reply = await dispatcher.run(task, deaths === MOST_DEATHS - 1);
    const { returned, failure, cached = [], bodies = [] } = reply;
    if (reply.proxy !== undefined) pool?.keep(target, reply.proxy);
    if (returned === 'died') deathsOf.set(name, ++deaths);
    if (returned && deaths < MOST_DEATHS) throw new HandedBack();
    deathsOf.delete(name);
    if (returned)
      throw new FetchError(url, { kind: 'worker', reason: `${MOST_DEATHS} workers died while they had this page` });
    for (const [index, answer] of cached.entries()) cache?.put(...answer, bodies[index], true);
    if (failure) throw new FetchError(failure.url, failure);
    return reply;
  }

  const downloader: Downloader<RecipePage> = {
    get capacity() {
      return dispatcher.capacity;
    },
    robots: async (origin, signal) => (await run({ origin }, signal)).robots as Robots,
    async download(request, signal) {
      const { download, response, bodies = [] } = await run({ request }, signal);
      const archived = response && { ...response, url: request.url, body: unpack(bodies[bodies.length - 1]) };
      return { response: archived, ...(download as Download<RecipePage>) };
    },
    close: () => dispatcher.close(),
  };
  return { dispatcher, downloader };
}
