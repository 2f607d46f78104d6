import { hash } from 'node:crypto';
import path from 'node:path';
import { Database } from '../../base/sqlite.ts';
import { explained } from '../../base/state-file.ts';
import { ScratchFolder } from '../../export/scratch.ts';
import type { DuplicateKind, SeenKeys } from '../../recipe/key.ts';
import type { Fields } from '../../recipe/plan.ts';

/** A run with fewer keys never opens a file. */
const KEYS_IN_MEMORY = 20_000;
const DIGEST_LENGTH = 22;
/** Shorter keys are stored as they are: ids that come in order then lie close together on disk. */
const LONGEST_PLAIN_KEY = 100;

export const digestOf = (text: string) => hash('sha256', text, 'base64url').slice(0, DIGEST_LENGTH);
export const shortened = (key: string) => (key.length > LONGEST_PLAIN_KEY ? digestOf(key) : key);

/** Holds the latest keys in memory and the others in a temporary file, each with a digest of its record. */
export class SeenKeysOnDisk implements SeenKeys {
  private readonly recent = new Map<string, string>();
  private readonly scratch = new ScratchFolder(undefined);
  private database: Database | undefined;

  prefetch(keys: string[]): void {
    if (this.recent.size >= KEYS_IN_MEMORY) this.spill();
    if (!this.database || keys.length === 0) return;
    const row = this.query((database) =>
      database.get<{ found: string }>(
        `SELECT json_group_array(json_array(seen.key, digest)) AS found
         FROM json_each(?) AS wanted CROSS JOIN seen ON seen.key = wanted.value`,
        [JSON.stringify(keys.map(shortened))],
      ),
    );
    for (const [key, digest] of JSON.parse(row?.found ?? '[]')) this.recent.set(key, digest);
  }

  see(key: string, record: Fields): DuplicateKind {
    const short = shortened(key);
    const digest = digestOf(JSON.stringify(record));
    const first = this.recent.get(short);
    if (first !== undefined) return first === digest ? 'copy' : 'variant';
    this.recent.set(short, digest);
    return 'first';
  }

  close(): void {
    this.database?.close();
    this.scratch.remove();
  }

  private spill(): void {
    this.query((database) =>
      database.run('INSERT OR IGNORE INTO seen SELECT value ->> 0, value ->> 1 FROM json_each(?) ORDER BY 1', [
        JSON.stringify([...this.recent]),
      ]),
    );
    this.recent.clear();
  }

  private query<Result>(work: (database: Database) => Result): Result {
    const file = path.join(this.scratch.path, 'keys.sqlite');
    return explained(file, () => {
      if (!this.database) {
        this.database = new Database(file);
        this.database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE;
          PRAGMA cache_size = -8000; CREATE TABLE seen (key TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID`);
      }
      return work(this.database);
    });
  }
}
