import { expect, onTestFinished, test } from 'vitest';
import { crawl, runWorker } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { serve } from '../support/server.js';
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
