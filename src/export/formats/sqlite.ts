import fs from 'node:fs';
import path from 'node:path';
import { OutputError } from '../../base/errors.ts';
import { type Database, quoteIdentifier, type SqlValue } from '../../base/sqlite.ts';
import { asciiLowerCase } from '../../base/strings.ts';
import { errorCode } from '../../base/system-error.ts';
import type { Chunks, ColumnType, ExportContext, RecordBatch } from '../exporter.ts';
import { fieldOf, typedValue } from '../values.ts';
import { AttachedFiles } from './sqlite-files.ts';

const MAX_COLUMNS = 2000;
/** Calls into libsql are dear, so each one inserts about this many values. */
const VALUES_PER_INSERT = 500;
/** Fewer, where they are long. */
const CHARACTERS_PER_INSERT = 4 * 1024 ** 2;
const SQL_TYPES: Record<ColumnType, string> = {
  text: 'TEXT',
  json: 'TEXT',
  integer: 'INTEGER',
  boolean: 'INTEGER',
  number: 'REAL',
};

/** A database with the one table `records`. SQLite needs a file to work in, which is then copied out. */
export async function* write(batches: AsyncIterable<RecordBatch>, context: ExportContext): Chunks {
  const width = context.columns.length;
  if (width > MAX_COLUMNS) {
    throw new OutputError(`SQLite holds ${MAX_COLUMNS} columns, and the records have ${width}; use another format`);
  }
  const file = path.join(context.scratchFolder(), 'records.sqlite');
  const database = new AttachedFiles();
  try {
    database.attach(file, 'draft');
    if (width > 0) await fillTable(database, batches, context);
  } catch (error) {
    if (!errorCode(error)?.startsWith('SQLITE_')) throw error;
    throw new OutputError(`cannot build the database in ${file}: ${(error as Error).message}`, { cause: error });
  } finally {
    database.close();
  }
  yield* fs.createReadStream(file);
}

async function fillTable(database: Database, batches: AsyncIterable<RecordBatch>, context: ExportContext) {
  const { survey } = context;
  const columns = columnNames(context.columns, context.warn).map(
    (name, at) => `${quoteIdentifier(name)} ${SQL_TYPES[survey[at].type]}`,
  );
  // An unfinished file is thrown away, so it needs no journal.
  database.exec(`PRAGMA draft.journal_mode = OFF; PRAGMA draft.synchronous = OFF`);
  database.exec(`BEGIN; CREATE TABLE draft.records (${columns})`);
  const insert = (rows: number) => `INSERT INTO records VALUES ${Array(rows).fill(`(${survey.map(() => '?')})`)}`;
  const longestRow = survey.reduce((sum, { longest }) => sum + longest, 0);
  const rowsPerInsert = Math.ceil(Math.min(VALUES_PER_INSERT / survey.length, CHARACTERS_PER_INSERT / longestRow));
  const fullInsert = insert(rowsPerInsert);
  let values: SqlValue[] = [];
  for await (const { records } of batches) {
    for (const record of records) {
      for (const { name, type } of survey) values.push(typedValue(fieldOf(record, name), type));
      if (values.length < rowsPerInsert * survey.length) continue;
      database.run(fullInsert, values);
      values = [];
    }
  }
  if (values.length > 0) database.run(insert(values.length / survey.length), values);
  database.exec('COMMIT');
}

/** SQLite takes names that differ only in case for the same, and cannot have a NUL in one. */
export function columnNames(columns: readonly string[], warn?: ExportContext['warn']): string[] {
  const wanted = new Set(columns.map(asciiLowerCase));
  const taken = new Set<string>();
  return columns.map((field) => {
    const stem = field.replace(/[\0\p{Cs}]/gu, '\ufffd');
    let name = stem;
    const clashes = (folded: string) => taken.has(folded) || (name !== field && wanted.has(folded));
    for (let suffix = 2; clashes(asciiLowerCase(name)); suffix++) name = `${stem}_${suffix}`;
    taken.add(asciiLowerCase(name));
    if (name !== field) warn?.(`the field ${JSON.stringify(field)} is the column ${JSON.stringify(name)} in SQLite`);
    return name;
  });
}
