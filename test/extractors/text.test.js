import { expect, test } from 'vitest';
import { compile, links, parse, text } from '../../dist/index.js';

test.each([
  ['<title>T</title><h1> a  b </h1>\n<p>c\r\nd<br><br>e</p>', 'a b\nc d\n\ne'],
  ['a <b> b</b><i> </i> c<!-- x -->d&#32;&#10;e&nbsp;é', 'a b cd e\u00a0é'],
  ['&am<b></b>p; &lt;', '&amp; <'],
  ['<table><tr><td><p>a</p><td>b<tr><td>c</table>', 'a\tb\nc'],
  ['a<pre>\n b\n  <b>c</b>\n</pre>d', 'a\n b\n  c\nd'],
  ['<button>a</button><button>b</button><select><option>c<option>d</select>', 'a b\nc\nd'],
  ['a<p hidden>x</p><i style="color:red; DISPLAY : none !important; display:block">x</i>b', 'ab'],
  ['<i style="display:none;display:inline">a</i><i style="/*display:none*/--display:none">b</i>', 'ab'],
  ['<i style="display&#58;none">x</i>a<span style="display:block">b</span>c', 'a\nb\nc'],
  ['a<video>x</video><iframe>x</iframe><svg><title>x</title><text>b</text></svg>', 'a b'],
  ['<body style="display:none">a<noscript> b</noscript>', 'a b'],
  ['<table>a<tr>b</table>', 'ab'],
])('the text of %j', (html, expected) => {
  expect(text(parse(html))).toBe(expected);
  expect(text(parse(Buffer.from(html)))).toBe(expected);
});

test('a hidden element or a script that is asked directly gives its content', () => {
  const doc = parse('<p hidden>a <b hidden>x</b></p><script>b\n  c</script><template>d</template>');
  expect(doc.css('p, script, template').map((node) => node.text)).toEqual(['a', 'b\n  c', 'd']);
});

test('a selection gives each node once, on lines of its own', () => {
  expect(text(parse('<i>a<i>b</i></i>x<i></i><i>c</i>').css('i'))).toBe('ab\nc');
});

const shadow = (inside, light = '') => `<x-y><template shadowrootmode=open>${inside}</template>${light}</x-y>`;
const boundary = (id, fallback) => `<!--$?--><template id="B:${id}"></template>${fallback}<!--/$-->`;
const segment = (id, content, call = `$RC("B:${id}","S:${id}")`) =>
  `<div hidden id="S:${id}">${content}</div><script>${call}</script>`;

test.each([
  ['<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp>京<rtc><rt>きょう</rtc></ruby>へ', '東京へ'],
  ['Was&shy;ser\u00adko&#173;cher<pre>a\u00adb</pre>', 'Wasserkocher\nab'],
  [shadow('a <slot></slot> c', 'b'), 'a b c'],
  [shadow('<slot name=t>x</slot> <slot>y</slot> <slot name=u>c</slot><slot></slot>', 'b<i slot=t>a</i>'), 'a b c'],
  [shadow('a', '<p>has no slot</p>'), 'a'],
  [shadow(shadow('(<slot></slot>)', '<slot></slot>'), 'a'), '(a)'],
  ['<div><template shadowrootmode=CLOSED>a</template><template shadowrootmode=open>x</template></div>', 'a'],
  ['<ul><template shadowrootmode=open>x</template><li>a</ul><p><template shadowrootmode=no>x</template>b', 'a\nb'],
  [`<p>a ${boundary(0, 'wait')} c</p>${segment(0, '<b>b</b>')}`, 'a b c'],
  [`<p>${boundary(0, '<!--$-->x<!--/$-->y')}b</p>${segment(7, 'a', '$RC("B:0","S:7")')}`, 'ab'],
  [`<p>${boundary(0, 'x')}</p>${segment(0, `a${boundary(1, 'y')}c`)}${segment(1, 'b')}`, 'abc'],
  [`<p>a<template id="P:1"></template>c</p>${segment(1, 'b', '$RS("S:1","P:1")')}`, 'abc'],
  [`<p>${boundary(0, 'x')}</p><div hidden id="S:0">a</div><template data-bid="B:0" data-sid="S:0"></template>`, 'a'],
  [`<p>${boundary(0, 'never sent')}</p><div hidden id="S:0">x</div>`, 'never sent'],
  [`a${segment(0, boundary(0, 'x'))}`, 'a'],
])('%j is read as a browser shows it', (html, expected) => {
  expect(text(parse(html))).toBe(expected);
  expect(text(parse(Buffer.from(html)))).toBe(expected);
});

test('links follow shadow roots and streamed content, each once', () => {
  const doc = parse(
    `<main>${shadow('<a href=1></a><slot></slot>', '<a href=2></a>')}${boundary(0, '')}</main><a href=4></a>` +
      `<template><a href=x></a></template>${segment(0, '<a href=3>c</a>')}`,
  );
  const hrefs = (selection) => links(selection).map(({ href }) => href);
  expect(hrefs(doc)).toEqual(['1', '2', '3', '4']);
  expect(hrefs(doc.css('main'))).toEqual(['1', '2', '3']);
  expect(doc.css('[id="S:0"]')[0].text).toBe('c');
  expect(hrefs(parse('<frameset><frame src=menu.htm><frame></frameset>'))).toEqual(['menu.htm']);
});

test('a value has no unseen marks, but keeps the joiners that spell a word', () => {
  const recipe = compile({ fields: { a: 'p', b: 'p::attr(title)' } });
  expect(recipe.extract('<p title="a&shy;b">&#8203; c&#8288;d &#8203; e&zwnj;f</p>')).toEqual([
    { a: 'cd e\u200cf', b: 'ab' },
  ]);
});

test('a small element reads the same whether or not the whole page has been read', () => {
  const html = `<h1>a ${boundary(0, 'wait')}</h1>${segment(0, 'b')}<h2>${shadow('(<slot></slot>)', 'c')}</h2><h3>d <i>e</i></h3>`;
  const texts = ['h1', 'h2', 'h3'].map((name) => parse(html).css(name)[0].text);
  expect(texts).toEqual(['a b', '(c)', 'd e']);
});
