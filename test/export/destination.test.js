import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { OutputError, UsageError } from '../../src/base/errors.ts';
import { exportRecords } from '../../src/export/index.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
afterEach(() => vi.unstubAllEnvs());

test.each(['out.jsonl', 'out.csv', 'out.xlsx', 'out.json.gz'])('a failure leaves only the old %s', async (name) => {
  const folder = temporaryFolder({ [name]: 'old' });
  vi.stubEnv('TMPDIR', folder);
  async function* records() {
    yield { a: 1 };
    await sleep(5);
    throw new Error('the source broke');
  }
  await expect(exportRecords(records(), { file: path.join(folder, name) })).rejects.toThrow('the source broke');
  expect(fs.readdirSync(folder)).toEqual([name]);
  expect(read(folder, name)).toBe('old');
});

test('success leaves only the new file, with the permissions of the old', async () => {
  const folder = temporaryFolder({ 'out.xlsx': 'old' });
  vi.stubEnv('TMPDIR', folder);
  const file = path.join(folder, 'out.xlsx');
  fs.chmodSync(file, 0o660);
  await exportRecords([{ a: 1 }], { file });
  expect(fs.readdirSync(folder)).toEqual(['out.xlsx']);
  expect(read(file)).toMatch(/^PK/);
  expect(fs.statSync(file).mode & 0o777).toBe(0o660);
});

test('a finished file can be set beside the old one, or discarded', async () => {
  const folder = temporaryFolder({ 'out.csv': 'old' });
  const file = path.join(folder, 'out.csv');
  expect((await exportRecords([{ a: 1 }], { file, settle: () => 'discard' })).file).toBeUndefined();
  expect(fs.readdirSync(folder)).toEqual(['out.csv']);
  const result = await exportRecords([{ a: 1 }], { file, settle: () => 'partial' });
  expect(result.file).toBe(path.join(folder, 'out.partial.csv'));
  expect([read(file), read(result.file)]).toEqual(['old', 'a\n1\n']);
});

test("a file with the name of a partial one may be the user's, and stays", async () => {
  const folder = temporaryFolder({ 'page.partial.html': '<p>mine' });
  expect((await runCli(['clean', 'page.partial.html', '-o', 'page.html'], { cwd: folder })).status).toBe(0);
  expect(fs.readdirSync(folder)).toEqual(['page.html', 'page.partial.html']);
});

test.each([{ 'data/real.csv': 'old' }, { 'data/other': '' }])('a link stays a link, with %j', async (files) => {
  const folder = temporaryFolder(files);
  const file = path.join(folder, 'link.csv');
  fs.symlinkSync('data/real.csv', file);
  await exportRecords([{ a: 1 }], { file });
  expect(fs.lstatSync(file).isSymbolicLink()).toBe(true);
  expect(read(folder, 'data/real.csv')).toBe('a\n1\n');
});

test('a named pipe is written, not replaced', async () => {
  const file = path.join(temporaryFolder(), 'pipe');
  execFileSync('mkfifo', [file]);
  const [text] = await Promise.all([fs.promises.readFile(file, 'utf8'), exportRecords([{ a: 1 }], { file })]);
  expect(text).toBe('{"a":1}\n');
  expect(fs.statSync(file).isFIFO()).toBe(true);
});

test('a place that cannot be written is refused before a record is taken', async () => {
  const folder = temporaryFolder();
  const records = { [Symbol.iterator]: () => expect.unreachable() };
  await expect(exportRecords(records, { file: folder })).rejects.toThrow('it is a folder');
  await expect(exportRecords(records, { file: path.join(folder, 'no/a.csv') })).rejects.toThrow('does not exist');
  await expect(exportRecords(records, {})).rejects.toThrow(UsageError);
});

test('a stream that fails names the cause', async () => {
  const stream = new Writable({ write: (_chunk, _encoding, done) => done(new Error('no space left')) });
  const failure = await exportRecords([{ a: 1 }], { stream }).catch((error) => error);
  expect(failure).toBeInstanceOf(OutputError);
  expect(failure.message).toBe('cannot write the output: no space left');
});

test('a stalled stream holds the records back, and closing it ends the export', async () => {
  let taken = 0;
  function* endless() {
    for (;;) yield { id: taken++, text: 'x'.repeat(100) };
  }
  const stream = new PassThrough();
  const running = exportRecords(endless(), { stream });
  await vi.waitUntil(() => stream.writableNeedDrain, { timeout: 30_000 });
  await sleep(20);
  expect(taken).toBeLessThan(3000);
  stream.destroy();
  await expect(running).rejects.toThrow(OutputError);
});

test('a record goes out without waiting for the next, and the stream stays open', async () => {
  const stream = new PassThrough({ encoding: 'utf8' });
  async function* records() {
    yield { a: 1 };
    expect(await vi.waitUntil(() => stream.read(), { timeout: 30_000 })).toBe('a\n1\n');
  }
  await exportRecords(records(), { stream, format: 'csv', columns: ['a'] });
  expect(stream.writable).toBe(true);
});

test('a terminal gets no escape sequences and no binary formats', async () => {
  const stream = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY: true });
  await exportRecords([{ a: '\x1b[2J\x9b' }], { stream, format: 'csv' });
  expect(stream.read()).toBe('a\n\\u001b[2J\\u009b\n');
  await expect(exportRecords([], { stream, format: 'xlsx' })).rejects.toThrow('name a file with `file`');
});
