import path from 'node:path';
import zlib from 'node:zlib';
import { checkedLimit } from '../base/limits.ts';
import type { Database } from '../base/sqlite.ts';
import { FetchError, type FetchFailure } from '../net/fetch-error.ts';
import { type HttpRequest, type HttpResponse, headerValue, type ResponseHeaders } from '../net/messages.ts';
import { DEFAULT_MAX_CACHE_BYTES } from './settings.ts';
import { explained, type FileFormat, openStateFile } from './state-file.ts';
import type { Fetch } from './visitor.ts';

/** Bodies have a table of their own, so that noting a use does not write them again. */
const CACHE_FORMAT: FileFormat = {
  version: 1,
  pragmas: 'PRAGMA page_size = 8192; PRAGMA cache_size = -4000; PRAGMA wal_autocheckpoint = 4000',
  schema: `
    CREATE TABLE answers (
      id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, used INTEGER NOT NULL, size INTEGER NOT NULL, head TEXT NOT NULL
    );
    CREATE INDEX answers_by_use ON answers (used);
    CREATE TABLE bodies (id INTEGER PRIMARY KEY, brotli BLOB NOT NULL);
    CREATE TRIGGER drop_body AFTER DELETE ON answers BEGIN DELETE FROM bodies WHERE id = old.id; END`,
};

const KEPT_UNUSED_MS = 30 * 24 * 3600 * 1000;
/** Other headers, such as Set-Cookie, may hold a secret. */
const KEPT_HEADERS = ['content-type', 'content-language', 'content-disposition', 'etag', 'last-modified'];
/** Brotli's lowest quality packs pages as tightly as gzip's, in half the time. */
const PACKING = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 0, [zlib.constants.BROTLI_PARAM_LGWIN]: 18 } };
const NO_BYTES = Buffer.alloc(0);

/** A response without its body, or a failure that will last, such as a 404. */
type Head = Pick<HttpResponse, 'status' | 'headers' | 'location'> | { failure: FetchFailure };
type Answer = { id: number; head: Head };

export interface CacheOptions {
  /** The size beyond which the answers used longest ago are dropped. Default: 2 GiB. */
  maxCacheBytes?: number;
}

/** The last answer to each GET, compressed in one SQLite file. */
export class PageCache {
  private readonly file: string;
  private readonly database: Database;
  private readonly maxBytes: number;
  private bytes: number;

  constructor(folder: string, { maxCacheBytes = DEFAULT_MAX_CACHE_BYTES }: CacheOptions = {}) {
    this.maxBytes = checkedLimit('maxCacheBytes', maxCacheBytes);
    this.file = path.join(folder, 'cache.sqlite');
    this.database = openStateFile(this.file, CACHE_FORMAT);
    this.bytes = this.use(
      () => this.database.get<{ size: number }>('SELECT total(size) AS size FROM answers')?.size ?? 0,
    );
  }

  /** Always asks the server, but lets it answer that the stored page is still right. */
  through(fetch: Fetch): Fetch {
    return async (url, request) => {
      if (!isWholeGet(request)) return fetch(url, request);
      const stored = this.find(url);
      const validators = stored && 'headers' in stored.head ? conditions(stored.head.headers) : undefined;
      let response: HttpResponse;
      try {
        response = await fetch(
          url,
          validators ? { ...request, headers: { ...request.headers, ...validators } } : request,
        );
      } catch (error) {
        if (error instanceof FetchError && isLasting(error)) {
          const { kind, reason, status } = error;
          this.put(url, { failure: { kind, reason, status } }, NO_BYTES);
        }
        throw error;
      }
      if (response.status === 304 && validators) return this.confirmed(url) ?? fetch(url, request);
      const { status, headers, location, body, stopped } = response;
      if (!stopped && status !== 304) this.put(url, { status, headers: kept(headers), location }, body);
      return response;
    };
  }

  /** Answers from the cache alone, failures and redirects included. */
  readonly offline: Fetch = async (url) => {
    const stored = this.find(url);
    if (!stored)
      throw new FetchError(url, { kind: 'not-cached', reason: 'not in the cache, and the crawl is offline' });
    return this.replay(url, stored);
  };

  /** Drops what no crawl has used for 30 days, and what a lowered size leaves out. Its room in the file is used again. */
  prune(): void {
    this.use(() =>
      this.database.transaction(() => {
        this.dropUsedBefore(Date.now() - KEPT_UNUSED_MS);
        this.makeRoom(0);
      }),
    );
  }

  close(): void {
    this.database.close();
  }

  private find(url: string): Answer | undefined {
    const row = this.use(() =>
      this.database.get<{ id: number; head: string }>('SELECT id, head FROM answers WHERE url = ?', [url]),
    );
    return row && { id: row.id, head: JSON.parse(row.head) };
  }

  /** The page may have been dropped while the server was asked. */
  private confirmed(url: string): HttpResponse | undefined {
    const stored = this.find(url);
    if (!stored) return undefined;
    this.use(() => this.database.run('UPDATE answers SET used = ? WHERE id = ?', [Date.now(), stored.id]));
    return this.replay(url, stored);
  }

  private replay(url: string, { id, head }: Answer): HttpResponse {
    if ('failure' in head) throw new FetchError(url, head.failure);
    const row = this.use(() => this.database.get<{ brotli: Buffer }>('SELECT brotli FROM bodies WHERE id = ?', [id]));
    const body = row ? zlib.brotliDecompressSync(row.brotli) : NO_BYTES;
    const { status, headers, location } = head;
    return { url, status, headers, contentType: headerValue(headers, 'content-type'), body, stopped: false, location };
  }

  /** Commits at once, so that the journal never has a page that the cache lacks. */
  private put(url: string, given: Head, body: Buffer): void {
    const { database } = this;
    const packed = body.length > 0 ? zlib.brotliCompressSync(body, PACKING) : NO_BYTES;
    const head = JSON.stringify(given);
    const size = url.length + head.length + packed.length;
    this.use(() =>
      database.transaction(() => {
        this.drop('url = ?', url);
        if (size > this.maxBytes) return;
        this.makeRoom(size);
        database.run('INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)', [url, Date.now(), size, head]);
        if (packed.length > 0) database.run('INSERT INTO bodies VALUES (last_insert_rowid(), ?)', [packed]);
        this.bytes += size;
      }),
    );
  }

  private makeRoom(size: number): void {
    while (this.bytes + size > this.maxBytes && this.drop('id = (SELECT id FROM answers ORDER BY used LIMIT ?)', 1));
  }

  private dropUsedBefore(time: number): void {
    while (this.drop('id = (SELECT id FROM answers WHERE used < ? LIMIT 1)', time));
  }

  /** Drops the one answer that meets the condition, and tells whether there was one. */
  private drop(condition: string, value: string | number): boolean {
    const row = this.database.get<{ size: number }>(`DELETE FROM answers WHERE ${condition} RETURNING size`, [value]);
    this.bytes -= row?.size ?? 0;
    return row !== undefined;
  }

  private use<Result>(work: () => Result): Result {
    return explained(this.file, work);
  }
}

const isWholeGet = ({ method = 'GET', read }: HttpRequest) => method === 'GET' && read !== 'nothing';
const isLasting = ({ kind, retryable }: FetchError) => !retryable && (kind === 'status' || kind === 'not-a-page');

function kept(headers: ResponseHeaders): ResponseHeaders {
  return Object.fromEntries(KEPT_HEADERS.map((name) => [name, headers[name]]));
}

function conditions(headers: ResponseHeaders): Record<string, string> | undefined {
  const etag = headerValue(headers, 'etag');
  const date = headerValue(headers, 'last-modified');
  if (!etag && !date) return undefined;
  return { ...(etag && { 'if-none-match': etag }), ...(date && { 'if-modified-since': date }) };
}
