import { expect, test } from 'vitest';
import { nextLinkSelector, parse } from '../../dist/index.js';

const hrefs = (html, selector) =>
  parse(html)
    .css(selector)
    .map((link) => link.attr('href'));
const numbers = (link) => [1, 2, 3, 4].map(link).join(' ');
const corner = (number) => ({ 1: 'rounded-l', 4: 'rounded-r' })[number] ?? '';

test.each([
  [
    'the link',
    (number, looks) => `<a class="px-2 ${corner(number)} ${looks}" href="/seeds?page=${number}">${number}</a>`,
  ],
  [
    'its item',
    (number, looks) => `<li class="${corner(number)} ${looks}"><a href="/seeds?page=${number}">${number}</a></li>`,
  ],
])('the current page is the number for which %s looks different', (_, item) => {
  const page = (current) =>
    `<ul class="flex">${numbers((number) => item(number, number === current ? 'bg-teal-700 text-white' : 'bg-white'))}</ul>`;
  const { selector } = nextLinkSelector(parse(page(1)));
  expect([1, 2, 3, 4].map((current) => hrefs(page(current), selector))).toEqual([
    ['/seeds?page=2'],
    ['/seeds?page=3'],
    ['/seeds?page=4'],
    [],
  ]);
  expect(nextLinkSelector(parse(page(3))).matches[0].text).toBe('4');
  expect(nextLinkSelector(parse(page(4)))).toBeNull();
});

test('a rounded corner does not mark the current page', () => {
  const link = (number) => `<a class="px-2 ${number === 1 ? 'rounded-l' : ''}" href="?page=${number}">${number}</a>`;
  expect(nextLinkSelector(parse(`<div>${numbers(link)}</div>`))).toBeNull();
});

test.each([
  'Visa fler produkter',
  'Weitere Produkte laden',
  'Voir plus de produits',
  "Charger plus d'articles",
  'Ver más productos',
  'Mostra altri prodotti',
  'Toon meer producten',
  'Pokaż więcej produktów',
])('"%s" is a next link only with a page number', (words) => {
  const found = (href) => nextLinkSelector(parse(`<a href="/">Start</a><p><a href="${href}">${words}</a>`));
  expect(found('/seeds?page=2').matches.map((link) => link.text)).toEqual([words]);
  expect(found('/seeds')).toBeNull();
});
