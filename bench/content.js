// How right `content` and `product` are on the sites that were set aside, and how fast they and `markdown` are from
// bytes, beside mdream's Wasm build.
import fs from 'node:fs';
import { htmlToMarkdown, initSync } from 'mdream/wasm';
import { content, markdown, parse, product } from '../dist/index.js';
import { labelledPages, mean, meansByType, wordF1 } from './support/labelled-pages.js';
import { bestOf, megabytesOf, rounded } from './support/timing.js';

const ROUNDS = 6;
const TARGETS = { markdown: 3, content: 1 };

const toThousandths = (share) => Number(share.toFixed(3));
const setAside = (folder) =>
  labelledPages(folder)
    .filter(({ isSetAside }) => isSetAside)
    .map(({ label, bytes }) => ({ label, bytes: bytes() }));
const open = ({ label, bytes }) => parse(bytes, { url: label.url, encoding: 'utf-8' });

function reportContent(pages) {
  const rows = pages.map((page) => ({ ...page, got: content(open(page)) }));
  const share = (key, isRight) =>
    toThousandths(
      mean(rows.filter(({ label }) => label[key]).map(({ label, got }) => +isRight(got[key] ?? '', label[key]))),
    );
  const isAlike = (got, wanted) => wordF1(got, wanted) >= 0.8;
  console.log(`Main content of ${pages.length} pages: mean F1 over words, and the share of right facts.`);
  console.table({
    ...meansByType(rows.map(({ label, got }) => ({ type: label.type, f1: wordF1(got.text, label.text) }))),
    title: share('title', isAlike),
    author: share('author', isAlike),
    date: share('date', (got, wanted) => got.slice(0, 10) === wanted.slice(0, 10)),
  });
}

function reportProducts(pages) {
  const rows = pages.map((page) => ({ ...page, got: product(open(page)) ?? {} }));
  const f1 = (key, plain) => {
    const given = rows.filter(({ got }) => (got[key] ?? null) !== null);
    const right = given.filter(({ label, got }) => label[key].map(plain).includes(got[key]));
    return toThousandths(
      (2 * right.length) / (given.length + rows.filter(({ label }) => label[key].length > 0).length),
    );
  };
  console.log(`Products of ${pages.length} pages: F1.`);
  console.table({ price: f1('price', Number), sku: f1('sku', String), availability: f1('availability', String) });
}

async function reportSpeed(pages) {
  initSync({ module: fs.readFileSync(new URL(import.meta.resolve('mdream/wasm').replace(/\.js$/, '_bg.wasm'))) });
  const jobs = {
    mdream: ({ bytes }) => htmlToMarkdown(bytes.toString(), {}),
    markdown: (page) => markdown(open(page)),
    content: (page) => content(open(page)),
    product: (page) => product(open(page)),
  };
  const onAll = (job) => () => {
    for (const page of pages) job(page);
  };
  const seconds = await bestOf(Object.values(jobs).map(onAll), ROUNDS);
  const megabytes = megabytesOf(pages.map(({ bytes }) => bytes));
  const rowOf = (name, at) => ({
    speed: Math.round(megabytes / seconds[at]),
    ratio: rounded(seconds[0] / seconds[at]),
    target: TARGETS[name] ?? '',
  });
  console.log(`MB per CPU second, best of ${ROUNDS}.`);
  console.table(Object.fromEntries(Object.keys(jobs).map((name, at) => [name, rowOf(name, at)])));
}

export async function run() {
  const pages = setAside('content');
  reportContent(pages);
  reportProducts(setAside('sites/products'));
  await reportSpeed(pages);
}
