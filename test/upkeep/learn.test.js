import fs from 'node:fs';
import { expect, test } from 'vitest';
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
