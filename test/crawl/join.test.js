// With `visit`, each record of a listing is written once, whatever its page does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redirect, reply, serve } from '../support/server.js';
import { crawled } from './helpers.js';

const recipeWith = (detail, follow) => ({
  each: 'li',
  fields: { id: 'b', link: { css: 'i', as: 'url' } },
  crawl: { follow, visit: 'link', exclude: '/no', pages: [{ match: '/item/*', ...detail }] },
});
const DETAILS = [
  { fields: { price: 'p' } },
  { fields: { price: 'p', link: { css: 'u', as: 'url' } } },
  { fields: { price: 'p', link: { css: 'u', as: 'url' } }, visit: 'link' },
  { fields: { price: 'p', more: { css: 'u', as: 'url' } }, visit: 'more' },
  { each: 'section', fields: { price: 'p', more: { css: 'u', as: 'url' } }, visit: 'more' },
];

const address = fc.oneof(
  { weight: 6, arbitrary: fc.nat(5).map((number) => `/item/${number}`) },
  { weight: 1, arbitrary: fc.nat(5).map((number) => `/item/${number}?utm_source=list`) },
  fc.constantFrom('/offer', '/no', '/secret', '/list/0', '/list/1', '/list/2', '/login', '', 'mailto:a@shop.test'),
);
const item = fc.oneof(
  { weight: 5, arbitrary: fc.record({ more: address, related: address, hasPrice: fc.boolean() }) },
  fc.record({ to: address.filter((url) => url.startsWith('/')) }),
  fc.record({ status: fc.constantFrom(404, 500, 202) }),
);
const randomSite = fc.record({
  lists: fc.array(fc.array(address, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 3 }),
  items: fc.array(item, { minLength: 6, maxLength: 6 }),
  detail: fc.constantFrom(...DETAILS),
  follow: fc.constantFrom('a.next', 'a'),
  perHost: fc.constantFrom(1, 4),
});

test('on random sites, every record of a listing comes out once', async () => {
  let current;
  const site = await serve((request, response) => {
    const [, kind, number] = request.url.split(/[/?]/);
    const { more, related, hasPrice, to, status } = (kind === 'item' && current.items[number]) || {};
    const rows =
      kind === 'list' &&
      current.lists[number].map((link, row) => `<li><b>${number}.${row}</b><i>${link}</i></li>`).join('');
    const pages = {
      'robots.txt': 'user-agent: *\ndisallow: /secret',
      list: `${rows}<a class=next href=/list/${(Number(number) + 1) % 3}></a>`,
      item: `${hasPrice ? `<section><p>${number}</p><u>${more}</u></section>` : ''}<a href="${related}"></a>`,
      login: '<h1>Log in</h1><input type=password>',
    };
    (to ? redirect(to) : reply(status ? '' : (pages[kind] ?? '<p>An offer'), {}, status))(request, response);
  });
  const property = fc.asyncProperty(randomSite, async (given) => {
    current = given;
    const { records, summary } = await crawled(recipeWith(given.detail, given.follow), {
      seeds: site.url('/list/0'),
      perHost: given.perHost,
      retries: 0,
    });
    const expected = given.lists.flatMap((rows, list) => rows.map((_, row) => `${list}.${row}`));
    expect(records.flatMap(({ id }) => id ?? []).sort()).toEqual(expected);
    expect(summary.records).toBe(records.length);
  });
  await fc.assert(property, { seed: 15, numRuns: Number(process.env.JOIN_RUNS ?? 120) });
}, 600_000);

test("a record takes what a page's second page adds", async () => {
  const site = await serve({ '/': '<li><b>a</b><i>/item/1</i>', '/item/1': '<u>/item/2</u>', '/item/2': '<p>7' });
  expect((await crawled(recipeWith(DETAILS[3]), { seeds: site.url() })).records).toMatchObject([
    { id: 'a', price: '7' },
  ]);
});

test("the top level's fields do not read a record's page", async () => {
  const site = await serve({ '/': '<li><b>a</b><i>/offer</i>', '/offer': '<li><b>Free delivery</b>' });
  expect((await crawled(recipeWith(DETAILS[0]), { seeds: site.url() })).records).toMatchObject([
    { id: 'a', price: null },
  ]);
});

test('two records that their page makes equal stay two', async () => {
  const site = await serve({
    '/': '<li><b>a</b><i>/item/1</i><li><b>b</b><i>/item/1</i>',
    '/item/1': '<b>c</b><u>/item/2</u>',
    '/item/2': '',
  });
  const detail = { fields: { id: 'b', more: 'u' }, visit: 'more' };
  expect((await crawled(recipeWith(detail), { seeds: site.url() })).records).toMatchObject([{ id: 'c' }, { id: 'c' }]);
});

test.each([1, 2])('only a value that the page has replaces a carried one, with jobs: %i', async (jobs) => {
  const fields = { tags: { css: 'u', all: true }, stock: { css: 's', as: 'integer', default: 0 }, note: 'q' };
  const row = (number, values) => `<li>${values}<i>/item/${number}</i></li>`;
  const values = '<u>red</u><s>9</s><q>new</q>';
  const site = await serve({
    '/': row(1, values) + row(2, values) + row(3, ''),
    '/item/1': '<q></q>',
    '/item/2': '<u>blue</u><s>0</s>',
    '/item/3': '',
  });
  const recipe = {
    each: 'li',
    fields: { tags: fields.tags, stock: { css: 's', as: 'integer' }, note: 'q', link: 'i' },
    crawl: { visit: 'link', pages: [{ match: '/item/*', fields }] },
  };
  const { records } = await crawled(recipe, { seeds: site.url(), perHost: 1, jobs });
  expect(records.map(({ tags, stock, note }) => [tags, stock, note])).toEqual([
    [['red'], 9, 'new'],
    [['blue'], 0, 'new'],
    [[], 0, null],
  ]);
});

test('a record whose link leads back to the listing or the front page is written once, as it is', async () => {
  const item = (name, href) => `<li><b>${name}</b><a href="${href}">more</a>`;
  const site = await serve({
    '/': '<h1>Welcome</h1>',
    '/list': item('here', '#') + item('gone', '/item/1') + item('home', '/item/2') + item('real', '/item/3'),
    '/item/1': redirect('/list'),
    '/item/2': redirect('/'),
    '/item/3': '<h1>Real</h1>',
  });
  const listing = { each: 'li', fields: { name: 'b', link: { css: 'a::attr(href)', as: 'url' } } };
  const pages = [
    { match: '/item/*', fields: { name: 'h1' } },
    { match: '/list', ...listing, visit: 'link' },
  ];
  const { records } = await crawled({ crawl: { pages } }, { seeds: site.url('/list') });
  expect(records.map(({ name }) => name).sort()).toEqual(['Real', 'gone', 'here', 'home']);
});
