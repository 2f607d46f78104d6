import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { compile, extractAll, loadPlugin } from '../../src/index.ts';
import { movable } from '../../src/threads/messages.ts';
import { CLI, runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, reply, serve } from '../support/server.js';
import { join, response } from '../support/warc.js';

const SLOW = 60_000;
const RECIPE = `
each: p
fields:
  text: .
  n: { css: b, as: integer, required: true }
  link: { css: 'a::attr(href)', as: url }
  twice: { script: 'n * 2' }`;

/** A value type that does as the page says. */
const PLUGIN = `
import { isMainThread } from 'node:worker_threads';
const burn = (ms) => { for (const start = process.cpuUsage(); process.cpuUsage(start).user < ms * 1000; ) Array(1e4).fill(0); };
const acts = {
  hang() { for (;;); },
  exit: () => process.exit(9),
  hoard() { for (const kept = []; ; ) kept.push(new Array(1e5).fill(0.5)); },
  bug: () => null.x,
  wait() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50); return isMainThread; },
  work() { if (isMainThread) burn(50); return isMainThread; },
  date: () => new Date(0),
};
export default { types: [{ name: 'act', read: (text) => acts[text]?.() ?? text }] };`;

const ACT = 'fields: { did: { css: p, as: act } }';
const numbered = (pages) => Object.fromEntries(pages.map((page, index) => [`in/${1000 + index}.html`, page]));
const acting = (acts) =>
  temporaryFolder({ 'r.yaml': ACT, 'p.mjs': PLUGIN, ...numbered(acts.map((act) => `<p>${act}`)) });
const act = (cwd, flags, options) =>
  runCli(['extract', 'r.yaml', 'in', '--plugin', 'p.mjs', ...flags], { cwd, ...options });
const deeds = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).did);

test.each([[], ['--format', 'csv'], ['--format', 'vertical', '--explain']].map((flags) => [flags]))(
  'threads give the output, messages and status of one thread: %j',
  async (flags) => {
    const page = (n) =>
      `<p>é${n} ${n % 10 ? '' : 'ü'.repeat(5000)}<b>${n % 7 ? n : 'x'}</b><a href=/${n}></a>`.repeat(n % 3);
    const pages = Array.from({ length: 120 }, (_, n) => page(n));
    const archive = join(...pages.map((one) => response(one)), response('<p>part', {}, { 'WARC-Truncated': 'time' }));
    const site = await serve({ '/': reply(page(1)) });
    const cwd = temporaryFolder({
      'r.yaml': RECIPE,
      ...numbered(pages),
      'in/1050.html.gz': 'not gzip',
      'in/1060.html': ' '.repeat(40_000),
      'in/1070.html': gzipSync(archive),
      'in/1080.warc': archive.subarray(0, -50),
    });
    const inputs = ['in', 'missing', site.url(), site.url('/404'), '-', '--max-page-bytes', '32K'];
    const run = (jobs) => runCli(['extract', 'r.yaml', ...inputs, '--jobs', jobs, ...flags], { cwd, input: page(2) });
    const one = await run('1');
    expect(one.stdout.match(/é119/g).length).toBeGreaterThanOrEqual(6);
    expect(one.stderr).toMatch(/warning.*error.*only the start/s);
    expect(await run('3')).toEqual(one);
  },
  SLOW,
);

test.each([
  ['hang', 'was stopped after 3 s', ['--page-timeout', '3']],
  ['exit', 'process.exit(9)', []],
  ['hoard', 'ran out of memory', []],
])(
  'a page that makes a worker %s is reported, and the run goes on',
  async (deed, cause, flags) => {
    const good = Array.from({ length: 60 }, (_, n) => `page ${n}`);
    const cwd = acting(good.toSpliced(40, 0, deed));
    const { status, stdout, stderr } = await act(cwd, ['-j', '2', ...flags], { nodeArgs: ['--max-old-space-size=64'] });
    expect(stderr.split('\n')).toEqual([expect.stringMatching(/^error: in.1040\.html: /), '']);
    expect(stderr).toContain(cause);
    expect([status, deeds(stdout)]).toEqual([3, good]);
  },
  SLOW,
);

test("a plug-in's own fault ends the run after the pages before it, as on one thread", async () => {
  const { status, stdout, stderr } = await act(acting(['a', 'b', 'bug', 'c']), ['-j', '2']);
  expect([status, deeds(stdout)]).toEqual([70, ['a', 'b']]);
  expect(stderr).toMatch(/TypeError.*p\.mjs/s);
});

test(
  'a small job stays on the main thread, and a large one leaves it',
  async () => {
    expect(deeds((await act(acting(['work', 'work']), [])).stdout)).toEqual([true, true]);
    // As on a loaded machine, where a small job takes long.
    expect(deeds((await act(acting(Array(50).fill('wait')), [])).stdout)).not.toContain(false);
    const onMain = deeds((await act(acting(Array(200).fill('work')), [])).stdout);
    expect([onMain.length, onMain[0], onMain.at(-1)]).toEqual([200, true, availableParallelism() === 1]);
  },
  SLOW,
);

test('results do not wait for a slow input, and a reader who leaves ends the run', async () => {
  const cwd = acting(['first']);
  const child = startCli(['extract', 'r.yaml', 'in', 'in', 'in', 'in', '-', '--plugin', 'p.mjs', '-j', '2'], { cwd });
  expect(String(await once(child.stdout, 'data'))).toContain('first');

  const site = await serve(() => {});
  const inputs = [path.join(cwd, 'in'), site.url()];
  for await (const page of extractAll(compile('fields: { p: p }'), inputs, { jobs: 2, allowPrivate: true })) {
    expect(page.records).toEqual([{ p: 'first' }]);
    break;
  }
  await expect.poll(() => site.open.size).toBe(0);
});

test('the library takes plug-ins from files to workers, and refuses others', async () => {
  const cwd = acting(['date']);
  const plugin = await loadPlugin(path.join(cwd, 'p.mjs'));
  const first = async (plugins, jobs) => {
    for await (const { records } of extractAll(compile(ACT, { plugins }), [path.join(cwd, 'in')], { jobs }))
      return records;
  };
  for (const jobs of [1, 2]) expect(await first([plugin], jobs)).toEqual([{ did: '1970-01-01T00:00:00.000Z' }]);
  await expect(first([{ ...plugin }], 2)).rejects.toThrow(/loadPlugin/);
});

test('workers start from a script that was given with --eval', () => {
  const script = `
    import { compile, extractAll } from '${pathToFileURL(path.join(CLI, '../index.js'))}';
    for await (const page of extractAll(compile('fields: { p: p }'), ['in'], { jobs: 2 })) console.log(page.records[0].p);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: acting(['one']) });
  expect(String(output)).toBe('one\n');
});

test('a lone page is moved as it is, and a view takes no neighbours along', () => {
  const page = new Uint8Array([1, 2, 3]);
  expect(movable([page]).memory).toBe(page.buffer);
  expect([...new Uint8Array(movable([page.subarray(1)]).memory)]).toEqual([2, 3]);
});

test('a download ends with the head only if that settles the recipe', async () => {
  const start = '<meta charset=utf-8><title>T</title><body>';
  const site = await serve({
    '/endless': drip([start], { ending: 'hang' }),
    '/late': drip([start, '<meta name=a content=late>'], { pause: 50 }),
  });
  const cwd = temporaryFolder({ 'title.yaml': 'fields: { t: title }', 'meta.yaml': "fields: { a: 'meta[name=a]' }" });
  expect((await runCli(['extract', 'title.yaml', site.url('/endless')], { cwd })).stdout).toBe('{"t":"T"}\n');
  expect((await runCli(['extract', 'meta.yaml', site.url('/late')], { cwd })).stdout).toBe('{"a":"late"}\n');
  expect(site.requests).toHaveLength(2);
});
