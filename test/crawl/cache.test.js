import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PageCache } from '../../src/crawl/cache.ts';
import { createClient } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { crawled, page, TITLES } from './helpers.js';

async function openCache(options, folder = temporaryFolder()) {
  const cache = new PageCache(folder, options);
  onTestFinished(() => cache.close());
  const client = await createClient({ allowPrivate: true, proxy: false });
  const through = cache.through((url, request) => client.send(url, request));
  const has = (url) =>
    cache.offline(url, {}).then(
      () => true,
      () => false,
    );
  return { cache, has, fetch: (url) => through(url, {}) };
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
    'not in the cache, and the crawl is offline',
  ]);
  expect([skipped.length, site.requests.length]).toEqual([1, 0]);
});

test('a passing failure leaves the stored page', async () => {
  const site = await serve(inTurn(reply('kept'), reply('', {}, 503)));
  const { cache, fetch } = await openCache();
  await fetch(site.url());
  await expect(fetch(site.url())).rejects.toThrow('503');
  expect(String((await cache.offline(site.url(), {})).body)).toBe('kept');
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
