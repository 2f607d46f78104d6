import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'bullmq';
import { UsageError } from '../../base/errors.ts';
import { describeError } from '../../base/system-error.ts';
import { type Batch, type BatchJob, BatchQueue } from './batch-queue.ts';
import type { Connection } from './connection.ts';
import { ANNOUNCE_MS, type Call, type RemoteTask, type Reply, sessionChannel, tooLargeForRedis } from './protocol.ts';
import type { SharedCookies } from './shared-cookies.ts';

export interface DispatcherParts {
  connection: Connection;
  /** The crawl's, which its queues have too. */
  name: string;
  workerTimeout: number;
  /** Answers a worker, for all but `announce`. */
  onCall(call: Call): unknown;
  cookies: SharedCookies;
  onRoom(): void;
  warn(message: string): void;
}

interface Pending {
  task: RemoteTask;
  /** It has all workers to itself, so that it cannot fail for what another page does. */
  isAlone: boolean;
  isSent: boolean;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

const MOST_IN_BATCH = 64;
/** How long tasks wait for others to fill their batch. */
const FILLING_MS = 20;
const CHECK_MS = 250;
/** How long Redis may be without the jobs that were sent, before they count as lost. */
const LOST_MS = 3000;
/** How long a crawl may be without a worker before the user is told. */
const LONELY_MS = 10_000;
/** How long the end of a crawl waits for workers to leave. */
const LEAVING_MS = 2000;

/** Carries tasks to the workers and their replies back, through BullMQ. A task that gets lost on the way is `returned`. */
export class Dispatcher {
  private readonly parts: DispatcherParts;
  private readonly requests: BatchQueue<RemoteTask>;
  private readonly results: BatchQueue<Reply>;
  private readonly subscriber;
  private readonly pending = new Map<number, Pending>();
  private readonly workers = new Map<string, { room: number; heard: number }>();
  private readonly closed = new AbortController();
  private receiver: Worker<BatchJob> | undefined;
  private session = '';
  /** False until what an earlier session left in Redis is out of the way. */
  private isOpen = false;
  private filling: NodeJS.Timeout | undefined;
  private isSendDue = false;
  /** How many batches have yet to become jobs. */
  private sending = 0;
  private failure: unknown;
  private supervising: Promise<void> | undefined;

  constructor(parts: DispatcherParts) {
    const { connection, name, warn } = parts;
    this.parts = parts;
    this.requests = new BatchQueue(connection, name, 'requests', warn);
    this.results = new BatchQueue(connection, name, 'results', warn);
    this.subscriber = connection.subscriber().on('message', (_, text) => this.hear(text));
  }

  /** Twice what the workers take at once, so that each has its next batch while the last is on its way back. */
  get capacity(): number {
    return [...this.workers.values()].reduce((sum, { room }) => sum + 2 * room, 0) || 1;
  }

  /** A subscription ends with its process, so a coordinator that was killed is never in the way. */
  async open(): Promise<void> {
    const { connection } = this.parts;
    const rivals = await connection.reply(connection.redis.pubsub('CHANNELS', this.channel('*')));
    if (rivals.length > 0)
      throw new UsageError(
        `another process is coordinating this crawl on ${connection.address}; name another \`state\``,
      );
    connection.onOutage(() => {
      this.isOpen = false;
    });
    this.supervising = this.supervise().catch((error) => this.fail(error));
  }

  run(task: RemoteTask, isAlone: boolean): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.pending.set(task.id, { task, isAlone, isSent: false, resolve, reject });
      this.sendSoon();
    });
  }

  /** Ends every task, now and later, with this error. */
  fail(error: unknown): void {
    this.failure ??= error;
    for (const { reject } of this.pending.values()) reject(error);
    this.pending.clear();
  }

  async close(): Promise<void> {
    const { connection } = this.parts;
    this.closed.abort();
    try {
      if (!connection.isUp || !this.supervising) return;
      await Promise.race([this.supervising, sleep(LEAVING_MS, undefined, { ref: false })]);
      await this.endSession(AbortSignal.timeout(LEAVING_MS));
    } catch {
      // What is left in Redis is small, and the workers clear it.
    } finally {
      await this.receiver?.close(true);
      connection.close();
    }
  }

  /** Opens a session, and a new one whenever Redis may have lost a job. */
  private async supervise(): Promise<void> {
    const { connection, workerTimeout, warn } = this.parts;
    const { signal } = this.closed;
    let [accompanied, complete] = [performance.now(), performance.now()];
    while (!signal.aborted) {
      if (!this.isOpen) await this.openSession();
      await sleep(CHECK_MS, undefined, { signal }).catch(() => {});
      const counts = await connection.reply(
        Promise.all([this.requests, this.results].map(({ jobs }) => jobs.getJobCountByTypes('wait', 'active'))),
      );
      const now = performance.now();
      if (counts.some(Boolean) || this.sending > 0 || !this.hasSent() || !this.isOpen) complete = now;
      if (now - complete > LOST_MS) this.isOpen = false;
      for (const [id, { heard }] of this.workers)
        if (now - heard > ANNOUNCE_MS + workerTimeout) this.workers.delete(id);
      if (this.workers.size > 0) accompanied = now;
      if (now - accompanied <= LONELY_MS) continue;
      warn(`waiting for a worker: start one with \`queue: '${connection.address}'\``);
      accompanied = Number.POSITIVE_INFINITY;
    }
  }

  private async openSession(): Promise<void> {
    const { connection, name, warn } = this.parts;
    for (let isWarned = false; !this.closed.signal.aborted; isWarned = true) {
      try {
        await this.endSession(this.closed.signal);
        // BullMQ pauses a queue before it removes it, and a coordinator may have been killed in between.
        await connection.reply(Promise.all([this.requests.jobs.resume(), this.results.jobs.resume()]));
        break;
      } catch (error) {
        if (!isWarned) warn(`${describeError(error)}; waiting for it to recover`);
        await sleep(LOST_MS, undefined, { signal: this.closed.signal }).catch(() => {});
      }
    }
    if (this.closed.signal.aborted) return;
    this.session = randomUUID();
    const receive = ({ data }: { data: BatchJob }) => this.receive(data).catch((error) => this.reopenAfter(error));
    this.receiver = connection.worker(name, 'results', receive, { skipStalledCheck: true });
    for (const { task, isSent } of this.pending.values()) if (isSent) this.settle({ id: task.id, returned: 'stopped' });
    // Workers sweep away the jobs of a crawl that has no channel.
    await connection.reply(this.subscriber.subscribe(this.channel(this.session)));
    this.isOpen = true;
    this.sendSoon();
  }

  /** Without its channel, a session's workers drop their requests. Until they have, its hosts get no others. */
  private async endSession(impatience: AbortSignal): Promise<void> {
    const { connection } = this.parts;
    const requests = this.requests.jobs;
    await connection.reply(this.subscriber.unsubscribe());
    await connection.reply(requests.drain());
    while (!impatience.aborted) {
      const active = await connection.reply(requests.getRanges(['active'], 0, -1));
      const locks = active.map((id) => requests.toKey(`${id}:lock`));
      if (locks.length === 0 || (await connection.reply(connection.redis.exists(locks))) === 0) break;
      await sleep(CHECK_MS / 10);
    }
    this.workers.clear();
    await this.receiver?.close(true);
    this.session = '';
    await Promise.all([this.requests.remove(), this.results.remove()]);
  }

  private sendSoon(): void {
    if (!this.isSendDue) setImmediate(() => this.send(false));
    this.isSendDue = true;
  }

  private send(isUrgent: boolean): void {
    this.isSendDue = false;
    if (isUrgent) this.filling = undefined;
    if (!this.isOpen || this.closed.signal.aborted) return;
    const all = [...this.pending.values()];
    const suspect = all.find(({ isAlone }) => isAlone);
    const due = suspect ? (this.hasSent() ? [] : [suspect]) : all.filter(({ isSent }) => !isSent);
    // A job costs as much as several pages, so batches are as large as leaves each worker one in hand and one on its way.
    const least = Math.min(...Array.from(this.workers.values(), ({ room }) => room), MOST_IN_BATCH);
    const size = this.workers.size > 0 ? Math.min(least, Math.ceil(all.length / (2 * this.workers.size))) || 1 : 1;
    const rest = isUrgent || !this.hasSent() ? [] : due.splice(due.length - (due.length % size));
    if (rest.length < due.length || rest.length === 0) {
      clearTimeout(this.filling);
      this.filling = undefined;
    }
    if (rest.length > 0) this.filling ??= setTimeout(() => this.send(true), FILLING_MS);
    for (const one of due) one.isSent = true;
    while (due.length > 0) this.sendBatch(due.splice(0, size).map(({ task }) => task));
  }

  private async sendBatch(items: RemoteTask[]): Promise<void> {
    const { session } = this;
    const isWanted = () => session === this.session && !this.closed.signal.aborted;
    this.sending++;
    try {
      const cookies = this.parts.cookies.forTasks(items);
      for (const task of await this.requests.send(session, { items, cookies }, isWanted)) {
        // The page may have become smaller since it was cached.
        if (task.cached) await this.sendBatch([{ ...task, cached: undefined, bodies: undefined }]);
        else this.settle(tooLargeForRedis(task));
      }
    } catch (error) {
      if (isWanted()) this.reopenAfter(error);
    } finally {
      this.sending--;
    }
  }

  private reopenAfter(error: unknown): void {
    if (this.isOpen && !this.closed.signal.aborted) this.parts.warn(`${describeError(error)}; trying again`);
    this.isOpen = false;
  }

  private async receive(job: BatchJob): Promise<void> {
    const lost: Batch<Reply> = { items: job.ids.map((id) => ({ id, returned: 'stopped' })) };
    const { items, cookies } = (await this.results.take(job)) ?? lost;
    if (job.session !== this.session || !job.ids.some((id) => this.pending.has(id))) return;
    this.parts.cookies.merge(cookies);
    for (const reply of items) this.settle(reply);
  }

  private settle(reply: Reply): void {
    this.pending.get(reply.id)?.resolve(reply);
    this.pending.delete(reply.id);
    this.sendSoon();
  }

  private hear(text: string): void {
    try {
      const call: Call = JSON.parse(text);
      const value =
        call.name === 'announce' ? this.welcome(...(call.values as [string, number])) : this.parts.onCall(call);
      // A worker that hears nothing asks again.
      if (call.replyTo)
        this.parts.connection.redis.publish(call.replyTo, JSON.stringify({ id: call.id, value })).catch(() => {});
    } catch {
      // It is no message of ours. A journal that has failed says so to the crawl loop.
    }
  }

  private welcome(worker: string, room: number): void {
    if (room > 0) this.workers.set(worker, { room, heard: performance.now() });
    else this.workers.delete(worker);
    this.parts.onRoom();
  }

  private hasSent(): boolean {
    return [...this.pending.values()].some(({ isSent }) => isSent);
  }

  private channel(id: string): string {
    return sessionChannel(this.parts.connection.channelPrefix, { name: this.parts.name, id });
  }
}
