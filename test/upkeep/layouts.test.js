// Lists that are built anew: columns that look alike, records that span siblings, and values that gain company.
import { describe, expect, test } from 'vitest';
import { LAYOUTS, pageOf, productsOf, shopOutcomes, without } from '../../bench/support/shop-layouts.js';
import { comparePages, compile, parse, repair } from '../../dist/index.js';

const [SAME, OTHERS] = [productsOf(0), productsOf(1)];
const outcomes = (...redesign) =>
  Object.fromEntries(shopOutcomes(...redesign).map(({ name, outcome }) => [name, outcome]));
const each = (items, write) => items.map(write).join('');
const page = (main) =>
  parse(`<!doctype html><header><a href="/">Leafy</a></header><main><h1>Plants</h1>${main}</main>`);

function repaired(recipe, before, after) {
  const result = repair(compile(recipe), { before: page(before), after: page(after) });
  return { ...result, records: result.recipe.extract(page(after), { onWarning() {} }) };
}

describe('two columns of numbers that change places', () => {
  test.each([
    ['table', 'table with reworded headers'],
    ['table with reworded headers', 'table'],
    ['table', 'utility classes'],
    ['cards', 'table in another order'],
  ])('are told apart by their names, from %s to %s', (from, to) => {
    expect(outcomes(from, to, OTHERS)).toMatchObject({ stock: 'restored', reviews: 'restored' });
  });
});

describe('records that span siblings', () => {
  const [RUNS, REVERSED] = ['runs of siblings', 'details before each title'];

  test.each([
    ['the same', SAME],
    ['other', OTHERS],
  ])('do not get the values of the next one, with %s products', (_, products) => {
    expect(outcomes(RUNS, REVERSED, products).price).toBe('left');
  });

  test('break if their details move before their titles', () => {
    const recipe = compile({ each: 'dt', fields: { name: '.', price: '+ dd' } });
    const before = page(`<dl>${each(SAME, ({ name, price }) => `<dt>${name}</dt><dd>${price}</dd>`)}</dl>`);
    const after = page(`<dl>${each(OTHERS, ({ name, price }) => `<dd>${price}</dd><dt>${name}</dt>`)}</dl>`);
    expect(comparePages(recipe, { before, after }).breaks).toMatchObject([{ field: 'price', kind: 'moved' }]);
  });

  test('do not break if only the last one has no details', () => {
    const recipe = compile({ each: 'dt', fields: { name: '.', price: '+ dd' } });
    const terms = each(SAME, ({ name, price }) => `<dt>${name}</dt><dd>${price}</dd>`);
    const [before, after] = [page(`<dl>${terms}</dl>`), page(`<dl>${terms}<dt>Olive</dt></dl>`)];
    expect(comparePages(recipe, { before, after }).verdict).toBe('data changed');
  });

  test('are not split into a record for each sibling', () => {
    const before = parse(pageOf('table', SAME));
    const { fields } = repair(compile(LAYOUTS.table.recipe), { before, after: parse(pageOf(RUNS, OTHERS)) });
    expect(fields).toMatchObject([{ field: 'each', selector: null, doubt: expect.stringMatching(/parts of records/) }]);
  });
});

test('a number is read without the words that have joined it', () => {
  expect(outcomes('table', 'merged fields', SAME)).toMatchObject({ stock: 'restored', reviews: 'restored' });
});

test('a value is read without another that now shares its line', () => {
  expect(outcomes('table', 'merged fields', SAME).grower).toBe('restored');
  expect(outcomes('table in another order', 'merged fields', SAME).price).toBe('restored');
});

test('a removed column is not replaced with a button that every record has', () => {
  expect(outcomes('table in another order', 'utility classes', without('grower')).grower).toBe('gone');
});

test('a carousel in the classes of the list is left out', () => {
  expect(outcomes('cards', 'cards below a carousel of others', without('stock')).name).toBe('restored');
});

test('a comment keeps its own text where its replies come first, at any depth of wrappers', () => {
  const thread = (write) => each([0, 2, 4, 6], (at) => write(SAME[at], at % 4 ? '' : write(SAME[at + 1], '')));
  const before = thread(
    ({ name, grower }, replies) => `<div class="comment"><b>${grower}</b><p>On ${name}</p>${replies}</div>`,
  );
  const after = thread(
    ({ name, grower }, replies) =>
      `<article class="post">${replies}${replies ? '<div>' : ''}<cite>${grower}</cite><q>On ${name}</q>${replies ? '</div>' : ''}</article>`,
  );
  const { records } = repaired({ each: '.comment', fields: { by: 'b', text: 'p' } }, before, after);
  expect(records).toEqual(
    SAME.filter((_, at) => at % 4 !== 3).map(({ name, grower }) => ({ by: grower, text: `On ${name}` })),
  );
});
