import { expect, test } from 'vitest';
import { cssQuery, xpathQuery } from '../../src/query/index.ts';
import { ROOT } from '../../src/tree/layout.ts';
import { show, treeOf } from './support.js';

const tree = treeOf(`<!doctype html><dl id=list class="a b"><dt id=t1>Stock<dd id=d1>12<dt id=t2>Size<dd id=d2>3.5</dl>
  <svg><title id=title>Logo</title><use xlink:href=#a /></svg><fb:like id=like></fb:like>`);

function evaluate(expression, variables) {
  const value = xpathQuery(expression).evaluate(tree, ROOT, variables);
  return Array.isArray(value) ? show(tree, value) : value;
}

test.each([
  ['//dt[.="Stock"]/following-sibling::dd[1]', 'd1'],
  ['//dd/preceding::*[1]', 't1 t2'],
  ['(//dd | //dt)[last() - 1]', 't2'],
  ['//dd[. > 4]/ancestor::*', 'html body list'],
  ['id("d2 t1")', 't1 d2'],
  ['count(/node())', 1],
  ['//svg/title', 'title'],
  ['//use/@xlink:href', '#a'],
  ['//fb:like | //fb:*', 'like'],
  ['sum(//dd)', 15.5],
  ['string(1 div 3)', '0.3333333333333333'],
  ['string(1000000 * 1000000 * 1000000 * 1500)', '1500000000000000000000'],
  ['string(-1.5 div 10000000)', '-0.00000015'],
  ['//dt[matches(., "^s.z", "i")]', 't2'],
  ['//dd[re:test(., "\\d\\.\\d")]', 'd2'],
  ['matches("a-b", "a \\- b", "x")', true],
  ['replace("a1 b2", "(\\w)(\\d)", "$2$1\\$[$0]")', '1a$[a1] 2b$[b2]'],
  ['replace("a.b", ".", "$1", "q")', 'a$1b'],
  ['concat(lower-case("É"), upper-case(//dt), ends-with("ab", "b"))', 'éSTOCKtrue'],
  ['string-join(//dt, ", ")', 'Stock, Size'],
  ['tokenize("a, b,c", "(,) ?")[2]', 'b'],
  ['tokenize(" a b ")[last()]', 'b'],
  ['string-join(tokenize("a,bb,,cc", ",")[string-length() = 2], "|")', 'bb|cc'],
  ['count(tokenize("a,,b", ",")) + count(tokenize("", ","))', 3],
  ['//*[tokenize(@class) = "b"]', 'list'],
  ['//*[has-class("b", "a")]', 'list'],
  ['//*[has-class("b", "c")]', ''],
])('%s', (expression, expected) => {
  expect(evaluate(expression)).toBe(expected);
});

test('variables hold any of the four types, and change from run to run', () => {
  const terms = cssQuery('dt').select(tree, ROOT);
  expect(['Stock', 'Size'].map((name) => evaluate('//dt[. = $name]', { name }))).toEqual(['t1', 't2']);
  expect([2, true].map((which) => evaluate('//dd[$which]', { which }))).toEqual(['d2', 'd1 d2']);
  expect(evaluate('$terms[1]/following-sibling::dd', { terms: terms.toReversed() })).toBe('d1 d2');
});

test('changing a result does not change the next one', () => {
  const query = xpathQuery('//dd');
  const context = cssQuery('dt').first(tree, ROOT);
  query.select(tree, context).length = 0;
  expect(show(tree, query.select(tree, context))).toBe('d1 d2');
});
