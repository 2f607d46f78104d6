// Repair where a page is built anew, and not only renamed.
import { describe, expect, test } from 'vitest';
import { comparePages, compile, parse, repair } from '../../dist/index.js';
import { listing, OTHER_PLANTS, PLANTS } from './shop.js';

const QUIET = { onWarning() {} };
const RECIPE = { each: '.plant', fields: { name: 'h3', price: '.price' } };
const recordsOf = (plants) => plants.map(([name, price]) => ({ name, price }));
const each = (items, write) => items.map(write).join('');
const page = (main) => `<header><a href="/">Leafy</a></header><main>${main}</main><footer>Open every day</footer>`;
const shop = (main) => page(`<h1>Plants for shade</h1>${main}`);

function mend(recipe, before, after) {
  const result = repair(compile(recipe), { before: parse(before), after: parse(after) });
  return { ...result, records: result.recipe.extract(after, QUIET) };
}

describe.each([
  ['the same', PLANTS],
  ['other', OTHER_PLANTS],
])('with %s values', (_, plants) => {
  const cards = (price) =>
    shop(
      `<ul>${each(plants, (plant, index) => `<li class="plant"><h3>${plant[0]}</h3>${price(plant[1], index)}<p class="grower">${plant[2]}</p></li>`)}</ul>`,
    );

  test.each([
    ['a label in the text', cards((price) => `<p class="c">Price: ${price}</p>`)],
    [
      'a former price on some',
      cards((price, index) => `<p>${index % 2 ? '<del>£19.99</del>' : ''}<b>${price}</b></p>`),
    ],
    ['a former price on all', cards((price, index) => `<s class="was">£2${index}.00</s><b class="now">${price}</b>`)],
  ])('%s', (_name, after) => {
    const recipe = { each: '.plant', fields: { ...RECIPE.fields, grower: '.grower' } };
    const { records } = mend(recipe, listing(), after);
    expect(records).toEqual(plants.map(([name, price, grower]) => ({ name, price, grower })));
  });

  test('an attribute that is renamed, and an image that loads late', () => {
    const list = (items, key, source) =>
      shop(
        each(
          items,
          ([name, price]) =>
            `<div class="plant" ${key}="n${name.length}${price[1]}"><img ${source}="/i/${name[0]}.jpg"><h3>${name}</h3><p>${price}</p></div>`,
        ),
      );
    const recipe = { each: '.plant', fields: { id: '@data-id', image: 'img::attr(src)' } };
    const after = list(plants, 'data-sku', 'src="data:," data-src');
    const right = compile(recipe).extract(list(plants, 'data-id', 'src'));
    expect(mend(recipe, list(PLANTS, 'data-id', 'src'), after).records).toEqual(right);
  });

  test('facts that move from a table into a list with labels', () => {
    const facts = ([, price, grower]) =>
      Object.entries({ Grower: grower, Price: price, Code: `PL-${grower.length}77` });
    const before = shop(`<table>${each(facts(PLANTS[0]), ([key, value]) => `<tr><th>${key}<td>${value}`)}</table>`);
    const after = shop(`<ul>${each(facts(plants[1]).reverse(), ([key, value]) => `<li><b>${key}:</b> ${value}`)}</ul>`);
    const recipe = { fields: { code: '//th[.="Code"]/following-sibling::td', grower: 'normalize-space(//tr[1]/td)' } };
    const [, , grower] = plants[1];
    expect(mend(recipe, before, after).records).toEqual([{ code: `PL-${grower.length}77`, grower }]);
  });
});

test('a table’s row of headers is no record', () => {
  const rows = each(PLANTS, ([name, price, grower]) => `<tr><td>${name}<td>${grower}<td>${price}`);
  const after = shop(`<table><thead><tr><th>Name<th>Grower<th>Price<tbody>${rows}</table>`);
  expect(mend(RECIPE, listing(), after).records).toEqual(recordsOf(PLANTS));
});

test('values that move into an attribute are followed', () => {
  const after = listing().replace(/<p class="price">(.*?)<\/p>/g, '<price-tag amount="$1"></price-tag>');
  expect(mend(RECIPE, listing(), after).records).toEqual(recordsOf(PLANTS));
});

test('a link that moves from the title to the image is followed', () => {
  const list = (card) =>
    shop(
      each(PLANTS, ([name, price], index) => `<div class="plant">${card(name, `/p/${index}0`)}<p>${price}</p></div>`),
    );
  const before = list((name, url) => `<img src="/${name[0]}.jpg"><h3><a href="${url}">${name}</a></h3>`);
  const after = list((name, url) => `<a href="${url}"><img src="/${name[0]}.jpg"></a><h3>${name}</h3>`);
  const recipe = { each: '.plant', fields: { link: 'h3 a::attr(href)' } };
  expect(mend(recipe, before, after).records).toEqual(compile(recipe).extract(before));
});

describe('an article', () => {
  const TEXTS = [
    'Ferns like damp soil and a dark corner.',
    'Water them at dawn, and not at noon.',
    'Feed them in spring.',
  ];
  const body = (texts) => each(texts, (text) => `<p>${text}</p>`);
  const before = page(
    `<h1 class="headline">Keeping ferns</h1><div class="meta"><span class="author">Maria Okafor</span> <time datetime="2026-03-04">4 March 2026</time></div><div class="body">${body(TEXTS)}</div>`,
  );
  const rebuilt = (meta, title = 'Keeping ferns', texts = TEXTS) =>
    page(
      `<ol><li><a href="/">Home</a><li>${title}</ol><article><h1>${title}</h1><div>${meta}<span>4 min read</span></div><section>${body(texts)}</section></article>`,
    );
  const AUTHOR = { fields: { author: '.author' } };

  test.each([
    ['<p class="byline">By Maria Okafor</p>', 'Maria Okafor'],
    ['<p class="byline">By Tom Lindqvist</p>', 'Tom Lindqvist'],
    ['<p class="x">Written by Maria Okafor | Plants</p>', 'Maria Okafor'],
    ['', null],
  ])('whose author is now %j', (meta, author) => {
    const { records, recipe } = mend(AUTHOR, before, rebuilt(meta));
    expect(records).toEqual([{ author }]);
    expect(recipe.extract(before)).toEqual([{ author: 'Maria Okafor' }]);
  });

  test('whose date has lost its attribute', () => {
    const recipe = { fields: { date: { css: 'time::attr(datetime)', as: 'date' } } };
    expect(mend(recipe, before, rebuilt('<span class="date">19 May 2026</span>')).records).toEqual([
      { date: '2026-05-19' },
    ]);
  });

  test('keeps what holds a value apart from the value', () => {
    const texts = ['Cacti like dry sand and a sunny sill.', 'Water them once a month at the most.', 'Never feed them.'];
    const recipe = { fields: { title: '.headline', body: { css: '.body p', all: true } } };
    expect(mend(recipe, before, rebuilt('', 'Keeping cacti', texts)).records).toEqual([
      { title: 'Keeping cacti', body: texts },
    ]);
  });
});

test('a value that has left the JSON-LD is read where the page shows it', () => {
  const product = (code, data = '') => shop(`${data}<p class="sku">${code}</p><p>Likes shade</p>`);
  const before = product('PL-2277', '<script type="application/ld+json">{"sku": "PL-2277"}</script>');
  const { records, text } = mend('fields:\n  sku: { jsonld: $..sku }\n', before, product('PL-4100'));
  expect([records, text]).toEqual([[{ sku: 'PL-4100' }], "fields:\n  sku: { any: [.sku, { jsonld: '$..sku' }] }\n"]);
});

describe('an uneven list', () => {
  const NAMES = [...PLANTS, ...OTHER_PLANTS].map(([name, , grower]) => `${name} of ${grower}`);

  test('loses its first item, which only a generated class sets apart', () => {
    const menu = (item, first) =>
      shop(
        `<ul><li class="${item} ${first}">Start here</li>${each(NAMES, (name) => `<li class="${item}">${name}</li>`)}</ul>`,
      );
    const recipe = { each: '.top:not(.home)', fields: { text: '.' } };
    const { records, fields } = mend(recipe, menu('top', 'home'), menu('css-1x9k2z', 'css-7fp1vb'));
    expect(records).toEqual(NAMES.map((text) => ({ text })));
    expect(fields[0].selector).not.toContain(':nth-');
  });

  test('is told from other content by what that holds', () => {
    const story = (tag) =>
      shop(
        `<div id="story">${each(NAMES, (name) => `<${tag}>All about the ${name}</${tag}>`)}<${tag}><span><em>Read on in our magazine</em></span></${tag}></div>`,
      );
    const { records } = mend({ each: '#story > p:not(:has(em))', fields: { text: '.' } }, story('p'), story('div'));
    expect(records).toEqual(NAMES.map((name) => ({ text: `All about the ${name}` })));
  });

  test('breaks when some items lose the class that the selector needs, though their look is as before', () => {
    const posts = (classOf) =>
      shop(
        each(NAMES, (name, index) => `<article class="${classOf(index)}"><h2>${name}</h2><p>Read more</p></article>`),
      );
    const [before, after] = [
      posts((index) => `post-10${index}`),
      posts((index) => `${index % 2 ? 'post' : 'n'}-10${index}`),
    ];
    const recipe = compile({ each: '[class^=post-]', fields: { title: 'h2' } });
    expect(comparePages(recipe, { before: parse(before), after: parse(after) }).breaks).toMatchObject([
      { field: 'each' },
    ]);
  });
});

test('an address with a number in it is no number', () => {
  const link = (url) => parse(shop(`<a class="next" href="${url}">Next</a>`));
  const recipe = compile({ fields: { next: '.next::attr(href)' } });
  expect(comparePages(recipe, { before: link('/p/1'), after: link('/p/last') }).verdict).toBe('data changed');
});

test('a hidden value is read from its own element, as a wrapper would give nothing', () => {
  const list = (price) =>
    shop(each(PLANTS, ([name, cost]) => `<div class="plant"><h3>${name}</h3>${price(cost)}</div>`));
  const before = list((cost) => `<span class="price" hidden>${cost}</span>`);
  const after = list((cost) => `<p class="box"><span class="css-1x9k2z" hidden>${cost}</span></p>`);
  expect(mend(RECIPE, before, after).records).toEqual(recordsOf(PLANTS));
});

test('of two like neighbours with new texts, neither is taken for the one that is left', () => {
  const form = (buttons) =>
    shop(`<form><input name="q">${each(buttons, ([name, text]) => `<p class="${name}">${text}</p>`)}</form>`);
  const before = form([
    ['set', 'Apply'],
    ['cancel', 'Close'],
  ]);
  const { fields } = mend({ fields: { label: '.set' } }, before, form([['css-1x9k2z', 'Later']]));
  expect(fields.map(({ selector }) => selector)).toEqual([null]);
});

describe('a record that lacks most of its fields', () => {
  const recipe = { each: '.plant', fields: { ...RECIPE.fields, grower: '.grower' } };
  const tile = ([name, price, grower]) => `<div class="tile"><h2>${name}</h2><b>${price}</b><i>${grower}</i></div>`;
  const tiles = (plants, odd, state = 'out') =>
    shop(`<div>${each(plants, tile)}<div class="tile ${state}"><h2>${odd}</h2><u>Soon</u></div></div>`);
  const namesIn = (after) => mend(recipe, listing(), after).records.map(({ name }) => name);
  const NAMES = PLANTS.map(([name]) => name);

  test('is left out if it is an advertisement', () => {
    expect(namesIn(tiles(PLANTS, 'Free postage', 'promo'))).toEqual(NAMES);
  });

  test('is kept if it has an old value', () => {
    expect(namesIn(tiles(PLANTS.slice(0, 3), NAMES[3]))).toEqual(NAMES);
  });

  test('stops the repair if it may be data', () => {
    const { fields } = mend(recipe, listing(), tiles(PLANTS, 'Rubber tree'));
    expect(fields).toMatchObject([{ field: 'each', selector: null }]);
  });
});

describe('a new record that has only a title', () => {
  const recipe = { each: '.plant', fields: { ...RECIPE.fields, grower: '.grower' } };
  const title = (name) => `<h3><a href="/p/${name.length}">${name}</a></h3>`;
  const cards = (kind) =>
    each(
      PLANTS,
      ([name, price, grower]) =>
        `<div class="${kind}">${title(name)}<p class="price">${price}</p><p class="grower">${grower}</p></div>`,
    );
  const mendWith = (by, kind) =>
    mend(
      by,
      shop(`<section>${cards('plant')}</section>`),
      shop(`<section>${cards('tile')}<div class="${kind}">${title('Rubber tree')}</div></section>`),
    );

  test('is kept, though it has a class of its own', () => {
    expect(mendWith(RECIPE, 'soon tile').records).toEqual([...recordsOf(PLANTS), { name: 'Rubber tree', price: null }]);
  });

  test('is a change of data where nothing else has changed', () => {
    const [before, after] = ['', `<div class="soon plant">${title('Rubber tree')}</div>`].map((more) =>
      parse(shop(`<section>${cards('plant')}${more}</section>`)),
    );
    expect(comparePages(compile(recipe), { before, after }).verdict).toBe('data changed');
  });

  test('is kept among many fields if its classes are those of the others, and else stops the repair', () => {
    expect(mendWith(recipe, 'tile').records.at(-1)).toEqual({ name: 'Rubber tree', price: null, grower: null });
    expect(mendWith(recipe, 'soon tile').fields).toMatchObject([{ field: 'each', selector: null }]);
  });
});

test('a short class is preferred to a bare tag', () => {
  const rows = each(PLANTS, ([name, price]) => `<div class="o"><h3>${name}</h3><span class="wo">${price}</span></div>`);
  const { fields } = mend(RECIPE, listing(), shop(`<section>${rows}</section>`));
  expect(fields.map(({ selector }) => selector)).toEqual(['.o', '.wo']);
});

describe('a field whose first match is now another item', () => {
  const recipe = { each: '.menu', fields: { lead: '.name' } };
  const MENUS = ['Ferns', 'Mosses', 'Palms', 'Cacti', 'Herbs', 'Bulbs', 'Roses', 'Vines'];
  const menus = (tag, swapped) =>
    shop(
      each(MENUS, (name, index) => {
        const item = (text, isSpaced) =>
          `<li class="${isSpaced ? 'spaced' : ''}"><a class="link"><${tag} class="name">${text}</${tag}></a></li>`;
        const items = [
          item(`All ${name}`, index % 3 === 0),
          item(`New ${name}`),
          item(`Old ${name}`, name === 'Herbs'),
        ];
        if (name === swapped) items.unshift(items.pop());
        return `<ul class="menu">${items.join('')}</ul>`;
      }),
    );
  const compare = (after) => comparePages(compile(recipe), { before: parse(menus('div')), after: parse(after) });

  test('is a break if unlike items changed places in new markup', () => {
    expect(compare(menus('section', 'Herbs')).breaks).toMatchObject([{ field: 'lead', kind: 'moved' }]);
    const { fields, records } = mend(recipe, menus('div'), menus('section', 'Herbs'));
    expect(fields[0].selector === null || records[4].lead === 'All Herbs').toBe(true);
  });

  test.each(['Palms', 'Herbs'])('is a change of data if the items of %s were only ranked anew', (name) => {
    expect(compare(menus('div', name)).verdict).toBe('data changed');
  });
});

test.each(['By', 'Author:'])('a label that has lost its value, "%s", does not take its place', (label) => {
  const article = (byline) => shop(`${byline}<p>Ferns like it damp and dim.</p>`);
  const before = article('<p class="author">Ann Lee</p>');
  const { fields } = mend({ fields: { author: '.author' } }, before, article(`<p class="entry-author">${label}</p>`));
  expect(fields).toMatchObject([{ selector: null, doubt: 'only a label is left of it' }]);
});
