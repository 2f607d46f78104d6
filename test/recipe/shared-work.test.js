import { expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { run } from './helpers.js';

const RECORDS = 50;
const DATA = JSON.stringify({ k: 'v', object: { list: [1] }, padding: 'x'.repeat(600) });
const PAGE = `<script>${DATA}</script><script type=application/ld+json>${DATA}</script><script>shop = ${DATA}</script>
  <ul>${'<li><b>1</b>'.repeat(RECORDS)}</ul>`;

test.each([
  { xpath: '//script', path: '$.k', count: true },
  { xpath: 'string(//script)', count: true },
  { xpath: '(//script)[1] | /html/body/nothing', count: true, all: true },
  { xpath: 'preceding::script[last()]', count: true },
  { xpath: 'ancestor::ul', count: true },
  { xpath: '//script[matches(., "k")]', count: true },
  { any: ['i', '//script'], count: true },
  { jsonld: '$.k', count: true },
  { variable: 'shop', count: true },
  { xpath: '/html', fields: { inner: { count: true } } },
])('%j is not worked out for each record', (field) => {
  let calls = 0;
  const find = () => [{ value: Math.sign(++calls) }];
  const plugins = [{ parsers: [{ name: 'count', compile: () => ({ find }) }] }];
  const { records } = run(compile({ each: 'li', fields: { field } }, { plugins }), PAGE);
  expect(records).toHaveLength(RECORDS);
  expect(new Set(records.map(({ field }) => JSON.stringify(field))).size).toBe(1);
  expect(JSON.stringify(records[0])).toContain('1');
  expect(calls).toBeLessThanOrEqual(2);
});

test('each record still has objects and warnings of its own', () => {
  const fields = {
    object: { xpath: '(//script)[1]', path: '$.object' },
    nested: { xpath: '//head', fields: { list: { css: 'script:first-child', path: '$.object.list' } } },
    broken: { xpath: '(//script)[3]', path: '$.k', default: 'absent' },
  };
  const { records, warnings } = run(compile({ each: 'li', fields }), PAGE);
  for (const { object, nested } of records) expect([object.list.pop(), nested.list.pop()]).toEqual([1, 1]);
  expect(records.map(({ broken }) => broken)).toEqual(Array(RECORDS).fill(null));
  expect(warnings.map(({ record }) => record)).toEqual([...records.keys()]);
});

test('a search of the whole page where the record seems meant is still pointed out', () => {
  const { warnings } = run(compile({ each: 'li', fields: { n: { xpath: '//b', regex: '\\d' } } }), PAGE);
  expect(warnings).toMatchObject([{ kind: 'outside' }]);
});
