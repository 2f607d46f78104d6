import { expect, test } from 'vitest';
import { compile, UsageError } from '../../dist/index.js';

const extractWith = (plugin, field) => compile({ fields: { field } }, { plugins: [plugin] }).extract('<b>1</b>');

test.each([
  ['no rule', undefined],
  ['no find', {}],
  ['no array', { find() {} }],
  ['a promise', { find: async () => [] }],
  ['bare text', { find: () => ['a'] }],
  ['a bare number', { find: () => [500] }],
  ['a node that is none', { yieldsNodes: true, find: () => [500] }],
  ['bare text from first', { find: () => [], first: () => 'a' }],
])('a parser that gives %s is named', (_, rule) => {
  const extract = () => extractWith({ parsers: [{ name: 'mine', compile: () => rule }] }, { mine: true });
  expect(extract).toThrow(UsageError);
  expect(extract).toThrow('parser "mine" must');
});

test('a parser may give nodes', () => {
  const parent = { name: 'up', reads: 'node', compile: () => ({ yieldsNodes: true, find: (id) => [id - 1] }) };
  expect(extractWith({ parsers: [parent] }, { css: 'b', up: true, take: 'inner' })).toEqual([{ field: '<b>1</b>' }]);
});

test('an async type is named', () => {
  const types = [{ name: 'mine', read: async () => 1 }];
  expect(() => extractWith({ types }, { css: 'b', as: 'mine' })).toThrow('type "mine" must not be async');
});
