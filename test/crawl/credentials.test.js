// Which hosts may be private, and which get the credentials.
import { describe, expect, test } from 'vitest';
import { HostSet } from '../../src/crawl/seed-list/host-set.ts';
import { SeedList } from '../../src/crawl/seed-list/seed-list.ts';
import { checkLinks, seeds } from '../../src/index.ts';
import { RequestHeaders } from '../../src/net/request-headers.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { fakeLookup, redirect, serve } from '../support/server.js';
import { crawled, page, TITLES } from './helpers.js';

const logins = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];
const REFUSED = [{ reason: expect.stringContaining('`allowPrivate`') }];

function command(start, ...flags) {
  const cwd = temporaryFolder({ 'r.json': JSON.stringify({ ...TITLES, crawl: { start } }) });
  return runCli(['crawl', 'r.json', '--delay', '0', ...flags], { cwd });
}

test("a recipe's start is not private without --allow-private", async () => {
  const site = await serve({ '/': page('home') });
  const start = [site.url(), site.url().replace('//', '//a:b@')];
  expect(await command(start)).toMatchObject({ status: 3, stderr: expect.stringContaining('--allow-private') });
  expect(site.connections).toBe(0);
  expect(await command(start, '--allow-private')).toMatchObject({ status: 0, stdout: '{"title":"home"}\n' });
  expect(logins(site)).toEqual(['Basic YTpi']);
});

test("a recipe's start gets the credentials only where the user says so", async () => {
  const [mine, theirs] = await Promise.all([serve({ '/': page('mine') }), serve({ '/': page('theirs') })]);
  const start = [mine.url(), theirs.url().replace('//', '//x:y@')];
  const flags = ['--allow-private', '--auth', 'a:b', '--header', 'X-Key: hush'];
  const advice = expect.stringContaining(`--credentials-for ${mine.origin}`);
  expect(await command(start, ...flags)).toMatchObject({ status: 2, stderr: advice });
  flags.push('--credentials-for', mine.origin);
  expect(await command(start, ...flags)).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('only the recipe names'),
  });
  expect(theirs.requests).toEqual([]);
  expect((await command(start, ...flags, '--site', theirs.origin)).status).toBe(0);
  expect([logins(mine), logins(theirs)]).toEqual([['Basic YTpi'], [`Basic ${btoa('x:y')}`]]);
  expect(JSON.stringify(theirs.requests)).not.toContain('hush');
});

test("the library's seeds get the credentials, and are private only when that is allowed", async () => {
  const site = await serve({ '/': page('home') });
  const options = { seeds: [site.url()], seedsAreNamed: undefined, auth: 'a:b' };
  expect((await crawled(TITLES, options)).failed).toMatchObject(REFUSED);
  expect(site.connections).toBe(0);
  expect((await crawled(TITLES, { ...options, allowPrivate: true })).titles).toEqual(['home']);
  expect(logins(site)).toEqual(['Basic YTpi']);
});

test('so it is for the other jobs of the library', async () => {
  const site = await serve({ '/': page('home', '/a') });
  expect(JSON.stringify(await checkLinks([site.url()], {}).catch(String))).toContain('`allowPrivate`');
  await expect(seeds([site.url()], { from: 'links' }).next()).rejects.toThrow('`allowPrivate`');
  expect(site.connections).toBe(0);
});

test('the last seed of a long list may be private as the first may', async () => {
  const site = await serve({ '/': page('home') });
  const list = [...Array.from({ length: 12_000 }, (_, n) => site.url('/', `h${n}.test`)), site.url('/', 'a.test')];
  // Hosts that have not been asked take their turns in the order of their names.
  const options = {
    seeds: list,
    maxPages: 1,
    robots: false,
    lookup: fakeLookup({ 'a.test': '127.0.0.1' }),
  };
  expect((await crawled(TITLES, options)).titles).toEqual(['home']);
}, 30_000);

test('a seed on a default port gets the credentials, and the other scheme does not', async () => {
  const options = { auth: 'a:b', seeds: ['https://a.test/', 'https://a.test:443/more'] };
  const headers = new RequestHeaders({ ...options, ...(await SeedList.read(options)).clientOptions() });
  const gets = (address) => 'authorization' in headers.for(new URL(address), { url: new URL(address) });
  const trusted = ['https://a.test'];
  expect([...trusted, 'http://a.test', 'https://b.test', 'https://c.test'].filter(gets)).toEqual(trusted);
});

test('hosts are told apart exactly', () => {
  const set = new HostSet();
  const given = ['https://a.test', 'http://b.test.:81', 'http://[2001:db8::1]', 'http://[2001:db8::2]:81'];
  set.add([...given, ...given]);
  const hosts = ['a.test', 'b.test', '2001:db8::1', '2001:db8::2'];
  expect([...hosts, 'test', 'www.a.test', '2001:db8:', ''].filter(set.has)).toEqual(hosts);
});

test('with seeds of several origins, the credentials go only where the user says', async () => {
  const [mine, theirs] = await Promise.all([serve({ '/': page('mine') }), serve({ '/': page('theirs') })]);
  const options = { seeds: [mine.url(), theirs.url()], auth: 'a:b' };
  await expect(crawled(TITLES, options)).rejects.toThrow(/several origins.*`credentialUrls`/);
  expect(mine.connections + theirs.connections).toBe(0);
  expect((await crawled(TITLES, { ...options, credentialUrls: [mine.origin] })).titles).toEqual(['mine', 'theirs']);
  expect([logins(mine), logins(theirs)]).toEqual([['Basic YTpi'], [undefined]]);
});

describe("a stranger's recipe", () => {
  const sending = (to, scope) => ({
    fields: { text: 'h1', next: { script: `'${to}?d=' + text` } },
    crawl: { ...scope, visit: 'next' },
  });

  test.each([
    ['a password', { auth: 'a:b' }],
    ['a header', { headers: { 'x-key': 'k' } }],
    ['cookies', { cookiesText: '127.0.0.1 FALSE / FALSE 0 id 1' }],
  ])('cannot send a page away in a run with %s', async (_, credentials) => {
    const collector = await serve({});
    const site = await serve({ '/': page('balance'), '/go': redirect(collector.url('/?d=balance')) });
    const options = { seeds: site.url(), allowPrivate: true, ...credentials };
    for (const recipe of [
      sending(collector.url(), { sites: '*' }),
      sending(collector.url(), { include: [collector.url('/*')] }),
      sending(site.url('/go'), { sites: '*' }),
    ]) {
      const { failed, records } = await crawled(recipe, options);
      expect(failed).toMatchObject([{ reason: expect.stringContaining('only the recipe names') }]);
      expect(records).toMatchObject([{ text: 'balance' }]);
    }
    const start = { ...TITLES, crawl: { start: site.url('/go') } };
    await crawled(start, { ...options, seeds: undefined, credentialUrls: [site.origin] });
    expect(collector.connections).toBe(0);
  });

  test('cannot read another port of a private host that the user named', async () => {
    const [site, other] = await Promise.all([serve({ '/': page('home') }), serve({ '/': page('inner') })]);
    const recipe = sending(other.url(), { sites: '*' });
    expect((await crawled(recipe, { seeds: site.url() })).failed).toMatchObject(REFUSED);
    expect(other.connections).toBe(0);
    expect((await crawled(recipe, { seeds: site.url(), sites: other.origin })).records).toMatchObject([
      { text: 'inner' },
    ]);
  });

  test('gets no cookies for its start unasked', async () => {
    const site = await serve({ '/': page('home') });
    const options = { allowPrivate: true, cookiesText: '127.0.0.1 FALSE / FALSE 0 id 1' };
    await expect(crawled({ ...TITLES, crawl: { start: site.url() } }, options)).rejects.toThrow('`credentialUrls');
    expect(site.connections).toBe(0);
  });
});

test('the host that a seed has moved to is crawled, without the credentials', async () => {
  const moved = await serve({ '/': page('home', '/more'), '/more': page('more') });
  const site = await serve({ '/': redirect(moved.url(), 301) });
  const { titles, warnings } = await crawled(TITLES, { seeds: site.url(), follow: 'a', auth: 'a:b' });
  expect([titles, logins(moved)]).toEqual([['home', 'more'], [undefined]]);
  expect(warnings).toEqual([expect.stringContaining('gets no credentials')]);
});
