// Repair of what a crawl needs beside its fields: the next link, the link that is visited, and detail pages.
import { describe, expect, test } from 'vitest';
import { comparePages, compile, parse, repair } from '../../dist/index.js';
import { listing, PLANTS, redesigned } from './shop.js';

const RECIPE = `each: li.plant
fields:
  name: h3
  link: { css: h3 a, as: url }
crawl:
  follow: a.next # page after page
  visit: link
  pages:
    - match: /p/*
      fields:
        price: .price
      follow: [.reviews a.more]
`;
const pair = (path, before, after) => {
  const [old, now] = [before, after].map((html) => parse(html, { url: path && `https://shop.example${path}` }));
  return { before: old, after: now };
};
const withPager = (page, pager) => page.replace('</main>', `<div class="pager">${pager}</div></main>`);
const OLD_PAGER = '<b>1</b> <a href="?page=2">2</a> <a class="next" href="?page=2">Next</a>';
const OLD_LISTING = withPager(listing(), OLD_PAGER);
const detail = (price, more) =>
  `<h1>Boston fern</h1><p class="${price}">£4.50</p><p>Likes shade</p><div class="reviews"><p>Lovely plant</p><a class="${more}" href="/p/11/reviews">All reviews</a></div>`;
const proposals = ({ fields }) => Object.fromEntries(fields.map(({ field, selector }) => [field, selector]));

test('repairs the listing, its next link, the link that is visited and the detail page', () => {
  const after = withPager(
    redesigned(),
    '<b>1</b> <a href="/all/2">2</a> <a class="onward" rel="next" href="/all/2">›</a>',
  );
  const result = repair(compile(RECIPE), [
    pair('/p/11', detail('price', 'more'), detail('cost', 'all')),
    pair('/', OLD_LISTING, after),
  ]);
  expect(result.fields.map(({ field, doubt }) => [field, doubt]).sort()).toEqual(
    ['each', 'follow', 'link', 'name', 'pages[0].follow', 'pages[0].price'].map((field) => [field, null]),
  );
  expect(result.recipe.extract(after, { url: 'https://shop.example/' })).toEqual(
    PLANTS.map(([name]) => ({ name, link: `https://shop.example/p/${name.length}` })),
  );
  expect(result.fields.find(({ field }) => field === 'follow').after).toEqual(['/all/2']);
  expect(result.text).toContain('price: [.cost, .price]');
  expect(result.text).toContain('a.next] # page after page');
});

describe('the next link', () => {
  const versions = (pager) => pair('/', OLD_LISTING, withPager(listing(), pager));
  const recipe = compile(RECIPE);

  test('is a break though the records are the same, and is none once it is repaired', () => {
    const renamed = versions(OLD_PAGER.replace('"next"', '"forward"'));
    expect(comparePages(recipe, renamed).breaks).toMatchObject([{ field: 'follow', kind: 'count' }]);
    expect(comparePages(repair(recipe, renamed).recipe, renamed).verdict).toBe('unchanged');
  });

  test('is not missed where the list now has one page', () => {
    expect(comparePages(recipe, versions('<b>1</b>')).verdict).toBe('unchanged');
  });

  test('is not replaced with a page’s number', () => {
    const { fields } = repair(recipe, pair('/', OLD_LISTING, listing().replace('</main>', '<a href="?page=2">2</a>')));
    expect(fields).toMatchObject([{ field: 'follow', selector: null }]);
  });

  test('loses a selector that now leads elsewhere', () => {
    const byPlace = compile(RECIPE.replace('a.next', '.pager a:last-child'));
    const result = repair(byPlace, versions(`${OLD_PAGER} <a href="?page=9">Last</a>`));
    expect(result.recipe.crawl.follow).toEqual([result.fields[0].selector]);
    expect(result.fields[0].after).toEqual(['?page=2']);
  });
});

test('repairs a selector of many links', () => {
  const recipe = compile({ fields: { title: 'h1' }, crawl: { follow: 'li.plant h3' } });
  const { fields } = repair(recipe, pair('/', listing(), redesigned()));
  expect(fields).toMatchObject([{ field: 'follow', after: PLANTS.map(([name]) => `/p/${name.length}`) }]);
});

test.each(['/p/11', undefined])('a detail page at %s is read with the fields of its kind', (path) => {
  const recipe = compile(RECIPE);
  const before = detail('price', 'more');
  expect(comparePages(recipe, pair(path, before, before.replace('4.50', '3.90'))).records).toEqual([
    { price: '£3.90' },
  ]);
  expect(proposals(repair(recipe, pair(path, before, detail('cost', 'more'))))).toEqual({ 'pages[0].price': '.cost' });
});

describe.each([
  [
    'a cursor',
    { param: 'after', value: '.more::attr(data-after)' },
    '<button class="more" data-after="x7">More</button>',
  ],
  ['a form', { submit: 'input[name=next]' }, '<form><input type="submit" name="next" value="Next"></form>'],
])('%s in `follow`', (_, rule, pager) => {
  const recipe = compile({ fields: { heading: 'h1' }, crawl: { follow: [rule] } });
  const versions = (after) => pair('/', withPager(listing(), pager), after);
  const ofFollow = (result) => result.fields.filter(({ field }) => field === 'follow');

  test('is left alone while it works, and on a last page', () => {
    for (const after of [withPager(redesigned(), pager), listing()])
      expect(ofFollow(repair(recipe, versions(after)))).toEqual([]);
  });

  test('is reported if a redesigned page lacks it', () => {
    expect(comparePages(recipe, versions(redesigned())).breaks).toContainEqual(
      expect.objectContaining({ field: 'follow' }),
    );
    expect(ofFollow(repair(recipe, versions(redesigned())))).toMatchObject([{ selector: null }]);
  });

  test('gets the link that took its place', () => {
    const pages = versions(withPager(listing(), '<a rel="next" href="/all/2">Next</a>'));
    const result = repair(recipe, pages);
    expect(ofFollow(result)).toMatchObject([{ after: ['/all/2'] }]);
    expect(repair(result.recipe, pages).fields).toEqual([]);
  });
});
