// With no examples: which further parts of the records become fields, and under which names.
import { describe, expect, test } from 'vitest';
import { learn, nextLinkSelector, parse, selectorFor } from '../../dist/index.js';
import { card, column, each, NAMES, TEXTS, USERS } from './plants.js';

const withPart = (write) => each((name, at) => card(name, at).replace(/<\/div>$/, `${write(name, at)}</div>`));
const namesOf = (html) => Object.keys(learn(html).definition.fields);
const USUAL = ['title', 'url', 'description', 'stock'];
const further = (html) => namesOf(html).filter((name) => !USUAL.includes(name));

describe('labelled values', () => {
  test('of a description list are a field each, wherever they stand', () => {
    const page = withPart(
      (_, at) => `<dl>${at % 2 ? `<dt>Origin<dd>Bed ${at}` : ''}<dt>Height<dd>${at + 20} cm<dt>Pot<dd>${at + 1} l</dl>`,
    );
    expect(further(page).sort()).toEqual(['height', 'origin', 'pot']);
    expect(column(page, 'height')).toEqual(NAMES.map((_, at) => `${at + 20} cm`));
  });

  test('lose their labels, and a later value without one stays whole', () => {
    const page = withPart((_, at) => `<ul><li>Replies: ${at}<li>Views: ${at * 7}</ul><i class="sku">SKU: 0${at}</i>`);
    const { records, recipe } = learn(page);
    expect(records[2]).toMatchObject({ replies: '2', views: '14', sku: '02' });
    expect(recipe.extract(page.replace('SKU: 02', 'On order'))[2].sku).toBe('On order');
  });

  test('are no titles that start alike', () => {
    const page = each((name, at) => card(`Dune: ${name}`, at));
    expect(column(page, 'title')).toEqual(NAMES.map((name) => `Dune: ${name}`));
  });
});

test.each([
  [
    'in a phrase',
    (_, at) => `<span class="keeper">${USERS[at]}</span><span class="thanks">Thank ${USERS[at]}!</span>`,
    ['keeper'],
  ],
  ['cut short', (name) => `<span class="teaser">${name.slice(0, 9)}...</span>`, []],
])('a value that is there again %s is one field', (_, write, names) => {
  expect(further(withPart(write))).toEqual(names);
});

test('bare siblings whose number varies are one field', () => {
  const tags = (at) => ['Shade', 'Damp', 'Hardy', 'Slow'].slice(at % 4).map((tag) => `${tag} ${at}`);
  const page = withPart(
    (_, at) =>
      `<div class="tags">${tags(at)
        .map((tag) => `<span>${tag}</span>`)
        .join(' ')}</div>`,
  );
  expect(further(page)).toEqual(['tags']);
  expect(column(page, 'tags')).toEqual(NAMES.map((_, at) => tags(at)));
});

test("a name lacks the prefix that the site's classes share", () => {
  const frame = [...'abcdefghijkl'].map((letter) => `<i class="xyz-part-${letter}"></i>`).join('');
  expect(further(frame + withPart((_, at) => `<span class="xyz-height">${at + 20} cm</span>`))).toEqual(['height']);
});

test.each([
  ['size', 'size'],
  ['color', 'color'],
  ['product-weight', 'weight'],
  ['font-weight', 'text'],
])('the class %s gives the name %s', (className, name) => {
  expect(further(withPart((_, at) => `<span class="${className}">${USERS[at]}</span>`))).toEqual([name]);
});

test.each([
  ['/photos/', '/photos/1.png'],
  ['/smilies/', undefined],
])('the picture in %s that an excerpt starts with is %s', (folder, image) => {
  const excerpt = (at) => `<div class="excerpt"><img src="${folder}${at}.png"><p>${TEXTS[at].repeat(3)}</div>`;
  const page = each((name, at) => `<article><h2><a href="/p/${at}">${name}</a></h2>${excerpt(at)}</article>`);
  expect(learn(page).records[1].image).toBe(image);
});

test('a title that is no link has the link that its excerpt ends with', () => {
  const page = each(
    (name, at) => `<div class="news"><h2>${name}</h2><p>${TEXTS[at].repeat(3)} <a href="/n/${at}">More</a></div>`,
  );
  expect(column(page, 'url')).toEqual(NAMES.map((_, at) => `/n/${at}`));
});

test('a byline is no label of the date after it', () => {
  const page = withPart(
    (_, at) =>
      `<div><span class="small-label">By <a>${at < 5 ? 'Ann' : 'Bob'}</a></span><span class="small-label">March ${at + 1}, 2026</span></div>`,
  );
  expect(learn(page).text).not.toMatch(/Ann|by_/);
  expect(column(page, 'date')[5]).toBe('2026-03-06');
});

test.each([
  ['a town', (_, at) => `<i>1011${at} ${['Berlin', 'Halle', 'Trier'][at % 3]}</i>`],
  [
    'a user',
    (_, at) => `<div><b><a href="/members/${USERS[at]}">${USERS[at]}</a></b> <time>March ${at + 1}, 2026</time></div>`,
  ],
])('no field is named after %s', (_, write) => {
  expect(String(further(withPart(write)))).not.toMatch(/berlin|halle|trier|ann|bob|carla/);
});

test('a date in pieces is read from its attribute', () => {
  const page = withPart((_, at) => `<time datetime="2026-03-0${at + 1}"><span>March</span> <b>${at + 1}</b></time>`);
  expect(further(page)).toEqual(['date']);
  expect(column(page, 'date')[1]).toBe('2026-03-02');
});

test('a snippet is not the date that stands before some', () => {
  const result = (name, at) =>
    `<div class="result"><h3><a href="/p/${at}">${name}</a></h3><div class="Zx">${at === 2 ? '<span class="when">May 4 —</span>' : ''}<span>${TEXTS[at]}</span></div></div>`;
  expect(column(each(result), 'description')).toEqual(TEXTS);
});

test("Drupal's views are no count of views", () => {
  const page = withPart(
    (_, at) => `<div class="views-field views-field-body"><div class="field-content">${USERS[at]}</div></div>`,
  );
  expect(further(page)).not.toContain('views');
});

test('a next link may be known by the name of its icon', () => {
  const page = parse('<div>1 / 6 <a href="/ferns/page/2/"><svg><use xlink:href="#arrow-right"/></svg></a></div>');
  expect(nextLinkSelector(page).matches[0].attr('href')).toBe('/ferns/page/2/');
});

describe('a post', () => {
  const user = (name) => `<a class="username" href="/members/${name}">${name}</a>`;
  const thread = (write) =>
    each((_, at) => `<div class="post">${write(at, `<div class="text">${TEXTS[at].repeat(2)}</div>`)}</div>`);

  test.each(
    Object.entries({
      'those who like it': (at, text) =>
        `<b>${user(USERS[at])}</b>${text}<div class="likes">${user(`fan${at}`)} likes this</div>`,
      'its date': (at, text) =>
        `<p class="author"><a href="#p${at}">Dec ${at + 1}, 2025</a></p>${text}<dl><dt>${user(USERS[at])}</dl>`,
      'an initial': (at, text) =>
        `<a class="avatar" href="/members/${USERS[at]}">${'QRSTUV'[at]}x</a><b>${user(USERS[at])}</b>${text}`,
    }),
  )('is not by %s', (_, write) => {
    expect(column(thread(write), 'author')).toEqual(USERS);
  });

  test('has its author where only some names are links', () => {
    const name = (at) =>
      at % 3 === 2 ? USERS[at] : `<a class="author-link" href="https://${at}.example/">${USERS[at]}</a>`;
    expect(
      column(
        thread((at, text) => `<cite class="author">${name(at)}</cite>${text}`),
        'author',
      ),
    ).toEqual(USERS);
  });

  test("has its own address as url, and not its author's", () => {
    const page = thread(
      (at, text) =>
        `<a href="/members/${USERS[at]}"><img class="avatar" src="/${USERS[at]}.png"></a>${user(USERS[at])}${text}<a href="/t/1#p${at}">#${at + 1}</a>`,
    );
    expect(learn(page).records[1]).toMatchObject({
      url: '/t/1#p1',
      author_url: '/members/bob',
      avatar: '/bob.png',
      number: '#2',
    });
  });

  test('keeps its text, if that starts by addressing a user', () => {
    const page = thread(
      (at, text) => `<b>${user(USERS[at])}</b>${text.replace('>', '><a href="/members/eve">@eve</a> ')}`,
    );
    expect(column(page, 'content')[0]).toBe(`@eve ${TEXTS[0].repeat(2)}`);
  });
});

test.each([
  ['<p><b class="a-color-base">A</b></p><b>B</b>', 'p b'],
  ['<span class="Card_price__ACYq_">A</span><span>B</span>', '[class*="Card_price__"]'],
  ['<span class="card-module_summary__Mr4i">A</span><span>B</span>', '[class*="card-module_summary__"]'],
  ['<span class="card_item__title">A</span><span>B</span>', '.card_item__title'],
])('a selector rests on no class for looks and no hash: %s', (html, selector) => {
  expect(selectorFor(parse(html).css('b, span')[0]).selector).toBe(selector);
});
