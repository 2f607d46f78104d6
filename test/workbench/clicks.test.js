import { expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { RecipeText } from '../../src/workbench/engine/recipe-text.ts';
import { openWorkbench } from './support.js';

const card = (name, price, kind = 'item') =>
  `<div class="${kind}"><h2><a href="/${name}">${name}</a></h2>${price}</div>`;
const SHOP = `<html lang=en><base href="http://shop.test/"><h1>Tools</h1><main>
  ${card('Rake', '<b class=price>$5</b>')}${card('Advert', '<b class=price>$1</b>', 'item sponsored')}
  ${card('Hoe', '<b class=price>$7</b> <i class=tag>new</i> <i class=tag>light</i>')}${card('Fork', '<em class=sale>$3</em>')}
  ${card('Promo', '<b class=price>$2</b>', 'item sponsored')}${card('Saw', '<b class=price>$9</b>')}
  </main><aside><section class=pick><h2><a href=/Axe>Axe</a></h2><b class=price>$20</b></section></aside>
  <ul class=menu><li>Home<li>Help<li>About</ul><a class=more href="?p=2">More tools</a>`;

/** Clicks elements by selector, and keeps the recipe and the selected field as the page does. */
async function clicking(html, text = '') {
  const { call, upload } = await openWorkbench();
  const { id: page } = await upload(html);
  const state = { text };
  const apply = (edit) => Object.assign(state, { field: undefined }, edit);
  return {
    async click(selector, intent) {
      const [node] = (await call('query', { selector, page })).nodes;
      return apply(await call('click', { ...state, page, node, intent }));
    },
    change: async (field, change) => apply(await call('changeField', { text: state.text, field, change })),
    records: () => compile(state.text).extract(html),
    column: (name) =>
      compile(state.text)
        .extract(html)
        .map((record) => record[name]),
  };
}

test('clicks find the records, then include and exclude', async () => {
  const { click, column } = await clicking(SHOP);
  await click('[href="/Hoe"]');
  expect(column('title')).toEqual(['Rake', 'Advert', 'Hoe', 'Fork', 'Promo', 'Saw']);
  await click('[href="/Advert"]');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork', 'Saw']);
  await click('[href="/Saw"]');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork']);
  await click('[href="/Axe"]', 'include');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork', 'Axe']);
  await click('.price');
  expect(column('price')).toEqual([5, 7, null, 20]);
  await click('.sale', 'include');
  expect(column('price')).toEqual([5, 7, 3, 20]);
});

test('a row is left out where only its place in one of several lists sets it apart', async () => {
  const { click, records } = await clicking(
    '<ul id=x><li>a<li>b<li>c</ul><ul id=y><li>d<li>e<li>f</ul>',
    'each: li\nfields: { v: . }',
  );
  await click('#y li + li');
  await click('#y li + li');
  expect(records().map(({ v }) => v)).toEqual([...'abcdf']);
});

test('a click can add a link, a list, and a value from outside the records', async () => {
  const { click, records } = await clicking(SHOP, 'each: main > div\nfields:\n  name: h2\n');
  expect(await click('[href="/Hoe"]')).toMatchObject({ field: 'name', offers: [{ intent: 'link' }] });
  await click('[href="/Hoe"]', 'link');
  await click('.tag');
  await click('.tag + .tag', 'include');
  await click('h1');
  expect(records()[2]).toEqual({ name: 'Hoe', url: 'http://shop.test/Hoe', tag: ['new', 'light'], title: 'Tools' });
});

test('a click in another list asks first, and page fields survive the step to rows', async () => {
  const { click, records } = await clicking(SHOP);
  await click('h1');
  expect(records()).toEqual([{ title: 'Tools' }]);
  const { text } = await click('.price', 'list');
  expect(records()[2]).toEqual({ title: 'Tools', price: 7 });
  expect((await click('li')).text).toBe(text);
  await click('li', 'list');
  expect(records().map(Object.values)).toEqual([['Home'], ['Help'], ['About']]);
});

test('any link can be made the next link, beside those that the recipe follows', async () => {
  const { click } = await clicking(SHOP, 'fields: { a: h1 }\ncrawl:\n  follow:\n  - h2 a # details\n');
  expect((await click('.more', 'next')).text).toMatch(
    /^fields: { a: h1 }\ncrawl:\n {2}follow:\n {2}- h2 a # details\n {2}- .*\.more.*\n$/,
  );
});

test('a field is renamed, typed and removed with the comments left alone', async () => {
  const { change } = await clicking(
    SHOP,
    '# top\neach: .item   # cards\nfields:\n    # money\n    a:   b  # why\n    c: h2\n',
  );
  await change('a', { rename: 'unit price' });
  await change('unit price', { type: 'number' });
  await expect(change('c', { rename: 'unit price' })).rejects.toThrow('already');
  expect((await change('c', { remove: true })).text).toBe(
    '# top\neach: .item   # cards\nfields:\n    # money\n    unit price:   { css: b, as: number }  # why\n',
  );
});

test('a cursor script or a broken recipe is never overwritten by a click', async () => {
  await expect((await clicking(SHOP, 'search <h1>')).click('h1')).rejects.toThrow('only YAML and JSON');
  await expect((await clicking(SHOP, 'fields: [')).click('h1')).rejects.toThrow('mend the mistake');
});

test.each([
  ['', "fields:\n  b: '#x'\n"],
  ['# note', "# note\nfields:\n  b: '#x'\n"],
  ['fields: # none yet', "fields: # none yet\n  b: '#x'\n".trimEnd()],
  ['fields:\n\ta: p # one\n\n# end\n', "fields:\n\ta: p # one\n\tb: '#x'\n\n# end\n"],
  [
    'fields:\n  a:\n    script: |\n      1\n      + 2\nlocale: de',
    "fields:\n  a:\n    script: |\n      1\n      + 2\n  b: '#x'\nlocale: de",
  ],
  ['crawl:\n    follow: a\n', "fields:\n    b: '#x'\ncrawl:\n    follow: a\n"],
  ['fields: { a: p, } # flow', "fields: { a: p, b: '#x', } # flow"],
  ['{}', '{"fields": { "b": "#x" }}'],
  ['{\n  "fields": {\n    "a": "p"\n  }\n}', '{\n  "fields": {\n    "a": "p",\n    "b": "#x"\n  }\n}'],
])('a field is added to %j in its style', (before, after) => {
  const edited = RecipeText.read(before).set(['fields', 'b'], '#x');
  expect(edited.text).toBe(after);
  expect(edited.remove(['fields', 'b']).fields).toEqual(RecipeText.read(before).fields);
});
