import { expect, test } from 'vitest';
import { comparePages, compile, diffRecords, parse, repair } from '../../dist/index.js';
import { listing, OTHER_PLANTS, PLANTS, RECIPE, redesigned } from './shop.js';

const versions = (before, after) => ({ before: parse(before), after: parse(after) });
const mend = (recipe, before, after) => repair(compile(recipe), versions(before, after));
const verdict = (recipe, before, after) => comparePages(compile(recipe), versions(before, after));
const recordsOf = (plants) => plants.map(([name, price]) => ({ name, price: Number(price.slice(1)) }));
const facts = (rows, name = 'facts') =>
  `<h1>Fern</h1><table class="${name}">${rows.map(([key, value]) => `<tr><th>${key}<td>${value}`).join('')}</table>`;

test.each([[PLANTS], [OTHER_PLANTS]])('repairs a whole list, and the old layout still works', (plants) => {
  const { text, recipe } = mend(RECIPE, listing(), redesigned(plants));
  expect(recipe.extract(redesigned(plants))).toEqual(recordsOf(plants));
  expect(recipe.extract(listing())).toEqual(recordsOf(PLANTS));
  expect(text).toBe(
    '# The shade plants\neach: [.tile, li.plant] # one card\nfields:\n  name: [h2, h3]\n  price: { css: [.cost, .price], as: number }\n',
  );
});

test('a field that has left the page is not replaced with its neighbour', () => {
  const { fields } = mend(RECIPE, listing(), redesigned(PLANTS.map(([name, , grower]) => [name, null, grower])));
  expect(fields.map(({ field, selector }) => [field, selector])).toEqual([
    ['each', '.tile'],
    ['name', 'h2'],
    ['price', null],
  ]);
  const page = (price) => `<h1>Fern</h1>${price}<p class="postage">£1.20</p><p>Likes shade</p>`;
  expect(
    mend({ fields: { price: '.price' } }, page('<p class="price">£4.50</p>'), page('')).fields[0].selector,
  ).toBeNull();
});

test('an error page gets no proposal', () => {
  const { fields, text } = mend(RECIPE, listing(), '<h1>Sorry</h1><ul><li>Try again<li>Go home<li>Write to us</ul>');
  expect([fields.map(({ selector }) => selector), text]).toEqual([[null], RECIPE]);
});

test('repairs attributes and nested records', () => {
  const recipe = { fields: { plants: { css: '.plant', all: true, fields: { link: 'h3 a::attr(href)' } } } };
  expect(mend(recipe, listing(), redesigned()).recipe.extract(redesigned())).toEqual(
    compile(recipe).extract(listing()),
  );
});

test.each([
  [
    'fields:\r\n  v:\r\n    - .old # first\r\n    - .older\r\n',
    'fields:\r\n  v:\r\n    - .cost\r\n    - .old # first\r\n    - .older\r\n',
  ],
  ['fields:\n\tv: [.old]', 'fields:\n\tv: [.cost, .old]'],
  [
    'fields:\n  v:\n    xpath: //p[@class="old"] # why\n    required: true\n',
    `fields:\n  v:\n    any: [.cost, { xpath: '//p[@class="old"]' }] # why\n    required: true\n`,
  ],
  ['{"fields": {"v": ".old"}}', '{"fields": {"v": [".cost", ".old"]}}'],
])('edits %j in place', (recipe, edited) => {
  const page = (name) => `<h1>Fern</h1><p class="${name}">£4.50</p><p>Likes shade</p>`;
  expect(mend(recipe, page('old'), page('cost')).text).toBe(edited);
});

test('a selector that now reads a neighbour is a break, and is repaired', () => {
  const recipe = { fields: { origin: 'tr:nth-child(1) td' } };
  const before = facts([
    ['Origin', 'Peru'],
    ['Light', 'Shade'],
    ['Soil', 'Damp'],
  ]);
  const after = facts([
    ['Light', 'Sun'],
    ['Soil', 'Dry'],
    ['Origin', 'Chile'],
  ]);
  expect(verdict(recipe, before, after).breaks).toMatchObject([{ field: 'origin', kind: 'moved' }]);
  expect(mend(recipe, before, after).recipe.extract(after)).toEqual([{ origin: 'Chile' }]);
});

test('tells new data from a broken layout', () => {
  const kinds = (after, recipe = RECIPE) =>
    verdict(recipe, listing(), after).breaks.map(({ field, kind }) => `${field} ${kind}`);
  expect(verdict(RECIPE, listing(), listing().replace('Open', 'Shut')).verdict).toBe('unchanged');
  expect(verdict(RECIPE, listing(), listing(OTHER_PLANTS)).verdict).toBe('data changed');
  expect(kinds(redesigned())).toEqual(['each count']);
  expect(kinds(listing().replaceAll('"price"', '"cost"'))).toEqual(['price fill']);
  expect(kinds(listing().replaceAll('"price"', '"cost"'), RECIPE.replace('as: number', 'default: none'))).toEqual([
    'price fill',
  ]);
  expect(kinds(listing().replace(/£[\d.]+/g, 'Add to basket'))).toEqual(['price type']);
});

test('a diff pairs records by their content', () => {
  const [fern, moss, ivy, lily] = recordsOf(PLANTS);
  expect(diffRecords([fern, moss, ivy], [lily, fern, { ...ivy, price: 1 }])).toMatchObject([
    { change: 'removed', record: moss },
    { change: 'added', index: 0 },
    { change: 'changed', index: 2, fields: [{ field: 'price', before: 3.1, after: 1 }] },
  ]);
  expect(diffRecords([fern, moss], [moss, fern]).map(({ change }) => change)).toEqual(['moved', 'moved']);
});

const SAYINGS = ['Water ferns at dawn', 'Keep moss out of the sun', 'Cut ivy back in spring', 'Feed lilies monthly'];

test('trims a list of what only a generated class sets apart', () => {
  const page = (body, intro, wrap) =>
    `<p>Shop news</p>${wrap(`<div class="${body}"><p class="${intro}">Some hints for the year</p>${SAYINGS.map((text) => `<p>${text}</p>`).join('')}</div><div><p>Open daily</p></div>`)}`;
  const after = page('css-1x9k2z', 'css-7fp1vb', (html) => `<div>${html}</div>`);
  const recipe = { each: '.story p:not(.intro)', fields: { text: '.' } };
  expect(mend(recipe, page('story', 'intro', String), after).recipe.extract(after)).toEqual(
    SAYINGS.map((text) => ({ text })),
  );
});

test('mends a field that is wrapped in some records, and leaves it empty where it was', () => {
  const menu = (wrap) =>
    `<ul>${[...SAYINGS, ...PLANTS.map(([name]) => name)]
      .map((text, index) => {
        const link =
          index === 2
            ? ''
            : index === 5
              ? wrap(`<a class="hot" href="/${index}">${text}</a>`)
              : `<a href="/${index}">${text}</a>`;
        return `<li>${link}<div><a href="/more">More on topic ${index}</a> <a href="/all">All</a></div></li>`;
      })
      .join('')}</ul>`;
  const recipe = { each: 'li', fields: { text: '> a' } };
  const [before, after] = [menu(String), menu((link) => `<span class="badge">${link}</span>`)];
  expect(verdict(recipe, before, after).verdict).toBe('layout broke');
  expect(mend(recipe, before, after).recipe.extract(after)).toEqual(compile(recipe).extract(before));
});

test('finds the one field that records have left, and does not give it to the other', () => {
  const news = (item) => `<h1>Hints</h1><ul>${SAYINGS.map(item).join('')}</ul><footer>Open daily</footer>`;
  const before = news(
    (text, index) =>
      `<li class="hint"><span class="age">${index + 2} d</span><a class="title" href="/h/${index}">${text}</a></li>`,
  );
  const after = news(
    (_, index) =>
      `<li class="tip"><a class="go" href="/h/${index + 9}">${SAYINGS[index].split(' ').reverse().join(' ')}</a></li>`,
  );
  const { recipe } = mend({ each: '.hint', fields: { age: '.age', title: '.title' } }, before, after);
  expect(recipe.extract(after, { onWarning() {} })[0]).toEqual({ age: null, title: 'dawn at ferns Water' });
});

test('finds records that have shrunk to one value', () => {
  const news = (item) => `<h1>Hints</h1><ul>${SAYINGS.map(item).join('')}</ul><footer>Open daily</footer>`;
  const before = news(
    (text, at) =>
      `<li class="hint"><h3><a class="title" href="/h/${at}">${PLANTS[at][0]}</a></h3><p>${text}, and do so all through the growing season.</p></li>`,
  );
  const names = ['Snake plant', 'Jade tree', 'English ivy', 'Peace lily'];
  const after = news((_, at) => `<li class="x1"><h3><a class="title" href="/h/${at}">${names[at]}</a></h3></li>`);
  const { recipe } = mend({ each: '.hint', fields: { title: '.title', text: 'p' } }, before, after);
  expect(recipe.extract(after, { onWarning() {} })).toEqual(names.map((title) => ({ title, text: null })));
});

test('keeps a record that is left alone in its box', () => {
  const card = (name) => (plant) => `<div class="${name}"><h3>${plant[0]}</h3><b>${plant[1]}</b></div>`;
  const page = (name, boxes) =>
    `<h1>Plants</h1>${boxes.map((plants) => `<div class="${name}-row">${plants.map(card(name)).join('')}</div>`).join('')}`;
  const [one, two, three, four] = PLANTS;
  const rest = [[three, four], OTHER_PLANTS];
  const after = page('tile', [[['Bird of paradise', '£22.00']], ...rest]);
  const recipe = { each: '.card', fields: { name: 'h3' } };
  const records = mend(recipe, page('card', [[one, two], ...rest]), after).recipe.extract(after);
  expect(records.map(({ name }) => name)).toEqual(['Bird of paradise', ...rest.flat().map(([name]) => name)]);
});

test('gives a comment its own text where its replies now come first', () => {
  const thread = (comment) => {
    const [first, reply, second, third] = SAYINGS.map((text, at) => comment.bind(null, text, PLANTS[at][0]));
    return `<h1>Hints</h1><ol>${first(`<ol>${reply('')}</ol>`)}${second('')}${third('')}</ol>`;
  };
  const before = thread(
    (text, name, replies) =>
      `<li class="comment"><article><b>${name}</b><p class="text">${text}</p></article>${replies}</li>`,
  );
  const after = thread(
    (text, name, replies) =>
      `<li class="post">${replies}<article><b>${name}</b><p class="words">${text}</p></article></li>`,
  );
  const { recipe } = mend({ each: '.comment', fields: { text: '.text' } }, before, after);
  expect(recipe.extract(after)).toEqual(SAYINGS.map((text) => ({ text })));
});

test('does not take the link in the old place where a neighbour has the old address', () => {
  const links = (items) =>
    `<h1>Shop</h1><nav><h2>Services:</h2>${items.map(([name, path, text]) => `<a class="${name}" href="/${path}" title="${path}">${text}</a>`).join('')}</nav>`;
  const before = links(['Podcast', 'Letters', 'Mobile'].map((text) => [text.toLowerCase(), text, text]));
  const after = links([
    ['k1', 'Letters', 'By post'],
    ['k2', 'Mobile', 'Our app'],
    ['k3', 'Podcast', 'Listen'],
  ]);
  expect(mend({ fields: { app: '.mobile' } }, before, after).fields).toMatchObject([{ selector: null }]);
});

test.each(['p div', 'p div section'])(
  'pieces no selector together from the siblings of single records: %s',
  (names) => {
    const now = names.split(' ');
    const page = (tags) =>
      `<h1>Hints</h1>${tags.map((tag, at) => `<h2>${PLANTS[at][0]}</h2><${tag}>${SAYINGS[at]}</${tag}>`).join('')}`;
    const { fields } = mend({ each: 'h2', fields: { text: '+ p' } }, page(now.map(() => 'p')), page(now));
    expect(fields).toMatchObject([{ field: 'text', selector: null }]);
  },
);

test.each([
  ['offer-unitPrice', 'offer-postageCost', 'offer-boxPrice'],
  ['Offer__Price', 'Offer__Postage', 'Offer__Saving'],
  ['offer-price1', 'offer-price2', 'offer-price3'],
])('does not take the end of the class %s for a hash', (price, postage, other) => {
  const page = (box, values) =>
    `<h1>Fern</h1><div class="${box}">${values.map(([name, value]) => `<span class="${name}">£${value}</span>`).join('')}</div><p>Likes shade</p>`;
  const before = page('offer', Object.entries({ [price]: '4.50', [postage]: '1.20', [other]: '9.10' }));
  const after = page('buy', Object.entries({ [postage]: '1.30', [other]: '9.70', [price]: '4.80' }));
  const { recipe } = mend({ fields: { price: `.offer .${price}` } }, before, after);
  expect(recipe.extract(after, { onWarning() {} })).toEqual([{ price: '£4.80' }]);
});

test('leaves out adverts of two sorts with one rule', () => {
  const item = (classes, name, text, mark = '') => `<li class="${classes}"><h3>${name}</h3><p>${text}</p>${mark}</li>`;
  const items = (name) => SAYINGS.map((text, at) => item(name, PLANTS[at][0], text));
  const mixed = items('card')
    .toSpliced(3, 0, item('card', 'Cheap loans', 'Borrow money today', '<span class="flag">Sponsored</span>'))
    .toSpliced(1, 0, item('card advert', 'Fast cars', 'Drive one home today'));
  const [before, after] = [items('hint'), mixed].map((list) => `<h1>Hints</h1><ul>${list.join('')}</ul>`);
  const { recipe } = mend({ each: '.hint', fields: { name: 'h3' } }, before, after);
  expect(recipe.extract(after)).toEqual(PLANTS.slice(0, SAYINGS.length).map(([name]) => ({ name })));
});

test('finds a value that went into an attribute behind the replies of its comment', () => {
  const thread = (comment) => {
    const [first, reply, second, third] = SAYINGS.map((text, at) =>
      comment.bind(null, text, `Reader ${PLANTS[at][0]}`),
    );
    return `<h1>Hints</h1><ol>${first(`<ol>${reply('')}</ol>`)}${second(`<ol>${third('')}</ol>`)}</ol>`;
  };
  const before = thread((text, name, replies) => `<li class="c"><b>${name}</b><p>${text}</p>${replies}</li>`);
  const after = thread((text, name, replies) => `<li class="c">${replies}<p data-by="${name}">${text}</p></li>`);
  const recipe = { each: '.c', fields: { by: 'b' } };
  expect(mend(recipe, before, after).recipe.extract(after)).toEqual(compile(recipe).extract(before));
});

test('a new advert is no break, and a list of nothing but marked items is still found', () => {
  const page = (name, mark, more = '') =>
    `<h1>Hints</h1><ul>${SAYINGS.map((text, at) => `<li class="${name}"><h3>${mark ? OTHER_PLANTS[at % 2][0] + at : PLANTS[at][0]}</h3><p>${mark ? text.split(' ').reverse().join('e ') : text}</p>${mark}</li>`).join('')}${more}</ul>`;
  const recipe = { each: '.hint', fields: { name: 'h3' } };
  const advert = '<li class="hint"><h3>Cheap loans</h3><p>Borrow money today</p><i>Sponsored</i></li>';
  expect(mend(recipe, page('hint', ''), page('hint', '', advert)).fields).toEqual([]);
  const after = page('card', '<a rel="sponsored" href="/buy">Buy</a>');
  expect(mend(recipe, page('hint', ''), after).recipe.extract(after)).toHaveLength(SAYINGS.length);
});
