import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile, prepare, RunawayError } from '../../dist/index.js';
import { sharedPath, sharedTest } from '../support/shared.js';
import { fieldValue, mistakeIn, run } from './helpers.js';

describe('regex and between', () => {
  const page = '<li>Größe: 4<!-- n --> a &amp; b <!-- e --></li><li>Stock: 7, 8</li>';

  test('after a selector they read its text, and try each match', () => {
    expect(fieldValue({ css: 'li', regex: 'Stock: (\\d+)', as: 'integer' }, page)).toBe(7);
    expect(fieldValue({ css: 'li', regex: '\\d', all: true }, page)).toEqual(['4', '7', '8']);
    expect(fieldValue({ css: 'li', regex: ['x(.)', '(?i)STOCK\\: (.)'] }, page)).toBe('7');
    expect(fieldValue({ css: 'li', regex: 'none', default: 0 }, page)).toBe(0);
  });

  test('alone they read the source of the record’s element', () => {
    const fields = { note: { between: ['<!-- n -->', '<!-- e -->'] }, word: { regex: '<li>(\\p{L}+)' } };
    expect(run({ each: 'li', fields }, Buffer.from(page)).records).toEqual([
      { note: 'a &amp; b', word: 'Größe' },
      { note: null, word: 'Stock' },
    ]);
  });

  test('a wrong pattern is refused', () => {
    expect(mistakeIn('fields:\n  a: { regex: "(a" }').message).toContain('Unterminated group');
    expect(mistakeIn("fields:\n  a: { regex: 'a\\Z' }").column).toBe(17);
  });

  test.each([
    { regex: '(a+)+$' },
    { css: 'p', regex: '(a|a)*$' },
    { css: 'p', regex: `${'a*'.repeat(14)}$` },
    { xpath: "//p[matches(., '(a+)+$')]" },
    { css: 'i', path: "$[?search(@, '(a+)+b')]" },
  ])('a runaway pattern fails its page alone: %j', (slow) => {
    const recipe = compile({ fields: { title: 'b', slow } });
    const text = `${'a'.repeat(60)}!`;
    const runaway = () => recipe.extract(`<p>${text}</p><i>["${text}"]</i>`, { timeLimit: 100 });
    expect(runaway).toThrow(RunawayError);
    expect(runaway).toThrow('field "slow"');
    expect(recipe.extract('<b>ok</b>')[0].title).toBe('ok');
  });

  test('a pattern that runs out of memory fails its page', () => {
    const recipe = compile({ fields: { deep: { regex: '(?:(a)|(b)|(c))*d' } } });
    expect(() => recipe.extract('a'.repeat(5e6), { timeLimit: 60_000 })).toThrow('field "deep": it ran out of memory');
  });

  test('a page that starts again under the time limit warns only once', () => {
    const fields = { gone: { css: 'q', required: true }, word: { regex: '(\\w+)+' } };
    expect(run({ fields }, 'word').warnings).toHaveLength(1);
  });
});

describe('data in pages', () => {
  const page = `<script type="application/ld+json">{"@type": "Shop", "name": "Acme",}</script>
<script type="application/ld+json">{"@graph": [{"@type": "Product", "sku": "A1", "offers": [{"price": 5}, {"price": "6.50"}]},
{"sku": "B2"}]}</script><script id=state type=application/json>{"props": {"page": 2}}</script>
<script>// window.shop = {sizes: 'old'}
var note = "window.shop = 1", half = 4 / 2; other.shop = 2; window.shop = window.shop || {}; shop = {};
window["shop"] = {sizes: [1, -2,], on: !0, '__proto__': \`x\`}, start();
let packed = JSON.parse('{"a":1}'); var made = make(); var mixed = {a: 1, f() {}}</script>`;

  test.each([
    [{ jsonld: '$..sku' }, 'A1'],
    [{ jsonld: '$..sku', all: true }, ['A1', 'B2']],
    [{ jsonld: '$.name' }, 'Acme'],
    [{ jsonld: '$[0].name' }, 'Acme'],
    [{ jsonld: "$[?@['@type'] == 'Product'].sku" }, 'A1'],
    [
      { jsonld: '$.offers', all: true, fields: { price: { path: '$.price', as: 'number' } } },
      [{ price: 5 }, { price: 6.5 }],
    ],
    [{ css: '#state', path: '$.props.page' }, 2],
    [{ variable: 'window.shop', path: '$.sizes' }, [1, -2]],
    [{ variable: 'shop', path: '$.sizes', all: true }, [1, -2]],
    [{ variable: 'shop', path: "$['__proto__']" }, 'x'],
    [{ variable: 'shop', path: '$.on' }, true],
    [{ variable: 'packed' }, { a: 1 }],
    [{ variable: 'absent' }, null],
  ])('%j', (value, expected) => {
    expect(run({ fields: { value } }, page)).toEqual({ records: [{ value: expected }], warnings: [] });
  });

  test('JSON and URLs keep their whitespace', () => {
    const spaced = '<p data-json=\'"a  b"\'>["a  b"]</p><a href=" /x\ny ">';
    expect(fieldValue({ css: 'p', path: '$[0]' }, spaced)).toBe('a  b');
    expect(fieldValue({ xpath: '//@data-json', as: 'json' }, spaced)).toBe('a  b');
    expect(fieldValue({ xpath: '//@href', as: 'url' }, spaced, { url: 'https://a.example' })).toBe(
      'https://a.example/xy',
    );
  });

  test('a broken JSON-LD block is warned of once, and spoils no field', () => {
    const fields = { a: { jsonld: '$.none', default: 1 }, b: { jsonld: '$.name' } };
    const { records, warnings } = run({ fields }, `<script type=application/ld+json>{"cut</script>${page}`);
    expect([records, warnings.length]).toEqual([[{ a: 1, b: 'Acme' }], 1]);
  });

  test('code is never run, and is warned of', () => {
    const { records, warnings } = run(
      { fields: { made: { variable: 'made', default: 1 }, mixed: { variable: 'mixed' } } },
      page,
    );
    expect(records).toEqual([{ made: null, mixed: { a: 1, f: null } }]);
    expect(warnings.map(({ field }) => field)).toEqual(['made', 'mixed']);
  });

  test('each may go over data, in which selectors are refused', () => {
    const each = { jsonld: '$..offers' };
    expect(run({ each, fields: { price: '$.price' } }, page).records).toEqual([{ price: 5 }, { price: '6.50' }]);
    expect(mistakeIn({ each, fields: { price: 'b' } }).reason).toContain('needs an element');
  });
});

test('explain gives the rule, place and raw text of each value, or why there is none', () => {
  const page = '<html lang=en>\r\n<h1>Café</h1>\r\n<li><b>$5</b><li><b>ask</b>\r\n<!-- é\r\nid: 77 -->';
  const recipe = compile({
    fields: {
      name: { css: ['h2', 'h1'] },
      offers: { css: 'li', all: true, fields: { price: { css: 'b', as: 'number' } } },
      id: { between: ['<!--', '-->'], regex: 'id: (\\d+)' },
      gone: 'q',
    },
  });
  const [{ record, values }] = recipe.explain(Buffer.from(page), { onWarning() {} });
  expect(record).toEqual(run(recipe, page).records[0]);
  expect(values).toMatchObject([
    { field: 'name', rule: 'css: h1', raw: 'Café', source: { line: 2, column: 1 }, reason: null },
    { field: 'offers[0].price', value: 5, raw: '$5', source: { line: 3, column: 5 } },
    { field: 'offers[1].price', value: null, reason: '"ask" is not a number' },
    { field: 'id', source: { line: 5, column: 5, start: page.indexOf('77'), end: page.indexOf('77') + 2 } },
    { field: 'gone', rule: null, reason: 'nothing matches css: q' },
  ]);
});

sharedTest('the recipes of the user reports', async () => {
  const cases = JSON.parse(fs.readFileSync(sharedPath('cases/user-reports.json'))).filter(({ recipe }) => recipe);
  expect(cases.length).toBeGreaterThan(0);
  for (const { recipe, html, expected } of cases) expect((await prepare(recipe)).extract(html)).toEqual(expected);
});

test.each([{ jsonld: '$' }, { variable: 'frozen' }, { variable: 'parsed' }, { css: 'script', as: 'json' }])(
  '%j keeps a long id exactly, and refuses data that exporters could not write',
  (field) => {
    const pageWith = (json) => `<script type=application/ld+json>${json}</script>
      <script>frozen = Object.freeze(${json}); parsed = JSON.parse('${json}')</script>`;
    const ids =
      '{"id":1234567890123456789,"chat":-1234567890123456789,"safe":1234567890123456,"text":"a: 1234567890123456789"}';
    expect(fieldValue(field, pageWith(ids))).toEqual({
      id: '1234567890123456789',
      chat: '-1234567890123456789',
      safe: 1234567890123456,
      text: 'a: 1234567890123456789',
    });
    const { records, warnings } = run(
      { fields: { field } },
      pageWith(`{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`),
    );
    expect([records, warnings]).toMatchObject([[{ field: null }], [{ kind: 'unreadable' }]]);
  },
);

test('the strings of between may have CRLF', () => {
  expect(fieldValue({ between: ['a\r\nb', 'c'] }, 'a\r\nb x c')).toBe('x');
});

test('a default that contains itself is refused', () => {
  expect(mistakeIn('fields:\n  a: { css: b, default: &x [*x] }').message).toContain('JSON can hold');
});
