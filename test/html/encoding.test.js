import { describe, expect, test } from 'vitest';
import { encodingName, SNIFFING_WINDOW } from '../../src/base/encoding.ts';
import { parse, UsageError } from '../../src/index.ts';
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
