import fc from 'fast-check';
import { expect, test } from 'vitest';
import { absoluteUrls, mapStyleSheetUrls, mapUrls, rewrite, swapPrefix, UsageError } from '../../dist/index.js';
import { runs } from '../support/tag-soup.js';

const url = 'https://a.example/d/';

function hrefs(html) {
  const found = [];
  mapUrls(html, (href) => void found.push(href));
  return found;
}

test.each([
  ['<a href=" x?a&amp;b ">', `<a href=" ${url}x?a&amp;b ">`],
  ['<a href=x><a href><a href="HTTP://B.example">', `<a href="${url}x"><a href="${url}"><a href="HTTP://B.example">`],
  ["<img srcset='é.png 1x,\r\n/b 2x'>", `<img srcset='${url}%C3%A9.png 1x,\r\nhttps://a.example/b 2x'>`],
  [
    '<p style="font:&quot;é&quot;;background:url(&#39;x&#39;)">',
    `<p style="font:&quot;é&quot;;background:url(&#39;${url}x&#39;)">`,
  ],
  ['<style>/*é*/\r\n@import "x";a{b:url(y)}</style>', `<style>/*é*/\r\n@import "${url}x";a{b:url(${url}y)}</style>`],
  ['<meta http-equiv=refresh content="1; url=x">', `<meta http-equiv=refresh content="1; url=${url}x">`],
  ['<base href="e/"><img src="x">', `<base href="${url}e/"><img src="${url}e/x">`],
  ['<template><img src="x"></template>', `<template><img src="${url}x"></template>`],
  ['<p><a href="x">1<p>2', `<p><a href="${url}x">1<p>2`],
  ['<a href="x?q=é#f">', `<a href="${url}x?q=é#f">`],
])('%j is made absolute', (html, expected) => {
  expect(mapUrls(html, absoluteUrls, { url })).toBe(expected);
  expect(mapUrls(Buffer.from(html), absoluteUrls, { url }).toString()).toBe(expected);
});

test('a relative URL takes an address to become absolute', () => {
  expect(() => mapUrls('<a href=x>', absoluteUrls)).toThrow(/`url`/);
});

test('a prefix is swapped as written or as resolved, and mappers follow each other', () => {
  const html = '<a href="https://a.example/x"><a href="https://a.example.org/"><a href="y"><a href="#z">';
  const edit = (page) => page.mapUrls(swapPrefix('https://a.example', '/old')).mapUrls(swapPrefix('/old/', '/new/'));
  expect(rewrite(html, edit, { url })).toBe(
    '<a href="/new/x"><a href="https://a.example.org/"><a href="/new/d/y"><a href="#z">',
  );
});

test('a mapper is told what each URL is', () => {
  const seen = [];
  mapUrls(
    '<img src=a>',
    (href, found) => void seen.push(href, found.url, found.kind, found.purpose, found.element.name),
    { url },
  );
  expect(seen).toEqual(['a', `${url}a`, 'image', 'resource', 'img']);
});

test('whatever a mapper gives stays one URL', () => {
  const html = `<meta http-equiv=refresh content="0;url='a'"><style>a{b:url(a);c:url("a")}</style><a href=a style='b:url(a)'>
    <img srcset="a 1x, a 2x"><svg><style>a{b:url(a)}</style><style><![CDATA[a{b:url('a')}]]></style></svg>`;
  const part = fc.constantFrom(...`"'()\\, \n<>&é`, '</style>', '&amp;', ']]>');
  const property = fc.property(fc.array(part), (parts) => {
    const given = `x${parts.join('')}x`;
    expect(hrefs(mapUrls(html, () => given)).map(decodeURIComponent)).toEqual(Array(9).fill(given));
  });
  fc.assert(property, runs(200));
});

test('a style sheet keeps its bytes', () => {
  const sheet = (href) => Buffer.from(`@charset "shift_jis";\r\n/*\x95\x5c\xff*/a{b:url(${href})}`, 'latin1');
  expect(mapStyleSheetUrls(sheet('\x95\x5c'), absoluteUrls, { url })).toEqual(sheet(`${url}%E8%A1%A8`));
  expect(mapStyleSheetUrls('\ufeff@import "a";', () => 'é"')).toBe('\ufeff@import "\\e9 \\22 ";');
});

test('a style sheet needs a mapper', () => {
  expect(() => mapStyleSheetUrls('a{b:url(c)}')).toThrow(UsageError);
});
