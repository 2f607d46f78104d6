import { expect, test } from 'vitest';
import { compile, prepare, RunawayError } from '../../dist/index.js';
import { mistakeIn, run } from './helpers.js';

const PAGE = '<b>10</b><i>é\u{1f600}</i>';
const withScript = (script) => prepare({ fields: { price: { css: 'b', as: 'number' }, 'a b': 'i', out: { script } } });

test.each([
  ['price && price * 1.2', 12],
  ['{ net: price }', { net: 10 }],
  ['const twice = price * 2; twice // doubled', 20],
  ['if (price > 5) return "dear"; return "cheap"', 'dear'],
  ['fields["a b"] + page.url + page.html.length', 'é\u{1f600}https://a.example/19'],
  ['undefined', null],
  ['new Set([1, 1, 2])', [1, 2]],
  ['[typeof process, typeof require, typeof fetch, typeof std, typeof add].join()', Array(5).fill('undefined').join()],
  ['fields.constructor.constructor("return typeof process")()', 'undefined'],
])('%s', async (script, expected) => {
  const { records, warnings } = run(await withScript(script), PAGE, { url: 'https://a.example/' });
  expect([records[0].out, warnings]).toEqual([expected, []]);
});

test('after a selector, a script is given its value', async () => {
  const recipe = await prepare({ fields: { out: { css: 'b', script: 'value + "!"' } } });
  expect(recipe.extract(PAGE)).toEqual([{ out: '10!' }]);
});

test('that value is not hidden by a field of its name', async () => {
  const recipe = await prepare({ fields: { value: 'i', out: { css: 'b', script: 'value' } } });
  expect(recipe.extract(PAGE)[0].out).toBe('10');
});

test('a promise is not taken for an empty object', async () => {
  const { records, warnings } = run(await withScript('(async () => 1)()'), PAGE);
  expect([records[0].out, warnings[0].message]).toEqual([null, expect.stringContaining('cannot be async')]);
});

test('random numbers differ from page to page', async () => {
  const recipe = await withScript('Math.random()');
  expect(new Set([1, 2, 3].map(() => recipe.extract(PAGE)[0].out)).size).toBeGreaterThan(1);
});

test('an error makes the value null, with a warning that is a failure', async () => {
  const { records, warnings } = run(await withScript('price.toFixed(1)'), '');
  expect(records[0].out).toBeNull();
  expect(warnings).toMatchObject([{ kind: 'script', isFailure: true, field: 'out' }]);
});

test('no page sees what a script did on another', async () => {
  const recipe = await withScript('globalThis.count = (globalThis.count ?? 0) + 1');
  expect([1, 2].map(() => recipe.extract(PAGE)[0].out)).toEqual([1, 1]);
});

test.each([
  ['for (;;);', 150, 'stopped after'],
  ['/(a+)+$/.test("a".repeat(80) + "!")', 150, 'stopped after'],
  ['Array.prototype.indexOf.call({ length: 2 ** 52 }, 1)', 150, 'stopped after'],
  ['const kept = []; for (;;) kept.push(new ArrayBuffer(1e7))', 60_000, 'out of memory'],
  ['(function deeper() { return deeper() + 1 })()', 60_000, 'too deeply'],
  ['Object.prototype.toJSON = () => 1; 2', 60_000, 'no usable result'],
])('%s fails its page, and the next page works', async (script, timeLimit, message) => {
  const recipe = await withScript(`if (price) { ${script} } else "well"`);
  const runaway = () => recipe.extract(PAGE, { timeLimit });
  expect(runaway).toThrow(RunawayError);
  expect(runaway).toThrow(new RegExp(`field "out".*${message}`));
  expect(recipe.extract('')[0].out).toBe('well');
});

test('being stopped deep in a recursion does not use up the stack', async () => {
  const deep = await withScript(
    '(function down(n) { if (n > 0) return down(n - 1) + 1; while (price); return 0 })(700)',
  );
  for (let round = 0; round < 60; round++) expect(() => deep.extract(PAGE, { timeLimit: 5 })).toThrow(RunawayError);
  expect(deep.extract('')[0].out).toBe(700);
});

test('a mistake in a script is shown in the recipe, and compile points to prepare', () => {
  expect(mistakeIn('fields:\n  a:\n    script: |\n      const b = 1;\n      b +* 2')).toMatchObject({
    line: 5,
    column: 10,
  });
  expect(() => compile({ fields: { a: { script: '1' } } })).toThrow('prepare');
});
