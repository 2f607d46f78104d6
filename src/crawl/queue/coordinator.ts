import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../base/errors.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { JobOptions } from '../job.ts';
import type { CrawlOptions } from '../recipe-job.ts';
import type { RecipeVisitorOptions } from '../recipe-visitor.ts';
import { isFinished } from '../run.ts';
import type { StoreLimits } from '../store.ts';
import { Connection } from './connection.ts';
import { DEFAULT_WORKER_TIMEOUT, LEAST_WORKER_TIMEOUT } from './index.ts';
import { type Message, type Orders, ordersFor, pieceOf, QUEUE_FORMAT, type Session, sessionChannel } from './orders.ts';
import { lostData, RedisStore } from './redis-store.ts';
import { Shifts } from './shifts.ts';

const POLL_MS = 100;
/** How long a crawl may be without a worker before the user is told. */
const LONELY_MS = 10_000;
/** How long the end of a session waits for workers to leave. */
const LEAVING_MS = 2000;
/** For a finished crawl with failed pages, which may be retried. */
const KEPT_SECONDS = 7 * 24 * 3600;
const LOCAL_ONLY = { offline: '--offline', warc: '--warc', wrapFetch: 'wrapFetch', lookup: 'lookup' } as const;

type Options = CrawlOptions & RecipeVisitorOptions & { queue: string };

/** What makes a `CrawlJob` leave the fetching to workers. It still seeds, resumes and exports as on one machine. */
export function coordinated(recipe: Recipe<unknown>, options: Options, identity: unknown): JobOptions {
  for (const [name, shown] of Object.entries(LOCAL_ONLY)) {
    if (options[name as keyof typeof LOCAL_ONLY]) throw new UsageError(`${shown} cannot be used with --queue (queue)`);
  }
  const { workerTimeout = DEFAULT_WORKER_TIMEOUT, include, exclude, sites, maxDepth } = options;
  if (!(workerTimeout >= LEAST_WORKER_TIMEOUT && workerTimeout < 2 ** 31)) {
    throw new UsageError('--worker-timeout (workerTimeout) must be from a second to 24 days');
  }
  let coordinator: Coordinator;
  return {
    state: undefined,
    async openStore(settings, seeds) {
      const orders = ordersFor(recipe, settings, { ...options, ...seeds.plainStanding() }, Math.ceil(workerTimeout));
      const naming = options.state ?? [identity, include, exclude, sites, maxDepth, seeds.digest];
      const name = hash('sha256', JSON.stringify([QUEUE_FORMAT, naming])).slice(0, 16);
      const connection = await Connection.open(options.queue, (message) =>
        options.onEvent?.({ type: 'warning', message }),
      );
      try {
        connection.closeSoonAfter(options.signal);
        coordinator = new Coordinator(connection, { name, id: randomUUID() }, settings, options);
        await coordinator.claim(orders);
        return coordinator;
      } catch (error) {
        connection.close();
        throw error;
      }
    },
    loop: () => coordinator.watch(),
  };
}

class Coordinator extends RedisStore {
  private readonly session: Session;
  private readonly shifts: Shifts;
  private readonly options: Options;

  constructor(connection: Connection, session: Session, limits: StoreLimits, options: Options) {
    super(connection, session.name, limits);
    this.session = session;
    this.shifts = new Shifts(connection, session.name);
    this.options = options;
  }

  /** A subscription ends with its process, so a coordinator that was killed is never in the way. */
  async claim(orders: Orders): Promise<void> {
    const { connection, session } = this;
    const { redis, channelPrefix } = connection;
    const json = JSON.stringify(orders);
    const subscriber = connection.subscriber().on('message', (_, text) => this.hear(text, json));
    await connection.reply(subscriber.subscribe(sessionChannel(channelPrefix, session)));
    const rivals = await connection.reply(
      redis.pubsub('CHANNELS', sessionChannel(channelPrefix, { ...session, id: '*' })),
    );
    if (rivals.length > 1) {
      throw new UsageError(
        `another process is coordinating this crawl on ${connection.address}; to run a second one beside it, name that with --state (state)`,
      );
    }
    await connection.reply(redis.del(this.keys.session));
    await Promise.all(Object.values(this.keys).map((key) => connection.reply(redis.persist(key))));
    await this.forgiveHosts();
  }

  /** Stands in for the crawl loop: lets the workers in, and yields now and then until they are done. */
  async *watch(): AsyncGenerator<void> {
    const { connection, session, shifts } = this;
    const { signal, onEvent } = this.options;
    await shifts.open();
    await connection.reply(connection.redis.set(this.keys.session, session.id));
    for (let lonelySince = performance.now(); ; ) {
      signal?.throwIfAborted();
      const [status, isWorked] = await Promise.all([this.status(), shifts.isAnyWorked()]);
      if (status.session !== session.id) throw lostData(connection);
      if (status.finished) return await this.endSession();
      if (isWorked) lonelySince = performance.now();
      else await shifts.offerIfNone();
      if (performance.now() - lonelySince > LONELY_MS) {
        onEvent?.({ type: 'warning', message: `waiting for a worker: tagsift worker --queue ${connection.address}` });
        lonelySince = Number.POSITIVE_INFINITY;
      }
      await sleep(POLL_MS);
      yield;
    }
  }

  /** An unfinished crawl stays in Redis, to be resumed. */
  override async close(): Promise<void> {
    const { connection } = this;
    try {
      if (!connection.isUp) return;
      await this.endSession();
      if (!(await isFinished(this))) return;
      await this.shifts.remove();
      if ((await this.counts()).failed === 0) return await this.clear();
      await Promise.all(
        Object.values(this.keys).map((key) => connection.reply(connection.redis.expire(key, KEPT_SECONDS))),
      );
    } finally {
      connection.close();
    }
  }

  private async endSession(): Promise<void> {
    if ((await this.status()).session !== this.session.id) return;
    await this.connection.reply(this.connection.redis.del(this.keys.session));
    const deadline = performance.now() + LEAVING_MS;
    while ((await this.shifts.isAnyWorked()) && performance.now() < deadline) await sleep(POLL_MS / 5);
  }

  private hear(text: string, orders: string): void {
    let message: Message;
    try {
      message = { ...JSON.parse(text) };
    } catch {
      return;
    }
    if ('event' in message) this.options.onEvent?.(message.event);
    // A worker that hears nothing asks again.
    else
      this.connection.redis.publish(message.replyTo, JSON.stringify(pieceOf(orders, message.offset))).catch(() => {});
  }
}
