import { expect, test } from 'vitest';
import { QueryError } from '../../src/base/errors.ts';
import { cssQuery, xpathQuery } from '../../src/query/index.ts';
import { ROOT } from '../../src/tree/layout.ts';
import { treeOf } from './support.js';

const tree = treeOf('<p>a');

/** "‸" marks where the caret belongs. */
function expectMistake(compile, marked, words) {
  const run = () => compile(marked.replace('‸', '')).select(tree, ROOT, { name: 'a' });
  expect(run).toThrow(QueryError);
  expect(run).toThrow(words);
  expect(run).toThrow(expect.objectContaining({ offset: marked.indexOf('‸') }));
}

test.each([
  ['‸', 'expected a selector'],
  ['a >‸', 'expected a selector'],
  ['a[href‸', 'add the closing ]'],
  ['a[href=‸"x]', 'never closed'],
  ['a[href=‸/a/b.pdf]', 'write [href="/a/b.pdf"]'],
  ['meta[property=‸og:title]', 'write [property="og:title"]'],
  ['a[href=‸“a”]', 'straight quotes'],
  ['#‸1st', 'write [id="1st"]'],
  ['li‸:frist-child', 'did you mean :first-child?'],
  ['li:is(a, b‸:hovr)', 'did you mean :hover?'],
  ['li‸:eq(2)', 'jQuery'],
  ['li‸:first', ':first-child'],
  ['a‸:attr(href)', 'two colons'],
  ['a‸::txt', 'did you mean ::text?'],
  ['a::text ‸b', 'nothing can follow'],
  ['li:nth-child(‸x)', '2n+1'],
  ['‸//a[@href]', 'this is XPath'],
  ['a‸/@href', 'write ./a/@href'],
])('CSS %s', (marked, words) => expectMistake(cssQuery, marked, words));

test.each([
  ['//a[‸', 'expected an expression'],
  ['//a[@href‸', 'add the closing ]'],
  ['//a[‸contans(., "a")]', 'did you mean contains()?'],
  ['//a/‸folowing-sibling::b', 'did you mean following-sibling::?'],
  ['//a[‸contains(.)]', 'takes 2 arguments, not 1'],
  ['//a[@b =‸= 1]', 'single ='],
  ['//a[@b ‸&& @c]', 'write "and"'],
  ['//a/‸normalize-space()', 'normalize-space(path)'],
  ['count(‸"a")', 'needs nodes'],
  ['‸count(//a)', 'gives a number, not nodes'],
  ['‸$name/a', 'needs nodes, but this is a string'],
  ['//p[. = ‸$nmae]', 'did you mean $name?'],
  ['//a[matches(., ‸"(")]', 'invalid regular expression'],
  ['//p[matches(., ‸concat(., "("))]', 'invalid regular expression'],
  ['‸tokenize("a b")', 'string-join()'],
  ['div‸#main', 'this is CSS'],
])('XPath %s', (marked, words) => expectMistake(xpathQuery, marked, words));

test.each([
  [cssQuery, ':not(', 'a', ')'],
  [cssQuery, ':has(', 'a', ')'],
  [cssQuery, ':nth-child(1 of ', 'p', ')'],
  [cssQuery, '* ', 'a', ''],
  [xpathQuery, '(', '1', ')'],
  [xpathQuery, 'not(', '1', ')'],
  [xpathQuery, '*[', '1', ']'],
  [xpathQuery, '1 + ', '1', ''],
  [xpathQuery, 'self::node()/', '*', ''],
  [xpathQuery, '', '*', '[*]'],
])('nesting %#: works up to the limit, and is refused beyond it', (compile, before, inner, after) => {
  const nested = (depth) => compile(before.repeat(depth) + inner + after.repeat(depth));
  expect(() => nested(compile === cssQuery ? 510 : 250).evaluate(tree, ROOT)).not.toThrow();
  expect(() => nested(50_000)).toThrow('levels deep');
});
