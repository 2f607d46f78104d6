import { Database, IN_MEMORY } from '../../base/sqlite.ts';
import { explained } from '../../base/state-file.ts';

const NAME = "the temporary list of the seeds' hosts";

/**
 * Host names, without port, brackets or a final dot. SQLite moves them to a nameless file when they grow, so a million
 * take no more memory than one.
 */
export class HostSet {
  private readonly database = new Database(IN_MEMORY);

  constructor() {
    this.database.exec('PRAGMA temp_store = FILE; CREATE TEMP TABLE hosts (name TEXT PRIMARY KEY) WITHOUT ROWID');
  }

  add(origins: Iterable<string>): void {
    const names = Array.from(origins, (origin) => origin.replace(/^https?:\/\/\[?|[\].]?(?::\d+)?$/g, ''));
    explained(NAME, () =>
      this.database.run('INSERT OR IGNORE INTO hosts SELECT value FROM json_each(?)', [JSON.stringify(names)]),
    );
  }

  readonly has = (name: string): boolean =>
    this.database.get('SELECT 1 FROM hosts WHERE name = ?', [name]) !== undefined;
}
