import { Database, IN_MEMORY } from '../../base/sqlite.ts';
import { explained } from '../state-file.ts';

const NAME = "the temporary list of the seeds' hosts";

/** A set of origins. SQLite moves it to a nameless file when it grows, so a million take no more memory than one. */
export class Origins {
  private readonly database = new Database(IN_MEMORY);
  private last = { origin: '', isHere: false };

  constructor() {
    this.database.exec(`PRAGMA temp_store = FILE;
      CREATE TEMP TABLE origins (host TEXT, origin TEXT, PRIMARY KEY (host, origin)) WITHOUT ROWID`);
  }

  add(origins: Iterable<string>): void {
    const rows = JSON.stringify(Array.from(origins, (origin) => [hostnameOf(origin), origin]));
    explained(NAME, () =>
      this.database.run('INSERT OR IGNORE INTO origins SELECT value ->> 0, value ->> 1 FROM json_each(?)', [rows]),
    );
  }

  readonly has = (origin: string): boolean => {
    if (origin !== this.last.origin) {
      const row = this.database.get('SELECT 1 FROM origins WHERE host = ? AND origin = ?', [
        hostnameOf(origin),
        origin,
      ]);
      this.last = { origin, isHere: row !== undefined };
    }
    return this.last.isHere;
  };

  /** With any scheme and port. The name is without brackets or a final dot. */
  readonly hasHost = (name: string): boolean =>
    this.database.get('SELECT 1 FROM origins WHERE host = ?', [name]) !== undefined;

  list(): string[] {
    return this.database.all<{ origin: string }>('SELECT origin FROM origins').map(({ origin }) => origin);
  }
}

const hostnameOf = (origin: string) => origin.replace(/^https?:\/\/\[?|[\].]?(?::\d+)?$/g, '');
