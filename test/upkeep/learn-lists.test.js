// Each recipe is learned on one page and tried on the next, which has other records in other places.
import { describe, expect, test } from 'vitest';
import { compile, learn, nextLinkSelector, parse, recordAround, selectorFor, suggestField } from '../../dist/index.js';

const FIRST = ['Boston fern', 'Sheet moss', 'English ivy', 'Peace lily', 'Snake plant', 'Jade tree'];
const NEXT = ['Aloe vera', 'Spider plant', 'Rubber fig', 'Money tree', 'Air plant'];
const each = (names, write) => names.map(write).join('');
const column = (records, name) => records.map((record) => record[name]);

/** The recipe that clicks on these nodes make. */
function clicked(page, ...selectors) {
  const nodes = selectors.map((selector) => page.css(selector)[0]);
  const records = recordAround(nodes[0]).selector;
  const fields = nodes.map((node, at) => [`f${at}`, selectorFor(suggestField(node).node, { each: records }).selector]);
  return compile({ each: records, fields: Object.fromEntries(fields) });
}

describe('records that span siblings', () => {
  const layouts = {
    'two rows and a spacer': (name, at) =>
      `<tr class="story"><td>${at}.<td><a href="/${at}">${name}</a><tr><td><td class="sub"><i>${name.length}${at} points</i><tr class="spacer">`,
    'a detail row after a spacer': (name, at) =>
      `<tr class="story"><td><a href="/${at}">${name}</a><tr class="line"><td><tr class="more"><td><i>${name.length}${at} points</i>`,
  };
  test.each(Object.keys(layouts))('%s, whichever value is given first', (layout) => {
    const [page, next] = [FIRST, NEXT].map((names) => `<table>${each(names, layouts[layout])}</table>`);
    const wanted = NEXT.map((name, at) => ({ name, score: `${name.length}${at} points` }));
    const [name, score] = ['Sheet moss', '101 points'];
    expect(learn(page, { name, score }).recipe.extract(next)).toEqual(wanted);
    expect(learn(page, { score, name }).recipe.extract(next)).toEqual(wanted);
    expect(clicked(parse(page), 'i', 'a').extract(next)).toEqual(
      wanted.map(({ name, score }) => ({ f0: score, f1: name })),
    );
    expect(learn(page).recipe.extract(next)).toMatchObject(
      wanted.map(({ name, score }) => ({ title: name, points: score })),
    );
  });

  test('a heading and its paragraphs', () => {
    const page = (names) =>
      each(
        names,
        (name) => `<h3>${name}</h3><p class="about">All about ${name}</p><p class="size">${name.length} cm</p>`,
      );
    const { recipe } = learn(page(FIRST), { size: '9 cm', name: 'Jade tree' });
    expect(recipe.extract(page(NEXT))).toEqual(NEXT.map((name) => ({ name, size: `${name.length} cm` })));
  });

  test('a term with several descriptions', () => {
    const uses = (name, at) => Array.from({ length: (at % 4) + 1 }, (_, use) => `${name[0]}${name.length} use ${use}`);
    const page = (names) =>
      `<dl>${each(names, (name, at) => `<dt>${name}${each(uses(name, at), (use) => `<dd>${use}`)}`)}</dl>`;
    const wanted = NEXT.map((term, at) => ({ term, uses: uses(term, at) }));
    const examples = { term: FIRST[1], uses: uses(FIRST[1], 1) };
    expect(learn(page(FIRST), examples).recipe.extract(page(NEXT))).toEqual(wanted);
    expect(learn(page(FIRST), { uses: examples.uses, term: examples.term }).recipe.extract(page(NEXT))).toEqual(wanted);
    expect(learn(page(FIRST)).recipe.extract(page(NEXT)).map(Object.values)).toEqual(wanted.map(Object.values));
  });
});

describe('columns under row spans', () => {
  const rowsOf = (groups) =>
    groups.flatMap(([family, ...names]) =>
      names.map((name) => ({ family, name, height: `${name.length}${name.charCodeAt(0)}` })),
    );
  const table = (groups, order) =>
    `<table><tr>${each(order, (key) => `<th>${key}`)}${each(rowsOf(groups), (row) => {
      const [, ...names] = groups.find(([family]) => family === row.family);
      const spanning = names[0] === row.name ? `<td rowspan="${names.length}">${row.family}` : '';
      return `<tr>${each(order, (key) => (key === 'family' ? spanning : `<td>${row[key]}`))}`;
    })}</table>`;
  const first = [
    ['Ferns', ...FIRST.slice(0, 3)],
    ['Lilies', FIRST[3]],
    ['Succulents', ...FIRST.slice(4)],
  ];
  const next = [
    ['Aloes', NEXT[0]],
    ['Figs', ...NEXT.slice(1)],
  ];

  test.each([
    ['family', 'name', 'height'],
    ['name', 'family', 'height'],
    ['name', 'height', 'family'],
  ])('%s, %s, %s', (...order) => {
    const [page, other] = [table(first, order), table(next, order)];
    for (const row of rowsOf(first).slice(0, 2)) {
      const reversed = Object.fromEntries(Object.entries(row).reverse());
      for (const examples of [row, reversed]) expect(learn(page, examples).recipe.extract(other)).toEqual(rowsOf(next));
    }
    expect(learn(page).recipe.extract(other)).toEqual(
      rowsOf(next).map((row) => ({ ...row, height: Number(row.height) })),
    );
  });
});

test('spans in two columns are followed, whichever value is given first', () => {
  const table = `<table><tr><th>When<th>Film<th>Role<tr><td rowspan=2>May<td><a href="/a">Alpha</a><td>Ann
    <tr><td><a href="/b">Beta</a><td rowspan=2>Bo<tr><td>June<td><a href="/c">Gamma</a><tr><td>July<td><a href="/d">Delta</a><td>Di</table>`;
  const wanted = [
    { when: 'May', film: 'Alpha', link: '/a', role: 'Ann' },
    { when: 'May', film: 'Beta', link: '/b', role: 'Bo' },
    { when: 'June', film: 'Gamma', link: '/c', role: 'Bo' },
    { when: 'July', film: 'Delta', link: '/d', role: 'Di' },
  ];
  for (const row of wanted) {
    expect(learn(table, row).records).toEqual(wanted);
    expect(learn(table, Object.fromEntries(Object.entries(row).reverse())).records).toEqual(wanted);
  }
  expect(
    parse(table)
      .xpath('//tr[column(3) = "Bo"]/td/a')
      .map(({ text }) => text),
  ).toEqual(['Beta', 'Gamma']);
  expect(parse(table).xpath('//tr[column(0) or column(4) or column(1.5)] | //td[column(1)]')).toHaveLength(0);
});

describe('adverts', () => {
  const MARKS = {
    'a class': (name) => `<li class="item promo"><a href="/x">${name}</a><b>$1</b>`,
    'a label': (name) => `<li class="item"><a href="/x">${name}</a><b>$1</b><div><small>Sponsored</small></div>`,
    'a class within': (name) => `<li class="item"><a href="/x">${name}</a><b>$1</b><p><i class="paid-pin"></i></p>`,
    rel: (name) => `<li class="item"><a href="/x" rel="nofollow sponsored">${name}</a><b>$1</b>`,
  };
  const page = (names, advert, place) => {
    const items = names.map(
      (name, at) =>
        `<li class="item"><a href="/${at}">${name}</a><b>$${at + 2}</b><div><small>${at} left</small></div>`,
    );
    return parse(`<ul>${items.toSpliced(place, 0, advert).join('')}</ul>`);
  };
  const without = (document, place) => {
    const items = document.css('li');
    return selectorFor(items.toSpliced(place, 1), { all: true, exclude: [items[place]] }).selector;
  };

  test.each(Object.keys(MARKS))('are left out by %s', (mark) => {
    const selector = without(page(FIRST, MARKS[mark]('Buy soil'), 2), 2);
    expect(
      page(NEXT, MARKS[mark]('Get pots'), 0)
        .css(selector)
        .map((item) => item.css('a')[0].text),
    ).toEqual(NEXT);
  });

  test('one that nothing marks takes no product of the next page with it', () => {
    const plain = '<li class="item"><a href="/x">Buy soil</a><b>$1</b><div><small>9 left</small></div>';
    expect(page(NEXT, '', 0).css(without(page(FIRST, plain, 2), 2))).toHaveLength(NEXT.length);
  });

  test.each(['a label', 'rel'])('are no part of the main list, if marked by %s', (mark) => {
    const { recipe } = learn(page(FIRST, MARKS[mark]('Buy soil'), 2));
    expect(column(recipe.extract(page(NEXT, MARKS[mark]('Get pots'), 4)), 'title')).toEqual(NEXT);
  });
});

describe('the current price', () => {
  const SALES = {
    'del and ins': (now, was) =>
      `<p class="price">${was ? `<del><bdi>${was}</bdi></del> <ins><bdi>${now}</bdi></ins>` : `<bdi>${now}</bdi>`}</p>`,
    'bare, unless on sale': (now, was) => `<p class="price">${was ? `<del>${was}</del> <ins>${now}</ins>` : now}</p>`,
    'bare beside the old one': (now, was) => `<p class="price">${was ? `<s>${was}</s> ` : ''}${now}</p>`,
    'one class for both': (now, was) =>
      `${was ? `<span class="price old">${was}</span>` : ''}<span class="price">${now}</span>`,
    'classes of their own': (now, was) =>
      was
        ? `<span class="was">${was}</span><span class="special">${now}</span>`
        : `<span class="regular">${now}</span>`,
  };
  test.each(Object.keys(SALES))('%s', (kind) => {
    const page = (names, sale) =>
      each(
        names,
        (name, at) =>
          `<div class="card"><h3>${name}</h3>${SALES[kind](`$${at + 1}.50`, at % 3 === sale && `$${at + 20}.00`)}</div>`,
      );
    const [first, next] = [page(FIRST, 1), page(NEXT, 0)];
    const prices = NEXT.map((_, at) => at + 1.5);
    for (const at of [0, 1]) {
      const { recipe } = learn(first, { name: FIRST[at], price: `$${at + 1}.50` });
      expect(column(recipe.extract(next), 'price')).toEqual(prices.map((price) => `$${price}0`));
    }
    const records = learn(first).recipe.extract(next);
    expect([column(records, 'price'), column(records, 'old_price')]).toEqual([prices, [20, null, null, 23, null]]);
  });
});

test('a picture is read from where its real source is, whether it is lazy or not', () => {
  const image = (at, eager) =>
    at < eager ? `<img src="/${at}.jpg">` : `<img class="lazy" src="/blank.gif" data-src="/${at}.jpg">`;
  const page = (names, eager) => `<ul>${each(names, (name, at) => `<li>${image(at, eager)}<h3>${name}</h3>`)}</ul>`;
  const [first, next] = [page(FIRST, 2), page(NEXT, 3)];
  const wanted = NEXT.map((_, at) => `/${at}.jpg`);
  for (const at of [0, 4])
    expect(column(learn(first, { name: FIRST[at], image: `/${at}.jpg` }).recipe.extract(next), 'image')).toEqual(
      wanted,
    );
  expect(column(learn(first).recipe.extract(next), 'image')).toEqual(wanted);
  expect(column(clicked(parse(first), 'img').extract(next), 'f0')).toEqual(wanted);
});

test('a type fits all values', () => {
  const page =
    '<table><tr><th>Town<th>Area<th>Mills<tr><td>Berlin<td>10115<td>3<tr><td>Dresden<td>01067<td>4<tr><td>Bonn<td>53111<td>5</table>';
  expect(learn(page).records[1]).toEqual({ town: 'Dresden', area: '01067', mills: 4 });
  expect(suggestField(parse(page).css('td')[1]).as).toBeUndefined();
});

test('fields without classes are named by what they hold', () => {
  const item = (name, at) =>
    `<li><a href="/${at}">${name}</a> by <i>${NEXT[at % 5]}</i> <span>${at + 2} comments</span> <em>4.${at} out of 5</em> <u>${at + 2} days ago</u>`;
  expect(Object.keys(learn(`<ul>${each(FIRST, item)}</ul>`).records[0])).toEqual([
    'title',
    'url',
    'author',
    'comments',
    'rating',
    'date',
  ]);
});

test('the main list is whole, and no carousel', () => {
  const card = (name, at) =>
    `<div class="${at === 1 ? 'featured-card' : 'card'}"><img src="/${at}.png"><h3><a href="/${name}">${name}</a></h3><b>$${at + 1}</b></div>`;
  const slides = each([...NEXT, ...NEXT.map((name) => `Big ${name}`)], card);
  const rows = [FIRST.slice(0, 3), FIRST.slice(3)].map((names) => `<div class="row">${each(names, card)}</div>`);
  const page = `<p>${'Plants for every room. '.repeat(9)}</p><section class="carousel"><div class="track">${slides}</div></section><section class="results">${rows.join('')}</section>`;
  expect(column(learn(page).records, 'title')).toEqual(FIRST);
});

describe('the next link', () => {
  const numbers = (current, mark) =>
    each([1, 2, 3, 4], (at) => (at === current ? mark(at) : ` <a href="/list/${at}">${at}</a>`));
  const both = (write) => (at) =>
    `<a href="/list/${at - 1}">${write('prev', 'Zurück')}</a> <a href="/list/${at + 1}">${write('next', 'Weiter')}</a>`;
  test.each([
    ['Polish', (at) => `<a href="/list/${at - 1}">Poprzednia</a><a href="/list/${at + 1}">Następna strona</a>`],
    ['Chinese', (at) => `<a href="/list/${at - 1}">上一页</a><a href="/list/${at + 1}">下一页</a>`],
    ["a picture's text", both((_, word) => `<img src="/a.gif" alt="${word}">`)],
    ["a picture's name", (at) => `<div class="pager">${both((name) => `<img src="/btn_${name}.gif">`)(at)}</div>`],
    [
      'a title',
      (at) => `<a href="/list/1" title="First"></a><a href="/list/${at + 1}" title="Next page (${at + 1})"></a>`,
    ],
    ['a number after a bold one', (at) => `<p>${numbers(at, (own) => `<b>${own}</b>`)}</p>`],
    [
      'a number after a marked link',
      (at) => `<p>${numbers(at, (own) => `<a class="current" href="/list/${own}">${own}</a>`)}</p>`,
    ],
    ["a script's attribute", (at) => `<a href="#" data-href="/list/${at + 1}">Next</a>`],
    ['a number after a bare one', (at) => `<p>${numbers(at, (own) => ` [${own}] `)}</p>`],
  ])('is known by %s, on later pages too', (_, pager) => {
    const page = (at) => parse(`<h3><a href="/p/1">Next Level</a></h3><div id="foot">${pager(at)}</div>`);
    const { selector } = nextLinkSelector(page(2));
    const [{ links }] = compile({
      fields: { links: { [selector[0] === '/' ? 'xpath' : 'css']: selector, all: true, as: 'url' } },
    }).extract(page(3), { onWarning() {} });
    expect(links).toEqual(['/list/4']);
  });

  test.each([
    '<h3><a href="/p/1">Next Level</a></h3>',
    '<a href="/brands/next">Next</a>',
    '<a href="/t/7">Next Thread</a>',
    '<div class="carousel"><a class="next" href="/slide/2">›</a></div>',
    '<p class="pager"><a href="/list/1">1</a> <a href="/list/2">2</a> <b>3</b></p>',
  ])('is not in %s', (html) => expect(nextLinkSelector(parse(html))).toBeNull());
});

test.each([
  ['row0', 'row1'],
  ['', 'alt'],
  ['RowStyle', 'AlternatingRowStyle'],
  ['bg-light', 'bg-dark'],
])('rows striped "%s" and "%s" are one list', (...stripes) => {
  const row = (name, at) =>
    `<tr class="${stripes[at % 2]}"><td class="${stripes[at % 2]}"><a href="/${at}">${name}</a><td>$${at + 1}`;
  const page = parse(`<table><tr><th>Name<th>Price${each(FIRST, row)}</table>`);
  expect(recordAround(page.css('a')[1]).matches).toHaveLength(FIRST.length);
  expect(column(learn(page, { name: FIRST[0], price: '$1' }).records, 'name')).toEqual(FIRST);
});

test('a detail row with the tags of its title row stays with that row', () => {
  const rows = (
    name,
    at,
  ) => `<tr class="story"><td class="rank">${at + 1}.<td class="title"><a href="/${at}">${name}</a>
    <tr><td><td class="about">${at === 2 ? '' : `<span class="score">${at + 3} points</span> <a class="user" href="/u/${at}">ann${at}</a>`}
    <span class="age">${at + 1} hours ago</span><tr class="spacer">`;
  const { records } = learn(`<table>${each(FIRST, rows)}</table>`);
  expect(records.map(({ title, date }) => [title, date])).toEqual(
    FIRST.map((name, at) => [name, `${at + 1} hours ago`]),
  );
});

test('descriptions that mention their term belong to it', () => {
  const page = `<dl>${each(FIRST, (name) => `<dt>${name}<dd>Water ${name}<dd>Feed ${name}`)}</dl>`;
  const wanted = FIRST.map((term) => ({ care: [`Water ${term}`, `Feed ${term}`], term }));
  expect(learn(page, wanted[0]).records).toEqual(wanted);
  expect(Object.keys(learn(page).definition.fields)).toEqual(['title', 'description']);
});

describe('in a list of cards', () => {
  const cards = (write) =>
    parse(
      `<ul>${each(FIRST, (name, at) => `<li class="card"><h3><a href="/p/${at}">${name}</a></h3>${write(at)}`)}</ul>`,
      { url: 'https://shop.example/' },
    );

  test.each(
    Object.entries({
      'a srcset': (at) => `<img srcset="/small${at}.jpg 200w, /${at}.jpg 800w, /medium${at}.jpg 400w">`,
      'a source': (at) => `<picture><source srcset="/small${at}.jpg, /${at}.jpg 2x"><img alt=""></picture>`,
      'a lazy srcset, or a src': (at) =>
        at < 2 ? `<img src="/${at}.jpg">` : `<img src="data:," data-srcset="/${at}.jpg 2x">`,
    }),
  )('the picture is read from %s', (_, write) => {
    const wanted = FIRST.map((_, at) => `https://shop.example/${at}.jpg`);
    expect(column(learn(cards(write)).records, 'image')).toEqual(wanted);
    expect(column(learn(cards(write), { name: FIRST[0], image: wanted[0] }).records, 'image')).toEqual(wanted);
  });

  test.each(
    Object.entries({
      'a threshold for delivery': (at) =>
        `<a href="/p/${at}"><span class="price">$${at + 10}.00</span></a><p>Arrives Friday on $35 of items</p>`,
      'a model number': (at) => `<h4>KR16${at}</h4><span class="price price-excl">$${at + 10}.00</span>`,
      'a value to compare with': (at) =>
        `<p class="price"><span class="sales"><span>$${at + 10}.00</span> <i>50% Savings</i></span> Value <span class="value-price">$${2 * at + 20}.00</span></p>`,
    }),
  )('the price is not %s', (_, write) => {
    expect(column(learn(cards(write)).records, 'price')).toEqual(FIRST.map((_, at) => at + 10));
  });

  test('a struck-out copy of the price is no former price', () => {
    const write = (at) =>
      `<p class="price ${at === 1 ? 'on-sale' : ''}"><b>$${at + 10}.00</b> <s>$${at === 1 ? 30 : at + 10}.00</s></p>`;
    expect(column(learn(cards(write)).records, 'old_price')).toEqual(FIRST.map((_, at) => (at === 1 ? 30 : null)));
  });

  test('a button to sponsor an author marks no advert', () => {
    const write = (at) => `<b>$${at}</b>${at === 1 ? '<a href="/give"><i class="icon-sponsor"></i>Sponsor</a>' : ''}`;
    expect(column(learn(cards(write)).records, 'title')).toEqual(FIRST);
  });
});

test.each(['product-image-link', 'productClickItem'])('a title of the class %s is named title', (name) => {
  const page = parse(`<ul>${each(FIRST, (text, at) => `<li><a class="${name}" href="/${at}">${text}</a>`)}</ul>`);
  expect(suggestField(page.css('a')[0]).name).toBe('title');
});

test.each([
  ['<a href="?offset=10">More stories</a> <a href="/about">More</a>', '?offset=10'],
  [`<b>1${' '.repeat(60)}</b> <a href="?perpage=20&page=2">2</a>`, '?perpage=20&page=2'],
  ['<b>1</b> <a href="list_7_2.html">2</a>', 'list_7_2.html'],
  ['<p class="pager"><b>1-10</b> <a href="/b">11-20</a> <a href="/c">21-30</a></p>', '/b'],
  ['<a rel="next" href="/ferns">Seventeen ferns that will thrive in a dark bathroom</a>', undefined],
  ['<a href="/l?o=25">Next 25 properties</a>', '/l?o=25'],
  ['<a href="?skip=10">Previous 10</a>', '?skip=10'],
  ['<a href="/list/2/">See more</a>', '/list/2/'],
  ['<a href="/other/7">→</a> <a href="/list/2">→</a>', '/list/2'],
  ['<b>۱</b> <a href="/list/2">۲</a> <a href="/list/3">۳</a>', '/list/2'],
  ['<p><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a> <a class="next" href="?page=11">Next</a>', '?page=2'],
  [
    '<p><a href="?go=next">next »</a> <b>1</b> <a href="?from_post=20">2</a> <a href="?from_post=40">3</a>',
    '?from_post=20',
  ],
])('the next link of %s is %s', (pager, href) => {
  expect(nextLinkSelector(parse(pager, { url: 'https://shop.example/list' }))?.matches[0].attr('href')).toBe(href);
});
