import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { crawl, runWorker } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { reply, serve } from '../support/server.js';
import { crawled, QUICK } from './helpers.js';

/** As HTML, which is what the server says, a `<link>` has no text. */
const FEEDS = { '/': '<item><link>1</link><a href="/2"/></item>', '/2': '<item><link>2</link></item>' };
const RECIPE = { fields: { title: 'link' }, crawl: { follow: 'a' } };

test('a run is not resumed with another type', async () => {
  const options = { seeds: (await serve(FEEDS)).url(), state: temporaryFolder() };
  for await (const _ of crawl(RECIPE, { ...QUICK, ...options })) break;
  await expect(crawled(RECIPE, { ...options, type: 'xml' })).rejects.toThrow('restart');
});

redisTest('workers read pages as the given type', async ({ url: queue }) => {
  const stop = new AbortController();
  const worker = runWorker({ queue, signal: stop.signal }).catch(() => {});
  onTestFinished(() => stop.abort() ?? worker);
  expect((await crawled(RECIPE, { seeds: (await serve(FEEDS)).url(), queue, type: 'xml' })).titles).toEqual(['1', '2']);
});

test('a gzipped sitemap or feed is the page that it holds, however it is served', async () => {
  const list = (name) => `<urlset><url><link>${name}</link></url></urlset>`;
  const files = {
    '/file.xml.gz': reply(gzipSync(list('file')), { 'content-type': 'application/gzip' }),
    '/typed.xml.gz': reply(gzipSync(list('typed')), { 'content-type': 'text/html' }),
    '/coded.xml.gz': reply(gzipSync(list('coded')), {
      'content-type': 'application/x-gzip',
      'content-encoding': 'gzip',
    }),
    '/twice.xml.gz': reply(gzipSync(gzipSync(list('twice'))), {
      'content-type': 'text/xml',
      'content-encoding': 'gzip',
    }),
    '/plain.xml.gz': reply(list('plain'), { 'content-type': 'text/xml' }),
    '/cut.xml.gz': reply(gzipSync(list('cut')).subarray(0, 30), { 'content-type': 'application/gzip' }),
    '/bomb.xml.gz': reply(gzipSync(list('x'.repeat(20_000))), { 'content-type': 'application/gzip' }),
    '/source.tar.gz': reply(gzipSync('code'), { 'content-type': 'application/gzip' }),
  };
  const index = `<sitemapindex>${Object.keys(files).map((path) => `<sitemap><loc>${path}</loc></sitemap>`)}</sitemapindex>`;
  const site = await serve({ '/index.xml': reply(index, { 'content-type': 'text/xml' }), ...files });
  const recipe = { each: 'url', fields: { title: 'link' }, crawl: { follow: 'loc' } };
  const options = { seeds: site.url('/index.xml'), state: temporaryFolder(), maxPageBytes: 10_000, retries: 0 };
  const { titles, failed, skipped } = await crawled(recipe, options);
  expect(titles.sort()).toEqual(['coded', 'file', 'plain', 'twice', 'typed']);
  expect(failed.map(({ url }) => url).sort()).toEqual([site.url('/bomb.xml.gz'), site.url('/cut.xml.gz')]);
  expect(skipped.map(({ url }) => url)).toEqual([site.url('/source.tar.gz')]);
  expect((await crawled(recipe, { ...options, offline: true })).titles.sort()).toEqual(titles);
});
