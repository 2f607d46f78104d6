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
async function clicking(html, text = '', name = undefined) {
  const { call, upload } = await openWorkbench();
  const { id: page } = await upload(html, name);
  const state = { text };
  const apply = (edit) => Object.assign(state, { field: undefined }, edit);
  return {
    async click(selector, intent, text = state.text) {
      const [node] = (await call('query', { selector, page })).nodes;
      return apply(await call('click', { ...state, text, page, node, intent }));
    },
    async clickInTree(value) {
      const { nodes } = await call('view', { page });
      const [, span] = nodes.find(([, , text]) => text === value);
      return apply(await call('click', { ...state, page, node: nodes.find(([id]) => id === span)[1] }));
    },
    tried: async (selector) => apply(await call('addTried', { text: state.text, page, selector })),
    preview: () => call('preview', { text: state.text, page }),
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
  const { text } = await click('[href="/Advert"]');
  expect(await click('[href="/Advert"]')).toMatchObject({ text, field: 'title' });
  await click('[href="/Advert"]', 'exclude-record');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork', 'Saw']);
  await click('[href="/Saw"]', 'exclude-record');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork']);
  await click('[href="/Axe"]', 'include');
  expect(column('title')).toEqual(['Rake', 'Hoe', 'Fork', 'Axe']);
  await click('.price');
  expect(column('price')).toEqual([5, 7, null, 20]);
  await click('.sale');
  expect(column('price')).toEqual([5, 7, 3, 20]);
});

test('a row is left out where only its place in one of several lists sets it apart', async () => {
  const { click, records } = await clicking(
    '<ul id=x><li>a<li>b<li>c</ul><ul id=y><li>d<li>e<li>f</ul>',
    'each: li\nfields: { v: . }',
  );
  await click('#y li + li');
  await click('#y li + li', 'exclude-record');
  expect(records().map(({ v }) => v)).toEqual([...'abcdf']);
});

test('leaving out a row by its place comes with a caution', async () => {
  const { click } = await clicking('<ul><li>a<li>b<li>a<li>b</ul>', 'each: li\nfields: { v: . }');
  await click('li + li');
  expect((await click('li + li', 'exclude-record')).message).toContain('Only its place sets it apart');
});

test('a click can add a link, a list, and a value from outside the records', async () => {
  const { click, records } = await clicking(SHOP, 'each: main > div\nfields:\n  name: h2\n');
  expect(await click('[href="/Hoe"]')).toMatchObject({
    field: 'name',
    offers: expect.arrayContaining([expect.objectContaining({ intent: 'link' })]),
  });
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

test("a second kind of title teaches its column, and a click on an advert's badge offers to leave out its row", async () => {
  const tile = (name) => `<li><a class=hit href=/${name}></a><span class=name>${name}</span><p>In stock`;
  const advert = '<li><b>Ad</b> <a class=name href=/ad>Win</a><p>In stock';
  const { click, column } = await clicking(
    `<ul>${tile('Ash')}${advert}${['Elm', 'Oak', 'Yew'].map(tile).join('')}</ul>`,
    'each: li\nfields: { name: span.name }',
  );
  const { text } = await click('a.name');
  expect(column('name')).toEqual(['Ash', 'Win', 'Elm', 'Oak', 'Yew']);
  expect((await click('b')).offers).toContainEqual(expect.objectContaining({ intent: 'exclude-record' }));
  await click('b', 'exclude-record', text);
  expect(column('name')).toEqual(['Ash', 'Elm', 'Oak', 'Yew']);
});

test("the first click offers a card's stretched link, and not to page by it", async () => {
  const tile = (name) => `<li><a href=/${name}></a><h3>${name}</h3><p>In stock</p><a href=/help>Help</a>`;
  const { click } = await clicking(
    `<base href="http://shop.test/"><ul>${['Ash', 'Elm', 'Oak'].map(tile).join('')}</ul>`,
  );
  expect((await click('h3')).offers.map(({ intent }) => intent)).toEqual(['link', 'detail', 'single']);
});

test('a first click on the one title that has a label before it takes all titles', async () => {
  const thread = (number) =>
    `<li class=thread><h3>${['Sticky:', 'Poll:'][number - 1]?.replace(/.+/, '<span class=prefix>$&</span> ') ?? ''}<a class=title href=/t/${number}>A question about plant ${number}</a></h3><p>Started by member ${number}`;
  const { click, records } = await clicking(`<ol>${[1, 2, 3, 4, 5, 6].map(thread).join('')}</ol>`);
  await click('li + li .prefix + a');
  expect(records()).toEqual([1, 2, 3, 4, 5, 6].map((number) => ({ title: `A question about plant ${number}` })));
});

test.each(['', 'class=value'])('a first click in a table of facts takes that fact alone (%s)', async (mark) => {
  const facts = Object.entries({ SKU: 'L-700', Colour: 'Green', Bulb: 'E27', Cable: 'Two metres' });
  const { click, records } = await clicking(
    `<h1>Lamp</h1><table>${facts.map(([label, value]) => `<tr><th>${label}<td ${mark}>${value}`).join('')}</table>`,
  );
  await click('td');
  expect(records()).toEqual([{ sku: 'L-700' }]);
});

test('a clicked price is right on a later page that has the first reduced one', async () => {
  const { click } = await clicking(SHOP, 'each: main > div\nfields:\n');
  const { text } = await click('.price');
  const reduced = card('Rake', '<s><b class=price>$8</b></s> <b class=price>$6</b>');
  expect(compile(text).extract(`<main>${reduced}`)).toEqual([{ price: 6 }]);
});

test('a next link is known though the head spells its address otherwise', async () => {
  const { click } = await clicking(
    `<link rel=next href="/tools?p=2">${SHOP}<a class=pager-next href="/go?s=1&p=2">▶</a>`,
  );
  expect((await click('.pager-next')).message).toContain('Paging is set up');
});

test('a tried JSONPath gives the values that it showed, or is refused', async () => {
  const json = JSON.stringify({
    items: [
      { id: 1, tags: ['a', 'b'] },
      { id: 2, tags: [] },
    ],
    others: [{ id: 3 }],
  });
  const { tried, records } = await clicking(json, '', 'reply.json');
  await tried('$.items[*].id');
  expect((await tried('$.items[*].tags[*]')).message).toContain('1 of 2 rows');
  expect(records()).toEqual([
    { id: 1, tags: ['a', 'b'] },
    { id: 2, tags: [] },
  ]);
  await expect(tried('$.others[*].id')).rejects.toThrow('not those of your rows');
});

test('a click says what the recipe then gives, and adds no column that is empty', async () => {
  const html =
    '<ul><li><b>Ash</b><i>12</i><li><b>Elm</b><i>n/a</i><li><b>Oak</b><i>soon</i><input value=""><li><b>Yew</b></ul>';
  const { click, column } = await clicking(html, 'each: li\nfields: { name: b }');
  const { message, field } = await click('i');
  expect([message, column(field)]).toEqual([`Added “${field}”, found in 3 of 4 rows.`, ['12', 'n/a', 'soon', null]]);
  await expect(click('input')).rejects.toThrow('no value');
});

const QUOTES = ['One', 'Two', 'Three']
  .map(
    (text) =>
      `<div class=quote><span class=text>${text}</span><small class=author>By ${text}</small><a class=tag>x</a><a class=tag>${text}</a></div>`,
  )
  .join('');

test.each(['', 'each: .quote .text\nfields: { first: . }'])(
  'a tried selector gives the matches that it showed, after %j',
  async (text) => {
    const { tried, records } = await clicking(
      `<h1>Quotes</h1><main>${QUOTES}</main><p>a</p><footer><p>b</footer>`,
      text,
    );
    if (text === '') await tried('.quote .text');
    expect((await tried('.author')).message).toContain('3 of 3 rows');
    await tried('main .tag');
    await tried('h1');
    expect(Object.values(records()[1])).toEqual(['Two', 'By Two', ['x', 'Two'], 'Quotes']);
    await expect(tried('p')).rejects.toThrow('not all within your rows');
  },
);

test('a second price in a row takes the place of the first, where there is one', async () => {
  const prices = ['<b>$5</b>', '<b>$9</b> <em>$7</em>', '<b>$4</b>', '<b>$8</b> <em>$6</em>'];
  const html = `<ul>${prices.map((price) => `<li><h3>Tool</h3><p>${price}</p>`).join('')}`;
  const { click, column } = await clicking(html, 'each: li\nfields:\n  price: { css: b, as: number }');
  await click('b');
  await click('em', 'include');
  expect(column('price')).toEqual([5, 7, 4, 6]);
});

test("a click on a price's currency sign takes the price", async () => {
  const html = [5, 7, 9].map((price) => `<li><h3>Tool</h3><p class=amount><span>€</span> ${price}.50</p>`).join('');
  const { click, records } = await clicking(html, 'each: li\nfields:\n');
  await click('span');
  expect(records().flatMap(Object.values)).toEqual([5.5, 7.5, 9.5]);
});

test('clicks read records of two rows, and the columns under a row span', async () => {
  const story = (n) =>
    `<tr class=story><td><a href=/${n}>Story ${n}</a><tr><td><span class=score>${n}0 points</span> by <i>Ann</i>`;
  const stories = await clicking(`<table>${[1, 2, 3, 4].map(story).join('')}</table>`);
  await stories.click('a');
  expect((await stories.click('.score')).message).toContain('4 of 4 rows');
  expect(Object.values(stories.records()[2])).toEqual(['Story 3', '30 points']);

  const towns = await clicking(`<table><tr><th>Country<th>Town<th>People
    <tr><td rowspan=2>Norway<td>Oslo<td>700<tr><td>Bergen<td>290
    <tr><td rowspan=3>Sweden<td>Lund<td>90<tr><td>Umeå<td>130<tr><td>Visby<td>24</table>`);
  for (const text of ['Oslo', '700', 'Sweden']) await towns.click(`td:contains("${text}")`);
  expect(towns.records().map(Object.values).slice(1, 4)).toEqual([
    ['Bergen', 290, 'Norway'],
    ['Lund', 90, 'Sweden'],
    ['Umeå', 130, 'Sweden'],
  ]);
});

test.each([0, 1])('a click in the stripe %i of a table takes all its rows', async (stripe) => {
  const row = (_, index) =>
    `<tr class=cat-list-row${index % 2}><td class=list-title><a href=/${index}>A long headline about the number ${index}</a>`;
  const { click, records } = await clicking(`<table>${Array.from({ length: 10 }, row).join('')}</table>`);
  await click(`.cat-list-row${stripe} a`);
  expect(records()).toHaveLength(10);
});

test('clicks go on after a repair has left fallbacks', async () => {
  const text =
    'each: [main > div, .gone]\nfields:\n  name: [h2, .old]\n  price: { css: [.price, .cost], as: number }\n';
  const { click, column } = await clicking(SHOP, text);
  await click('[href="/Advert"]');
  await click('[href="/Advert"]', 'exclude-record');
  expect((await click('.sale')).text).toMatch(/\.gone.*\.cost/s);
  expect(column('price')).toEqual([5, 7, 3, 9]);
});

test('a new name reaches visit, key and scripts, and a field that they need is not removed', async () => {
  const { change, preview } = await clicking(
    SHOP,
    `each: main > div
key: [link, price]
fields:
  link: { css: a, as: url }
  price: { css: .price, as: number }
  gross: { script: "price * 2 + fields.price + fields['price'] + ({ price }).price + 'price'.length" }
crawl:
  visit: link
  pages:
    - fields: { sku: h1 }
`,
  );
  const values = async () => (await preview()).rows.map(({ cells }) => cells);
  const before = await values();
  expect(before[0].slice(0, 3)).toEqual(['http://shop.test/Rake', '5', '30']);
  await change('price', { rename: 'net' });
  await change('net', { rename: 'net price' });
  expect((await change('link', { rename: 'url' })).text).toContain('visit: url');
  expect(await values()).toEqual(before);
  await expect(change('net price', { remove: true })).rejects.toThrow('a script uses');
  await expect(change('url', { remove: true })).rejects.toThrow("each row's page");
  expect((await change('sku', { remove: true })).text).not.toContain('crawl');
});

test('a key drops duplicates, and says how many', async () => {
  const { change, preview } = await clicking('<li>a<li>b<li>a', 'each: li\nfields: { v: . }');
  expect((await change('v', { isKey: true })).message).toContain('drops 1 duplicate');
  expect((await preview()).rows).toHaveLength(2);
  expect((await change('v', { isKey: false })).text).toBe('each: li\nfields: { v: . }');
});

test('values of JSON and XML are clicked in a tree', async () => {
  const items = [
    { 'full name': 'Ash', tags: ['tall', 'old'] },
    { 'full name': 'Elm', tags: [] },
  ];
  const json = await clicking(JSON.stringify({ data: { items }, next: 'https://api.test/?page=2' }), '', 'reply.json');
  for (const value of ['Elm', 'old']) await json.clickInTree(value);
  expect((await json.clickInTree('https://api.test/?page=2')).text).toContain("follow: '$.next'");
  expect(json.records()).toEqual(items);
  expect((await json.preview()).marks.fields.map(({ length }) => length)).toEqual([2, 2]);

  const item = (id) => `<item id="${id}"><pubDate>Day ${id}</pubDate><dc:creator>By ${id}</dc:creator></item>`;
  const xml = await clicking(
    `<rss xmlns:dc="urn:dc"><channel><title>News</title>${item(1)}${item(2)}</channel></rss>`,
    '',
    'feed.xml',
  );
  for (const value of ['Day 2', 'By 1', '1', 'News']) await xml.clickInTree(value);
  expect(xml.records()[1]).toEqual({ pubDate: 'Day 2', creator: 'By 2', id: '2', title: 'News' });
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
