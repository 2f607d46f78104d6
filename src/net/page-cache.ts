import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Database } from '../base/sqlite.ts';
import { explained, openStateFile } from '../base/state-file.ts';
import { CACHE_FORMAT, GUEST, packedAnswer, UNKNOWN } from './cache/format.ts';
import { CacheThread } from './cache/thread.ts';
import { type CacheWrite, CacheWriter } from './cache/writer.ts';
import type { HttpClient } from './client.ts';
import type { Step } from './fetcher.ts';
import { type CacheOptions, DEFAULT_MAX_CACHE_BYTES } from './options.ts';
import { type CacheEntry, type CacheStore, offline, revalidate } from './steps/cache.ts';
import { originalOf } from './whole-coding.ts';

/** Once so much has been stored, a thread is worth starting. */
const THREAD_BYTES = 4 * 1024 * 1024;
/** Packing and committing the smallest answer costs as much as so many more bytes. */
const ANSWER_BYTES = 32 * 1024;
const HAS_SPARE_CORE = availableParallelism() > 1;

/** The last answer to each request of one login, compressed in a SQLite file that all logins share. */
export class PageCache implements CacheStore {
  /** Puts the cache in front of the network or, offline, in its place. */
  readonly step: Step;
  private readonly file: string;
  private readonly database: Database;
  private readonly maxBytes: number;
  private readonly login: string;
  private readonly isOffline: boolean;
  private readonly hasUnknownLogins: boolean;
  private readonly writer: CacheWriter;
  private thread: CacheThread | undefined;
  private storedBytes = 0;

  /** Gives nothing if the options want no cache. */
  static open(client: HttpClient, options: CacheOptions): PageCache | undefined {
    const { state, cache = true } = options;
    const file = state !== undefined && cache ? path.join(state, 'cache.sqlite') : undefined;
    if (options.offline && !(file && fs.existsSync(file))) {
      throw new UsageError(
        `\`offline\` needs the cache of an earlier run, ${file ? `in ${state}` : 'in the folder of `state`'}`,
      );
    }
    return file === undefined ? undefined : new PageCache(file, client, options);
  }

  private constructor(file: string, client: HttpClient, options: CacheOptions) {
    this.maxBytes = options.maxCacheBytes ?? DEFAULT_MAX_CACHE_BYTES;
    this.file = file;
    this.login = client.loginDigest || GUEST;
    this.isOffline = options.offline === true;
    this.step = (this.isOffline ? offline : revalidate)(this, client);
    this.database = openStateFile(file, CACHE_FORMAT);
    this.writer = new CacheWriter(this.database, { file, maxBytes: this.maxBytes });
    this.hasUnknownLogins = this.get(`SELECT 1 FROM answers WHERE key GLOB '${UNKNOWN} *'`) !== undefined;
  }

  entry(key: string): CacheEntry | undefined {
    const row = this.find(key);
    if (!row?.isValid) return undefined;
    const entry = JSON.parse(row.head);
    if (this.isOffline || !row.key.startsWith(UNKNOWN)) return entry;
    // A date would not show whose page it is. An ETag does, as far as the server tells a member's page from a guest's.
    return (
      entry.headers && {
        ...entry,
        headers: { ...entry.headers, 'last-modified': undefined, ...(this.login !== GUEST && { etag: undefined }) },
      }
    );
  }

  packedBody(key: string): Buffer | undefined {
    const id = this.find(key)?.id;
    if (!this.isOffline && id !== undefined) this.write({ kind: 'use', id });
    return this.get<{ brotli: Buffer }>('SELECT CAST(brotli AS BLOB) AS brotli FROM bodies WHERE id = ?', [id])?.brotli;
  }

  put(fingerprint: string, entry: CacheEntry, body: Buffer, isPacked = false): void {
    if (!isPacked && originalOf(body)) return void this.put(fingerprint, ...packedAnswer(entry, body), true);
    const replaces = this.hasUnknownLogins ? `${UNKNOWN} ${fingerprint}` : undefined;
    this.write({ kind: 'put', key: `${this.login} ${fingerprint}`, replaces, entry, body, isPacked });
    this.storedBytes += ANSWER_BYTES + body.length;
    if (!this.thread && this.storedBytes > THREAD_BYTES && HAS_SPARE_CORE)
      this.thread = new CacheThread({ file: this.file, maxBytes: this.maxBytes });
  }

  /** Makes all that was put outlive the process, or throws why it could not be written. */
  flush(): void {
    this.thread?.flush();
  }

  /** Drops what no run has used for 30 days, and what a lowered size leaves out. Its room in the file is used again. */
  prune(): void {
    if (!this.isOffline) this.write({ kind: 'prune' });
    this.flush();
  }

  async close(): Promise<void> {
    this.database.close();
    await this.thread?.close();
  }

  private write(write: CacheWrite): void {
    if (this.thread?.isReady) this.thread.send(write);
    else this.writer.commit([write]);
  }

  private find(fingerprint: string) {
    const under = (login: string) =>
      this.get<{ id: number; key: string; head: string; isValid: number }>(
        `SELECT id, key, CAST(head AS TEXT) AS head, json_valid(head) AND head LIKE '{%' AS isValid FROM answers WHERE key = ?`,
        [`${login} ${fingerprint}`],
      );
    return under(this.login) ?? (this.hasUnknownLogins ? under(UNKNOWN) : undefined);
  }

  private get<Row>(sql: string, values?: (string | number | undefined)[]): Row | undefined {
    return explained(this.file, () => this.database.get<Row>(sql, values));
  }
}
