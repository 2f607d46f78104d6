import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { checkArgument, checkOptions } from '../../base/arguments.ts';
import { TagsiftError, UsageError } from '../../base/errors.ts';
import { checkedCount } from '../../base/limits.ts';
import { checkedOptions } from '../../base/options.ts';
import { HttpClient } from '../../net/client.ts';
import { type RenderOptions, wantsRendering } from '../../net/render/options.ts';
import type { RecipePlugin } from '../../recipe/extension.ts';
import { prepare } from '../../recipe/load.ts';
import type { ThreadOptions } from '../../threads/workforce.ts';
import type { CrawlEvent, Listener } from '../events.ts';
import { crawlLoop } from '../loop.ts';
import type { RenderingFetch } from '../rendering.ts';
import { crawlSettings } from '../settings.ts';
import { ThreadedVisitor } from '../threaded-visitor.ts';
import type { Fetch } from '../visitor.ts';
import { Connection } from './connection.ts';
import {
  type Message,
  type Orders,
  type Piece,
  QUEUE_FORMAT,
  type Session,
  sessionChannel,
  sessionOf,
  travelling,
} from './orders.ts';
import { keyPrefix, RedisStore } from './redis-store.ts';
import { CHECKS_PER_TIMEOUT, Shifts } from './shifts.ts';

export interface WorkerOptions extends ThreadOptions, Pick<RenderOptions, 'chromium'> {
  /** The URL of a Redis or Valkey server. */
  queue: string;
  /** This worker's requests at once for each crawl. Default: the crawl's. */
  concurrency?: number;
  /** For the recipes that need them. A job never brings any. */
  plugins?: readonly RecipePlugin[];
  /** Hears of this worker's pages, retries and warnings. */
  onEvent?: Listener;
  /** Hears of what keeps it from working: an outage, or a crawl that it cannot run. Default: `process.emitWarning`. */
  onTrouble?: (message: string) => void;
  signal?: AbortSignal;
}

const LOOK_MS = 250;
const ANSWER_MS = 5000;
/** Before another try at a crawl that failed here. */
const REST_MS = 30_000;

export async function runWorker(options: WorkerOptions): Promise<never> {
  checkArgument('queue', checkedOptions(options)?.queue, 'a string');
  checkOptions(options, {
    'a string': ['chromium'],
    'a function': ['onEvent', 'onTrouble'],
    'an AbortSignal': ['signal'],
  });
  if (options.concurrency !== undefined) checkedCount('concurrency', options.concurrency);
  const { signal, onTrouble = (message) => process.emitWarning(message, 'CrawlWarning') } = options;
  const connection = await Connection.open(options.queue, onTrouble);
  const stop = new AbortController();
  const ended = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  connection.closeSoonAfter(ended);
  const service = new CrawlService(connection, { ...options, onTrouble, signal: ended });
  const working = new Map<string, Promise<unknown>>();
  try {
    const anyCrawl = sessionChannel(connection.channelPrefix, { name: '*', id: '*' });
    for (;;) {
      ended.throwIfAborted();
      for (const channel of (await connection.reply(connection.redis.pubsub('CHANNELS', anyCrawl))) as string[]) {
        if (working.has(channel)) continue;
        const work = service.workOn(sessionOf(channel)).catch((error) => stop.abort(error));
        working.set(
          channel,
          work.then(() => working.delete(channel)),
        );
      }
      await sleep(LOOK_MS);
    }
  } finally {
    stop.abort();
    await Promise.all(working.values());
    connection.close();
  }
}

type ServiceOptions = WorkerOptions & Required<Pick<WorkerOptions, 'signal' | 'onTrouble'>>;

/** A worker's part in each crawl. */
class CrawlService {
  private readonly connection: Connection;
  private readonly options: ServiceOptions;
  private readonly subscriber: Redis;

  constructor(connection: Connection, options: ServiceOptions) {
    this.connection = connection;
    this.options = options;
    this.subscriber = connection.subscriber().setMaxListeners(0);
  }

  /** Works one shift, if the crawl is open. A crawl that cannot be run here does not end the worker. */
  async workOn(session: Session): Promise<void> {
    const { connection } = this;
    const { signal, onTrouble } = this.options;
    try {
      if ((await connection.reply(connection.redis.get(`${keyPrefix(session.name)}:session`))) !== session.id) return;
      const orders = await this.askForOrders(session);
      if (orders) await this.follow(orders, session);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof TagsiftError)) throw error;
      onTrouble(`cannot work on crawl ${session.name}: ${error.message}`);
      const message = `the worker on ${hostname()} cannot work on this crawl: ${error.message}`;
      this.tell(session, { event: { type: 'warning', message } });
      await sleep(REST_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async follow(orders: Orders, session: Session): Promise<void> {
    if (orders.format !== QUEUE_FORMAT) throw new UsageError('its coordinator runs another version of tagsift');
    const { connection } = this;
    const { plugins, concurrency = orders.settings.concurrency, jobs, pageTimeout, chromium, signal } = this.options;
    const options = travelling(orders.options);
    const settings = crawlSettings({ ...orders.settings, concurrency });
    const recipe = await prepare(orders.source, { syntax: orders.syntax, plugins }).catch(withPluginHint);
    const client = new HttpClient(options);
    const send: Fetch = (url, request) => client.send(url, request);
    const onEvent = (event: CrawlEvent) => {
      this.options.onEvent?.(event);
      if (event.type !== 'page' || event.result.outcome === 'failed') this.tell(session, { event });
    };
    const visitor = new ThreadedVisitor(recipe, { ...options, jobs, pageTimeout, isBodyShared: false });
    const shifts = new Shifts(connection, session.name);
    await shifts.workOne(orders.workerTimeout, signal, async (shift, ended) => {
      const store = new RedisStore(connection, session.name, settings);
      // If this fails, so does the loop's next step.
      const sweep = () => store.dismissAllBut(() => shifts.active()).catch(() => {});
      const sweeper = setInterval(sweep, orders.workerTimeout / CHECKS_PER_TIMEOUT);
      let rendering: RenderingFetch | undefined;
      try {
        if (wantsRendering(options)) {
          const { RenderingFetch } = await import('../rendering.ts');
          rendering = await RenderingFetch.open(client, { ...options, chromium }, { store, settings, onEvent });
        }
        const fetch = rendering?.fetch ?? send;
        await store.join(session.id, shift);
        for await (const _ of crawlLoop({ store, settings, visitor, fetch, onEvent }, ended));
      } finally {
        clearInterval(sweeper);
        await Promise.all([visitor.close(), rendering?.close(), store.close()]);
      }
    });
  }

  /** Gives nothing if the coordinator has gone meanwhile. */
  private async askForOrders(session: Session): Promise<Orders | undefined> {
    for (let json = ''; ; ) {
      const piece = await this.askForPiece(session, json.length);
      if (!piece) return undefined;
      json += piece.text;
      if (piece.isLast) return JSON.parse(json);
    }
  }

  private async askForPiece(session: Session, offset: number): Promise<Piece | undefined> {
    const { connection, subscriber } = this;
    const replyTo = `${connection.channelPrefix}worker:${randomUUID()}`;
    const answered = new AbortController();
    let answer: string | undefined;
    const hear = (channel: string, text: string) => {
      if (channel !== replyTo) return;
      answer = text;
      answered.abort();
    };
    subscriber.on('message', hear);
    try {
      await connection.reply(subscriber.subscribe(replyTo));
      this.tell(session, { replyTo, offset });
      await sleep(ANSWER_MS, undefined, { signal: answered.signal }).catch(() => {});
      await connection.reply(subscriber.unsubscribe(replyTo));
      return answer && JSON.parse(answer);
    } finally {
      subscriber.off('message', hear);
    }
  }

  /** With no coordinator listening the message is lost, as nobody would read it. */
  private tell(session: Session, message: Message): void {
    const { redis, channelPrefix } = this.connection;
    redis.publish(sessionChannel(channelPrefix, session), JSON.stringify(message)).catch(() => {});
  }
}

/** The coordinator has compiled the same recipe, so this is the likely cause. */
function withPluginHint(error: unknown): never {
  if (!(error instanceof UsageError)) throw error;
  throw new UsageError(
    `${error.message}\nplug-ins do not travel; start the worker with the crawl's --plugin (plugins)`,
  );
}
