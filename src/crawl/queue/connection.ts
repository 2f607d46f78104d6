import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import type { Processor, Queue, Worker, WorkerOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import { OutputError, UsageError } from '../../base/errors.ts';
import { optionalPeer } from '../../base/optional-peer.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { bareHost, withoutCredentials } from '../../net/target.ts';
import { keyPrefix } from './protocol.ts';

const LONGEST_RECONNECT_MS = 1000;
/** How long a process that is ending waits for a Redis that does not answer. */
const PARTING_MS = 3000;
/** A server that leaves a command unanswered for this long counts as lost. BullMQ's own commands block for up to 10 s. */
const SILENCE_MS = 15_000;
/** A failover leaves connections to the old primary open, and only a write shows that it has become a replica. */
const PROBE_MS = 1000;
/** How a replica refuses a write, and any command while it copies its primary or is without one. */
const NOT_THE_PRIMARY = /\b(READONLY|LOADING|MASTERDOWN) /;
const RECONNECT_AND_RESEND = 2;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;

type BullMq = typeof import('bullmq');

const peer = <Module>(name: string) => optionalPeer<Module>(name, '`queue`', 'bullmq ioredis');

/** A Redis or Valkey server. Once it has been reached, commands wait out any outage and are then sent again. */
export class Connection {
  readonly redis: Redis;
  readonly bullmq: BullMq;
  /** Without the password. */
  readonly address: string;
  /** False from the start of an outage until a server takes writes again. */
  isUp = true;
  private readonly copies: Redis[] = [];
  private readonly closed = new AbortController();
  private readonly waiting = new Set<(reason: unknown) => void>();

  private constructor(redis: Redis, bullmq: BullMq, address: string) {
    this.redis = redis;
    this.bullmq = bullmq;
    this.address = address;
  }

  static async open(given: string, warn: (message: string) => void): Promise<Connection> {
    const url = URL.parse(given);
    if (!url || !isRedisUrl(url)) {
      throw new UsageError(
        '`queue` must be a URL such as redis://host:6379 or rediss://user:password@host/0, with any signs in the password percent-encoded',
      );
    }
    const address = withoutCredentials(url.href).replace(/\?.*/s, '');
    const [{ Redis }, bullmq] = await Promise.all([peer<typeof import('ioredis')>('ioredis'), peer<BullMq>('bullmq')]);
    let reached = false;
    // As `URL` spells it: for REDISS://, ioredis would send the password without TLS.
    const redis = new Redis(url.href, {
      // Other users of a machine can read a command line. A password in the URL outranks this one.
      password: process.env.TAGSIFT_REDIS_PASSWORD,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      keepAlive: 10_000,
      socketTimeout: SILENCE_MS,
      // ioredis does not name the host in the handshake, and hosted servers pick their certificate by that.
      ...(url.protocol === 'rediss:' && { tls: { servername: nameOf(url) } }),
      // Sooner or later the name leads to the new primary.
      reconnectOnError: ({ message }) => NOT_THE_PRIMARY.test(message) && RECONNECT_AND_RESEND,
      retryStrategy: (attempt) => (reached ? Math.min(attempt * 100, LONGEST_RECONNECT_MS) : null),
    });
    // Each crawl that a worker serves listens to it. Not 0, to which BullMQ would add.
    redis.setMaxListeners(Number.POSITIVE_INFINITY);
    let failure: unknown;
    redis.on('error', (error) => {
      failure ??= error;
    });
    try {
      await redis.connect();
      // A database that does not exist is only an event, and the client would go on in database 0.
      if (failure) throw failure;
      checkServer(await redis.info());
      await checkPassword(redis);
    } catch (error) {
      if (redis.status !== 'end') redis.disconnect();
      // It is not given as the cause: ioredis attaches the command that failed, which may hold the password.
      throw new OutputError(`cannot use Redis at ${address}: ${describeError(failure ?? error)}${hintFor(failure)}`);
    }
    reached = true;
    const connection = new Connection(redis, bullmq, address);
    connection.watchOutages(warn);
    return connection;
  }

  /** Channels, unlike keys, are shared by all of a server's databases. */
  get channelPrefix(): string {
    return `tagsift:${this.redis.options.db ?? 0}:`;
  }

  /** Gives the function that ends the listening. */
  onOutage(listener: () => void): () => void {
    this.redis.on('reconnecting', listener);
    return () => void this.redis.off('reconnecting', listener);
  }

  /** One of a crawl's two queues. The connection tells of an outage, and a command of its own failure. */
  queue<Data>(crawl: string, name: string): Queue<Data> {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const options = { ...this.queueOptions(crawl), defaultJobOptions, streams: { events: { maxLen: 10 } } };
    return new this.bullmq.Queue(name, options).on('error', () => {}) as Queue<Data>;
  }

  worker<Data>(crawl: string, name: string, work: Processor<Data>, options: Partial<WorkerOptions>): Worker<Data> {
    return new this.bullmq.Worker(name, work, { ...this.queueOptions(crawl), ...options }).on('error', () => {});
  }

  /** Lets its jobs end, unless Redis is away: that could take for ever. */
  async closeWorker(worker: Worker): Promise<void> {
    let stopListening = () => {};
    const outage = new Promise<void>((resolve) => (stopListening = this.onOutage(resolve)));
    await Promise.race([worker.close(!this.isUp), outage]).finally(stopListening);
  }

  /** A second connection, for listening to channels. */
  subscriber(): Redis {
    const copy = this.redis.duplicate().on('error', () => {});
    this.copies.push(copy);
    return copy;
  }

  /** A command's reply, with a refusal put into words. ioredis never settles what waits when it is closed in an outage. */
  reply<Reply>(command: Promise<Reply>): Promise<Reply> {
    return new Promise<Reply>((resolve, reject) => {
      this.waiting.add(reject);
      command
        .then(resolve, (error) => reject(new OutputError(`Redis at ${this.address} failed: ${describeError(error)}`)))
        .finally(() => this.waiting.delete(reject));
      if (this.closed.signal.aborted) reject(this.closed.signal.reason);
    });
  }

  /** Keeps an outage from holding up a process that has been told to stop. */
  closeSoonAfter(signal: AbortSignal | undefined): void {
    const check = () => (this.isUp ? later() : this.close(signal?.reason));
    const later = () => void (this.closed.signal.aborted || setTimeout(check, PARTING_MS).unref());
    signal?.addEventListener('abort', later, { signal: this.closed.signal });
  }

  close(reason: unknown = new OutputError(`the connection to Redis at ${this.address} is closed`)): void {
    if (this.closed.signal.aborted) return;
    this.closed.abort(reason);
    for (const reject of this.waiting) reject(reason);
    for (const redis of [this.redis, ...this.copies]) redis.disconnect();
  }

  private queueOptions(crawl: string) {
    return { connection: this.redis, prefix: keyPrefix(crawl), skipVersionCheck: true };
  }

  private watchOutages(warn: (message: string) => void): void {
    // A write that changes nothing, and that a full server takes too. It is sent until a primary answers.
    const probe = () => this.redis.persist('tagsift:probe').catch(() => {});
    const prober = setInterval(() => this.isUp && probe(), PROBE_MS).unref();
    this.closed.signal.addEventListener('abort', () => clearInterval(prober));
    this.onOutage(async () => {
      if (!this.isUp) return;
      this.isUp = false;
      warn(`lost the connection to Redis at ${this.address}; waiting for it to return`);
      await probe();
      if (this.closed.signal.aborted) return;
      // A subscriber never writes, and would stay with an old primary.
      for (const copy of this.copies) copy.disconnect(true);
      this.isUp = true;
    });
  }
}

function isRedisUrl({ protocol, hostname, pathname, hash, username, password }: URL): boolean {
  try {
    decodeURIComponent(`${username}:${password}`);
  } catch {
    return false;
  }
  return /^rediss?:$/.test(protocol) && hostname !== '' && /^(\/\d*)?$/.test(pathname) && !hash;
}

/** This is how it looks when only one side speaks TLS. */
function hintFor(failure: unknown): string {
  const isCutShort = /^(ECONNRESET|EPIPE|ETIMEDOUT|ERR_SSL_WRONG)/.test(errorCode(failure) ?? '');
  return isCutShort ? '; check the port, and whether it takes redis:// or rediss://' : '';
}

const nameOf = ({ hostname }: URL) => (isIP(bareHost(hostname)) ? undefined : bareHost(hostname));

/** Whoever can use the Redis can ask for a crawl's credentials, and give the workers a crawl of their own. */
async function checkPassword(redis: Redis): Promise<void> {
  if (LOOPBACK.test(redis.options.host ?? '')) return;
  // A server with no password takes any, so one in the URL proves nothing.
  const isOpen = await redis.auth('default', randomUUID()).then(Boolean, () => false);
  if (isOpen || !redis.options.password)
    throw new Error('it is not on loopback and asks for no password; start it with --requirepass');
}

export const infoField = (info: string, name: string) => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];

function checkServer(info: string): void {
  const field = (name: string) => infoField(info, name);
  if (field('cluster_enabled') === '1') throw new Error('it is part of a cluster, which is not supported');
  if (field('role') === 'slave') throw new Error('it is a replica; name its primary');
  const policy = field('maxmemory_policy') ?? 'noeviction';
  if (policy === 'noeviction' || field('maxmemory') === '0') return;
  throw new Error(`its maxmemory-policy ${policy} would drop parts of a crawl; set it to noeviction`);
}
