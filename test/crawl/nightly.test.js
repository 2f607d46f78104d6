// What a crawl meets when nobody watches it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { crawl, fetchDocument, fetchTitle } from '../../src/index.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, page, QUICK, TITLES } from './helpers.js';

const DAY = 24 * 3600 * 1000;

describe('a failing host', () => {
  const outage = (handler, count = 9) => inTurn(...Array(count).fill(handler), reply(page('b')));

  test.each([
    ['503', reply('', {}, 503)],
    ['502', reply('', {}, 502)],
    ['500', reply('', {}, 500)],
    ['a reset', (request) => request.socket.resetAndDestroy()],
  ])('is waited for beyond the retries, when a chain meets %s', async (_, handler) => {
    const site = await serve({ '/': page('a', '/b'), '/b': outage(handler) });
    expect((await crawled(TITLES, { seeds: site.url(), follow: 'a' })).titles).toEqual(['a', 'b']);
  });

  test('is waited for while it restarts', async () => {
    const site = await serve({ '/': page('a') });
    await site.close();
    const events = [];
    const onEvent = (event) =>
      event.type === 'retry' && events.push(event) === 6 && site.server.listen(site.port, '127.0.0.1');
    expect((await crawl(TITLES, { ...QUICK, seeds: site.url(), onEvent }).next()).value).toEqual({ title: 'a' });
  });

  test('is given up after `maxWait`', async () => {
    const site = await serve({ '/': page('a', '/b'), '/b': reply('', {}, 503) });
    const { failed } = await crawled(TITLES, { seeds: site.url(), follow: 'a', maxWait: 200 });
    expect(failed).toMatchObject([{ reason: expect.stringMatching(/`maxWait`.*503/) }]);
  });
});

describe('an unfinished run', () => {
  /** Each answer has the number of the request, so a stale row shows. */
  async function interrupted(login) {
    const site = await serve((request, response) =>
      reply(page(site.requests.length, request.url === '/' ? '/next' : '/'))(request, response),
    );
    const options = {
      seeds: site.url(),
      follow: 'a',
      robots: false,
      concurrency: 1,
      state: temporaryFolder(),
      ...login,
    };
    for await (const _ of crawl(TITLES, { ...QUICK, ...options })) break;
    return options;
  }

  function later(time) {
    vi.useFakeTimers({ now: Date.now() + time, toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
  }

  test('starts anew after a day of lying idle, and says so', async () => {
    const options = await interrupted();
    later(90 * DAY);
    // A start that is refused does not make it fresh.
    await expect(crawled(TITLES, { ...options, retryFailed: true })).rejects.toThrow('lain idle for 90 days');
    const { titles, warnings } = await crawled(TITLES, options);
    expect([titles.includes('1'), warnings]).toEqual([false, [expect.stringMatching(/90 days.*new run/)]]);
  });

  test.each([
    [DAY / 2, {}],
    [2 * DAY, { maxIdle: 3 * DAY }],
    [-30 * DAY, {}],
  ])('is resumed %i ms later with %j', async (time, more) => {
    const options = await interrupted({ auth: 'a:b', delay: 5 });
    later(time);
    expect(await crawled(TITLES, { ...options, ...more })).toMatchObject({
      titles: ['1', expect.any(String)],
      warnings: [],
    });
  });

  test.each([{ auth: undefined }, { auth: 'c:d' }, { cookiesText: '127.0.0.1 FALSE / FALSE 0 id 1' }])(
    'starts anew under %j',
    async (login) => {
      const { titles, warnings } = await crawled(TITLES, { ...(await interrupted({ auth: 'a:b' })), ...login });
      expect([titles.includes('1'), warnings]).toEqual([false, [expect.stringContaining('credentials have changed')]]);
    },
  );

  test('is not retried with other seeds', async () => {
    const options = await interrupted();
    await expect(crawled(TITLES, { ...options, seeds: `${options.seeds}other`, retryFailed: true })).rejects.toThrow(
      'seeds have changed',
    );
  });
});

test('a page whose records are too large fails alone', async () => {
  const site = await serve({
    '/huge': `<div class=item>${'word'.repeat(100)}`.repeat(12_000),
    '/small': '<div class=item>one',
  });
  const { records, failed } = await crawled(
    { each: '.item', fields: { text: '.' } },
    { seeds: [site.url('/huge'), site.url('/small')] },
  );
  expect([records, failed]).toMatchObject([
    [{ text: 'one' }],
    [{ reason: expect.stringContaining('unclosed elements') }],
  ]);
});

test('state, and an archive made with credentials, are private and ignored by git', async () => {
  const site = await serve({ '/': page('home') });
  const cwd = temporaryFolder({ 'r.yaml': 'fields: { title: h1 }', 'mine/notes.txt': '', 'out.warc': '' });
  const git = (...args) => String(execFileSync('git', args, { cwd, stdio: 'pipe' }));
  git('init');
  for (const flags of [
    ['--warc', 'out.warc'],
    ['--state', 'mine'],
  ]) {
    expect(
      (await runCli(['crawl', 'r.yaml', site.url(), '--delay', '0', '--auth', 'a:b', ...flags], { cwd })).status,
    ).toBe(0);
  }
  expect(git('status', '--porcelain', '--untracked-files')).toBe('?? mine/notes.txt\n?? r.yaml\n');
  const names = ['out.warc', '.tagsift/r.yaml', 'mine/journal.sqlite', 'mine/cache.sqlite'];
  expect(names.filter((name) => fs.statSync(path.join(cwd, name)).mode & 0o077)).toEqual([]);
});

describe('one page under many URLs', () => {
  test('is requested once, as it was written', async () => {
    const site = await serve({
      '/': page('home', '/a?y=2&x=1&utm_source=top', '/a?x=1&y=2', '/b?gclid=1'),
      '/a': page('a'),
      '/b': inTurn(redirect('/b'), reply(page('b'))),
    });
    expect((await crawled(TITLES, { seeds: site.url(), follow: 'a' })).titles).toEqual(['a', 'b', 'home']);
    expect(asked(site).sort()).toEqual(['/', '/a?y=2&x=1&utm_source=top', '/b', '/b?gclid=1']);
  });

  test('is noticed where the session has a name that we do not know', async () => {
    const site = await serve((request, response) => {
      const session = `?visitor=${String(site.requests.length).padStart(10, 'f')}`;
      reply(page(request.url.split('?')[0], ...['/', '/a', '/b'].map((end) => end + session)))(request, response);
    });
    const { titles, warnings } = await crawled(TITLES, { seeds: site.url(), follow: 'a', maxPages: 200 });
    expect([titles, warnings]).toEqual([['/', '/a', '/b'], [expect.stringContaining('the same page as')]]);
  });

  test('is not seen in pages that differ only in where their links lead', async () => {
    const site = await serve({
      '/list': (request, response) => {
        const number = Number(request.url.split('=')[1]);
        reply(page('list', `/item?id=${number}`, `/list?page=${Math.min(number + 1, 3)}`))(request, response);
      },
      '/item': page('item'),
    });
    const { titles, warnings } = await crawled(TITLES, { seeds: site.url('/list?page=1'), follow: 'a' });
    expect([titles.length, warnings]).toEqual([6, []]);
  });
});

test('an immediate refresh is a redirect, and frames are links', async () => {
  const site = await serve({
    '/': '<h1>Moved</h1><meta http-equiv=refresh content="0; url=/next">',
    '/next': reply('', { refresh: '0;url=/frames' }),
    '/frames': '<title>Frames</title><frameset><frame src=/main></frameset>',
    '/main': page('main'),
  });
  expect((await crawled(TITLES, { seeds: site.url(), include: '/*' })).titles).toEqual(['main', null]);
  expect(await fetchTitle(site.url(), { allowPrivate: true })).toBe('Frames');
});

test('a page with an allowed status is read, but no robots.txt is', async () => {
  const site = await serve({
    '/robots.txt': reply('user-agent: *\ndisallow: /', {}, 404),
    '/': reply(page('home', '/a'), {}, 500),
    '/a': reply(page('a'), {}, 403),
  });
  const { titles, failed } = await crawled(TITLES, { seeds: site.url(), follow: 'a', allowStatus: [404, 500] });
  expect([titles, failed]).toMatchObject([['home'], [{ status: 403 }]]);
  expect((await runCli(['query', 'h1', site.url('/a'), '--allow-status', '403,404'])).stdout).toBe('a\n');
  await expect(fetchDocument(site.url(), { allowStatus: [200] })).rejects.toThrow('`allowStatus`');
});

test('Referer tells the page to its own origin, and only the origin to another', async () => {
  const other = await serve({ '/': page('other') });
  const site = await serve({
    '/start': page('home', '/old', other.url()),
    '/old': redirect('/new'),
    '/new': page('new'),
  });
  await crawled(TITLES, { seeds: site.url('/start?key=1'), follow: 'a', sites: other.origin, robots: false });
  const referers = ({ requests }) => requests.map(({ headers }) => headers.referer);
  expect([referers(site), referers(other)]).toEqual([
    [undefined, site.url('/start?key=1'), site.url('/start?key=1')],
    [site.url()],
  ]);
});

test.each(['1', '2'])('crawl explains its values, with --jobs %s', async (jobs) => {
  const site = await serve({ '/': page('home') });
  const cwd = temporaryFolder({ 'r.yaml': 'fields: { title: h1, price: b }' });
  const { stderr } = await runCli(['crawl', 'r.yaml', site.url(), '--no-robots', '--explain', '--jobs', jobs], { cwd });
  expect(stderr).toMatch(/record 1\n {2}title = "home" .*line 1.*\n {2}price = null .*nothing matches/);
});

describe('retryFailed after a redirect', () => {
  const LOGIN = '<title>Log in</title><form method=post><input name=user><input type=password name=password></form>';
  const optionsFor = (site, ...paths) => ({
    seeds: paths.map((one) => site.url(one)),
    state: temporaryFolder(),
    retries: 0,
  });
  async function retried(site, options) {
    site.requests.length = 0;
    return crawled(TITLES, { ...options, retryFailed: true });
  }

  test('recovers a page that was sent to a login, and asks for nothing else', async () => {
    const site = await serve({
      '/a': inTurn(redirect('/sso'), reply(page('a'))),
      '/sso': redirect('/login'),
      '/login': LOGIN,
      '/old': redirect('/b'),
      '/b': page('b'),
    });
    const options = optionsFor(site, '/a', '/old');
    expect((await crawled(TITLES, options)).summary).toMatchObject({ done: 1, failed: 1, redirected: 3 });
    const { titles, summary } = await retried(site, options);
    expect([titles, asked(site)]).toEqual([['a', 'b'], ['/a']]);
    expect(summary).toMatchObject({ done: 2, failed: 0, redirected: 1, queued: 0 });
  });

  test('fails again for as long as the redirect leads to the failure', async () => {
    const site = await serve({
      '/a': redirect('/b'),
      '/b': inTurn(reply('', {}, 404), reply('', {}, 404), reply(page('b'))),
    });
    const options = optionsFor(site, '/a');
    await crawled(TITLES, options);
    expect((await retried(site, options)).summary).toMatchObject({ done: 0, failed: 1, redirected: 1 });
    expect([(await retried(site, options)).titles, asked(site)]).toEqual([['b'], ['/a', '/b']]);
  });

  test('recovers every page that was sent to the one that failed', async () => {
    const once = (title) => inTurn(redirect('/closed'), reply(page(title)));
    const site = await serve({ '/a': once('a'), '/b': once('b'), '/closed': reply('', {}, 403) });
    const options = optionsFor(site, '/a', '/b');
    await crawled(TITLES, options);
    expect((await retried(site, options)).titles).toEqual(['a', 'b']);
  });

  test.each([
    ['before', ['/b', '/a']],
    ['after', ['/a', '/links']],
  ])('recovers both pages if the target is also named %s the redirect', async (_, seeds) => {
    const site = await serve({
      '/a': inTurn(redirect('/b'), reply(page('a'))),
      '/b': inTurn(reply('', {}, 403), reply(page('b'))),
      '/links': `${page('links')}<a href=/b>b</a>`,
    });
    const options = { ...optionsFor(site, ...seeds), follow: 'a', concurrency: 1 };
    expect((await crawled(TITLES, options)).failed).toHaveLength(1);
    const { titles, failed } = await retried(site, options);
    expect([titles.slice(0, 2), asked(site).sort(), failed]).toEqual([['a', 'b'], ['/a', '/b'], []]);
  });

  test('sends a POST with its body again', async () => {
    const site = await serve({ '/search': inTurn(redirect('/login'), reply(page('found'))), '/login': LOGIN });
    const options = { ...optionsFor(site), seeds: [{ url: site.url('/search'), form: { q: 'fern' } }] };
    expect((await crawled(TITLES, options)).failed).toHaveLength(1);
    expect((await retried(site, options)).titles).toEqual(['found']);
    expect(site.requests).toMatchObject([{ method: 'POST', body: 'q=fern' }]);
  });

  test('still reports a loop', async () => {
    const site = await serve({ '/a': redirect('/b'), '/b': redirect('/a') });
    const options = optionsFor(site, '/a');
    await crawled(TITLES, options);
    expect((await retried(site, options)).failed).toMatchObject([{ reason: 'redirect loop' }]);
  });
});
