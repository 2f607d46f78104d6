import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile, nextLinkSelector, parse, recordAround, selectorFor, suggestField } from '../../dist/index.js';

const card = (name, price, extra = '') =>
  `<li class="col-md-4"><article class="plant ${extra}"><img src="/${name}.png"><h3><a href="/p/${name}">${name}</a></h3>
   <p class="css-1x9k2z price">${price}</p><div><a class="tag">a${name}</a><a class="tag">b${name}</a></div></article></li>`;
const listing = parse(`<nav><ul><li><a href="/">Home</a><li><a href="/shop">Shop</a></ul></nav><h1>Plants</h1>
  <ul class="row">${card('Fern', '£4.50')}${card('Moss', '£2.00', 'advert')}${card('Ivy', '£3.10')}</ul>`);
const one = (page, selector, index = 0) => page.css(selector)[index];
const texts = ({ matches }) => matches.map((node) => node.text);

test('prefers what lasts', () => {
  const page = parse(`<h1 id="a-fern" class="mt-2">A fern</h1><b class="sc-bdVaJa cost" itemprop="price">1</b>
    <i class="Card_note__x7Yz2">n</i><i>o</i><table><tr><th>Size<td>3<tr><th> Pot <td>4</table>`);
  const of = (selector, index) => selectorFor(one(page, selector, index)).selector;
  expect([of('h1'), of('b'), of('i')]).toEqual(['h1', '[itemprop=price]', '[class*="Card_note__"]']);
  expect(of('td', 1)).toBe('//th[normalize-space()="Pot"]/following-sibling::td[1]');
});

test('finds the record around a node, and a selector within it', () => {
  for (const selector of ['.price', 'h3 a', '.tag', 'img'])
    expect(recordAround(one(listing, selector)).selector).toBe('.plant');
  expect(recordAround(one(listing, 'h1'))).toBeNull();
  const price = selectorFor(one(listing, '.price', 1), { each: '.plant' });
  expect([price.selector, texts(price)]).toEqual(['.price', ['£4.50', '£2.00', '£3.10']]);
  expect(selectorFor(one(listing, 'h3 a::attr(href)'), { each: '.plant' }).matches).toEqual(
    listing.css('h3 a::attr(href)'),
  );
  expect(selectorFor(one(listing, 'h1'), { each: '.plant' })).toBeNull();
});

test('a table of rows is a list, and a table of labelled values is not', () => {
  const rows = parse('<table><tr><th>Name<th>Age<tr><td>Ann<td>3<tr><td>Bo<td>4<tr><td>Cy<td>5</table>');
  const { selector } = recordAround(one(rows, 'td', 1));
  expect(texts(selectorFor(one(rows, 'td', 1), { each: selector }))).toEqual(['3', '4', '5']);
  expect(rows.css(selector)).toHaveLength(3);
  expect(suggestField(one(rows, 'td', 1))).toMatchObject({ name: 'age', as: 'integer' });
  expect(recordAround(one(parse('<table><tr><th>A<td>1<tr><th>B<td>2<tr><th>C<td>3</table>'), 'td'))).toBeNull();
});

test('further nodes widen a selector, and excluded ones narrow it', () => {
  const plants = listing.css('.plant');
  expect(selectorFor(plants[0], { all: true }).matches).toEqual(plants);
  expect(selectorFor(plants[0], { all: true, exclude: [plants[1]] }).selector).toBe('.plant:not(.advert)');
  expect(texts(selectorFor([one(listing, 'h1'), one(listing, '.price')]))).toEqual([
    'Plants',
    '£4.50',
    '£2.00',
    '£3.10',
  ]);
});

test('further pages decide between candidates', () => {
  const [first, second] = ['green', 'red'].map((colour) => parse(`<p>x</p><p class="${colour} variety">y</p>`));
  expect(selectorFor(one(first, 'p', 1), { pages: [second] }).selector).toBe('.variety');
});

test('suggests names and types', () => {
  expect(suggestField(one(listing, '.price'))).toMatchObject({ name: 'price', as: 'number' });
  expect(suggestField(one(listing, 'h3 a'), ['title']).name).toBe('title_2');
  const image = suggestField(one(listing, 'img'));
  expect([image.name, image.as, image.node.text]).toEqual(['image', 'url', '/Fern.png']);
});

test.each([
  ['<ul class="pager"><li class="next"><a href="2">On</a></ul><a href="x">x</a>', '.next a'],
  [
    '<div class="pages"><a href="2">2</a><a href="2">Next ›</a></div><a href="k">Next of Kin</a>',
    '.pages a:contains("Next ›")',
  ],
  ['<a href="x">x</a><a rel="next" href="2">2</a>', 'a[rel=next]'],
])('finds the next link in %s', (html, selector) => {
  const found = nextLinkSelector(parse(html));
  expect(found.matches.map((link) => link.attr('href'))).toEqual(['2']);
  expect(selector.endsWith(found.selector)).toBe(true);
});

test('a clicked page number is known by the current one before it', () => {
  const page = parse('<ul><li class="active">1<li><a href="2">2</a><li><a href="3">3</a></ul>');
  expect(nextLinkSelector(one(page, 'a')).selector).toBe('.active + li a');
  expect(nextLinkSelector(page).selector).toBe('.active + li a');
});

test('any element, whatever its names, gets a selector that a recipe reads it with', () => {
  const word = fc.oneof(fc.constantFrom('a', '1a', '-', 'a:b', 'é', "it's", 'Size:'), fc.string({ maxLength: 4 }));
  const tag = fc.record({
    name: fc.constantFrom('div', 'b', 'dt', 'x:y', 'h2', 'svg'),
    word,
    attribute: fc.constantFrom('class', 'id', 'itemprop'),
    closes: fc.boolean(),
  });
  const write = ({ name, word, attribute, closes }) => {
    const text = word.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    return `<${name} ${attribute}="${text}">${text}${closes ? `</${name}>` : ''}`;
  };
  const check = (tags) => {
    const page = parse(tags.map(write).join(''));
    for (const node of page.css('body *')) {
      const [{ values }] = compile({ fields: { value: selectorFor(node).selector } }).explain(page);
      expect(values[0].node).toBe(node);
    }
  };
  fc.assert(fc.property(fc.array(tag, { maxLength: 8 }), check), { seed: 8, numRuns: 40 });
});

test.each([
  ['de', '1. März 2026', 'date'],
  ['de', '01.03.2026', 'date'],
  ['es', '1 de marzo de 2026', 'date'],
  ['ja', '2026年3月1日', 'date'],
  ['', 'March 1, 2026', 'date'],
  ['', '2026-03-01T10:00:00+01:00', 'date'],
  ['', '13/04/2026', undefined],
  ['', '20260301', undefined],
  ['', '31 February 2026', undefined],
  ['de', 'Konzert am 1. März 2026', undefined],
])('on a page in "%s", %s gets the type %s', (language, text, as) => {
  expect(suggestField(one(parse(`<html lang="${language}"><p>${text}</p>`), 'p')).as).toBe(as);
});

test('a name of one digit keeps the combinator after it', () => {
  const page = parse('<div id="7"><p><b>One</b></p></div><div id="8"><p><b>Two</b></p></div>');
  const [wanted, other] = page.css('b');
  expect(selectorFor(wanted, { exclude: [other], all: true }).matches).toEqual([wanted]);
});
