import { expect, test } from 'vitest';
import { compile, prepare, RunawayError } from '../../dist/index.js';
import { fieldValue, mistakeIn, run } from './helpers.js';

const nested = (depth, open, close, inside = '') => open.repeat(depth) + inside + close.repeat(depth);
const selectors = (count) => Array.from({ length: count }, (_, index) => `.a${index}`);
const scriptValue = async (script, page = '') =>
  run(await prepare({ fields: { value: { script } } }), page, { timeLimit: 60_000 }).records[0].value;

test.each([
  ['JSON', (data) => fieldValue({ css: 'p', as: 'json' }, `<p>${data}`)],
  ['a variable', (data) => fieldValue({ variable: 'a' }, `<script>a = ${data}</script>`)],
  ['a script', (data) => scriptValue(`JSON.parse("${data}")`)],
])('%s may nest 512 levels', async (_, read) => {
  expect(JSON.stringify(await read(nested(512, '[', ']')))).toBe(nested(512, '[', ']'));
  expect(await read(nested(513, '[', ']'))).toBeNull();
});

test('a script has 128 MiB', async () => {
  expect(await scriptValue('new Uint8Array(110 * 2 ** 20).length')).toBe(110 * 2 ** 20);
  await expect(scriptValue('new Uint8Array(129 * 2 ** 20).length')).rejects.toThrow('out of memory');
});

test('a page that is too long for a script is named as the cause', async () => {
  await expect(scriptValue('page.html.length', 'x'.repeat(17e6))).rejects.toThrow('at most 16 million characters');
});

test('lists within lists do not fill the memory', () => {
  const everywhere = (fields) => ({ xpath: '//p', all: true, ...fields });
  const recipe = compile({ fields: { a: everywhere({ fields: { b: everywhere({ take: 'raw' }) } }) } });
  expect(recipe.extract('<p>'.repeat(1400))[0].a).toHaveLength(1400);
  expect(() => recipe.extract('<p>'.repeat(1420))).toThrow(RunawayError);
});

test('a field may have 1,000 fallbacks', () => {
  expect(fieldValue({ css: selectors(1000) }, '<b class=a999>x')).toBe('x');
  expect(mistakeIn({ fields: { a: { css: selectors(1001) } } }).message).toContain('more than 1000');
});

test('a recipe may nest 64 levels, and a cursor script 100 loops', () => {
  const recipe = (depth) => nested(depth, '{"fields": {"a": ', '}}', '"b"');
  expect(compile(recipe(32)).columns).toEqual(['a']);
  expect(mistakeIn(recipe(33)).message).toContain('nested too deeply');
  const script = (depth) => nested(depth, 'loop\n', 'until z\n', 'get a ** b\n');
  expect(compile(script(100)).extract('a1b')).toEqual([{ field1: '1' }]);
  expect(mistakeIn(script(101)).message).toContain('more than 100 deep');
});

test('a date may stand in 300 characters', () => {
  const read = (length) => fieldValue({ css: 'p', as: 'date' }, `<p>${' 2026-03-04'.padStart(length, 'x')}`);
  expect([read(300), read(301)]).toEqual(['2026-03-04', null]);
});
