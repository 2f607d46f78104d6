import { expect, test } from 'vitest';
import { compile, content, parse } from '../../src/core.ts';

const url = 'https://shop.example/fern';
const PAGE = `<meta property=product:price:amount content=12.50><meta property=og:image content=/f.jpg><h1>Fern</h1>
<div class=note>One <a href=/a>link</a><a class=permalink href=#1>¶</a><p class=ad>Buy <b>2</b></p>more</div>
<div class=note>Two <s>9</s><a class=permalink href=#2>¶</a></div>`;
const run = (recipe, page = PAGE) => compile(recipe).extract(page, { url });

test('content and product give members of what their functions give', () => {
  const fields = {
    title: { content: 'title' },
    body: { content: 'markdown' },
    author: { content: 'author', default: 'nobody' },
    price: { product: 'price' },
    images: { product: 'images', all: true },
  };
  const body = content(parse(PAGE, { url })).markdown;
  expect(run({ fields })).toEqual([
    { title: 'Fern', body, author: 'nobody', price: 12.5, images: ['https://shop.example/f.jpg'] },
  ]);
  expect(run({ fields: { price: { product: 'price' } } }, '<p>Hello')).toEqual([{ price: null }]);
});

test.each([
  ['text', ['One link more', 'Two 9']],
  ['markdown', ['One [link](https://shop.example/a) more', 'Two ~~9~~']],
  ['inner', ['One <a href="/a">link</a> more', 'Two <s>9</s>']],
  ['raw', ['One link more', 'Two 9']],
])('without leaves descendants out of take: %s', (take, wanted) => {
  const fields = { note: { take, without: ['a.permalink', './/p', 'b'] }, other: { without: 's' } };
  const records = run({ each: '.note', fields });
  expect(records.map(({ note }) => note)).toEqual(wanted);
  expect(records[1].other).toBe('Two ¶');
});

test('without comes before a type or a further rule', () => {
  const fields = { price: { css: 'p', without: 's', as: 'number' }, digits: { css: 'p', without: 's', regex: '\\d+' } };
  expect(run({ fields }, '<p><s>$30</s> $24')).toEqual([{ price: 24, digits: '24' }]);
});

test.each([
  [{ content: 'body' }, 'content must be one of title,'],
  [{ product: 'cost' }, 'product must be one of name,'],
  [{ content: 'text', without: 'a' }, '"without" needs an element'],
  [{ css: 'p', without: 'count(a)' }, 'a selector that finds nodes'],
])('refuses %j', (field, message) => {
  expect(() => compile({ fields: { field } })).toThrow(message);
});
