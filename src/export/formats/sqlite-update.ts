// Brings the table of a finished draft into a database that is there already, through SQLite's own locks and journal.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../../base/errors.ts';
import type { Database } from '../../base/sqlite.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import type { ExportOptions } from '../options.ts';
import type { InPlaceUpdate } from '../write-file.ts';
import { columnNames } from './sqlite.ts';
import { AttachedFiles } from './sqlite-files.ts';
import { upsertRows } from './sqlite-upsert.ts';

const LOCK_TIMEOUT_MS = 20_000;
const RETRY_MS = 50;

type Warn = (message: string) => void;

interface SchemaEntry {
  type: 'table' | 'view' | 'index' | 'trigger';
  name: string;
  sql: string;
}

/** `fields` gives the records' fields, once all have been seen. */
export function tableUpdate(options: ExportOptions, fields: () => readonly string[], warn: Warn): InPlaceUpdate {
  const lockTimeout = options.lockTimeout ?? LOCK_TIMEOUT_MS;
  const key = options.upsert ? checkedKey(options) : undefined;
  return {
    isRequired: key !== undefined,
    check: checkDatabase,
    async apply(draft, file, isPartial) {
      const keyColumns = key && !isPartial ? columnsOfKey(key, fields()) : undefined;
      // The journal of a deleted database would be played into a file that takes its name.
      if (!keyColumns && !['', '-wal', '-journal'].some((suffix) => fs.existsSync(file + suffix))) return false;
      await whenUnlocked(lockTimeout, () =>
        inTransaction(draft, file, (database) => {
          if (!keyColumns) return replaceTable(database, warn);
          const [table] = entriesOf(database, 'draft');
          if (!table) return;
          if (entriesOf(database, 'target').length === 0) create(database, table);
          upsertRows(database, keyColumns, warn);
        }),
      );
      return true;
    },
  };
}

function checkedKey({ key = [], columns }: ExportOptions): string[] {
  const names = [key].flat();
  if (names.length === 0 || names.some((name) => typeof name !== 'string')) {
    throw new UsageError('`upsert` needs `key`: the name of the field that identifies a record, or a list of names');
  }
  if (columns) columnsOfKey(names, columns);
  return names;
}

function columnsOfKey(key: string[], fields: readonly string[]): string[] {
  const missing = key.find((name) => !fields.includes(name));
  if (missing !== undefined && fields.length > 0) {
    throw new UsageError(`the key "${missing}" is not among the records' fields: ${fields.join(', ')}`);
  }
  const columns = columnNames(fields);
  return key.map((name) => columns[fields.indexOf(name)]);
}

/** SQLite is asked, as closing the file after a look at its header would release this process's locks on it. */
function checkDatabase(file: string): void {
  const database = new AttachedFiles();
  try {
    database.attach(file, 'target');
    entriesOf(database, 'target');
  } catch (cause) {
    if (errorCode(cause) === 'SQLITE_NOTADB') {
      throw new Error('it is not a SQLite database; remove it, or name another file', { cause });
    }
    if (!isLocked(cause)) throw cause;
  } finally {
    database.close();
  }
}

function isLocked(error: unknown): boolean {
  return errorCode(error)?.startsWith('SQLITE_BUSY') ?? false;
}

/** SQLite's own waiting would hold up signals, and any code of this process that has the lock. */
async function whenUnlocked(timeout: number, work: () => void): Promise<void> {
  for (const start = performance.now(); ; await sleep(RETRY_MS)) {
    try {
      return work();
    } catch (cause) {
      if (!isLocked(cause)) throw cause;
      if (performance.now() - start < timeout) continue;
      throw new Error(`another program has kept it locked for ${timeout / 1000} s`, { cause });
    }
  }
}

function inTransaction(draft: string, file: string, work: (database: Database) => void): void {
  const database = new AttachedFiles();
  try {
    database.attach(file, 'target');
    database.attach(draft, 'draft');
    // With every lock taken first, no work is done twice.
    database.exec('BEGIN EXCLUSIVE');
    work(database);
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}

/** The table `records`, then its indexes and triggers. */
function entriesOf(database: Database, schema: string): SchemaEntry[] {
  const entries = database.all<SchemaEntry>(
    `SELECT type, name, sql FROM ${schema}.sqlite_schema
     WHERE tbl_name = 'records' COLLATE NOCASE AND sql IS NOT NULL ORDER BY type <> 'table', rowid`,
  );
  if (entries.some(({ type }) => type === 'view')) throw new Error('it has a view called records; rename that');
  return entries;
}

/** SQLite stores each statement with these first words, and without a schema's name. */
function create(database: Database, { sql }: SchemaEntry): void {
  database.exec(sql.replace(/^CREATE (?:UNIQUE |VIRTUAL )?\w+ /, '$&target.'));
}

function replaceTable(database: Database, warn: Warn): void {
  const [oldTable, ...additions] = entriesOf(database, 'target');
  const [newTable] = entriesOf(database, 'draft');
  if (oldTable) database.exec('DROP TABLE target.records');
  // With no records and no columns, the old table is left empty for the views that read it.
  if (newTable ?? oldTable) create(database, newTable ?? oldTable);
  if (newTable) database.exec('INSERT INTO target.records SELECT * FROM draft.records');
  for (const entry of additions) {
    try {
      create(database, entry);
    } catch (cause) {
      const reason = describeError(cause);
      if (!reason.includes('no such column')) {
        throw new Error(`the records do not fit its ${entry.type} ${entry.name} (${reason})`, { cause });
      }
      warn(`the ${entry.type} ${entry.name} was dropped (${reason}); it was: ${entry.sql}`);
    }
  }
}
