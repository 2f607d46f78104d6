// What the journal and the cache have in common: a SQLite file with a format version, and failures put into words.
import fs from 'node:fs';
import path from 'node:path';
import { OutputError, TagsiftError, UsageError } from '../base/errors.ts';
import { Database, IN_MEMORY } from '../base/sqlite.ts';
import { describeError, errorCode } from '../base/system-error.ts';

export interface FileFormat {
  version: number;
  schema: string;
  /** Settings that must precede the first table. */
  pragmas: string;
}

export function openStateFile(file: string, { version, schema, pragmas }: FileFormat): Database {
  return explained(file, () => {
    if (file !== IN_MEMORY) makeFolder(path.dirname(file));
    const database = new Database(file);
    try {
      // In this mode a power cut may lose the last commits, but never part of one.
      database.exec(`PRAGMA busy_timeout = 5000; ${pragmas}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`);
      database.transaction(() => {
        const found = database.get<{ user_version: number }>('PRAGMA user_version')?.user_version;
        if (found === 0) database.exec(`${schema}; PRAGMA user_version = ${version}`);
        else if (found !== version) {
          throw new UsageError(
            `${file} has format ${found}, and this tagsift reads format ${version}; delete it or name another --state`,
          );
        }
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
    makeFolder(folder);
    // A connection with prepared statements stays open until they are collected, so the lock has one of its own.
    const lock = new Database(file);
    try {
      lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    } catch (error) {
      lock.close();
      if (errorCode(error) !== 'SQLITE_BUSY') throw error;
      throw new UsageError(`another crawl is using ${folder}; wait for it to end, or name another --state`);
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

/** Pages fetched with a login are for their owner alone. */
function makeFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}
