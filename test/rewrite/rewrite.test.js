import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, rewrite, UsageError } from '../../dist/index.js';
import { runs, tagSoup } from '../support/tag-soup.js';

/** Each case is run on a string and on its bytes. */
function cases(name, table) {
  test.each(table)(`${name}: %j`, (html, edit, expected) => {
    expect(rewrite(html, edit)).toBe(expected);
    expect(rewrite(Buffer.from(html), edit).toString()).toBe(expected);
  });
}

cases('attributes', [
  [
    "\ufeffé<A  HREF='x'\r\n>",
    (page) => page.setAttribute('a', 'href', `'"<é&`),
    "\ufeffé<A  HREF='&#39;&quot;&lt;é&amp;'\r\n>",
  ],
  [
    '<a x=1 y z>',
    (page) => page.setAttribute('a', 'x', 'a b').setAttribute('a', 'y', '').setAttribute('a', 'n', '2'),
    '<a x="a b" y="" z n="2">',
  ],
  ['<a x=>', (page) => page.setAttribute('a', 'n', '1'), '<a n="1" x=>'],
  ['<br/>', (page) => page.setAttribute('br', 'n', '1').setAttribute('br', 'n', '2'), '<br n="2"/>'],
  ['<a x=1 y X=2>', (page) => page.removeAttribute('a', 'x'), '<a y>'],
  ['<a x="1"y>', (page) => page.remove('a::attr(x)'), '<a y>'],
  ['<a onclick x="" =y>', (page) => page.removeAttribute('a', 'x'), '<a onclick / =y>'],
  ['<p><b>1<p>2', (page) => page.setAttribute('b', 'n', (node) => node.text), '<p><b n="1">1<p>2'],
  [
    '<body>a<body x=1>',
    (page) => page.setAttribute('body', 'x', '2').setAttribute('body', 'n', '3'),
    '<body n="3">a<body x="2">',
  ],
]);

cases('content', [
  ['<p>a<b>b</b></p>', (page) => page.setText('p', '<&>'), '<p>&lt;&amp;&gt;</p>'],
  ['<p>a<b>b</b>', (page) => page.setText('p::text', (node) => node.text.toUpperCase()), '<p>A<b>b</b>'],
  ['<p>a</x>b</p>', (page) => page.setText('p::text', 'c'), '<p>c</x></p>'],
  ['<script>a</script>', (page) => page.setRawHtml('script', 'a<b'), '<script>a<b</script>'],
  ['<pre>a</pre>', (page) => page.setText('pre', '\nb'), '<pre>\n\nb</pre>'],
  [
    '<i>x</i>',
    (page) => ['after', 'append', 'prepend', 'before'].map((at) => page.insertText('i', at, at)),
    'before<i>prependxappend</i>after',
  ],
  ['<ul><li>a<li>b</ul>', (page) => page.insertRawHtml('li', 'after', '<hr>'), '<ul><li>a</li><hr><li>b</li><hr></ul>'],
  ['<div><p>a</div>', (page) => page.insertText('div', 'append', 'b'), '<div><p>a</p>b</div>'],
  ['<p>a<a href="', (page) => page.insertText('body', 'append', 'b'), '<p>a</p>b<a href="'],
  ['<p>a<div>b</div>c<!--d-->', (page) => page.remove('div').remove('//comment()'), '<p>a</p>c'],
  ['<li>a<li>b<li>c', (page) => page.remove('li:nth-child(2)'), '<li>a<li>c'],
  ['<b>1<p>2</b>3</p>', (page) => page.unwrap('b'), '1<p>23</p>'],
  ['<table><tr><td>a</table>', (page) => page.remove('tbody'), '<table></table>'],
]);

cases('overlapping edits', [
  [
    '<p><b>a</b></p>x',
    (page) => page.insertText('b', 'before', '1').insertText('p', 'after', '2').remove('b, p'),
    '2x',
  ],
  [
    '<p><a href=a>a</a>',
    (page) =>
      page
        .mapUrls(() => 'b')
        .setText('a', '1')
        .setText('p', '2'),
    '<p>2',
  ],
  ['<a href="a">', (page) => page.mapUrls(() => 'b').setAttribute('a', 'href', 'c'), '<a href="c">'],
  ['<p>http://a.example</p>', (page) => page.linkify().setText('p', 'x'), '<p>x</p>'],
]);

cases('text stays text', [
  ['<template><svg></template><xmp><img>', (page) => page.unwrap('template'), '<svg></svg><xmp><img>'],
  ['<<b></b>script>', (page) => page.remove('b'), '<&#115;cript>'],
  ['&am<b>p;</b>', (page) => page.unwrap('b'), '&am&#112;;'],
  ['<<b></b>', (page) => page.insertText('b', 'before', 'img '), '<&#105;mg <b></b>'],
  ['<xmp><img></xmp>', (page) => page.unwrap('xmp'), '&lt;img&gt;'],
  ['<svg><p></p><xmp><img></xmp>', (page) => page.remove('p'), '<svg></svg><xmp><img></xmp>'],
  [
    '<svg><![CDATA[a]]></svg>',
    (page) => page.setText('svg::text', ']]><'),
    '<svg><![CDATA[]]>]]&gt;&lt;<![CDATA[]]></svg>',
  ],
]);

cases('linkify', [
  [
    '(www.a.example/b_(c)), WWW.d.test. www. setup.py //e.test me@www.f.test',
    (page) => page.linkify(),
    '(<a href="http://www.a.example/b_(c)">www.a.example/b_(c)</a>), <a href="http://WWW.d.test">WWW.d.test</a>. www. setup.py //e.test me@www.f.test',
  ],
  [
    'é (https://a.example/?a=1&amp;b), x',
    (page) => page.linkify({ rel: 'ugc' }),
    'é (<a href="https://a.example/?a=1&amp;b" rel="ugc">https://a.example/?a=1&amp;b</a>), x',
  ],
  [
    'setup.py www.example.com.',
    (page) => page.linkify(),
    'setup.py <a href="http://www.example.com">www.example.com</a>.',
  ],
  ...[
    '请看[https://a.example/b]的新闻和[https://c.example/?d=1]，然后',
    'ดูที่[https://a.example/b] ครับ',
    '[https://a.example]에서',
    '👉[https://a.example/b]👈',
    '网址：[https://a.example/wiki/Java语言] 和「[https://a.example/北京]」',
    '[https://www.abc中文.example/]',
  ].map((marked) => [
    marked.replace(/[[\]]/g, ''),
    (page) => page.linkify(),
    marked.replace(/\[(.*?)\]/g, '<a href="$1">$1</a>'),
  ]),
  ...['a', 'code', 'pre', 'script', 'textarea', 'title', 'svg'].map((name) => {
    const html = `<${name}>http://a.example</${name}>`;
    return [html, (page) => page.linkify(), html];
  }),
]);

cases('mask', [
  ['Darn, darned D<b>ar</b>n dar<p>n', (page) => page.mask(['darn']), '****, darned *<b>**</b>* dar<p>n'],
  [
    '&eacute;t&#233; ÉTE\u0301&nbsp;\r\nété',
    (page) => page.mask('été', '<'),
    '&lt;&lt;&lt; &lt;&lt;&lt;&nbsp;\r\n&lt;&lt;&lt;',
  ],
  [
    '<p title=darn>da</x>r&shy;n<script>darn</script>',
    (page) => page.mask('darn'),
    '<p title=darn>**</x>*&shy;*<script>darn</script>',
  ],
  ['da<table><tr><td>x</td>rn</table>', (page) => page.mask('darn'), '**<table><tr><td>x</td>**</table>'],
  ['oh\n my, oh no, a$$', (page) => page.mask(['oh my', 'a$$', '']), '**\n **, oh no, ***'],
  [
    'ＤＡＲＮ da\u00adrn darné darn\u0301 x.darn',
    (page) => page.mask('darn'),
    '**** **\u00ad** darné darn\u0301 x.****',
  ],
  ['STRASSE e\u0301te\u0301 ΟΔΟΣ 𝐚𝐛', (page) => page.mask(['straße', 'été', 'οδος', 'ab']), '******* *** **** **'],
  ['你是笨蛋吗', (page) => page.mask('笨蛋'), '你是**吗'],
]);

test.each([
  ['\n<img>', (page) => page.setText('img', 'a'), /<img> on line 2 cannot have content/],
  ['<script></script>', (page) => page.setText('script', 'a'), /raw text/],
  ['<svg><style></svg>', (page) => page.unwrap('svg'), /namespace/],
  ['<a>', (page) => page.setAttribute('a', 'x onclick', ''), /no attribute name/],
  ['<a>', (page) => page.insertText('a', 'inside', ''), /position must be/],
  ['<a>', (page) => page.remove(parse('<a>').css('a')), /editor's document/],
  ['<a>', async () => {}, /async/],
])('an impossible edit of %j is refused', (html, edit, message) => {
  expect(() => rewrite(html, edit)).toThrow(UsageError);
  expect(() => rewrite(html, edit)).toThrow(message);
});

describe('encodings', () => {
  const edit = (page) => page.setAttribute('p', 'title', '本🌵').mask('語').remove('b');
  const original = (name) => `<meta charset=${name}>日本<p>日語本<b>日</b>本語`;
  const edited = (name, title) => `<meta charset=${name}>日本<p title="${title}">日*本本*`;

  test.each(['shift_jis', 'euc-jp', 'gbk', 'big5', 'euc-kr', 'iso-2022-jp'])('%s', (name) => {
    const encode = (text) => Buffer.from(createMultibyteEncoder(name)(text));
    const output = rewrite(encode(original(name)), edit);
    expect(parse(output).sourceText).toBe(edited(name, name === 'iso-2022-jp' ? '&#26412;&#127797;' : '本&#127797;'));
  });

  test('UTF-16, in both orders', () => {
    const encode = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    expect(rewrite(encode(original('x')), edit)).toEqual(encode(edited('x', '本🌵')));
    expect(rewrite(encode(original('x')).swap16(), edit)).toEqual(encode(edited('x', '本🌵')).swap16());
  });

  test('windows-1252 gets its own bytes, or references', () => {
    const output = rewrite(Buffer.from('\x80<p>', 'latin1'), (page) => page.setText('p', '€本'));
    expect(output.toString('latin1')).toBe('\x80<p>\x80&#26412;');
  });

  test('invalid bytes stay, and shift no edit', () => {
    const junk = fc
      .array(fc.oneof(fc.integer({ min: 0x80, max: 0xff }), fc.constantFrom(0x20, 0x35)))
      .map((codes) => Buffer.from(codes).toString('latin1'));
    const encodings = fc.constantFrom('utf-8', 'shift_jis', 'gb18030', 'big5', 'euc-jp', 'euc-kr', 'koi8-r');
    const property = fc.property(junk, junk, encodings, (a, b, encoding) => {
      const bytes = (middle) => Buffer.from(`.${a}${middle}${b}${middle}${a}`, 'latin1');
      expect(
        rewrite(bytes('<i>x</i>'), (page) => page.setText('i', 'yz').insertText('i', 'before', '!'), { encoding }),
      ).toEqual(bytes('!<i>yz</i>'));
    });
    fc.assert(property, runs(500));
  });
});

test('no edit of any markup turns text into an element or an attribute', () => {
  const PAYLOAD = '<evil evil="1"> evil=1 "\' evil ';
  const edits = [
    (page, node) => page.remove(node),
    (page, node) => page.unwrap(node),
    (page, node) => page.rename(node, 'span'),
    (page, node) => page.wrap(node, 'div', { title: PAYLOAD }),
    (page, node) => page.setText(node, `evil ${PAYLOAD}`),
    (page, node) => page.setAttribute(node, 'title', PAYLOAD),
    (page, node) => page.removeAttribute(node, 'id'),
    ...['before', 'prepend', 'append', 'after'].map(
      (at) => (page, node) => page.insertText(node, at, `evil ${PAYLOAD}`),
    ),
  ];
  const isEvil = (html) => parse(html).css('evil, [evil]').length > 0;
  const soup = fc
    .tuple(
      tagSoup,
      fc.constantFrom('evil>', '<xmp><evil></xmp>', '<![CDATA[><evil>]]>', '<style><evil></style>'),
      tagSoup,
    )
    // A frameset or a column makes the parser pass over real tags.
    .map((parts) => parts.join('').replace(/<frameset|<col/g, '<p'));
  const property = fc.property(
    soup,
    fc.array(fc.tuple(fc.nat(), fc.constantFrom(...edits)), { maxLength: 4 }),
    (html, steps) => {
      fc.pre(!/<\/evil|evil="/.test(parse(html).outerHTML) && !isEvil(html));
      const edit = (page) => {
        const nodes = page.document.xpath('//node()');
        for (const [index, step] of steps) step(page, nodes[index % nodes.length]);
      };
      try {
        expect(isEvil(rewrite(html, edit))).toBe(false);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
      }
    },
  );
  fc.assert(property, runs(3000));
}, 60_000);

test('masking changes the masked letters of any markup and nothing else', () => {
  const property = fc.property(tagSoup, (soup) => {
    const masked = rewrite(Buffer.from(soup), (page) => page.mask('庭')).toString();
    expect(parse(masked).text).toBe(parse(soup).text.replaceAll('庭', '*'));
    expect(masked.replaceAll('*', '庭')).toBe(soup);
  });
  fc.assert(property, runs(1500));
}, 60_000);
