import { randomUUID } from 'node:crypto';
import type { Job } from 'bullmq';
import { UsageError } from '../../base/errors.ts';
import { Gate } from '../../base/gate.ts';
import { Recent } from '../../base/recent.ts';
import { HttpClient } from '../../net/client.ts';
import type { HostCookies } from '../../net/cookies.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { withoutSecrets } from '../../net/messages.ts';
import { type CacheStore, pack, revalidate } from '../../net/steps/cache.ts';
import { bareHost } from '../../net/target.ts';
import { prepare } from '../../recipe/load.ts';
import { type Downloader, LocalDownloader } from '../downloader.ts';
import type { Warn } from '../events.ts';
import { type RecipePage, RecipeReader } from '../recipe/reader.ts';
import type { SharedPace } from '../rendering.ts';
import { crawlSettings } from '../settings.ts';
import type { Connection } from './connection.ts';
import type { WorkerOptions } from './index.ts';
import {
  ANNOUNCE_MS,
  type Batch,
  type CachedAnswer,
  type Calls,
  QUEUE_FORMAT,
  type RemoteTask,
  type Replies,
  type Reply,
  type Session,
  seal,
  travelling,
  unseal,
  urlOf,
  type WorkerSetup,
} from './protocol.ts';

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
  private readonly namedHosts = new Recent<boolean>(REMEMBERED_HOSTS);
  /** What the coordinator's cache has for the tasks at hand. */
  private readonly cached = new Map<string, CachedAnswer>();
  private outbox: Pick<Replies, 'replies' | 'cached'> = { replies: [], cached: [] };
  private gathering: NodeJS.Timeout | undefined;
  private lastSent: Promise<unknown> = Promise.resolve();
  private watchdog: NodeJS.Timeout | undefined;
  private failure: unknown;
  private parts!: {
    client: HttpClient;
    downloader: Downloader<RecipePage>;
    gate: Gate;
    key: string;
    send(replies: Replies): Promise<unknown>;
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
    this.watchdog?.refresh();
  }

  async serve(): Promise<void> {
    const { connection, session, line, hasLeft } = this;
    const setup = await this.askForSetup();
    const { plugins, concurrency = setup.settings.concurrency, jobs, pageTimeout } = this.options;
    const recipe = await prepare(setup.source, { syntax: setup.syntax, plugins }).catch(withPluginHint);
    const reader = new RecipeReader(recipe, { ...travelling(setup.options), jobs, pageTimeout });
    const { client, downloader } = await this.openDownloader(setup, reader);
    const results = connection.queue<Replies>(session.name, 'results');
    this.parts = {
      client,
      downloader,
      gate: new Gate(concurrency),
      key: setup.key,
      send: (replies) => connection.reply(results.add('replies', replies)),
    };

    const interval = Math.ceil(setup.workerTimeout / CHECKS_PER_TIMEOUT);
    const locking = {
      lockDuration: setup.workerTimeout,
      lockRenewTime: interval,
      stalledInterval: interval,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    };
    const worker = connection.worker<Batch>(session.name, 'requests', (job) => this.work(job), {
      ...locking,
      concurrency,
    });
    worker.on('lockRenewalFailed', () => this.leave());
    this.watchdog = setTimeout(this.leave, setup.workerTimeout - 2 * interval);
    const id = randomUUID();
    const announcing = setInterval(() => line.tell('announce', id, concurrency), ANNOUNCE_MS);
    line.tell('announce', id, concurrency);
    if (!hasLeft.aborted) await new Promise((resolve) => hasLeft.addEventListener('abort', resolve));
    clearInterval(announcing);
    clearTimeout(this.watchdog);
    line.tell('announce', id, 0);
    await Promise.all([connection.closeWorker(worker), reader.close(), downloader.close()]);
    // Not awaited, as Redis may be away. It takes its listeners off the connection, which outlives many crawls.
    results.close().catch(() => {});
    if (this.failure) throw this.failure;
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
    const { line, hasLeft, cached } = this;
    const warn: Warn = (message, url) => {
      this.options.onEvent?.({ type: 'warning', message, url });
      line.tell('warn', message, url);
    };
    const options = {
      ...travelling(setup.options),
      chromium: this.options.chromium,
      keepsResponses: setup.keepsResponses,
    };
    const client = new HttpClient({
      ...options,
      onWarning: warn,
      isNamedHost: (host) => this.namedHosts.get(host) === true,
    });
    client.cookies.changes = [];
    const store: CacheStore = {
      entry: (key) => cached.get(key)?.[1],
      packedBody: (key) => Buffer.from(cached.get(key)?.[2] ?? '', 'base64'),
      put: (key, entry, body) => this.outbox.cached.push([key, entry, body.toString('base64')]),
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
  private async work({ data: { session, tasks, cookies }, attemptsStarted }: Job<Batch>): Promise<void> {
    const { client, gate, key } = this.parts;
    if (session !== this.session.id) this.leave();
    // Only the coordinator knows which of a dead worker's tasks are still open.
    const returned = attemptsStarted > 1 ? 'died' : this.hasLeft.aborted && 'stopped';
    if (returned)
      return void (await this.parts
        .send({ session, replies: tasks.map(({ id }) => ({ id, returned })), cached: [] })
        .catch(this.leave));
    if (cookies) client.cookies.replace(unseal<HostCookies>(cookies, key));
    const answer = async (task: RemoteTask) => {
      const reply = await gate.run(() => this.replyOnProxy(task));
      this.outbox.replies.push(reply);
      this.gathering ??= setTimeout(() => this.sendReplies(), GATHER_MS);
    };
    await Promise.all(tasks.map(answer));
    await this.sendReplies();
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

  private async replyTo({ id, request, origin = '', isNamed, cached }: RemoteTask): Promise<Reply> {
    const { downloader } = this.parts;
    const { url = origin, from } = request ?? {};
    const tell = (outcome: 'done' | 'redirected' | 'failed', more: object) =>
      request && this.options.onEvent?.({ type: 'page', result: { url, from, outcome, records: [], ...more } });
    if (isNamed) this.namedHosts.set(bareHost(new URL(url).hostname), true);
    if (cached) this.cached.set(cached[0], cached);
    try {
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
      const archived = response && {
        status,
        headers: withoutSecrets(response.headers),
        body: pack(response.body as Buffer).toString('base64'),
      };
      return { id, download, response: archived };
    } catch (error) {
      if (this.hasLeft.aborted) return { id, returned: 'stopped' };
      if (!(error instanceof FetchError)) {
        this.leave(error);
        return { id, returned: 'died' };
      }
      tell('failed', { status: error.status, reason: error.reason });
      return { id, failure: { ...error, headers: error.headers && withoutSecrets(error.headers) } };
    } finally {
      if (cached) this.cached.delete(cached[0]);
    }
  }

  private sendReplies(): Promise<unknown> {
    const { outbox, parts } = this;
    clearTimeout(this.gathering);
    this.gathering = undefined;
    if (outbox.replies.length === 0) return this.lastSent;
    this.outbox = { replies: [], cached: [] };
    const changes = parts.client.cookies.changes?.splice(0) ?? [];
    this.lastSent = parts
      .send({ ...outbox, session: this.session.id, cookies: changes.length > 0 ? seal(changes, parts.key) : undefined })
      .catch(this.leave);
    return this.lastSent;
  }
}

/** The coordinator has compiled the same recipe, so this is the likely cause. */
function withPluginHint(error: unknown): never {
  if (!(error instanceof UsageError)) throw error;
  throw new UsageError(`${error.message}\nplug-ins do not travel; start the worker with the crawl's \`plugins\``);
}
