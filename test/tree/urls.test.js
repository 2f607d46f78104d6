import { expect, test } from 'vitest';
import { parse } from '../../src/index.ts';
import { cssUrls, visitUrls } from '../../src/tree/urls/index.ts';

function places(html) {
  const found = [];
  visitUrls(parse(html).tree, (place) => found.push(place));
  return found;
}

test.each([
  ['<a HREF=" a&amp;b " href=no ping="p q">', 'link navigation a&b, other submission p, other submission q'],
  ['<base href=b><form action=f><q cite=c>', 'other prefix b, other submission f, link navigation c'],
  ['<div href=a src=b data=c><img src=""><input src=d>', ''],
  ['<link rel="Alternate StyleSheet" href=s><link rel=next href=n>', 'style resource s, link navigation n'],
  ['<link rel=preload as=font href=f><link rel=preconnect href=//h>', 'font resource f, other prefix //h'],
  [
    '<img srcset="a,1 1x,b, c (x,y) 2x ,,d">',
    'image resource a,1, image resource b, image resource c, image resource d',
  ],
  [
    '<video poster=p><source src=v></video><audio><source src=a>',
    'image resource p, video resource v, audio resource a',
  ],
  ['<img data-src=a.png data-src=b.png data-lazy=true data-original="{{a.b}}">', 'image resource a.png'],
  [
    '<div data-src=a.png data-bg="url(b)"><p data-src=/c data-bg=#fff>',
    'image resource a.png, image resource b, other resource /c',
  ],
  ['<svg><use href=#a /><image xlink:href=i /><a href=l /></svg>', 'image resource i, link navigation l'],
  [`<meta http-equiv=Refresh content="0; URL = 'a b'x"><meta name=x content=5;y>`, 'link navigation a b'],
  ['<meta http-equiv=refresh content=30><meta property=og:image content=i>', 'image metadata i'],
  ['<style>@import "s";</style><p style="background:url(&quot;i&quot;)">', 'style resource s, image resource i'],
  ['<template><img src=t></template><img src=d>', 'image resource d, image resource t'],
])('finds the URLs of %s', (html, expected) => {
  const found = places(html);
  expect(found.map(({ kind, purpose, href }) => `${kind} ${purpose} ${href}`).join(', ')).toBe(expected);
  for (const { value, start, stop, href } of found) expect(value.slice(start, stop)).toBe(href);
});

test.each([
  [`a{b:URL( x ) url("y)") url( 'z' )}`, 'image css-bare x, image css-double y), image css-single z'],
  ['/* url(a) */ a{content:"url(b)";c:myurl(d);e:url(#f) url()} .g\\"{h:url(i)}', 'image css-bare i'],
  [`@import 'a' supports(content:"x");@import url(b);`, 'style css-single a, style css-bare b'],
  [
    '@namespace svg url(n);@font-face{font-family:"F";src:url(f) format("woff")}a{b:url(i)}',
    'font css-bare f, image css-bare i',
  ],
  [
    'a{b:-webkit-image-set(url("a") 1x,"b" type("image/png"),url(c) 3x);content:"d"}',
    'image css-double a, image css-double b, image css-bare c',
  ],
  ['a{b:url(a\\)\\20 b) url(data:a;b,c)}', 'image css-bare a) b, image css-bare data:a;b,c'],
  ['a{b:url("cut', 'image css-double cut'],
])('finds the URLs of the style sheet %s', (css, expected) => {
  expect(
    cssUrls(css)
      .map(({ kind, quoting, href }) => `${kind} ${quoting} ${href}`)
      .join(', '),
  ).toBe(expected);
});

test('an attribute that is repeated many times is looked at once', () => {
  expect(places(`<meta ${'x=1 '.repeat(100_000)}${'content=a '.repeat(100_000)}>`)).toEqual([]);
});
