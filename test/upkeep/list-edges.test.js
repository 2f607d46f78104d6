// Lists that a redesign doubles, splits or puts beside others, and selectors that match something else than they did.
import { describe, expect, test } from 'vitest';
import { comparePages, compile, parse, repair } from '../../dist/index.js';
import { listing, PLANTS } from './shop.js';

const ITEMS = [
  ['200 g', 'plain flour'],
  ['2 tsp', 'baking powder'],
  ['50 g', 'caster sugar'],
  ['300 ml', 'whole milk'],
  ['3 large', 'brown eggs'],
  ['25 g', 'melted butter'],
];
const TEXTS = ITEMS.map((parts) => parts.join(' '));
const STEPS = ['Sift the flour into a wide bowl.', 'Beat in the eggs and the milk.', 'Fry in butter until golden.'];
const each = (items, write) => items.map(write).join('');
const ul = (texts) => `<ul>${each(texts, (text) => `<li>${text}</li>`)}</ul>`;
const page = (main) => `<header><a href="/">Cooks</a></header><main><h1>Pancakes</h1>${main}</main>`;
const BEFORE = page(
  `<div class="needs">${ul(TEXTS)}</div><div class="method">${each(STEPS, (step) => `<p>${step}</p>`)}</div>`,
);
const LIST = { fields: { items: { css: '.needs li', all: true } } };

function repaired(recipe, before, after) {
  const result = repair(compile(recipe), { before: parse(before), after: parse(after) });
  return { ...result, records: result.recipe.extract(after, { onWarning() {} }) };
}
const itemsOn = (main, before = BEFORE) => repaired(LIST, before, page(main)).records[0].items;
const box = (name, texts) => `<section class="${name}">${ul(texts)}</section>`;

describe('a list that the page holds twice', () => {
  test('is read once', () => expect(itemsOn(box('wide', TEXTS) + box('narrow', TEXTS))).toEqual(TEXTS));

  test('is read once though its data has changed', () => {
    const other = ['1 kg ripe plums', '400 g jam sugar', '2 tbsp lemon juice', '1 tsp ground ginger'];
    expect(itemsOn(box('wide', other) + box('narrow', other))).toEqual(other);
  });

  test('is read once where the copy has other units', () => {
    const cups = ITEMS.map(([, name], at) => `${at + 1} oz ${name}`);
    expect(itemsOn(box('metric', TEXTS) + box('imperial', cups))).toEqual(TEXTS);
  });

  test('is read without the items that the steps repeat', () => {
    const steps = each(
      STEPS,
      (step, at) => `<div class="step"><p>${step}</p>${ul(TEXTS.slice(2 * at, 2 * at + 2))}</div>`,
    );
    expect(itemsOn(steps + box('all', TEXTS))).toEqual(TEXTS);
  });

  test('is left alone if the selector reads one copy', () => {
    expect(repaired(LIST, BEFORE, page(box('needs', TEXTS) + box('narrow', TEXTS))).fields).toEqual([]);
  });

  test('is repaired if the selector now reads both', () => {
    expect(itemsOn(box('needs wide', TEXTS) + box('needs narrow', TEXTS))).toEqual(TEXTS);
  });
});

test('an item that two groups have is kept in both', () => {
  const topping = ['50 g caster sugar', '1 ripe banana'];
  expect(itemsOn(box('group', TEXTS) + box('group', topping))).toEqual([...TEXTS, ...topping]);
});

test.each([
  ['the old steps', box('part', STEPS)],
  [
    'new steps',
    box(
      'part',
      STEPS.map((step) => `Now, with care and a steady hand: ${step.toLowerCase()} Then rest.`),
    ),
  ],
  ['tools', box('tools', ['1 large bowl', '1 balloon whisk', '1 flat pan'])],
])('a list does not take in %s', (_, neighbours) => {
  expect(itemsOn(`<div>${box('part', TEXTS)}</div><div>${neighbours}</div>`)).toEqual(TEXTS);
});

test('a list ends at a new heading', () => {
  const rows = (texts) => each(texts, (text) => `<div class="row">${text}</div>`);
  const after = page(`<section>${rows(TEXTS)}<h3>Useful tools</h3>${rows(['1 large bowl', '1 flat pan'])}</section>`);
  expect(repaired(LIST, BEFORE, after).records).toEqual([{ items: TEXTS }]);
});

describe.each([
  ['the same', TEXTS],
  ['worded anew', TEXTS.map((text, at) => (at % 3 === 0 ? text : `${text.replace('tsp', 'teaspoons')}, cold`))],
  ['one more', TEXTS.toSpliced(2, 0, 'Salt to taste')],
])('with items that are %s, a list leaves out', (_, texts) => {
  const items = (some) => each(some, (text) => `<li class="item">${text}</li>`);
  const around = (row) =>
    `<ul>${row('For the batter')}${items(texts.slice(0, 3))}${row('To fry')}${items(texts.slice(3))}</ul>`;
  const section = (heading, some) => `<section class="box"><h3>${heading}</h3><ul>${items(some)}</ul></section>`;

  test.each(
    Object.entries({
      'subheadings with a class': around((text) => `<li class="item group-name">${text}</li>`),
      'subheadings in bold': around((text) => `<li class="item"><strong>${text}</strong></li>`),
      'a button': `<ul>${items(texts)}<li class="item"><button>Add all 6 to my list</button></li></ul>`,
      'an advert': `<ul>${items(texts.slice(0, 2))}<li class="ad-slot">Advertisement</li>${items(texts.slice(2))}</ul>`,
      'lists in the same markup': `${section('Tools', ['1 large bowl', '1 flat pan'])}${section('You need', texts)}${section('Nutrition', ['12 g fat', '6 g protein'])}`,
    }),
  )('%s', (_, main) => expect(itemsOn(main)).toEqual(texts));
});

describe('items in two parts', () => {
  test('are read whole', () => {
    const rows = each(ITEMS, ([amount, name]) => `<div class="row"><b>${amount}</b> <span>${name}</span></div>`);
    expect(itemsOn(`<section>${rows}</section>`)).toEqual(TEXTS);
  });

  test('get no selector where nothing holds both', () => {
    const cells = each(ITEMS, ([amount, name]) => `<li>${amount}</li><li>${name}</li>`);
    expect(repaired(LIST, BEFORE, page(`<ul class="grid">${cells}</ul>`)).fields).toMatchObject([{ selector: null }]);
  });
});

test('a title that still works is left alone, though its old text is now elsewhere', () => {
  const after = BEFORE.replace(
    '<h1>Pancakes</h1>',
    '<h2 class="crumb">Pancakes</h2><div class="top"><h1>Easy pancakes</h1></div>',
  );
  expect(repaired({ fields: { title: 'h1' } }, BEFORE, after).fields).toEqual([]);
});

describe('a price that is now the list price', () => {
  const product = (prices) => page(`<div class="buy">${prices}</div><p>Likes shade and damp soil</p>`);
  const before = product('<span class="price">£4.50</span>');
  const recipe = { fields: { price: { css: '.price', as: 'number' } } };

  test.each([
    '<del><span class="price">£4.50</span></del> <span class="now">£3.90</span>',
    '<span class="price price--old">£5.50</span> <span class="price">£3.90</span>',
    '<span class="price" style="text-decoration: line-through">£4.50</span> <b>£3.90</b>',
    '<p>List price: <span class="price">£4.50</span></p><p>Our price: <span class="deal">£3.90</span></p>',
    '<p><b>RRP</b> <span class="price">£4.50</span></p><p><span class="deal">£3.90</span></p>',
  ])('is noticed and repaired in %s', (prices) => {
    const versions = { before: parse(before), after: parse(product(prices)) };
    expect(comparePages(compile(recipe), versions).breaks).toMatchObject([{ field: 'price', kind: 'moved' }]);
    expect(repaired(recipe, before, product(prices)).records).toEqual([{ price: 3.9 }]);
  });

  test('is repaired where only some records are on sale', () => {
    const after = listing().replace(
      '<p class="price">£2.00</p>',
      '<p class="price was">£2.00</p><p class="price">£1.50</p>',
    );
    const { records } = repaired({ each: '.plant', fields: { price: '.price' } }, listing(), after);
    expect(records).toEqual(PLANTS.map(([, price]) => ({ price: price.replace('2.00', '1.50') })));
  });

  test('is not seen in a text that only starts with "was"', () => {
    const [old, now] = ['on 4 May at 9:30', 'was 5 May at 8:15'].map((text) => product(`<i>${text}</i>`));
    expect(repaired({ fields: { posted: 'i' } }, old, now).fields).toEqual([]);
  });

  test.each(['font-bold price', 'price product-list__price'])('is not seen in the class "%s"', (names) => {
    expect(repaired(recipe, before, product(`<span class="${names}">£3.90</span>`)).fields).toEqual([]);
  });
});

test('records that are built anew are found by their values', () => {
  const names = ['Boston fern', 'Sheet moss', 'English ivy', 'Peace lily', 'Snake plant'];
  const before = page(`<ul>${each(names, (name) => `<li class="plant"><a href="/p">${name}</a></li>`)}</ul>`);
  const tile = (
    name,
    at,
  ) => `<article class="tile"><figure><img src="/${at}.jpg"><figcaption>Photo ${at} by our grower</figcaption></figure>
    <div><h2>${name}</h2><p>Number ${at} of our range likes a bright room, and some water once a week.</p>
    <ul><li>Pot of ${at + 9} cm<li>Height ${at + 30} cm</ul><button>Add to basket</button></div></article>`;
  const now = [...names.slice(1), 'Rubber tree'];
  const { records } = repaired(
    { each: '.plant', fields: { name: 'a' } },
    before,
    `<body><section>${each(now, tile)}</section>`,
  );
  expect(records).toEqual(now.map((name) => ({ name })));
});
