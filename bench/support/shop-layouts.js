// One catalogue in many layouts, each with a recipe. Any two of them are a redesign whose right values are known.
import { compile, parse } from '../../dist/index.js';
import { outcomesOf } from './mutation-trial.js';

const NAMES =
  'Boston Fern,Snake Plant,Peace Lily,Rubber Tree,Jade Plant,Aloe Vera,Parlour Palm,English Ivy,Dwarf Umbrella,Calathea,String of Pearls,Money Tree,Moth Orchid,Dragon Tree,Swiss Cheese Vine,Air Plant';
const GROWERS =
  'Hill Farm,Green & Sons,Oakley Nursery,Brook Gardens,Fen Growers,Marsh Lane,Westcott,Dale Glasshouses,Pennine Roots,Ash Vale,Kestrel Seeds';

/** Eight products. Editions 0 and 1 have none in common. */
export const productsOf = (edition) =>
  NAMES.split(',')
    .map((name, at) => ({
      name,
      link: `/plants/${name.toLowerCase().replaceAll(' ', '-')}`,
      grower: GROWERS.split(',')[(at * 3) % 11],
      price: `£${5 + ((at * 7) % 23)}.${['50', '99', '25'][at % 3]}`,
      was: `£${31 + at}.00`,
      stock: `${2 + ((at * 13) % 47)}`,
      reviews: `${3 + ((at * 29) % 83)}`,
    }))
    .slice(8 * edition, 8 * edition + 8);

const each = (items, write) => items.map(write).join('\n');
/** `write` gives the markup of one field, and is not called for one that has left the page. */
const shown = (value, write) => (value === null ? '' : write(value));
const tag = (name, attributes, value, before = '', after = '') =>
  shown(value, () => `<${name} ${attributes}>${before}${value}${after}</${name}>`);
const anchor = ({ name, link }) => `<a href="${link}">${name}</a>`;
const FIELDS = ['name', 'link', 'grower', 'price', 'stock', 'reviews'];
const recipe = (records, ...rules) => ({
  each: records,
  fields: Object.fromEntries(rules.map((rule, at) => [FIELDS[at], rule])),
});

function table(products, headers) {
  const keys = Object.keys(headers).filter((key) => products[0][key] !== null);
  const row = (one) => `<tr>${each(keys, (key) => `<td>${key === 'name' ? anchor(one) : one[key]}</td>`)}</tr>`;
  return `<table><thead><tr>${each(keys, (key) => `<th>${headers[key]}</th>`)}</tr></thead><tbody>${each(products, row)}</tbody></table>`;
}
const columns = (...places) =>
  recipe('tbody tr', 'a', 'a::attr(href)', ...places.map((place) => `td:nth-child(${place})`));

const card = (one, price = tag('p', 'class="price"', one.price)) =>
  `<li class="product"><h3>${anchor(one)}</h3>${tag('p', 'class="grower"', one.grower)}${price}
  ${tag('span', 'class="stock"', one.stock)} ${tag('span', 'class="reviews"', one.reviews)}</li>`;
const CARDS = recipe('.product', 'h3', 'h3 a::attr(href)', '.grower', '.price', '.stock', '.reviews');
const facts = (one, labels, write) =>
  each(Object.entries(labels), ([key, label]) => shown(one[key], (value) => write(label, value)));
const HEADERS = { name: 'Name', grower: 'Grower', price: 'Price', stock: 'Stock', reviews: 'Reviews' };
const { name: _, ...LABELS } = HEADERS;

export const LAYOUTS = {
  cards: { recipe: CARDS, write: (all) => `<ul class="products">${each(all, (one) => card(one))}</ul>` },
  table: { recipe: columns(2, 3, 4, 5), write: (all) => table(all, HEADERS) },
  'table in another order': {
    recipe: columns(5, 4, 3, 2),
    write: (all) => table(all, { name: 'Name', reviews: 'Reviews', stock: 'Stock', price: 'Price', grower: 'Grower' }),
  },
  'table with reworded headers': {
    recipe: columns(2, 3, 5, 4),
    write: (all) =>
      table(all, {
        name: 'Plant',
        grower: 'Grown by',
        price: 'Our price',
        reviews: 'Customer reviews',
        stock: 'In stock',
      }),
  },
  'list prices in the class of the price': {
    recipe: { ...CARDS, fields: { ...CARDS.fields, price: '.sale' } },
    write: (all) =>
      `<ul class="products">${each(all, (one) => card(one, `<p><s class="price">${one.was}</s> ${tag('b', 'class="sale"', one.price)}</p>`))}</ul>`,
  },
  'utility classes': {
    recipe: recipe(
      '.grid > div',
      '.font-bold',
      'a::attr(href)',
      '.italic',
      '.text-lg',
      '[title="In stock"]',
      '[title=Reviews]',
    ),
    write: (all) =>
      `<div class="grid grid-cols-4 gap-4">${each(
        all,
        (
          one,
        ) => `<div class="flex flex-col p-4"><a class="block" href="${one.link}"><img src="/i${one.link}.jpg" alt=""></a>
        <div class="text-sm font-bold">${one.name}</div>${tag('div', 'class="text-sm italic"', one.grower)}
        <div class="flex gap-2">${tag('span', 'class="text-xs" title="Reviews"', one.reviews)}${tag('span', 'class="text-xs" title="In stock"', one.stock)}</div>
        ${tag('div', 'class="mt-2 text-lg"', one.price)}<button class="rounded p-2">Add to basket</button></div>`,
      )}</div>`,
  },
  'hashed classes and labels': {
    recipe: recipe(
      '.css-1x9k2f',
      'h2',
      'a::attr(href)',
      ...Object.values(LABELS).map((label) => `.//dt[.="${label}"]/following-sibling::dd[1]`),
    ),
    write: (all) =>
      `<section class="css-8h2kq1">${each(all, (one) => `<article class="css-1x9k2f"><h2 class="css-p0w7e3">${anchor(one)}</h2><dl class="css-77ab1z">${facts(one, LABELS, (label, value) => `<dt>${label}</dt><dd>${value}</dd>`)}</dl></article>`)}</section>`,
  },
  'reworded labels in the text': {
    write: (all) =>
      each(
        all,
        (one) =>
          `<div class="entry"><h4>${anchor(one)}</h4><ul>${facts(one, { price: 'Cost', reviews: 'Reviews', stock: 'Available', grower: 'Grower' }, (label, value) => `<li>${label}: ${value}</li>`)}</ul></div>`,
      ),
  },
  'twice, for wide and narrow screens': {
    write: (all) =>
      `<div class="hidden md:block">${table(all, HEADERS)}</div><ul class="md:hidden">${each(all, (one) => `<li class="tile"><b>${anchor(one)}</b>${facts(one, LABELS, (label, value) => `<div><small>${label}:</small> <span>${value}</span></div>`)}</li>`)}</ul>`,
  },
  'runs of siblings': {
    recipe: recipe(
      '.catalogue h3',
      'a',
      'a::attr(href)',
      '+ p .by',
      '+ p .amount',
      '+ p + div .stock-count',
      '+ p + div .review-count',
    ),
    write: (all) =>
      `<div class="catalogue">${each(all, (one) => `<h3>${anchor(one)}</h3><p>${tag('i', 'class="by"', one.grower)} ${tag('b', 'class="amount"', one.price)}</p><div>${tag('span', 'class="stock-count"', one.stock)} ${tag('span', 'class="review-count"', one.reviews)}</div>`)}</div>`,
  },
  'details before each title': {
    write: (all) =>
      `<div class="catalogue">${each(all, (one) => `<p>${tag('i', 'class="by"', one.grower)} ${tag('b', 'class="amount"', one.price)}</p><h3>${anchor(one)}</h3><div>${tag('span', 'class="stock-count"', one.stock)} ${tag('span', 'class="review-count"', one.reviews)}</div>`)}</div>`,
  },
  'merged fields': {
    write: (all) =>
      `<ol class="results">${each(all, (one) => `<li class="result"><h3>${anchor(one)}</h3><p class="meta">${[one.grower, one.price].filter(Boolean).join(' · ')}</p>${tag('span', 'class="stock"', one.stock, '', ' in stock')} ${tag('span', 'class="reviews"', one.reviews, '(', ' reviews)')}</li>`)}</ol>`,
  },
  'wrapped fields, some on sale': {
    recipe: recipe(
      '.Card_root__a8Kx2',
      'h2',
      '@href',
      '.Card_vendor__Qm31z',
      '.Price_current__9dLw0',
      '.Card_inventory__u7Tt1 b',
      '.Card_reviewCount__Zp04c b',
    ),
    write: (all) =>
      `<div class="Grid_root__k2Jd9">${each(
        all,
        (
          one,
          at,
        ) => `<a class="Card_root__a8Kx2" href="${one.link}"><div class="Card_body__x81Lp">${tag('span', 'class="Card_vendor__Qm31z"', one.grower)}<h2><span>${one.name}</span></h2></div>
        <div class="Price_root__Hh27s">${at % 3 ? '' : `<del>${one.was}</del>`}${shown(one.price, (price) => `<span class="Price_current__9dLw0"><span>£</span>${price.slice(1)}</span>`)}</div>
        ${tag('div', 'class="Card_reviewCount__Zp04c"', one.reviews, '<b>', '</b> reviews')}${tag('div', 'class="Card_inventory__u7Tt1"', one.stock, '<b>', '</b> left')}</a>`,
      )}</div>`,
  },
  'cards below a carousel of others': {
    write: (all) =>
      `<aside class="carousel"><h2>Recently viewed</h2><ul>${each(['Bay Laurel', 'Lemon Tree', 'Olive'], (name, at) => `<li class="item"><h3><a href="/plants/${at}">${name}</a></h3><p class="cost">£4${at}.00</p></li>`)}</ul></aside>
      <ul class="listing">${each(all, (one) => `<li class="item"><h3>${anchor(one)}</h3>${tag('p', 'class="cost"', one.price)}${tag('p', 'class="maker"', one.grower)}${tag('span', 'class="review-total"', one.reviews)} ${tag('span', 'class="availability"', one.stock)}</li>`)}</ul>`,
  },
};

export const pageOf = (layout, products) =>
  `<!doctype html><title>Leafy</title><header><a href="/">Leafy</a><nav><ul>${each(['Plants', 'Pots', 'Tools', 'Help'], (name) => `<li><a href="/${name}">${name}</a></li>`)}</ul></nav></header>
  <main><h1>House plants</h1>${LAYOUTS[layout].write(products)}</main><footer><p>Free delivery over £40.00</p></footer>`;

/** What repair makes of each field when the first edition in one layout becomes these products in another. */
export function shopOutcomes(from, to, products) {
  const [before, after] = [pageOf(from, productsOf(0)), pageOf(to, products)].map((html) => parse(html));
  const right = Object.fromEntries(FIELDS.map((name) => [name, products.map((one) => one[name])]));
  return outcomesOf(compile(LAYOUTS[from].recipe), { before, after }, right);
}

export const without = (field) => productsOf(0).map((one) => ({ ...one, [field]: null }));
