import { expect, test } from 'vitest';
import { parse, product } from '../../src/core.ts';
import { runCli } from '../support/cli.js';

const url = 'https://shop.example/fern';
const jsonLd = (data) => `<script type=application/ld+json>${JSON.stringify(data)}</script>`;
const declared = (offers, more) => jsonLd({ '@type': 'Product', name: 'Royal fern', offers, ...more });
const card = (name, price) => `<li class=card><a href=/${name}>${name}</a><span class=price>${price}</span></li>`;
const pageOf = (
  offer,
  head = '',
  language = 'en-US',
) => `<html lang=${language}><title>Royal fern | Plants</title>${head}
<header><p>Free shipping over $50</p><a href=/cart>Cart: $0.00</a></header>
<main><div class=product><h1>Royal fern</h1>${offer}<button>Add to cart</button></div>
<ul class=related>${card('Moss', '$3.00')}${card('Ivy', '$4.00')}${card('Palm', '$90.00')}</ul></main>`;
const read = (...parts) => product(parse(pageOf(...parts), { url }));

test('gives what a page declares', () => {
  const offer = { price: '19.90', priceCurrency: 'EUR', availability: 'https://schema.org/PreOrder' };
  const head = declared(offer, {
    sku: 'F-1',
    gtin13: '4006381333931',
    brand: { name: 'Green' },
    image: ['/a.jpg', { url: 'b.jpg' }],
  });
  expect(read('', head)).toEqual({
    name: 'Royal fern',
    price: 19.9,
    regularPrice: null,
    currency: 'EUR',
    availability: 'PreOrder',
    sku: 'F-1',
    gtin: '4006381333931',
    brand: 'Green',
    images: ['https://shop.example/a.jpg', 'https://shop.example/b.jpg'],
  });
});

test.each([
  ['<p class=price><del>$30.00</del> <ins>$24.00</ins></p>', 24, 30],
  ['<p><span class=old-price>$30</span><span class=price>$24<sup>99</sup></span></p>', 24.99, 30],
  ['<p>Was $30.00</p><p>Save $6.00</p><p>$24.00</p>', 24, 30],
  ['<p class=price>$48.00 / kg</p><p class=price>$24.00</p><p>or 4 payments of $6.00</p>', 24, null],
  ['<p class=price><span>$</span><span>1,299</span><span>.50</span></p>', 1299.5, null],
  ['<div class=price><span>$</span><span>24</span><span>99</span></div>', 24.99, null],
  ['<p>Was $30.00, now $20.00</p>', 20, 30],
  ['<p>Our price: $20.00 <s>$30.00</s></p>', 20, 30],
  ['<p>$20.00 + $4.99 shipping</p>', 20, null],
  ['<p>$20.00 ($4.00/kg)</p>', 20, null],
  ['<p>$20.00 <span>Free shipping</span></p>', 20, null],
  ['<p>$20.00 – $30.00</p>', 20, null],
  ['<p class=price-old>$24.40</p><p class=price-tax>Without tax: <span>$20.00</span></p>', 24.4, null],
  ['<p class=retail-price>$40.00</p><p>Delivery $4.95</p>', 40, null],
  ['<p><span class=regular-price>$30.00</span> <span class=price>$12.00</span></p>', 12, 30],
  ['<p>Regular price $30.00</p><p>Sale price $12.00</p>', 12, 30],
  ['<p class=regular-price>$20.00</p><p>Buy 10 for $17.00 each</p>', 20, null],
  ['<p>$20.00</p><p>Member price: $17.00</p>', 20, null],
  ['<p>Earn $2.00 in rewards</p><p>Gift wrap +$3.00</p><p>$20.00</p>', 20, null],
  ['<p><span>$116.97</span> <span class=old>$145</span></p>', 116.97, 145],
  ['<p>$20.00 / m²</p>', 20, null],
  ['<p>$20.00 ex VAT</p><p>$24.00 inc VAT</p>', 24, null],
  ['<dl><dt>Regular price<dd>$30.00<dt>Sale price<dd>$20.00</dl>', 20, null],
  ['<table><tr><td>List price:<td>$30.00<tr><td>Price:<td>$20.00<tr><td>You save:<td>$10.00</table>', 20, 30],
])('the price that one pays in %s', (offer, price, regularPrice) => {
  expect(read(offer)).toMatchObject({ price, regularPrice, currency: 'USD', availability: 'InStock' });
});

test('a declared price that the page strikes out is the regular one', () => {
  const offer = '<p class=price><s>1.299,00 €</s> <b>999,00 €</b></p>';
  expect(read(offer, declared({ price: 1299 }), 'de')).toMatchObject({
    price: 999,
    regularPrice: 1299,
    currency: 'EUR',
  });
});

test.each([
  ['<p class=regular-price>$30.00</p><p class=price>$20.00</p>', 30],
  ['<p class=old-price>$30.00</p>', 20],
])('a former price that is not struck out gives way to the lower one: %s', (offer, price) => {
  expect(read(offer, declared({ price })).price).toBe(20);
});

test('of several variants, it gives the one that is shown or that the address names', () => {
  const head = declared([
    { price: 10, sku: 'S', url: '/fern?size=s', availability: 'InStock' },
    { price: 20, sku: 'L', url: '/fern?size=l', availability: 'OutOfStock' },
  ]);
  const large = { price: 20, sku: 'L', availability: 'OutOfStock' };
  expect(read('<p class=price>$20.00</p>', head)).toMatchObject(large);
  expect(product(parse(pageOf('', head), { url: `${url}?size=l` }))).toMatchObject(large);
});

test.each([
  '<div itemscope itemtype=https://schema.org/Product><p itemprop=offers itemscope><meta itemprop=price content=12.50></div>',
  '<meta property=product:price:amount content=12.50>',
  '<script id=__NEXT_DATA__ type=application/json>{"a":[{"name":"Moss","price":3},{"name":"Royal fern","price":{"value":12.5}}]}</script>',
  '<script>window.shop = {"title":"Royal fern","price":1250,"compare_at_price":null};</script>',
])('reads %s', (head) => {
  expect(read('', head).price).toBe(12.5);
});

test('a price in cents is a part of a dollar', () => {
  expect(read('<p class=price>99¢</p>').price).toBe(0.99);
});

test('reads labelled codes, and refuses a GTIN whose check digit is wrong', () => {
  const offer = '<p class=price>$5</p><p>Item no.: <b>AB-123</b></p><p>EAN: 4006381333932</p>';
  expect(read(offer)).toMatchObject({ sku: 'AB-123', gtin: null, brand: null, images: [] });
});

test("a neighbour's price is never the product's", () => {
  expect(read('', declared(undefined)).price).toBeNull();
});

test('an article and a listing have no product', () => {
  expect(product(parse('<h1>Ferns</h1><p>A fern costs $5 in most shops, and is worth it.</p>'))).toBeNull();
  expect(product(parse('<h1>Ferns under $5</h1><button>Buy now</button>'))).toBeNull();
  expect(
    product(parse(`${declared(undefined, { aggregateRating: { ratingValue: 5 } })}<h1>Our services</h1>`)),
  ).toBeNull();
  const items = ['Moss', 'Ivy', 'Palm'].map((name) => ({ '@type': 'Product', name, offers: { price: 3 } }));
  const cards = items.map(({ name }, at) => card(name, `$${at + 3}.00`)).join('');
  expect(product(parse(`${jsonLd(items)}<h1>All plants</h1><ul>${cards}</ul>`))).toBeNull();
});

test('the command writes a record, and exits with 1 if there is none', async () => {
  const { stdout } = await runCli(['product', '--url', url], { input: pageOf('<p class=price>$5</p>') });
  expect(JSON.parse(stdout)).toEqual({ source: 'stdin', ...read('<p class=price>$5</p>') });
  expect(await runCli(['product'], { input: '<p>Hello' })).toMatchObject({ status: 1, stdout: '' });
});

test.each([
  ['<p class=price>100,00 € netto</p><p>123,00 € brutto</p>', 100, 123],
  ['<p class=price>121,00 €</p><p class=price>100,00 € sin IVA</p>', null, 121],
  ['<p class=price>100,00 € + IVA</p><p>122,00 €</p>', 100, 122],
  ['<p class=price>100,00 €</p><p>119,00 € inkl. 19% MwSt.</p>', 100, 119],
  ['<p class=price>826 Kč bez DPH</p><p>999 Kč</p>', 826, 999],
  ['<p class=price>24,99 €</p><p class=price>20,83 €</p>', null, 24.99],
  [`${'<p>A line.</p>'.repeat(30)}<p class=price>29,95 €</p>`, 27.23, 29.95],
  [`<p class=price>100,00 €</p>${'<p>A line.</p>'.repeat(6)}<p>120,00 € TTC</p>`, 100, 120],
  ['<meta property=product:price:amount content=24.99>', 20.83, 24.99],
  // These only look like it.
  ['<p class=price><s>120,00 €</s> <b>100,00 €</b></p>', 100, 100],
  ['<p class=price>120,00 €</p><p class=price>100,00 €</p>', 100, 100],
  ['<p class=price>120,00 € inkl. MwSt.</p><p class=price>100,00 € inkl. MwSt.</p>', 100, 100],
  ['<p class=price>29,95 €</p><p class=price>23,96 €</p>', null, 23.96],
  ['<p class=price>100,00 € + IVA</p>', 100, 100],
])('the price has the tax: %#', (offer, stated, price) => {
  expect(read(offer, stated === null ? '' : declared({ price: stated }), 'de').price).toBe(price);
});

test.each([
  ['<p class=price>85p</p>', 'en', 0.85, 'GBP'],
  ['<p>5p each</p>', 'en-GB', 0.05, 'GBP'],
  ['<p>Was £1.20, now 85p</p>', 'en', 0.85, 'GBP'],
  ['<p>60p</p><p>$499</p>', 'en-US', 499, 'USD'],
  ['<p class=price>$.99</p>', 'en-US', 0.99, 'USD'],
  ['<p>Was $1.50, now $.99</p>', 'en-US', 0.99, 'USD'],
  ['<p class=price>$24<sup>99¢</sup></p>', 'en-US', 24.99, 'USD'],
  ['<p class=price>KWD 12.500</p>', 'en', 12.5, 'KWD'],
  ['<p>KD 1,250.750</p>', 'en', 1250.75, 'KWD'],
  ['<p>BHD 1,250</p>', 'en', 1250, 'BHD'],
  ['<p>DT 990</p><p>49,900 DT</p>', 'fr', 49.9, 'TND'],
  ['<p>٣٫٧٥٠ د.ك</p>', 'ar', 3.75, 'KWD'],
  ['<p>١٬٢٩٩٫٥٠ ر.س</p>', 'ar', 1299.5, 'SAR'],
  ['<p><s>۳۰۰٬۰۰۰ تومان</s> <b>۲۵۰٬۰۰۰ تومان</b></p>', 'fa', 250000, null],
  ['<p>45 دينار</p>', 'ar', 45, null],
  ['<p>１，９８０円</p>', 'ja', 1980, 'JPY'],
  ['<p>List price: $30.00</p>', 'en-US', 30, 'USD'],
  ['<p>MRP: ₹499</p>', 'en', 499, 'INR'],
  ['<p>List price: $30.00</p><p>$12.00</p>', 'en-US', 12, 'USD'],
])('reads the price in %s', (offer, language, price, currency) => {
  expect(read(offer, '', language)).toMatchObject({ price, currency });
});

test('a list price that is struck out is not paid', () => {
  expect(read('<p>List price: <s>$30.00</s></p>', declared({})).price).toBeNull();
});

const ADD_ON = '<div><label>Printed guide <span class=price>$9.00</span></label></div>';

test.each([
  ['<p class=price>Free</p>', null],
  ['<p>Price: FREE</p>', null],
  ['<p>Kostenlos</p>', null],
  ['<p class=price>$0.00</p>', null],
  ['<p class=price><s>$5.00</s> Free</p>', 5],
])('a free product does not cost what its add-on does: %s', (offer, regularPrice) => {
  for (const head of ['', declared({ price: 0 })])
    expect(read(offer + ADD_ON, head)).toMatchObject({ price: 0, regularPrice });
});

test.each([
  '<p>Delivery: free</p>',
  '<p><b>Free</b> returns</p>',
  '<dl><dt>Size<dd>Free</dl>',
  '<p class=shipping-price>Free</p>',
  '<p class=price>$0.00</p><p>In green</p>',
])('%s does not make a product free', (before) => {
  expect(read(`${before}<p>Our price: <span class=price>$20.00</span></p>`).price).toBe(20);
});

const tile = (name, price) =>
  `<div class=tile><h3>${name}</h3><p class=price>${price}</p><button>Add to cart</button></div>`;

test.each([
  tile('Moss', '$3.00') + tile('Ivy', '$4.00'),
  tile('Moss', '$3.00') + tile('Ivy', '$3.00') + tile('Palm', '$3.00'),
  `${declared(undefined, { aggregateRating: {} })}${tile('Moss', '$3.00')}${tile('Ivy', '$4.00')}`,
  `${jsonLd({ '@type': 'CollectionPage' })}${tile('Moss', '$3.00')}`,
  `${jsonLd({ '@type': 'Service' })}<p class=price>$90</p>`,
  '<p class=price>$45 per hour</p><button>Buy now</button>',
])('a listing or a service is no product: %#', (body) => {
  expect(product(parse(`<h1>Our offers</h1>${body}`))).toBeNull();
});

test('the prices of variants do not make a listing', () => {
  const size = (name, price) => `<li><label>${name} <span class=price>${price}</span></label></li>`;
  expect(read(`<ul>${size('Small', '$10.00')}${size('Large', '$20.00')}</ul>`).price).toBe(10);
});

test.each([
  [ADD_ON, null],
  ['<p>Add gift wrapping for <span class=price>$4.00</span></p>', null],
  [`<p class=price>$20.00</p>${ADD_ON}`, 20],
  ['<label>Price: <span class=price>$20.00</span></label>', 20],
])('a declared zero gives way only to a price of the product itself: %s', (offer, price) => {
  for (const head of [
    declared({ price: '0.00' }),
    '<meta property=og:type content=product><meta property=og:price:amount content=0>',
  ])
    expect(read(offer, head)?.price ?? null).toBe(price);
});

const CARDS = `<ul>${card('Moss', '$3.00')}${card('Ivy', '$4.00')}${card('Palm', '$9.00')}</ul>`;

test.each([
  declared({ price: 3 }, { name: 'Moss', sku: 'M-1' }),
  declared({ price: 9 }, { name: 'Palm' }),
  declared({ '@type': 'AggregateOffer', lowPrice: 3, highPrice: 9 }, { name: 'House plants' }),
])('a listing that declares one product is none: %#', (head) => {
  expect(product(parse(`${head}<h1>House plants</h1>${CARDS}`))).toBeNull();
});

test.each([
  ['<h1>Moss</h1>', declared({ price: 3 }, { name: 'Moss' })],
  ['<h1>Green Shop</h1><p class=price>$3.00</p>', declared({ price: 3 }, { name: 'Moss' })],
  ['<h1>Green Shop</h1>', declared({ price: 3 })],
  ['<h1>Royal fern</h1>', declared({ lowPrice: 3, highPrice: 9 }, { brand: 'Green' })],
])('a product whose price is on a card too is still one: %#', (body, head) => {
  expect(product(parse(head + body + CARDS)).price).toBe(3);
});
