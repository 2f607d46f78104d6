import { describe, expect, test } from 'vitest';
import { compile, parse, RecipeError, take } from '../../dist/index.js';
import { fieldValue, mistakeIn, run } from './helpers.js';

const SHOP = `<title>Tools</title><meta name=description content=" All  tools ">
<article><h3>Rake</h3><a href="rake.html">more</a><b class=maker>Acme</b><i class=brand></i>
<ul><li data-id=1>Ann<li data-id=2>Bob</ul></article>
<article><h3>Hoe</h3></article>`;

describe('fields', () => {
  test('a missing value is null or empty, so records never shift', () => {
    const recipe = `each: article
fields:
  name: h3
  link: { css: 'a::attr(href)', as: url }
  brand: { css: [.brand, .maker] }
  offers: { css: li, all: true, fields: { seller: ., id: '@data-id' } }
  count: count(.//li)
  from: { page: url }`;
    const url = 'https://shop.example/tools/';
    const offers = [
      { seller: 'Ann', id: '1' },
      { seller: 'Bob', id: '2' },
    ];
    expect(run(recipe, Buffer.from(SHOP), { url }).records).toEqual([
      { name: 'Rake', link: `${url}rake.html`, brand: 'Acme', offers, count: 2, from: url },
      { name: 'Hoe', link: null, brand: null, offers: [], count: 0, from: url },
    ]);
    expect(compile(recipe).columns).toEqual(['name', 'link', 'brand', 'offers', 'count', 'from']);
  });

  test.each([
    ['text', 'a b c'],
    ['lines', 'a b\nc'],
    ['raw', 'a  bc'],
    ['html', '<p>a  b<br>c</p>'],
    ['inner', 'a  b<br>c'],
  ])('take: %s', (how, expected) => {
    expect(fieldValue({ css: 'p', take: how }, '<p>a  b<br>c')).toBe(expected);
    expect(take(parse('<p>a  b<br>c').css('p')[0], how)).toBe(expected);
  });

  test('a meta gives its content', () => {
    expect(fieldValue('meta[name=description]', SHOP)).toBe('All tools');
  });

  test('fallbacks may be of different kinds', () => {
    expect(fieldValue(['h1', { xpath: '//i' }, '//b'], SHOP)).toBe('Acme');
    expect(fieldValue({ any: ['h1', 'li'], all: true }, SHOP)).toEqual(['Ann', 'Bob']);
  });

  test('each record gets a default of its own', () => {
    const { records } = run({ each: 'article', fields: { tags: { css: 'q', all: true, default: ['none'] } } }, SHOP);
    expect(records).toEqual([{ tags: ['none'] }, { tags: ['none'] }]);
    expect(records[0].tags).not.toBe(records[1].tags);
  });

  test('a record without a required field is kept, with a warning that is a failure', () => {
    const { records, warnings } = run({ each: 'article', fields: { maker: { css: 'b', required: true } } }, SHOP);
    expect(records).toEqual([{ maker: 'Acme' }, { maker: null }]);
    expect(warnings).toMatchObject([{ kind: 'required', isFailure: true, field: 'maker', record: 1 }]);
  });

  test('without an address, relative URLs stay as written, with one warning', () => {
    const links = { fields: { to: { css: 'a::attr(href)', all: true, as: 'url' } } };
    const { records, warnings } = run(links, '<a href=a></a><a href=../b></a>');
    expect(records).toEqual([{ to: ['a', '../b'] }]);
    expect(warnings).toMatchObject([{ kind: 'no-address', isFailure: false }]);
    expect(run(links, '<base href="http://x.example/d/"><a href=a>').records[0].to).toEqual(['http://x.example/d/a']);
    expect(run(links, parse('<a href=a>'), { url: 'http://y.example/' }).records[0].to).toEqual(['http://y.example/a']);
  });

  test.each(['__proto__', 'constructor', 'a"b\\\n}', '${x'])('%j is just a name', (name) => {
    const [record] = run(`{"fields": {${JSON.stringify(name)}: "h3"}}`, SHOP).records;
    expect(Object.entries(record)).toEqual([[name, 'Rake']]);
    expect(Object.getPrototypeOf(record)).toBe(Object.prototype);
  });

  test('locate gives the element of each record', () => {
    const located = compile({ each: 'li', fields: { name: '.' } }).locate(SHOP);
    expect(located.map(({ record, node }) => [record.name, node.attr('data-id')]).join()).toBe('Ann,1,Bob,2');
  });

  test('the crawl section is checked and exposed', () => {
    const { crawl } = compile('version: 1\nfields: {a: b}\ncrawl: {start: "https://example.com/", follow: [a.next]}');
    expect(crawl).toMatchObject({ start: ['https://example.com/'], follow: ['a.next'], include: [], exclude: [] });
  });
});

describe('mistakes', () => {
  test.each([
    ['feilds:\n  a: b', 1, 1, 'did you mean "fields"?'],
    ['fields:\n  a: { css: b, requierd: true }', 2, 16, 'did you mean "required"?'],
    ['fields:\n  a: { css: b, take: htm }', 2, 22, 'did you mean "html"?'],
    ['fields:\n  a: "li > b:frist-child"', 2, 13, 'first-child'],
    ['fields:\n  a: div #main', 2, 10, "'div #main'"],
    ['fields:\n  a: #main', 2, 6, "'#main'"],
    ['fields:\n  a: @href', 2, 6, 'single quotes'],
    ['fields:\n  a: [name=x]', 2, 11, "'[name=x]'"],
    ['fields:\n  a: b\n  a: c', 3, 3, 'name of its own'],
    ['{"fields": {"a": "b:not(\\":\\")",\n"a": "c"}}', 2, 1, 'name of its own'],
    ['{"fields": {\n"a": {"css": "b", "take": "htm"}}}', 2, 27, 'did you mean "html"?'],
    ['fields:\n  a: { css: b, xpath: //c }', 2, 16, 'any:'],
    ['fields:\n  a:\u00a0b\n  c: d', 2, 3, 'no-break space'],
    ['```yaml\nfields:\n  a: b\n```', 1, 1, 'remove the lines'],
    ['version: 2\nrules: 1', 1, 10, 'upgrade'],
    ['fields: {a: b}\ncrawl:\n  start: [example.com]', 3, 11, 'in full'],
  ])('%j', (text, line, column, hint) => {
    const error = mistakeIn(text, { file: 'shop.yaml' });
    expect(error).toBeInstanceOf(RecipeError);
    expect(error.message).toContain(`shop.yaml:${line}:${column}: `);
    expect(error.hint).toContain(hint);
  });

  test('one in an object has its path and a caret', () => {
    const error = mistakeIn({ fields: { a: { css: ['b', 'c >'] } } });
    expect(error.path).toEqual(['fields', 'a', 'css', 1]);
    expect(error.message).toMatch(/"c >"\n +\^/);
  });
});
