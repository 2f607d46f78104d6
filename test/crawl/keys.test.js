import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { compile, crawl, diffRecords, exportCrawl, extractAll } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';
import { crawled, QUICK } from './helpers.js';

const RECIPE = { each: 'li', key: 'id', fields: { id: 'b', price: 'i' } };
const YAML = 'each: li\nkey: id\nfields: { id: b, price: i }\n';
const item = (id, price = id) => `<li><b>${id}</b><i>${price}</i></li>`;
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const items = (from, to) =>
  range(from, to)
    .map((id) => item(id))
    .join('');
const told = (records) => records.map(({ id, change }) => `${change} ${id}`).sort();
const lines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A site whose `pages` a test may change between nights. A number is a status. */
async function shop(pages) {
  const site = await serve((request, response) => {
    const page = pages[request.url] ?? 404;
    (typeof page === 'function' ? page : typeof page === 'number' ? reply('', {}, page) : reply(page))(
      request,
      response,
    );
  });
  const state = temporaryFolder();
  const options = { seeds: [site.url()], state, changes: true, retries: 0 };
  const night = (recipe = RECIPE, more) => crawled(recipe, { ...options, ...more });
  return { ...site, state, options, night };
}

describe('key', () => {
  test('must name fields', () => {
    expect(() => compile({ ...RECIPE, key: ['id', 'prise'] })).toThrow(/"prise" is not a field.*price/s);
    expect(() => compile({ ...RECIPE, key: [] })).toThrow('the list is empty');
    expect(
      compile({ fields: { a: 'a' }, key: 'b', crawl: { pages: [{ match: '/p', fields: { b: 'b' } }] } }).key,
    ).toEqual(['b']);
  });

  test('drops duplicates on a page, keeps records without a key, and says what it could not tell apart', () => {
    const warnings = [];
    const page = item(1) + item(1) + item('', 5) + item('', 5) + item(1, 9) + item(2);
    const records = compile(RECIPE).extract(page, { onWarning: ({ message }) => warnings.push(message) });
    expect(records.map(({ price }) => price)).toEqual(['1', '5', '5', '2']);
    expect(warnings).toEqual([
      expect.stringContaining('empty in 2 records'),
      expect.stringMatching(/dropped 1 record.*"1"/),
    ]);
  });

  test('keeps records that differ where a part of their key is empty', () => {
    const recipe = compile({ each: 'li', key: ['id', 'size'], fields: { id: 'b', size: 'u', price: 'i' } });
    const records = recipe.extract(item(1, 5) + item(1, 5) + item(1, 6), { onWarning() {} });
    expect(records.map(({ price }) => price)).toEqual(['5', '6']);
  });

  test("drops duplicates across a crawl's pages, and the verdict counts what is left", async () => {
    const pages = { '/': `${items(1, 5)}<a href=/2></a>`, '/2': items(5, 10) };
    const { night } = await shop(pages);
    const options = { changes: false, follow: ['a'] };
    const { records, summary, warnings } = await night(RECIPE, options);
    expect([records.length, summary.records, summary.duplicates, warnings]).toEqual([10, 10, 1, []]);
    pages['/2'] = items(1, 5) + item(1);
    expect((await night(RECIPE, options)).summary.suspicions).toMatchObject([{ kind: 'fewer-records' }]);
  });

  test.each([1, 2])('knows more keys than it holds in memory, on %i threads', async (jobs) => {
    const long = 'é\u{1f33f}"\\'.repeat(40);
    const files = Object.fromEntries(
      range(0, 5).map((n) => [`${n}.html`, items(n * 9000, n * 9000 + 9999) + item(0) + item(long)]),
    );
    files['6.html'] = item(7, 'other');
    const folder = temporaryFolder(files);
    const { stdout, stderr, status } = await runCli([
      'extract',
      path.join(temporaryFolder({ r: YAML }), 'r'),
      folder,
      '--jobs',
      `${jobs}`,
    ]);
    const ids = lines(stdout).map(({ id }) => id);
    expect([status, ids.length, new Set(ids).size]).toEqual([0, 55_001, 55_001]);
    expect(stderr).toMatch(/dropped 1 record .*first "7"/);
  });

  test('pairs the records that watch compares', async () => {
    const row = (id, name, price) => ({ id, name, price });
    const [before, after] = [
      [row(1, 'Fern', 1), row(2, 'Moss', 2)],
      [row(1, 'Ivy', 7), row(1, 'Ivy', 7), row(3, 'Moss', 2)],
    ];
    expect(diffRecords(before, after, 'id').map(({ change, index }) => `${change} ${index}`)).toEqual([
      'removed 1',
      'changed 0',
      'added 2',
    ]);

    const cwd = temporaryFolder({ 'r.yaml': YAML, 'p.html': items(1, 5) });
    await runCli(['watch', 'r.yaml', 'p.html'], { cwd });
    fs.writeFileSync(path.join(cwd, 'p.html'), items(1, 4) + item(6, 5));
    const [{ changes }] = lines((await runCli(['watch', 'r.yaml', 'p.html', '--json'], { cwd })).stdout);
    expect(changes.map(({ change }) => change)).toEqual(['removed', 'added']);
  });
});

describe('changes', () => {
  test('are what was added, changed and removed, also after the recipe is mended', async () => {
    const pages = { '/': item(1) + items(1, 10) };
    const { night, state } = await shop(pages);
    expect((await night()).summary.changes).toEqual({ added: 10, changed: 0, removed: 0 });
    expect(await night()).toMatchObject({ records: [], warnings: [], summary: { suspicions: [] } });
    pages['/'] = item(1) + item(2, 99) + items(4, 11);
    expect((await night({ ...RECIPE, fields: { price: 'li > i', id: 'b' } })).records).toEqual([
      { id: '2', price: '99', change: 'changed' },
      { id: '11', price: '11', change: 'added' },
      { id: '3', price: '3', change: 'removed' },
    ]);
    expect((await night()).records).toEqual([]);
    expect(fs.statSync(path.join(state, 'changes/records.sqlite')).mode & 0o077).toBe(0);
  });

  test('of a suspect run have no removals, and the next is compared with the last complete one', async () => {
    const pages = { '/': items(1, 10) };
    const { night } = await shop(pages);
    await night();
    pages['/'] = item(1, 'new') + items(2, 3);
    expect(told((await night()).records)).toEqual(['changed 1']);
    pages['/'] = item(1, 'new') + items(2, 9);
    expect(told((await night()).records)).toEqual(['changed 1', 'removed 10']);
    pages['/'] = items(2, 3);
    expect((await night(RECIPE, { force: true })).summary.changes.removed).toBe(7);
    expect((await night()).records).toEqual([]);
  });

  test('do not come of a failed detail page or of the pages behind a failed list, but do of a 404', async () => {
    const list = (from, to) =>
      range(from, to)
        .map((id) => `<li><a href=/p/${id}>${id}</a></li>`)
        .join('');
    const pages = {
      '/': '<a class=list href=/a></a><a class=list href=/b></a>',
      '/a': list(1, 28),
      '/b': list(29, 30),
    };
    for (const id of range(1, 30)) pages[`/p/${id}`] = `<i>${id}</i>`;
    const recipe = {
      each: 'li',
      key: 'id',
      fields: { id: 'a', link: { css: 'a', as: 'url' } },
      crawl: { follow: 'a.list', visit: 'link', pages: [{ match: '/p/*', fields: { price: 'i' } }] },
    };
    const { night } = await shop(pages);
    await night(recipe);
    Object.assign(pages, { '/p/5': 500, '/b': 500, '/a': list(2, 28) });
    const second = await night(recipe);
    expect([second.records, second.summary.suspicions]).toEqual([[], []]);
    expect(second.warnings).toContainEqual(expect.stringContaining('3 missing records'));
    expect(told((await night(recipe)).records)).toEqual(['removed 1']);
    Object.assign(pages, { '/p/5': '<i>5</i>', '/b': list(29, 30) });
    expect((await night(recipe)).records).toEqual([]);
    pages['/b'] = 404;
    expect(told((await night(recipe)).records)).toEqual(['removed 29', 'removed 30']);
  });

  test('do not come of the order of duplicates, or of a limit on pages', async () => {
    const pages = { '/': `${item(1, 'sticky')}${items(1, 10)}<a href=/2></a>`, '/2': item(11) };
    const { night } = await shop(pages);
    const options = { follow: ['a'], maxPages: 1 };
    await night(RECIPE, options);
    pages['/'] = `${items(1, 9)}${item(1, 'sticky')}<a href=/2></a>`;
    expect((await night(RECIPE, options)).records).toEqual([]);
  });

  test('know a record without a key by its values', async () => {
    const pages = { '/': items(1, 9) + item('', 'a') };
    const { night } = await shop(pages);
    await night();
    expect((await night()).records).toEqual([]);
    pages['/'] = items(1, 9) + item('', 'b');
    expect((await night()).records.map(({ price, change }) => `${change} ${price}`)).toEqual(['added b', 'removed a']);
  });

  test('are kept for each job, whose file of seeds may change', async () => {
    const { night, url } = await shop({ '/': items(1, 9), '/other': item(20) });
    await night();
    const other = await night(RECIPE, { seeds: [url('/other')] });
    expect([told(other.records), other.warnings]).toEqual([['added 20'], [expect.stringContaining('no earlier run')]]);
    expect((await night()).records).toEqual([]);

    const seedsFile = path.join(temporaryFolder({ urls: url() }), 'urls');
    await night(RECIPE, { seeds: undefined, seedsFile });
    fs.appendFileSync(seedsFile, `\n${url('/other')}`);
    expect(told((await night(RECIPE, { seeds: undefined, seedsFile })).records)).toEqual(['added 20']);
    fs.writeFileSync(seedsFile, url('/other'));
    expect((await night(RECIPE, { seeds: undefined, seedsFile })).records).toEqual([]);
  });

  test('come again after a loop that ended early, and after a run on the cache', async () => {
    const pages = { '/': items(1, 10) };
    const { night, options } = await shop(pages);
    await night();
    pages['/'] = items(2, 11);
    for await (const _ of crawl(RECIPE, { ...QUICK, ...options })) break;
    expect(told((await night(RECIPE, { offline: true })).records)).toEqual(['added 11', 'removed 1']);
    expect(told((await night()).records)).toEqual(['added 11', 'removed 1']);
  });

  test('are all there after a kill while they were written', async () => {
    const pages = { '/': items(1, 20_000) };
    const { url } = await shop(pages);
    const cwd = temporaryFolder({ 'r.yaml': YAML });
    const args = ['crawl', 'r.yaml', url(), '--changes', '--delay', '0'];
    await runCli(args, { cwd });
    pages['/'] = range(2, 20_001)
      .map((id) => item(id, `new ${id}`))
      .join('');
    // Nobody reads the pipe, so the command cannot get to its end.
    const child = startCli(args, { cwd });
    await once(child.stdout, 'readable');
    child.kill('SIGKILL');
    await once(child, 'exit');
    const changes = lines((await runCli(args, { cwd })).stdout);
    expect([changes.length, told(changes.filter(({ change }) => change !== 'changed'))]).toEqual([
      20_001,
      ['added 20001', 'removed 1'],
    ]);
    expect(await runCli(args, { cwd })).toEqual({ status: 0, stdout: '', stderr: '' });
  });

  test.each(['crawl', 'extract'])('in the command %s', async (command) => {
    const pages = { '/': items(1, 10) };
    const { url } = await shop(pages);
    const cwd = temporaryFolder({ 'r.yaml': YAML });
    const run = () => runCli([command, 'r.yaml', url(), '--changes', '-o', 'out.csv'], { cwd });
    const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8').trim().split(/\r?\n/);
    await run();
    expect([await run(), read('out.csv')]).toEqual([{ status: 0, stdout: '', stderr: '' }, ['id,price,change']]);
    pages['/'] = item(11);
    expect([(await run()).status, read('out.csv').length, read('out.partial.csv')[1]]).toEqual([1, 1, '11,11,added']);
    pages['/'] = items(2, 11);
    expect([(await run()).status, ...read('out.csv').slice(1)]).toEqual([0, '11,11,added', '1,1,removed']);
    pages['/'] = '<p>Maintenance';
    expect(await runCli([command, 'r.yaml', url(), '--changes'], { cwd })).toMatchObject({ status: 1, stdout: '' });
  });

  test('in extractAll', async () => {
    const folder = temporaryFolder({ 'a.html': items(1, 6), 'b.html': items(6, 10) });
    const options = { changes: true, state: temporaryFolder(), onWarning: vi.fn() };
    const night = async () => {
      const records = [];
      for await (const result of extractAll(compile(RECIPE), [folder], options)) records.push(...result.records);
      return told(records);
    };
    expect(await night()).toHaveLength(10);
    fs.writeFileSync(path.join(folder, 'b.html'), items(7, 9) + item(11));
    expect(await night()).toEqual(['added 11', 'removed 10']);
    fs.rmSync(path.join(folder, 'a.html'));
    expect(await night()).toEqual([]);
    expect(options.onWarning.mock.calls).toEqual([[expect.stringContaining('fell from 10 to 4')]]);
  });

  test('are refused without a key or a state, or where the field is taken', async () => {
    const { night, requests } = await shop({});
    await expect(night({ fields: { id: 'b' } })).rejects.toThrow('needs a key in the recipe');
    await expect(night(RECIPE, { state: undefined })).rejects.toThrow('needs `state`');
    await expect(night({ key: 'id', fields: { id: 'b', change: 'i' } })).rejects.toThrow('rename');
    expect(requests).toEqual([]);
  });
});

describe('upsert', () => {
  function rowsIn(file) {
    const database = new Database(file);
    const rows = database.all('SELECT id, price FROM records ORDER BY price');
    database.close();
    return rows.map(({ id, price }) => `${id} ${price}`);
  }

  test.each(['crawl', 'extract'])('%s updates and adds rows, and keeps the others', async (command) => {
    const pages = { '/': items(1, 3) + item('', 'x') };
    const { url } = await shop(pages);
    const cwd = temporaryFolder({ 'r.yaml': YAML, 'keyless.yaml': 'fields: { id: b }' });
    const run = (recipe, output) => runCli([command, recipe, url(), '--upsert', '-o', output], { cwd });
    await run('r.yaml', 'out.db');
    pages['/'] = item(2, 9) + items(3, 4) + item('', 'x');
    expect((await run('r.yaml', 'out.db')).status).toBe(0);
    expect(rowsIn(path.join(cwd, 'out.db'))).toEqual(['1 1', '3 3', '4 4', '2 9', ' x']);
    expect(await run('keyless.yaml', 'out.db')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--upsert needs a key'),
    });
    expect(await run('r.yaml', 'out.csv')).toMatchObject({ status: 2, stderr: expect.stringContaining('SQLite') });
  });

  test('loses no record whose key is blank or partly empty', async () => {
    const { url } = await shop({ '/': item(1, 'a') + item(1, 'b') + item('', 'c') + item('', 'd') + item(2, 'e') });
    const recipe = {
      each: 'li',
      key: ['id', 'size'],
      fields: { id: { css: 'b', default: '' }, size: 'u', price: 'i' },
    };
    const file = path.join(temporaryFolder(), 'out.db');
    const output = { file, upsert: true, onWarning() {} };
    for (const _ of [1, 2]) await exportCrawl(recipe, { ...QUICK, seeds: [url()], output, onEvent() {} });
    expect(rowsIn(file)).toEqual(['1 a', '1 b', ' c', ' d', '2 e']);
  });
});
