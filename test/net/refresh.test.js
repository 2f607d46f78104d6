import { expect, test } from 'vitest';
import { refreshTarget } from '../../src/net/refresh.ts';

const SITE = 'https://site.example';
const meta = (content) => `<meta http-equiv="refresh" content="${content}">`;
const targetOf = (html, headers = {}, contentType = 'text/html') =>
  refreshTarget({ url: `${SITE}/a/b`, headers, contentType, body: Buffer.from(html) });

test.each([
  [meta('0; url=c'), '/a/c'],
  ['<META CONTENT="0;URL=\'/c?x=1&amp;y=2\'" HTTP-EQUIV = Refresh>', '/c?x=1&y=2'],
  [meta('0.5,/c#d'), '/c#d'],
  [`<base href="/z/">${meta('0;url=c')}`, '/z/c'],
  [`<noscript><img src=x></noscript><p>${'text '.repeat(20_000)}${meta('0;url=/c')}`, '/c'],
  [meta('0;url=https://me:secret@site.example/c'), '/c'],
])('case %# leads to another page', (html, path) => {
  expect(targetOf(html)).toBe(SITE + path);
});

test.each([
  '<p>Nothing',
  meta('5; url=/c'),
  meta('05; url=/c'),
  meta('0'),
  meta('0; url=b#top'),
  meta('0; url=javascript:go()'),
  meta('0; url=http://['),
  `<noscript>${meta('0;url=/c')}</noscript>`,
  `<head><noscript><img src=x>${meta('0;url=/c')}</noscript>`,
  `<!--[if IE]>${meta('0;url=/c')}<![endif]-->`,
  `<script>write('${meta('0;url=/c')}')</script>`,
  `<template>${meta('0;url=/c')}</template>`,
])('%s is no redirect', (html) => {
  expect(targetOf(html)).toBeUndefined();
});

test('the header counts whatever the body, and a tag only in HTML', () => {
  expect(targetOf('', { refresh: '0;url=/c' }, 'text/plain')).toBe(`${SITE}/c`);
  expect(targetOf('', { refresh: '30;url=/c' })).toBeUndefined();
  expect(targetOf(meta('0;url=/c'), {}, 'text/plain')).toBeUndefined();
});
