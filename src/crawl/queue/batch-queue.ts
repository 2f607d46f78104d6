import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { extended } from '../../base/extended.ts';
import { type Connection, infoField } from './connection.ts';
import { keyPrefix, type Session } from './protocol.ts';

/** A task or a reply. Only its bodies are not JSON. */
interface Item {
  id: number;
  bodies?: Buffer[];
}

/** A job's data. A batch that is large or has bodies is in a hash, as BullMQ would copy it through Lua, in base64. */
export interface BatchJob {
  session: string;
  ids: number[];
  /** The batch itself, or else its fields in the hash. */
  text?: string;
  fields: string[];
}

export interface Batch<Content> {
  items: Content[];
  /** Sealed. Those for a batch's hosts go out, and those that the sites set come back. */
  cookies?: string;
}

type Encoded<Content> = { item: Content; parts: Buffer[]; size: number };

/** Only a batch of one item is larger. */
const MOST_BATCH_BYTES = 2 * 1024 * 1024;
/** Redis can be set to refuse a value of 1 MiB, and to close the connection for it. */
const FIELD_BYTES = 512 * 1024;
/** A batch that stands in its job spares each side a round trip. */
const MOST_BYTES_IN_JOB = 128 * 1024;
/** An item that a full Redis refuses is tried again unless it takes more than this share of `maxmemory`. */
const LARGEST_SHARE = 1 / 4;
const FULL_RETRY_MS = 100;
const FULL_WARNING_MS = 3000;

/** One of a crawl's two BullMQ queues, with batches of a limited size as its jobs. */
export class BatchQueue<Content extends Item> {
  readonly jobs: Queue<BatchJob>;
  private readonly connection: Connection;
  private readonly hash: string;
  private readonly warn: (message: string) => void;
  private hasWarned = false;

  constructor(connection: Connection, crawl: string, name: 'requests' | 'results', warn: (message: string) => void) {
    this.connection = connection;
    this.jobs = connection.queue(crawl, name);
    this.hash = `${keyPrefix(crawl)}:${name}:batches`;
    this.warn = warn;
  }

  /**
   * Sends the items in as many jobs as their size needs, and gives back those that Redis will never have room for.
   * While it is merely full, this waits for as long as `isWanted`.
   */
  async send(session: Session['id'], { items, cookies }: Batch<Content>, isWanted: () => boolean): Promise<Content[]> {
    const tooLarge: Content[] = [];
    for (const batch of bySize(items.map(encode))) {
      const bytes = Buffer.concat([lineOf({ cookies }), ...batch.flatMap(({ parts }) => parts)]);
      const ids = batch.map(({ item }) => item.id);
      const isInJob = bytes.length <= MOST_BYTES_IN_JOB && batch.every(({ item }) => !item.bodies?.length);
      for (const began = performance.now(); !(await this.add(session, ids, bytes, isInJob)) && isWanted(); ) {
        if (batch[0].size > Math.max(MOST_BATCH_BYTES, (await this.maxMemory()) * LARGEST_SHARE)) {
          tooLarge.push(batch[0].item);
          break;
        }
        if (performance.now() - began > FULL_WARNING_MS) this.warnOfMemory();
        await sleep(FULL_RETRY_MS * (1 + Math.random()));
      }
    }
    return tooLarge;
  }

  /** Takes a job's batch out of Redis. Gives nothing if it is gone: Redis has lost it, or a worker has died with it. */
  async take({ text, fields }: BatchJob): Promise<Batch<Content> | undefined> {
    if (text !== undefined) return decode(Buffer.from(text));
    const { redis } = this.connection;
    const [pieces] = await this.connection.reply(
      Promise.all([redis.hmgetBuffer(this.hash, ...fields), redis.hdel(this.hash, ...fields)]),
    );
    if (pieces.includes(null)) return undefined;
    return decode(pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces as Buffer[]));
  }

  async remove(): Promise<void> {
    await this.connection.reply(this.connection.redis.unlink(this.hash));
    await this.connection.reply(this.jobs.obliterate({ force: true }));
  }

  /** False if Redis is full. */
  private async add(session: string, ids: number[], bytes: Buffer, isInJob: boolean): Promise<boolean> {
    const { connection, hash } = this;
    const name = randomUUID();
    const length = isInJob ? 0 : Math.ceil(bytes.length / FIELD_BYTES);
    const fields = Array.from({ length }, (_, index) => `${name}:${index}`);
    try {
      for (const [index, field] of fields.entries()) {
        const piece = bytes.subarray(index * FIELD_BYTES, (index + 1) * FIELD_BYTES);
        await connection.reply(connection.redis.hset(hash, field, piece));
      }
      await connection.reply(
        this.jobs.add('batch', { session, ids, fields, text: isInJob ? bytes.toString() : undefined }),
      );
      return true;
    } catch (error) {
      if (!/\bOOM /.test((error as Error).message)) throw error;
      if (!isInJob) await connection.reply(connection.redis.hdel(hash, ...fields));
      return false;
    }
  }

  private async maxMemory(): Promise<number> {
    const info = await this.connection.reply(this.connection.redis.info('memory'));
    return Number(infoField(info, 'maxmemory')) || Number.POSITIVE_INFINITY;
  }

  private warnOfMemory(): void {
    if (!this.hasWarned) this.warn(`Redis at ${this.connection.address} has reached its maxmemory; waiting for room`);
    this.hasWarned = true;
  }
}

// A batch is a line of JSON with its cookies, and for each item a line of JSON and then its bodies.
const lineOf = (value: unknown) => Buffer.from(`${JSON.stringify(value)}\n`);

function encode<Content extends Item>(item: Content): Encoded<Content> {
  const { bodies = [] } = item;
  const parts = [lineOf(extended(item, { bodies: bodies.map(({ length }) => length) })), ...bodies];
  return { item, parts, size: parts.reduce((sum, { length }) => sum + length, 0) };
}

function decode<Content>(bytes: Buffer): Batch<Content> {
  let position = 0;
  const read = (length: number) => {
    position += length;
    return bytes.subarray(position - length, position);
  };
  const readLine = () => JSON.parse(read(bytes.indexOf('\n', position) + 1 - position).toString());
  const batch: Batch<Content> = { ...readLine(), items: [] };
  while (position < bytes.length) {
    const item = readLine();
    item.bodies = item.bodies.map(read);
    batch.items.push(item);
  }
  return batch;
}

function bySize<Content>(items: Encoded<Content>[]): Encoded<Content>[][] {
  const batches: Encoded<Content>[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const item of items) {
    size += item.size;
    if (size > MOST_BATCH_BYTES) {
      batches.push([]);
      size = item.size;
    }
    batches[batches.length - 1].push(item);
  }
  return batches;
}
