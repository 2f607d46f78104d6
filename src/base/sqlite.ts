import path from 'node:path';
import type Libsql from 'libsql';
import { requireInstalled } from './installed.ts';
import { lazy } from './lazy.ts';

const libsql = lazy(() => requireInstalled<typeof Libsql>('libsql'));

export const IN_MEMORY = ':memory:';

export type SqlValue = string | number | bigint | boolean | Uint8Array | null | undefined;

/**
 * A SQLite file, with libsql's traps closed: binding a boolean, `undefined` or a lone buffer would abort the process,
 * and each prepared statement holds native memory. libsql stores a text with a NUL whole but reads it back cut, so
 * select such a column as `CAST(name AS BLOB)`. Blobs are read as buffers.
 */
export class Database {
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(file: string) {
    const Connection = libsql();
    try {
      // libsql takes a name such as `file:x` for a URL.
      this.connection = new Connection(file === IN_MEMORY ? file : path.resolve(file));
    } catch (cause) {
      // Its own error has no code, and says no more.
      const message = 'it cannot be opened; check that it is a file, and that you may write to it and its folder';
      throw Object.assign(new Error(message, { cause }), { code: 'SQLITE_CANTOPEN' });
    }
  }

  /** Runs statements that have no parameters. */
  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Runs one statement, and tells how many rows it changed. */
  run(sql: string, values: readonly SqlValue[] = []): number {
    return this.prepare(sql).run(values.map(bindable)).changes;
  }

  all<Row>(sql: string, values: readonly SqlValue[] = []): Row[] {
    const rows = this.prepare(sql).all(values.map(bindable)) as Record<string, unknown>[];
    for (const row of rows) {
      for (const name in row) if (row[name] instanceof ArrayBuffer) row[name] = Buffer.from(row[name]);
    }
    return rows as Row[];
  }

  get<Row>(sql: string, values: readonly SqlValue[] = []): Row | undefined {
    // Unlike `all`, this leaves no native memory for the garbage collector to free.
    const found = this.prepare(sql).get(values.map(bindable)) as Record<string, unknown> | undefined;
    if (!found) return undefined;
    const { _metadata, ...row } = found;
    return row as Row;
  }

  /** Commits all that `work` does, or none of it. */
  transaction<Result>(work: () => Result): Result {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /** SQLite has already done so after some errors, such as a full disk. */
  rollBack(): void {
    if (this.connection.inTransaction) this.exec('ROLLBACK');
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }

  private prepare(sql: string): Libsql.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/** A table's or column's name, fit to stand in a statement. */
export function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function bindable(value: SqlValue): Exclude<SqlValue, boolean | undefined> {
  if (typeof value === 'boolean') return value ? 1n : 0n;
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);
  return value ?? null;
}
