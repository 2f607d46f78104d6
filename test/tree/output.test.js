import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LimitError, parse, parseFragment, truncate, xml } from '../../dist/index.js';
import { escapeAttribute, escapeText } from '../../src/base/escape.ts';
import { collapseWhitespace } from '../../src/base/whitespace.ts';

const PIECES = [
  ...['word', ' ', '  ', '\n', '\r\n', '\r', '\t', '\v', '>', '< ', '=', ';', "'", 'é', 'ÿ', '\xa0', '«', '花园', '🌵'],
  ...[
    '&',
    '&amp;',
    '&amp',
    '&notit;',
    '&copy=',
    '&#32;',
    '&#10',
    '&#xa0;',
    '&nbsp;',
    '&lt;',
    '&quot;',
    'x'.repeat(600),
  ],
];
const markups = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

test('what is written in pieces is what decoding and escaping the whole would give', () => {
  fc.assert(
    fc.property(markups, fc.boolean(), (markup, isBytes) => {
      const html = `<p title="${markup}">${markup}</p>`;
      const [p] = parse(isBytes ? Buffer.from(html) : html, { encoding: 'utf-8' }).css('p');
      expect(p.outerHTML).toBe(`<p title="${escapeAttribute(p.attr('title'))}">${escapeText(p.textContent)}</p>`);
      expect(p.text).toBe(collapseWhitespace(p.textContent));
    }),
    { seed: 11, numRuns: 500 },
  );
});

test('a result is the same wherever it passes the end of the buffer', () => {
  for (const word of ['a', 'abcdefg', 'x'.repeat(511), 'x'.repeat(513), 'é']) {
    const html = `<i title="${word}">${word}&amp;</i>`.repeat(Math.ceil(50_000 / (word.length + 10)));
    expect(parseFragment(Buffer.from(html), { encoding: 'utf-8' }).outerHTML).toBe(html);
  }
});

test('wide characters are the same wherever they pass the end of a buffer, with two pages in turn', () => {
  const pages = ['花', '🌵é', `${'x'.repeat(70)}’`, '园'.repeat(511), '🌵'.repeat(257)].map((word) =>
    `<i title="${word}">${word}&amp;${word}</i>`.repeat(Math.ceil(40_000 / (word.length + 10))),
  );
  const items = pages.map((html) => parseFragment(html).css('i'));
  for (const html of pages) expect(parseFragment(html).outerHTML).toBe(html);
  for (let index = 40; index >= 0; index--) {
    for (const [page, html] of pages.entries()) expect(items[page][index].outerHTML).toBe(html.match(/<i.*?<\/i>/)[0]);
  }
});

test('names that have the same codes in different encodings stay apart', () => {
  const pages = ['<p 花=1 ÿ=2>', '<p 园=1 园园=2>', '<p Ã©=1>', Buffer.from('<p é=1>')];
  expect(pages.map((page) => parseFragment(page).outerHTML)).toEqual([
    '<p 花="1" ÿ="2"></p>',
    '<p 园="1" 园园="2"></p>',
    '<p Ã©="1"></p>',
    '<p é="1"></p>',
  ]);
});

test('a result that no string can hold is refused, and the next one is whole', () => {
  const html = `<p><b title="${'x'.repeat(1e6)}">${'<p>a'.repeat(600)}`;
  expect(() => xml(html)).toThrow(LimitError);
  expect(truncate('<p>one two', { chars: 5 })).toBe('<p>one…</p>');
}, 60_000);

test('text is what the platform decodes, however broken its UTF-8 is', () => {
  const edges = [0x61, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0];
  const pieces = [
    ...edges.map((byte) => Buffer.from([byte])),
    ...['é', '花', '🌵', 'word'].map((one) => Buffer.from(one)),
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((some) => Buffer.concat(some));
  fc.assert(
    fc.property(fc.array(texts, { maxLength: 4 }), (parts) => {
      const page = Buffer.concat(parts.flatMap((part) => [Buffer.from('<b>'), part, Buffer.from('</b>')]));
      const document = parse(page, { encoding: 'utf-8' });
      const decoded = parts.join('');
      expect([document.text, document.textContent]).toEqual([decoded, decoded]);
    }),
    { seed: 12, numRuns: 3000 },
  );
});

test('textContent joins its texts wherever they pass the end of the buffer', () => {
  for (const word of ['a', 'abcdefg', 'x'.repeat(4095), 'x'.repeat(4097), 'é', 'a&b']) {
    const words = Array.from({ length: Math.ceil(10_000 / word.length) }, (_, index) => word + index);
    const html = `<p>${words.map((one) => `<b>${escapeText(one)}</b>`).join('')}`;
    for (const page of [html, Buffer.from(html)]) expect(parse(page).textContent).toBe(words.join(''));
  }
});
