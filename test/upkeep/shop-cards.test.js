// With no examples: what shops put in and around their cards, and must not be taken for a product, a title or a price.
import { describe, expect, test } from 'vitest';
import { learn } from '../../dist/index.js';
import { column, each, link, NAMES, PRICES, TEXTS, USERS } from './plants.js';

const amount = (value) => `$${value.toFixed(2)}`;
const priceOf = (at) => `<span class="price">${amount(PRICES[at])}</span>`;
const product = (
  name,
  at,
  { title = link(name, at), price = priceOf(at % 6), image = `<img src="/${at}.jpg">` } = {},
) => `<div class="product">${image}<h3>${title}</h3><div class="prices">${price}</div></div>`;
const shop = (partsOf) => `<div class="grid">${each((name, at) => product(name, at, partsOf(at, name)))}</div>`;

describe('a second box of like cards', () => {
  const grid = shop(() => ({}));
  const more = ['Red cactus', 'Tall palm', 'Blue orchid'].map((name, at) => product(name, at + 6)).join('');
  const pager = '<div class="pager"><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a></div>';

  test.each(
    Object.entries({
      'by its class': `<div class="featured"><div class="grid">${more}</div></div><div class="all">${grid}</div>`,
      'by its heading': `<div class="a"><h2>Nasze hity</h2><div class="grid">${more}</div></div><div class="all">${grid}${pager}</div>`,
      'after the pager': `<div class="all">${grid}${pager}</div><div class="last"><div class="grid">${more}</div></div>`,
    }),
  )('is left out %s', (_, page) => {
    expect(column(`<h1>Plants</h1>${page}`, 'title')).toEqual(NAMES);
  });

  test.each(
    Object.entries({
      'a section of the same kind': `<section><h2>Ferns</h2>${grid}</section><section><h2>Others</h2><div class="grid">${more}</div></section>`,
      'the rest after a banner': `<div class="first">${grid}</div><img src="/sale.png"><div class="rest"><div class="grid">${more}</div></div>${pager}`,
    }),
  )('is taken in as %s', (_, page) => {
    expect(column(`<h1>Plants</h1>${page}`, 'title')).toHaveLength(9);
  });
});

describe('the price', () => {
  const former = (at) => amount(PRICES[at] + 20);

  test.each(
    Object.entries({
      'an instalment': (at) =>
        `<div>${priceOf(at)}</div><span class="installments">12 times <b class="phrase-price">${amount(PRICES[at] / 12)}</b></span>`,
      'a saving': (at) =>
        `<span class="primary-price">${amount(PRICES[at])}</span>${at % 3 ? '' : '<span class="price-drop">$4 price drop</span>'}`,
      'its cents, with no currency': (at) =>
        `<span class="price">${at + 10} <sup class="price__fraction">50</sup></span>`,
      'instalments outside its link': (at) =>
        `<a href="/p/${at}">${priceOf(at)}</a><div><b class="amount">3</b> cuotas de <span class="js-price">${amount(PRICES[at] / 3)}</span></div>`,
      'a former and a unit price around its text': (at) =>
        `<span class="price">${at % 3 ? '' : `<span class="old">Was ${former(at)}</span><br>Only `}${amount(PRICES[at])}${at % 2 ? '' : '<br><span class="unit">$99.00 per kg</span>'}</span>`,
      'the former price in its element': (at) =>
        at % 2
          ? `<span class="price with-list-price">${amount(PRICES[at])} <span class="list-price"><span class="list-amount">${former(at)}</span> <i>(8% less)</i></span></span>`
          : priceOf(at),
      'a sentence for screen readers': (at) =>
        `<span class="price">current price ${amount(PRICES[at])}${at % 2 ? `, Was ${former(at)}` : ''}</span>`,
    }),
  )('is told from %s', (_, write) => {
    expect(
      column(
        shop((at) => ({ price: write(at) })),
        'price',
      ),
    ).toEqual(PRICES);
  });

  test('is none where only the terms of delivery have an amount', () => {
    const terms = '<div><span>Free delivery <b>Monday</b> on $35 of items</span></div>';
    const page = shop((at) => ({ price: (at === 2 ? '' : priceOf(at)) + terms }));
    expect(column(page, 'price')).toEqual(PRICES.with(2, null));
  });

  test('is the reduced one on a later page, though the first had no sale', () => {
    const money = (text) => `<span class="amount"><bdi>${text}</bdi></span>`;
    const { recipe } = learn(shop((at) => ({ price: money(amount(PRICES[at])) })));
    const sale = shop((at) => ({ price: `<del>${money(former(at))}</del> <ins>${money(amount(PRICES[at]))}</ins>` }));
    expect(recipe.extract(sale).map(({ price }) => price)).toEqual(PRICES);
  });

  test('has a regular price beside it as the former one', () => {
    const reduced = (at) => `<span class="regular-price">${former(at)}</span><span class="discount">-$20.00</span>`;
    const page = shop((at) => ({ price: (at % 2 ? reduced(at) : '') + priceOf(at) }));
    expect(learn(page).records[1]).toMatchObject({ price: 11.5, old_price: 31.5 });
  });
});

describe('the title', () => {
  test.each(
    Object.entries({
      'a badge before it': (at, name) => link(`${at % 3 ? '' : '<span class="light">Just listed</span>'}${name}`, at),
      'a badge after it': (at, name) => link(`${name}${at === 4 ? '<span class="badge">New</span>' : ''}`, at),
      'a link before it': (at, name) => (at === 2 ? '<a class="prefix" href="/p/x">Rare</a> ' : '') + link(name, at),
    }),
  )('lacks %s', (_, write) => {
    const { records } = learn(shop((at, name) => ({ title: write(at, name) })));
    expect(records.map(({ title, url }) => [title, url])).toEqual(NAMES.map((name, at) => [name, `/p/${at}`]));
  });

  test('keeps a word that was searched for', () => {
    const grid = shop((at, name) => ({ title: link(at % 2 ? `<span class="hit">Green</span> ${name}` : name, at) }));
    expect(column(`<h1>Results for green</h1>${grid}`, 'title')[1]).toBe(`Green ${NAMES[1]}`);
  });

  test('lacks the price that a link for screen readers adds', () => {
    const tile = (name, at) =>
      `<div class="tile"><a href="/p/${name}"><span>${name} ${amount(PRICES[at])}</span></a><img src="/${at}.jpg">${priceOf(at)}<div>${name}</div></div>`;
    expect(column(each(tile), 'title')).toEqual(NAMES);
  });
});

test.each(
  Object.entries({
    'a template and <noscript>': (at) =>
      `<img data-src="/${at}_{width}.jpg"><noscript><img src="/${at}.jpg"></noscript>`,
    'a preview and a lazy set': (at) => `<img src="/${at}_80w.jpg" data-srcset="/${at}_80w.jpg 80w, /${at}.jpg 600w">`,
    'data-img-url': (at) => `<img src="data:," data-img-url="/${at}.jpg">`,
    'a lazy attribute that is done': (at) =>
      at < 2 ? `<img src="/${at}.jpg" data-lazy-img="done">` : `<img data-lazy-img="/${at}.jpg">`,
    "an app's icon": (at) => `<img class="app-icon" src="/${at}.jpg">`,
  }),
)('the picture is found with %s', (_, write) => {
  expect(
    column(
      shop((at) => ({ image: write(at) })),
      'image',
    )[1],
  ).toBe('/1.jpg');
});

test('a directory of people has their names, pages and pictures', () => {
  const person = (_, at) =>
    `<div class="card"><a href="/people/${at}"><img src="/${at}.jpg"></a><h3><a href="/people/${at}">Dr ${USERS[at]} ${'ABCDEF'[at]}.</a></h3><p>${NAMES[at]}</p></div>`;
  expect(learn(each(person)).records[1]).toMatchObject({ title: 'Dr bob B.', url: '/people/1', image: '/1.jpg' });
});

test('columns that are alike are all kept', () => {
  const row = (name, at) => `<tr><td>${link(name, at)}<td>${at + 5}<td>${at + 5}<td>${TEXTS[at]}`;
  const page = `<table><tr><th>Plant<th>Ordered<th>Shipped<th>Note${each(row)}</table>`;
  expect(learn(page).records[1]).toMatchObject({ ordered: 6, shipped: 6 });
});

test('a column keeps its name beside a price, and stays if few rows differ in it', () => {
  const row = (_, at) =>
    `<tr><td>${link(`${NAMES[at % 6]} ${at}`, at)}<td>$${at + 5}<td>$${at + 20}<td>${at === 1 ? 'Closed' : 'Open'}`;
  const page = `<table><tr><th>Plant<th>Price<th>Turnover<th>Status${Array.from({ length: 40 }, row).join('')}</table>`;
  expect(learn(page).records[1]).toMatchObject({ price: 6, turnover: 21, status: 'Closed' });
});

test('an advert may be labelled with its seller, which a brand does not resemble', () => {
  const labelled = (labels) => shop((at) => ({ price: `${priceOf(at)}<span>${labels[at] ?? 'Nursery'}</span>` }));
  const { recipe, records } = learn(labelled({ 1: 'Ad by a seller' }));
  expect(records.map(({ title }) => title)).toEqual(NAMES.toSpliced(1, 1));
  expect(recipe.extract(labelled({ 0: 'Adams', 3: 'Ad by others' })).map(({ title }) => title)).toEqual(
    NAMES.toSpliced(3, 1),
  );
});

test("a price with a dot for thousands is read in the page's language", () => {
  const grid = shop((at) => ({
    price: `<span class="price">$${at + 10}.500</span><div>3 cuotas de <b>$${at + 3}500,50</b></div>`,
  }));
  expect(column(`<html lang="es">${grid}`, 'price')).toEqual(NAMES.map((_, at) => 1000 * at + 10500));
});

test('the dash before a price is no minus sign', () => {
  const page = each((name, at) => `<p class="row">${link(name, at)} - ${amount(PRICES[at])} <i>${USERS[at]}</i></p>`);
  expect(column(page, 'price')).toEqual(PRICES);
});

test('a grid with its pictures in rows of their own has a record for each cell', () => {
  const row = (write) => [0, 3].map((start) => `<tr>${[0, 1, 2].map((at) => `<td>${write(start + at)}`).join('')}`);
  const pictures = row((at) => link(`<img src="/${at}.jpg">`, at));
  const texts = row((at) => `<a class="name" href="/p/${at}">${NAMES[at]}</a><br>${priceOf(at)}`);
  expect(column(`<table>${pictures[0]}${texts[0]}${pictures[1]}${texts[1]}</table>`, 'title')).toEqual(NAMES);
});

test('recommendations under a heading for screen readers are left out', () => {
  const more = ['Red cactus', 'Tall palm', 'Blue orchid'].map((name, at) => product(name, at + 6)).join('');
  const page = `<main><h1>Plants</h1><section>${shop(() => ({}))}</section><section><h2 class="visually-hidden">You may also like</h2><div class="grid">${more}</div></section></main>`;
  expect(column(page, 'title')).toEqual(NAMES);
});
