import { expect, test } from 'vitest';
import { fieldValue, run } from './helpers.js';

const decomposed = (text) => text.normalize('NFD');
const PAGE = `<p class=café>Stück: <b>3</b><p>épuisé<p>가격 <i>5</i><script>var données = { clé: 7 }</script>
  <script type=application/ld+json>{"größe": 9}</script>`;

test.each([
  [{ css: '.café b' }, '3'],
  [{ css: 'p:not(:contains("Stück")):not(:contains("épuisé")) i' }, '5'],
  [{ xpath: 'count(//p[contains(., "가격")])' }, 1],
  [{ css: 'p', regex: 'Stück: (\\d)', as: 'integer', default: 0 }, 3],
  [{ between: ['Stück: <b>', '<'] }, '3'],
  [{ variable: 'données', path: '$.clé' }, 7],
  [{ css: 'p', without: 'b:contains("3"):is(.café *)', regex: ':\\s*(\\d*)' }, ''],
  [{ jsonld: '$.größe' }, 9],
])('%j works when typed with separate accents, on pages of both forms', (field, value) => {
  const typed = JSON.parse(decomposed(JSON.stringify(field)));
  expect([fieldValue(typed, PAGE), fieldValue(typed, decomposed(PAGE))]).toEqual([value, value]);
});

test('so do `each` and the patterns of chunks', () => {
  expect(run(decomposed('each: .café\nfields: { n: b }'), PAGE).records).toEqual([{ n: '3' }]);
  const chunks = decomposed('a <|>regex:Stück: <b>(\\d)<||>\nb <|>token:가격 <i>####</i><||>');
  expect(run(chunks, Buffer.from(PAGE)).records).toEqual([{ a: '3', b: '5' }]);
});

test('a page may write its separate accents as escapes', () => {
  expect(fieldValue(decomposed('p:contains("é") b'), '<p>e&#769;<b>1</b>')).toBe('1');
  expect(fieldValue(decomposed('$.é'), '{"e\\u0301": 1}')).toBe(1);
});
