import { expect, test } from 'vitest';
import { loadRecipe, prepare } from '../../dist/index.js';
import { fieldValue, mistakeIn, run } from './helpers.js';

test.each([
  ['title: h1', 'under "fields:"'],
  ['start: https://a.example/\nfields: { a: b }', 'under "crawl:"'],
  ['fields:\n  a:td', 'a space after the colon'],
  ['fields:\n  - a: td', 'leave out the dashes'],
  ['fields:\n  a: { selector: td }', 'css or xpath'],
  ['fields:\n  a: { css: td, type: number }', 'as: number'],
  ['fields:\n  a: { css: a, attr: href }', '::attr(href)'],
  ['fields:\n  a: { css: img, take: src }', '::attr(src)'],
  ['fields:\n  a: { css: td, as: string }', 'stays text'],
  ['fields:\n  a: { css: h1, h2 }', 'in quotes'],
  ['fields:\n  a: td\u00a0a', 'a plain one'],
  ['fields:\n  a: “td a”', 'a straight one'],
  ['fields:\n  a: a[rel=“next”]', 'a straight one'],
])('%j gets advice', (recipe, hint) => expect(mistakeIn(recipe).hint).toContain(hint));

test('a no-break space may be sought', () => {
  for (const css of ['[title="a\u00a0b"]', '.a\\\u00a0b', 'p:contains(a\u00a0b)']) {
    expect(fieldValue({ css, take: 'raw' }, '<p title="a&nbsp;b" class="a&nbsp;b">a&nbsp;b')).toBe('a\u00a0b');
  }
});

test('the URL of a link or a picture is where it points', () => {
  const read = (field) =>
    fieldValue({ ...field, as: 'url' }, '<a href=to>text</a><img src=a.png><p>plain', { url: 'https://a.example/' });
  const fields = [{ css: 'a' }, { css: 'img' }, { css: 'p' }, { css: 'a', take: 'text' }, { css: 'a', regex: 't..' }];
  expect(fields.map(read)).toEqual(['to', 'a.png', 'plain', 'text', 'tex'].map((end) => `https://a.example/${end}`));
});

test('XPath from the top of the page warns once, and only where the records have their own match', () => {
  const { warnings } = run(
    { each: 'li', fields: { own: '//b', shared: '//h1' } },
    `<h1>T</h1>${'<li><b>x</b>'.repeat(3)}`,
  );
  expect(warnings).toMatchObject([{ kind: 'outside', message: expect.stringMatching(/"own".*write \.\/\/b/) }]);
});

test('a script that is a function is not taken for an empty value', async () => {
  const { warnings } = run(await prepare({ fields: { a: { css: 'b', script: 'text => text.trim()' } } }), '<b>x');
  expect(warnings[0].message).toContain('write only its body');
});

test('a URL in the place of the recipe is named as such', async () => {
  await expect(loadRecipe('https://a.example/')).rejects.toThrow('name the recipe first');
});

test.each(['a <|>token:x \t\ny####;<||>', 'a <|>regex:y(\\d)  \n<||>'])(
  'spaces that end a line of %j do not count',
  (chunks) => {
    expect(run(chunks, 'x\ny1;').records).toEqual([{ a: '1' }]);
  },
);
