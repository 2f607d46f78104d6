import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Job } from 'bullmq';
import { UsageError } from '../../base/errors.ts';
import { Semaphore } from '../../base/semaphore.ts';
import { prepare } from '../../recipe/load.ts';
import { RecipeReader } from '../recipe/reader.ts';
import { type BatchJob, BatchQueue } from './batch-queue.ts';
import type { Connection } from './connection.ts';
import type { WorkerOptions } from './index.ts';
import {
  ANNOUNCE_MS,
  type CoordinatorLine,
  optionsForWorkers,
  QUEUE_FORMAT,
  type RemoteTask,
  type Reply,
  type Session,
  sessionOf,
  tooLargeForRedis,
  type WorkerSetup,
} from './protocol.ts';
import { openReplies } from './replies.ts';
import { SharedCookies } from './shared-cookies.ts';

/** How many times a job's lock is renewed, and the dead are looked for, within the timeout. */
const CHECKS_PER_TIMEOUT = 5;
/** How long a reply waits for others, before a slow page of its batch holds up its host. */
const GATHER_MS = 50;

type LineTo = (channel: string, signal: AbortSignal) => CoordinatorLine;

/** A worker's part in one crawl: it takes batches, fetches and reads their pages, and sends the replies back. */
export class WorkerSession {
  readonly line: CoordinatorLine;
  private readonly connection: Connection;
  private readonly session: Session;
  private readonly options: WorkerOptions;
  private readonly leaving = new AbortController();
  private readonly outbox = new Map<RemoteTask, Reply>();
  private gathering: NodeJS.Timeout | undefined;
  private lastSent: Promise<unknown> = Promise.resolve();
  private watchdog: NodeJS.Timeout | undefined;
  /** Without word from Redis, this worker may be taken for dead `silenceLimit` after `confirmed`. */
  private confirmed = performance.now();
  private silenceLimit = Number.POSITIVE_INFINITY;
  private failure: unknown;
  private parts!: {
    replies: Awaited<ReturnType<typeof openReplies>>;
    semaphore: Semaphore;
    cookies: SharedCookies;
    requests: BatchQueue<RemoteTask>;
    results: BatchQueue<Reply>;
  };

  constructor(connection: Connection, channel: string, lineTo: LineTo, options: WorkerOptions) {
    this.connection = connection;
    this.session = sessionOf(channel);
    this.line = lineTo(channel, this.hasLeft);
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
    await this.takeJobs(setup, reader).finally(reader.close);
    if (this.failure) throw this.failure;
  }

  private async takeJobs(setup: WorkerSetup, reader: RecipeReader): Promise<void> {
    const { connection, session, line, hasLeft } = this;
    const { concurrency = setup.settings.concurrency } = this.options;
    const replies = await openReplies(setup, reader, line, this.options);
    const warn = (message: string) => line.tell('warn', message);
    const requests = new BatchQueue<RemoteTask>(connection, session.name, 'requests', warn);
    const results = new BatchQueue<Reply>(connection, session.name, 'results', warn);
    const cookies = new SharedCookies(replies.cookies, setup, 'worker');
    this.parts = { replies, semaphore: new Semaphore(concurrency), cookies, requests, results };

    const interval = Math.ceil(setup.workerTimeout / CHECKS_PER_TIMEOUT);
    const worker = connection.worker<BatchJob>(session.name, 'requests', (job) => this.work(job).catch(this.leave), {
      concurrency,
      lockDuration: setup.workerTimeout,
      lockRenewTime: interval,
      stalledInterval: interval,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    worker.on('lockRenewalFailed', () => this.leave());
    this.confirmed = performance.now();
    this.silenceLimit = setup.workerTimeout - 2 * interval;
    this.watchdog = setTimeout(this.leave, this.silenceLimit);
    const id = randomUUID();
    const announcing = setInterval(() => line.tell('announce', id, concurrency), ANNOUNCE_MS);
    line.tell('announce', id, concurrency);
    if (!hasLeft.aborted) await once(hasLeft, 'abort');
    clearInterval(announcing);
    clearTimeout(this.watchdog);
    line.tell('announce', id, 0);
    await Promise.all([connection.closeWorker(worker), reader.close(), replies.close()]);
    // Not awaited, as Redis may be away. They take their listeners off the connection, which outlives many crawls.
    for (const { jobs } of [requests, results]) jobs.close().catch(() => {});
  }

  /** A process that wakes up may get to its next request before its timers run. */
  private leaveIfStalled(): void {
    if (performance.now() - this.confirmed > this.silenceLimit) this.leave();
  }

  private async askForSetup(): Promise<WorkerSetup> {
    for (let json = ''; ; ) {
      const { text, isLast } = await this.line.ask('setup', json.length);
      json += text;
      if (!isLast) continue;
      const setup: WorkerSetup = JSON.parse(json);
      if (setup.format !== QUEUE_FORMAT) throw new UsageError('its coordinator runs another version of tagsift');
      return setup;
    }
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
      this.outbox.set(task, await semaphore.run(() => this.replyTo(task)));
      this.gathering ??= setTimeout(() => this.sendReplies(), GATHER_MS);
    };
    await Promise.all(batch.items.map(answer));
    await this.sendReplies();
  }

  private readonly isServing = () => !this.hasLeft.aborted;

  private replyTo(task: RemoteTask): Promise<Reply> {
    this.leaveIfStalled();
    return this.parts.replies.replyTo(task, this.hasLeft).catch((error) => {
      if (this.hasLeft.aborted) return { id: task.id, returned: 'stopped' };
      this.leave(error);
      return { id: task.id, returned: 'died' };
    });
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
    const failureFor = (reply: Reply) => tooLargeForRedis(tasks[replies.indexOf(reply)]);
    this.lastSent = this.lastSent.then(async () => send((await send(replies)).map(failureFor))).catch(this.leave);
    return this.lastSent;
  }
}

/** The coordinator has compiled the same recipe, so this is the likely cause. */
function withPluginHint(error: unknown): never {
  if (!(error instanceof UsageError)) throw error;
  throw new UsageError(`${error.message}\nplug-ins do not travel; start the worker with the crawl's \`plugins\``);
}
