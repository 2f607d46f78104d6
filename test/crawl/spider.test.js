import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { crawl, exportCrawl } from '../../src/index.ts';
import { temporaryFolder } from '../support/folder.js';
import { redirect, reply, serve } from '../support/server.js';
import { asked, crawled, QUICK } from './helpers.js';

const SHOP = {
  '/': '<h3><a href=/p/a>A</a></h3><h3><a href=/p/b>B</a></h3><a class=next href=/2></a>',
  '/2': '<h3><a href=/p/c>C</a></h3><h3><a href=/p/a>D</a></h3>',
  '/p/a': '<i>1</i>',
  '/p/b': '<i>2</i>',
  '/p/c': '<i>3</i>',
};
const spider = async (page) => {
  if (page.data) return { ...page.data, price: page.document.css('i')[0].text };
  for (const link of page.document.css('h3 a')) page.follow(link, { data: { name: link.text } });
  page.follow('a.next');
};
const lines = (records) => records.map((record) => Object.values(record).join()).sort();
const run = (spider, site, options) => crawled(spider, { seeds: site.url(), robots: false, ...options });

test('a stopped run resumes with each record once, and runs again offline', async () => {
  const site = await serve(SHOP);
  const options = { ...QUICK, seeds: site.url(), robots: false, state: temporaryFolder(), concurrency: 1 };
  for await (const _ of crawl(spider, options)) break;
  const { records, summary } = await crawled(spider, options);
  expect([lines(records), summary.resumed, summary.suspicions]).toEqual([['A,1', 'B,2', 'C,3', 'D,1'], true, []]);
  expect(asked(site).filter((url) => url === '/')).toHaveLength(1);
  await site.close();
  expect(lines((await crawled(spider, { ...options, offline: true })).records)).toEqual(lines(records));
});

test('a throw fails only its page, whose requests are dropped with it', async () => {
  const site = await serve({ ...SHOP, '/p/b': '<a href=/never>' });
  const following = (page) => {
    if (page.data) page.follow('a');
    return spider(page);
  };
  const { records, failed } = await run(following, site);
  expect(lines(records)).toEqual(['A,1', 'C,3', 'D,1']);
  expect(failed).toMatchObject([
    { reason: expect.stringMatching(/^the function threw TypeError: .* \(at spider.test.js:\d+:\d+\)$/) },
  ]);
  expect(asked(site)).not.toContain('/never');
});

test('a next page that fails keeps the old file', async () => {
  const site = await serve({ ...SHOP, '/2': reply('', {}, 403) });
  const file = path.join(temporaryFolder(), 'out.csv');
  fs.writeFileSync(file, 'old');
  const report = await exportCrawl(spider, {
    ...QUICK,
    seeds: site.url(),
    maxFailed: 1,
    output: { file },
    onEvent() {},
  });
  expect([report.partial, fs.readFileSync(file, 'utf8')]).toEqual(['broken-chain', 'old']);
  expect(fs.readFileSync(report.file, 'utf8')).toMatch(/name,price\s+[AB],[12]/);
});

test.each([
  ['is cut short', '<!doctype html><h1>2</h1>Fatal error'],
  ["redirects to the list's first page", redirect('/')],
])('a next page that %s is not taken for the last', async (reason, answer) => {
  const site = await serve({ '/': '<!doctype html><h1>1</h1><a href=/2>Next</a></html>', '/2': answer });
  const titles = (page) => {
    page.follow('a');
    return { title: page.document.css('h1')[0].text };
  };
  const output = { file: path.join(temporaryFolder(), 'out.csv') };
  expect(await exportCrawl(titles, { ...QUICK, seeds: site.url(), output, maxFailed: 1, onEvent() {} })).toMatchObject({
    partial: 'broken-chain',
    suspicions: [{ message: expect.stringContaining(reason) }],
  });
});

test.each([
  ['a', '/page-2.html'],
  ['//a/@href', '/page-2.html'],
  ['page-3.html', '/page-3.html'],
  ['/shop/2?a[b]=1', '/shop/2?a[b]=1'],
  ['?page=2', '/?page=2'],
  ['next', '/next'],
  [{ url: 'x', form: { q: 'a b' }, method: 'GET' }, '/x?q=a+b'],
  ['a.absent', undefined],
  ['/html/body/nav/a', undefined],
  ['.//b', undefined],
  [null, undefined],
])('page.follow(%j) asks for %s', async (target, expected) => {
  const site = await serve(reply('<a href=page-2.html></a><link href=next>'));
  const { failed } = await run((page) => void (page.url === site.url() && page.follow(target)), site);
  expect([asked(site).slice(1), failed]).toEqual([expected ? [expected] : [], []]);
});

test('a generator pages through a JSON API by POST, and sees status and headers', async () => {
  const site = await serve((request, response) => {
    const { page } = JSON.parse(site.requests.at(-1).body);
    reply(JSON.stringify({ page }), { 'content-type': 'application/json', 'x-pages': '3' })(request, response);
  });
  function* api({ url, json, headers, status, follow }) {
    if (json.page < headers['x-pages']) follow({ url, json: { page: json.page + 1 } });
    yield { page: json.page, status };
  }
  const { records } = await run(api, site, { seeds: { url: site.url(), json: { page: 1 } } });
  expect(lines(records)).toEqual(['1,200', '2,200', '3,200']);
});

test('page.submit fills in a form, and pages until the last page comes again', async () => {
  const site = await serve((request, response) => {
    const { q, at = 0 } = Object.fromEntries(new URLSearchParams(site.requests.at(-1).body));
    const results = `<p>${q}${Math.min(at, 2)}</p><input type=hidden name=at value=${+at + 1}><button name=next>`;
    reply(`<form method=post><input name=q value="${q ?? ''}">${q ? results : ''}`)(request, response);
  });
  const search = ({ data, submit, document }) => {
    if (!data) return submit('form', { q: 'fern' }, { data: { from: 'search' } });
    submit('[name=next]', {}, { data });
    return { ...data, hit: document.css('p')[0].text };
  };
  const { records, summary } = await run(search, site);
  expect([lines(records), summary.suspicions]).toEqual([['search,fern0', 'search,fern1', 'search,fern2'], []]);
});

test.each([
  [() => 'text', 'gave a string, but a record is an object'],
  [(page) => page.document.css('h3'), 'gave a node'],
  [() => ({ id: 1n }), 'BigInt'],
  [(page) => page.follow('a', { date: 1 }), 'did you mean "data"?'],
  [(page) => page.follow('a[href'), 'QueryError'],
  [(page) => page.submit('form', { q: 1 }), 'the page has no form'],
])('%s fails its page', async (spider, reason) => {
  expect((await run(spider, await serve(SHOP))).failed).toMatchObject([{ reason: expect.stringContaining(reason) }]);
});

test('a function is refused with a queue', async () => {
  await expect(run(spider, await serve(SHOP), { queue: 'redis://127.0.0.1:1' })).rejects.toThrow(
    '`queue` needs a recipe',
  );
});
