import type { Database } from '../../base/sqlite.ts';
import { explained } from '../../base/state-file.ts';
import type { CacheEntry } from '../steps/cache.ts';
import { packedAnswer } from './format.ts';

export interface CacheFile {
  file: string;
  maxBytes: number;
}

/** A change to the cache. It is plain data, so that another thread can make it. */
export type CacheWrite =
  | { kind: 'put'; key: string; replaces?: string; entry: CacheEntry; body: Uint8Array; isPacked: boolean }
  | { kind: 'use'; id: number }
  | { kind: 'prune' };

const KEPT_UNUSED_MS = 30 * 24 * 3600 * 1000;

/** Makes all changes to a cache file, and keeps it within its size. */
export class CacheWriter {
  private readonly database: Database;
  private readonly cache: CacheFile;
  private bytes = Number.NaN;

  constructor(database: Database, cache: CacheFile) {
    this.database = database;
    this.cache = cache;
  }

  /** All of them, or none. */
  commit(writes: CacheWrite[]): void {
    const { database } = this;
    const writeAll = () => {
      // Not sooner, as another writer may have been at work since this one was made.
      if (Number.isNaN(this.bytes))
        this.bytes = database.get<{ size: number }>('SELECT total(size) AS size FROM answers')?.size ?? 0;
      for (const write of writes) {
        if (write.kind === 'put') this.put(write);
        else if (write.kind === 'use') database.run('UPDATE answers SET used = ? WHERE id = ?', [Date.now(), write.id]);
        else this.prune();
      }
    };
    explained(this.cache.file, () => database.transaction(writeAll));
  }

  private put({ key, replaces, entry, body, isPacked }: CacheWrite & { kind: 'put' }): void {
    const [stored, packed] = isPacked ? [entry, body] : packedAnswer(entry, body);
    const head = JSON.stringify(stored);
    const size = key.length + head.length + packed.length;
    this.drop('key = ?', key);
    if (replaces !== undefined) this.drop('key = ?', replaces);
    if (size > this.cache.maxBytes) return;
    this.makeRoom(size);
    this.database.run('INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)', [key, Date.now(), size, head]);
    if (packed.length > 0) this.database.run('INSERT INTO bodies VALUES (last_insert_rowid(), ?)', [packed]);
    this.bytes += size;
  }

  private prune(): void {
    while (this.drop('id = (SELECT id FROM answers WHERE used < ? LIMIT 1)', Date.now() - KEPT_UNUSED_MS));
    this.makeRoom(0);
  }

  private makeRoom(size: number): void {
    while (
      this.bytes + size > this.cache.maxBytes &&
      this.drop('id = (SELECT id FROM answers ORDER BY used LIMIT ?)', 1)
    );
  }

  /** Drops the one answer that meets the condition, and tells whether there was one. */
  private drop(condition: string, value: string | number): boolean {
    const row = this.database.get<{ size: number }>(`DELETE FROM answers WHERE ${condition} RETURNING size`, [value]);
    this.bytes -= row?.size ?? 0;
    return row !== undefined;
  }
}
