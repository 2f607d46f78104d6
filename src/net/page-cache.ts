import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Database } from '../base/sqlite.ts';
import { explained, type FileFormat, openStateFile } from '../base/state-file.ts';
import { urlIdentity } from '../base/url-identity.ts';
import type { HttpClient } from './client.ts';
import type { Step } from './fetcher.ts';
import { type CacheOptions, DEFAULT_MAX_CACHE_BYTES } from './options.ts';
import { type CacheEntry, type CacheStore, offline, revalidate } from './steps/cache.ts';

/** In a key, in the place of a login's digest. The first format did not record who had fetched a page. */
const GUEST = 'guest';
const UNKNOWN = 'unknown';

/** A key is a login, a space and a fingerprint. Bodies have a table of their own, so that noting a use does not write them again. */
const CACHE_FORMAT: FileFormat = {
  pragmas: 'PRAGMA page_size = 8192; PRAGMA cache_size = -4000; PRAGMA wal_autocheckpoint = 4000',
  schema: `
    CREATE TABLE answers (
      id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used INTEGER NOT NULL, size INTEGER NOT NULL, head TEXT NOT NULL
    );
    CREATE INDEX answers_by_use ON answers (used);
    CREATE TABLE bodies (id INTEGER PRIMARY KEY, brotli BLOB NOT NULL);
    CREATE TRIGGER drop_body AFTER DELETE ON answers BEGIN DELETE FROM bodies WHERE id = old.id; END`,
  migrations: [
    (database) => {
      database.exec('ALTER TABLE answers RENAME COLUMN url TO key');
      // Of URLs that are now one, a page outranks a redirect to it, and the others are left to be pruned.
      const next = `SELECT id, key FROM answers WHERE id > ? AND (id IN (SELECT id FROM bodies)) = ? ORDER BY id LIMIT 1`;
      for (const hasBody of [true, false]) {
        const after = (id: number) => database.get<{ id: number; key: string }>(next, [id, hasBody]);
        for (let row = after(0); row; row = after(row.id)) {
          database.run('UPDATE OR IGNORE answers SET key = ? WHERE id = ?', [
            `${UNKNOWN} ${urlIdentity(row.key)}`,
            row.id,
          ]);
        }
      }
    },
  ],
};

const KEPT_UNUSED_MS = 30 * 24 * 3600 * 1000;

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
  private bytes = 0;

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
    this.bytes = this.get<{ size: number }>('SELECT total(size) AS size FROM answers')?.size ?? 0;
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
    if (!this.isOffline)
      explained(this.file, () => this.database.run('UPDATE answers SET used = ? WHERE id = ?', [Date.now(), id]));
    return this.get<{ brotli: Buffer }>('SELECT CAST(brotli AS BLOB) AS brotli FROM bodies WHERE id = ?', [id])?.brotli;
  }

  /** Commits at once, so that the journal never has a page that the cache lacks. */
  put(fingerprint: string, entry: CacheEntry, packed: Buffer): void {
    const { database } = this;
    const key = `${this.login} ${fingerprint}`;
    const head = JSON.stringify(entry);
    const size = key.length + head.length + packed.length;
    this.change(() => {
      this.drop('key = ?', key);
      if (this.hasUnknownLogins) this.drop('key = ?', `${UNKNOWN} ${fingerprint}`);
      if (size > this.maxBytes) return;
      this.makeRoom(size);
      database.run('INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)', [key, Date.now(), size, head]);
      if (packed.length > 0) database.run('INSERT INTO bodies VALUES (last_insert_rowid(), ?)', [packed]);
      this.bytes += size;
    });
  }

  /** Drops what no run has used for 30 days, and what a lowered size leaves out. Its room in the file is used again. */
  prune(): void {
    if (this.isOffline) return;
    this.change(() => {
      while (this.drop('id = (SELECT id FROM answers WHERE used < ? LIMIT 1)', Date.now() - KEPT_UNUSED_MS));
      this.makeRoom(0);
    });
  }

  close(): void {
    this.database.close();
  }

  private find(fingerprint: string) {
    const under = (login: string) =>
      this.get<{ id: number; key: string; head: string; isValid: number }>(
        `SELECT id, key, CAST(head AS TEXT) AS head, json_valid(head) AND head LIKE '{%' AS isValid FROM answers WHERE key = ?`,
        [`${login} ${fingerprint}`],
      );
    return under(this.login) ?? (this.hasUnknownLogins ? under(UNKNOWN) : undefined);
  }

  private makeRoom(size: number): void {
    while (this.bytes + size > this.maxBytes && this.drop('id = (SELECT id FROM answers ORDER BY used LIMIT ?)', 1));
  }

  /** Drops the one answer that meets the condition, and tells whether there was one. */
  private drop(condition: string, value: string | number): boolean {
    const row = this.database.get<{ size: number }>(`DELETE FROM answers WHERE ${condition} RETURNING size`, [value]);
    this.bytes -= row?.size ?? 0;
    return row !== undefined;
  }

  private get<Row>(sql: string, values?: (string | number | undefined)[]): Row | undefined {
    return explained(this.file, () => this.database.get<Row>(sql, values));
  }

  private change(work: () => void): void {
    explained(this.file, () => this.database.transaction(work));
  }
}
