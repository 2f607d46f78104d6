import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { describe, expect, test } from 'vitest';
import { encodingName, MULTI_BYTE, SNIFFING_WINDOW } from '../../src/base/encoding.ts';
import { ChunkDecoder } from '../../src/html/stream/chunk-decoder.ts';
import { parse, UsageError } from '../../src/index.ts';
import { TextFinder } from '../../src/net/until.ts';
import { readDat } from '../support/html5lib.js';
import { sharedFiles, sharedTest } from '../support/shared.js';

const latin1 = (text) => Buffer.from(text, 'latin1');
const padding = (length) => `<!--${'x'.repeat(length)}-->`;

sharedTest('html5lib encodings', () => {
  const cases = sharedFiles('conformance/html5lib-encoding', '.dat').flatMap((file) => readDat(file, 'latin1'));
  expect(cases).toHaveLength(82);
  for (const { id, data, encoding } of cases) {
    // The suite's default is windows-1252. Ours is too, but only for bytes that cannot be UTF-8.
    expect.soft(parse(latin1(`${data}\xff`)).encoding, id).toBe(encodingName(encoding));
  }
});

describe('the encoding of a page', () => {
  const cyrillic = '<title>\xc4\xe0</title>';
  test.each([
    ['a meta', latin1(`<meta charset=windows-1251>${cyrillic}`), {}, 'Да'],
    [
      'a meta after the title and after byte 1024',
      latin1(`${cyrillic}${padding(5000)}<meta charset=cp1251>`),
      {},
      'Да',
    ],
    ['a meta beyond the window', latin1(`${cyrillic}${padding(SNIFFING_WINDOW)}<meta charset=cp1251>`), {}, 'Äà'],
    [
      'the header over a meta',
      latin1(`<meta charset=gbk>${cyrillic}`),
      { contentType: 'text/html;Charset="cp1251"' },
      'Да',
    ],
    [
      'a meta over an unknown header',
      latin1(`<meta charset=cp1251>${cyrillic}`),
      { contentType: 'a/b; charset=no' },
      'Да',
    ],
    ...[
      ['a meta in a script', `<script>write('<meta charset=utf-8>')</script>`],
      ['a meta in a style sheet', '<STYLE>/* <meta charset=gbk> */</STYLE>'],
      ['a script with an open quote', `<script>if (a<b && c=="'") d='</script>`],
      ['a script with an open comment', '<script>a = "<!--"</script>'],
      ['a script tag in an attribute', '<link title="a > <script>">'],
      ['a script tag in a comment', '<!-- <script> -->'],
    ].flatMap(([what, markup]) =>
      [0, 1000, 9000].map((length) => [
        `a meta after ${length} bytes and ${what}`,
        latin1(`${padding(length)}${markup}<meta charset=cp1251>${cyrillic}`),
        {},
        'Да',
      ]),
    ),
    [
      'undeclared UTF-8 with a late meta in a script',
      Buffer.from(`<title>Да</title>${padding(2000)}<script>write('<meta charset=gbk>')</script>`),
      {},
      'Да',
    ],
    ['a repeated header', latin1(cyrillic), { contentType: 'a/b; charset=gbk, a/b; charset=cp1251, a/b' }, 'Да'],
    ['no header, as fetch gives it', Buffer.from('<title>Да</title>'), { contentType: null, encoding: null }, 'Да'],
    ['the option over the header', latin1(cyrillic), { contentType: 'a/b; charset=gbk', encoding: 'cp1251' }, 'Да'],
    ['a BOM over the option', Buffer.from('\ufeff<title>Да</title>'), { encoding: 'gbk' }, 'Да'],
    ['a UTF-16 BOM', Buffer.from('\ufeff<title>Да🌵</title>', 'utf16le'), {}, 'Да🌵'],
    ['undeclared UTF-8', Buffer.from('<title>Да</title>'), {}, 'Да'],
    ['undeclared windows-1252', latin1('<title>\x93\x80\x94</title>'), {}, '“€”'],
    ['Shift_JIS', latin1('<meta charset=sjis><title>\x92\xeb</title>'), {}, '庭'],
    ['broken UTF-8', latin1('<meta charset=utf-8><title>a\xe5\xba&amp;\xff</title>'), {}, 'a\ufffd&\ufffd'],
    ['an encoding that browsers refuse', latin1('<meta charset=iso-2022-kr><title>Hi</title>'), {}, 'Hi'],
    ['a string with a BOM', '\ufeff<title>Да</title>', { encoding: 'gbk' }, 'Да'],
  ])('%s', (_, markup, options, title) => {
    const doc = parse(markup, options);
    expect(doc.title).toBe(title);
    expect(doc.css('body')[0].textContent).toBe('');
  });

  test.each([0, 1, 2, 3])('is UTF-8 when the window ends %i bytes into a character', (shift) => {
    expect(parse(Buffer.from('x'.repeat(shift) + '🌵'.repeat(SNIFFING_WINDOW / 2))).encoding).toBe('UTF-8');
  });

  test('is UTF-8 when the page itself is cut off inside a character', () => {
    expect(parse(Buffer.from('<title>Да</title><p>庭').subarray(0, -1)).title).toBe('Да');
  });

  test('an unknown name for the option is refused', () => {
    expect(() => parse(latin1(''), { encoding: 'utf-9' })).toThrow(UsageError);
  });
});

describe('a page that declares no encoding', () => {
  const SAMPLES = [
    ['Shift_JIS', '図書館は月曜日が休館です。返却は入口の箱をご利用ください。'],
    ['EUC-JP', '図書館は月曜日が休館です。返却は入口の箱をご利用ください。'],
    ['ISO-2022-JP', '図書館は月曜日が休館です。'],
    ['gb18030', '图书馆星期一不开放，我们的工作人员可以在网上为大家提供服务。'],
    ['Big5', '圖書館星期一不開放，我們的工作人員可以在網上為大家提供服務。'],
    ['EUC-KR', '도서관은 월요일에 문을 닫습니다. 책은 입구에 있는 상자에 넣어 주시기 바랍니다.'],
    ['windows-1251', 'Библиотека не работает по понедельникам. Книги можно оставить в ящике при входе.'],
    ['KOI8-R', 'Библиотека не работает по понедельникам. Книги можно оставить в ящике при входе.'],
    ['windows-1252', 'La bibliothèque est fermée le lundi. Déposez les livres à l’entrée, près de la boîte.'],
    ['windows-1252', '© “Café” – 5 €'],
    ['UTF-8', 'Café 図書館'],
  ];
  const encoded = (text, name) => {
    if (name === 'UTF-8') return Buffer.from(text);
    const isMultiByte = MULTI_BYTE.test(name);
    return (isMultiByte ? createMultibyteEncoder : createSinglebyteEncoder)(name.toLowerCase())(text);
  };
  const markup = '<div class="the main part of the page"><a href="/index.html">Home</a></div>\n'.repeat(200);

  test.each(SAMPLES)('is read as %s', (name, text) => {
    const doc = parse(encoded(`${markup}<p>${text}</p>`, name));
    expect([doc.encoding, doc.css('p')[0].text]).toEqual([name, text]);
  });

  test.each(SAMPLES.filter(([name]) => name !== 'ISO-2022-JP'))(
    'is %s after long ASCII, in any chunks',
    (name, text) => {
      const html = `${padding(2 * SNIFFING_WINDOW + 5)}<p>${text}</p>${padding(SNIFFING_WINDOW)}`;
      const bytes = Buffer.from(encoded(html, name));
      expect(parse(bytes).css('p')[0].text).toBe(text);
      for (const size of [7, 50_000, bytes.length]) {
        const decoder = new ChunkDecoder({});
        const finder = new TextFinder('</p>', {});
        let streamed = '';
        let cut;
        for (let at = 0; at < bytes.length; at += size) {
          streamed += decoder.write(bytes.subarray(at, at + size), false);
          if (size > 7) cut ??= finder.push(bytes.subarray(at, at + size));
        }
        expect(streamed + decoder.write(Buffer.alloc(0), true)).toBe(html);
        if (size > 7) expect([cut.encoding, cut.bytes.length]).toEqual([name, bytes.indexOf('</p>') + 4]);
      }
    },
  );

  test('stays UTF-8 despite a stray byte', () => {
    const bytes = Buffer.concat([Buffer.from('<p>Библиотека не работает по понедельникам</p>'), latin1('\xa9')]);
    expect(parse(bytes).encoding).toBe('UTF-8');
  });
});
