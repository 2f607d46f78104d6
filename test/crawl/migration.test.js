// State that the first release wrote; see released/write-states.js.
import fs from 'node:fs';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { exportCrawl, mirror, runWorker } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { serve } from '../support/server.js';
import { crawled, QUICK } from './helpers.js';
import { RECIPE, ROWS, START, shop } from './released/shop.js';

const STATES = JSON.parse(
  brotliDecompressSync(fs.readFileSync(path.join(import.meta.dirname, 'released/states.json.br'))),
);
const bytesOf = (name) => Object.entries(STATES[name]).map(([key, text]) => [key, Buffer.from(text, 'base64')]);
const restored = (name) => temporaryFolder(Object.fromEntries(bytesOf(name)));
const rowsOf = ({ records }) => records.map(({ name, price }) => `${name} ${price}`).sort();
const WITHOUT_ITEM_2 = ROWS.map((row) => (row === 'item2 2' ? 'item2 null' : row)).sort();
const REST = ['/item/10', '/item/11', '/item/12', '/item/7', '/item/8', '/item/9', '/list', '/list'];

async function openShop(interfere) {
  const site = await serve(shop(interfere));
  const asked = () =>
    site.requests
      .splice(0)
      .map(({ url }) => new URL(url).pathname)
      .filter((end) => end !== '/robots.txt')
      .sort();
  return { site, asked, options: { seeds: START, proxy: site.origin } };
}

test('an unfinished run goes on where it was, and its failed pages can be retried', async () => {
  const { asked, options } = await openShop();
  const state = restored('unfinished');
  const resumed = await crawled(RECIPE, { ...options, state });
  expect([resumed.summary.resumed, rowsOf(resumed), asked()]).toEqual([true, WITHOUT_ITEM_2, REST]);
  expect([rowsOf(await crawled(RECIPE, { ...options, state, retryFailed: true })), asked()]).toEqual([
    ROWS,
    ['/item/2'],
  ]);
});

test('a finished run is the measure of the next', async () => {
  const { options } = await openShop(
    (end, response) => end.includes('page=2') && response.end('<li><a href=/item/4>item4</a>'),
  );
  const { summary } = await crawled(RECIPE, { ...options, state: restored('finished') });
  expect(summary.suspicions).toMatchObject([{ message: expect.stringContaining('fell from 13 to 5') }]);
});

test('the cache serves offline, and a guest revalidates it', async () => {
  const { site, options } = await openShop();
  const state = restored('finished');
  expect([rowsOf(await crawled(RECIPE, { ...options, state, offline: true })), site.requests]).toEqual([ROWS, []]);
  expect(rowsOf(await crawled(RECIPE, { ...options, state }))).toEqual(ROWS);
  expect(site.requests.splice(0).filter(({ headers }) => headers['if-none-match'])).toHaveLength(17);
  // Nothing says whose pages they were.
  await crawled(RECIPE, { ...options, state: restored('finished'), auth: 'a:b' });
  expect(site.requests.filter(({ headers }) => headers['if-none-match'])).toEqual([]);
});

test('an unfinished mirror goes on where it was', async () => {
  const { asked, options } = await openShop();
  const report = await mirror([START], { ...QUICK, proxy: options.proxy, folder: restored('mirror'), onEvent() {} });
  expect([report.resumed, report.pages, report.missing.length, asked()]).toEqual([true, 16, 1, REST]);
});

/** Puts the release's unfinished crawl into Redis, and starts a worker. */
async function openSharedShop({ url: queue, client }) {
  const restore = () => Promise.all(bytesOf('shared').map(([key, value]) => client.restore(key, 0, value)));
  await restore();
  const stop = new AbortController();
  const working = runWorker({ queue, signal: stop.signal }).catch(() => {});
  onTestFinished(() => stop.abort() ?? working);
  const { asked, options } = await openShop();
  const maxIdle = Number.POSITIVE_INFINITY;
  const isEmptied = () => expect.poll(() => client.keys('*'), { timeout: 30_000 }).toEqual([]);
  return { asked, restore, isEmptied, options: { ...options, queue, maxDepth: 20, maxIdle, state: temporaryFolder() } };
}

/** Crawls until the first page is done. */
async function interrupted(options) {
  const stop = new AbortController();
  const onEvent = ({ type }) => type === 'page' && stop.abort(new Error('enough'));
  const output = { file: path.join(temporaryFolder(), 'out.jsonl') };
  await expect(exportCrawl(RECIPE, { ...QUICK, ...options, output, onEvent, signal: stop.signal })).rejects.toThrow(
    'enough',
  );
}

redisTest('an unfinished shared crawl moves from Redis into the journal, once', async (redis) => {
  const { asked, options, isEmptied } = await openSharedShop(redis);
  const resumed = await crawled(RECIPE, options);
  expect([resumed.summary.resumed, rowsOf(resumed), asked()]).toEqual([true, WITHOUT_ITEM_2, REST]);
  expect(resumed.summary).toMatchObject({ done: 16, failed: 1, queued: 0 });
  await isEmptied();
  expect([rowsOf(await crawled(RECIPE, { ...options, retryFailed: true })), asked()]).toEqual([ROWS, ['/item/2']]);
});

redisTest('a shared crawl that has lain idle for too long is not resumed', async (redis) => {
  const { options, isEmptied } = await openSharedShop(redis);
  const run = await crawled(RECIPE, { ...options, maxIdle: 60_000 });
  expect([run.summary.resumed, rowsOf(run)]).toEqual([false, ROWS]);
  expect(run.warnings).toContainEqual(expect.stringContaining('has lain idle'));
  await isEmptied();
});

redisTest("a shared crawl gives way to the state folder's own run, and does not come back", async (redis) => {
  const { options, restore, isEmptied } = await openSharedShop(redis);
  await interrupted({ ...options, queue: undefined });
  const resumed = await crawled(RECIPE, options);
  expect([resumed.summary.resumed, rowsOf(resumed)]).toEqual([true, ROWS]);
  await isEmptied();
  // Nor does it follow a later run that was finished.
  await restore();
  const next = await crawled(RECIPE, options);
  expect([next.summary.resumed, rowsOf(next)]).toEqual([false, ROWS]);
  await isEmptied();
});

redisTest('with no state folder, a shared crawl stays in Redis until it is finished', async (redis) => {
  const { options, isEmptied } = await openSharedShop(redis);
  await interrupted({ ...options, state: undefined });
  const resumed = await crawled(RECIPE, { ...options, state: undefined });
  expect([resumed.summary.resumed, rowsOf(resumed)]).toEqual([true, WITHOUT_ITEM_2]);
  await isEmptied();
});
