import { expect, test } from 'vitest';
import { links, parse, resources, UsageError } from '../../dist/index.js';

const url = 'https://www.example.com/a/page?x=1';
const hrefs = (found) => found.map(({ href }) => href);

test.each([
  ['<base href="../v2/"><base href="/no/"><a href=g>', 'https://www.example.com/v2/g'],
  ['<a href=g></a><base target=_top><base href="//cdn.example.com">', 'https://cdn.example.com/g'],
  ['<a href="\n /b\n/c d\t">', 'https://www.example.com/b/c%20d'],
  ['<a href="?a=1&amp;b=2&copy=3">', 'https://www.example.com/a/page?a=1&b=2&copy=3'],
  ['<a name=top></a><a href>', url],
  ['<a href="..\\b">', 'https://www.example.com/b'],
  ['<svg><a xlink:href=s></a></svg><template><a href=t>', 'https://www.example.com/a/s'],
  ['<a href="http://[">', null],
])('resolves the link of %j', (html, expected) => {
  expect(links(parse(html, { url })).map((link) => link.url)).toEqual([expected]);
});

test('a link has its text on one line, or else an alt, and rel in lower case', () => {
  const html = '<a href=" a" rel=" NoFollow\nUGC">x<br>y</a><a href=b><img alt="Logo"></a><area href=c alt=North>';
  expect(links(parse(html))).toEqual([
    { url: null, href: ' a', text: 'x y', rel: 'nofollow ugc' },
    { url: null, href: 'b', text: 'Logo', rel: '' },
    { url: null, href: 'c', text: 'North', rel: '' },
  ]);
});

test("a query is written in the page's encoding", () => {
  const doc = parse(Buffer.from('<meta charset=latin1><a href="/?q=é">', 'latin1'), { url });
  expect(links(doc)[0].url).toBe('https://www.example.com/?q=%E9');
});

test('filters by host and by URL', () => {
  const all = ['/a', 'http://example.com/', '//example.com.test/', 'https://example.com@b.test/', 'mailto:a', '../a'];
  const html = all.map((href) => `<a href="${href}"></a>`).join('');
  const doc = parse(html, { url });
  expect(hrefs(links(doc, { only: 'internal' }))).toEqual([all[0], all[1], all[5]]);
  expect(hrefs(links(doc, { only: 'external' }))).toEqual([all[2], all[3]]);
  expect(hrefs(links(doc, { unique: true }))).toEqual(all.slice(0, 5));
  expect(hrefs(links(parse(html), { only: 'internal' }))).toEqual([all[0], all[5]]);
  expect(() => links(doc, { only: 'inner' })).toThrow(UsageError);
});

test('reads conditional comments on request', () => {
  const doc = parse('<a href=1></a><!--[if lt IE 9]><a href=2>old</a><![endif]--><!-- <a href=no> --><a href=3>');
  expect(hrefs(links(doc))).toEqual(['1', '3']);
  expect(hrefs(links(doc, { conditionalComments: true }))).toEqual(['1', '2', '3']);
});

test('reads a selection, and nested nodes once', () => {
  const doc = parse('<a href=0></a><div><a href=1></a><div><a href=2></a><img src=i></div></div><img src=j>');
  expect(hrefs(links(doc.css('div')))).toEqual(['1', '2']);
  expect(hrefs(links(doc.css('a')[0]))).toEqual(['0']);
  expect(hrefs(resources(doc.css('div')))).toEqual(['i']);
  expect(() => links('<a href=1>')).toThrow('links(parse(html))');
});

test('resources are the files that a page loads, each once', () => {
  const html = `<link rel=preload href=s.js><link rel=canonical href=no><link rel=prefetch href=no><link rel=ICON href=f.ico>
    <style>@import "i.css"; @font-face { src: url(f.woff) } p { background: url(data:image/png;base64,AA) }</style>
    <script src=s.js></script><picture><source srcset="p.webp 2x"><img src="" data-src=p.jpg></picture><img src=./p.jpg>
    <amp-img src=amp.png></amp-img><iframe src=about:blank data-src=/embed></iframe><video src=v.mp4><track src=t.vtt></video>
    <audio src=a.mp3></audio><form action=no><a href=no>`;
  expect(resources(parse(html, { url })).map(({ kind, href }) => `${kind} ${href}`)).toEqual([
    'script s.js',
    'image f.ico',
    'style i.css',
    'font f.woff',
    'image p.webp',
    'image p.jpg',
    'image amp.png',
    'frame /embed',
    'video v.mp4',
    'other t.vtt',
    'audio a.mp3',
  ]);
});
