// One listing, read from bytes by each recipe syntax and by node-html-parser.
import assert from 'node:assert/strict';
import { parse as parsePeer } from 'node-html-parser';
import { compile, prepare } from '../dist/index.js';

const TARGET = 10;
const ROUNDS = 5;
const MS_PER_PASS = 250;
const SIZES = [20, 200, 5000];

function listing(items) {
  const menu = Array.from(
    { length: 50 },
    (_, id) => `    <li>\n      <a href="/room/${id}/">Room ${id}</a>\n    </li>\n`,
  );
  const item = (id) => `  <li class="column">
    <article class="product">
      <div class="picture"><a href="/lamp-${id}.html"><img src="/media/${id}.jpg" alt="Lamp ${id}"></a></div>
      <p class="stars"><i class="star"></i> <i class="star"></i> <i class="star"></i></p>
      <h3><a href="/lamp-${id}.html">Lamp no. ${id}${id % 4 ? '' : ', édition limitée'}</a></h3>
      <p class="price">£${(id * 7) % 90}.99</p>
      <p class="stock">${id % 13} in stock</p>
      <form><button type="submit" class="button wide">Add to basket</button></form>
    </article>
  </li>\n`;
  const list = Array.from({ length: items }, (_, id) => item(id)).join('');
  return Buffer.from(
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Lamps</title>\n<ul>\n${menu.join('')}</ul>\n<ol>\n${list}</ol></html>`,
  );
}

const CURSOR = `loop
  search <article class="product">
  get <h3><a href=" ** "
  get > ** </a>
  get <p class="price"> ** </p>
  get <p class="stock"> ** </p>
  next
until </ol>`;
const CHUNKS = `link <|>regexmulti:<h3><a href="([^"]*)"<||>
name <|>tokenmulti:<h3><a*>####</a><||>
price <|>tokenmulti:<p class="price">####</p><||>
stock <|>tokenmulti:<p class="stock">####</p><||>`;
const FIELDS = { link: 'h3 a::attr(href)', name: 'h3 a', price: '.price', stock: '.stock' };
const TYPED = { price: { css: '.price', as: 'number' }, stock: { css: '.stock', regex: '(\\d+)', as: 'integer' } };

function peer(page) {
  return parsePeer(page.toString())
    .querySelectorAll('article')
    .map((article) => {
      const link = article.querySelector('h3 a');
      const [price, stock] = ['.price', '.stock'].map((selector) => article.querySelector(selector).text);
      return [link.getAttribute('href'), link.text, price, stock];
    });
}

function megabytesPerSecond(job, page) {
  const start = process.cpuUsage();
  let times = 0;
  for (const end = performance.now() + MS_PER_PASS; performance.now() < end; times++) job(page);
  const { user, system } = process.cpuUsage(start);
  return (times * page.length) / (user + system);
}

export async function run() {
  const withScript = (script) => prepare({ each: 'article', fields: { ...FIELDS, made: { script } } });
  const recipes = {
    'cursor script': compile(CURSOR),
    chunks: compile(CHUNKS),
    native: compile({ each: 'article', fields: FIELDS }),
    'native, typed': compile({ each: 'article', fields: { ...FIELDS, ...TYPED } }),
    'native, short script': await withScript('name.toUpperCase()'),
    'native, longer script': await withScript('name.split(" ").map((word) => word[0]).join("")'),
  };
  const jobs = [peer, ...Object.values(recipes).map((recipe) => (page) => recipe.extract(page))];
  const table = {};
  for (const items of SIZES) {
    const page = listing(items);
    const [expected, cursor, [chunks], native] = jobs.map((job) => job(page));
    assert.deepEqual(cursor.map(Object.values), expected);
    assert.deepEqual(native.map(Object.values), expected);
    assert.deepEqual(
      chunks.link.map((_, row) => Object.values(chunks).map((column) => column[row])),
      expected,
    );

    const rounds = Array.from({ length: ROUNDS }, () => jobs.map((job) => megabytesPerSecond(job, page)));
    const [peerSpeed, ...speeds] = jobs.map(
      (_, lane) => rounds.map((round) => round[lane]).sort((a, b) => a - b)[ROUNDS >> 1],
    );
    table[`${items} items, ${Math.round(page.length / 1000)} KB`] = {
      'peer, MB/s': Math.round(peerSpeed),
      ...Object.fromEntries(
        Object.keys(recipes).map((name, lane) => [name, Number((speeds[lane] / peerSpeed).toFixed(1))]),
      ),
    };
  }
  console.log(`A listing, as multiples of node-html-parser's speed. Target for cursor scripts and chunks: ${TARGET}`);
  console.table(table);
}

if (process.argv[1] === import.meta.filename) await run();
