import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import zlib from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '../../src/base/sqlite.ts';
import { compile, crawl, createClient, extractAll } from '../../src/index.ts';
import { PageCache } from '../../src/net/page-cache.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, inTurn, redirect, reply, serve } from '../support/server.js';
import { crawled, page, QUICK, TITLES } from './helpers.js';

async function openCache(options, state = temporaryFolder()) {
  const client = await createClient({ allowPrivate: true, proxy: false, ...options });
  const [cache, stored] = [false, true].map((offline) => PageCache.open(client, { ...options, state, offline }));
  onTestFinished(() => void [cache, stored].map((one) => one.close()));
  const offline = (url) => stored.step()({ url });
  const has = (url) => offline(url).then(Boolean, () => false);
  return { cache, has, offline, fetch: (url) => cache.step(client.transmit)({ url }) };
}

test.each([
  ['etag', 'if-none-match', '"1"'],
  ['last-modified', 'if-modified-since', 'Tue, 01 Dec 2026 00:00:00 GMT'],
])('a page is revalidated with its %s', async (given, sent, value) => {
  const latin = { [given]: value, 'content-type': 'text/html; charset=koi8-r' };
  const site = await serve({
    '/': inTurn(
      reply(Buffer.from('<h1>\xc1', 'latin1'), latin),
      (_, response) => response.writeHead(304).end(),
      reply(page('new')),
    ),
  });
  const options = { seeds: [site.url()], state: temporaryFolder(), robots: false };
  for (const title of ['а', 'а', 'new', 'new']) expect((await crawled(TITLES, options)).titles).toEqual([title]);
  expect(site.requests.map(({ headers }) => headers[sent])).toEqual([undefined, value, value, undefined]);
});

test('offline, a changed recipe meets the same pages, redirects, rules and failures', async () => {
  const site = await serve({
    '/robots.txt': 'user-agent: *\ndisallow: /secret\ncrawl-delay: 0.01',
    '/': `${page('home', '/old', '/gone', '/secret')}<link href=/new>`,
    '/old': redirect('/a'),
    '/a': page('a'),
  });
  const options = { seeds: [site.url()], state: temporaryFolder(), follow: ['a'] };
  await crawled(TITLES, options);
  site.requests.length = 0;
  const { records, failed, skipped } = await crawled(
    { fields: { name: 'h1' } },
    { ...options, follow: ['a, link'], offline: true },
  );
  expect(records).toEqual([{ name: 'home' }, { name: 'a' }]);
  expect(failed.map(({ reason }) => reason)).toEqual([
    'HTTP 404 Not Found',
    'not in the cache, and the run is offline',
  ]);
  expect([skipped.length, site.requests.length]).toEqual([1, 0]);
});

test.each([
  ['a 503', reply('', {}, 503)],
  ['a 404', reply('', {}, 404)],
  ['a 403', reply('', {}, 403)],
  ['an empty 202', reply('', {}, 202)],
  ['a challenge', reply('<title>Just a moment...</title>')],
  ['a demand to log in', reply('<h1>Login required</h1>')],
  ['a redirect to a login', redirect('/login?next=/')],
])('%s leaves the stored page', async (_, failure) => {
  const site = await serve(inTurn(reply('kept'), failure));
  const { offline, fetch } = await openCache();
  await fetch(site.url());
  await fetch(site.url()).catch(() => {});
  expect([site.requests.length, String((await offline(site.url())).body)]).toEqual([2, 'kept']);
});

/** Says 304 to any validator, as a server does that goes by the date of a file. */
const careless = (headers, bodyFor) => (request, response) =>
  request.headers['if-none-match']
    ? response.writeHead(304).end()
    : reply(bodyFor(request), { etag: '"1"', ...headers })(request, response);

test("one login never gets another's page, nor a guest's", async () => {
  const site = await serve(careless({}, ({ headers }) => page(headers.authorization ?? headers.cookie ?? 'guest')));
  const options = { seeds: site.url(), state: temporaryFolder(), robots: false };
  const logins = [{}, { auth: 'a:b' }, { auth: 'c:d' }, { cookiesText: '127.0.0.1 FALSE / FALSE 0 id 1' }];
  const pages = ['guest', `Basic ${btoa('a:b')}`, `Basic ${btoa('c:d')}`, 'id=1'];
  for (const offline of [false, false, true]) {
    for (const [index, login] of logins.entries()) {
      expect((await crawled(TITLES, { ...options, ...login, offline })).titles).toEqual([pages[index]]);
    }
  }
  expect(site.requests.filter(({ headers }) => headers['if-none-match'])).toHaveLength(4);
  const { failed } = await crawled(TITLES, { ...options, auth: 'e:f', offline: true });
  expect(failed[0].reason).toContain('not in the cache for this login');
});

test('a page is used again only for the request headers that it varies by', async () => {
  const site = await serve(
    careless({ vary: 'Accept-Encoding, Accept-Language' }, ({ headers }) => page(headers['accept-language'])),
  );
  const options = { seeds: site.url(), state: temporaryFolder(), robots: false };
  const titles = async (language, offline) =>
    (await crawled(TITLES, { ...options, headers: { 'accept-language': language }, offline })).titles;
  expect([await titles('de'), await titles('fr'), await titles('fr')]).toEqual([['de'], ['fr'], ['fr']]);
  expect(site.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, undefined, '"1"']);
  expect([await titles('fr', true), await titles('de', true)]).toEqual([['fr'], []]);
});

test('a page that may not be stored is not, and takes the old one with it', async () => {
  const site = await serve(inTurn(reply('old'), reply('secret', { 'cache-control': 'private, No-Store' })));
  const { fetch, offline } = await openCache();
  await fetch(site.url());
  await fetch(site.url());
  await expect(offline(site.url())).rejects.toThrow('no-store');
});

test.each([
  "UPDATE bodies SET brotli = x'00ff00'",
  "UPDATE bodies SET brotli = substr(brotli, 1, 5) || x'41' || substr(brotli, 7)",
  'DELETE FROM bodies',
  "UPDATE answers SET head = '{\"status'",
])('a damaged entry is fetched again: %s', async (damage) => {
  const site = await serve(careless({}, () => page('whole')));
  const options = { seeds: site.url(), state: temporaryFolder(), robots: false };
  await crawled(TITLES, options);
  const database = new Database(path.join(options.state, 'cache.sqlite'));
  database.exec(damage);
  database.close();
  for (const offline of [false, true])
    expect((await crawled(TITLES, { ...options, offline })).titles).toEqual(['whole']);
});

test('extract keeps what it fetches, and reads it offline as it does the pages of a crawl', async () => {
  const site = await serve({ '/a': `<title>a</title>${page('one')}`, '/b': redirect('/c'), '/c': page('two') });
  const cwd = temporaryFolder({ 'r.yaml': 'fields: { title: h1 }' });
  await runCli(['extract', 'r.yaml', site.url('/a')], { cwd });
  await runCli(['crawl', 'r.yaml', site.url('/b'), '--delay', '0'], { cwd });
  site.requests.length = 0;
  const { status, stdout, stderr } = await runCli(
    ['extract', 'r.yaml', ...['/a', '/b', '/d'].map((end) => site.url(end)), '--offline'],
    { cwd },
  );
  expect([status, stdout, site.requests]).toEqual([3, '{"title":"one"}\n{"title":"two"}\n', []]);
  expect(stderr).toContain('/d: not in the cache');
});

test('the start of a page is not given offline to a recipe that reads further', async () => {
  const site = await serve(
    drip(['<meta charset=utf-8><title>head</title><body><p>', ...Array(20).fill('text'), page('body')], { pause: 20 }),
  );
  const state = temporaryFolder();
  const first = async (title, offline) =>
    (await extractAll(compile({ fields: { title } }), [site.url()], { state, offline, allowPrivate: true }).next())
      .value;
  expect((await first('title')).records).toEqual([{ title: 'head' }]);
  expect((await first('title', true)).records).toEqual([{ title: 'head' }]);
  expect((await first('h1', true)).error.message).toContain('not in the cache');
});

test('beyond its size, the pages used longest ago go', async () => {
  const site = await serve(reply(randomBytes(10_000)));
  const { fetch, has } = await openCache({ maxCacheBytes: 35_000 });
  for (const name of ['/a', '/b', '/c', '/a', '/d']) await fetch(site.url(name));
  expect(await Promise.all(['/a', '/b', '/c', '/d'].map((name) => has(site.url(name))))).toEqual([
    true,
    false,
    true,
    true,
  ]);
});

test('a lowered size holds even if the run stores nothing', async () => {
  const site = await serve(reply(randomBytes(10_000)));
  const urls = ['/a', '/b', '/c'].map((name) => site.url(name));
  const folder = temporaryFolder();
  const { fetch } = await openCache({}, folder);
  for (const url of urls) await fetch(url);
  const { cache, has } = await openCache({ maxCacheBytes: 25_000 }, folder);
  cache.prune();
  expect(await Promise.all(urls.map(has))).toEqual([false, true, true]);
});

test('a long run, which writes the cache on a thread, stores each page whole', async () => {
  const fillers = Array.from({ length: 80 }, (_, number) =>
    randomBytes(number === 70 ? 13e6 : 150_000).toString('base64'),
  );
  const site = await serve((request, response) => {
    const number = Number(request.url.slice(1));
    const body = `<h1>${number}</h1><!-- ${fillers[number]} --><a href=/${(number + 1) % fillers.length}>${number}</a>`;
    reply(body, { etag: '"1"' })(request, response);
  });
  const recipe = { fields: { title: 'h1', end: 'a' }, crawl: { follow: ['a'] } };
  const options = { seeds: site.url('/0'), state: temporaryFolder(), robots: false, maxDepth: 100, maxPageBytes: 20e6 };
  const threads = [];
  const onThread = (thread) => threads.push(thread);
  process.on('worker', onThread);
  onTestFinished(() => void process.off('worker', onThread));
  // The thread has time to start, however busy the machine.
  for await (const { title } of crawl(recipe, { ...QUICK, ...options, jobs: 1 })) {
    if (title === '30' && threads.length > 0)
      await vi.waitUntil(() => threads[0].listenerCount('message') === 0, 60_000);
  }
  expect(threads.map(({ threadId }) => threadId)).toEqual(availableParallelism() > 1 ? [-1] : []);
  const { records } = await crawled(recipe, { ...options, offline: true });
  expect(records).toEqual(fillers.map((_, number) => ({ title: `${number}`, end: `${number}` })));
}, 120_000);

test.each([
  ['gzip', zlib.gzipSync],
  ['br', zlib.brotliCompressSync],
])('a page that came as %s is stored as it came, and given whole offline and after a 304', async (coding, compress) => {
  const sent = compress(page('packed'));
  const site = await serve({
    '/': inTurn(reply(sent, { 'content-encoding': coding, etag: '"1"' }), (_, response) =>
      response.writeHead(304).end(),
    ),
  });
  const { cache, fetch, offline } = await openCache();
  const bodies = [await fetch(site.url()), await fetch(site.url()), await offline(site.url())].map(
    ({ body }) => `${body}`,
  );
  expect(bodies).toEqual(Array(3).fill(page('packed')));
  expect(site.requests.length).toBe(2);
  expect(cache.packedBody(site.url())).toEqual(sent);
});

test('pages unused for a month are pruned', async () => {
  const site = await serve(reply('page'));
  const { cache, fetch, has } = await openCache();
  await fetch(site.url('/old'));
  vi.useFakeTimers({ now: Date.now() + 31 * 24 * 3600 * 1000, toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  await fetch(site.url('/new'));
  cache.prune();
  expect([await has(site.url('/old')), await has(site.url('/new'))]).toEqual([false, true]);
});

test('the state holds pages compressed, and no credentials', async () => {
  const site = await serve((request, response) => {
    const links = page('x', site.url('/a').replace('//', '//user:SECRET1@'));
    reply(links + '<p>filler</p>'.repeat(200_000), { 'set-cookie': 'id=SECRET2' })(request, response);
  });
  const state = temporaryFolder();
  const seeds = [site.url().replace('//', '//user:SECRET3@')];
  await crawled(TITLES, { seeds, state, follow: ['a'], headers: { 'x-key': 'SECRET4' } });
  expect(site.requests.at(-1).headers).toMatchObject({
    authorization: `Basic ${btoa('user:SECRET3')}`,
    cookie: 'id=SECRET2',
  });
  const stored = fs
    .readdirSync(state)
    .map((name) => fs.readFileSync(path.join(state, name), 'latin1'))
    .join('');
  expect(stored).toContain(site.url('/a'));
  expect(stored).not.toMatch(new RegExp(`SECRET|${btoa('user:SECRET3')}`));
  expect(stored.length).toBeLessThan(1_000_000);
});
