// Whole replies whose HTML just stops.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile, exportCrawl, extractAll } from '../../src/index.ts';
import { startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { reply, serve } from '../support/server.js';
import { asked, QUICK } from './helpers.js';

const RECIPE = {
  each: 'li',
  fields: { link: { css: 'a', as: 'url' }, name: 'b' },
  crawl: { follow: 'a.next', visit: 'link', pages: [{ fields: { price: 'i' } }] },
};
const COUNTED = { ...RECIPE, crawl: { ...RECIPE.crawl, follow: { param: 'page', step: 1 } } };
const ALL = [1, 2, 3].flatMap((page) => ['a', 'b'].map((item) => `${page}${item} 12.50`));

const framed = (content) =>
  `<!doctype html><html><head><title>Shop</title></head><body><div><main>${content}</main></div></body></html>`;

function markupAt(url) {
  if (url.startsWith('/item/')) return framed('<h1>Item</h1><i>12.50</i>');
  const page = Number(url.split('=')[1]);
  if (page > 3) return framed('No more results');
  const rows = ['a', 'b'].map((item) => `<li><a href="/item/${page}${item}"></a><b>${page}${item}</b></li>`);
  const pager = page < 3 ? `<a class=next href="/?page=${page + 1}">Next</a>` : '';
  return framed(`<ul>${rows.join('')}</ul><!-- pager --><script>track()</script>${pager}`);
}

/** `night(edit)` serves `edit(markup, url)`. A page keeps its ETag, as when a proxy cuts it. */
async function shop(recipe = RECIPE) {
  let edit;
  const site = await serve((request, response) => {
    const { url, headers } = request;
    if (url === '/robots.txt') return reply('')(request, response);
    if (headers['if-none-match']) return response.writeHead(304).end();
    reply(edit(markupAt(url), url), { etag: '"1"' })(request, response);
  });
  const state = temporaryFolder();
  async function night(given = (markup) => markup, options = {}) {
    edit = given;
    site.requests.length = 0;
    const failures = [];
    const onFailure = ({ reason }) => failures.push(reason);
    const files = { state, output: { file: path.join(state, 'out.jsonl') } };
    const seeds = site.url('/?page=1');
    const report = await exportCrawl(recipe, { ...QUICK, ...files, seeds, onFailure, onEvent() {}, ...options });
    const lines = fs.readFileSync(report.file, 'utf8').split('\n').filter(Boolean);
    const rows = lines.map((line) => JSON.parse(line)).map(({ name, price }) => `${name} ${price}`);
    return { ...report, failures, rows: rows.sort() };
  }
  return { site, night };
}

const cutAfter = (wanted, text) => (markup, url) =>
  url === wanted ? markup.slice(0, markup.indexOf(text) + text.length) : markup;

test.each([
  ['</li>', '<div><main><ul>'],
  ['<a href="/item/1b', 'a tag'],
  ['<b>1', '<div><main><ul><b>'],
  ['<!-- pa', 'a comment'],
  ['track(', '<div><main><script>'],
  ['<title>Sh', '<head>'],
  ['</head>', '<head>'],
])('a first page that stops after %s fails', async (text, place) => {
  const { partial, failures } = await (await shop()).night(cutAfter('/?page=1', text));
  expect(partial).toBe('too-many-failures');
  expect(failures).toEqual([expect.stringContaining(`cut short, as it ends inside ${place};`)]);
});

test.each([
  ['/?page=1', '<b>1', RECIPE],
  ['/?page=2', '<b>2', RECIPE],
  ['/?page=1', '</li>', COUNTED],
  ['/?page=2', '<b>2b', COUNTED],
  ['/item/2a', '<i>1', RECIPE],
  ['/item/1a', '</h1>', RECIPE],
  ['/item/1a', '<body>', RECIPE],
  ['/item/1a', '<!doctype ht', RECIPE],
  ['/item/1a', '', RECIPE],
])('retryFailed fetches %s again after a cut at %s, and each record comes once', async (url, text, recipe) => {
  const { night, site } = await shop(recipe);
  expect((await night(cutAfter(url, text))).failed).toBe(1);
  expect(await night(undefined, { retryFailed: true })).toMatchObject({ partial: null, failed: 0, rows: ALL });
  expect(asked(site)[0]).toBe(url);
});

redisTest("a worker's cut page fails, and retryFailed mends it", async ({ url: queue }) => {
  const worker = startCli(['worker', '--queue', queue], { cwd: temporaryFolder() });
  const { night } = await shop();
  const { failures } = await night(cutAfter('/?page=2', '<b>2'), { queue });
  expect(failures).toEqual([expect.stringContaining('cut short')]);
  expect(await night(undefined, { queue, retryFailed: true })).toMatchObject({ partial: null, failed: 0, rows: ALL });
  worker.kill();
});

test('a page that is cut short once is fetched again in the same run', async () => {
  const seen = new Set();
  const atFirst = (markup, url) => (seen.has(url) || !seen.add(url) ? markup : markup.slice(0, -30));
  expect(await (await shop()).night(atFirst)).toMatchObject({ partial: null, failed: 0, rows: ALL });
});

test('a cut page in the cache does not spoil the next night', async () => {
  const { night } = await shop();
  await night(cutAfter('/?page=1', '</li>'));
  expect(await night()).toMatchObject({ partial: null, failed: 0, rows: ALL });
});

const withEnd = (end) => (markup) => markup.replace('</main></div></body></html>', end);
const inDivs = (markup) =>
  markup
    .replace(/<(\/?)(?:ul|main)>/g, '<$1div>')
    .replaceAll('<li>', '<div class=row>')
    .replaceAll('</li>', '</div>');
const WHOLE = { partial: null, suspicions: [], failed: 0, rows: ALL };

test.each([
  '</main></div>',
  '</main></div></body>',
  '</main>',
  '',
  '<center><font>All rights reserved',
  '<table><tr><td>Contact',
  `</main></div></body></html>${'<p>Served by a'.repeat(50)}<!--`,
])('a site whose pages all end in "%s" is whole, night after night', async (end) => {
  for (const recipe of [RECIPE, COUNTED]) {
    const { night } = await shop(recipe);
    for (const _ of [1, 2]) expect(await night(withEnd(end))).toMatchObject(WHOLE);
  }
});

test.each([
  ['lists', /page=/],
  ['items', /item/],
  ['few items', /item.2/],
])('a site whose %s alone leave elements open is whole', async (_, pattern) => {
  const edit = (markup, url) => (pattern.test(url) ? withEnd('')(markup) : markup);
  expect(await (await shop()).night(edit)).toMatchObject(WHOLE);
});

test('a careless site is whole without retries, and after nights on which it was careful', async () => {
  expect(await (await shop()).night(withEnd(''), { retries: 0 })).toMatchObject(WHOLE);
  const { night } = await shop();
  await night();
  expect(await night(withEnd('<p>Contact'), { cache: false })).toMatchObject(WHOLE);
});

test("a careless site's one page is whole if a footer follows its list", async () => {
  const edit = (markup) => withEnd('<p>Contact')(markup.replace(/<a class=next.*?a>/, ''));
  expect(await (await shop()).night(edit)).toMatchObject({ ...WHOLE, rows: ALL.slice(0, 2) });
});

test.each([
  ['/?page=1', '</li>'],
  ['/?page=2', '</li>'],
  ['/item/2a', '<i>1'],
])('on a careless site, %s still fails if it stops after %s', async (url, text) => {
  const edit = (markup, asked) => cutAfter(url, text)(withEnd('')(markup), asked);
  expect((await (await shop()).night(edit)).failed).toBe(1);
});

test("a list that once stops just where a careless site's pages end is fetched again", async () => {
  const { night } = await shop();
  await night(withEnd(''), { cache: false });
  let count = 0;
  const edit = (markup, url) =>
    cutAfter('/?page=2', '</ul>')(withEnd('')(markup), url === '/?page=2' && !count++ && url);
  expect(await night(edit, { cache: false })).toMatchObject(WHOLE);
});

test('pages that all end in an error message fail', async () => {
  const edit = (markup, url) =>
    url.includes('item') ? markup.replace(/<i>.*/, '<br><b>Fatal error</b>: in a.php on line <b>3</b><br>') : markup;
  expect((await (await shop()).night(edit)).failed).toBe(6);
});

test('an item that is only a few words fails', async () => {
  const edit = (markup, url) => (url === '/item/2a' ? 'Database error' : markup);
  expect((await (await shop()).night(edit)).failures).toEqual([expect.stringContaining('it has no markup')]);
});

test("a next link on an item's own page starts no list that could break", async () => {
  const edit = (markup, url) =>
    url === '/item/1a' ? markup.replace('<h1>', '<a class=next href=1b></a><h1>') : markup;
  expect(await (await shop()).night(edit)).toMatchObject(WHOLE);
});

test('items that were whole last night and now all stop at one place fail', async () => {
  const { night } = await shop();
  await night();
  const edit = (markup, url) => (url.includes('item') ? markup.replace(/<i>.*/, '') : markup);
  expect((await night(edit, { cache: false })).failed).toBe(6);
});

const LINKED = { crawl: { follow: ['a.next', '.row'], pages: [{ match: '/item/*', fields: { price: 'i' } }] } };

test.each([
  ['</ul>', { ...COUNTED, each: '.row' }],
  ['</li>', { ...RECIPE, each: '.row' }],
  ['</ul>', { ...RECIPE, each: '.row' }],
  ['</ul>', LINKED],
])('later pages show that a first page of divs was cut at %s, and retryFailed mends it: %#', async (text, recipe) => {
  const { night } = await shop(recipe);
  const edit = (markup, url) => inDivs(cutAfter('/?page=1', text)(markup, url));
  expect((await night(edit)).partial).toBe('cut-short');
  expect(await night(inDivs, { retryFailed: true })).toMatchObject({ partial: null, failed: 0, records: 6 });
});

test("its items' pages show that a careless site's one list is whole, although nothing follows it", async () => {
  const edit = (markup) => withEnd('')(markup.replace(/<!-- pager.*?(?=<\/main)/, ''));
  expect(await (await shop()).night(edit)).toMatchObject({ ...WHOLE, rows: ALL.slice(0, 2) });
});

test('a lone page that stops inside one of its divs fails', async () => {
  const { night } = await shop({ each: '.row', fields: { name: 'b' } });
  const page = `<html><body><div>${'<div class=row><b>Fern</b></div>'.repeat(3)}<div class=row>`;
  expect((await night(() => page)).failed).toBe(1);
});

test("an ending that was forced once is the site's own, and any other is still a cut", async () => {
  const { night } = await shop();
  const options = { cache: false };
  const sloppy = withEnd('<!--');
  expect((await night(sloppy, options)).failed).toBe(1);
  const forced = await night(sloppy, { ...options, force: true });
  expect(forced).toMatchObject({ rows: ALL, suspicions: [{ kind: 'cut-short' }] });
  for (const _ of [1, 2]) expect(await night(sloppy, options)).toMatchObject(WHOLE);
  const cut = (markup, url) => sloppy(cutAfter('/?page=2', '</li>')(markup, url));
  expect((await night(cut, options)).suspicions).toContainEqual(expect.objectContaining({ kind: 'broken-chain' }));
});

const WHOLE_LIST = markupAt('/?page=1');
const CUT_LIST = WHOLE_LIST.slice(0, WHOLE_LIST.indexOf('</li>') + '</li>'.length);

test.each([
  ['is cut once', [CUT_LIST, WHOLE_LIST], {}, 2],
  ['is careless', [withEnd('')(WHOLE_LIST)], {}, 2],
  ['is careless, and cut once', [CUT_LIST, withEnd('')(WHOLE_LIST)], {}, 2],
  ['is always cut', [CUT_LIST], {}, 'the page is cut short, as it ends inside <div><main><ul>'],
  ['is forced', [CUT_LIST], { force: true }, 1],
])('outside a crawl, a page that %s', async (_, pages, options, expected) => {
  let count = 0;
  const site = await serve((request, response) => reply(pages[count++] ?? pages.at(-1))(request, response));
  const recipe = compile({ each: 'li', fields: { name: 'b' } });
  const results = [];
  for await (const { error, records } of extractAll(recipe, [site.url()], {
    proxy: false,
    allowPrivate: true,
    ...options,
  }))
    results.push(error?.message ?? records.length);
  expect(results).toEqual([expected]);
});
