import { describe, expect, test } from 'vitest';
import { learn } from '../../dist/index.js';

const amount = (price) => `<span class="amount"><bdi><i>£</i>${price.slice(1)}</bdi></span>`;
const SHOPS = {
  'del and ins': (now, was) =>
    `<p class="price">${was ? `<del>${amount(was)}</del> <ins>${amount(now)}</ins>` : amount(now)}</p>`,
  'text for screen readers': (now, was) =>
    `<a class="sr-only" href="#top">Skip</a><p class="price">${was ? `<del>${was}</del><span class="sr-only">It was ${was}.</span><ins>${now}</ins><span class="sr-only">It is ${now}.</span>` : now}</p>`,
  'a bare amount': (now, was) => `<div class="price">${was ? `<s>${was}</s> ` : ''}${now}</div>`,
  'like wrappers': (now, was) =>
    `<div>${was ? `<s><span class="money">${was}</span></s> ` : ''}<span class="money">${now}</span></div>`,
  'a table': (now, was) =>
    `<table><tr><th>Pot<td>3 l<tr><th>Price<td>${was ? `<del>${was}</del> <ins>${now}</ins>` : now}</table>`,
};
const BY_CLASS = {
  'classes and a badge': (now, was) =>
    `<div class="price">${was ? `<span class="price-old">${was}</span> <span class="price-new">${now}</span> <em>-20%</em>` : now}</div>`,
  'a regular price that is struck out': (now, was) =>
    `<div class="price">${was ? `<span class="regular line-through">${was}</span> <span class="sale">${now}</span>` : `<span class="regular">${now}</span>`}</div>`,
};
const pagesOf = (shop) =>
  [['£12.00'], ['£8.00', '£10.00'], ['£1,240.50'], ['£960.00', '£1,200.00']].map(
    (prices) => `<h1>Olive tree</h1>${shop(...prices)}<p>Delivery is £4.95.</p>`,
  );
const PRICES = ['£12.00', '£8.00', '£1,240.50', '£960.00'];
const pricesBy = ({ recipe }, pages) => pages.map((page) => recipe.extract(page)[0].price);

describe.each(Object.entries({ ...SHOPS, ...BY_CLASS }))('with %s, the price is the one to pay', (name, shop) => {
  const pages = pagesOf(shop);
  test.each([0, 1])('learned from page %i', (at) => {
    // Only a further page can show the classes of a sale.
    const given = name in BY_CLASS && at === 0 ? pages.slice(0, 2) : pages[at];
    const learned = learn(given, { price: PRICES[at] });
    expect(pricesBy(learned, pages), learned.text).toEqual(PRICES);
    const bare = learn(given, { price: PRICES[at].slice(1) });
    expect(pricesBy(bare, pages), bare.text).toEqual(PRICES.map((price) => price.slice(1)));
  });
});

test('a former price and a sale price are empty without a sale', () => {
  const [regular, sale] = pagesOf(SHOPS['del and ins']);
  const { recipe } = learn(sale, { was: '£10.00', sale_price: '£8.00' });
  expect(recipe.extract(regular)).toEqual([{ was: null, sale_price: null }]);
});
