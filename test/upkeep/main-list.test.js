// With no examples: which list of a page is chosen, what counts as its records, and which parts become its first fields.
import { describe, expect, test } from 'vitest';
import { learn, parse } from '../../dist/index.js';
import { card, column, each, link, MENU, NAMES, PRICES, TEXTS, USERS } from './plants.js';

describe('the records', () => {
  test.each(
    Object.entries({
      'headings with paragraphs': each((name, at) => `<h2>${link(name, at)}</h2><p>${TEXTS[at]}</p>`),
      'links with lines of text': `<div>${each((name, at) => `${link(name, at)}<br>${TEXTS[at]}<br><br>`)}</div>`,
      'dates with linked descriptions': `<dl>${each((name, at) => `<dt>2026-03-0${at + 1}<dd>${link(name, at)}`)}</dl>`,
      'rows of three builds in turn': `<table>${each(
        (name, at) => `<tr><td class="name">${link(name, at)}<tr><td><td>${TEXTS[at]}<tr><td><b>${at} left</b>`,
      )}</table>`,
      'paragraphs before a pager': `<div>${each((name, at) => `<p>${link(name, at)}<br>${TEXTS[at]}`)}
        <p>Pages: 1 <a href="?page=2">2</a> <a href="?page=3">3</a></div>`,
      'posts under the date of each': each((name, at) => `<h2 class="day">March ${at + 1}, 2026</h2>${card(name, at)}`),
      'posts grouped by day': `<div class="day">${each(
        (name, at) => `${at > 1 ? '</div><div class="day">' : ''}${card(name, at).replace('card', 'post')}`,
      )}</div>`,
      'cards around a banner': `<ul>${each(
        (name, at) =>
          `<li class="cell">${card(name, at)}${at === 2 ? '<li class="cell"><div><h3><i>Spring sale</i></h3><b>Now</b></div>' : ''}`,
      )}</ul>`,
      'cards of which the first have a box of their own': `<div><section>${each(
        (name, at) => `${at === 2 ? '</section>' : ''}${card(name, at)}`,
      )}</div>`,
      'cards of which one has a larger heading': each((name, at) => card(name, at).replaceAll('h3', at ? 'h3' : 'h2')),
      'cards of which one has no link': each((name, at) =>
        card(name, at).replace(/<a href="\/p\/2">|(?<=trellis)<\/a>/g, ''),
      ),
      'search results of several builds': each((name, at) =>
        at % 3
          ? `<div class="plain hit"><h3>${link(name, at)}</h3><p>${TEXTS[at]}</p><cite>a${at}.example</cite></div>`
          : `<div class="rich hit"><h3>${link(name, at)}</h3><table><tr><td><b>${at}</b><td><i>Map</i></table></div>`,
      ),
      'tiles of a table without classes': `<table>${each(
        (name, at) =>
          `${at % 2 ? '' : '<tr>'}<td>${link(`<img src="/${at}.jpg">`, at)}<br>${link(name, at)}<br>${at} left`,
      )}</table>`,
      'headings that go on for screen readers': each((name, at) =>
        card(name, at).replace('</h3>', '<a href="/seen">Your browser shows whether you have been here</a></h3>'),
      ),
      'items that start with their category': `<ul>${each(
        (name, at) =>
          `<li>[<a href="/c${at % 2}">${at % 2 ? 'Shade' : 'Sun'}</a>] ${link(name, at)} <span>03-1${at}</span>`,
      )}</ul>`,
      'results whose summary ends in a link': each(
        (name, at) =>
          `<div class="hit"><div class="big">${name}</div><div class="more">${TEXTS[at]} ${TEXTS[0]} ${link('More', at)}</div></div>`,
      ),
    }),
  )('may be %s', (_, list) => expect(column(MENU + list, 'title')).toEqual(NAMES));

  test('may be only two, however their texts are formatted', () => {
    const bodies = [
      `<p>${TEXTS.join(' ')}<p><b><i>New</i></b><ul><li><a href="/x">Soil</a></ul>`,
      `<p>${TEXTS.toReversed()}`,
    ];
    const posts = bodies.map((body, at) => `<article><h2>${link(NAMES[at], at)}</h2><div>${body}</div></article>`);
    expect(column(MENU + posts.join(''), 'title')).toEqual(NAMES.slice(0, 2));
  });

  test('may be pictures without text', () => {
    const gallery = each((name, at) => `<div class="tile">${link(`<img src="/${at}.jpg" alt="${name}">`, at)}</div>`);
    expect(column(`<h1>Gallery</h1>${gallery}`, 'title')).toEqual(NAMES);
  });

  test('are not the headers or the total of a table without <th>', () => {
    const rows = each((name, at) => `<tr><td>${name}<td>Bed ${'ABCDEF'[at]}<td>${at + 2}<td>${at + 40}<td>${at + 7}`);
    const table = `<table><tr><td>Plant<td>Place<td>Stock<td>Height<td>Age${rows}<tr><td colspan="4">Total<td>27</table>`;
    expect(column(table, 'stock')).toEqual([2, 3, 4, 5, 6, 7]);
  });

  test('are not the rows of a table of links', () => {
    const row = (at) => `<tr>${each((name, cell) => `<td>${link(name, `${at}-${cell}`)}`)}`;
    const links = `<table>${[...Array(12).keys()].map(row).join('')}</table>`;
    expect(column(each(card) + links, 'url')).toEqual(NAMES.map((_, at) => `/p/${at}`));
  });

  test('are not the entries of a menu with bullets', () => {
    const entry = (at) =>
      `<tr><td class="entry"><img src="/dot.gif"> ${link(`Plants of group ${at}`, `g${at}`)} (${at})`;
    const rows = each(
      (name, at) => `<tr class="${at % 2 ? 'plain' : 'tinted'}"><td>${at}<td>${link(name, at)}<td><i>${TEXTS[at]}</i>`,
    );
    const menu = `<table>${[...Array(20).keys()].map(entry).join('')}</table>`;
    expect(column(`${menu}<table>${rows}</table>`, 'title')).toEqual(NAMES);
  });

  test('are not the paragraphs of a few long posts', () => {
    const text = (post) =>
      TEXTS.map((line, at) => `<p>${line} ${link('See this', `${post}-${at}`)} <img src="/${post}${at}.jpg"> ${line}`);
    const posts = NAMES.slice(0, 3).map(
      (name, at) => `<div class="post"><h2>${link(name, at)}</h2><div class="text">${text(at).join('')}</div></div>`,
    );
    expect(column(posts.join(''), 'title')).toEqual(NAMES.slice(0, 3));
  });

  test('are not those of a ticker, on a page without a list', () => {
    const ticker = `<nav><ul>${each((name, at) => `<li><span>March ${at + 1}</span> ${link(name, at)}`)}</ul></nav>`;
    expect(() => learn(`${ticker}<article><p>${TEXTS.join(' ')}</article>`)).toThrow('no list of records');
  });
});

describe('a post', () => {
  const post = (_, at, replies = '') => `<div class="post">
    <div class="who"><h4><a href="/members/${USERS[at]}">${USERS[at]}</a></h4><h5 class="userTitle">Member since ${2000 + at}</h5></div>
    <div class="said">${at % 3 ? `<blockquote class="quote"><a href="#p${at}">${USERS[0]} said on day ${at}:</a></blockquote> ` : ''}${TEXTS[at]}</div>
    ${replies}</div>`;
  const said = (records) => records.map(({ content }) => content.replace(/^.*: /, ''));

  test('has an author and its whole text, and no title', () => {
    const { records, definition } = learn(each((name, at) => post(name, at)));
    expect(said(records)).toEqual(TEXTS);
    expect(records.map(({ author }) => author)).toEqual(USERS);
    expect(definition.fields).not.toHaveProperty('title');
  });

  test('is a record at any depth of a thread', () => {
    const replies = `<div class="replies">${post('', 1, `<div class="replies">${post('', 2)}</div>`)}</div>`;
    const thread = [post('', 0, replies), post('', 3), post('', 4), post('', 5)];
    expect(said(learn(thread.join('')).records)).toEqual(TEXTS);
  });

  test('is read by the start of its id, whatever stands before it', () => {
    const posts = each(
      (name, at) => `<table class="post"><tr><td><a href="member.php?u=${at}">${USERS[at]}</a>
        <td>${at === 0 ? `<div>${name}</div>` : ''}<div id="post_message_${at + 100}">${TEXTS[at]}</div></table>`,
    );
    expect(column(posts, 'content')).toEqual(TEXTS);
  });
});

describe('the price', () => {
  const item = (write) => `<ul>${each((name, at) => `<li class="item">${link(name, at)}${write(at)}`)}</ul>`;

  test.each(
    Object.entries({
      'beside its amount without tax': (at) =>
        `<p class="price">$${PRICES[at]}0<br><small>Ex Tax: $${at + 8}.00</small></p>`,
      'bare text': (at) => `<br>$${PRICES[at]}0`,
      'in other markup in one record': (at) => `<p class="${at === 2 ? 'deal-price' : 'price'}">$${PRICES[at]}0</p>`,
      'beside a link to other offers': (at) =>
        `<p class="price current">$${PRICES[at]}0</p>${at % 2 ? '' : `<div><a href="/used/${at}">Used <span>$${at + 3}.00</span></a></div>`}`,
    }),
  )('may be %s', (_, write) => expect(column(item(write), 'price')).toEqual(PRICES));

  test('is read from its copy for screen readers, where it is in pieces', () => {
    const write = (at) =>
      `<p class="price"><span class="shown"><b>$</b><b>${at + 10}</b><b>50</b></span><span class="read">$${PRICES[at]}0</span></p>`;
    const soldOut = `<li class="item">${link('Aloe vera in a clay pot', 9)}<p class="price"><span class="read">Sold out</span></p></ul>`;
    expect(column(item(write).replace('</ul>', soldOut), 'price').slice(0, 2)).toEqual(['$10.50', '$11.50']);
  });

  test('is no amount in a headline', () => {
    const news = each((name, at) => card(`${name} fetches $${at + 30} at an auction`, at));
    expect(learn(news).definition.fields).not.toHaveProperty('price');
  });

  test('keeps its cents, though those of the first are 00', () => {
    const write = (at) =>
      `<p class="price"><span>$</span><span class="price-whole">${at + 10}</span><span>.${at}0</span></p>`;
    expect(column(item(write), 'price')).toEqual([10, 11.1, 12.2, 13.3, 14.4, 15.5]);
  });
});

describe('from examples, a marked advert', () => {
  const advert = card('Buy our soil', 0).replace('</h3>', '</h3><small>Sponsored</small>');
  const page = (place) => parse(NAMES.map(card).toSpliced(place, 0, advert).join(''));

  test('is left out, on the next page too', () => {
    const { recipe } = learn(page(2), { name: NAMES[0], stock: '0 left' });
    expect(recipe.extract(page(5)).map(({ name }) => name)).toEqual(NAMES);
  });

  test('stays if the examples are its own', () => {
    expect(learn(page(2), { name: 'Buy our soil' }).records).toHaveLength(NAMES.length + 1);
  });
});

test('an example from the pinned records gives the whole list', () => {
  const cards = NAMES.map(card);
  const page = `<div class="pinned">${cards.slice(0, 3).join('')}</div><div class="others">${cards.slice(3).join('')}</div>`;
  expect(learn(page, { name: NAMES[0] }).records.map(({ name }) => name)).toEqual(NAMES);
});

test('a title from an example is read where other records have it deeper', () => {
  const page = each((name, at) =>
    at % 3 === 1
      ? card(name, at)
          .replace(/<h3>.*<.h3>/, '<div>$&</div>')
          .replaceAll('h3', 'h2')
      : card(name, at),
  );
  expect(learn(page, { name: NAMES[0] }).records.map(({ name }) => name)).toEqual(NAMES);
});

describe('beside a sidebar', () => {
  const teaser = (name, at) => `<li><img src="/${at}.jpg"><b>${link(`Ten tips: ${name}`, at + 9)}</b><p>${TEXTS[at]}`;
  const popular = `<div class="sidebar"><ul>${each(teaser)}</ul></div>`;
  const article = `<h1>Ferns</h1>${TEXTS.map((text) => `<p>${text.repeat(9)}`).join('')}`;

  test('an article has no list', () => {
    expect(() => learn(`<div>${article}</div>${popular}`)).toThrow('no list of records');
  });

  test('a few posts win, though their wrapper is named after the sidebar too', () => {
    const posts = NAMES.slice(0, 3).map((name, at) => `<article><h2>${link(name, at)}</h2><p>${TEXTS[at]}</article>`);
    const page = `<div class="content-sidebar-wrap"><main>${posts.join('')}</main></div><footer>${article}</footer>`;
    expect(column(page, 'title')).toEqual(NAMES.slice(0, 3));
  });

  test('an empty box for recommendations does not make the posts after it recommendations', () => {
    const posts = NAMES.slice(0, 3).map(card).join('');
    const page = `<div><div class="picks hidden"><h2>Recommended posts</h2></div><div>${posts}</div></div><footer>${article}</footer>`;
    expect(column(page, 'title')).toEqual(NAMES.slice(0, 3));
  });
});

test('two records under one date are both kept', () => {
  const day = (at) => (at === 3 ? '' : `<li class="day"><b>March ${at + 1}, 2026</b>`);
  const page = `<ul>${each((name, at) => `${day(at)}<li><p class="name">${link(name, at)}<p>${TEXTS[at]}`)}</ul>`;
  expect(column(page, 'title')).toEqual(NAMES);
});
