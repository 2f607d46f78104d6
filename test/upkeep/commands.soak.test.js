import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { baselineIn, comparePages, compile, parse, watch } from '../../dist/index.js';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';
import { listing, PLANTS, RECIPE, redesigned } from './shop.js';

vi.setConfig({ testTimeout: 120_000 });
const cheaper = PLANTS.with(1, ['Sheet moss', '£1.50', 'Bogside']);

async function shop() {
  const state = { page: reply(listing()), hook: reply('') };
  const site = await serve({ '/': (...args) => state.page(...args), '/hook': (...args) => state.hook(...args) });
  const cwd = temporaryFolder({ 'shop.yaml': RECIPE, 'page.html': listing() });
  const saved = () =>
    fs
      .readdirSync(path.join(cwd, 'shop.yaml.snapshots'))
      .map((name) => fs.readFileSync(path.join(cwd, 'shop.yaml.snapshots', name), 'utf8'));
  const posts = () => site.requests.filter(({ method }) => method === 'POST');
  return { state, site, cwd, saved, posts, run: (...args) => runCli(args, { cwd }) };
}

test('learn writes a recipe and a preview, or names the nearest values', async () => {
  const { run, cwd } = await shop();
  const learned = await run('learn', 'page.html', '--example', 'name=Sheet moss', '-o', 'new.yaml');
  expect([learned.status, learned.stderr.split('\n')[0]]).toEqual([0, '4 records on the first page:']);
  const further = await run('learn', 'page.html', 'page.html', '-e', 'name=Sheet moss', '-e', '2:price=£2.00');
  expect(further.stdout).toContain('price: .price');
  expect(await run('learn', 'page.html', '--example', 'name=Sheet mess', '-o', 'new.yaml')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"Sheet moss"'),
  });
  expect(fs.readFileSync(path.join(cwd, 'new.yaml'), 'utf8')).toBe('each: .plant\nfields:\n  name: h3\n');
});

test('test shows what an edit to the recipe changes', async () => {
  const { run, cwd } = await shop();
  expect((await run('test', 'shop.yaml')).status).toBe(2);
  await run('snapshot', 'shop.yaml', 'page.html');
  expect(await run('test', 'shop.yaml')).toMatchObject({ status: 0, stdout: 'ok: page.html\n' });
  fs.writeFileSync(path.join(cwd, 'shop.yaml'), RECIPE.replace('h3', '.grower'));
  expect(await run('test', 'shop.yaml')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('record 1, name:\n    - "Boston fern"\n    + "Fernhill"'),
  });
  await run('test', 'shop.yaml', '--update');
  expect((await run('test', 'shop.yaml')).status).toBe(0);
});

test('watch gives each verdict, and only good pages become the baseline', async () => {
  const { run, site, state, saved, posts } = await shop();
  await run('snapshot', 'shop.yaml', site.url());
  const look = async () => {
    const { status, stdout } = await run(
      'watch',
      'shop.yaml',
      '--json',
      '--retries',
      '0',
      '--header',
      'X-Key: 1',
      '--webhook',
      site.url('/hook'),
    );
    return [status, JSON.parse(stdout).verdict];
  };
  const first = saved();
  state.page = reply('', {}, 503);
  expect(await look()).toEqual([3, 'fetch failed']);
  state.page = reply(redesigned());
  expect(await look()).toEqual([1, 'layout broke']);
  expect((await run('snapshot', 'shop.yaml', site.url())).status).toBe(1);
  [state.page, state.hook] = [reply(listing(cheaper)), reply('', {}, 500)];
  expect(await look()).toEqual([3, 'data changed']);
  expect(saved()).toEqual(first);
  state.hook = reply('');
  expect(await look()).toEqual([0, 'data changed']);
  expect(await look()).toEqual([0, 'unchanged']);
  expect(posts().map(({ headers }) => headers['x-key'])).toEqual([undefined, undefined, undefined, undefined]);
  expect(JSON.parse(posts()[3].body).changes[0].fields).toEqual([{ field: 'price', before: 2, after: 1.5 }]);
});

test('watch reads a page that looks cut short only if it is forced to', async () => {
  const { run, site, state } = await shop();
  state.page = reply('<!doctype html><html><body><div><p>Terms of sale</p><!-- a comment with no end');
  expect(await run('watch', site.url())).toMatchObject({ status: 3, stdout: expect.stringContaining('cut short') });
  expect(await run('watch', site.url(), '--force')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^new/) });
});

test('with an interval, a lasting break is posted once', async () => {
  const { site, state, cwd, posts } = await shop();
  const watched = { recipe: compile(RECIPE), baseline: baselineIn(path.join(cwd, 'kept')) };
  const verdicts = [];
  for await (const { verdict } of watch(watched, { inputs: [site.url()], every: 1, webhook: site.url('/hook') })) {
    state.page = reply(redesigned());
    if (verdicts.push(verdict) === 3) break;
  }
  expect([verdicts, posts().length]).toEqual([['new', 'layout broke', 'layout broke'], 1]);
});

test.each([[[]], [['--selector', '.price']]])('watch with no recipe: %j', async (options) => {
  const { run, site, state } = await shop();
  expect((await run('watch', site.url(), ...options)).stdout).toMatch(/^new/);
  state.page = reply(listing(cheaper));
  expect(await run('watch', site.url(), ...options, '--fail-on-change')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^data changed.*£2\.00.*£1\.50/s),
  });
});

test('repair changes the recipe only with --write, and exits with 1 when unsure', async () => {
  const { run, cwd } = await shop();
  const recipe = () => fs.readFileSync(path.join(cwd, 'shop.yaml'), 'utf8');
  fs.writeFileSync(path.join(cwd, 'new.html'), redesigned(cheaper));
  fs.writeFileSync(path.join(cwd, 'gone.html'), '<h1>Closed</h1>');
  await run('snapshot', 'shop.yaml', 'page.html');
  expect(await run('repair', 'shop.yaml', 'gone.html', '--write')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('unsure'),
  });
  expect(await run('repair', 'shop.yaml', 'new.html')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/selector: \.cost\n.*score.*lead.*\n.*before: +4\.5, 2,.*\n.*after: +4\.5, 1\.5,/),
  });
  expect(recipe()).toBe(RECIPE);
  await run('repair', 'shop.yaml', 'new.html', '--write');
  expect(recipe()).toContain('each: [.tile, li.plant] # one card');
  expect((await run('test', 'shop.yaml')).status).toBe(0);
});

test('extract and crawl warn of a field that is always empty', async () => {
  const { run, site, cwd } = await shop();
  fs.appendFileSync(path.join(cwd, 'shop.yaml'), '  pot: .pot\n');
  for (const args of [
    ['extract', 'shop.yaml', 'page.html'],
    ['crawl', 'shop.yaml', site.url(), '--delay', '0'],
  ]) {
    expect((await run(...args)).stderr.match(/field "\w+" was empty on every page/g)).toEqual([
      'field "pot" was empty on every page',
    ]);
  }
});

test('learn prints no recipe if an input is an example without its option, or cannot be read', async () => {
  const { run } = await shop();
  expect(await run('learn', 'page.html', 'name=Sheet moss')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('put --example before it'),
  });
  expect(await run('learn', 'page.html', 'missing.html')).toMatchObject({ status: 3, stdout: '' });
});

test("snapshot reads a recipe's start, which has no right to private addresses or credentials", async () => {
  const { run, site, cwd } = await shop();
  fs.appendFileSync(path.join(cwd, 'shop.yaml'), `crawl: { start: '${site.url()}' }\n`);
  expect((await run('snapshot', 'shop.yaml')).stderr).toContain('--allow-private');
  expect((await run('snapshot', 'shop.yaml', '--allow-private', '--auth', 'a:b')).status).toBe(2);
  expect(site.requests).toEqual([]);
  expect((await run('snapshot', 'shop.yaml', '--allow-private')).stderr).toContain('saved 1 page with 4 records');
  expect((await run('watch', 'shop.yaml')).stdout).toMatch(/^fetch failed/);
  expect((await run('watch', 'shop.yaml', '--allow-private')).stdout).toMatch(/^unchanged/);
  await run('snapshot', 'shop.yaml', site.url());
  await run('snapshot', 'shop.yaml', '--allow-private');
  expect((await run('watch', 'shop.yaml')).stdout).toMatch(/^unchanged/);
});

test('snapshot with no input renews the baseline, unless a page is piped in', async () => {
  const { run, cwd, saved } = await shop();
  await run('snapshot', 'shop.yaml', 'page.html', '--url', 'https://shop.example/');
  fs.writeFileSync(path.join(cwd, 'page.html'), listing(cheaper));
  expect(spawnSync(process.execPath, [CLI, 'snapshot', 'shop.yaml'], { cwd, stdio: 'ignore' }).status).toBe(0);
  expect(saved()).toEqual([
    expect.any(String),
    listing(cheaper),
    expect.stringContaining('"url": "https://shop.example/"'),
  ]);
  await runCli(['snapshot', 'shop.yaml'], { cwd, input: listing() });
  expect(saved()).toContain(listing());
});

test.each([
  [6, 1, '1 record, where there were 6'],
  [1, 0, '0 records, where there was 1'],
])('a list that goes from %i to %i is told in the right number', (was, is, message) => {
  const [before, after] = [was, is].map((count) => parse('<li><b>Fern</b>'.repeat(count)));
  const { breaks } = comparePages(compile({ each: 'li', fields: { name: 'b' } }), { before, after });
  expect(breaks).toEqual([{ field: 'each', kind: 'count', message }]);
});
