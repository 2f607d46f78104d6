import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CrawlJob, simplePlan } from '../../src/crawl/job.ts';
import { crawl } from '../../src/index.ts';
import { drip, fakeLookup, inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, page, QUICK, TITLES } from './helpers.js';

const endless = (request, response) => {
  const number = Number(request.url.slice(1)) || 0;
  reply(page(number, `/${number + 1}`))(request, response);
};

describe('scope', () => {
  test('only the seeds are fetched unless something is followed', async () => {
    const site = await serve({ '/': page('home', '/a'), '/a': page('a') });
    expect((await crawled(TITLES, { seeds: [site.url()] })).titles).toEqual(['home']);
    const recipe = { ...TITLES, crawl: { start: site.url(), follow: 'a' } };
    expect((await crawled(recipe, { allowPrivate: true })).titles).toEqual(['a', 'home']);
  });

  test('identity drops the fragment and keeps case and query', async () => {
    const site = await serve({
      '/': page('home', '/a#x', 'a', '/A', '/a?b', '/./a', 'mailto:a@b.c', '#top'),
      '/a': 'a',
      '/A': 'A',
    });
    await crawled(TITLES, { seeds: [site.url(), site.url('/#again')], follow: ['a'] });
    expect(asked(site).sort()).toEqual(['/', '/A', '/a', '/a?b']);
  });

  test("links stay on the seeds' sites, unless more are named", async () => {
    const other = await serve({ '/': page('other'), '/more': page('more') });
    const site = await serve({ '/': page('home', other.url('/more')) });
    const titles = async (options) =>
      (await crawled(TITLES, { seeds: [site.url()], follow: ['a'], ...options })).titles;
    expect(await titles()).toEqual(['home']);
    expect(await titles({ include: ['*'] })).toEqual(['home']);
    expect(other.requests).toEqual([]);
    expect(await titles({ seeds: [site.url(), other.url()] })).toEqual(['home', 'more', 'other']);
    expect(await titles({ sites: [`127.0.0.1:${other.port}`] })).toEqual(['home', 'more']);
    expect(await titles({ include: [other.url('/*')] })).toEqual(['home', 'more']);
  });

  test('a link cannot lead to a private host that nobody named, nor take the credentials along', async () => {
    const other = await serve({ '/': page('other') });
    const site = await serve({ '/': page('home', other.url('/', 'inner.test'), other.url()) });
    const lookup = fakeLookup({ 'inner.test': '127.0.0.1' });
    const { failed, titles } = await crawled(TITLES, {
      seeds: [site.url()],
      follow: ['a'],
      sites: ['*'],
      lookup,
      auth: 'a:b',
    });
    expect(titles).toEqual(['home', 'other']);
    expect(failed).toMatchObject([{ reason: expect.stringContaining('`allowPrivate`') }]);
    expect(site.requests.every(({ headers }) => headers.authorization)).toBe(true);
    expect(other.requests.some(({ headers }) => headers.authorization)).toBe(false);
  });

  test('include follows all matching links, and exclude outranks it', async () => {
    const site = await serve({ '/': page('home', '/docs/a', '/docs/é/b', '/docs/c.pdf?v=1', '/blog') });
    await crawled(TITLES, { seeds: [site.url()], include: ['/docs/*'], exclude: ['*.pdf'] });
    expect(asked(site).sort()).toEqual(['/', '/docs/%C3%A9/b', '/docs/a']);
  });

  test('follow takes elements, their wrappers, attributes and XPath, against the base', async () => {
    const site = await serve({
      '/': '<base href="/in/"><li class=next><a href=a></a></li><p data-to=b></p><link href=c><a href=d></a>',
    });
    await crawled(TITLES, { seeds: [site.url()], follow: ['li.next', 'p::attr(data-to)', '//link'] });
    expect(asked(site).sort()).toEqual(['/', '/in/a', '/in/b', '/in/c']);
  });

  test('a link to a file is skipped, and a seed that is one fails', async () => {
    const image = reply('', { 'content-type': 'image/png' });
    const site = await serve({ '/': page('home', '/a.png'), '/a.png': image, '/b.png': image });
    const { summary } = await crawled(TITLES, { seeds: [site.url(), site.url('/b.png')], follow: ['a'] });
    expect(summary).toMatchObject({ done: 1, skipped: 1, failed: 1 });
  });
});

describe('limits', () => {
  test('given ones hold exactly, without a warning', async () => {
    const site = await serve(endless);
    const deep = await crawled(TITLES, { seeds: [site.url()], follow: ['a'], maxDepth: 2 });
    expect(deep).toMatchObject({ titles: ['0', '1', '2'], warnings: [], summary: { limits: ['maxDepth'] } });
    const seeds = Array.from({ length: 30 }, (_, index) => site.url(`/${index * 100}`));
    site.requests.length = 0;
    const many = await crawled(TITLES, { seeds, follow: ['a'], maxPages: 7, perHost: 16 });
    expect(many).toMatchObject({ warnings: [], summary: { records: 7, limits: ['maxPages'] } });
    expect(asked(site)).toHaveLength(7);
  });

  test('an endless calendar ends by default, and says so', async () => {
    const site = await serve(endless);
    const { records, warnings } = await crawled(TITLES, { seeds: [site.url()], follow: ['a'] });
    expect(records).toHaveLength(1001);
    expect(warnings).toEqual([expect.stringContaining('`maxDepth`')]);
  }, 60_000);

  test.each([
    [{ concurrency: 0 }, '`concurrency`'],
    [{ delay: 'soon' }, '`delay`'],
    [{ include: ['docs/*'] }, 'must start with'],
    [{ follow: ['count(//a)'] }, 'count'],
    [{ seeds: ['example.com/a'] }, 'did you mean https://example.com/a'],
    [{ seeds: [] }, 'no seeds'],
    [{ offline: true }, 'needs the cache'],
  ])('%j is refused', async (options, message) => {
    const site = await serve({ '/': page('home') });
    await expect(crawled(TITLES, { seeds: [site.url()], ...options })).rejects.toThrow(message);
    expect(site.requests).toEqual([]);
  });
});

describe('redirects', () => {
  test('pass the checks for duplicates, robots and scope', async () => {
    const other = await serve({});
    const site = await serve({
      '/robots.txt': 'user-agent: *\ndisallow: /secret',
      '/': page('home', '/1', '/2', '/a', '/3', '/4', '/5'),
      '/1': redirect('/a'),
      '/2': redirect('/a#x', 301),
      '/3': redirect('/secret'),
      '/4': redirect(other.url()),
      '/5': redirect('/logout'),
      '/a': page('a'),
    });
    const { titles, summary } = await crawled(TITLES, { seeds: [site.url()], follow: ['a'], exclude: ['/logout'] });
    expect(titles).toEqual(['a', 'home']);
    expect(summary).toMatchObject({ failed: 0, skipped: 3 });
    expect(asked(site).sort()).toEqual(['/', '/1', '/2', '/3', '/4', '/5', '/a']);
    expect(other.requests).toEqual([]);
  });

  test('a seed may lead to www. and outside include, and brings the host that it has moved to into scope', async () => {
    const site = await serve({
      '/': (request, response) => redirect(site.url('/en', 'www.shop.test'))(request, response),
      '/en': page('en'),
    });
    const lookup = fakeLookup({ 'shop.test': '127.0.0.1', 'www.shop.test': '127.0.0.1' });
    const options = { lookup, allowPrivate: true, include: ['/p/*'] };
    expect((await crawled(TITLES, { ...options, seeds: [site.url('/', 'shop.test')] })).titles).toEqual(['en']);
    expect((await crawled(TITLES, { ...options, seeds: [site.url()] })).titles).toEqual(['en']);
  });

  test.each([[['/a']], [['/a', '/b']], [['/self']]])('a loop from %j is a failure', async (paths) => {
    const site = await serve({ '/a': redirect('/b'), '/b': redirect('/a'), '/self': redirect('/self') });
    const { failed } = await crawled(TITLES, { seeds: paths.map((path) => site.url(path)) });
    expect(failed).toMatchObject([{ reason: 'redirect loop' }]);
  });

  test('an endless chain is a failure, and a detour for a cookie is not', async () => {
    const site = await serve({
      '/far': (request, response) => redirect(`${request.url}?`)(request, response),
      '/a': (request, response) => (request.headers.cookie ? reply(page('a')) : redirect('/gate'))(request, response),
      '/gate': redirect('/a', 302, { 'set-cookie': 'seen=1' }),
    });
    const result = await crawled(TITLES, { seeds: [site.url('/far'), site.url('/a')] });
    expect(result).toMatchObject({ titles: ['a'], failed: [{ reason: 'more than 10 redirects' }] });
  });
});

describe('failures', () => {
  test('what may pass is retried, and the rest is reported with its cause', async () => {
    const site = await serve({
      '/': page('home', '/flaky', '/broken', '/gone'),
      '/flaky': inTurn(
        (request) => request.socket.resetAndDestroy(),
        reply('', {}, 500),
        drip(['<h1>'], { ending: 'cut' }),
        reply(page('flaky')),
      ),
      '/broken': reply('', {}, 500),
    });
    const { titles, failed } = await crawled(TITLES, { seeds: [site.url()], follow: ['a'] });
    expect(titles).toEqual(['flaky', 'home']);
    expect(failed.map(({ url, status, from }) => [url, status, from]).sort()).toEqual([
      [site.url('/broken'), 500, site.url()],
      [site.url('/gone'), 404, site.url()],
    ]);
    expect(asked(site).filter((path) => path === '/broken')).toHaveLength(4);
    expect(asked(site).filter((path) => path === '/gone')).toHaveLength(1);
  });

  test('a slow drip times out', async () => {
    const site = await serve({ '/': drip('x'.repeat(10_000), { pause: 20 }) });
    const { failed } = await crawled(TITLES, { seeds: [site.url()], timeout: 200, retries: 0, robots: false });
    expect(failed[0].reason).toContain('timed out');
  });
});

describe('listings and details', () => {
  const item = (name, href) => `<li><b>${name}</b>${href ? `<a href="${href}"></a>` : ''}</li>`;
  const recipe = `
each: li
fields: { name: b, link: 'a::attr(href)' }
crawl:
  follow: a
  visit: link
  pages:
    - match: /item/*
      fields: { price: { css: p, as: number }, name: h1, twice: { script: price * 2 } }
`;

  test('values are carried, and no record of a listing is lost', async () => {
    const site = await serve({
      '/': [
        item('one', '/item/1'),
        item('one', '/item/1'),
        item('two', '/item/2'),
        item('bare'),
        item('gone', '/item/3'),
        item('far', '/no'),
      ].join(''),
      '/item/1': '<p>1</p><a href=/item/2></a>',
      '/item/2': redirect('/moved'),
      '/moved': '<h1>Two</h1><p>2</p>',
    });
    const { records, warnings } = await crawled(recipe, { seeds: [site.url()], exclude: ['/no'] });
    expect(records.toSorted((a, b) => a.name.localeCompare(b.name))).toEqual([
      { name: 'bare', link: null, price: null, twice: null },
      { name: 'far', link: '/no', price: null, twice: null },
      { name: 'gone', link: '/item/3', price: null, twice: null },
      { name: 'one', link: '/item/1', price: 1, twice: 2 },
      { name: 'Two', link: '/item/2', price: 2, twice: 4 },
    ]);
    expect(warnings).toEqual([expect.stringContaining('is excluded')]);
    expect(asked(site).sort()).toEqual(['/', '/item/1', '/item/2', '/item/3', '/moved']);
  });

  test('a detail page that is reached before its listing gives one record, and so does one in no listing', async () => {
    const site = await serve({
      '/': page('home', '/item/1', '/item/2'),
      '/item/1': '<p>1</p><a href=/list></a>',
      '/item/2': '<p>2</p>',
      '/list': item('one', '/item/1'),
    });
    const { records, summary } = await crawled(recipe, { seeds: [site.url()] });
    expect(records).toEqual([
      { name: 'one', link: '/item/1', price: 1, twice: 2 },
      { name: null, link: null, price: 2, twice: 4 },
    ]);
    expect(summary.records).toBe(2);
  });

  test("the queries of links are written in the page's encoding, as by a browser", async () => {
    const html = Buffer.from(`<meta charset=windows-1252>${item('one', '/item/1?é')}<a href=/list?é></a>`, 'latin1');
    const site = await serve({ '/': html });
    await crawled(recipe, { seeds: [site.url()] });
    expect(asked(site).sort()).toEqual(['/', '/item/1?%E9', '/list?%E9']);
  });

  test('with no fields of its own, a recipe reads only the pages that match', async () => {
    const site = await serve({ '/': page('home', '/item/1'), '/item/1': page('one') });
    const onlyItems = { crawl: { follow: 'a', pages: [{ match: '/item/*', ...TITLES }] } };
    expect((await crawled(onlyItems, { seeds: [site.url()] })).titles).toEqual(['one']);
  });

  test.each([
    ['visit: link', 'visit: lnk', 'did you mean "link"'],
    ['match: /item/*', 'match: item', 'must start with'],
    [/visit: .*(?<between>[\s\S]*)match: .*/, '$<between>each: p', '"match" is missing'],
  ])('%s written as %s is refused', async (right, wrong, message) => {
    await expect(crawled(recipe.replace(right, wrong))).rejects.toThrow(message);
  });
});

describe('the iterator', () => {
  test('crawls no faster than records are taken, and stops with the loop', async () => {
    const site = await serve(endless);
    const seeds = Array.from({ length: 200 }, (_, index) => site.url(`/${index}`));
    for await (const _ of crawl(TITLES, { ...QUICK, seeds })) {
      await sleep(200);
      break;
    }
    await sleep(50);
    expect(asked(site).length).toBeLessThan(10);
  });

  test('a signal ends it while a request hangs', async () => {
    const controller = new AbortController();
    const site = await serve({ '/': () => controller.abort(new Error('enough')) });
    await expect(crawled(TITLES, { seeds: [site.url()], signal: controller.signal })).rejects.toThrow('enough');
  });

  test('reports progress', async () => {
    const site = await serve(endless);
    const { events } = await crawled(TITLES, { seeds: [site.url()], follow: ['a'], maxDepth: 3, delay: 150 });
    expect(events.findLast(({ type }) => type === 'progress').progress).toMatchObject({
      failed: 0,
      queued: expect.any(Number),
    });
  });
});

test('another visitor can choose the method, leave the site and make results of failures', async () => {
  const other = await serve({
    '/': (request, response) => reply('', {}, request.method === 'HEAD' ? 405 : 200)(request, response),
  });
  const site = await serve({ '/': 'home' });
  const visitor = {
    request: ({ outside, variant }) => ({ method: outside && !variant ? 'HEAD' : 'GET' }),
    read: async (_, { outside }) =>
      outside ? { records: [{ ok: true }] } : { links: [{ url: other.url(), anywhere: true }] },
    missed: ({ url }, { status }) => ({
      records: [{ status }],
      links: [{ url, variant: 'GET', anywhere: true, sameDepth: true }],
    }),
  };
  const records = [];
  const job = await CrawlJob.open(simplePlan(visitor), { ...QUICK, seeds: [site.url()], maxDepth: 1 });
  for await (const result of job.stream()) records.push(...result.records);
  await job.close();
  expect(records).toEqual([{ status: 405 }, { ok: true }]);
});

test('a `follow` that runs away fails its page at the time limit, and the crawl goes on', async () => {
  const site = await serve({ '/large': page('large') + '<p><a href=/>x</a>'.repeat(30_000), '/small': page('small') });
  const follow = '//a[count(following::a/..) < 0]';
  const seeds = [site.url('/large'), site.url('/small')];
  const { titles, failed } = await crawled(TITLES, { seeds, follow, timeLimit: 200 });
  expect(titles).toEqual(['small']);
  expect(failed.map(({ reason }) => reason)).toEqual([expect.stringContaining('stopped after 200 ms')]);
});
