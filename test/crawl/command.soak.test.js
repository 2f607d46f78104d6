import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { exportCrawl } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, page, QUICK } from './helpers.js';

const RECIPE = 'fields: { title: h1 }\ncrawl: { follow: a }\n';
const lines = (...titles) => titles.map((title) => `${JSON.stringify({ title })}\n`).join('');

function project(files = {}) {
  const cwd = temporaryFolder({ 'r.yaml': RECIPE, ...files });
  const command = (args) => ['crawl', 'r.yaml', '--delay', '0', '--per-host', '1', '--retries', '0', ...args];
  return {
    at: (name) => path.join(cwd, name),
    read: (name) => fs.readFileSync(path.join(cwd, name), 'utf8'),
    run: (...args) => runCli(command(args), { cwd }),
    start: (...args) => startCli(command(args), { cwd }),
    pipe: (input, ...args) => runCli(command(args), { cwd, input }),
  };
}

/** A site whose second page hangs the first time. `reached` resolves then. */
async function hangingSite() {
  let arrive;
  const reached = new Promise((resolve) => {
    arrive = resolve;
  });
  const site = await serve({
    '/': page('home', '/a'),
    '/a': inTurn(() => arrive(), reply(page('a'))),
    '/b': page('b'),
  });
  return { site, reached };
}

async function interrupted(folder, ...args) {
  const { site, reached } = await hangingSite();
  const child = folder.start(site.url(), ...args);
  await reached;
  child.kill('SIGINT');
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { site, stderr, status };
}

test('a good run is silent, and the next starts anew', async () => {
  const site = await serve({ '/': page('home', '/a'), '/a': page('a') });
  const { run, read } = project();
  expect(await run(site.url())).toEqual({ status: 0, stdout: lines('home', 'a'), stderr: '' });
  expect(await run(site.url(), '-o', 'out.csv', '--summary', 's.json')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(read('out.csv').split(/\r?\n/)).toEqual(['title', 'home', 'a', '']);
  expect(JSON.parse(read('s.json'))).toMatchObject({
    done: 2,
    records: 2,
    resumed: false,
    partial: null,
    failures: [],
  });
  expect(asked(site)).toEqual(['/', '/a', '/', '/a']);
});

test('a chunk configuration crawls too, in its own format', async () => {
  const site = await serve({ '/': page('home') });
  const { stdout, status } = await project({ 'r.yaml': 'title <|>token:<h1>####</h1><||>' }).run(site.url());
  expect([status, stdout]).toEqual([0, expect.stringMatching(/title\W+home/)]);
  expect(stdout).toContain(site.url());
});

test('the library gives a recipe in text its own format too', async () => {
  const site = await serve({ '/': page('home') });
  const { at, read } = project();
  await exportCrawl('title <|>token:<h1>####</h1><||>', { ...QUICK, seeds: site.url(), output: { file: at('out') } });
  expect(read('out')).toContain(site.url());
});

describe('seeds', () => {
  const list = (site) => `\ufeff# tonight\r\n\r\n\t${site.url('/a#x')}  # first\r\n${site.url('/b')}`;

  test.each(['utf8', 'utf16le', 'stdin'])('are read as people save them: %s', async (how) => {
    const site = await serve({ '/a': page('a'), '/b': page('b') });
    const { run, pipe } = project({
      'r.yaml': 'fields: { title: h1 }',
      'seeds.txt': Buffer.from(list(site), how === 'stdin' ? 'utf8' : how),
    });
    const result = await (how === 'stdin' ? pipe(list(site), '--seeds', '-') : run('--seeds', 'seeds.txt'));
    expect(result).toEqual({ status: 0, stdout: lines('a', 'b'), stderr: '' });
  });

  test('a bad line is named before anything is fetched', async () => {
    const site = await serve({});
    const result = await project({ 'seeds.txt': `${site.url()}\n\nshop.test/a\n` }).run('--seeds', 'seeds.txt');
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('seeds.txt:3: ') });
    expect(site.requests).toEqual([]);
  });

  test('one that robots.txt forbids is reported', async () => {
    const site = await serve({ '/robots.txt': 'user-agent: *\ndisallow: /' });
    expect(await project().run(site.url())).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('disallowed by robots.txt'),
    });
  });
});

describe('an unfinished run', () => {
  test('is left by Ctrl-C with the old output whole, and resumed', async () => {
    const folder = project({ 'out.jsonl': 'old' });
    const { site, status, stderr } = await interrupted(folder, '-o', 'out.jsonl');
    expect([status, stderr, folder.read('out.jsonl')]).toEqual([130, expect.stringContaining('resume'), 'old']);
    expect((await folder.run(site.url(), '-o', 'out.jsonl')).status).toBe(0);
    expect([folder.read('out.jsonl'), asked(site)]).toEqual([lines('home', 'a'), ['/', '/a', '/a']]);
  });

  test('is not mixed with a changed recipe', async () => {
    const folder = project();
    const { site, status } = await interrupted(folder);
    expect(status).toBe(130);
    fs.writeFileSync(folder.at('r.yaml'), 'fields: { name: h1 }');
    expect(await folder.run(site.url())).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('--restart'),
    });
    expect((await folder.run(site.url(), '--offline')).stdout).toBe('{"name":"home"}\n');
    expect((await folder.run(site.url(), '--restart')).stdout).toBe('{"name":"home"}\n');
  });

  test('gives way to other seeds', async () => {
    const folder = project();
    const { site } = await interrupted(folder);
    expect(await folder.run(site.url('/b'))).toEqual({
      status: 0,
      stdout: lines('b'),
      stderr: expect.stringContaining('seeds have changed'),
    });
  });

  test('keeps a second process out', async () => {
    const { site, reached } = await hangingSite();
    const { start, run } = project();
    start(site.url());
    await reached;
    expect(await run(site.url())).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('another crawl is using'),
    });
  });
});

describe('the old output', () => {
  const flaky = () =>
    serve({
      '/': page('home', '/a', '/b', '/c', '/d'),
      '/a': page('a'),
      '/b': page('b'),
      '/c': page('c'),
      '/d': inTurn(reply('', {}, 500), reply(page('d'))),
    });

  test('is replaced when a fifth of the pages fail', async () => {
    const site = await flaky();
    const { run, read } = project({ 'out.jsonl': 'old' });
    const { status, stderr } = await run(site.url(), '-o', 'out.jsonl');
    expect([status, read('out.jsonl')]).toEqual([1, lines('home', 'a', 'b', 'c')]);
    expect(stderr).toContain(`${site.url('/d')}: HTTP 500`);
  });

  test('stays when too many fail, until they are retried', async () => {
    const site = await flaky();
    const { run, read, at } = project({ 'out.jsonl': 'old' });
    const args = [site.url(), '-o', 'out.jsonl', '--max-failed', '10%', '--summary', 's.json'];
    expect(await run(...args)).toMatchObject({ status: 3, stderr: expect.stringContaining('out.partial.jsonl') });
    expect([read('out.jsonl'), read('out.partial.jsonl')]).toEqual(['old', lines('home', 'a', 'b', 'c')]);
    expect(JSON.parse(read('s.json'))).toMatchObject({
      partial: 'too-many-failures',
      failures: [{ url: site.url('/d'), status: 500 }],
    });
    site.requests.length = 0;
    expect((await run(...args, '--retry-failed')).status).toBe(0);
    expect([read('out.jsonl'), asked(site)]).toEqual([lines('home', 'a', 'b', 'c', 'd'), ['/d']]);
    expect(fs.existsSync(at('out.partial.jsonl'))).toBe(false);
  });

  test('stays when there is no record', async () => {
    const site = await serve({ '/': 'redesigned' });
    const { run, read } = project({ 'out.jsonl': 'old', 'r.yaml': 'each: li\nfields: { title: h1 }' });
    expect([(await run(site.url(), '-o', 'out.jsonl')).status, read('out.jsonl')]).toEqual([1, 'old']);
  });

  test('stays when every record is empty', async () => {
    const site = await serve({ '/': 'redesigned' });
    const { run, read } = project({ 'out.jsonl': 'old' });
    expect([(await run(site.url(), '-o', 'out.jsonl')).status, read('out.jsonl')]).toEqual([1, 'old']);
  });
});

test('a missing required field gives status 1', async () => {
  const site = await serve({ '/': page('home') });
  const result = await project({ 'r.yaml': 'fields: { title: h1, price: { css: b, required: true } }' }).run(
    site.url(),
  );
  expect(result).toMatchObject({
    status: 1,
    stdout: '{"title":"home","price":null}\n',
    stderr: expect.stringContaining('required'),
  });
});

test('a file that cannot be written is refused before the crawl', async () => {
  const site = await serve({});
  expect((await project().run(site.url(), '-o', 'missing/out.csv')).status).toBe(2);
  expect((await project().run(site.url(), '--summary', 'missing/s.json')).status).toBe(2);
  expect(site.requests).toEqual([]);
});

test('a state of another format, or a damaged one, is named', async () => {
  const site = await serve({});
  const { run, at } = project({ 'newer/x': '', 'damaged/journal.sqlite': 'x'.repeat(5000) });
  const database = new Database(at('newer/journal.sqlite'));
  database.exec('PRAGMA user_version = 99');
  database.close();
  expect(await run(site.url(), '--state', 'newer')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('format 99'),
  });
  expect(await run(site.url(), '--state', 'damaged')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('is damaged'),
  });
});

test('a state may be named like a URL, and one that cannot be opened is named', async () => {
  const site = await serve({ '/': page('home') });
  const { run } = project({ 'taken/journal.sqlite/file': '' });
  expect(await run(site.url(), '--state', 'file:x')).toMatchObject({ status: 0 });
  expect((await run(site.url(), '--state', 'taken')).stderr).toMatch(/journal.sqlite: it cannot be opened/);
});

test('a seed that fails after a redirect is named as it was given', async () => {
  const site = await serve({ '/old': redirect('/new') });
  const { stderr } = await project().run(site.url('/old'));
  expect(stderr).toContain(`/new: HTTP 404 Not Found (redirected from ${site.url('/old')})`);
});

test.each(['a[', '//a['])('a --follow of %s is refused before anything is fetched', async (selector) => {
  const site = await serve({ '/': page('home', '/a') });
  const { status, stderr } = await project().run(site.url(), '--follow', selector);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: line 1, column \d: expected/);
  expect(site.requests).toEqual([]);
});

test.each(['1', '2'])('a follow that selects no link on any page is warned of, with --jobs %s', async (jobs) => {
  const site = await serve({ '/': page('home', '/a'), '/a': page('a') });
  const { status, stderr } = await project().run(site.url(), '--follow', 'weiter', '--jobs', jobs);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^warning: .*"weiter" selected no link.*contains\(\., "weiter"\)]\n$/);
});

test('the last words of a failed crawl fit what happened', async () => {
  const site = await serve({ '/busy': reply('', {}, 503) });
  const gone = await project().run(site.url('/gone'), '-o', 'j.csv');
  expect(gone.stderr).toMatch(/1 of 1 page failed .*so j.csv is not written/s);
  expect(gone.stderr).not.toContain('--retry-failed');
  const busy = await project({ 'j.csv': 'old' }).run(site.url('/busy'), '-o', 'j.csv');
  expect(busy.stderr).toMatch(/j.csv is left as it was.*--retry-failed/s);
});
