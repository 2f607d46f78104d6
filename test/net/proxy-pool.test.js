import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient, runWorker } from '../../src/index.ts';
import { asked, crawled, page, TITLES } from '../crawl/helpers.js';
import { runCli } from '../support/cli.js';
import { proxyTo } from '../support/proxy.js';
import { hasRedis } from '../support/redis.js';
import { startRedis } from '../support/redis-server.js';
import { inTurn, reply, serve } from '../support/server.js';
import { client, failure, ISOLATED } from './helpers.js';

async function pool(routes = reply('page'), { tls = false, size = 3, ...options } = {}) {
  const site = await serve(routes, { tls });
  const proxies = await Promise.all(Array.from({ length: size }, () => proxyTo(site)));
  const proxy = proxies.map(({ origin }) => origin);
  const warnings = [];
  const shared = client({ proxy, insecure: true, onWarning: (text) => warnings.push(text), ...options });
  const urlOf = (host, path = '/') => `${tls ? 'https' : 'http'}://${host}${path}`;
  return {
    ...{ site, proxies, proxy, warnings, shared, urlOf },
    get: async (host, request) => String((await shared.fetch(urlOf(host), request)).body),
    /** Those that have served the host. */
    usedFor: (host) => proxies.filter(({ passed }) => passed.includes(host)),
    /** The one that it would get. */
    ownOf(host) {
      const url = new URL(urlOf(host));
      return proxies.find(({ port }) => port === Number(shared.proxyPoolFor(url).serverFor(url).url.port));
    },
  };
}

const HOSTS = Array.from({ length: 40 }, (_, index) => `site${index}.test`);

test('sites are spread over the pool, and each keeps one proxy with its subdomains', async () => {
  const { get, usedFor, proxies, warnings } = await pool();
  for (const _ of [1, 2]) await Promise.all(HOSTS.flatMap((host) => [get(host), get(`www.${host}`)]));
  for (const host of HOSTS) expect(new Set([...usedFor(host), ...usedFor(`www.${host}`)]).size).toBe(1);
  expect(proxies.map(({ passed }) => passed.length > 0)).toEqual([true, true, true]);
  expect(warnings).toEqual([]);
});

describe.each([false, true])('with TLS %s', (tls) => {
  test.each(['closed', 407])('a POST passes a proxy that is %s, which then rests', async (fault) => {
    const { get, ownOf, usedFor, site, warnings } = await pool(undefined, { tls, retries: 0 });
    const broken = ownOf('shop.test');
    if (fault === 'closed') await broken.close();
    else broken.fault = fault;
    expect(await get('shop.test', { json: 1 })).toBe('page');
    expect(site.requests.map(({ body }) => body)).toEqual(['1']);
    expect(warnings).toEqual([expect.stringContaining(`the proxy 127.0.0.1:${broken.port} rests`)]);

    if (fault === 'closed') await broken.reopen();
    broken.fault = undefined;
    await Promise.all(['shop.test', ...HOSTS].map((host) => get(host)));
    expect(broken.passed).toEqual([]);
    expect(usedFor('shop.test')).toHaveLength(1);
  });

  test('a proxy that reaches no site is left', async () => {
    const { get, ownOf, usedFor, warnings } = await pool(undefined, { tls });
    ownOf('shop.test').fault = 502;
    expect([await get('shop.test'), await get('shop.test')]).toEqual(['page', 'page']);
    expect([usedFor('shop.test').length, warnings.length]).toEqual([1, 1]);
  });

  test("a site's own errors do not move it", async () => {
    const statuses = [200, 503, 429, 500, 200, 502, 200, 403, 200];
    const { get, usedFor, warnings } = await pool(inTurn(...statuses.map((status) => reply('', {}, status))), { tls });
    for (const _ of statuses) await get('shop.test').catch(() => {});
    expect([usedFor('shop.test').length, warnings]).toEqual([1, []]);
  });
});

test('a silent proxy leaves time for another', async () => {
  const { get, ownOf } = await pool(undefined, { tls: true, timeout: 6000, retries: 0 });
  ownOf('shop.test').fault = 'silent';
  expect(await get('shop.test')).toBe('page');
});

test('a site that no proxy reaches rests none, and keeps its own', async () => {
  const { get, ownOf, proxies, warnings } = await pool(undefined, { tls: true, retries: 0 });
  const own = ownOf('shop.test');
  for (const proxy of proxies) proxy.fault = 502;
  expect(await failure(get('shop.test'))).toMatchObject({ kind: 'proxy', proxyOutage: undefined });
  expect([ownOf('shop.test'), warnings]).toEqual([own, []]);
});

test('a site stays on a resting proxy that works for it', async () => {
  const { get, ownOf, usedFor } = await pool(undefined, { size: 2 });
  const [first, second] = HOSTS.filter((host) => ownOf(host) === ownOf(HOSTS[0]));
  const own = ownOf(first);
  own.fault = 407;
  await get(first);
  own.fault = undefined;
  await Promise.all([get(first), get(second)]);
  expect([usedFor(first).includes(own), usedFor(second)]).toEqual([false, [own]]);
});

test('with no proxy left nothing goes direct, and no password is shown', async () => {
  const { site, proxies, proxy } = await pool();
  await Promise.all(proxies.map(({ close }) => close()));
  const warnings = [];
  const options = {
    proxy: proxy.map((url) => url.replace('//', '//me:secret@')),
    onWarning: (text) => warnings.push(text),
  };
  const error = await failure(client(options).fetch(site.url()));
  expect(error).toMatchObject({ kind: 'proxy', reason: expect.stringMatching(/refused .*no other works/) });
  expect([site.connections, warnings.length]).toEqual([0, 3]);
  expect(error.message + warnings).not.toContain('secret');
  for (const wrong of [[], [proxy[0], ''], [1]])
    await expect(createClient({ proxy: wrong })).rejects.toThrow('`proxy`');
});

test('--proxy may be repeated', async () => {
  const { site, proxies, proxy } = await pool(reply('<title>far</title>'));
  await Promise.all([proxies[0].close(), proxies[2].close()]);
  const { stdout, status } = await runCli(['title', site.url(), ...proxy.flatMap((url) => ['--proxy', url])]);
  expect([stdout, status, proxies[1].passed]).toEqual(['far\n', 0, ['127.0.0.1']]);
});

const PAGES = 30;

/** Each page links to the next. `onPage` is called with its number before it is answered. */
const chain = (onPage) => (request, response) => {
  const number = Number(request.url.slice(1));
  onPage(number);
  const links = number + 1 < PAGES ? [number + 1] : [];
  reply(page(number, ...links), {}, Number.isNaN(number) ? 404 : 200)(request, response);
};

/** The site's proxy refuses from page 10 on, and works again from page 12 on. */
async function crawlThroughFailure(options) {
  let first;
  const { site, proxy, proxies } = await pool(
    chain((number) => {
      first ??= proxies.find(({ passed }) => passed.length > 0);
      first.fault = number === 9 || number === 10 ? 407 : undefined;
    }),
  );
  const run = await crawled(TITLES, { seeds: site.url('/0'), follow: 'a', proxy, retries: 0, ...options });
  expect([run.titles.length, run.failed, asked(site).length]).toEqual([PAGES, [], PAGES]);
  const used = site.requests.map(({ headers }) => headers.via);
  expect(used.filter((port, index) => port !== used[index - 1])).toHaveLength(2);
  expect(run.warnings).toContainEqual(expect.stringContaining('rests'));
}

test('a crawl moves once, and loses no page', () => crawlThroughFailure({}));

test.skipIf(!hasRedis)('all workers follow a site to its new proxy (needs redis)', { timeout: 60_000 }, async () => {
  const { url: queue, close } = await startRedis();
  onTestFinished(close);
  const stop = new AbortController();
  const served = [0, 0, 0];
  const workers = served.map((_, index) =>
    runWorker({ queue, signal: stop.signal, onEvent: ({ type }) => type === 'page' && served[index]++ }).catch(
      () => {},
    ),
  );
  onTestFinished(() => Promise.all([stop.abort(), ...workers]));
  await crawlThroughFailure({ queue });
  expect(served.filter(Boolean).length).toBeGreaterThan(1);
});

test("a crawl waits out an outage of all proxies, and does not call it the host's", async () => {
  const { site, proxy, proxies } = await pool(
    chain(() => {}),
    { size: 2 },
  );
  const options = { ...ISOLATED, seeds: site.url('/0'), follow: 'a', proxy, retries: 1 };
  await Promise.all(proxies.map(({ close }) => close()));
  const { failed } = await crawled(TITLES, { ...options, maxWait: 50 });
  expect(failed.map(({ reason }) => reason)).toEqual([expect.stringMatching(/^the connection was refused \(proxy/)]);
  setTimeout(proxies[0].reopen, 300);
  expect((await crawled(TITLES, options)).titles).toHaveLength(PAGES);
});
