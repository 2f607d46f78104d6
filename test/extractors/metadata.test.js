import { expect, test } from 'vitest';
import { metadata, microdata, parse } from '../../dist/index.js';

const read = (html) => metadata(parse(html, { url: 'https://example.com/a/' }));
const properties = (...pairs) => pairs.map(([name, value]) => `<meta property="${name}" content="${value}">`).join('');

test('a page that says nothing has every field', () => {
  expect(read('')).toEqual({
    title: null,
    description: null,
    canonical: null,
    language: null,
    feeds: [],
    openGraph: {},
    twitter: {},
    jsonLd: [],
    microdata: [],
  });
});

test('reads tags in any case and place, and passes over empty ones', () => {
  const html = `<html lang=de-AT><meta name=description content=" "><p><META NAME=Description content=" a\n b">
    <link rel=canonical href=""><link rel=CANONICAL href=" ../c "><link rel=canonical href=later>
    <link rel="Alternate home" type="application/RSS+xml; charset=utf-8" href=feed title=News>
    <link rel=alternate type=application/rss+xml href=feed><link rel=alternate type=application/json href=api>`;
  expect(read(html)).toMatchObject({
    description: 'a b',
    canonical: 'https://example.com/c',
    language: 'de-AT',
    feeds: [{ url: 'https://example.com/a/feed', type: 'application/rss+xml', title: 'News' }],
  });
  expect(read('<meta http-equiv=Content-Language content=fr>').language).toBe('fr');
});

test('each Open Graph image keeps its own details', () => {
  const html = properties(
    ['og:title', 'First'],
    ['og:title', 'Second'],
    ['og:image', '/1.png'],
    ['og:image:url', '/1.png'],
    ['og:image', '/2.png'],
    ['og:image:width', '40'],
    ['article:tag', 'a'],
    ['article:tag', 'b'],
  );
  expect(read(`${html}<meta name=og:type content=article>`).openGraph).toEqual({
    title: 'First',
    type: 'article',
    image: 'https://example.com/1.png',
    images: [{ url: 'https://example.com/1.png' }, { url: 'https://example.com/2.png', width: '40' }],
    'article:tag': ['a', 'b'],
  });
});

test('Twitter tags count under name or property, with content or value', () => {
  const html = `<meta name=twitter:card value=summary><meta property=og:title name=twitter:title content=T>
    ${properties(['twitter:image:src', 'i.png'])}`;
  expect(read(html).twitter).toEqual({ card: 'summary', title: 'T', image: 'https://example.com/a/i.png' });
});

test('microdata follows itemref, and takes each value from its place', () => {
  const html = `<p id=more><meta itemprop=tag content=0></p>
    <div itemscope itemtype=T itemid=#i itemref="more more none"><b itemprop="tag name">a<i hidden>x</i></b>
    <a itemprop=url href=u>x</a><time itemprop=at datetime=2020>x</time><b itemprop=price content=5>€5</b>
    <p itemprop=maker itemscope><b itemprop=__proto__>m</b></p><p itemscope>own</p></div>
    <p itemprop=orphan itemscope><b itemprop=n hidden>o</b>`;
  const maker = { properties: JSON.parse('{"__proto__":"m"}') };
  expect(read(html).microdata).toEqual([
    {
      type: 'T',
      id: 'https://example.com/a/#i',
      properties: { tag: ['0', 'a'], name: 'a', url: 'https://example.com/a/u', at: '2020', price: '5', maker },
    },
    { properties: {}, value: 'own' },
    { properties: { n: 'o' } },
  ]);
});

test('an itemref that leads in a circle ends', () => {
  const html =
    '<p itemscope itemref=a></p><p id=a itemprop=a itemscope itemref=b></p><p id=b itemprop=b itemscope itemref=a>';
  expect(microdata(parse(html))).toEqual([{ properties: { a: { properties: { b: { properties: {} } } } } }]);
});

test.each([
  ['double at each step', 40, 'x y'],
  ['nest without end', 5000, 'x'],
])(
  'items that %s are cut short and reported',
  (_, length, names) => {
    const chain = Array.from({ length }, (_, n) => `<p id=${n} itemprop="${names}" itemscope itemref=${n + 1}></p>`);
    const problems = [];
    const items = microdata(parse(`<p itemscope itemref=0></p>${chain.join('')}`), (problem) => problems.push(problem));
    expect(JSON.stringify(items).length).toBeLessThan(20_000_000);
    expect(problems).toHaveLength(1);
  },
  30_000,
);
