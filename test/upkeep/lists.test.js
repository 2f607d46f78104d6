// The edges of a list: what watch makes of odd items, and when repair must not guess.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { trial } from '../../bench/support/mutation-trial.js';
import { comparePages, compile, parse, repair } from '../../dist/index.js';
import { sharedPath, sharedTest } from '../support/shared.js';
import { OTHER_PLANTS, PLANTS } from './shop.js';

const NAMES = [...PLANTS, ...OTHER_PLANTS].map(([name, , grower]) => `${name} of ${grower}`);
const each = (items, write) => items.map(write).join('');
const page = (main) => `<header><a href="/">Leafy</a></header><h1>Plants for shade</h1><main>${main}</main>`;
const versions = (before, after) => ({ before: parse(before), after: parse(after) });
const compare = (recipe, before, after) => comparePages(compile(recipe), versions(before, after));

const mend = (recipe, before, after) => repair(compile(recipe), versions(before, after));

describe('paragraphs', () => {
  const recipe = { each: 'main p', fields: { text: '.' } };
  const story = (link, more = '') =>
    page(each(NAMES, (name, index) => `<p>All about the ${name}, and ${link(`its care ${index}`, index)}</p>`) + more);
  const plain = (text) => `<a>${text}</a>`;

  test.each([1, NAMES.length])('break if new markup cuts %i of them short', (count) => {
    const boxed = (text, index) => (index < count ? `<div class="box">${plain(text)}</div>` : plain(text));
    expect(compare(recipe, story(plain), story(boxed)).breaks).toMatchObject([{ field: 'each', kind: 'count' }]);
  });

  test.each(['<p></p><p>&nbsp;</p><p><br></p>', '<p><div class="video">Watch the film</div></p>'])(
    'only change if an editor adds %s',
    (more) => expect(compare(recipe, story(plain), story(plain, more)).verdict).toBe('data changed'),
  );

  test('only change if one comes to end with a colon', () => {
    const quoting = (third, quotation) =>
      page(
        `${each(NAMES.toSpliced(3, 0, third), (name) => `<p class="text">All about ${name}</p>`)}
        <blockquote><p class="text">${quotation}</p></blockquote>`,
      );
    const [before, after] = [quoting('x y', 'Quoted words'), quoting('these:', 'All about x y')];
    expect(compare({ ...recipe, each: 'main > .text' }, before, after).verdict).toBe('data changed');
  });

  test('keep the one whose new box holds more', () => {
    const texts = NAMES.map((name) => `All about the ${name}`);
    const noteAt = (index) => (index === 0 ? ' (sold out)' : '');
    const before = page(`<div class="body">${each(texts, (text, at) => `<p>${text}${noteAt(at)}</p>`)}</div>`);
    const after = page(each(texts, (text, at) => `<div class="box"><p>${text}</p>${noteAt(at)}</div>`));
    const mended = mend({ ...recipe, each: '.body p' }, before, after).recipe;
    expect(mended.extract(after)).toEqual(texts.map((text) => ({ text })));
  });
});

describe('a menu', () => {
  const recipe = { each: '.top', fields: { name: 'a' } };
  const entry = (tag, marks, name) =>
    `<${tag} class="${marks}"><a>${name}</a><div><i>New ${name}</i><i>Old ${name}</i></div></${tag}>`;
  const menu = (marks, last, names = NAMES) =>
    page(`<ul>${each(names, (name) => entry('li', marks, name))}${last}</ul>`);
  const before = menu('top', entry('li', 'top plain', 'Home'));

  test('gets no selector that drops an item which has lost its content', () => {
    const { fields } = mend(recipe, before, menu('nav', '<li class="nav"></li>'));
    expect(fields).toMatchObject([{ selector: null, doubt: 'no selector matches the whole list' }]);
  });

  test('drops an advertisement that has the class of its items', () => {
    const after = menu('nav', '<li class="nav promo"></li>');
    expect(mend(recipe, before, after).recipe.extract(after)).toEqual(NAMES.map((name) => ({ name })));
  });

  test('gets no selector that misses an item of the old page', () => {
    const after = menu('top', '<li class="top plain"> </li>', [...NAMES, 'Rubber tree']);
    const { fields } = mend(recipe, menu('top link', '<li class="top plain">Home</li>'), after);
    expect(fields).toMatchObject([{ selector: null, doubt: 'the likeliest selector misses items of the old page' }]);
  });

  test('breaks if its selector loses a few items, and gains one that it left out', () => {
    const withHome = (marks, tagAt) =>
      page(`<div><li class="top ${marks}">Home</li>${each(NAMES, (name, at) => entry(tagAt(at), 'top', name))}</div>`);
    const [was, is] = [withHome('home', () => 'li'), withHome('css-1x9k2z', (at) => (at < 5 ? 'li' : 'section'))];
    expect(compare({ ...recipe, each: 'li.top:not(.home)' }, was, is).breaks).toMatchObject([{ field: 'each' }]);
  });
});

describe('a field whose element has left the field around it', () => {
  const recipe = { each: '.clip', fields: { name: '.name', title: '.title' } };
  const clips = (names, write) =>
    page(
      each(
        names,
        (name) => `<div class="clip"><h3><a class="title">${write(name)}</a></h3><p>${name.length} min</p></div>`,
      ),
    );
  const before = clips(NAMES, (name) => `<span class="name">${name}</span> HD`);

  test('follows its old values there', () => {
    expect(mend(recipe, before, clips(NAMES, String)).fields).toMatchObject([{ field: 'name', doubt: null }]);
  });

  test('does not take that field’s new values', () => {
    const { fields } = mend(
      recipe,
      before,
      clips(NAMES, (name) => `${name} II`),
    );
    expect(fields).toMatchObject([{ field: 'name', doubt: expect.stringContaining('reads what belongs to title') }]);
  });
});

describe('a field that now reads a quotation which stood behind its value', () => {
  const recipe = { each: '.comment', fields: { text: 'p' } };
  const QUOTED = ['Ferns need shade', 'Water them at dawn', 'Feed in spring'];
  const comments = (tag, verb, quotingFirst) =>
    page(
      each([...NAMES, ...NAMES.map((name) => `Big ${name}`)], (name, at) => {
        const parts = [
          `<p>I ${verb} the ${name}</p>`,
          QUOTED[at] ? `<blockquote><p>${QUOTED[at]}</p></blockquote>` : '',
        ];
        if (quotingFirst.includes(at)) parts.reverse();
        return `<div class="comment"><h4>No. ${at}</h4><${tag}>${parts.join('')}</${tag}></div>`;
      }),
    );
  const before = comments('div', 'like', [0]);

  test('has broken in new markup, though the value has changed too', () => {
    expect(compare(recipe, before, comments('section', 'grow', [0, 2])).breaks).toMatchObject([{ kind: 'moved' }]);
  });

  test('has only changed in the old markup', () => {
    expect(compare(recipe, before, comments('div', 'grow', [0, 2])).verdict).toBe('data changed');
  });
});

describe('a long list in a redesign', () => {
  const note = '<p>Photographs by the staff</p>';
  const items = (names) => each(names, (name) => `<p>All about the ${name}</p><p>More on the ${name}</p>`);
  const site = (style, list) =>
    `<header class="${style}-top"><a href="/">Leafy and Sons</a></header><h1 class="${style}-title">Plants for shade</h1>
    <main class="${style}">${list}</main><footer class="${style}-end">Closed on Sundays</footer>`;
  const recipe = { each: 'main > p:not(:first-of-type)', fields: { text: '.' } };
  const verdictOf = (list) => compare(recipe, site('old', note + items(NAMES)), site('new', list)).verdict;

  test('breaks if one item that the page still has is no longer read', () => {
    expect(verdictOf(items(NAMES.slice(0, 2)) + note + items(NAMES.slice(2, -1)))).toBe('layout broke');
  });

  test('breaks if it takes in what it left out by a class, and gets no selector that does the same', () => {
    const advert = (marks) => `<p class="${marks}">Read also: our guide to compost</p>`;
    const before = site('old', items(NAMES.slice(0, 3)) + advert('advert') + items(NAMES.slice(3)));
    const after = site('new', advert('x-promo').replace('compost', 'mulch') + items(NAMES.slice(1)));
    const picky = { ...recipe, each: 'main > p:not(.advert)' };
    expect(compare(picky, before, after).verdict).toBe('layout broke');
    const { fields, recipe: mended } = mend(picky, before, after);
    expect(fields[0].selector !== null && JSON.stringify(mended.extract(after)).includes('mulch')).toBe(false);
  });

  test('only changes if items are gone', () => {
    expect(verdictOf(note + items(NAMES.slice(1)))).toBe('data changed');
  });

  sharedTest(
    'breaks if it loses a few items, which have new text and which no selector finds',
    () => {
      const seeds = { 'htmlparser-benchmark/44f750fab67b.html': 640_219, 'readability/wikipedia-2.html': 751_653 };
      for (const [file, seed] of Object.entries(seeds)) {
        const { isBroken, layoutVerdict } = trial(fs.readFileSync(sharedPath('pages', file)), seed, true);
        expect([file, isBroken, layoutVerdict.verdict]).toEqual([file, true, 'layout broke']);
      }
    },
    60_000,
  );
});

describe('a class that tells of a state', () => {
  const card = (name, state = '') =>
    `<div class="card ${state}"><h2>${name}</h2><p>About ${name}</p><span class="price">£${name.length}.50</span></div>`;
  const cards = (names) => each(names, (name) => card(name));
  const shop = (stock, gone) =>
    page(`<section class="stock">${stock}</section><section class="gone">${gone}</section>`);
  const before = shop(cards(NAMES.slice(0, -1)), cards(NAMES.slice(-1)));
  const after = shop(card(NAMES[1], 'sale') + cards(NAMES.slice(2, -1)), cards([NAMES[0], NAMES.at(-1)]));

  test.each([
    { each: '.stock .card', fields: { name: 'h2', price: '.price' } },
    { fields: { names: { css: '.stock h2', all: true } } },
    { fields: { first: '.stock h2' } },
  ])('is a change of data for %j', (recipe) => expect(compare(recipe, before, after).verdict).toBe('data changed'));
});

test.each([
  [
    'a bold paragraph, and a heading with a blank line',
    `<p><b>All about ${NAMES[0]}</b></p>`,
    '<h2>Update</h2><p></p>',
  ],
  ['headings with blank lines', `<p>All about ${NAMES[0]}</p>`, '<h2>Update</h2><p></p><p>More</p>'.repeat(3)],
  ['a note and a blank line', `<p>All about ${NAMES[0]}</p>`, '<p class="note">Updated</p><p></p>'],
  ['a picture', `<p>All about ${NAMES[0]}</p>`, '<p class="wide"><img src="a.png"></p>'],
])('an edit that adds %s is a change of data', (_, first, last) => {
  const paragraphs = (names) => each(names, (name) => `<p>All about ${name}</p>`);
  const [before, after] = [page(paragraphs(NAMES)), page(first + paragraphs(NAMES.slice(1)) + last)];
  expect(compare({ each: 'main p', fields: { text: '.' } }, before, after).verdict).toBe('data changed');
});
