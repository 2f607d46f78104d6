// With no examples: the products of a shop's page, among all else that such a page repeats.
import { describe, expect, test } from 'vitest';
import { learn, parse } from '../../dist/index.js';

const NAMES = ['Boston fern', 'Sheet moss', 'English ivy', 'Peace lily', 'Snake plant', 'Jade tree'];
const OTHERS = 'trowel rake hoe spade fork sieve dibber twine label cloche'.split(' ').map((name) => `Garden ${name}`);
const PRICES = NAMES.map((_, at) => at + 10.5);
const SENTENCE = 'Water it once a week in summer, keep it away from radiators, and never let the compost dry out.';
const slug = (name) => name.toLowerCase().replace(' ', '-');
const price = (at) => `$${(at + 10.5).toFixed(2)}`;
const link = (name) => `<a href="/p/${slug(name)}">${name}</a>`;
const picture = (name) => `<img src="/i/${slug(name)}.jpg">`;
const each = (write, names = NAMES) => names.map(write).join('');
const parts = (name, at) => `${picture(name)}<h3>${link(name)}</h3><span class="price">${price(at)}</span>`;
const card = (name, at) => `<div class="card">${parts(name, at)}</div>`;
const grid = (write = card, names = NAMES) => `<div class="grid">${each(write, names)}</div>`;
const FOOTER = `<footer><p>${SENTENCE.repeat(8)}</footer>`;
const learned = (html, examples) =>
  learn(parse(`<h1>Plants</h1>${html}${FOOTER}`, { url: 'https://shop.example/' }), examples);

describe('the products', () => {
  test.each(
    Object.entries({
      'above more recommendations, which only a heading marks': `<section>${grid()}</section>
        <section><h2>You may also like</h2>${grid(card, OTHERS)}</section>`,
      'beside recommendations that have no box of their own': `${grid()}<h2>Recently viewed</h2>${grid(card, OTHERS)}`,
      'above boasts in the same columns': `<div class="row">${each((name, at) => `<div class="col-md-4">${parts(name, at)}</div>`)}</div>
        <div class="row">${each((name) => `<div class="col-md-4">${picture(name)}<h3>Best ${name}</h3><p>Since 1950</p></div>`, OTHERS.slice(0, 4))}</div>`,
      'of which the first is built differently': `<ul>${each((name, at) =>
        at === 0
          ? `<li class="wide"><div><div><div><h3>${link(name)}</h3></div><p><b class="price">${price(at)}</b></div></div>`
          : `<li class="product">${parts(name, at)}`,
      )}</ul>`,
      'in a part of the page that is sent later': `<div hidden id="S:1">${grid()}</div>
        <div>${each((name) => `<div class="tile">${picture(name)}<h3>${link(name)}</h3></div>`, OTHERS)}</div>`,
      'with dozens of swatches before their titles': grid(
        (name, at) =>
          `<div class="card"><div>${each(
            (_, n) => `<a href="/p/${at}?c=${n}"><img src="/c/${n}.png"></a>`,
            Array(40).fill(),
          )}</div>${parts(name, at)}</div>`,
      ),
      'after a link with their order number': grid(
        (name, at) =>
          `<div class="card"><a href="/p/${at}">GX-2041${at}</a><div class="name">${name}</div><span>${price(at)}</span></div>`,
      ),
      'with titles in the colour of the brand': grid(
        (name, at) =>
          `<div class="card"><a class="hover:text-brand-500" href="/p/${at}">${name}</a>
          <p><a href="/c/${OTHERS[at].length}">Goes well with the ${OTHERS[at]}</a></p><span>${price(at)}</span></div>`,
      ),
      'named only by their pictures': grid(
        (name, at) =>
          `<div class="card"><a href="/p/${at}"><img src="/${at}.jpg" alt="${name}"></a>
          <div><span class="price">${price(at)}</span></div><div class="blurb">${OTHERS[at]}: ${SENTENCE}</div></div>`,
      ),
      'in sections with cards of two sizes': `<section><h2>Ferns</h2><p>${SENTENCE.repeat(2)}</p><div class="large">${each(card, NAMES.slice(0, 3))}</div></section>
        <section><h2>Others</h2><p>${SENTENCE.repeat(2)}</p><div><div class="small">${each((name, at) => (at > 2 ? card(name, at) : ''))}</div></div></section>`,
      'on both sides of a banner, with only utility classes': `<div><div class="grid gap-4">${each(
        (name, at) =>
          `${at === 2 ? '</div><p>Free delivery</p><div><div class="grid gap-2">' : ''}<div class="relative flex flex-col">${parts(name, at)}</div>`,
      )}</div></div></div>`,
      'of which some are sold and so have no link': grid((name, at) =>
        at % 3 === 2 ? card(name, at).replace(/<\/?a\b.*?>/g, '') : card(name, at),
      ),
      'that are there twice, as a grid and as a hidden list': `${grid()}<div class="grid" style="display: none">${each(card)}</div>`,
      'below more tiles of categories': `<div class="grid">${each((name) => `<div class="card">${picture(name)}<h3>${link(name)}</h3></div>`, OTHERS)}</div>${grid()}`,
      'after tiles of categories in the same list': `<ul>${each((name) => `<li class="product-category product">${picture(name)}<h3>${link(name)}</h3>`, OTHERS.slice(0, 3))}${each((name, at) => `<li class="product type-product">${parts(name, at)}`)}</ul>`,
      'with a price of a kilogram and of delivery': grid(
        (name, at) =>
          `<div class="card"><h3>${link(name)}</h3><div><span>$${at + 2}.00/kg</span></div><div><span>${price(at)}</span></div><div><span>+ $${at + 3}.95 shipping</span></div></div>`,
      ),
      'with a brand in a heading above the title': grid(
        (name, at) =>
          `<div class="card"><h2><span>${['Bogside Nurseries', 'Greenhouse Brothers', 'Kew Growers'][at % 3]}</span></h2><a href="/p/${slug(name)}"><h2><span>${name}</span></h2></a><span>${price(at)}</span></div>`,
      ),
      'whose classes name their tags':
        grid((name, at) => `<div class="product product_tag-menu">${parts(name, at)}</div>`) +
        `<div>${each((name) => `<div class="tile">${picture(name)}<h3>${link(name)}</h3></div>`, OTHERS)}</div>`,
      'of which some have a badge in the place of the price': grid(
        (name, at) =>
          `<div class="card"><h3>${link(name)}</h3>${at % 3 === 2 ? '<div><div>Until 5 pm</div></div>' : ''}<div><div>${price(at)}</div></div></div>`,
      ),
      'in custom elements': `<product-list>${each((name, at) => `<product-card>${parts(name, at)}</product-card>`)}</product-list>`,
      'above more reviews': `${grid()}<div class="reviews">${each((name, at) => `<article class="review"><h4>Lovely ${name}</h4><span class="stars">${at % 5} stars</span><p>${name} ${SENTENCE}</p><span class="author">Ann ${at}</span><time>2026-03-1${at}</time></article>`, OTHERS)}</div>`,
    }),
  )('%s', (_, html) => {
    const { records } = learned(html);
    expect(records.map((record) => [record.title, record.price])).toEqual(NAMES.map((name, at) => [name, PRICES[at]]));
  });

  test('a heading with a name and a description is the title as a whole', () => {
    const { records } = learned(
      grid((name, at) =>
        card(name, at).replace(`>${name}<`, `><span>K${at}</span> <span class="description">${name} in a pot</span><`),
      ),
    );
    expect(records.map(({ title }) => title)).toEqual(NAMES.map((name, at) => `K${at} ${name} in a pot`));
  });

  test('a stated discount tells the reduced price, whatever its class', () => {
    const reduced = (at) =>
      `<span class="compare-price">€${at + 80}</span><span class="price">€${at + 88}</span><span class="savings">9% Pack Savings</span>`;
    const product = (name, at) =>
      `<div class="card"><h3>${link(name)}</h3><div>${at % 2 ? `<span class="price">€${at + 80}</span>` : reduced(at)}</div></div>`;
    expect(learned(grid(product)).records.map((record) => record.price)).toEqual(NAMES.map((_, at) => at + 80));
  });

  test('a price in pieces keeps its cents, and its whole copy is no former price', () => {
    const pieces = (whole) =>
      `<span><span class="price__nowrap"><span class="price__currency">$</span><span class="price__integer">${whole}</span></span><span class="price__decimal"><span>.</span>99</span></span>`;
    const product = (name, at) =>
      `<div class="card"><h3>${link(name)}</h3><div><span class="price">${pieces(at + 220)}<span class="price__sr-text">Price $ ${at + 220}.99</span></span></div></div>`;
    expect(learned(grid(product)).records.map((record) => [record.price, record.old_price])).toEqual(
      NAMES.map((_, at) => [at + 220.99, undefined]),
    );
  });

  test('a picture may be a background', () => {
    const { records } = learned(
      grid((name, at) =>
        card(name, at).replace(
          picture(name),
          `<div class="photo" style="background-image: url('/i/${at}.jpg')"></div>`,
        ),
      ),
    );
    expect(records.map(({ image }) => image)).toEqual(NAMES.map((_, at) => `https://shop.example/i/${at}.jpg`));
  });

  test.each(
    Object.entries({
      'with the same cards': `<div class="slider">${each(card, NAMES.slice(0, 3))}</div>`,
      'with other cards': `<div class="swiper">${each((name, at) => `<div class="slide"><h2>${name}</h2><b>${price(at)}</b></div>`, NAMES.slice(0, 3))}</div>`,
      'with that product alone': `<div class="slider"><div class="slide"><h2 class="title">${NAMES[0]}</h2><b class="price">${price(0)}</b></div></div>`,
    }),
  )('an example that is also in a slider %s gives the main list', (_, slider) => {
    for (const examples of [{ title: NAMES[0] }, { title: NAMES[0], price: price(0) }])
      expect(learned(slider + grid(), examples).records.map(({ title }) => title)).toEqual(NAMES);
  });
});

describe('other listings', () => {
  const titles = (html) => learned(html).records.map(({ title }) => title);

  test('questions and answers count for less than links', () => {
    const answers = each(
      (name) => `<h3>What is a ${name}?</h3><p>A <a href="/${name}">tool</a>. ${SENTENCE}</p>`,
      OTHERS,
    );
    const tiles = each((name) => `<div class="tile">${picture(name)}${link(name)}</div>`);
    expect(titles(`<div>${tiles}</div><div>${answers}</div>`)).toEqual(NAMES);
  });

  test('the records of an index are its entries, not its letters', () => {
    const letters = [...'ABCDE'];
    const under = (letter) => NAMES.map((name) => `${letter} ${name}`);
    const html = each(
      (letter) =>
        `<div class="letter"><h2>${letter}</h2><ul>${each((name) => `<li>${link(name)}`, under(letter))}</ul></div>`,
      letters,
    );
    expect(titles(html)).toEqual(letters.flatMap(under));
  });

  test('a leading article in other wrappers is a record', () => {
    const article = (name, at) =>
      `<div class="head"><h2>${link(name)}</h2></div><div class="info"><span class="day">March ${at + 1}</span></div><p>${name} ${SENTENCE}</p>`;
    const rest = each((name, at) => (at > 0 ? `<div class="item">${article(name, at)}</div>` : ''));
    expect(
      titles(`<div class="blog"><div class="lead">${article(NAMES[0], 0)}</div><div class="rest">${rest}</div></div>`),
    ).toEqual(NAMES);
  });

  test('a list between the headline and the pager wins over one in another column', () => {
    const notes = each((name) => `<h3>${name}</h3><p>${name} ${SENTENCE}</p>`);
    const comments = each((name, at) => `<li><b>Ann ${at}</b> ${link(name)} ${name} is lovely, and so light`, OTHERS);
    const pager = '<div>1 <a href="?page=2">2</a> <a href="?page=3">3</a></div>';
    const { records } = learn(
      `<div id="left"><h1>Notes</h1>${notes}${pager}</div><div id="right"><p>${SENTENCE.repeat(20)}<ul>${comments}</ul></div>`,
    );
    expect(records.map(({ title }) => title)).toEqual(NAMES);
  });

  test('a heading that is no link is still the title, and another link is not its address', () => {
    const book = (name, at) =>
      `<div class="book"><h4>${at % 3 === 2 ? name : link(name)}</h4><p>By ${at % 3 === 2 ? link(`Ann ${at}`) : `Ann ${at}`}</p><p>${name} ${SENTENCE}</div>`;
    expect(learned(each(book)).records.map(({ title, url }) => [title, url])).toEqual(
      NAMES.map((name, at) => [name, at % 3 === 2 ? null : `https://shop.example/p/${slug(name)}`]),
    );
  });

  test("an example that is all of its record's text is read from the title within", () => {
    const tile = (name, at) =>
      `<a class="tile" href="/p/${at}">${picture(name)}<span class="tile__title">${name}</span>${at > 3 ? '<i>2 ratings</i>' : ''}</a>`;
    expect(learned(grid(tile), { title: NAMES[1] }).records.map(({ title }) => title)).toEqual(NAMES);
  });

  test("an example is read from its record's header, not from a picture's alt that repeats it", () => {
    const story = (name, at) =>
      `<article><header>${link(name)}<a href="/c"><img class="icon" src="/c.png" alt="${at < 3 ? name : 'Plants'}"></a></header><p>${name}: ${SENTENCE}</article>`;
    expect(learned(each(story), { title: NAMES[1] }).records.map(({ title }) => title)).toEqual(NAMES);
  });

  test('a table of links under headers wins over its footnotes', () => {
    const row = (name, at) => `<tr><th>${1990 + at}${each((other) => `<td>${link(`${name} ${other}`)}`, NAMES)}`;
    const notes = each((name, at) => `<li><b>^</b> <cite>${link(name)}</cite> <i>Seen in ${2000 + at}</i>`, OTHERS);
    const { records } = learned(
      `<table><tr><th>Year${each((name) => `<th>${name}`)}${each(row, OTHERS)}</table><ol>${notes}</ol>`,
    );
    expect(records.map(({ year }) => year)).toEqual(OTHERS.map((_, at) => 1990 + at));
  });

  test('a title is not found by what only most links have', () => {
    const item = (name, at) =>
      `<tr class="story"><td><a href="/vote/${at}"></a><td><span class="line"><a href="/p/${at}" ${at === 4 ? '' : 'rel="nofollow"'}>${name}</a>
      <span><a href="/from/${at}">a${at}.example</a></span></span>`;
    expect(titles(`<table>${each(item, OTHERS)}</table>`)).toEqual(OTHERS);
  });
});
