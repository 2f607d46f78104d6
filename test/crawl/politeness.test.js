import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, page, TITLES } from './helpers.js';

const numbered = (site, count) => Array.from({ length: count }, (_, index) => site.url(`/${index}`));
const gaps = ({ requests }) => requests.slice(1).map(({ time }, index) => time - requests[index].time);

/** A handler that answers after `pause` ms, and notes in `gauge` the most requests that were open at once. */
function slowly(pause, ...gauges) {
  return (request, response) => {
    for (const gauge of gauges) gauge.most = Math.max(gauge.most, ++gauge.open);
    setTimeout(() => {
      for (const gauge of gauges) gauge.open--;
      reply(page('x'))(request, response);
    }, pause);
  };
}
const newGauge = () => ({ open: 0, most: 0 });

describe('as the server sees it', () => {
  test('by default requests are 250 ms apart, robots.txt and redirects included, and say who asks', async () => {
    const site = await serve({ '/0': redirect('/2'), '/1': 'one', '/2': 'two' });
    await crawled(TITLES, { seeds: numbered(site, 2), delay: undefined });
    expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/0', '/1', '/2']);
    expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(250);
    expect(site.requests[1].headers['user-agent']).toMatch(/^tagsift\//);
  });

  test('by default 2 requests are open at a host, and 16 in all', async () => {
    const all = newGauge();
    const gauges = Array.from({ length: 10 }, newGauge);
    const sites = await Promise.all(gauges.map((gauge) => serve(slowly(250, gauge, all))));
    await crawled(TITLES, { seeds: sites.flatMap((site) => numbered(site, 4)), robots: false });
    expect([Math.max(...gauges.map(({ most }) => most)), all.most]).toEqual([2, 16]);
  });

  test('a host that hangs holds up no other', async () => {
    const held = [];
    const stuck = await serve((_, response) => (fast.requests.length < 40 ? held.push(response) : response.end()));
    const fast = await serve((_, response) => {
      response.end();
      if (fast.requests.length === 40) for (const waiting of held) waiting.end();
    });
    const { summary } = await crawled(TITLES, {
      seeds: [...numbered(stuck, 40), ...numbered(fast, 40)],
      robots: false,
    });
    expect([held.length, summary.done]).toEqual([2, 80]);
  });

  test('Crawl-delay outranks a shorter delay', async () => {
    const site = await serve({ '/robots.txt': 'user-agent: *\ncrawl-delay: 0.2' });
    await crawled(TITLES, { seeds: numbered(site, 3) });
    expect(gaps(site)).toHaveLength(3);
    expect(Math.min(...gaps(site))).toBeGreaterThanOrEqual(200);
  });

  test('Retry-After pauses the whole host', async () => {
    const site = await serve(inTurn(reply('', { 'retry-after': '1' }, 429), reply('ok')));
    const { summary } = await crawled(TITLES, { seeds: numbered(site, 3), robots: false, perHost: 1 });
    expect(summary.done).toBe(3);
    expect(gaps(site)[0]).toBeGreaterThanOrEqual(1000);
  });

  test('a struggling host is asked ever more slowly', async () => {
    const site = await serve(reply('', {}, 500));
    await crawled(TITLES, { seeds: numbered(site, 11), robots: false, perHost: 1, retries: 0, retryDelay: 40 });
    // After ten failures the pause has doubled three times, less up to half for jitter.
    expect(gaps(site).at(-1)).toBeGreaterThanOrEqual(160);
  });

  test.each([
    ['asks for a day', reply('', { 'retry-after': '86400' }, 503), 'asks to wait 86400 s'],
    ['keeps failing', reply('', {}, 502), 'has been failing'],
  ])('a host that %s is given up, and its pages are listed', async (_, handler, reason) => {
    const site = await serve(handler);
    const { failed } = await crawled(TITLES, {
      seeds: numbered(site, 100),
      robots: false,
      maxWait: 100,
      retryDelay: 20,
    });
    expect(failed.filter((result) => result.reason.includes(reason))).toHaveLength(100);
    expect(site.requests.length).toBeLessThan(40);
  });
});

describe('robots.txt', () => {
  test('is asked for once, obeyed for seeds too, and costs no delay where it forbids', async () => {
    const site = await serve({
      '/robots.txt': redirect('/rules'),
      '/rules': 'user-agent: tagsift\ndisallow: /\nallow: /7$',
    });
    const { skipped } = await crawled(TITLES, { seeds: numbered(site, 1000), delay: 100 });
    expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/rules', '/7']);
    expect(skipped).toHaveLength(999);
  });

  test('unreachable means wait', async () => {
    const rules = inTurn(
      reply('', {}, 503),
      (request) => request.socket.destroy(),
      reply('user-agent: *\ndisallow: /0'),
    );
    const site = await serve({ '/robots.txt': rules, '/1': page('one') });
    expect((await crawled(TITLES, { seeds: numbered(site, 2) })).titles).toEqual(['one']);
    expect(site.requests.map(({ url }) => url)).toEqual(['/robots.txt', '/robots.txt', '/robots.txt', '/1']);
  });

  test.each([
    [500, 0],
    [501, 0],
    [429, 0],
    [403, 1],
    [404, 1],
  ])('status %i lets %i pages be fetched', async (status, pages) => {
    const site = await serve({ '/robots.txt': reply('', {}, status), '/': 'home' });
    const { failed } = await crawled(TITLES, { seeds: [site.url()], maxWait: 200 });
    expect(asked(site)).toHaveLength(pages);
    expect(failed.filter(({ reason }) => reason.includes('robots.txt'))).toHaveLength(1 - pages);
  });

  test.each(['\n', '\r'])('the start of a huge file counts, with lines that end in %j', async (end) => {
    const site = await serve({
      '/robots.txt': `user-agent: *\ndisallow: /0\n${'disallow: /filler\n'.repeat(100_000)}`.replaceAll('\n', end),
    });
    await crawled(TITLES, { seeds: numbered(site, 2) });
    expect(asked(site)).toEqual(['/1']);
  });

  test('a Crawl-delay of a day fails the pages', async () => {
    const site = await serve({ '/robots.txt': 'user-agent: *\ncrawl-delay: 86400' });
    const options = { seeds: [site.url()], state: temporaryFolder() };
    for (const retryFailed of [false, true]) {
      expect((await crawled(TITLES, { ...options, retryFailed })).failed[0].reason).toContain('`maxWait`');
    }
    expect(asked(site)).toEqual([]);
  });
});
