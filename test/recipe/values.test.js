import { describe, expect, test } from 'vitest';
import { run } from './helpers.js';

function read(as, text, lang, more = {}) {
  const page = `<html${lang ? ` lang=${lang}` : ''}><p>${text}</p>`;
  const { records, warnings } = run({ fields: { value: { css: 'p', as, ...more } } }, page);
  return { value: records[0].value, warnings };
}

function expectRead(as, text, lang, expected) {
  const { value, warnings } = read(as, text, lang);
  expect(value).toEqual(expected);
  expect(warnings).toMatchObject(expected === null ? [{ kind: 'unreadable', field: 'value' }] : []);
}

describe('number', () => {
  test.each([
    ['2.480,50&nbsp;€', 'de', 2480.5],
    ['2.480,50 €', 'en', 2480.5],
    ['$1,299', 'en', 1299],
    ['$1,299', '', 1299],
    ['$1,299', 'de', null],
    ['1,299 €', 'de', 1.299],
    ['1.299', 'de-AT', 1299],
    ['1,299', 'de-CH', null],
    ['1.299', 'de', 1299],
    ['1.299', 'en', 1.299],
    ['1,299', '', null],
    ['1,299', 'zz', null],
    ['0,299', '', 0.299],
    ['1&#x202f;299,5', 'fr', 1299.5],
    ['CHF 1’299.50', 'de-CH', 1299.5],
    ['₹12,34,567', 'en-IN', 1234567],
    ['1,234,567', 'de', 1234567],
    ['١٬٢٣٤٫٥', 'ar', 1234.5],
    ['−5', 'en', -5],
    ['-$5.25', 'en', -5.25],
    ['$-5', 'en', -5],
    ['Change: -0.5%', 'en', -0.5],
    ['Rake - 5', 'en', 5],
    ['A-5', 'en', 5],
    ['49,- €', 'de', 49],
    ['Rs.500', 'en', 500],
    ['.5', 'en', 0.5],
    ['1.5e3', 'en', 1500],
    ['5 m', 'en', 5],
    ['In stock (22 available).', 'en', 22],
    ['$5m', 'en', null],
    ['1.2k', 'en', null],
    ['3 million', 'en', null],
    ['($5.00)', 'en', null],
    ['10–20', 'en', null],
    ['1½', 'en', null],
    ['1.2.3', 'en', null],
    ['12,34,5', 'en', null],
    ['12345678901234567890', 'en', null],
    ['$19<sup>99</sup>', 'en', null],
    ['<span>19</span><span>99</span> €', 'en', null],
    ['$19.<sup>99</sup>', 'en', 19.99],
    ['1<!-- -->9', 'en', 19],
    ['<span>19</span> <span>990</span>', 'en', null],
    ['<s>299</s>&nbsp;<b>199</b> €', 'de', null],
    ['$3<sup>499</sup>', 'en', null],
    ['19<span>&thinsp;</span>990 ₽', 'ru', 19990],
    ['<b>19 990</b> <i>₽</i>', 'ru', 19990],
    ['3.4b', 'en', null],
    ['221b', 'en', 221],
    ['3.4 bar', 'en', 3.4],
    ['1.000 €', 'en', null],
    ['3 Tausend', 'de', null],
    ['5 tys.', 'pl', null],
    ['2 Milyon', 'tr', null],
    ['5 लाख', 'hi', null],
    ['1.5 MILLION', 'en', null],
    ['60w', 'en', 60],
    ['2 mi', 'en', 2],
    ['2 mi', 'pt', null],
    ['‑5', 'en', -5],
    ['USD-5.00', 'en', -5],
    ['-%20', 'tr', -20],
    ['-.50', 'en', -0.5],
    ['-,99 €', 'de', null],
    ['▲500', 'ja', null],
    ['Balance: ($1,200.00)', 'en', null],
    ['CHF 1‘299.00', 'de-CH', 1299],
    ['Rp 15.000', 'en', null],
    ['Rp 15.000', 'id', 15000],
    ['R$ 1.299', 'en', null],
    ['1.299 TL', 'en', null],
    ['1,299 USD', 'de', null],
    ['1.000 reviews', 'en', null],
    ['1.000', 'en', 1],
    ['$3.459', 'en', 3.459],
    ['KWD 1.250', 'en', 1.25],
    ['S/.500', 'es', 500],
    ['रु.500', 'hi', 500],
    ['19,⁹⁹ €', 'de', null],
    ['25 m²', 'en', 25],
    ['19e99', 'fr', null],
    ['50p', 'en', null],
    ['99¢', 'en', null],
    ['1080p', 'en', 1080],
    ['iPhone 15 128GB', 'en', null],
    ['1 299zł', 'pl', 1299],
    ['<b>5</b><br>100', 'en', null],
    ['-kr 5', 'sv', -5],
    ['-Rs. 500', 'en', -500],
    ['Discount: - $5.00', 'en', null],
    ['minus 5', 'de', null],
    ['(1,234.50)', 'en', null],
    ['(4.5)', 'en', 4.5],
    ['1.2m views', 'en', null],
    ['USD 5m', 'en', null],
    ['$5 MM', 'en', null],
    ['25 MM', 'en', 25],
    ['5 TEUR', 'de', null],
    ['5+ million', 'en', null],
    ['5ล้านบาท', 'th', null],
    ['1.2w', 'zh', null],
    ['１，２９９円', 'ja', 1299],
    ['call us', 'en', null],
  ])('%s under lang=%s', (text, lang, expected) => expectRead('number', text, lang, expected));

  test('the recipe’s locale outranks the page’s', () => {
    expect(read('number', '1.299', 'en', { locale: 'de' }).value).toBe(1299);
  });

  test('a decimal point in JSON-LD is not taken for a German thousands mark', () => {
    const page = '<html lang=de><script type="application/ld+json">{"a": "12.500", "b": "12.50"}</script>';
    const fields = { a: { jsonld: '$.a', as: 'number' }, b: { jsonld: '$.b', as: 'number' } };
    expect(run({ fields }, page).records).toEqual([{ a: null, b: 12.5 }]);
  });

  test('nor is one in a <meta> or an attribute', () => {
    const page = '<html lang=de><meta content=1.299><p data-stars=4.125 title="1.299 Stimmen">';
    const number = (css) => ({ css, as: 'number' });
    const fields = { a: number('meta'), b: number('p::attr(data-stars)'), c: number('p::attr(title)') };
    expect(run({ fields }, page).records).toEqual([{ a: null, b: null, c: 1299 }]);
  });

  test('a default fills an absent value, but not an unreadable one', () => {
    expect(read('integer', '', 'en', { default: 0 })).toEqual({ value: 0, warnings: [] });
    const { value, warnings } = read('integer', '2.5', 'en', { default: 0 });
    expect([value, warnings[0].message]).toEqual([null, 'field "value": "2.5" is not a whole number']);
  });
});

describe('date', () => {
  test.each([
    ['2026-03-04', '', '2026-03-04'],
    ['2026-03-04T05:06:07Z', '', '2026-03-04T05:06:07Z'],
    ['2026-03-04T05:06:07.250+0100', '', '2026-03-04T05:06:07.250+01:00'],
    ['2026-03-04 23:30', '', '2026-03-04T23:30:00'],
    ['Wed, 04 Mar 2026 05:06:07 GMT', '', '2026-03-04T05:06:07Z'],
    ['Posted March 4th, 2026 at 12:05 a.m. EST', 'en', '2026-03-04T00:05:00-05:00'],
    ['5 pm, Sept. 4, 2026', 'en', '2026-09-04T17:00:00'],
    ['4 March 2026 · 5 min read', 'en', '2026-03-04'],
    ['March 2026', 'en', '2026-03'],
    ['03/04/2026', 'en', null],
    ['03/04/2026', '', null],
    ['03/04/2026', 'en-US', '2026-03-04'],
    ['03/04/2026', 'en-GB', '2026-04-03'],
    ['13/04/2026', 'en', '2026-04-13'],
    ['03.04.2026, 14.30 Uhr', 'de', '2026-04-03T14:30:00'],
    ['Mittwoch, 4. März 2026', 'de', '2026-03-04'],
    ['le 1er février 2026 à 9h05', 'fr', '2026-02-01T09:05:00'],
    ['4 de marzo de 2026', 'es', '2026-03-04'],
    ['4 марта 2026 г.', 'ru', '2026-03-04'],
    ['2026年3月4日 午後3:00', 'ja', '2026-03-04T15:00:00'],
    ['03/04/26', 'en-US', null],
    ['30 February 2026', 'en', null],
    ['3–5 May 2026', 'en', null],
    ['May 3–5, 2026', 'en', null],
    ['1 May 2026 to 2 June 2026', 'en', null],
    ['4 May 2026 10:00–12:00', 'en', null],
    ['4 May 2026 10:00-12:00', 'en', null],
    ['4 May 2026 10:00 CST', 'en', null],
    ['Sun hat, now on sale', 'en', null],
    ['March 3, 2026, 5:00 a.m. ET', 'en', '2026-03-03T05:00:00-05:00'],
    ['July 3, 2026, 5:00 p.m. PT', 'en', '2026-07-03T17:00:00-07:00'],
    ['March 8, 2026 3:30 am ET', 'en', '2026-03-08T03:30:00-04:00'],
    ['November 1, 2026 1:30 am ET', 'en', null],
    ['Tue 3 Mar 2026 14.05 GMT', 'en', '2026-03-03T14:05:00Z'],
    ['March 3, 2026 at noon', 'en', '2026-03-03T12:00:00'],
    ['March 3, 2026 · 2h ago', 'en', '2026-03-03'],
    ['20260304T100000Z', 'en', '2026-03-04T10:00:00Z'],
    ['2026-03-04T10:00:00,5Z', 'en', '2026-03-04T10:00:00.5Z'],
    ['March - April 2026', 'en', null],
    ['March 3, 2026 9-5pm', 'en', null],
    ['12:30 Uhr am 4. Mrz 2026', 'de', '2026-03-04T12:30:00'],
    ['12:30 am 4. März 2026', 'de', '2026-03-04T12:30:00'],
    ['1er aout 2026 à 14 h 05', 'fr', '2026-08-01T14:05:00'],
    ['4 de março de 2026 às 14h', 'pt', '2026-03-04T14:00:00'],
    ['4 de marzo de 2026 a las 5:30 de la tarde', 'es', '2026-03-04T17:30:00'],
    ['4.3.2026 klo 14.05', 'fi', '2026-03-04T14:05:00'],
    ['4. červen 2026', 'cs', '2026-06-04'],
    ['4 NİSAN 2026', 'tr', '2026-04-04'],
    ['4 ΜΑΡΤΙΟΥ 2026, 2:05 μ.μ.', 'el', '2026-03-04T14:05:00'],
    ['04.03.2026 14:05 МСК', 'ru', '2026-03-04T14:05:00+03:00'],
    ['٤ مارس ٢٠٢٦ ٢:٠٥ م', 'ar', '2026-03-04T14:05:00'],
    ['1447/09/15', 'ar', null],
    ['4 במרץ 2026', 'he', '2026-03-04'],
    ['4 मई 2026', 'hi', '2026-05-04'],
    ['4 tháng 3, 2026 2:05 CH', 'vi', '2026-03-04T14:05:00'],
    ['2026년 3월 4일 오후 2시 5분', 'ko', '2026-03-04T14:05:00'],
    ['2026年3月4日 14点05分', 'zh', '2026-03-04T14:05:00'],
    ['2026年3月4日 午後2時', 'ja', '2026-03-04T14:00:00'],
    ['6 June 2013 15.45 BST', 'en-GB', '2013-06-06T15:45:00+01:00'],
    ['6 June 2013 15:45 IST', 'en-IN', '2013-06-06T15:45:00+05:30'],
    ['2026-02-29', 'en', null],
    ['2026-03-04+01:00', 'en', '2026-03-04'],
    ['2026-03-04t10:00:00z', 'en', '2026-03-04T10:00:00Z'],
    ['March 4, 2026 5:30p', 'en', '2026-03-04T17:30:00'],
    ['2026/03/04 PM3:00', 'ja', '2026-03-04T15:00:00'],
    ['2026年3月4日 15：30', 'ja', '2026-03-04T15:30:00'],
    ['2026年3月4日 下午3点半', 'zh', '2026-03-04T15:30:00'],
    ['2026年3月4日 晚上12点', 'zh', null],
    ['2026년 3월 4일 밤 9시', 'ko', '2026-03-04T21:00:00'],
    ['4 मार्च 2026 शाम 5:30', 'hi', '2026-03-04T17:30:00'],
    ['4 Mart 2026 ÖS 3:00', 'tr', '2026-03-04T15:00:00'],
    ['4 Maret 2026 5:30 sore', 'id', '2026-03-04T17:30:00'],
    ['4 марта 2026, 2:30 ночи', 'ru', '2026-03-04T02:30:00'],
    ['4. März 2026, 8 Uhr abends', 'de', '2026-03-04T20:00:00'],
    ['4. März 2026, 14 Uhr 30', 'de', '2026-03-04T14:30:00'],
    ['4 maart 2026 om 14u30', 'nl', '2026-03-04T14:30:00'],
    ['March 4, 2026 12:00 midnight', 'en', null],
    ['March 4, 2026, 3:45 min', 'en', '2026-03-04'],
    ['March 4, 2026 Duration 12:45', 'en', '2026-03-04'],
    ['Length: 1:12:45 | March 4, 2026', 'en', '2026-03-04'],
    ['4. März 2026, 20:15 Uhr, Dauer: 45:10', 'de', '2026-03-04T20:15:00'],
    ['4 mars 2026 · Durée : 1h30', 'fr', '2026-03-04'],
    ['March 4, 2026 Duration 10:00–12:00', 'en', null],
    ['March 4, 2026 Kick-off 12:45', 'en', '2026-03-04T12:45:00'],
    ['4 March 2026 10:00 GMT +1', 'en', '2026-03-04T10:00:00+01:00'],
    ['4 March 2026 10:00 GMT+5.5', 'en', null],
    ['4 March 2026 10:00 +12 comments', 'en', '2026-03-04T10:00:00'],
    ['4 March 2026 3:06pm, EST', 'en', '2026-03-04T15:06:00-05:00'],
    ['10:00, 4 March 2026 (UTC)', 'en', '2026-03-04T10:00:00Z'],
    ['4 March 2026 10:00 Eastern', 'en', '2026-03-04T10:00:00-05:00'],
    ['4 March 2026 10:00 PST', 'en-PH', '2026-03-04T10:00:00+08:00'],
    ['Wed, 04 Mar 2026', 'fi', '2026-03-04'],
    ['03/04/2026', 'en-BR', null],
    ['03/04/2026', 'es-US', null],
    ['Issue 12, March 2026', 'en', null],
    ['4 March 2026 until 6 March', 'en', null],
    ['2026年3月4日(水)～6日(金)', 'ja', null],
    ['2569-03-04', 'en', null],
    ['yesterday', 'en', null],
  ])('%s under lang=%s', (text, lang, expected) => expectRead('date', text, lang, expected));
});

test.each([
  ['boolean', 'Yes', true],
  ['boolean', '0', false],
  ['boolean', 'HAYIR', false],
  ['boolean', 'perhaps', null],
  ['json', '{"a": [1, true]}', { a: [1, true] }],
  ['json', "{a: 'b',}", { a: 'b' }],
  ['json', '{"a": ', null],
  ['json', `${'['.repeat(9000)}${']'.repeat(9000)}`, null],
  ['url', 'http://[', null],
])('%s, case %#', (as, text, expected) => expectRead(as, text, 'en', expected));

test('digits in several elements are one number where the recipe says so', () => {
  for (const rule of [{ take: 'text' }, { regex: '[\\d ]+' }]) {
    expect(read('number', '<span>19</span> <span>990</span>', 'en', rule).value).toBe(19990);
  }
});
