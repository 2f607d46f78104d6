import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { COMMAND_DOCS, commandDocs } from '../../scripts/command-docs.js';
import { CLI, runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const asTerminal = (name) =>
  `process.${name}.isTTY = true;${name === 'stdout' ? 'fs.Stats.prototype.isCharacterDevice = () => true;' : ''}`;

const WAIT = { timeout: 30_000 };
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
/** Makes the command take these of its streams for terminals. */
const terminals = (...streams) => ({
  env: { TERM: 'xterm' },
  nodeArgs: ['--import', `data:text/javascript,import fs from 'node:fs';${streams.map(asTerminal).join('')}`],
});

describe('help', () => {
  test('docs/commands.md is current; if not, run `npm run docs`', () => {
    expect(read(COMMAND_DOCS)).toBe(commandDocs());
  });

  test('every command has examples', () => {
    const sections = read(COMMAND_DOCS).split('\n## ');
    expect(sections.length).toBeGreaterThan(1);
    for (const section of sections) expect(section).toContain('\nExamples:\n');
  });

  test('--version and help exit with 0', async () => {
    expect(await runCli(['--version'])).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
    expect(await runCli(['help', 'query'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--take') });
  });
});

test.each([
  [[], 'Usage: tagsift'],
  [['quary'], 'Did you mean query?'],
  [['constructor'], 'unknown command'],
  [['query'], "missing required argument 'selector'"],
  [['query', 'p', '--formt', 'csv'], 'Did you mean --format?'],
  [['query', 'p', '--format', 'cvs'], 'there is no format "cvs"'],
  [['query', 'p', '--url', 'example.com'], 'Give a whole address'],
  [['query', 'p', '--encoding', 'klingon'], 'klingon'],
  [['query', 'p', '--max-nodes', '-1'], 'Give a whole number'],
  [['query', 'p', '--max-page-bytes', 'lots'], 'Give a number of bytes'],
  [['query', 'p', '--bom'], '--bom does not apply'],
  [['query', 'p', '-o', 'no/such/folder.txt'], 'its folder does not exist'],
])('wrong usage exits with 2 and no stack: %j', async (args, message) => {
  const { status, stdout, stderr } = await runCli(args, { input: '<p>a' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('bad inputs are named, stop no other, and exit with 3', async () => {
  const cwd = temporaryFolder({ 'a.html': '<p>a', big: `<p>${'b'.repeat(1022)}`, 'in/c.html.gz': gzipSync('<p>c') });
  const args = ['query', 'p', 'gone', 'a.html', 'big', '-', 'in', '--max-page-bytes', '1K'];
  const { status, stdout, stderr } = await runCli(args, { cwd, input: '<p>stdin' });
  expect({ status, stdout }).toEqual({ status: 3, stdout: 'a\nstdin\nc\n' });
  expect(stderr).toMatch(/^error: gone: no such file or directory\nerror: big: .* 1024 bytes.*--max-page-bytes.*\n$/);
});

describe('the output file', () => {
  test('gets the good pages, unless over a fifth fail', async () => {
    const cwd = temporaryFolder({ 'a.html': '<p>a', 'out.txt': 'old' });
    expect((await runCli(['query', 'p', 'gone', '-o', 'out.txt'], { cwd })).status).toBe(3);
    expect(read(cwd, 'out.txt')).toBe('old');
    expect((await runCli(['query', 'p', 'gone', 'a.html', '-o', 'out.txt'], { cwd })).status).toBe(3);
    expect([read(cwd, 'out.txt'), read(cwd, 'out.partial.txt')]).toEqual(['old', 'a\n']);
    expect((await runCli(['query', 'p', 'gone', 'a.html', '-o', 'out.txt', '--force'], { cwd })).status).toBe(3);
    expect(read(cwd, 'out.txt')).toBe('a\n');
    expect((await runCli(['query', 'p', 'gone', ...Array(4).fill('a.html'), '-o', 'out.txt'], { cwd })).status).toBe(3);
    expect(read(cwd, 'out.txt')).toBe('a\n'.repeat(4));
  });

  test('may not be one of the inputs', async () => {
    const cwd = temporaryFolder({ 'a.html': '<p>a' });
    const { status, stderr } = await runCli(['query', 'p', 'a.html', '-o', './a.html'], { cwd });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('is also an input') });
    expect(read(cwd, 'a.html')).toBe('<p>a');
  });

  test.each(['in', './in/*.json'])('may not be among the files of %s, as on a second run', async (input) => {
    const cwd = temporaryFolder({ 'r.yaml': 'fields: { id: $..id }', 'in/a.json': '{"id":1}' });
    const run = () => runCli(['extract', 'r.yaml', input, '-o', 'in/out.json'], { cwd });
    expect(await run()).toMatchObject({ status: 0 });
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('is also an input') });
    expect(JSON.parse(read(cwd, 'in/out.json'))).toEqual([{ id: 1 }]);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('outlives %s, which leaves no working files', async (signal) => {
    const cwd = temporaryFolder({ 'out.parquet': 'old' });
    // From version 22, Node keeps its own compile cache in the temporary folder.
    const env = { TMPDIR: cwd, NODE_DISABLE_COMPILE_CACHE: '1' };
    const child = startCli(['query', 'p', '-o', 'out.parquet'], { cwd, env });
    await vi.waitUntil(() => fs.readdirSync(cwd, { recursive: true }).length === 4, WAIT);
    child.kill(signal);
    expect(await once(child, 'close')).toEqual([null, signal]);
    expect(fs.readdirSync(cwd)).toEqual(['out.parquet']);
    expect(read(cwd, 'out.parquet')).toBe('old');
  });

  test('may be /dev/null or stdout', async () => {
    const input = '<p>a';
    expect(await runCli(['query', 'p', '-o', '/dev/null'], { input })).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(fs.statSync('/dev/null').isCharacterDevice()).toBe(true);
    for (const name of ['-', '/dev/stdout']) {
      expect((await runCli(['query', 'p', '-o', name], { input })).stdout).toBe('a\n');
    }
  });
});

test('a closed pipe ends the run quietly, and at once', async () => {
  const cwd = temporaryFolder({ 'a.html': '<p>some words'.repeat(50_000) });
  // The last input is stdin, which stays open: a run that went on would wait for ever.
  const child = startCli(['query', 'p', ...Array(20).fill('a.html'), '-'], { cwd });
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test.each(['--help', '--version', 'clean --help', 'help query'])('%s to a closed pipe ends quietly', async (line) => {
  const child = startCli(line.split(' '));
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('a pipe that is closed before any output ends the run quietly', async () => {
  const child = startCli(['query', 'p']);
  child.stdout.destroy();
  child.stdin.end('<p>a');
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test.each([5461, 5462, 16_383, 16_384, 100_000])('%i wide characters come out whole and in order', async (count) => {
  const line = '花'.repeat(count);
  const cwd = temporaryFolder({ 'a.html': '<p>a', 'b.html': `<p>${line}` });
  expect((await runCli(['query', 'p', 'b.html'], { cwd })).stdout).toBe(`${line}\n`);
  expect((await runCli(['query', 'p', 'a.html', '-', 'b.html', 'a.html'], { cwd, input: '<p>b' })).stdout).toBe(
    `a\nb\n${line}\na\n`,
  );
});

test.each([10, 100])('a file as stdout that has no room for %i KB is an error', (kilobytes) => {
  const cwd = temporaryFolder({ 'a.html': `<p>${'word '.repeat(kilobytes * 200)}` });
  const script = 'ulimit -f 4; exec "$0" "$1" query p a.html > out.txt';
  const { status, stderr } = spawnSync('bash', ['-c', script, process.execPath, CLI], { cwd, encoding: 'utf8' });
  expect({ status, stderr }).toEqual({ status: 3, stderr: expect.stringContaining('cannot write the output') });
});

describe('on a terminal', () => {
  test('page text and file names send no escape sequences, while a pipe gets the text as it is', async () => {
    const input = '<p>a\x1b]0;title\x07\x9b';
    const args = ['query', 'p', '-', 'gone\x1b[2J\n'];
    const { stdout, stderr } = await runCli(args, { input, ...terminals('stdout', 'stderr') });
    expect(stdout).toBe('a\\u001b]0;title\\u0007\\u009b\n');
    expect(stderr).toMatch(/^error: gone\\u001b\[2J\\n: /);
    expect((await runCli(['query', 'p'], { input })).stdout).toBe(`${input.slice(3)}\n`);
  });

  test('a long run shows progress, and clears it', async () => {
    const cwd = temporaryFolder({ 'a.html': '<p>a' });
    const child = startCli(['query', 'p', 'a.html', '-'], { cwd, ...terminals('stderr') });
    let shown = '';
    child.stderr.on('data', (chunk) => {
      shown += chunk;
    });
    await vi.waitUntil(() => shown.includes('1 of 2 pages'), WAIT);
    child.stdin.end();
    await once(child, 'close');
    expect(shown.endsWith('\r\x1b[K')).toBe(true);
  });

  test('a command with no input says so, and does not wait', async () => {
    const { status, stderr } = await runCli(['query', 'p'], terminals('stdin'));
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('no input') });
  });
});
