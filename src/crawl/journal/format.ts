import type { Database } from '../../base/sqlite.ts';
import type { FileFormat } from '../../base/state-file.ts';
import { urlIdentity } from '../../base/url-identity.ts';

/** Unlike the other tables, this one outlasts a run. */
const BASELINES = 'CREATE TABLE baselines (job TEXT PRIMARY KEY, saved INTEGER NOT NULL, value TEXT NOT NULL)';

/** Times are milliseconds since 1970. An entry is a request. `entry`, `entries`, `result` and `value` are JSON. */
export const JOURNAL_FORMAT: FileFormat = {
  pragmas: 'PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000',
  schema: `
    -- Every entry ever found, at the least depth known. Its id is that of its rows in queue and links.
    -- One that only redirects have led to is also here as "unlinked KEY".
    CREATE TABLE seen (key TEXT PRIMARY KEY, id INTEGER, depth INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE sites (name TEXT PRIMARY KEY) WITHOUT ROWID;

    -- due is NULL while a worker holds the entry, or while it is a page beyond the limit and files are still fetched.
    CREATE TABLE queue (
      id INTEGER PRIMARY KEY, host TEXT NOT NULL, due INTEGER, failures INTEGER NOT NULL DEFAULT 0,
      depth INTEGER NOT NULL, entry TEXT NOT NULL
    );
    CREATE INDEX queue_by_host ON queue (host, due);

    -- due is when the host can next give a task: 0 if it never has, NULL if it has no entry or no free slot.
    -- reservedUntil comes from handing out lastTask, and is taken back if that made no request.
    CREATE TABLE hosts (
      name TEXT PRIMARY KEY, due INTEGER, active INTEGER NOT NULL DEFAULT 0,
      reservedUntil INTEGER NOT NULL DEFAULT 0, lastTask INTEGER, pausedUntil INTEGER NOT NULL DEFAULT 0,
      crawlDelay INTEGER NOT NULL DEFAULT 0, failures INTEGER NOT NULL DEFAULT 0, failingSince INTEGER, givenUp TEXT
    ) WITHOUT ROWID;
    CREATE INDEX hosts_by_due ON hosts (due) WHERE due IS NOT NULL;

    -- A failed page keeps its task's id and entry, to be tried again. So does a redirect, with its target's key as leadsTo.
    CREATE TABLE results (
      position INTEGER PRIMARY KEY, outcome TEXT NOT NULL, result TEXT NOT NULL, id INTEGER, entry TEXT
    );
    CREATE TABLE links (id INTEGER PRIMARY KEY, depth INTEGER NOT NULL, entries TEXT NOT NULL);
    CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    ${BASELINES}`,
  migrations: [toFingerprints],
};

export const TABLES = ['seen', 'sites', 'queue', 'hosts', 'results', 'links', 'notes'];

/** The first format knew a request by its URL as written. A key's URL ends at a space or a line feed. */
function toFingerprints(database: Database): void {
  database.exec(BASELINES);
  for (const [table, columns] of [
    ['seen', 'id, depth'],
    ['notes', 'value'],
  ]) {
    const next = `SELECT key FROM ${table} WHERE key > ? AND key GLOB '*[?;(]*' ORDER BY key LIMIT 1`;
    for (let row = database.get<{ key: string }>(next, ['']); row; row = database.get(next, [row.key])) {
      const copy = `INSERT OR IGNORE INTO ${table} SELECT ?, ${columns} FROM ${table} WHERE key = ?`;
      database.run(copy, [withIdentity(row.key), row.key]);
    }
  }
}

export const withIdentity = (key: string) =>
  key.replace(/^((?:redirect|replaced) )?(https?:\S+)/, (_, kind = '', url) => kind + urlIdentity(url));
