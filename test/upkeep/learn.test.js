import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LearnError, learn, parse } from '../../dist/index.js';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';
import { listing, OTHER_PLANTS, PLANTS } from './shop.js';

test('examples in one record give all records', () => {
  const { text, recipe } = learn(listing(), { name: 'Sheet moss', price: '£2.00' });
  expect(text).toBe('each: .plant\nfields:\n  name: h3\n  price: .price\n');
  expect(recipe.extract(listing(OTHER_PLANTS))).toEqual(OTHER_PLANTS.map(([name, price]) => ({ name, price })));
});

test.each([
  ['an attribute', (value) => `<img alt="x" src="${value}">`, '/a.png', '/b.png'],
  ['a <meta>', (value) => `<meta name="author" content="${value}"><p>x`, 'Ann Lee', 'Bo'],
  ['a number in a text', (value) => `<p>Was 9, now ${value} left</p>`, '22', '1,300'],
  ['text after a label', (value) => `<p><b>Pot:</b> 3 l<p><b>Origin:</b> ${value}`, 'Peru', 'New Zealand'],
  ['the start of a title', (value) => `<title>${value} | Shop</title>`, 'Fern (big)', 'Moss'],
  ['a class', (value) => `<p class="stars ${value}"></p>`, 'Three', 'Five'],
  ['JSON-LD', (value) => `<script type="application/ld+json">{"offers":[{"price":${value}}]}</script>`, '4.5', '12'],
  ['a script', (value) => `<script>shop = {"id":1,"sku":"${value}","n":2}</script>`, 'AB-1', 'XYZ-22'],
  ['text with odd spaces', (value) => `<h1>${value.replace(' ', '&nbsp;\n')}</h1>`, 'A fern', 'The moss'],
])('finds a value in %s', (_, page, value, other) => {
  const { recipe, records } = learn(page(value), { value });
  expect([records, recipe.extract(page(other))]).toEqual([[{ value }], [{ value: other }]]);
});

test('a whole URL is found in a relative link', () => {
  const page = parse('<a class="more" href="/x">More</a>', { url: 'https://example.com/' });
  expect(learn(page, { link: 'https://example.com/x' }).definition.fields.link.as).toBe('url');
});

test('two examples of a field make a list', () => {
  const page = '<h1>Soup</h1><ul class="parts"><li>Leek<li>Salt<li>Water</ul><ul><li>Home</ul>';
  expect(learn(page, { title: 'Soup', parts: ['Leek', 'Water'] }).records).toEqual([
    { title: 'Soup', parts: ['Leek', 'Salt', 'Water'] },
  ]);
});

test('a record may go on in the next sibling', () => {
  const page = `<table>${PLANTS.map(([name, price]) => `<tr class="head"><td><a>${name}</a><tr><td><i class="cost">${price}</i>`).join('')}</table>`;
  expect(learn(page, { name: 'Sheet moss', price: '£2.00' }).records).toEqual(
    PLANTS.map(([name, price]) => ({ name, price })),
  );
});

test('a value that is not there gets the nearest ones', () => {
  expect(() => learn(listing(), { name: 'Boston farn' })).toThrow(LearnError);
  expect(() => learn(listing(), { name: 'Boston farn' })).toThrow(/nearest values are:\n {2}"Boston fern"/);
  expect(() => learn(listing(), { price: '4.5' })).toThrow('is not on the page');
});

test('with no examples, the main list is proposed', () => {
  expect(learn(listing()).records[1]).toEqual({ title: 'Sheet moss', url: '/p/10', price: 2, grower: 'Bogside' });
  expect(() => learn('<p>Nothing')).toThrow('no list');
});

sharedTest('a recipe from one book is right on all the others', { timeout: 60_000 }, () => {
  const pages = sharedFiles('sites/books', '.html').map((file) => parse(fs.readFileSync(file)));
  const recordOf = (page) => {
    const [title, price, upc, availability] = [
      'h1',
      '.product_main .price_color',
      'td',
      '.product_main .availability',
    ].map((selector) => page.css(selector)[0].text);
    return { title, price, upc, availability };
  };
  for (const page of pages.filter((_, index) => index % 10 === 0)) {
    const { recipe } = learn(page, recordOf(page));
    expect(pages.flatMap((other) => recipe.extract(other))).toEqual(pages.map(recordOf));
  }
});

sharedTest('one quote gives all ten', () => {
  const page = parse(fs.readFileSync(sharedPath('sites/quotes/quotes.html')));
  const quotes = page
    .css('.quote')
    .map((quote) => ({ text: quote.css('.text')[0].text, author: quote.css('.author')[0].text }));
  expect(quotes).toHaveLength(10);
  for (const quote of quotes) expect(learn(page, quote).records).toEqual(quotes);
});

test('a field is not named after the value before it', () => {
  const page = `<ul>${PLANTS.map(([name, , grower]) => `<li><b>${name}</b><i>Grown at ${grower}</i>`).join('')}</ul>`;
  expect(Object.keys(learn(page).records[0])).toEqual(['title', 'grown_at']);
});

test('bare items within a record are named after their list', () => {
  const item = (name) => `<div class="plant"><h3>${name}</h3><ul class="tags"><li>${name[0]} range<li>shade</ul></div>`;
  const { records } = learn(['Boston fern', 'Sheet moss', 'English ivy', 'Peace lily'].map(item).join(''));
  expect(records[0]).toEqual({ title: 'Boston fern', tags: ['B range', 'shade'] });
});

describe("a rule holds on to nothing of the example page's own", () => {
  const ONE = { title: 'Dune', author: 'Frank Herbert', isbn: '9780441172719', town: 'Tacoma', year: '1965' };
  const OTHER = {
    title: '2001: A Space Odyssey',
    author: 'Arthur C. Clarke',
    isbn: '9780451457998',
    town: 'New York',
    year: '1968',
  };
  const slug = (text) => text.toLowerCase().replace(/\W+/g, '-');
  test.each([
    ['isbn', ({ title, author, isbn }) => `<title>${title} by ${author} ${isbn} Paperback</title>`],
    ['isbn', ({ author, isbn }) => `<link rel="canonical" href="/${slug(author)}-${isbn}/buy">`],
    [
      'author',
      ({ author }) => `<div><a href="/">Home</a></div><p><a href="/${author.replaceAll(' ', '-')}/e/B01">${author}</a>`,
    ],
    ['author', ({ author }) => `<div><a href="/">Home</a></div><p><a href="/${slug(author)}/e/B01">${author}</a>`],
    ['author', ({ author }) => `<p><i>New</i><p><i class="${slug(author)}">${author}</i>`],
    [
      'author',
      ({ title, author }) => `<h1>${title}</h1><div><p>Sale</p><h2>Who wrote ${title}</h2><p>${author}</p></div>`,
    ],
    ['author', ({ title, author, town }) => `<p class="line">${title} by ${author}, ${town}</p>`],
    ['town', ({ author, town, year }) => `<p>${author}<br>${town}<br>${year}</p>`],
    ['town', ({ author, town, year }) => `<p><b>Author:</b> ${author} <b>Town:</b> ${town} <b>${year}</b></p>`],
    ['title', ({ title, year }) => `<h1>${title} <span>${year}</span></h1>`],
  ])('%s, case %#', (name, page) => {
    expect(learn(page(ONE), { [name]: ONE[name] }).recipe.extract(page(OTHER))).toEqual([{ [name]: OTHER[name] }]);
  });
});

test.each([
  (label, name) => `<table><tr><td>Year:<td>1999<tr><td>${label}<td width="5"><td>${name}</table>`,
  (label, name) => `<div><b>Year:</b> <i>1999</i> <b>${label}</b> <i>${name}</i></div>`,
  (label, name) => `<div>Year: <i>1999</i><br>${label} <i>${name}</i></div>`,
  (label, name) => `<p>Year: 1999<br>${label} ${name}<br>Rated: PG</p>`,
])('a label is known in both numbers, case %#', (page) => {
  const { recipe } = learn(page('Director:', 'Ann Lee'), { director: 'Ann Lee' });
  const moved = page('Directors:', 'Bo Chen').replace(/<tr><td>Year:<td>1999|(?:<b>)?Year:.*?1999(?:<\/i>)?/, '');
  expect(recipe.extract(moved)).toEqual([{ director: 'Bo Chen' }]);
});

describe('further pages', () => {
  test('tell which of two places holds the value', () => {
    const page = (promo, price) => `<p class="promo">${promo}</p><div><span class="amount">${price}</span></div>`;
    const { recipe } = learn([page('$5', '$5'), page('Free delivery today', '$7')], { value: '$5' });
    expect(recipe.extract(page('Sale', '$9'))).toEqual([{ value: '$9' }]);
  });

  test('may have examples of their own, for other markup and for other fields', () => {
    const usual = (price) => `<h1>Fern</h1><p class="price">${price}</p>`;
    const sale = (price) =>
      `<h1>Moss</h1><p class="price">$20</p><p class="offer">${price}</p><p class="ends">Friday</p>`;
    const { recipe } = learn([usual('$5'), sale('$7')], [{ price: '$5' }, { price: '$7', ends: 'Friday' }]);
    expect([usual('$1'), sale('$2')].flatMap((page) => recipe.extract(page))).toEqual([
      { price: '$1', ends: null },
      { price: '$2', ends: 'Friday' },
    ]);
  });

  test('of a list may have examples too', () => {
    const pages = [listing(), listing(OTHER_PLANTS)];
    const { recipe } = learn(pages, [{ name: 'Sheet moss' }, { price: OTHER_PLANTS[1][1] }]);
    expect(recipe.extract(listing())).toEqual(PLANTS.map(([name, price]) => ({ name, price })));
  });

  test('are named where their example is missing', () => {
    expect(() => learn(['<p>a', '<p>b'], [{ x: 'a' }, { x: 'c' }])).toThrow('x, page 2: "c" is not on the page');
    expect(() => learn('<p>a', [{ x: 'a' }, { x: 'b' }])).toThrow('examples for page 2, but only 1 page');
  });
});
