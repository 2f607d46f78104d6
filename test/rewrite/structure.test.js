import { load } from 'cheerio';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, rewrite, UsageError } from '../../dist/index.js';
import { runs, tagSoup } from '../support/tag-soup.js';

test.each([
  [
    '<p class="a  b">',
    (page) => page.addClass('p', 'c a').removeClass('p', 'b').toggleClass('p', 'c d'),
    '<p class="a d">',
  ],
  ["<p CLASS='a  b'>", (page) => page.addClass('p', 'a').removeClass('p', 'z'), "<p CLASS='a  b'>"],
  ['<p>x<p class=a>', (page) => page.removeClass('p', 'a'), '<p>x<p class="">'],
  [
    '<p class=a>x',
    (page) => page.setAttribute('p', 'class', 'b').addClass('p', (p) => `${p.text}"`),
    '<p class="b x&quot;">x',
  ],
  ['<table><tr><td>a</table>', (page) => page.addClass('tbody', 'b'), '<table><tbody class="b"><tr><td>a</table>'],
  [
    '<!DOCTYPE html>\n<p>',
    (page) => page.setAttribute('html, body', 'a', 'b'),
    '<!DOCTYPE html>\n<html a="b"><body a="b"><p>',
  ],
  ['<img>', (page) => page.wrap('img', 'a', { href: '"' }).wrap('img', 'b'), '<a href="&quot;"><b><img></b></a>'],
  [
    '<p>a<p>b',
    (page) => page.wrap('p', 'div').insertText('p', 'after', '!'),
    '<div><p>a</p></div>!<div><p>b</p></div>!',
  ],
  ['<p>a<i>b</i>', (page) => page.wrap('p::text', 'b').wrapInner('i', 'u'), '<p><b>a</b><i><u>b</u></i>'],
  ['<p>a</p>', (page) => page.wrap('p', 'div').remove('p'), ''],
  [
    "<B  x='1'>a</B >",
    (page) => page.rename('b', 'strong').setAttribute('b', 'y', '2'),
    '<strong  x=\'1\' y="2">a</strong>',
  ],
  ['<p>a<p>b', (page) => page.rename('p', 'span'), '<span>a</span><span>b</span>'],
  ['<div><p>a</div>', (page) => page.rename('div', 'span'), '<span><p>a</p></span>'],
  ['<h1>a</h1><h2>b', (page) => page.rename('h1, h2', ({ name }) => `h${Number(name[1]) + 1}`), '<h2>a</h2><h3>b</h3>'],
  [
    '<p><font id=f>a<p>b</font>c',
    (page) => page.rename('font', 'span'),
    '<p><span id=f>a</span><p><span id="f">b</span>c',
  ],
  ['<xmp><b></xmp><pre>\na</pre>', (page) => page.rename('xmp, pre', 'div'), '<div>&lt;b&gt;</div><div>a</div>'],
  ['<hr><p></p>', (page) => page.rename('hr', 'p').rename('p', 'hr'), '<p></p><hr>'],
  [
    '<table><tr><td>a<tbody>',
    (page) => page.rename('tbody:first-child', 'thead'),
    '<table><thead><tr><td>a</td></tr></thead><tbody>',
  ],
  ['<svg><rect/><g>a</g></svg>', (page) => page.rename('rect, g', 'a'), '<svg><a/><a>a</a></svg>'],
])('%j is edited', (html, edit, expected) => {
  expect(rewrite(html, edit)).toBe(expected);
  expect(rewrite(Buffer.from(html), edit).toString()).toBe(expected);
});

test.each([
  ['<p>', (page) => page.wrap('p', '<div>'), /the name alone/],
  ['<p>', (page) => page.wrap('p', 'br'), /cannot hold/],
  ['<title>a</title>', (page) => page.wrapInner('title', 'b'), /only text/],
  ['<p>a', (page) => page.rename('p', 'script'), /read differently/],
  ['<p>a', (page) => page.rename('p', 'img'), /has content/],
  ['<p>a', (page) => page.rename('p', () => 'b onclick'), /no element name/],
])('an impossible edit of %j is refused', (html, edit, message) => {
  expect(() => rewrite(html, edit)).toThrow(UsageError);
  expect(() => rewrite(html, edit)).toThrow(message);
});

test('an attribute on any implied element changes nothing else', () => {
  const IMPLIED = 'html, head, body, tbody, tr, colgroup, p';
  const property = fc.property(tagSoup, (soup) => {
    // A <body> tag rules out a later frameset, and cannot follow an unfinished comment.
    const html = `${soup.replace(/<frameset/g, '<p')}-->`;
    const edited = parse(rewrite(html, (page) => page.setAttribute(IMPLIED, 'mark', '')));
    expect(edited.css(IMPLIED).filter((node) => node.attr('mark') === null)).toEqual([]);
    expect(edited.outerHTML.replaceAll(' mark=""', '')).toBe(parse(html).outerHTML);
  });
  fc.assert(property, runs(3000));
}, 60_000);

test("the edits give cheerio's tree, also where end tags are left out", () => {
  const pieces = '<p> <div> </div> <ul><li> <li> </ul> <span>x</span> <b>x</b> <table><td> <td> </table> x <br>'.split(
    ' ',
  );
  const pages = fc
    .array(fc.constantFrom(...pieces), { maxLength: 12 })
    .map((all) => `<!DOCTYPE html><body>${all.join('')}`);
  const edits = [
    [(page, s) => page.rename(s, 'x-y'), ($) => $.each((_, element) => void Object.assign(element, { name: 'x-y' }))],
    [(page, s) => page.wrap(s, 'x-y', { id: 'w' }), ($) => $.wrap('<x-y id=w>')],
    [(page, s) => page.wrapInner(s, 'x-y'), ($) => $.wrapInner('<x-y>')],
    [(page, s) => page.addClass(s, 'a'), ($) => $.addClass('a')],
  ];
  const selectors = fc.constantFrom('p', 'div', 'span', 'b', 'li', 'ul', 'p:first-child');
  const property = fc.property(pages, selectors, fc.constantFrom(...edits), (html, selector, [ours, theirs]) => {
    const $ = load(html);
    theirs($(selector));
    // Some trees have no markup that gives them.
    fc.pre(load($.html()).html() === $.html());
    expect(load(rewrite(html, (page) => ours(page, selector))).html()).toBe($.html());
  });
  fc.assert(property, runs(2000));
}, 60_000);
