import { randomUUID } from 'node:crypto';
import type { Job } from 'bullmq';
import { UsageError } from '../../base/errors.ts';
import { LruMap } from '../../base/lru-map.ts';
import { Semaphore } from '../../base/semaphore.ts';
import { pack, packedAnswer } from '../../net/cache/format.ts';
import { HttpClient } from '../../net/client.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { withoutSecrets } from '../../net/messages.ts';
import { fingerprint } from '../../net/request.ts';
import { type CacheStore, revalidate } from '../../net/steps/cache.ts';
import { bareHost } from '../../net/target.ts';
import { prepare } from '../../recipe/load.ts';
import { type Downloader, LocalDownloader } from '../downloader.ts';
import type { Warn } from '../events.ts';
import { type RecipePage, RecipeReader } from '../recipe/reader.ts';
import type { SharedPace } from '../rendering.ts';
import { crawlSettings } from '../settings.ts';
import { type BatchJob, BatchQueue } from './batch-queue.ts';
import type { Connection } from './connection.ts';
import type { WorkerOptions } from './index.ts';
import {
  ANNOUNCE_MS,
  type CachedAnswer,
  type Calls,
  optionsForWorkers,
  QUEUE_FORMAT,
  type RemoteTask,
  type Reply,
  type Session,
  TOO_LARGE_FOR_REDIS,
  urlOf,
  type WorkerSetup,
} from './protocol.ts';
import { SharedCookies } from './shared-cookies.ts';

export interface CoordinatorLine {
  tell<Name extends keyof Calls>(name: Name, ...values: Parameters<Calls[Name]>): void;
  ask<Name extends keyof Calls>(
    signal: AbortSignal,
    name: Name,
    ...values: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>>;
}

/** How many times a job's lock is renewed, and the dead are looked for, within the timeout. */
const CHECKS_PER_TIMEOUT = 5;
/** How long a reply waits for others, before a slow page of its batch holds up its host. */
const GATHER_MS = 50;
const REMEMBERED_HOSTS = 10_000;

/** A worker's part in one crawl: it takes batches, fetches and reads their pages, and sends the replies back. */
export class WorkerSession {
  private readonly connection: Connection;
  private readonly session: Session;
  private readonly line: CoordinatorLine;
  private readonly options: WorkerOptions;
  private readonly leaving = new AbortController();
  private readonly namedHosts = new LruMap<boolean>(REMEMBERED_HOSTS);
  /** The tasks at hand by their keys in the cache, and what is to be stored under each key. */
  private readonly atHand = new Map<string, RemoteTask>();
  private readonly toStore = new Map<string, [CachedAnswer, packedBody: Buffer]>();
  private readonly outbox = new Map<RemoteTask, Reply>();
  private gathering: NodeJS.Timeout | undefined;
  private lastSent: Promise<unknown> = Promise.resolve();
  private watchdog: NodeJS.Timeout | undefined;
  /** Without word from Redis, this worker may be taken for dead `silenceLimit` after `confirmed`. */
  private confirmed = performance.now();
  private silenceLimit = Number.POSITIVE_INFINITY;
  private failure: unknown;
  private parts!: {
    client: HttpClient;
    downloader: Downloader<RecipePage>;
    semaphore: Semaphore;
    cookies: SharedCookies;
    requests: BatchQueue<RemoteTask>;
    results: BatchQueue<Reply>;
  };

  constructor(connection: Connection, session: Session, line: CoordinatorLine, options: WorkerOptions) {
    this.connection = connection;
    this.session = session;
    this.line = line;
    this.options = options;
  }

  get hasLeft(): AbortSignal {
    return this.leaving.signal;
  }

  /** Drops the requests under way, and hands their tasks back. */
  readonly leave = (failure?: unknown): void => {
    this.failure ??= failure;
    this.leaving.abort();
  };

  /** Redis has just answered. If it does not, we leave before our locks run out and the hosts' slots go to others. */
  confirm(): void {
    this.leaveIfStalled();
    this.confirmed = performance.now();
    this.watchdog?.refresh();
  }

  async serve(): Promise<void> {
    const setup = await this.askForSetup();
    const { plugins, jobs, pageTimeout } = this.options;
    const recipe = await prepare(setup.source, { syntax: setup.syntax, plugins }).catch(withPluginHint);
    const reader = new RecipeReader(recipe, { ...optionsForWorkers(setup.options), jobs, pageTimeout });
    try {
      await this.takeJobs(setup, reader);
    } finally {
      await reader.close();
    }
    if (this.failure) throw this.failure;
  }

  private async takeJobs(setup: WorkerSetup, reader: RecipeReader): Promise<void> {
    const { connection, session, line, hasLeft } = this;
    const { concurrency = setup.settings.concurrency } = this.options;
    const { client, downloader } = await this.openDownloader(setup, reader);
    const warn = (message: string) => line.tell('warn', message);
    const requests = new BatchQueue<RemoteTask>(connection, session.name, 'requests', warn);
    const results = new BatchQueue<Reply>(connection, session.name, 'results', warn);
    const cookies = new SharedCookies(client.cookies, setup.key, 'worker');
    this.parts = { client, downloader, semaphore: new Semaphore(concurrency), cookies, requests, results };

    const interval = Math.ceil(setup.workerTimeout / CHECKS_PER_TIMEOUT);
    const locking = {
      lockDuration: setup.workerTimeout,
      lockRenewTime: interval,
      stalledInterval: interval,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    };
    const worker = connection.worker<BatchJob>(session.name, 'requests', (job) => this.work(job).catch(this.leave), {
      ...locking,
      concurrency,
    });
    worker.on('lockRenewalFailed', () => this.leave());
    this.confirmed = performance.now();
    this.silenceLimit = setup.workerTimeout - 2 * interval;
    this.watchdog = setTimeout(this.leave, this.silenceLimit);
    const id = randomUUID();
    const announcing = setInterval(() => line.tell('announce', id, concurrency), ANNOUNCE_MS);
    line.tell('announce', id, concurrency);
    if (!hasLeft.aborted) await new Promise((resolve) => hasLeft.addEventListener('abort', resolve));
    clearInterval(announcing);
    clearTimeout(this.watchdog);
    line.tell('announce', id, 0);
    await Promise.all([connection.closeWorker(worker), reader.close(), downloader.close()]);
    // Not awaited, as Redis may be away. They take their listeners off the connection, which outlives many crawls.
    for (const { jobs } of [requests, results]) jobs.close().catch(() => {});
  }

  /** A process that wakes up may get to its next request before its timers run. */
  private leaveIfStalled(): void {
    if (performance.now() - this.confirmed > this.silenceLimit) this.leave();
  }

  private async askForSetup(): Promise<WorkerSetup> {
    for (let json = ''; ; ) {
      const { text, isLast } = await this.line.ask(this.hasLeft, 'setup', json.length);
      json += text;
      if (!isLast) continue;
      const setup: WorkerSetup = JSON.parse(json);
      if (setup.format !== QUEUE_FORMAT) throw new UsageError('its coordinator runs another version of tagsift');
      return setup;
    }
  }

  private async openDownloader(setup: WorkerSetup, reader: RecipeReader) {
    const { line, hasLeft, atHand } = this;
    const warn: Warn = (message, url) => {
      this.options.onEvent?.({ type: 'warning', message, url });
      line.tell('warn', message, url);
    };
    const options = {
      ...optionsForWorkers(setup.options),
      chromium: this.options.chromium,
      keepsResponses: setup.keepsResponses,
    };
    const client = new HttpClient({
      ...options,
      onWarning: warn,
      isNamedHost: (host) => this.namedHosts.get(host) === true,
    });
    const store: CacheStore = {
      entry: (key) => atHand.get(key)?.cached?.[1],
      packedBody: (key) => atHand.get(key)?.bodies?.[0],
      put: (key, entry, body) => {
        const [stored, packed] = packedAnswer(entry, body);
        this.toStore.set(key, [[key, stored], packed]);
      },
    };
    const pace: SharedPace = {
      note: (key) => line.ask(hasLeft, 'note', key),
      setNote: (key, value) => line.tell('setNote', key, value),
      beginRequest: (host, delay) => line.ask(hasLeft, 'beginRequest', host, delay),
      holdRequests: (host, wait) => line.tell('holdRequests', host, wait),
    };
    const steps = setup.usesCache ? [revalidate(store, client)] : [];
    const downloader = await LocalDownloader.open({
      client,
      settings: crawlSettings(setup.settings),
      options,
      steps,
      reader,
      pace,
      warn,
    });
    return { client, downloader };
  }

  /** The job stays locked until all its replies are sent. If this process dies, BullMQ gives it to another. */
  private async work({ data, attemptsStarted }: Job<BatchJob>): Promise<void> {
    const { semaphore, cookies, requests, results } = this.parts;
    const { session, ids } = data;
    if (session !== this.session.id) this.leave();
    const batch = await requests.take(data);
    // Only the coordinator knows which of a dead worker's tasks are still open.
    if (!batch || attemptsStarted > 1 || this.hasLeft.aborted) {
      const returned = attemptsStarted > 1 ? 'died' : 'stopped';
      await results.send(session, { items: ids.map((id) => ({ id, returned })) }, this.isServing);
      return;
    }
    cookies.merge(batch.cookies);
    const answer = async (task: RemoteTask) => {
      this.outbox.set(task, await semaphore.run(() => this.replyWithCache(task)));
      this.gathering ??= setTimeout(() => this.sendReplies(), GATHER_MS);
    };
    await Promise.all(batch.items.map(answer));
    await this.sendReplies();
  }

  private readonly isServing = () => !this.hasLeft.aborted;

  /** A reply carries its own entries for the cache. Those of robots.txt include its redirects, whose keys no task has. */
  private async replyWithCache(task: RemoteTask): Promise<Reply> {
    const { atHand, toStore } = this;
    const own = task.request ? fingerprint(task.request) : `${task.origin}/robots.txt`;
    atHand.set(own, task);
    const reply = await this.replyOnProxy(task).finally(() => atHand.delete(own));
    const keys = task.request ? [own] : [...toStore.keys()].filter((key) => !atHand.has(key));
    const stored = keys.map((key) => toStore.get(key)).filter((one) => one !== undefined);
    for (const key of keys) toStore.delete(key);
    const bodies = [...stored.map(([, body]) => body), ...(reply.bodies ?? [])];
    return Object.assign(reply, { cached: stored.map(([answer]) => answer), bodies });
  }

  /** The coordinator remembers each site's proxy, so that a session has the same on every worker. */
  private async replyOnProxy(task: RemoteTask): Promise<Reply> {
    const url = new URL(urlOf(task));
    const pool = this.parts.client.proxyPoolFor(url);
    if (task.proxy !== undefined) pool?.keep(url, task.proxy);
    const reply = await this.replyTo(task);
    const proxy = pool?.placeFor(url);
    return proxy === task.proxy ? reply : { ...reply, proxy };
  }

  private async replyTo({ id, request, origin = '', isNamed }: RemoteTask): Promise<Reply> {
    const { downloader } = this.parts;
    const { url = origin, from } = request ?? {};
    const tell = (outcome: 'done' | 'redirected' | 'failed', more: object) =>
      request && this.options.onEvent?.({ type: 'page', result: { url, from, outcome, records: [], ...more } });
    if (isNamed) this.namedHosts.set(bareHost(new URL(url).hostname), true);
    try {
      this.leaveIfStalled();
      this.hasLeft.throwIfAborted();
      if (!request) return { id, robots: await downloader.robots(origin, this.hasLeft) };
      const { response, ...download } = await downloader.download(request, this.hasLeft);
      const { status, location, page, unreadable: reason } = download;
      tell(page ? 'done' : location ? 'redirected' : 'failed', {
        status,
        location,
        reason,
        records: page?.records ?? [],
      });
      if (!response) return { id, download };
      const headers = withoutSecrets(response.headers);
      return { id, download, response: { status, headers }, bodies: [pack(response.body as Buffer)] };
    } catch (error) {
      if (this.hasLeft.aborted) return { id, returned: 'stopped' };
      if (!(error instanceof FetchError)) {
        this.leave(error);
        return { id, returned: 'died' };
      }
      tell('failed', { status: error.status, reason: error.reason });
      return { id, failure: { ...error, headers: error.headers && withoutSecrets(error.headers) } };
    }
  }

  /** One batch after the other, so that no reply arrives before the cookies that came with its page. */
  private sendReplies(): Promise<unknown> {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    if (this.outbox.size === 0) return this.lastSent;
    const [tasks, replies] = [[...this.outbox.keys()], [...this.outbox.values()]];
    this.outbox.clear();
    const cookies = this.parts.cookies.takeChanges();
    const send = (items: Reply[]) => this.parts.results.send(this.session.id, { items, cookies }, this.isServing);
    const failureFor = (reply: Reply): Reply => ({
      id: reply.id,
      failure: { ...TOO_LARGE_FOR_REDIS, url: urlOf(tasks[replies.indexOf(reply)]) },
    });
    this.lastSent = this.lastSent.then(async () => send((await send(replies)).map(failureFor))).catch(this.leave);
    return this.lastSent;
  }
}

/** The coordinator has compiled the same recipe, so this is the likely cause. */
function withPluginHint(error: unknown): never {
  if (!(error instanceof UsageError)) throw error;
  throw new UsageError(`${error.message}\nplug-ins do not travel; start the worker with the crawl's \`plugins\``);
}
