import { describe, expect, test } from 'vitest';
import { compile, crawl } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, QUICK } from './helpers.js';

const range = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at);
const items = (from, to) => range(from, to).map((id) => ({ id }));
const json = (value, status = 200, headers = {}) =>
  reply(JSON.stringify(value), { 'content-type': 'application/json', ...headers }, status);
const list = (...ids) => reply(ids.map((id) => `<li>${id}</li>`).join(''));
const API = { each: '$.items[*]', fields: { id: '$.id' } };
const LIST = { each: 'li', fields: { id: '.' } };

/** A site whose `answer` gets the parameters of the query and of the body, and the request. */
async function siteOf(answer) {
  const site = await serve((request, response) => {
    const { body } = site.requests.findLast(({ headers }) => headers === request.headers);
    const sent = body.startsWith('{') ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    const { pathname: path, searchParams } = new URL(request.url, site.origin);
    const handler = answer(
      { ...Object.fromEntries(searchParams), ...sent },
      { ...request, headers: request.headers, path },
    );
    (typeof handler === 'string' ? reply(handler) : handler)(request, response);
  });
  return site;
}

async function run(recipe, crawl, seed, options) {
  const result = await crawled({ ...recipe, crawl }, { seeds: seed, robots: false, allowPrivate: true, ...options });
  const ids = result.records.map(({ id }) => Number(id)).sort((a, b) => a - b);
  const problems = [
    ...result.summary.suspicions.map(({ message }) => message),
    ...result.failed.map(({ reason }) => reason),
  ];
  return { ...result, ids, problems, whole: { ids, problems } };
}
const whole = (last) => ({ ids: range(1, last), problems: [] });

describe('counting', () => {
  const follow = { param: 'page', step: 1 };
  const pageOf = (number) => json({ items: items(number * 2 - 1, number * 2) });

  test.each([
    ['an empty list', json({ items: [] })],
    ['no list', json({ total: 6 })],
    ['the last page again', pageOf(3)],
    ['the first page again', pageOf(1)],
    ['records of several pages', json({ items: [{ id: 1 }, { id: 6 }] })],
    ['a 404', json({}, 404)],
    ['a 400', json({ code: 'invalid_page_number' }, 400)],
    ['a 400 that tells how many requests are left', json({ error: 'no such page', rate_limit: { left: 9 } }, 400)],
    ['a 400 with broken JSON', reply('{"error": ', { 'content-type': 'application/json' }, 400)],
    ['a 400 with broken XML', reply('<error><a></error', { 'content-type': 'text/xml' }, 400)],
    [
      'a 422 with a picture',
      reply(Buffer.from('\x89PNG\r\n\x1a\n\0\0', 'latin1'), { 'content-type': 'image/png' }, 422),
    ],
    ['a 400 with nothing', reply('', {}, 400)],
    ['a 204', reply('', { 'content-type': 'application/json' }, 204)],
    ['a redirect to the list', redirect('/api')],
  ])('ends at %s', async (_, pastTheEnd) => {
    const site = await siteOf(({ page = 1 }) => (page <= 3 ? pageOf(page) : pastTheEnd));
    expect((await run(API, { follow }, site.url('/api?page=1'))).whole).toEqual(whole(6));
    expect(asked(site)).not.toContain('/api?page=5');
  });

  test.each([
    ['a 500', json({}, 500)],
    ['a 403', json({}, 403)],
    ['an error with status 200', json({ error: 'slow down' })],
    ['a rate limit with status 400', json({ error: { message: 'User request limit reached' } }, 400)],
    ['an expired token with status 422', json({ message: 'The access token has expired' }, 422)],
    ['HTML in place of JSON', reply('<p>Back soon')],
    ['broken JSON', reply('{"items": [', { 'content-type': 'application/json' })],
  ])('is a broken chain at %s', async (_, answer) => {
    const site = await siteOf(({ page }) => (page <= 5 ? pageOf(page) : answer));
    const { summary } = await run(API, { follow }, site.url('/api?page=1'), { retries: 0 });
    expect(summary.suspicions).toMatchObject([{ kind: 'broken-chain', message: expect.stringContaining('page=6') }]);
  });

  test('tries a rate limit with status 400 again', async () => {
    const limited = inTurn(json({ error: 'Rate limit exceeded' }, 400), pageOf(2));
    const site = await siteOf(({ page }) => ({ 1: pageOf(1), 2: limited, 3: pageOf(3) })[page] ?? json({}, 400));
    expect((await run(API, { follow }, site.url('/api?page=1'))).whole).toEqual(whole(6));
  });

  test.each([
    ['<h1>Error establishing a database connection</h1>', '"database connection"'],
    [`<title>Down for maintenance</title><p>${'Our menu. '.repeat(100)}`, '"Down for maintenance"'],
  ])('fails at an error page with status 200, and retryFailed goes on from it (%#)', async (notice, words) => {
    let isDown = true;
    const site = await siteOf(({ page }) => (isDown && page > 5 ? notice : page <= 7 ? list(page) : 'No results'));
    const night = (more) => run(LIST, { follow }, site.url('/?page=1'), { state, ...more });
    const state = temporaryFolder();
    const { summary } = await night();
    expect(summary.suspicions).toMatchObject([{ kind: 'broken-chain', message: expect.stringContaining(words) }]);
    isDown = false;
    expect((await night({ retryFailed: true })).whole).toEqual(whole(7));
  });

  test.each([200, 400])('with allowBarriers, ends at a page with status %i that reads as an error', async (status) => {
    const site = await siteOf(({ page }) => (page <= 3 ? list(page) : reply('<h1>Search: fatal error', {}, status)));
    expect((await run(LIST, { follow }, site.url('/?page=1'), { allowBarriers: true })).whole).toEqual(whole(3));
  });

  test('goes on after a page that is empty for no stated reason, and reports it', async () => {
    const site = await siteOf(({ page }) => (page === '3' || page > 5 ? '<h1>Un instant</h1>' : list(page)));
    const { ids, problems } = await run(LIST, { follow }, site.url('/?page=1'));
    expect([ids, problems]).toEqual([[1, 2, 4, 5], [expect.stringMatching(/page=4: .* the page before it had none/)]]);
  });

  test.each([
    ['two empty pages', '<title>Movie database</title><h1>Garden maintenance</h1>', 5],
    ['an empty page whose small print tells of errors', `<h1>Shop</h1><p>${'Try again later. '.repeat(50)}`, 5],
    ['a page that says so', '<p>No more results. Try again later.', 4],
  ])('ends at %s', async (_, pastTheEnd, requests) => {
    const site = await siteOf(({ page }) => (page <= 3 ? list(page) : pastTheEnd));
    expect((await run(LIST, { follow }, site.url('/?page=1'))).whole).toEqual(whole(3));
    expect(asked(site)).toHaveLength(requests);
  });

  test.each([0, 1])('finds all pages where the first has no number and is page %i', async (first) => {
    const site = await siteOf(({ page = first }) => (page - first < 3 ? pageOf(page - first + 1) : json([])));
    expect((await run(API, { follow }, site.url('/api'))).whole).toEqual(whole(6));
  });

  test('goes on where the parameter redirects to a path, and whatever `include` says', async () => {
    const site = await siteOf(({ paged }, { path }) => {
      const number = Number(path.split('/')[2] ?? 1);
      if (paged) return redirect(paged === '1' ? '/' : `/page/${paged}/`, 301);
      return number <= 3 ? list(number) : reply('', {}, 404);
    });
    const crawl = { follow: { param: 'paged', step: 1 }, include: '/products/*' };
    expect((await run(LIST, crawl, site.url())).whole).toEqual(whole(3));
  });

  test('counts an offset, and leaves the rest of the query as it was written', async () => {
    const site = await siteOf(({ skip = 0 }) => json({ items: items(+skip + 1, Math.min(+skip + 4, 10)) }));
    expect((await run(API, { follow: { param: 'skip', step: 4 } }, site.url('/?q=a%20b,c'))).whole).toEqual(whole(10));
    expect(asked(site)[1]).toBe('/?q=a%20b,c&skip=4');
  });

  test("a page's own URL, in a field or a link, does not make its records new", async () => {
    const site = await siteOf(
      ({ page }) => `<title>${page}</title><li><a href="/p?page=${page}">${Math.min(page, 2)}</a>`,
    );
    const fields = { id: '.', link: { css: 'a', as: 'url' }, from: { page: 'url' }, title: '//title' };
    expect((await run({ ...LIST, fields }, { follow }, site.url('/?page=1'))).whole).toEqual(whole(2));
  });

  test('a listing without fields goes by its links, and its items are not counted', async () => {
    const site = await siteOf(({ page }, { path }) =>
      path === '/' ? `<a href=/p/${Math.min(page, 3)}>` : `<h1>${path.slice(3)}`,
    );
    const crawl = { follow: ['a', follow], pages: { match: '/p/*', fields: { id: 'h1' } } };
    expect((await run({}, crawl, site.url('/?page=1'))).whole).toEqual(whole(3));
    expect(asked(site)).toHaveLength(7);
  });

  test('a parameter that the site ignores is named', async () => {
    const site = await siteOf(() => pageOf(1));
    const { ids, warnings } = await run(API, { follow }, site.url('/?page=1'));
    expect([ids, warnings]).toEqual([[1, 2], [expect.stringContaining("check the parameter's name")]]);
  });

  test.each([{ json: { q: 'fern', paging: { page: 1 } } }, { form: { q: 'fern', page: 1 } }])(
    'counts in the body of %j',
    async (body) => {
      const site = await siteOf(({ q, paging, page = paging.page }) =>
        q === 'fern' && page <= 3 ? pageOf(page) : json({}),
      );
      expect((await run(API, { start: { url: site.url('/api'), ...body }, follow })).whole).toEqual(whole(6));
      expect(new Set(asked(site))).toEqual(new Set(['/api']));
    },
  );
});

describe('a cursor', () => {
  const follow = { param: 'after', value: '$.next' };

  test.each([null, '', false, 0, 'same', 'empty'])('ends at %j', async (end) => {
    const site = await siteOf(({ after = 'a+/0' }) => {
      const at = Number(after.slice(3));
      const last = { same: after, empty: 'a+/9' }[end] ?? end;
      return json(
        at === 9 ? { items: [], next: null } : { items: items(at + 1, at + 3), next: at < 6 ? `a+/${at + 3}` : last },
      );
    });
    expect((await run(API, { follow }, site.url())).whole).toEqual(whole(9));
  });

  test('passes an empty page, and keeps its type in a nested body', async () => {
    const pages = { null: [items(1, 2), [2, 'b']], '[2,"b"]': [[], 7], 7: [items(3, 4), null] };
    const site = await siteOf(({ variables: { after = null } }) => {
      const [items, next] = pages[JSON.stringify(after)];
      return json({ items, next });
    });
    const crawl = {
      start: { url: site.url(), json: { variables: {} } },
      follow: { ...follow, param: 'variables.after' },
    };
    expect((await run(API, crawl)).whole).toEqual(whole(4));
  });

  test('that the site ignores breaks the chain, and nothing comes twice', async () => {
    const site = await siteOf(() => json({ items: items(1, 2), next: 'c' }));
    const { ids, problems } = await run(API, { follow }, site.url());
    expect([ids, problems.at(-1)]).toEqual([[1, 2], expect.stringContaining('may not know the parameter "after"')]);
  });
});

describe('a URL', () => {
  const next = (page) => (page < 3 ? `/?page=${+page + 1}` : null);

  test.each([
    ['JSONPath', API, '$.next', (page) => json({ items: [{ id: page }], next: next(page) })],
    [
      'embedded JSON',
      LIST,
      { variable: 'state', path: '$.next' },
      (page) => `<li>${page}<script>state = {next: ${JSON.stringify(next(page))}}</script>`,
    ],
    [
      'a pattern',
      LIST,
      { regex: 'load\\("(.*?)"' },
      (page) => `<li>${page}</li><!-- load(${JSON.stringify(next(page))}) -->`,
    ],
    [
      'a feed',
      { each: 'item', fields: { id: 'id' } },
      'next',
      (page) =>
        reply(`<rss><item><id>${page}</id></item><next>${next(page) ?? ''}</next></rss>`, {
          'content-type': 'text/xml',
        }),
    ],
    [
      'the Link header',
      API,
      { header: 'Link' },
      (page) =>
        json({ items: [{ id: page }] }, 200, {
          link: `</?a=1,2>; title="x, y"; rel="last"${page < 3 ? `, <${next(page)}>; rel="next"` : ''}`,
        }),
    ],
  ])('comes from %s', async (_, recipe, follow, answer) => {
    const site = await siteOf(({ page = 1 }) => answer(page));
    const { whole: outcome, warnings } = await run(recipe, { follow }, site.url());
    expect([outcome, warnings, asked(site).length]).toEqual([whole(3), [], 3]);
  });

  test("a start request's headers go with its links, on its origin only", async () => {
    const other = await siteOf(() => json({ items: [{ id: 3 }] }));
    const site = await siteOf(({ page = 1 }) =>
      json({ items: [{ id: page }], next: page < 2 ? '?page=2' : other.url() }),
    );
    const start = { url: site.url(), headers: { 'X-Key': 'k' }, json: {} };
    expect((await run(API, { start, follow: '$.next', sites: other.origin })).whole).toEqual(whole(3));
    const sent = [...site.requests, ...other.requests].map(({ method, headers }) => [
      method,
      headers['x-key'],
      headers['content-type'],
    ]);
    expect(sent).toEqual([
      ['POST', 'k', 'application/json'],
      ['GET', 'k', undefined],
      ['GET', undefined, undefined],
    ]);
  });

  test('that leaves the site breaks the chain, unless it is excluded or one of all links', async () => {
    const other = await siteOf(() => '<li>2</li>');
    const site = await siteOf(() => `<li>1</li><a class=next href=${other.url()}>Next</a>`);
    const outcome = async (crawl) => (await run(LIST, { follow: 'a.next', ...crawl }, site.url())).whole;
    expect(await outcome()).toEqual({ ids: [1], problems: [expect.stringContaining('allow its host with `sites`')] });
    expect(await outcome({ exclude: `${other.origin}/*` })).toEqual(whole(1));
    expect(await outcome({ follow: 'a' })).toEqual(whole(1));
    expect(await outcome({ sites: other.origin })).toEqual(whole(2));
  });

  test('a link to JSON is skipped by a recipe for HTML', async () => {
    const site = await siteOf((_, { path }) => (path === '/' ? '<h1>1</h1><a href=/a></a><a href=/b></a>' : json({})));
    const { records, skipped } = await run({ fields: { id: 'h1' } }, { follow: 'a' }, site.url());
    expect([records.length, skipped.length]).toEqual([1, 2]);
  });

  test('only javascript: links suggest `submit`', async () => {
    const site = await siteOf(() => `<li>1</li><a class=next href="javascript:__doPostBack('a','')">`);
    expect((await run(LIST, { follow: 'a.next' }, site.url())).warnings).toEqual([
      expect.stringMatching(/javascript:.*\{ submit: "a.next" \}/),
    ]);
  });
});

describe('forms', () => {
  const follow = { submit: '[name=next]' };
  const form = (id, rest) => `<form method=post action=/><li>${id}</li>${rest}</form>`;

  test.each(['<input type=submit name=next disabled>', '', '<input type=submit name=next>'])(
    'a list ends at %j',
    async (end) => {
      const site = await siteOf(({ at = 0 }) => {
        const id = Math.min(+at + 1, 4);
        return form(
          id,
          `<input type=hidden name=at value=${+at + 1}>${id < 4 ? '<input type=submit name=next>' : end}`,
        );
      });
      expect((await run(LIST, { follow }, site.url())).whole).toEqual(whole(4));
    },
  );

  test('numbered postback links give each page once', async () => {
    let state = 0;
    const links = range(1, 4).map((id) => `<a href="javascript:__doPostBack('grid','${id}')"></a>`);
    const site = await siteOf(({ __EVENTARGUMENT: id = 1 }) =>
      form(id, `<input type=hidden name=__VIEWSTATE value=${state++}>${links.join('')}`),
    );
    expect((await run(LIST, { follow: { submit: 'a' } }, site.url())).whole).toEqual(whole(4));
  });

  test.each([false, true])(
    'the server may keep the place (with a redirect: %s), and that works offline',
    async (redirects) => {
      let at = 1;
      const site = await siteOf((_, { method }) => {
        if (method === 'POST') at = Math.min(at + 1, 4);
        return method === 'POST' && redirects ? redirect('/') : form(at, '<input type=submit name=next>');
      });
      const state = temporaryFolder();
      expect((await run(LIST, { follow }, site.url(), { state })).whole).toEqual(whole(4));
      site.requests.length = 0;
      expect((await run(LIST, { follow }, site.url(), { state, offline: true })).whole).toEqual(whole(4));
      expect(site.requests).toEqual([]);
    },
  );

  test('a session that an interruption has ended is a broken chain', async () => {
    const site = await siteOf(({ at = 0 }, { headers }) => {
      const page = headers.cookie ? +at + 1 : 1;
      return (request, response) => {
        response.setHeader('set-cookie', 'session=1');
        reply(form(page, `<input type=hidden name=at value=${page}><input type=submit name=next>`))(request, response);
      };
    });
    const state = temporaryFolder();
    for await (const _ of crawl({ ...LIST, crawl: { follow } }, { ...QUICK, delay: 500, seeds: site.url(), state }))
      break;
    const { summary } = await run(LIST, { follow }, site.url(), { state });
    expect(summary).toMatchObject({ resumed: true, failed: 1 });
    expect(JSON.stringify(summary.suspicions)).toContain('interruption');
  });

  test('searches that replace one another in the session make the run incomplete', async () => {
    let last;
    const site = await siteOf(({ q }, { path }) => {
      last = q ?? last;
      return q ? redirect('/results') : path === '/' ? '<form method=post><input name=q></form>' : list(last);
    });
    const seeds = [1, 2, 3].map((q) => ({ url: site.url(), values: { q } }));
    const { ids, summary } = await run(LIST, {}, seeds, { perHost: 1 });
    expect([ids, summary.failed]).toEqual([[3], 2]);
    expect(JSON.stringify(summary.suspicions)).toContain('crawl each on its own');
  });

  test('being sent back to the first page is a broken chain', async () => {
    let state = 0;
    const site = await siteOf(({ at = 0 }) =>
      form((at % 3) + 1, `<input type=hidden name=at value=${++state}><input type=submit name=next>`),
    );
    const { ids, summary } = await run(LIST, { follow }, site.url());
    expect([ids, summary.suspicions.at(-1).message]).toEqual([
      [1, 2, 3],
      expect.stringContaining('an earlier page again'),
    ]);
  });

  test('of a start request only the answer is read, and is paged', async () => {
    const site = await siteOf(({ q, token, page }, { path }) => {
      if (path === '/')
        return '<li>99</li><form method=post action=/find><input name=q><input type=hidden name=token value=t><input type=hidden name=page value=1></form>';
      return token === 't' && page <= 2 ? list(+q + +page) : list();
    });
    const start = [0, 2].map((q) => ({ url: site.url(), submit: 'form', values: { q } }));
    expect((await run(LIST, { start, follow: { param: 'page', step: 1 } })).whole).toEqual(whole(4));
  });

  test('a missing field fails the seed, and says what the page has', async () => {
    const site = await siteOf(() => '<form><input name=query></form>');
    const { failed } = await run(LIST, { start: { url: site.url(), values: { q: 'fern' } } });
    expect(failed).toMatchObject([{ reason: expect.stringContaining('no field "q"; the page has form with "query"') }]);
  });
});

describe("a kind's further pages", () => {
  const listing = { each: 'li', fields: { name: 'a', link: { css: 'a', as: 'url' } } };
  const crawlBy = (follow, more) => ({
    visit: 'link',
    pages: { match: '/p/*', each: 'p', fields: { review: '.' }, follow },
    ...more,
  });
  const pairs = ({ records }) => records.map(({ name, review }) => `${name} ${review}`).sort();

  test.each(['a.more', { param: 'page', step: 1 }])('keep the carried values, by %j', async (follow) => {
    const site = await siteOf(({ page = 1 }, { path }) => {
      if (path === '/') return '<li><a href=/p/a>A</a><li><a href=/p/a>B</a>';
      return page > 2 ? '' : `<p>r${page}</p><a class=more href="/more?page=${+page + 1}"></a>No more results`;
    });
    expect(pairs(await run(listing, crawlBy(follow), site.url()))).toEqual(['A r1', 'A r2', 'B r1', 'B r2']);
  });

  test('come once if a plain link reaches the item before its listing does', async () => {
    const pages = {
      '/': '<a class=go href=/p/a></a><a class=go href=/2></a>',
      '/2': '<a class=go href=/3></a>',
      '/3': '<li><a href=/p/a>A</a>',
      '/p/a': '<p>r1</p><a class=go href=/more></a>',
      '/more': '<p>r2',
    };
    const site = await siteOf((_, { path }) => pages[path]);
    expect(pairs(await run(listing, crawlBy('a.go', { follow: 'a.go' }), site.url(), { concurrency: 1 }))).toEqual([
      'A r1',
      'A r2',
    ]);
  });

  test('break the chain when one fails, and the record is not written again', async () => {
    const pages = { '/': '<li><a href=/p/a>A</a>', '/p/a': '<p>r1</p><a href=/more></a>', '/more': reply('', {}, 404) };
    const site = await siteOf((_, { path }) => pages[path]);
    const result = await run(listing, crawlBy('a'), site.url(), { maxFailed: 1 });
    expect([pairs(result), result.summary.suspicions[0].kind]).toEqual([['A r1'], 'broken-chain']);
  });
});

test('status and headers are read on threads, after a 304 and offline', async () => {
  const site = await siteOf((_, { headers }) =>
    headers['if-none-match'] ? reply('', {}, 304) : reply('<p>', { etag: '"1"', 'x-total': '7' }, 201),
  );
  const recipe = { fields: { status: { page: 'status' }, total: { header: 'X-Total', as: 'integer' } } };
  const state = temporaryFolder();
  for (const options of [{ jobs: 2 }, {}, { offline: true }])
    expect((await run(recipe, {}, site.url(), { state, ...options })).records).toEqual([{ status: 201, total: 7 }]);
  expect(site.requests[1].headers['if-none-match']).toBe('"1"');
});

test('variables reach each page of a list, and its form', async () => {
  const site = await siteOf(({ key, q, page = 1 }, { method, headers }) => {
    if (method === 'GET') return '<form method=post><input name=q></form>';
    return [key, q, headers['x-key']].every((value) => value === 'a&b') && page <= 2 ? list(page) : list();
  });
  const variable = ['$', '{KEY}'].join('');
  const start = { url: site.url(`/?page=1&key=${variable}`), headers: { 'x-key': variable }, values: { q: variable } };
  const options = { vars: { KEY: 'a&b' }, credentialUrls: [site.origin] };
  const result = await run(LIST, { start, follow: { param: 'page', step: 1 } }, undefined, options);
  expect(result.whole).toEqual(whole(2));
  expect(JSON.stringify(result.events)).not.toMatch(/a(&|%26)b/);
});

test('a list that is stopped goes on where it was, and still knows its earlier pages', async () => {
  const site = await siteOf(({ page }) => json({ items: [{ id: page > 5 ? 1 : page }] }));
  const recipe = {
    ...API,
    crawl: { start: { url: site.url(), json: { page: 1 } }, follow: { param: 'page', step: 1 } },
  };
  const options = { state: temporaryFolder(), robots: false, allowPrivate: true, jobs: 2 };
  for await (const { id } of crawl(recipe, { ...QUICK, ...options })) if (id === 3) break;
  const again = await run(API, recipe.crawl, undefined, options);
  expect([again.whole, again.summary.resumed]).toEqual([whole(5), true]);
  expect(site.requests.filter(({ body }) => body === '{"page":1}')).toHaveLength(1);
});

test.each([
  [{ follow: { param: 'page' } }, '"param" needs either "value" or "step"'],
  [{ follow: { param: 'page', step: 0 } }, 'other than 0'],
  [{ follow: { parm: 'page', step: 1 } }, 'did you mean "param"?'],
  [{ follow: { param: 'a', values: '$.a' } }, '"values" needs "submit"'],
  [{ follow: '$.a[' }, 'this is no JSONPath'],
  [{ start: { json: {} } }, '"url" is missing'],
  [{ start: { url: 'https://a.example/', json: {}, form: {} } }, 'not both'],
  [{ start: { url: 'https://a.example/', headers: { a: 'b\nc: d' } } }, 'line break'],
  [{ start: { url: 'https://a.example/', values: { a: { b: 1 } } } }, 'expected text'],
])('%j is refused', (crawl, message) => expect(() => compile({ ...API, crawl })).toThrow(message));

test('JSON that is sent as text/html is paged through', async () => {
  const site = await serve(({ url }, response) => {
    const at = Number(url.split('at=')[1] ?? 1);
    reply(JSON.stringify({ items: [{ title: at }], next: at < 3 ? at + 1 : null }))(null, response);
  });
  const recipe = {
    each: '$.items[*]',
    fields: { title: '$.title' },
    crawl: { follow: { param: 'at', value: '$.next' } },
  };
  expect((await crawled(recipe, { seeds: site.url(), robots: false })).titles).toEqual([1, 2, 3]);
});

test.each(['a', 'a.next::attr(href)', '//a[@class="next"]'])(
  '%s follows a link in a shadow root, and none in a template',
  async (follow) => {
    const links =
      '<template><a class=next href=/3></a></template><x-pager><template shadowrootmode=open><a class=next href=/2></a></template></x-pager>';
    const site = await serve({ '/': `<h1>1</h1>${links}`, '/2': '<h1>2</h1>', '/3': '<h1>3</h1>' });
    expect((await crawled({ fields: { title: 'h1' }, crawl: { follow } }, { seeds: site.url() })).titles).toEqual([
      '1',
      '2',
    ]);
  },
);
