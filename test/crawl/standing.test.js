// Which hosts may be private, and which get the credentials.
import { expect, test } from 'vitest';
import { Origins } from '../../src/crawl/seed-list/origins.ts';
import { SeedList } from '../../src/crawl/seed-list/seed-list.ts';
import { checkLinks, seeds } from '../../src/index.ts';
import { RequestHeaders } from '../../src/net/request-headers.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { fakeLookup, serve } from '../support/server.js';
import { crawled, page, TITLES } from './helpers.js';

const logins = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];
const REFUSED = [{ reason: expect.stringContaining('--allow-private') }];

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
  expect((await command(start, ...flags, '--credentials-for', mine.origin)).status).toBe(0);
  expect([logins(mine), logins(theirs)]).toEqual([['Basic YTpi'], [undefined]]);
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
  expect(JSON.stringify(await checkLinks([site.url()], {}).catch(String))).toContain('--allow-private');
  await expect(seeds([site.url()], { from: 'links' }).next()).rejects.toThrow('--allow-private');
  expect(site.connections).toBe(0);
});

test('the last seed of a long list has the standing of the first', async () => {
  const site = await serve({ '/': page('home') });
  const list = [...Array.from({ length: 12_000 }, (_, n) => site.url('/', `h${n}.test`)), site.url('/', 'a.test')];
  // Hosts that have not been asked take their turns in the order of their names.
  const options = {
    seeds: list,
    maxPages: 1,
    robots: false,
    auth: 'a:b',
    lookup: fakeLookup({ 'a.test': '127.0.0.1' }),
  };
  expect((await crawled(TITLES, options)).titles).toEqual(['home']);
  expect(logins(site)).toEqual(['Basic YTpi']);
}, 30_000);

test('a seed on a default port gets the credentials, and the other scheme does not', async () => {
  const options = { auth: 'a:b', seeds: ['https://a.test/', 'http://b.test/'] };
  const headers = new RequestHeaders({ ...options, ...(await SeedList.read(options)).standing() });
  const gets = (address) => 'authorization' in headers.for(new URL(address), { url: new URL(address) });
  const trusted = ['https://a.test', 'http://b.test'];
  expect([...trusted, 'http://a.test', 'https://b.test', 'https://c.test'].filter(gets)).toEqual(trusted);
});

test('origins are told apart exactly', () => {
  const origins = new Origins();
  const given = ['https://a.test', 'http://b.test.:81', 'http://[2001:db8::1]', 'http://[2001:db8::2]:81'];
  origins.add([...given, ...given]);
  expect(origins.list().sort()).toEqual(given.toSorted());
  expect([...given, 'http://a.test', 'https://a.test:81', 'https://a.tes'].filter(origins.has)).toEqual(given);
  const hosts = ['a.test', 'b.test', '2001:db8::1', '2001:db8::2'];
  expect([...hosts, 'test', 'www.a.test', '2001:db8:', ''].filter(origins.hasHost)).toEqual(hosts);
});
