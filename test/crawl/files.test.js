import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { compile, crawl } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { drip, inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, QUICK } from './helpers.js';

const RECIPE = { each: 'li', fields: { file: { css: 'a', as: 'file' } } };
const YAML = 'each: li\nfields: { file: { css: a, as: file } }\n';
const PDF = { 'content-type': 'application/pdf' };
const list = (...hrefs) => hrefs.map((href) => `<li><a href="${href}">file</a></li>`).join('');
const pdf = (text, headers) => reply(text, { ...PDF, ...headers });
const read = (file) => file && fs.readFileSync(file, 'utf8');
const contents = ({ records }) => records.map(({ file }) => read(file));
const reasons = ({ failed }) => Object.fromEntries(failed.map(({ file, reason }) => [new URL(file).pathname, reason]));

async function library(routes) {
  const site = await serve(routes);
  const folder = temporaryFolder();
  const options = {
    seeds: [site.url()],
    files: path.join(folder, 'files'),
    state: path.join(folder, 'state'),
    retries: 0,
  };
  const night = (more, recipe = RECIPE) => crawled(recipe, { ...options, ...more });
  return { ...site, options, night, names: () => fs.readdirSync(options.files) };
}

const tagged = (current) => (request, response) =>
  (request.headers['if-none-match'] === `"${current()}"`
    ? reply('', {}, 304)
    : pdf(current(), { etag: `"${current()}"` }))(request, response);

test('each URL is saved once, in lists and nested fields of any kind of page', async () => {
  const site = await library({
    '/': '<li><img src=/logo.png><a href=/p/1></a></li><li><img src="/logo.png?utm_source=x"><a href=/p/2></a></li>',
    '/p/1': '<p><a href=/a.pdf></a><a href=/b.pdf></a></p>',
    '/p/2': '<p><a href=/moved></a></p>',
    '/moved': redirect('/c.pdf'),
    ...{
      '/logo.png': reply('logo', { 'content-type': 'image/png' }),
      '/a.pdf': pdf('a'),
      '/b.pdf': pdf('b'),
      '/c.pdf': pdf('c'),
    },
  });
  const documents = {
    css: 'p',
    all: true,
    fields: { files: { css: 'a', all: true, as: 'file' }, none: { css: 'u', as: 'file', default: 'none' } },
  };
  const { records, summary } = await site.night(undefined, {
    each: 'li',
    fields: { logo: { css: 'img', as: 'file' }, link: { css: 'a', as: 'url' } },
    crawl: { visit: 'link', pages: [{ match: '/p/*', fields: { documents } }] },
  });
  const found = records.map(({ logo, documents: [{ files, none }] }) => [read(logo), ...files.map(read), none].join());
  expect(found.sort()).toEqual(['logo,a,b,none', 'logo,c,none']);
  expect(asked(site).filter((url) => url.startsWith('/logo'))).toHaveLength(1);
  expect(summary).toMatchObject({ done: 3, queued: 0, files: { downloaded: 4, unchanged: 0, failed: 0 } });
});

test('of a lazy image, the picture is saved and not its placeholder', async () => {
  const images = ['src=/blank.gif data-src=/a', 'src="data:," srcset="/small 1x, /b 2x"', 'src=/c'];
  const routes = Object.fromEntries(['a', 'b', 'c'].map((name) => [`/${name}`, pdf(name)]));
  const site = await library({ '/': images.map((attributes) => `<li><img ${attributes}></li>`).join(''), ...routes });
  const recipe = { each: 'li', fields: { file: { css: 'img', as: 'file' } } };
  expect(contents(await site.night({}, recipe))).toEqual(['a', 'b', 'c']);
});

test('no name leaves the folder, or is that of another file on any system', async () => {
  const offered = ['../../up.pdf', '..\\..\\up.pdf', '/etc/x', '.hidden', 'CON.pdf', '-rf', 'a:b*.pdf ', '..'];
  const paths = [
    '/a/x.pdf',
    '/b/x.pdf',
    '/a/X.pdf',
    '/%2e%2e%2f%2e%2e%2fy.pdf',
    '/nul.txt',
    `/${'é'.repeat(300)}.pdf`,
    '/%00%0a',
    '/d/',
  ];
  const hrefs = [...paths, ...offered.map((_, index) => `/get?${index}`)];
  const site = await library((request, response) => {
    const name = offered[request.url.split('?')[1]];
    const headers = name && { 'content-disposition': `attachment; filename="${name}"` };
    (request.url === '/' ? reply(list(...hrefs)) : pdf(request.url, headers))(request, response);
  });
  const run = await site.night({ robots: false });
  expect(contents(run)).toEqual(hrefs.map(encodeURI).map((href) => href.replaceAll('%25', '%')));
  expect(new Set(run.records.map(({ file }) => path.dirname(file)))).toEqual(new Set([site.options.files]));
  expect(new Set(site.names().map((name) => name.toLowerCase())).size).toBe(hrefs.length);
  for (const name of site.names()) {
    expect(name).toMatch(/^(?!(con|nul)\.)[^-.\p{C}<>:"/\\|?*][^\p{C}<>:"/\\|?*]*\.pdf$/iu);
    expect(Buffer.byteLength(name)).toBeLessThan(120);
  }
});

test('the next night revalidates, and fetches what has changed there or here', async () => {
  let version = 'one';
  const site = await library({
    '/': list('/a', '/b', '/c', '/d'),
    '/a': tagged(() => version),
    ...Object.fromEntries(['b', 'c', 'd'].map((name) => [`/${name}`, tagged(() => name)])),
  });
  const first = await site.night();
  const [, , c, d] = first.records.map(({ file }) => file);
  const outside = path.join(temporaryFolder({ mine: 'mine' }), 'mine');
  version = 'two';
  fs.writeFileSync(c, 'edited');
  fs.rmSync(d);
  fs.symlinkSync(outside, d);
  const second = await site.night();
  expect([second.records, contents(second), read(outside)]).toEqual([first.records, ['two', 'b', 'c', 'd'], 'mine']);
  expect(second.summary.files).toEqual({ downloaded: 3, unchanged: 1, failed: 0 });

  fs.rmSync(c);
  site.requests.length = 0;
  const offline = await site.night({ offline: true });
  expect([contents(offline), site.requests, reasons(offline)]).toEqual([
    ['two', 'b', null, 'd'],
    [],
    { '/c': expect.stringContaining('offline') },
  ]);
});

test('an old date does not confirm another file that a redirect now leads to', async () => {
  const dated = (text) => (request, response) =>
    (request.headers['if-modified-since']
      ? reply('', {}, 304)
      : pdf(text, { 'last-modified': 'Mon, 01 Jan 2024 00:00:00 GMT' }))(request, response);
  const site = await library({
    '/': list('/latest'),
    '/latest': inTurn(redirect('/2.pdf'), redirect('/1.pdf')),
    '/1.pdf': dated('1'),
    '/2.pdf': dated('2'),
  });
  await site.night();
  expect(contents(await site.night())).toEqual(['1']);
});

test('a file that fails is reported, is null in its record, and leaves nothing behind', async () => {
  const routes = {
    '/cut.pdf': drip(['half'], { headers: { ...PDF, 'content-length': 100 }, ending: 'cut' }),
    '/stalls.pdf': drip(['half'], { headers: PDF, ending: 'hang' }),
    '/large.pdf': pdf('x'.repeat(2000)),
    '/endless.pdf': drip(Array(50).fill('x'.repeat(100)), { headers: PDF }),
    '/bomb.pdf': pdf(gzipSync('x'.repeat(100_000)), { 'content-encoding': 'gzip' }),
    '/soft.pdf': '<html><h1>Not found</h1>',
    '/members': redirect('/login'),
    '/loop.pdf': redirect('/loop.pdf'),
    '/secret.pdf': pdf('secret'),
    '/gone.pdf': reply('', {}, 404),
  };
  const site = await library({
    ...routes,
    '/': list(...Object.keys(routes), '/untyped.pdf'),
    '/untyped.pdf': '%PDF-1.4',
    '/login': '<form><input type=password></form>',
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
  });
  const run = await site.night({ maxFileBytes: 1000, timeout: 1500 });
  expect(contents(run)).toEqual([...Object.keys(routes).map(() => null), '%PDF-1.4']);
  const tooLarge = expect.stringMatching(/the file is over the limit of 1000 bytes.*maxFileBytes/);
  expect(reasons(run)).toEqual({
    ...{ '/large.pdf': tooLarge, '/endless.pdf': tooLarge, '/bomb.pdf': tooLarge },
    '/cut.pdf': expect.stringContaining('cut off'),
    '/stalls.pdf': expect.stringContaining('timed out'),
    '/soft.pdf': expect.stringContaining('an HTML page'),
    '/members': expect.stringContaining('a login'),
    '/loop.pdf': 'redirect loop',
    '/secret.pdf': 'disallowed by robots.txt',
    '/gone.pdf': 'HTTP 404 Not Found',
  });
  expect([site.names().length, run.summary.failed, run.summary.files.failed]).toEqual([1, 0, 10]);
});

test('an outage keeps the earlier copy, and retryFailed fetches only what failed', async () => {
  const down = reply('', {}, 500);
  const site = await library({
    '/': inTurn(reply(list('/a')), reply(list('/a', '/b'))),
    '/a': inTurn(pdf('old'), down, pdf('new')),
    '/b': inTurn(down, pdf('b')),
  });
  await site.night();
  const second = await site.night();
  expect([contents(second), second.failed.length]).toEqual([['old', null], 2]);
  site.requests.length = 0;
  expect([contents(await site.night({ retryFailed: true })), asked(site).sort()]).toEqual([
    ['new', 'b'],
    ['/a', '/b'],
  ]);
});

test('a download may outlast the timeout and the limit on pages, as long as it gets on', async () => {
  const site = await library({
    '/': list('/a'),
    '/a': drip(Array(12).fill('x'.repeat(70_000)), { headers: PDF, pause: 150 }),
  });
  expect(contents(await site.night({ timeout: 1000, maxPageBytes: 1000 }))[0]).toHaveLength(840_000);
});

test('files do not count as pages, and keep the delay of their host', async () => {
  const site = await library({
    '/': `${list('/a', '/b')}<a class=next href=/2></a>`,
    '/2': list('/c'),
    '/a': pdf('a'),
    '/b': pdf('b'),
  });
  const run = await site.night({ maxPages: 1, follow: ['a.next'], delay: 80 });
  expect([contents(run), asked(site), run.summary.limits]).toEqual([['a', 'b'], ['/', '/a', '/b'], ['maxPages']]);
  for (const [index, { time }] of site.requests.slice(1).entries())
    expect(time - site.requests[index].time).toBeGreaterThanOrEqual(75);
});

test('another host needs no scope, but keeps the rules for addresses and credentials', async () => {
  const cdn = await serve({ '/a': pdf('a'), '/skip': pdf('skip') }, { host: '127.0.0.2' });
  const site = await library({ '/': list(cdn.url('/a'), cdn.url('/skip')) });
  const refused = await site.night();
  expect([contents(refused), reasons(refused)['/a'], cdn.requests]).toEqual([
    [null, null],
    expect.stringMatching(/private|loopback/),
    [],
  ]);

  const allowed = await site.night({ allowPrivate: true, exclude: ['/skip'] });
  expect([contents(allowed), allowed.failed, allowed.warnings]).toEqual([
    ['a', null],
    [],
    [expect.stringContaining('excluded')],
  ]);
  expect(cdn.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/a']);

  const login = { allowPrivate: true, auth: 'ann:secret' };
  expect(reasons(await site.night(login))['/a']).toContain('`sites`');
  expect(contents(await site.night({ ...login, sites: [`127.0.0.2:${cdn.port}`] }))).toEqual(['a', 'skip']);
  expect(cdn.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('a record comes with its file, before the crawl is over', async () => {
  const site = await library({ '/': `${list('/a')}<a class=next href=/2></a>`, '/2': () => {}, '/a': pdf('a') });
  const records = crawl(RECIPE, { ...QUICK, ...site.options, follow: ['a.next'] });
  expect(read((await records.next()).value.file)).toBe('a');
  await records.return();
});

test('a kill leaves no half file under its name, and the same command goes on', async () => {
  const site = await serve({
    '/': list('/a', '/b', '/gone'),
    '/a': pdf('a'),
    '/b': inTurn(drip(['half'], { headers: PDF, ending: 'hang' }), pdf('whole')),
  });
  const cwd = temporaryFolder({ 'r.yaml': YAML, 'f/mine.txt': '' });
  const names = () => fs.readdirSync(path.join(cwd, 'f')).sort();
  const args = ['crawl', 'r.yaml', site.url(), '--files', 'f', '--per-host', '1', '-o', 'out.json'];
  const child = startCli(args, { cwd });
  await vi.waitUntil(() => names().length === 3, { timeout: 30_000 });
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(names().map((name) => name[0])).toEqual(['.', 'a', 'm']);
  const { status, stderr } = await runCli(args, { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining('/gone: HTTP 404')]);
  expect(JSON.parse(read(path.join(cwd, 'out.json'))).map(({ file }) => file && read(path.join(cwd, file)))).toEqual([
    'a',
    'whole',
    null,
  ]);
  expect([names().map((name) => name[0]), asked(site).filter((url) => url === '/').length]).toEqual([
    ['a', 'b', 'm'],
    1,
  ]);
});

test('the journal never has a file that the next night would not know', async () => {
  const hrefs = Array.from({ length: 40 }, (_, n) => `/${n}`);
  const site = await library({ '/': list(...hrefs), ...Object.fromEntries(hrefs.map((href) => [href, pdf(href)])) });
  const committed = (name, rows) => {
    const database = new Database(path.join(site.options.state, name));
    const { count } = database.get(`SELECT count(*) AS count FROM ${rows}`);
    database.close();
    return count;
  };
  const counts = [];
  const onEvent = () =>
    counts.push([committed('journal.sqlite', "notes WHERE key GLOB 'file *'"), committed('files.sqlite', 'files')]);
  for await (const _ of crawl(RECIPE, { ...QUICK, ...site.options, delay: 10, onEvent }));
  expect(counts.some(([done]) => done > 0 && done < hrefs.length)).toBe(true);
  expect(counts.filter(([done, known]) => done > known)).toEqual([]);
});

test('only a crawl downloads, and it needs a folder', async () => {
  const site = await library({ '/': list('/a.pdf', 'javascript:void(0)') });
  const urls = [{ file: site.url('/a.pdf') }, { file: null }];
  const onWarning = vi.fn();
  expect(compile(RECIPE).extract(list('/a.pdf', 'file:///x'), { url: site.url(), onWarning })).toEqual(urls);
  expect(onWarning.mock.calls[0][0].message).toContain('is not an http or https URL');
  expect((await site.night({ files: false })).records).toEqual(urls);
  await expect(site.night({}, { fields: { a: 'a' } })).rejects.toThrow('no field with "as: file"');

  const cwd = temporaryFolder({ 'r.yaml': YAML });
  const run = (...args) => runCli([args[0], 'r.yaml', site.url(), ...args.slice(1)], { cwd });
  expect(await run('extract')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(urls[0].file),
    stderr: expect.stringContaining('crawl --files'),
  });
  expect(await run('crawl')).toMatchObject({ status: 2, stderr: expect.stringContaining('--files') });
  expect((await run('crawl', '--files', 'r.yaml')).stderr).toContain('cannot write r.yaml');
  expect(asked(site)).not.toContain('/a.pdf');
});

redisTest("with a queue, the files are on the coordinator's disk", async (redis) => {
  const site = await library({ '/': list('/a', '/b'), '/a': pdf('a'), '/b': redirect('/a') });
  const worker = startCli(['worker', '--queue', redis.url], { cwd: temporaryFolder() });
  expect(contents(await site.night({ queue: redis.url }))).toEqual(['a', 'a']);
  worker.kill();
});
