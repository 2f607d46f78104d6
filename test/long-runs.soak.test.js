// V8 needs stack for each repetition of a group or a Unicode class, and runs out of it within millions.
import { expect, test } from 'vitest';
import { FormulaGuard } from '../src/export/formats/formula-guard.ts';
import { clean, compile, jsonLd, learn, mapUrls, parse, repair, rewrite, suggestField, xml } from '../src/index.ts';

const run = (piece, count = 6_000_000) => `${piece.repeat(count)}中`;
/** Simple classes take less stack. */
const longerRun = (piece) => run(piece, 17_000_000);
const data = (json) => jsonLd(parse(`<script type="application/ld+json">${json}</script>`));
const list = (tag, first) =>
  parse(`<ul>${[first, 'two', 'three'].map((text) => `<li><${tag}>${text}</${tag}>`).join('')}`);
const ID = '1234567890123456789';

test.each([
  ['a style', () => clean(`<p style="color:${run('a')};color:${run('()')};color:red">`), '<p style="color:red"></p>'],
  ['a name in XML', () => xml(`<p _x${run('1')}>`).includes('<p _x111'), true],
  [
    'a masked text',
    () => rewrite(`${run('a')} a${run('\u0301')} darn`, (page) => page.mask('darn')).slice(-5),
    ' ****',
  ],
  ['a srcset', () => mapUrls(`<img srcset="a ${run('()')}, b">`, () => 'c').slice(-6), '中, c">'],
  ['a string in CSS', () => mapUrls(`<p style="a:'${run('\\a')}' url(b)">`, () => 'c').slice(-8), 'url(c)">'],
  [
    'a value of a cursor script',
    () => Object.values(compile('get <p> ** </p>').extract(`<p>a${run(' ')}</p>`)[0])[0],
    'a 中',
  ],
  ['a year', () => parse(`<input type=date value=${run('1')}>`).css(':valid').length, 1],
  ['an address', () => parse(`<input type=email value=a@${run('a.')}>`).css(':valid').length, 0],
  ['a cell', () => new FormulaGuard({}).guard(`-${longerRun('1')}`).slice(0, 3), "'-1"],
  ['a value to name', () => suggestField(parse(`<p>${longerRun('1')}`).css('p')[0]).as, undefined],
  ['JSON', () => data(`{"a":"${run('\\\\')}","b":${ID}}`)[0].b, ID],
  ['a number in JSON', () => data(`{"a":${run('1').slice(0, -1)}}`)[0].a.length, 6_000_000],
  [
    'a value to repair',
    () => {
      const pages = { before: list('i', run('a')), after: list('u', run('a')) };
      return repair(compile({ each: 'li', fields: { name: 'i' } }), pages).fields.length;
    },
    1,
  ],
])('%s may hold a run of millions', (_, action, expected) => {
  expect(action()).toBe(expected);
});

test.each(['title', 'price'])('the %s of a record to learn from may hold a run of millions', (field) => {
  const card = (name, at) => {
    const extra = (own) => (at === 1 && own === field ? run('a') : '');
    return `<div class=card><h3><a href=/${at}>${name}${extra('title')}</a></h3><b class=price>$${at + 5} ${extra('price')}</b></div>`;
  };
  expect(learn(['Boston fern', 'Sheet moss', 'English ivy', 'Peace lily'].map(card).join('')).records).toHaveLength(4);
});

test('a run of millions is too long for a number', () => {
  const warnings = [];
  const recipe = compile({ fields: { price: { css: 'p', as: 'number' } } });
  recipe.extract(`<p>${run('1,')}`, { onWarning: ({ message }) => warnings.push(message) });
  expect(warnings).toEqual([expect.stringContaining('is too long for a number')]);
});

test('a pattern in XPath that runs out of memory says so', () => {
  expect(() => parse(`<p>${longerRun('a')}`).evaluate('matches(//p, "^.+$")')).toThrow(/ran out of memory/);
});
