// What a worker makes of a task. It has the task's share of the cache, and asks the coordinator for the pace.
import { LruMap } from '../../base/lru-map.ts';
import { pack, packedAnswer } from '../../net/cache/format.ts';
import { HttpClient } from '../../net/client.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { withoutSecrets } from '../../net/messages.ts';
import { type CacheEntry, type CacheStore, revalidate } from '../../net/steps/cache.ts';
import { bareHost } from '../../net/target.ts';
import { LocalDownloader } from '../downloader.ts';
import type { Warn } from '../events.ts';
import type { RecipeReader } from '../recipe/reader.ts';
import type { SharedPace } from '../rendering.ts';
import { crawlSettings } from '../settings.ts';
import type { WorkerOptions } from './index.ts';
import {
  type CoordinatorLine,
  cacheKeyOf,
  optionsForWorkers,
  type RemoteTask,
  type Reply,
  urlOf,
  type WorkerSetup,
} from './protocol.ts';

const REMEMBERED_HOSTS = 10_000;

export async function openReplies(setup: WorkerSetup, reader: RecipeReader, line: CoordinatorLine, own: WorkerOptions) {
  const { chromium, onEvent } = own;
  const namedHosts = new LruMap<boolean>(REMEMBERED_HOSTS);
  /** The tasks at hand by their keys in the cache, and what is to be stored under each key. */
  const atHand = new Map<string, RemoteTask>();
  const toStore = new Map<string, [CacheEntry, packedBody: Buffer]>();
  const warn: Warn = (message, url) => {
    onEvent?.({ type: 'warning', message, url });
    line.tell('warn', message, url);
  };
  const options = { ...optionsForWorkers(setup.options), chromium, keepsResponses: setup.keepsResponses };
  const client = new HttpClient({ ...options, onWarning: warn, isNamedHost: (host) => namedHosts.get(host) === true });
  const store: CacheStore = {
    entry: (key) => atHand.get(key)?.cached?.[1],
    packedBody: (key) => atHand.get(key)?.bodies?.[0],
    put: (key, entry, body) => toStore.set(key, packedAnswer(entry, body)),
  };
  const pace: SharedPace = {
    note: (key) => line.ask('note', key),
    setNote: (key, value) => line.tell('setNote', key, value),
    beginRequest: (host, delay) => line.ask('beginRequest', host, delay),
    holdRequests: (host, wait) => line.tell('holdRequests', host, wait),
  };
  const steps = setup.usesCache ? [revalidate(store, client)] : [];
  const settings = crawlSettings(setup.settings);
  const downloader = await LocalDownloader.open({ client, settings, options, steps, reader, pace, warn });

  async function download({ id, request, origin = '' }: RemoteTask, signal: AbortSignal): Promise<Reply> {
    const { url = origin, from } = request ?? {};
    const tell = (outcome: 'done' | 'redirected' | 'failed', more: object) =>
      request && onEvent?.({ type: 'page', result: { url, from, outcome, records: [], ...more } });
    try {
      if (!request) return { id, robots: await downloader.robots(origin, signal) };
      const { response, ...download } = await downloader.download(request, signal);
      const { status, location, page, unreadable: reason } = download;
      const records = page?.records ?? [];
      tell(page ? 'done' : location ? 'redirected' : 'failed', { status, location, reason, records });
      if (!response) return { id, download };
      const headers = withoutSecrets(response.headers);
      return { id, download, response: { status, headers }, bodies: [pack(response.body as Buffer)] };
    } catch (error) {
      if (signal.aborted || !(error instanceof FetchError)) throw error;
      tell('failed', { status: error.status, reason: error.reason });
      return { id, failure: { ...error, headers: error.headers && withoutSecrets(error.headers) } };
    }
  }

  async function replyTo(task: RemoteTask, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const url = new URL(urlOf(task));
    const ownKey = cacheKeyOf(task);
    if (task.isNamed) namedHosts.set(bareHost(url.hostname), true);
    // The coordinator remembers each site's proxy, so that a session has the same on every worker.
    const pool = client.proxyPoolFor(url);
    if (task.proxy !== undefined) pool?.keep(url, task.proxy);
    atHand.set(ownKey, task);
    const reply = await download(task, signal).finally(() => atHand.delete(ownKey));
    if (pool?.placeFor(url) !== task.proxy) reply.proxy = pool?.placeFor(url);
    // A reply carries its own entries for the cache. Those of robots.txt include its redirects, whose keys no task has.
    for (const key of task.request ? [ownKey] : [...toStore.keys()].filter((key) => !atHand.has(key))) {
      const stored = toStore.get(key);
      if (!stored) continue;
      toStore.delete(key);
      reply.cached = [[key, stored[0]], ...(reply.cached ?? [])];
      reply.bodies = [stored[1], ...(reply.bodies ?? [])];
    }
    return reply;
  }

  return { cookies: client.cookies, replyTo, close: () => downloader.close() };
}
