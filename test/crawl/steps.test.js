import { describe, expect, test } from 'vitest';
import { crawl, runWorker } from '../../src/index.ts';
import { redisTest } from '../support/redis.js';
import { serve } from '../support/server.js';
import { crawled, QUICK } from './helpers.js';

const row = (name, href) => `<li><b>${name}</b>${href ? `<i>${href}</i>` : ''}</li>`;
const link = (href) => `<a href="${href}"></a>`;
const step = (name) => ({ each: 'li', fields: { [name]: 'b', [`${name}Link`]: 'i' }, visit: `${name}Link` });
const kinds = (...names) => ({
  crawl: {
    follow: 'a',
    pages: [
      ...names.map((name) => ({ match: `/${name}/*`, ...step(name) })),
      { match: '/item/*', fields: { price: 'p' } },
    ],
  },
});
const lines = (records) =>
  records.map((record) => ['town', 'shop', 'shelf', 'price'].map((name) => record[name] ?? '-').join(' ')).sort();

describe('a middle page that a plain link reaches before its listing', () => {
  async function check(options) {
    const site = await serve({
      '/': link('/shelf/1') + link('/shelf/2'),
      '/shelf/1': row('pen', '/item/1') + row('ink') + row('gone', '/item/0') + row('far', '/no') + link('/shop/1'),
      '/shelf/2': row('cup', '/item/2'),
      '/shop/1': row('north', '/shelf/1'),
      '/item/1': '<p>1',
      '/item/2': '<p>2',
    });
    const { records, summary } = await crawled(kinds('shop', 'shelf'), {
      seeds: site.url(),
      exclude: '/no',
      ...options,
    });
    expect(lines(records)).toEqual(['- - cup 2', '- north far -', '- north gone -', '- north ink -', '- north pen 1']);
    expect(summary.records).toBe(5);
  }

  test("gives each record once, with the listing's values", () => check({}));

  redisTest('does so on many machines', async ({ url: queue }) => {
    const stop = new AbortController();
    const working = runWorker({ queue, signal: stop.signal }).catch(() => {});
    await check({ queue }).finally(() => stop.abort());
    await working;
  });

  test('keeps its own records where the limit on depth stops those of the listing', async () => {
    const site = await serve({
      '/shop/1': row('north', '/shelf/1'),
      '/shelf/1': row('pen', '/item/1'),
      '/item/1': '<p>1',
    });
    const seeds = [site.url('/shelf/1'), site.url('/shop/1')];
    const { records } = await crawled(kinds('shop', 'shelf'), { seeds, maxDepth: 1 });
    expect(lines(records)).toEqual(['- - pen 1']);
  });
});

test('with every page a seed, three steps give only the whole record', async () => {
  const pages = {
    '/item/1': '<p>1',
    '/shelf/1': row('pen', '/item/1'),
    '/shop/1': row('north', '/shelf/1'),
    '/town/1': row('Ely', '/shop/1'),
  };
  const site = await serve(pages);
  const { records } = await crawled(kinds('town', 'shop', 'shelf'), {
    seeds: Object.keys(pages).map((path) => site.url(path)),
  });
  expect(lines(records)).toEqual(['Ely north pen 1']);
});

test('pages that send records to each other lose none', async () => {
  const site = await serve({
    '/shop/1': row('north', '/shelf/1') + row('south'),
    '/shelf/1': row('pen', '/shop/1') + row('ink'),
  });
  const { records } = await crawled(kinds('town', 'shop', 'shelf'), {
    seeds: [site.url('/shop/1'), site.url('/shelf/1')],
  });
  expect(lines(records)).toEqual(expect.arrayContaining(['- north ink -', '- south pen -']));
});

test('a record that has taken every step does not wait for the end of the crawl', async () => {
  const site = await serve({
    '/shop/1': row('north', '/shelf/1') + link('/hangs'),
    '/shelf/1': row('pen', '/item/1'),
    '/item/1': '<p>1',
    '/hangs': () => {},
  });
  const records = crawl(kinds('shop', 'shelf'), { ...QUICK, seeds: site.url('/shop/1'), timeout: 0 });
  expect(lines([(await records.next()).value])).toEqual(['- north pen 1']);
  await records.return();
});
