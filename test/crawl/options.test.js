import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { jsonSchemaOf } from '../../src/base/option-groups.ts';
import { CRAWL_OPTIONS } from '../../src/crawl/options.ts';
import { crawl, createClient, exportCrawl } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';
import { crawled, page, TITLES } from './helpers.js';

test.each([
  [{ maxPage: 1 }, 'there is no option "maxPage"; did you mean `maxPages`?'],
  [{ max_depth: 1 }, 'did you mean `maxDepth`?'],
  [{ cookies: 'a.txt' }, 'did you mean `cookiesFile`?'],
  [{ credentialsFor: [] }, 'did you mean `credentialUrls`?'],
  [{ seed: 'a' }, 'did you mean `seeds`?'],
  [{ toString: 1 }, /no option "toString"$/],
])('%o is refused', async (options, message) => {
  await expect(crawl(TITLES, options).next()).rejects.toThrow(message);
  await expect(exportCrawl(TITLES, { ...options, output: {} })).rejects.toThrow(message);
});

test('so is an unknown option of the output', async () => {
  await expect(exportCrawl(TITLES, { output: { fille: 'a.csv' } })).rejects.toThrow('did you mean `file`?');
});

test('the JSON schema takes what the crawl takes, and no function', () => {
  const schema = JSON.parse(JSON.stringify(jsonSchemaOf(CRAWL_OPTIONS)));
  const isValid = new Ajv({ strict: true }).compile(schema);
  expect(isValid({ maxPages: 5, include: ['/a/*'], robots: false, proxy: ['a', 'b'], maxDrop: 0.5 })).toBe(true);
  for (const wrong of [{ maxPages: 0 }, { maxDrop: 2 }, { robots: 'no' }, { lookup: 1 }, { loginUrls: [] }])
    expect(isValid(wrong), JSON.stringify(wrong)).toBe(false);
  expect(schema.properties.timeout).toMatchObject({ default: 30_000, title: 'milliseconds' });
});

test("a crawl has a client's session and options, and its credentials go to no other site", async () => {
  const other = await serve(reply(page('other')));
  const site = await serve({
    '/login': reply('', { 'set-cookie': 'session=1' }),
    '/': reply(page('home', '/next', other.url('/', 'localhost')), { 'set-cookie': 'session=2' }),
    '/next': page('next'),
  });
  const client = await createClient({ allowPrivate: true, proxy: false, userAgent: 'fern/1', auth: 'me:secret' });
  await client.fetch(site.url('/login'), { body: new URLSearchParams({ user: 'me' }) });
  const options = {
    client,
    seeds: site.url(),
    follow: 'a',
    sites: `localhost:${other.port}`,
    state: temporaryFolder(),
  };
  expect((await crawled(TITLES, options)).titles).toEqual(['home', 'next', 'other']);
  await client.fetch(site.url('/next'));
  expect(site.requests.map(({ url, headers }) => `${url} ${headers.cookie}`).slice(2)).toEqual([
    '/ session=1',
    '/next session=2',
    '/next session=2',
  ]);
  const sent = ({ requests }) => [
    ...new Set(requests.map(({ headers }) => `${headers['user-agent']} ${headers.authorization}`)),
  ];
  expect([sent(site), sent(other)]).toEqual([[`fern/1 Basic ${btoa('me:secret')}`], ['fern/1 undefined']]);
});

test("a crawl's seed does not widen where a client's credentials go", async () => {
  const site = await serve(reply(page('home')));
  const client = await createClient({ auth: 'me:secret', credentialUrls: ['https://shop.test'] });
  expect((await crawled(TITLES, { client, seeds: site.url() })).titles).toEqual(['home']);
  expect(site.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  await expect(crawl(TITLES, { client: Promise.resolve(client) }).next()).rejects.toThrow('await createClient()');
});
