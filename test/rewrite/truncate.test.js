import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { truncate, UsageError } from '../../dist/index.js';
import { sharedPath, sharedTest } from '../support/shared.js';
import { runs, tagSoup } from '../support/tag-soup.js';
import { judge, letters } from './judge.js';

const graphemes = (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
const cutAt = (html, chars) => truncate(html, { chars, cut: 'anywhere', ellipsis: '' });

test.each([
  ['<p>one two three</p>', { chars: 9 }, '<p>one two…</p>'],
  ['<p>one two three</p>', { chars: 7 }, '<p>one two…</p>'],
  ['<p>one two three</p>', { chars: 9, cut: 'anywhere' }, '<p>one two t…</p>'],
  ['<p>one two</p><img src=a>', { chars: 7 }, '<p>one two</p><img src="a">'],
  ['Il dit « oui » et part', { chars: 10 }, 'Il dit…'],
  ['Il dit «&nbsp;oui&nbsp;» et part', { chars: 8 }, 'Il dit…'],
  ['Er sagt »so« und geht', { chars: 14 }, 'Er sagt »so«…'],
  ['Prix « 1&nbsp;250&nbsp;000 € »', { chars: 14 }, 'Prix…'],
  ['Prix 10&nbsp;000 euros', { words: 2 }, 'Prix…'],
  ['Prix 10&nbsp;000 euros', { chars: 13 }, 'Prix 10&nbsp;000…'],
  ['価格は１２，０００円です', { chars: 7 }, '価格は…'],
  ['<p>unbreakable</p>', { chars: 3 }, '<p>unb…</p>'],
  ['one t<b>wo</b>s', { chars: 6 }, 'one…'],
  ['a \n\t b   c d', { chars: 5 }, 'a \n\t b   c…'],
  ['<pre>\n\na   b</pre>', { chars: 5, cut: 'anywhere' }, '<pre>\n\na…</pre>'],
  ['<p>one</p><ul><li><img src=a><b>two</b></ul>', { chars: 5 }, '<p>one…</p>'],
  ['</div></td>a</table> b c', { chars: 3 }, 'a b…'],
  ['<p>a b</p>', { chars: 0 }, '…'],
  ['', { chars: 0 }, ''],
  ['<svg><noembed>a', { chars: 1 }, '<svg>a</svg>'],
  ['a b', { chars: 1, ellipsis: '<&>' }, 'a&lt;&amp;&gt;'],
  ['<title>t</title><style>s</style><!--c--><i hidden>h</i>a<script>x</script>', { chars: 5, trusted: true }, 'a'],
  ['<!doctype html><title>t</title><body hidden>a b', { chars: 1 }, 'a…'],
  ['a <video src=v>no video</video> b c', { chars: 3 }, 'a <video src="v">no video</video> b…'],
  ['a <object data=v>no plug-in here</object> b', { chars: 6, trusted: true }, 'a…'],
  ['a <svg><text>b c</text><path/></svg> d', { chars: 5 }, 'a <svg><text>b c</text><path></path></svg>…'],
  ["It's a well-known — fact, too", { words: 4 }, "It's a well-known — fact,…"],
  ['one two.', { words: 2 }, 'one two.'],
  ['<p>one</p><p>two</p>', { words: 1 }, '<p>one…</p>'],
  ['我们喜欢北京，也喜欢上海。', { words: 3 }, '我们喜欢北京，…'],
  ['今日は「天気」です', { words: 2 }, '今日は…'],
  ['我们喜欢北京', { chars: 5 }, '我们喜欢…'],
  ['请看https://example.org/a/b的图片', { chars: 22 }, '请看…'],
  ['请看https://example.org/a/b的图片', { words: 3 }, '请看https://example.org/a/b的…'],
  ['有Apple，Google，Microsoft', { chars: 18 }, '有Apple，Google，…'],
  ['một việc'.normalize('NFD'), { chars: 7 }, 'một…'.normalize('NFD')],
  ['<p>&#32;one two three</p>', { chars: 9 }, '<p> one two…</p>'],
  [
    '<table><tr><td>a<table><tr><td>b c<td colspan=2>d<tr><td>e</table><th>f</table>',
    { chars: 3 },
    '<table><tbody><tr><td>a<table><tbody><tr><td>b…</td><td colspan="2"></td></tr></tbody></table></td><th></th></tr></tbody></table>',
  ],
])('%j with %j', (html, options, expected) => {
  expect(truncate(html, options)).toBe(expected);
});

test.each([
  { chars: -1 },
  { chars: 1.5 },
  { words: Number.NaN },
  { chars: '3' },
  {},
  undefined,
  { chars: 1, words: 1 },
  { chars: 1, cut: 'x' },
])('%j is refused', (options) => expect(() => truncate('a', options)).toThrow(UsageError));

test('a cut is after whole graphemes, as Intl.Segmenter finds them', () => {
  const unit = fc.constantFrom(
    'a',
    'é',
    'e\u0301',
    '🧑‍🌾',
    '🇩🇪',
    '🇫',
    '한',
    '\u1100\u1161',
    'क्षि',
    '漢',
    '❤️',
    'กำ',
    'ｶﾞ',
  );
  const property = fc.property(fc.array(unit, { maxLength: 600, size: 'max' }), fc.nat(500), (units, chars) => {
    const text = units.join('');
    expect(cutAt(text, chars)).toBe(graphemes(text).slice(0, chars).join(''));
  });
  fc.assert(property, runs(100));
});

test('a long input is read only as far as is needed', () => {
  const html = '<p>Some <b>words</b> here.</p>'.repeat(100_000);
  for (const input of [html, Buffer.from(html), Buffer.from(`\ufeff${html}`, 'utf16le')]) {
    expect(truncate(input, { words: 2, maxPageBytes: 4000 })).toBe('<p>Some <b>words…</b></p>');
  }
});

test('what comes much later in a table still counts', () => {
  const html = `<table><tr><td>${'word '.repeat(5000)}<td>b</td>first</table>`;
  expect(truncate(html, { words: 2 })).toBe('first<table><tbody><tr><td>word…</td><td></td></tr></tbody></table>');
});

test('the text of a teaser is a prefix of the whole, within the limit', () => {
  // parse5 follows other rules for these.
  const page = tagSoup
    .filter((html) => !/<select|<template|<frameset|<\?|CDATA|\0/.test(html))
    .map((html) => `<!DOCTYPE html><body>${html}`);
  const property = fc.property(page, fc.nat(12), (html, chars) => {
    const kept = letters(judge(`<!DOCTYPE html><body>${cutAt(html, chars)}`));
    expect(letters(judge(html)).slice(0, kept.length)).toBe(kept);
    expect(graphemes(kept).length).toBeLessThanOrEqual(chars);
    expect(letters(judge(`<!DOCTYPE html><body>${cutAt(html, 10_000)}`))).toBe(letters(judge(html)));
  });
  fc.assert(property, runs(1000));
}, 60_000);

sharedTest('the reported cases pass', () => {
  const cases = JSON.parse(fs.readFileSync(sharedPath('cases/user-reports.json'))).filter(
    ({ kind }) => kind === 'truncate',
  );
  expect(cases.length).toBeGreaterThan(0);
  expect(cases.map(({ html, limit }) => cutAt(html, limit))).toEqual(cases.map(({ expected }) => expected));
});

test.each([
  '花园每天早上九点开放，天黑以后关门。欢迎（大家）前来参观：“图书馆”在2号楼，Wi-Fi免费！',
  '请在10月5日用iPhone打开网页，输入abc以后选择コーヒー牛乳或者ケーキを食べます。',
  '庭は毎朝九時に開きます。暗くなったら、「コンピューター室」も閉まります！',
])('a cut by characters steps back to where a cut by words falls, in %s', (text) => {
  const byWords = Array.from(text, (_, index) => truncate(text, { words: index + 1, ellipsis: '' }));
  for (let chars = byWords[0].length; chars < text.length; chars++) {
    expect(truncate(text, { chars, ellipsis: '' })).toBe(byWords.findLast(({ length }) => length <= chars));
  }
});

test('a cut by characters and one by words agree in any mix of scripts and punctuation', () => {
  const pieces = `花园 图书馆 的 ありがとう コーヒー สวัสดี ภาษา 𠮷 葛\u{e0100} 한국 Wi-Fi café a/b 25 👍🏽 e\u0323
    ， 。 、 「 」 （ ） « » ( ) [ , - _ · … \u200b`.split(/[ \n]+/);
  const property = fc.property(fc.array(fc.constantFrom(...pieces, ' ', ' '), { maxLength: 12 }), (chosen) => {
    const text = `one ${chosen.join('')} end`.replace(/ +/g, ' ');
    const units = graphemes(text);
    const byWords = units.map((_, index) => truncate(text, { words: index + 1, ellipsis: '' }));
    for (let chars = 'one'.length; chars < units.length; chars++) {
      const most = units.slice(0, chars).join('').length;
      const expected = byWords.findLast(({ length }) => length <= most);
      const cut = truncate(text, { chars, ellipsis: '' });
      // Punctuation that stands alone is no word, but there is no need to step back over it.
      expect(cut.replace(/(?: [\p{P}\u200b]+)+$/u, '')).toBe(expected);
    }
  });
  fc.assert(property, runs(300));
});

test.each(['é', '—', '「'])('a run of millions of %s is cut like any text', (character) => {
  const text = `one ${character.repeat(5_000_000)} end`;
  for (const options of [{ words: 2 }, { chars: 4_999_990 }]) {
    expect(text.startsWith(truncate(text, { ...options, ellipsis: '' }))).toBe(true);
  }
});
