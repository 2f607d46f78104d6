// What the journal and the cache have in common: a SQLite file with a format version, and failures put into words.
import fs from 'node:fs';
import path from 'node:path';
import { OutputError, TagsiftError, UsageError } from './errors.ts';
import { ignoreInGit, makePrivateFolder } from './private-files.ts';
import { Database, IN_MEMORY } from './sqlite.ts';
import { describeError, errorCode } from './system-error.ts';

export interface FileFormat {
  /** Of the current version. */
  schema: string;
  /** Settings that must precede the first table. */
  pragmas: string;
  /** The first takes a file from version 1 to 2, and so on. The current version is the one after the last. */
  migrations: ((database: Database) => void)[];
}

const OWNER_ONLY = 0o600;

export function openStateFile(file: string, { schema, pragmas, migrations }: FileFormat): Database {
  const version = migrations.length + 1;
  return explained(file, () => {
    if (file !== IN_MEMORY) makePrivate(file);
    const database = new Database(file);
    try {
      // In this mode a power cut may lose the last commits, but never part of one.
      database.exec(`PRAGMA busy_timeout = 5000; ${pragmas}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`);
      database.transaction(() => {
        const found = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
        if (found === version) return;
        if (found > version) {
          throw new UsageError(
            `${file} has format ${found}, and this tagsift reads formats up to ${version}; delete it or name another \`state\``,
          );
        }
        if (found === 0) database.exec(schema);
        else for (const migrate of migrations.slice(found - 1)) migrate(database);
        database.exec(`PRAGMA user_version = ${version}`);
      });
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}

/** Keeps other processes out of a folder until the result is called. The system frees the lock of one that is killed. */
export function lockFolder(folder: string): () => void {
  const file = path.join(folder, 'lock');
  return explained(file, () => {
    makePrivate(file);
    // A connection with prepared statements stays open until they are collected, so the lock has one of its own.
    const lock = new Database(file);
    try {
      lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    } catch (error) {
      lock.close();
      if (errorCode(error) !== 'SQLITE_BUSY') throw error;
      throw new UsageError(`another crawl is using ${folder}; wait for it to end, or name another \`state\``);
    }
    return () => lock.close();
  });
}

/** Runs `work`, and gives a failure of the disk or the database as an `OutputError`. */
export function explained<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    const code = errorCode(cause);
    if (cause instanceof TagsiftError || code === undefined || code.startsWith('ERR_')) throw cause;
    throw new OutputError(`cannot write ${file}: ${inWords(code, cause)}`, { cause });
  }
}

function inWords(code: string, cause: unknown): string {
  const resume = 'make room and run the same command to resume';
  if (code === 'SQLITE_FULL' || code === 'ENOSPC') return `the disk is full; ${resume}`;
  if (code.startsWith('SQLITE_IOERR')) return `the disk is full, over a quota or failing; ${resume}`;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return 'the file is damaged; delete it to start anew';
  return code === 'EEXIST' ? 'its folder is a file' : describeError(cause);
}

/** Pages fetched with a login are for their owner alone. The folder may be one that the user shares or commits. */
function makePrivate(file: string): void {
  const folder = path.dirname(file);
  const names = ['', '-wal', '-shm'].map((ending) => path.basename(file) + ending);
  makePrivateFolder(folder);
  ignoreInGit(folder, names);
  // Closing a file that SQLite has open would drop its locks. It gives its further files the mode of the first.
  if (!fs.existsSync(file)) fs.writeFileSync(file, '', { flag: 'a', mode: OWNER_ONLY });
  for (const name of names) {
    const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    if (stats?.isFile() && stats.uid === process.getuid?.()) fs.chmodSync(path.join(folder, name), OWNER_ONLY);
  }
}
