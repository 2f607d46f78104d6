import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue, Worker } from 'bullmq';
import { UsageError } from '../../base/errors.ts';
import { describeError } from '../../base/system-error.ts';
import type { Connection } from './connection.ts';
import {
  ANNOUNCE_MS,
  type Batch,
  type Call,
  type RemoteTask,
  type Replies,
  type Reply,
  sessionChannel,
} from './protocol.ts';

export interface DispatcherParts {
  connection: Connection;
  /** The crawl's, which its queues have too. */
  name: string;
  workerTimeout: number;
  /** Answers a worker, for all but `announce`. */
  onCall(call: Call): unknown;
  /** Gives the `cookies` of a batch. */
  cookiesFor(tasks: RemoteTask[]): string | undefined;
  /** Sees a job's replies before their tasks end. */
  onReplies(replies: Replies): void;
  onRoom(): void;
  warn(message: string): void;
}

interface Pending {
  task: RemoteTask;
  /** How many workers have died while they had it. */
  deaths: number;
  isSent: boolean;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

export const MOST_DEATHS = 5;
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

/** Carries tasks to the workers and their replies back, through BullMQ. Whatever gets lost on the way is sent again. */
export class Dispatcher {
  private readonly parts: DispatcherParts;
  private readonly requests: Queue<Batch>;
  private readonly results: Queue<Replies>;
  private readonly subscriber;
  private readonly pending = new Map<number, Pending>();
  private readonly workers = new Map<string, { room: number; heard: number }>();
  private readonly closed = new AbortController();
  private receiver: Worker<Replies> | undefined;
  private session = '';
  /** False until what an earlier session left in Redis is out of the way. */
  private isOpen = false;
  private filling: NodeJS.Timeout | undefined;
  private isSendDue = false;
  private failure: unknown;
  private supervising: Promise<void> | undefined;

  constructor(parts: DispatcherParts) {
    const { connection, name } = parts;
    this.parts = parts;
    this.requests = connection.queue(name, 'requests');
    this.results = connection.queue(name, 'results');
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

  /** A reply that is still `returned` is of a task with which too many workers have died. */
  run(task: RemoteTask): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.pending.set(task.id, { task, deaths: 0, isSent: false, resolve, reject });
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
      // What is left in Redis is small, and the next run clears it.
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
        Promise.all([this.requests, this.results].map((queue) => queue.getJobCountByTypes('wait', 'active'))),
      );
      const now = performance.now();
      if (counts.some(Boolean) || !this.hasSent() || !this.isOpen) complete = now;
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
        await connection.reply(Promise.all([this.requests.resume(), this.results.resume()]));
        break;
      } catch (error) {
        if (!isWarned) warn(`${describeError(error)}; waiting for it to recover`);
        await sleep(LOST_MS, undefined, { signal: this.closed.signal }).catch(() => {});
      }
    }
    if (this.closed.signal.aborted) return;
    this.session = randomUUID();
    this.receiver = connection.worker<Replies>(name, 'results', async ({ data }) => this.receive(data), {
      skipStalledCheck: true,
    });
    for (const one of this.pending.values()) one.isSent = false;
    this.isOpen = true;
    await connection.reply(this.subscriber.subscribe(this.channel(this.session)));
    this.sendSoon();
  }

  /** Without its channel, a session's workers drop their requests. Until they have, its hosts get no others. */
  private async endSession(impatience: AbortSignal): Promise<void> {
    const { connection } = this.parts;
    const { requests, results } = this;
    await connection.reply(this.subscriber.unsubscribe());
    await connection.reply(requests.drain());
    while (!impatience.aborted) {
      const locks = (await connection.reply(requests.getRanges(['active'], 0, -1))).map((id) =>
        requests.toKey(`${id}:lock`),
      );
      if (locks.length === 0 || (await connection.reply(connection.redis.exists(locks))) === 0) break;
      await sleep(CHECK_MS / 10);
    }
    this.workers.clear();
    await this.receiver?.close(true);
    await connection.reply(Promise.all([requests, results].map((queue) => queue.obliterate({ force: true }))));
  }

  private sendSoon(): void {
    if (!this.isSendDue) setImmediate(() => this.send(false));
    this.isSendDue = true;
  }

  /** A task at its last chance has all workers to itself, so that it cannot fail for what another page does. */
  private send(isUrgent: boolean): void {
    this.isSendDue = false;
    if (isUrgent) this.filling = undefined;
    if (!this.isOpen || this.closed.signal.aborted) return;
    const all = [...this.pending.values()];
    const suspect = all.find(({ deaths }) => deaths === MOST_DEATHS - 1);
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
    const jobs = [];
    for (let start = 0; start < due.length; start += size) {
      const tasks = due.slice(start, start + size).map(({ task }) => task);
      jobs.push({ name: 'requests', data: { session: this.session, tasks, cookies: this.parts.cookiesFor(tasks) } });
    }
    for (const one of due) one.isSent = true;
    if (jobs.length === 0) return;
    this.requests.addBulk(jobs).catch((error) => {
      if (this.isOpen)
        this.parts.warn(`Redis at ${this.parts.connection.address} failed: ${describeError(error)}; trying again`);
      this.isOpen = false;
    });
  }

  private receive(replies: Replies): void {
    if (replies.session !== this.session) return;
    try {
      this.parts.onReplies(replies);
    } catch (error) {
      this.fail(error);
    }
    for (const reply of replies.replies) {
      const one = this.pending.get(reply.id);
      if (!one) continue;
      one.isSent = false;
      if (reply.returned === 'stopped' || (reply.returned && ++one.deaths < MOST_DEATHS)) continue;
      this.pending.delete(reply.id);
      one.resolve(reply);
    }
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
