// APIs, feeds and awkward tables, clicked in Chromium.
import { expect } from 'vitest';
import { chromiumTest } from '../support/chromium.js';
import { reply, serve } from '../support/server.js';
import { BOOKS, opened, PATIENT, rowsIn } from './support.js';

const LONG = 120_000;
const booksOn = (page) => BOOKS.slice(page * 3 - 3, page * 3);

/** A route that answers with what `make` gives for the query. */
const api =
  (make, type = 'application/json') =>
  (request, response) => {
    const body = make(Object.fromEntries(new URL(request.url, 'http://any').searchParams));
    reply(typeof body === 'string' ? body : JSON.stringify(body), { 'content-type': type })(request, response);
  };

const CURSORS = [undefined, 'c2Vjb25k', 'dGhpcmQ'];
const byCursor = (cursor) => ({
  books: booksOn(CURSORS.indexOf(cursor) + 1),
  next: CURSORS[CURSORS.indexOf(cursor) + 1],
});

/** Each is loaded at its second page. The last member is what to click there. */
const APIS = {
  'a next link': [
    '?page=2',
    ({ page }) => ({ books: booksOn(page), next: page < 3 ? `/api?page=${+page + 1}` : null }),
    '/api?page=3',
  ],
  'a list of links': [
    '?page=2',
    ({ page }) => ({
      books: booksOn(page),
      links: [{ rel: 'help', href: '/help' }, ...(page < 3 ? [{ rel: 'next', href: `/api?page=${+page + 1}` }] : [])],
    }),
    '/api?page=3',
  ],
  'a cursor': [
    `?after=${CURSORS[1]}`,
    ({ after }) => ({ results: [{ hits: byCursor(after).books }], meta: { next_cursor: byCursor(after).next } }),
    CURSORS[2],
  ],
  'a page number': ['?p=2', ({ p }) => ({ current_page: +p, books: booksOn(p) }), 'current_page'],
  'an offset': ['?offset=3', ({ offset }) => ({ offset: +offset, books: booksOn(offset / 3 + 1) }), 'offset'],
};

for (const [way, [query, make, pager]] of Object.entries(APIS))
  chromiumTest(
    `an API with ${way} is crawled from its first page by clicks in its tree`,
    async (tab) => {
      const site = await serve({ '/api': api(make) });
      const { button, frame, load, says, download } = await opened(tab);
      await load(site.url(`/api${query}`));
      for (const value of ['Tale no. 5', '15.5', pager]) await frame.getByText(value).click();
      await says('Paging is set up');
      await button('Process').click();
      await says('Finished: 9 rows');
      expect(rowsIn(await download())).toEqual(BOOKS);
    },
    LONG,
  );

chromiumTest(
  'a bare JSON list is counted through, joined to the pages of its rows, and read by a tried path',
  async (tab) => {
    const site = await serve({
      '/api': api(({ page }) => booksOn(page).map((book) => ({ ...book, self: `/book?price=${book.price}` }))),
      '/book': api(({ price }) => ({ stock: { code: `S-${price}` } })),
    });
    const { button, frame, table, load, says, download } = await opened(tab);
    await load(site.url('/api?page=1'));
    await frame.getByText('Tale no. 2').click();
    await button('Count through its pages').click();
    await says('sets the parameter “page”');
    await tab.getByLabel('Try a selector').fill('$[*].price');
    await button('Add as a field').click();
    await says('Added “price”, found in 3 of 3 rows');
    await frame.getByText('/book?price=11.5').click();
    await button('Open its page').first().click();
    await frame.getByText('S-11.5').click();
    await table.getByText('S-11.5').waitFor();
    await button('Process').click();
    await says('Finished: 9 rows');
    expect(rowsIn(await download()).sort((one, other) => one.price - other.price)).toEqual(
      BOOKS.map((book) => ({ ...book, self: site.url(`/book?price=${book.price}`), code: `S-${book.price}` })),
    );
    await table.getByText('Tale no. 5').click();
    const [shown, box] = [frame.locator('.leaf', { hasText: 'Tale no. 5' }), tab.locator('.box.spotlight')];
    expect((await box.boundingBox()).y).toBeCloseTo((await shown.boundingBox()).y, 0);
  },
  LONG,
);

chromiumTest(
  'an Atom feed is paged by its next link, and a key drops the entry that comes twice',
  async (tab) => {
    const entry = ({ title, price }) =>
      `<entry><title>${title}</title><link rel="edit" href="/edit"/><link rel="alternate" href="/book/${price}"/></entry>`;
    const feed = ({ page }) => `<feed xmlns="http://www.w3.org/2005/Atom"><title>New books</title>
      <link rel="help" href="/help"/>${page < 3 ? `<link rel="next" href="/feed?page=${+page + 1}"/>` : ''}
      ${[...booksOn(page), BOOKS[0]].map(entry).join('')}</feed>`;
    const site = await serve({ '/feed': api(feed, 'application/atom+xml') });
    const { button, frame, load, says, download, table } = await opened(tab);
    await load(site.url('/feed?page=2'));
    for (const value of ['Tale no. 5', '/book/14.5', 'New books', '/feed?page=3']) await frame.getByText(value).click();
    await says('Paging is set up');
    await button('Process').click();
    await says('Finished: 12 rows from 3 pages');
    await table.getByRole('button', { name: /^href/ }).click();
    await tab.getByLabel('Key', { exact: true }).click();
    await says('Finished: 9 rows from 3 pages');
    expect(rowsIn(await download())).toEqual(
      BOOKS.map(({ title, price }) => ({ title, href: site.url(`/book/${price}`), feed_title: 'New books' })),
    );
  },
  LONG,
);

const pagesOf = (tables) =>
  Object.fromEntries(
    tables.map((rows, index) => [
      `/${index + 1}`,
      `<!doctype html><meta charset=utf-8><html lang=en><table>${rows}</table>${index === 0 ? '<a href=/2>Next</a>' : ''}`,
    ]),
  );

chromiumTest(
  'records of two rows are right on all pages, also where one lacks a value',
  async (tab) => {
    const story = (number) => `<tr class=story><td>${number}.<td class=title><a href=/item/${number}>Story ${number}</a>
      <tr><td><td class=subtext>${number === 6 ? '' : `<span class=score>${number}0 points</span> by`} <i class=user>user${number}</i><tr class=spacer>`;
    const numbers = [
      [1, 2, 3, 4],
      [5, 6, 7],
    ];
    const site = await serve(pagesOf(numbers.map((some) => some.map(story).join(''))));
    const { button, frame, load, says, download } = await opened(tab);
    await load(site.url('/1'));
    for (const value of ['Story 2', '30 points', 'user1', 'Next']) await frame.getByText(value).click();
    await button('Process').click();
    await says('Finished: 7 rows from 2 pages');
    expect(rowsIn(await download()).map(Object.values)).toEqual(
      numbers.flat().map((number) => [`Story ${number}`, number === 6 ? '' : `${number}0 points`, `user${number}`]),
    );
  },
  LONG,
);

const TOWNS = [
  { Norway: { Oslo: 700, Bergen: 290 }, Sweden: { Lund: 90, Umeå: 130, Visby: 24 } },
  { Iceland: { Vík: 1 }, Finland: { Turku: 200, Oulu: 210, Espoo: 300, Pori: 83 }, Denmark: { Ribe: 8, Odense: 180 } },
];

for (const order of [
  ['Oslo', '700', 'Sweden'],
  ['Bergen', '290', 'Norway'],
  ['Norway', 'Bergen', '90'],
])
  chromiumTest(
    `row spans are right on all pages after clicks on ${order.join(', ')}`,
    async (tab) => {
      const rowsOf = ([country, towns]) =>
        Object.entries(towns).map(
          ([town, people], place, { length }) =>
            `<tr>${place ? '' : `<td rowspan=${length}>${country}`}<td>${town}<td>${people}`,
        );
      const table = (countries) =>
        `<tr><th>Country<th>Town<th>People${Object.entries(countries).flatMap(rowsOf).join('')}`;
      const site = await serve(pagesOf(TOWNS.map(table)));
      const { button, frame, load, says, download, cells } = await opened(tab);
      await load(site.url('/1'));
      for (const value of order) await frame.getByText(value, { exact: true }).click();
      await expect.poll(cells, PATIENT).toHaveLength(15);
      await frame.getByText('Next').click();
      await button('Process').click();
      await says('Finished');
      expect(rowsIn(await download())).toEqual(
        TOWNS.flatMap(Object.entries).flatMap(([country, towns]) =>
          Object.entries(towns).map(([town, people]) => ({ country, town, people })),
        ),
      );
    },
    LONG,
  );
