import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { OutputError, UsageError } from '../../src/base/errors.ts';
import { Database } from '../../src/base/sqlite.ts';
import { exportRecords } from '../../src/export/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { readSqlite } from './read-back.js';

const OLD = "CREATE TABLE records (id INTEGER, name TEXT); INSERT INTO records VALUES (1, 'old'), (2, 'older');";
const OLD_ROWS = [
  [1, 'old'],
  [2, 'older'],
];
const NEW = [{ id: 1, name: 'new' }];
const rows = async (file, query) => (await readSqlite(file, query))?.values ?? [];
const partialOf = (file) => file.replace('.db', '.partial.db');

function databaseWith(sql) {
  const file = path.join(temporaryFolder(), 'out.db');
  const database = new Database(file);
  database.exec(sql);
  database.close();
  return file;
}

/** Another process with the file open. Gives a function that runs a statement there. */
function otherProgram(file) {
  const program = `const database = new (require('libsql'))(process.argv[1]);
    process.on('message', (sql) => process.send(/^SELECT/.test(sql) ? database.prepare(sql).raw().all() : [database.exec(sql)]));`;
  const child = spawn(process.execPath, ['-e', program, file], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  onTestFinished(() => child.kill());
  return async (sql) => {
    child.send(sql);
    return (await once(child, 'message'))[0];
  };
}

describe('replacing the table', () => {
  test('keeps other tables, views, indexes, triggers and the rows that refer to it', async () => {
    const file = databaseWith(`${OLD} PRAGMA user_version = 7;
      CREATE UNIQUE INDEX by_id ON records (id);
      CREATE TABLE notes (id REFERENCES records (id) ON DELETE CASCADE); INSERT INTO notes VALUES (1);
      CREATE TRIGGER tidy AFTER DELETE ON records BEGIN DELETE FROM notes; END;
      CREATE VIEW noted AS SELECT name FROM records JOIN notes USING (id)`);
    const { ino } = fs.statSync(file);
    expect((await exportRecords([{ ...NEW[0], more: 1.5 }], { file })).file).toBe(file);
    expect(await rows(file)).toEqual([[1, 'new', 1.5]]);
    expect(await rows(file, 'SELECT * FROM noted')).toEqual([['new']]);
    expect((await rows(file, 'SELECT name FROM sqlite_master ORDER BY 1')).join()).toBe(
      'by_id,noted,notes,records,tidy',
    );
    expect(await rows(file, 'PRAGMA user_version')).toEqual([[7]]);
    expect(fs.statSync(file).ino).toBe(ino);
    expect(fs.readdirSync(path.dirname(file))).toEqual(['out.db']);
  });

  test('with no records empties it', async () => {
    const file = databaseWith(OLD);
    await exportRecords([], { file });
    expect(await rows(file, 'SELECT count(name) FROM records')).toEqual([[0]]);
  });

  test('drops the index of a column that is gone, and says so', async () => {
    const file = databaseWith(`${OLD} CREATE INDEX by_name ON records (name)`);
    const onWarning = vi.fn();
    await exportRecords([{ id: 3 }], { file, onWarning });
    expect(await rows(file)).toEqual([[3]]);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining('CREATE INDEX by_name ON records (name)')]]);
  });

  test('is undone if the records break a unique index', async () => {
    const file = databaseWith(`${OLD} CREATE UNIQUE INDEX by_id ON records (id)`);
    await expect(exportRecords([...NEW, ...NEW], { file })).rejects.toThrow(/its index by_id.*out\.partial\.db/);
    expect(await rows(file)).toEqual(OLD_ROWS);
    expect(await rows(partialOf(file))).toHaveLength(2);
  });

  test.each([{}, { key: 'id', upsert: true }])('waits for the settlement, with %j', async (options) => {
    const file = databaseWith(OLD);
    const before = fs.readFileSync(file);
    await exportRecords(NEW, { ...options, file, settle: () => 'discard' });
    expect(fs.readdirSync(path.dirname(file))).toEqual(['out.db']);
    await exportRecords([{ id: 9 }], { ...options, file, settle: () => 'partial' });
    expect((await exportRecords(NEW, { ...options, file, settle: () => 'partial' })).file).toBe(partialOf(file));
    expect(await rows(partialOf(file))).toEqual([[1, 'new']]);
    expect(fs.readFileSync(file).equals(before)).toBe(true);
  });

  test('is seen by a program that has the database open in WAL mode', async () => {
    const file = databaseWith(OLD);
    const other = otherProgram(file);
    await other("PRAGMA journal_mode = WAL; CREATE TABLE mine (a); INSERT INTO mine VALUES ('logged'); BEGIN");
    expect(await other('SELECT * FROM records')).toEqual(OLD_ROWS);
    await exportRecords(NEW, { file });
    expect(await other('SELECT * FROM records')).toEqual(OLD_ROWS);
    await other("COMMIT; INSERT INTO mine VALUES ('later')");
    expect(await other('SELECT name, a FROM records, mine')).toEqual([
      ['new', 'logged'],
      ['new', 'later'],
    ]);
    expect(await other('SELECT * FROM pragma_integrity_check')).toEqual([['ok']]);
  });

  test('is not spoiled by the log of a deleted database', async () => {
    const source = databaseWith(OLD);
    await otherProgram(source)('PRAGMA journal_mode = WAL; CREATE TABLE mine (a); DROP TABLE records');
    const file = path.join(temporaryFolder(), 'out.db');
    fs.copyFileSync(`${source}-wal`, `${file}-wal`);
    await exportRecords(NEW, { file });
    expect(await otherProgram(file)('SELECT * FROM records')).toEqual([[1, 'new']]);
  });

  test.each(['BEGIN EXCLUSIVE', 'BEGIN IMMEDIATE', 'BEGIN; SELECT * FROM records'])('waits for %s', async (lock) => {
    const file = databaseWith(OLD);
    const other = otherProgram(file);
    await other(lock);
    const failure = await exportRecords(NEW, { file, lockTimeout: 0 }).catch((error) => error);
    expect(failure).toBeInstanceOf(OutputError);
    expect(failure.message).toMatch(/locked.*unchanged.*out\.partial\.db/);
    expect([await rows(file), await rows(partialOf(file))]).toEqual([OLD_ROWS, [[1, 'new']]]);
    const settle = () => void setTimeout(() => other('COMMIT'), 200) ?? 'replace';
    await exportRecords(NEW, { file, settle });
    expect(await rows(file)).toEqual([[1, 'new']]);
  });

  test('refuses a file that is no database, or a view, before a record is taken', async () => {
    const records = { [Symbol.iterator]: () => expect.unreachable() };
    const file = path.join(temporaryFolder({ 'out.db': 'my notes' }), 'out.db');
    await expect(exportRecords(records, { file })).rejects.toThrow('not a SQLite database');
    expect(fs.readFileSync(file, 'utf8')).toBe('my notes');
    await expect(exportRecords(records, { file: databaseWith('CREATE VIEW Records AS SELECT 1') })).rejects.toThrow(
      'view',
    );
  });

  test.runIf(process.platform === 'linux')('closes every file before it deletes one', async () => {
    const file = databaseWith(OLD);
    const folder = path.dirname(file);
    await exportRecords(NEW, { file, temporaryFolder: folder });
    const links = fs.readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`);
    const open = links
      .filter((link) => fs.lstatSync(link, { throwIfNoEntry: false }))
      .map((link) => fs.readlinkSync(link));
    expect(open.filter((name) => name.startsWith(folder))).toEqual([]);
  });
});

describe('upsert', () => {
  const upsert = (file, records, options) => exportRecords(records, { file, key: 'id', upsert: true, ...options });

  test("updates, adds and keeps rows, and leaves the user's columns", async () => {
    const file = databaseWith(`${OLD} ALTER TABLE records ADD note; UPDATE records SET note = 'mine'`);
    await upsert(file, [
      { id: 3, name: 'first' },
      { id: 1, name: null, rowid: 5 },
      { id: 3, name: 'last' },
    ]);
    await upsert(file, []);
    expect(await rows(file)).toEqual([
      [1, null, 'mine', 5],
      [2, 'older', 'mine', null],
      [3, 'last', null, null],
    ]);
  });

  test('starts a file, with a key of several fields of which some may be null', async () => {
    const file = path.join(temporaryFolder(), 'out.db');
    const options = { key: ['a', 'A'], onWarning: vi.fn() };
    await upsert(
      file,
      [
        { a: 'x', A: null, n: 1 },
        { a: 'x', A: '07', n: 2 },
      ],
      options,
    );
    await upsert(file, [{ a: 'x', A: 7, n: 3 }, { a: 'x', n: 4 }, { n: 5 }, { n: 6 }], options);
    expect((await rows(file)).join(' ')).toBe('x,,4 x,07,2 x,7,3 ,,5 ,,6');
    expect(options.onWarning).toHaveBeenLastCalledWith(expect.stringContaining('2 records with no value for the key'));
  });

  test('takes many rows in linear time', async () => {
    const file = path.join(temporaryFolder(), 'out.db');
    const from = (first) => Array.from({ length: 60_000 }, (_, at) => ({ id: `k${first + at}`, first }));
    await upsert(file, from(0));
    await upsert(file, from(20_000));
    expect((await rows(file, 'SELECT first, count(*) FROM records GROUP BY 1')).join(' ')).toBe('0,20000 20000,60000');
  });

  test('refuses what would alter or double the rows', async () => {
    const file = databaseWith(OLD);
    await expect(upsert(file, [{ id: '007' }])).rejects.toThrow('would alter the text "007"');
    await expect(upsert(file, [{ sku: 1 }], { key: 'sku' })).rejects.toThrow('no column "sku"');
    await expect(upsert(file, [{ sku: 1 }])).rejects.toThrow('the key "id" is not among');
    expect(await rows(file)).toEqual(OLD_ROWS);
    const stream = { file: undefined, stream: new PassThrough(), format: 'sqlite' };
    for (const wrong of [
      { key: undefined },
      { key: [1] },
      { columns: ['a'] },
      { format: 'csv' },
      { file: `${file}.gz` },
      stream,
    ]) {
      await expect(upsert(file, NEW, wrong)).rejects.toThrow(UsageError);
    }
  });
});
