import { beforeAll, expect, test } from 'vitest';
import { compileQuery } from '../../src/query/index.ts';
import { NONE, ROOT } from '../../src/tree/layout.ts';
import { DEEP_PAGE, FROM_EACH_ROW, LONG_PAGE, ON_DEEP_PAGE, ON_LONG_PAGE } from './hard-cases.js';
import { treeOf } from './support.js';

let long;
let deep;
beforeAll(() => {
  [long, deep] = [LONG_PAGE, DEEP_PAGE].map(treeOf);
});

test.each(ON_LONG_PAGE)('%s on 50,000 rows', (text, count) => {
  expect(compileQuery(text).select(long, ROOT).length).toBe(count);
});

test.each(ON_DEEP_PAGE)('query %# at depth 500', (text, count) => {
  expect(compileQuery(text).select(deep, ROOT).length).toBe(count);
});

test.each(FROM_EACH_ROW)('%s from each of 50,000 rows', (text, count) => {
  const query = compileQuery(text);
  const finds = (row) => (query.yieldsNodes ? query.first(long, row) !== NONE : query.evaluate(long, row));
  expect(compileQuery('tr').select(long, ROOT).filter(finds).length).toBe(count);
});
