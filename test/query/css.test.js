import { expect, test } from 'vitest';
import { parse } from '../../dist/index.js';
import { cssQuery, isXPath } from '../../src/query/index.ts';
import { NONE, ROOT } from '../../src/tree/layout.ts';
import { show, treeOf } from './support.js';

const tree = treeOf(`<!doctype html><h1 id=h>Shop</h1><ul id=list class="a b">
  <li id=one class=x>1<b>st</b>!<li id=two title="caf&eacute;">2<a id=link href=/a href=/b>nd</a><li id=three class=x></ul>
  <p id=p><input id=box type=checkbox checked><template><li id=hidden></template>`);
const node = (id) => cssQuery(`#${id}`).first(tree, ROOT);

test.each([
  ['li', 'one two three'],
  ['p, h1, #h', 'h p'],
  ['.b > .x', 'one three'],
  ['[title=café]', 'two'],
  ['[title^=CAF i]', 'two'],
  ['[href="/b"]', ''],
  ['h1 ~ * li + li', 'two three'],
  ['li:nth-child(2 of .x)', 'three'],
  ['li:nth-last-child(odd):not(:empty)', 'one'],
  ['ul:has(> li:has(a))', 'list'],
  ['li:has(+ .x)', 'two'],
  ['li:contains("1st")', 'one'],
  ['li:contains( nd )', 'two'],
  [':checked', 'box'],
  ['li::text', '1 ! 2'],
  ['li ::text', '1 st ! 2 nd'],
  ['li > ::text', 'st nd'],
  ['a::attr(HREF), h1::text', 'Shop /a'],
  ['#two ::attr(id)', 'two link'],
  ['a::attr(*)', 'link /a'],
])('%s', (selector, expected) => {
  const found = cssQuery(selector).select(tree, ROOT);
  expect(show(tree, found)).toBe(expected);
  expect(cssQuery(selector).first(tree, ROOT)).toBe(found[0] ?? NONE);
});

test.each([
  ['ul a', 'link'],
  ['li', ''],
  ['> a', 'link'],
  [':scope > a', 'link'],
  ['+ li', 'three'],
  ['~ *, > *', 'link three'],
  ['::text', '2 nd'],
  [':scope::text', '2'],
  [':scope::attr(id)', 'two'],
  ['::attr(id)', 'two link'],
])('%s from an element', (selector, expected) => {
  expect(show(tree, cssQuery(selector).select(tree, node('two')))).toBe(expected);
});

test('matches tests the element itself', () => {
  const matching = ['ul > li', ':scope', 'p, [title]', '.x', 'li::text'].map((selector) =>
    cssQuery(selector).matches(tree, node('two')),
  );
  expect(matching).toEqual([true, true, true, false, false]);
});

test('classes and ids ignore case in quirks mode only', () => {
  const count = (page) => cssQuery('.a#b').select(page, ROOT).length;
  expect(['', '<!doctype html>'].map((doctype) => count(treeOf(`${doctype}<p class=A id=B>`)))).toEqual([1, 0]);
});

test('one query serves pages that number their own names differently', () => {
  for (const html of ['<a-a></a-a><b-b id=b></b-b>', '<b-b id=b></b-b><a-a></a-a>']) {
    const page = treeOf(html);
    expect(show(page, cssQuery('b-b, h1').select(page, ROOT))).toBe('b');
    expect(show(page, cssQuery('b-b').select(page, ROOT))).toBe('b');
  }
});

test('XPath is told from CSS by how it starts', () => {
  const xpath = ['.', ' //a', './a', '..', '(//a)[1]', '@href', 'count(//a)', 'text()', 're:test(., "a")'];
  const css = ['a', '.a', 'a:not(b)', ':is(a)', 'a::attr(href)', '> a', '*', 'a[href="//a"]'];
  expect([...xpath, ...css].filter(isXPath)).toEqual(xpath);
});

test.each([
  [':lang("*-CH")', 'ab'],
  [':lang("de-*-CH")', 'ab'],
  [':lang("fr-*")', 'c'],
  [':lang("*")', 'abc'],
  [':lang("")', 'd'],
  ['p::-webkit-scrollbar, p::picker(select), :interest-source', ''],
])('%s matches %j', (selector, text) => {
  const body = parse('<p lang=de-CH>a<p lang=de-Latn-CH>b<p lang=fr-x-ch>c<p lang="">d').css('body')[0];
  expect(
    body
      .css(selector)
      .map((node) => node.text)
      .join(''),
  ).toBe(text);
});

test.each([
  ['<datalist><option>a</datalist><option>b', 'b'],
  ['<option selected>a</option><datalist><option selected>b</datalist>', 'ab'],
  ['<optgroup><span><optgroup><option>a</optgroup></span></optgroup><option>b', 'b'],
])('in a select of %s, :checked is %j', (html, text) => {
  expect(
    parse(`<select>${html}</select>`)
      .css(':checked')
      .map((node) => node.text)
      .join(''),
  ).toBe(text);
});
