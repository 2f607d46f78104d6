// BullMQ's part. A job is a shift: one worker's time on one crawl. Its lock shows that the worker is alive.
// URLs are not jobs, because a page's records, its links and its host's slot must change in one step.
import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import type { Connection } from './connection.ts';
import { keyPrefix } from './redis-store.ts';

const NAME = 'shifts';
/** How many times the lock is renewed, and the dead are looked for, within the timeout. */
export const CHECKS_PER_TIMEOUT = 5;

export class Shifts {
  private readonly connection: Connection;
  private readonly options: { connection: Connection['redis']; prefix: string; skipVersionCheck: true };
  private readonly queue: Queue;

  constructor(connection: Connection, crawl: string) {
    this.connection = connection;
    this.options = { connection: connection.redis, prefix: keyPrefix(crawl), skipVersionCheck: true };
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const streams = { events: { maxLen: 100 } };
    // The connection tells of an outage, and a command of its own failure.
    this.queue = new connection.bullmq.Queue(NAME, { ...this.options, defaultJobOptions, streams }).on(
      'error',
      () => {},
    );
  }

  /** Makes room for one more worker. */
  async offer(): Promise<void> {
    await this.connection.reply(this.queue.add('shift', {}, { jobId: randomUUID() }));
  }

  /** BullMQ pauses a queue before it removes it, and a coordinator may have been killed in between. */
  async open(): Promise<void> {
    await this.connection.reply(this.queue.resume());
    await this.offer();
  }

  /** For when the worker who took the last shift could not offer the next, as Redis was full. It may still be. */
  async offerIfNone(): Promise<void> {
    if ((await this.connection.reply(this.queue.getWaitingCount())) === 0) await this.offer().catch(() => {});
  }

  /** Only workers look for the dead, so the shift of the last to die stays active. Its lock runs out. */
  async isAnyWorked(): Promise<boolean> {
    const locks = (await this.active()).map((id) => this.queue.toKey(`${id}:lock`));
    return locks.length > 0 && (await this.connection.reply(this.connection.redis.exists(locks))) > 0;
  }

  /** All of them: without a range, BullMQ gives only two. */
  active(): Promise<string[]> {
    return this.connection.reply(this.queue.getRanges(['active'], 0, -1));
  }

  /**
   * Takes one shift, and offers the next. `work` is told to stop before the lock can run out, so that it has no request
   * under way when its slots go to others. It also stops when Redis goes away, which may return without knowing of them.
   */
  async workOne(timeout: number, signal: AbortSignal, work: (id: string, signal: AbortSignal) => Promise<void>) {
    const interval = Math.ceil(timeout / CHECKS_PER_TIMEOUT);
    const lapse = new AbortController();
    const ended = AbortSignal.any([signal, lapse.signal]);
    const end = () => lapse.abort();
    const watchdog = setTimeout(end, timeout - interval);
    const stopListening = this.connection.onOutage(end);
    let working: Promise<void> | undefined;
    const worker = new this.connection.bullmq.Worker(
      NAME,
      async ({ id = '' }) => {
        if (working || ended.aborted) return this.offer();
        watchdog.refresh();
        working = this.offer().then(() => work(id, ended));
        await working.catch(() => {});
        end();
        void worker.pause(true);
      },
      {
        ...this.options,
        lockDuration: timeout,
        lockRenewTime: interval,
        stalledInterval: interval,
        maxStalledCount: Number.MAX_SAFE_INTEGER,
      },
    );
    worker.on('error', () => {});
    worker.on('locksRenewed', () => watchdog.refresh());
    worker.on('lockRenewalFailed', end);
    try {
      if (!ended.aborted) await new Promise((resolve) => ended.addEventListener('abort', resolve));
      await working;
    } catch (error) {
      if (!ended.aborted || error !== ended.reason) throw error;
    } finally {
      clearTimeout(watchdog);
      stopListening();
      // A gentle close waits for Redis, however long that is away.
      await worker.close(!this.connection.isUp);
      // Not awaited for the same reason. It takes its listeners off the connection, which outlives many shifts.
      this.queue.close().catch(() => {});
    }
  }

  async remove(): Promise<void> {
    await this.connection.reply(this.queue.obliterate({ force: true }));
  }
}
