import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { fakeLookup, redirect, reply, serve } from '../support/server.js';
import { BOOKS, bookshop, openWorkbench, PATIENT } from './support.js';

const TITLES = 'each: li\nfields:\n  title: h3\n';
const ENDLESS =
  "fields: { slow: 'count(//i[count(following::i[count(preceding::i[position() < last()]) > position()]) > position()])' }";

function statusOf(url, { method = 'GET', ...headers } = {}) {
  return new Promise((resolve, reject) => {
    const request = http.request(url, { method, headers }, (response) => resolve(response.resume().statusCode));
    request.on('error', reject).end(method === 'POST' ? '{}' : undefined);
  });
}

test('a request needs the token, the right Host and no other Origin', async () => {
  const { url, origin, token, call } = await openWorkbench();
  const { viewPath } = await call('session');
  const api = (headers) => statusOf(`${origin}/api/session`, { method: 'POST', ...headers });
  const authorization = `Bearer ${token}`;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  expect([await statusOf(url), await api({ authorization, origin })]).toEqual([200, 200]);
  const paths = [
    '/',
    '/?token=',
    '/?token=wrong',
    '/main.js',
    '/view/wrong/frame/standard',
    `${viewPath}/../../api/session`,
  ];
  const refused = await Promise.all([
    ...paths.map((one) => statusOf(origin + one)),
    statusOf(url, { host: 'rebound.example' }),
    statusOf(`${origin}/api/session?token=${token}`, { method: 'POST' }),
    api({}),
    api({ authorization: `Bearer ${viewPath.split('/').at(-1)}` }),
    api({ authorization, origin: 'http://127.0.0.1:1' }),
    api({ authorization, origin: 'null' }),
  ]);
  expect(refused).toEqual(refused.map(() => 403));
});

test("a page's resources obey the address rules, and never have a type that runs", async () => {
  const site = await serve({ '/': '<p>a', '/x': reply('<script>1</script>') });
  const lookup = fakeLookup({ 'inside.test': '127.0.0.1' });
  const { origin, call, upload } = await openWorkbench({ lookup });
  const { viewPath } = await call('session');
  const get = ({ id }, url) => fetch(`${origin}${viewPath}/resource/${id}?url=${encodeURIComponent(url)}`);
  const [file, named] = [await upload('<p>a'), await call('fetchPage', { url: site.url('/') })];
  expect((await get(file, site.url('/x'))).status).toBe(404);
  expect((await get(named, site.url('/x', 'inside.test'))).status).toBe(404);
  expect(site.requests).toHaveLength(1);
  const { headers } = await get(named, site.url('/x'));
  expect(headers.get('content-type')).toBe('application/octet-stream');
  expect(headers.get('content-security-policy')).toMatch(/^sandbox; default-src 'none'/);
});

test("pages come through the crawler's cache, which an offline workbench reads alone", async () => {
  const site = await serve({ ...bookshop(), '/old': redirect('/1') });
  const { call, folder, recipe } = await openWorkbench({ files: { 'recipe.yaml': TITLES } });
  expect((await call('fetchPage', { url: site.url('/old') })).url).toBe(site.url('/1'));
  await expect(call('fetchPage', { url: site.url('/gone') })).rejects.toThrow('404');
  await expect(call('fetchPage', { url: 'file:///page.html' })).rejects.toThrow('only http');
  const asked = site.requests.length;

  const offline = await openWorkbench({ recipe, offline: true });
  const page = await offline.call('fetchPage', { url: site.url('/old') });
  expect((await offline.call('preview', { text: TITLES })).rows).toHaveLength(3);
  await expect(offline.call('fetchPage', { url: site.url('/2') })).rejects.toThrow('not in the cache');
  const { viewPath } = await offline.call('session');
  expect((await fetch(`${offline.origin}${viewPath}/resource/${page.id}?url=${site.url('/3')}`)).status).toBe(404);
  expect((await offline.process(TITLES)).rows[2].cells).toEqual([BOOKS[2].title]);
  expect(site.requests).toHaveLength(asked);
  expect(fs.existsSync(path.join(folder, '.tagsift/recipe.yaml/cache.sqlite'))).toBe(true);
});

test('a file is read in its encoding, unpacked, or refused with the cause', async () => {
  const { call, upload } = await openWorkbench();
  await upload(Buffer.from('\ufeff<li><h3>Crème', 'utf16le'));
  await upload(gzipSync('<li><h3>Packed'));
  await expect(upload('%PDF-1.7')).rejects.toThrow('this is a PDF');
  await expect(upload('')).rejects.toThrow('it is empty');
  expect((await call('preview', { text: TITLES })).rows.map(({ cells }) => cells)).toEqual([['Crème'], ['Packed']]);
});

test('saving keeps line ends, and never replaces what has changed on disk', async () => {
  const { call, recipe, folder } = await openWorkbench({
    files: { 'recipe.yaml': `\ufeff${TITLES.replaceAll('\n', '\r\n')}` },
  });
  const { file, draft } = await call('session');
  expect(draft.text).toBe(TITLES);
  const first = await call('save', { text: 'fields:\n  a: b\n', version: file.saved.version });
  expect([first.conflict, fs.readFileSync(recipe, 'utf8')]).toEqual([false, 'fields:\r\n  a: b\r\n']);

  fs.writeFileSync(recipe, '# theirs');
  for (const version of [first.file.saved.version, null]) {
    expect(await call('save', { text: '# mine', version })).toMatchObject({
      conflict: true,
      file: { saved: { text: '# theirs' } },
    });
  }
  await expect(call('save', { text: '# mine', name: 'recipe.yaml' })).rejects.toThrow('exists already');
  await expect(call('save', { text: '# mine', name: '../out.yaml' })).rejects.toThrow('plain file name');
  expect((await call('save', { text: '# mine', name: 'copy.yaml' })).file.name).toBe('copy.yaml');
  const names = fs.readdirSync(folder).filter((name) => name !== '.tagsift');
  expect(names.map((name) => fs.readFileSync(path.join(folder, name), 'utf8'))).toEqual(['# mine', '# theirs']);
});

test('a runaway pattern or XPath is stopped, and the server answers meanwhile and afterwards', async () => {
  const { call, upload } = await openWorkbench();
  await upload(`<li><h3>${'a'.repeat(60)}!</h3>${'<i></i>'.repeat(3000)}`);
  const pattern = await call('preview', { text: "fields: { slow: { regex: '(a+)+b' } }" });
  expect(pattern.problem.message).toMatch(/field "slow": it was stopped/);

  const runaway = call('preview', { text: ENDLESS }).then(({ problem }) => problem.message);
  expect(await Promise.race([runaway, call('session').then(() => 'answered')])).toBe('answered');
  expect(await runaway).toMatch(/it was stopped/);
  expect((await call('preview', { text: TITLES })).rows).toHaveLength(1);
});

test('Stop ends a crawl whose recipe has run away', async () => {
  const site = await serve({ '/': '<i></i>'.repeat(3000) });
  const { call, run } = await openWorkbench({ allowPrivate: true });
  await call('process', { text: `${ENDLESS}\ncrawl: { start: '${site.url('/')}' }` });
  await expect.poll(() => site.requests.map(({ url }) => url), PATIENT).toContain('/');
  await sleep(1000);
  await call('stop');
  expect((await run()).status.stage).toBe('stopped');
}, 40_000);

test('each format downloads as the command writes it', async () => {
  const html = bookshop()['/1'];
  const { call, post, upload, folder } = await openWorkbench({ files: { 'recipe.yaml': TITLES, 'page.html': html } });
  await upload(html);
  const { formats } = await call('session');
  const starts = { xlsx: 'PK', sqlite: 'SQLite format 3', parquet: 'PAR1' };
  expect(formats.map(({ name }) => name)).toEqual(expect.arrayContaining(['csv', 'json', ...Object.keys(starts)]));
  for (const { name: format } of formats) {
    const body = await (await post('download', JSON.stringify({ text: TITLES, format, source: 'preview' }))).text();
    if (format in starts) expect(body.slice(0, starts[format].length)).toBe(starts[format]);
    else
      expect(body).toBe(
        (await runCli(['extract', 'recipe.yaml', 'page.html', '--format', format], { cwd: folder })).stdout,
      );
  }
});

test('a download needs no folder but the recipe’s, and leaves nothing there', async () => {
  const { post, upload, folder } = await openWorkbench();
  await upload(bookshop()['/1']);
  vi.stubEnv('TMPDIR', path.join(folder, 'missing'));
  onTestFinished(vi.unstubAllEnvs);
  const response = await post('download', JSON.stringify({ text: TITLES, format: 'sqlite', source: 'preview' }));
  expect(await response.text()).toMatch(/^SQLite format 3/);
  expect(fs.readdirSync(folder)).toEqual(['.tagsift']);
});

test('the command quotes names and addresses, and leaves out a password', async () => {
  const site = await serve(bookshop());
  const { call, upload } = await openWorkbench();
  await upload('<p>a', "-it's $(here).html");
  await call('fetchPage', { url: site.url('/1?a=1&b=2').replace('//', '//me:secret@') });
  const [crawl, extract] = (await call('command', { text: TITLES, format: 'xlsx' })).command.split('\n');
  expect(crawl).toContain(`recipe.yaml '${site.url('/1?a=1&b=2')}' -o results.xlsx`);
  expect(extract).toContain(String.raw`recipe.yaml './-it'\''s $(here).html' -o files.xlsx`);
});

test('the command names a start on a typed site, however it was typed, and no other start', async () => {
  const site = await serve({ ...bookshop(), '/': redirect('/1') });
  const { call } = await openWorkbench();
  const request = { text: `${TITLES}crawl: { start: '${site.url('/1')}' }`, format: 'csv' };
  expect((await call('command', request)).command).toMatch(/recipe.yaml -o results.csv$/);
  await call('fetchPage', { url: site.origin });
  expect((await call('command', request)).command).toContain(`recipe.yaml ${site.url('/1')} -o`);
});

test('a crawl with a page that could not be read is incomplete, and names it apart from any warnings', async () => {
  const site = await serve({ '/1': `<li>${'<li><h3>x</h3>'.repeat(150)}<a class=next href=/2>Next</a>` });
  const { process } = await openWorkbench({ allowPrivate: true });
  const from = (start) =>
    process(`each: li\nfields: { n: { css: h3, as: number } }\ncrawl: { start: '${site.url(start)}', follow: .next }`);
  const failures = [expect.stringMatching(/\/2: .*404/)];
  expect(await from('/1')).toMatchObject({ status: { stage: 'incomplete' }, pages: 1, missed: 1, failures });
  expect((await from('/gone')).status).toMatchObject({
    stage: 'incomplete',
    reasons: [expect.stringMatching(/1 of 1 page failed/)],
  });
}, 60_000);

test('a crawled cell that is empty says why', async () => {
  const site = await serve({ '/': '<li><b>5</b><li><b>ask us</b><li>' });
  const { process } = await openWorkbench({ allowPrivate: true });
  const { rows } = await process(
    `each: li\nfields: { price: { css: b, as: number } }\ncrawl: { start: '${site.url('/')}' }`,
  );
  expect(rows.map(({ cells }) => cells[0])).toEqual([
    '5',
    { why: '"ask us" is not a number' },
    { why: 'no value from css: b' },
  ]);
}, 40_000);

test('a raised size limit holds for results and for the command', async () => {
  const size = 64 * 1024 ** 2 + 1;
  const { call, upload } = await openWorkbench({ maxPageBytes: size });
  await upload(`${'<!--'.padEnd(size - 14, 'x')}--><li><h3>end`);
  expect((await call('preview', { text: TITLES })).rows).toMatchObject([{ cells: ['end'] }]);
  expect((await call('command', { text: TITLES, format: 'csv' })).command).toContain(`--max-page-bytes ${size}`);
});

test('a port in use is a usage error', async () => {
  const { port } = await serve({});
  const { status, stderr } = await runCli(['workbench', '--no-open', '--port', String(port)]);
  expect([status, stderr]).toEqual([2, `error: cannot listen on port ${port}: it is in use; choose another\n`]);
});

test('the page ships with the licences of its packages', () => {
  const licences = fs.readFileSync(path.join(path.dirname(CLI), 'workbench/BUNDLED-LICENCES.txt'), 'utf8');
  for (const name of ['preact', '@codemirror/view', '@lezer/common', 'style-mod'])
    expect(licences).toContain(`${name}\n\n`);
});

test('a snapshot serves the commands, and a repair of it is proposed with nothing written', async () => {
  const text = '# books\neach: li\nfields:\n  title: h3\n  price: .price\n';
  const routes = bookshop();
  const site = await serve(routes);
  const { call, folder, recipe } = await openWorkbench({ files: { 'recipe.yaml': text } });
  await call('fetchPage', { url: site.url('/1') });
  await expect(call('repair', { text })).rejects.toThrow('needs a snapshot');
  expect((await call('snapshot')).message).toContain('kept 1 page');
  for (const command of ['test', 'watch'])
    expect((await runCli([command, 'recipe.yaml'], { cwd: folder })).status).toBe(0);

  routes['/1'] = routes['/1'].replaceAll('"price"', '"cost"');
  // It is Repair that fetches the changed page.
  const review = await call('repair', { text });
  expect(await call('snapshot')).toMatchObject({ isRefused: true, message: expect.stringContaining('“price”') });
  expect(review.proposals).toMatchObject([{ field: 'price', after: ['£10.50', '£11.50', '£12.50'] }]);
  expect(review.text).toMatch(/^# books\n[\s\S]*price: \[.+, \.price\]\n$/);
  expect(fs.readFileSync(recipe, 'utf8')).toBe(text);

  routes['/1'] = routes['/1'].replaceAll('£', 'Price: £');
  expect((await call('repair', { text })).proposals).toMatchObject([{ regex: expect.stringContaining('Price') }]);
  expect((await call('snapshot', { force: true })).isRefused).toBe(false);
});

test("Process reaches a recipe's private start only once its host has been typed", async () => {
  const site = await serve({ '/': '<h1>inside</h1>' });
  const { process, call } = await openWorkbench();
  const text = `fields: { a: h1 }\ncrawl: { start: '${site.url()}' }`;
  expect((await process(text)).failures[0]).toContain('`allowPrivate`');
  expect(site.connections).toBe(0);
  await call('fetchPage', { url: site.url() });
  expect((await process(text)).rows[0].cells).toEqual(['inside']);
}, 60_000);

test.skipIf(process.platform !== 'linux')("the browser's command line has a private file, and no token", async () => {
  const cwd = temporaryFolder({ 'browser.sh': '#!/bin/sh\necho "$@" > opened.txt\n' });
  fs.chmodSync(path.join(cwd, 'browser.sh'), 0o700);
  const env = {
    BROWSER: path.join(cwd, 'browser.sh'),
    XDG_CURRENT_DESKTOP: 'X-Generic',
    DISPLAY: '',
    WAYLAND_DISPLAY: '',
  };
  const child = startCli(['workbench'], { cwd, env });
  const url = String((await once(child.stdout, 'data'))[0]).trim();
  const opened = () => fs.readFileSync(path.join(cwd, 'opened.txt'), 'utf8').trim();
  await expect.poll(opened, { timeout: 20_000 }).toMatch(/^\S+workbench\.html$/);
  const file = opened().replace('file://', '');
  expect(fs.readFileSync(file, 'utf8')).toContain(`url=${url}"`);
  expect(fs.statSync(file).mode & 0o077).toBe(0);
  child.kill();
  await once(child, 'close');
  expect(fs.existsSync(file)).toBe(false);
});
