// When a run's output may replace last night's.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportCrawl } from '../../src/index.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redirect, reply, serve } from '../support/server.js';
import { crawled, page, QUICK, TITLES } from './helpers.js';

const RECIPE = 'each: li\nfields: { name: b, price: i, sale: u }\ncrawl: { follow: a.next }\n';
const LOGIN = '<h1>Sign in</h1><ul><li><b>Help</b></ul><form><input type=password></form>';

function listing(number, { next = 'next', price = 1, last = 10, rows = 5, sales = [1, 2, 3] } = {}) {
  const row = (_, index) =>
    `<li><b>Item ${number}.${index}</b><i>${price * number * 10 + index}</i>${index === 0 && sales.includes(number) ? '<u>sale</u>' : ''}`;
  return (
    Array.from({ length: rows }, row).join('') +
    (number < last ? `</li><a class=${next} href="/list?page=${number + 1}">More</a>` : '')
  );
}

/** `night(change)` crawls ten pages. `change(number)` may give other markup or a handler, and `change(0)` the robots.txt. */
async function shop(recipe = RECIPE) {
  let change;
  const site = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.origin);
    const number = Number(searchParams.get('page') ?? 1);
    const answer =
      { '/login': LOGIN, '/robots.txt': (pathname === '/robots.txt' && change('robots')) || '' }[pathname] ??
      change(number) ??
      listing(number);
    (typeof answer === 'function' ? answer : reply(answer))(request, response);
  });
  const cwd = temporaryFolder({ 'r.yaml': recipe });
  const at = (name) => path.join(cwd, name);
  const night = (given = () => undefined, { rules, recipe: tonight = recipe, ...options } = {}) => {
    change = (number) => (number === 'robots' ? rules : given(number));
    const files = { state: at('state'), warc: at('out.warc'), output: { file: at('out.jsonl') } };
    return exportCrawl(tonight, { ...QUICK, ...files, seeds: site.url('/list'), onEvent() {}, ...options });
  };
  const command = (given, ...flags) => {
    change = (number) => (number === 'robots' ? '' : given(number));
    return runCli(['crawl', 'r.yaml', site.url('/list'), '--delay', '0', ...flags], { cwd });
  };
  return { night, command, at, url: site.url, read: (name) => fs.readFileSync(at(name), 'utf8') };
}

const on = (wanted, answer) => (number) => (number === wanted ? answer : undefined);
const from = (first, edit) => (number) => (number >= first ? edit(listing(number)) : undefined);

const BREAKS = [
  ['a challenge', on(9, '<h1>Are you human?</h1>'), /page=9: .*challenge/],
  ['a captcha with no heading', on(9, '<div class=g-recaptcha></div>'), /page=9: .*challenge/],
  ['an empty 202', on(9, reply('', {}, 202)), /page=9: .*challenge/],
  ['a redirect to a login', on(9, redirect('/login?next=9')), /page=9: .*login/],
  ['a demand to log in', on(9, '<h1>Login required</h1>'), /page=9: .*login/],
  ['a page with no records', on(9, '<p>Back soon'), /page=9: the page has no records/],
  ['a login form with a menu', on(9, LOGIN), /page=9: .*login/],
  [
    'a login with a long footer',
    on(9, `${LOGIN}<footer>${'<p>Terms and conditions apply.'.repeat(200)}`),
    /page=9: .*login/,
  ],
  ['a redirect to the first page', on(9, redirect('/list')), /page=9: it redirects to the list's first page/],
  [
    'an earlier page with a new link',
    on(9, listing(3).replace('page=4', 'page=10')),
    /page=9: it is the same page as .*page=3/,
  ],
  [
    'a hidden "No results"',
    on(9, '<p>Try later<p style="display:none">No results</p>'),
    /page=9: the page has no records/,
  ],
  ['a 404', on(10, reply('', {}, 404)), /page=10: HTTP 404/],
];

describe('a first run', () => {
  test.each(BREAKS)('names the page where a chain ends on %s', async (_, change, message) => {
    const { night, at } = await shop();
    expect(await night(change)).toMatchObject({
      partial: 'broken-chain',
      suspicions: [{ message: expect.stringMatching(message) }],
    });
    expect(['out.jsonl', 'out.partial.jsonl'].map((name) => fs.existsSync(at(name)))).toEqual([false, true]);
  });

  test('does not take a page that the server gave up on for the last', async () => {
    const whole = (number) => `<!doctype html>${listing(number)}</HTML><script>${' '.repeat(2000)}</script>`;
    const cut = `<!doctype html>${listing(9, { rows: 2, last: 9 })}<br>Fatal error: out of memory`;
    const { night } = await shop();
    const pages = (number) => (number === 9 ? cut : whole(number));
    expect(await night(pages)).toMatchObject({
      partial: 'broken-chain',
      records: 40,
      suspicions: [{ message: expect.stringMatching(/page=9: the page is cut short/) }],
    });
    expect(await night(pages, { force: true, retryFailed: true })).toMatchObject({ partial: null, records: 42 });
    const thenFragments = (number) => (number < 3 ? whole(number) : undefined);
    const neverClosed = (number) => `<!doctype html>${listing(number)}`;
    for (const pages of [whole, thenFragments, neverClosed])
      expect(await (await shop()).night(pages)).toMatchObject({ partial: null, records: 50 });
  });

  test.each([
    '<script>show("<html><p>Sale</p></html>")</script>',
    '<!-- <html></html> -->',
    '<iframe srcdoc="<html></html>"></iframe>',
  ])('does not take %s for the end of a page', async (quoted) => {
    const neverClosed = (number) => `<!doctype html>${number === 3 ? quoted : ''}${listing(number)}`;
    expect(await (await shop()).night(neverClosed)).toMatchObject({ partial: null, records: 50 });
    const cut = (number) =>
      `<!doctype html>${quoted}${number === 9 ? listing(9, { last: 9 }) : `${listing(number)}</html>Served by a${quoted}`}`;
    expect(await (await shop()).night(cut)).toMatchObject({ partial: 'broken-chain', records: 40 });
  });

  test('does not end a counted list at a page that is cut short before its first record', async () => {
    const counted = RECIPE.replace('a.next', '{ param: page, step: 1 }');
    const endingIn = (rest) => (number) => `<!doctype html>${number < 9 ? `${listing(number)}</html>` : rest}`;
    expect(await (await shop(counted)).night(endingIn('Fatal error'))).toMatchObject({
      partial: 'broken-chain',
      suspicions: [{ message: expect.stringMatching(/page=9: the page is cut short/) }],
    });
    for (const end of ['</html>', 'No more results'])
      expect(await (await shop(counted)).night(endingIn(end))).toMatchObject({ partial: null, records: 40 });
  });

  test('takes a last page that says that there is no more, and names it', async () => {
    const events = [];
    const report = await (await shop()).night(on(9, '<p>No more results.'), { onEvent: (event) => events.push(event) });
    expect(report).toMatchObject({ partial: null, records: 40 });
    expect(events.filter(({ type }) => type === 'warning')).toMatchObject([{ url: expect.stringContaining('page=9') }]);
  });

  test('goes on past empty pages that look the same', async () => {
    const gap = (number) => (number >= 4 && number <= 6 ? listing(number, { rows: 0 }) : undefined);
    expect(await (await shop()).night(gap)).toMatchObject({ partial: null, records: 35 });
  });

  test('takes "No jobs found" for the end of a list', async () => {
    expect((await (await shop()).night(on(9, '<p>No open jobs found.'))).partial).toBe(null);
  });

  test('has found nothing if it has only defaults', async () => {
    const { night } = await shop('fields: { price: { css: .price, default: unknown } }');
    expect((await night()).partial).toBe('no-records');
  });

  test('is suspect if over a fifth of its records lack a required field', async () => {
    const { night } = await shop(RECIPE.replace('price: i', 'price: { css: i, required: true }'));
    const withoutPrice = (html) => html.replaceAll('<i>', '');
    expect((await night(from(8, withoutPrice))).suspicions).toMatchObject([
      { message: expect.stringMatching(/^15 of 50.*page=8/) },
    ]);
    expect((await night(from(9, withoutPrice))).partial).toBe(null);
  });

  test('is suspect if a default limit cuts it short, and a chain of next links meets none', async () => {
    const site = await serve((request, response) => {
      const number = Number(request.url.slice(1)) || 0;
      reply(`<h1>${number}</h1>${number < 1010 ? `<a rel=next href=/${number + 1}></a>` : ''}`)(request, response);
    });
    const summary = async (follow) => (await crawled(TITLES, { seeds: site.url('/0'), follow })).summary;
    expect(await summary('a[rel=next]')).toMatchObject({ records: 1011, suspicions: [] });
    expect((await summary('a')).suspicions).toMatchObject([
      { kind: 'default-limit', message: expect.stringContaining('/1001') },
    ]);
  });
});

describe('a later run', () => {
  test.each([
    ...BREAKS,
    [
      'a new rule in robots.txt',
      () => undefined,
      /page=2: disallowed/,
      { rules: 'user-agent: *\ndisallow: /list?page' },
    ],
    [
      'a renamed next link',
      (number) => listing(number, { next: 'more' }),
      /fell from 50 to 5 .*\/list no longer leads to .*page=2/,
    ],
    [
      'shorter pages',
      (number) => (number > 2 ? listing(number, { rows: 2 }) : undefined),
      /fell from 50 to 26 .*page=3, from 5 to 2/,
    ],
    [
      'a field that has gone',
      from(6, (html) => html.replaceAll('<i>', '')),
      /"price" has a value in 50% .* from 100% .*page=6/,
    ],
    ['a rare field that has gone', (number) => listing(number, { sales: [] }), /"sale" has a value in 0%/],
    [
      'a field that says the same everywhere',
      from(4, (html) => html.replace(/Item [\d.]+/g, 'Members only')),
      /"name" .*"Members only".*page=4/,
    ],
  ])('keeps the old files after %s', async (_, change, message, options) => {
    const { night, read, at } = await shop();
    await night();
    const old = [read('out.jsonl'), read('out.warc')];
    // A suspect run is no measure for the next.
    for (const _ of [1, 2]) {
      const { suspicions, file, warc } = await night(change, options);
      expect([suspicions[0]?.message, file, warc]).toEqual([
        expect.stringMatching(message),
        at('out.partial.jsonl'),
        at('out.partial.warc'),
      ]);
      expect([read('out.jsonl'), read('out.warc')]).toEqual(old);
    }
    expect((await night()).partial).toBe(null);
    expect(fs.readdirSync(at('.')).filter((name) => name.includes('partial'))).toEqual([]);
  });

  test.each([
    ['new values', (number) => listing(number, { price: 3 })],
    ['a fifth fewer', (number) => listing(number, { last: 8 })],
    ['growth', (number) => listing(number, { last: 30 })],
    ['one sale fewer of three', (number) => listing(number, { sales: [4, 5] })],
  ])('takes %s', async (_, change) => {
    const { night } = await shop();
    await night();
    expect((await night(change)).suspicions).toEqual([]);
  });

  test('is compared only with the same job, and by `maxDrop`', async () => {
    const { night } = await shop();
    await night();
    const half = (number) => listing(number, { last: 5 });
    expect((await night(undefined, { maxPages: 2 })).partial).toBe(null);
    expect((await night(half)).partial).toBe('fewer-records');
    expect((await night(half, { maxDrop: 0.5 })).partial).toBe(null);
  });

  test('is still compared after a comment in the recipe, and with one more seed', async () => {
    const { night, url } = await shop();
    await night();
    const half = (number) => listing(number, { last: 5 });
    expect((await night(half, { recipe: `# Nightly\n${RECIPE}` })).partial).toBe('fewer-records');
    expect((await night(half, { seeds: [url('/list?page=5'), url('/list')] })).partial).toBe('fewer-records');
    expect((await night(half, { seeds: url('/list?page=4') })).partial).toBe(null);
  });

  test('accepts a break that was forced, and no break of another kind', async () => {
    const { night } = await shop();
    const emptyEnd = on(10, '<p>Closed');
    await night(emptyEnd, { force: true });
    expect((await night(on(9, '<h1>Are you human?</h1>'))).partial).toBe('broken-chain');
    for (const change of [emptyEnd, undefined, emptyEnd]) expect((await night(change)).partial).toBe(null);
  });

  test('accepts dead seeds that were forced, and no more of them', async () => {
    const { night, url } = await shop(RECIPE.replace(/crawl.*/, ''));
    const seeds = Array.from({ length: 10 }, (_, index) => url(`/list?page=${index + 1}`));
    const deadFrom = (first) => (number) => (number >= first ? reply('', {}, 404) : undefined);
    await night(deadFrom(7), { seeds, force: true });
    expect((await night(deadFrom(7), { seeds })).partial).toBe(null);
    expect((await night(deadFrom(4), { seeds })).partial).toBe('too-many-failures');
  });

  test('says so on the command line, where --force takes it and makes it the measure', async () => {
    const { command, read } = await shop();
    const ending = on(4, '<p>Closed');
    await command(() => undefined, '-o', 'out.jsonl');
    expect(await command(ending)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/page=4.*looks incomplete.*--force/s),
    });
    expect((await command(ending, '-o', 'out.jsonl', '--force')).status).toBe(0);
    expect(read('out.jsonl').trim().split('\n')).toHaveLength(15);
    expect(await command(ending, '-o', 'out.jsonl')).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('a login or a challenge', () => {
  test('fails each seed that is sent to it', async () => {
    const site = await serve({ '/1': redirect('/login'), '/2': redirect('/login'), '/login': LOGIN });
    const { records, failed } = await crawled(TITLES, { seeds: [site.url('/1'), site.url('/2')] });
    expect([records, failed.map(({ redirectedFrom }) => redirectedFrom).sort()]).toEqual([
      [],
      [site.url('/1'), site.url('/2')],
    ]);
  });

  test('fails a page that has a login form in its place, and each page of a numbered pager', async () => {
    const pager = `<h1>one</h1><p class=pager>${page('', '/2', '/3', '/4')}`.replace('<h1></h1>', '');
    const site = await serve({
      '/': pager,
      '/2': redirect('/login'),
      '/3': redirect('/login'),
      '/4': LOGIN,
      '/login': LOGIN,
    });
    const { titles, failed } = await crawled(TITLES, { seeds: site.url(), follow: '.pager a' });
    expect([titles, failed.length]).toEqual([['one'], 3]);
  });

  test('behind any link is skipped for a visitor, and fails for a member', async () => {
    const site = await serve({ '/': page('home', '/a', '/b'), '/a': '<h1>Login required</h1>', '/b': LOGIN });
    const visitor = await crawled(TITLES, { seeds: site.url(), follow: 'a' });
    expect([visitor.titles, visitor.skipped.length, visitor.warnings.length]).toEqual([['home'], 2, 1]);
    const member = await crawled(TITLES, { seeds: site.url(), follow: 'a', auth: 'me:secret' });
    expect([member.titles, member.failed.length]).toEqual([['home'], 2]);
  });

  test('is not seen in a product of that name, nor with `allowBarriers`', async () => {
    const site = await serve({ '/': '<h1>Are you a robot?</h1><i>£9.99</i>' });
    const book = { fields: { title: 'h1', price: { css: 'i', as: 'number' } } };
    expect((await crawled(book, { seeds: site.url() })).titles).toEqual(['Are you a robot?']);
    expect((await crawled(TITLES, { seeds: site.url() })).titles).toEqual([]);
    expect((await crawled(TITLES, { seeds: site.url(), allowBarriers: true })).titles).toEqual(['Are you a robot?']);
  });

  test('is not seen in a login form that is linked to, a form beside the data, or an article about them', async () => {
    const site = await serve({
      '/': page('home', '/login', '/box', '/article', '/gone'),
      '/login': LOGIN,
      '/box': '<h1>Contact</h1><div class=g-recaptcha></div><input type=password>',
      '/article': `<h1>Are you human?</h1>${'<p>An essay on what makes us so.'.repeat(100)}`,
    });
    const { titles, summary } = await crawled(TITLES, { seeds: [site.url(), site.url('/box')], follow: 'a' });
    expect([titles, summary.suspicions]).toEqual([['Are you human?', 'Contact', 'Sign in', 'home'], []]);
  });
});

test('pages that differ only in the id of a picture are no copies', async () => {
  const ids = ['a1b2c3d4e5', 'b1b2c3d4e5', 'c1b2c3d4e5', 'd1b2c3d4e5'];
  const site = await serve((request, response) => {
    const at = ids.indexOf(request.url.split('=')[1]);
    const next = at < 3 ? `<a href="/view?photo=${ids[at + 1]}">Next</a>` : '';
    reply(`<img data-src="/full?photo=${ids[at]}">${next}`)(request, response);
  });
  const recipe = { fields: { picture: { css: 'img::attr(data-src)', as: 'url' } } };
  expect((await crawled(recipe, { seeds: site.url(`/view?photo=${ids[0]}`), follow: 'a' })).records).toHaveLength(4);
});

test.each([
  ['a challenge', 'fields: { title: h1 }', '<h1>Are you human?</h1>'],
  ['only defaults', 'fields: { price: { css: i, default: unknown } }', '<p>Moved'],
])('extract keeps the old file when it gets %s', async (_, recipe, html) => {
  const cwd = temporaryFolder({ 'r.yaml': recipe, 'a.html': html, 'out.jsonl': 'old' });
  expect((await runCli(['extract', 'r.yaml', 'a.html', '-o', 'out.jsonl'], { cwd })).status).not.toBe(0);
  expect(fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).toBe('old');
});

test.each([
  ['finds no record', ['none.html'], 1],
  ['cannot read over a fifth of its inputs', ['a.html', 'a.html', 'a.html', 'gone.html'], 3],
])('extract keeps the old file when it %s', async (_, inputs, status) => {
  const cwd = temporaryFolder({ 'r.yaml': RECIPE, 'a.html': listing(1), 'none.html': '<p>Moved', 'out.jsonl': 'old' });
  const extract = (...flags) => runCli(['extract', 'r.yaml', ...inputs, '-o', 'out.jsonl', ...flags], { cwd });
  expect(await extract()).toMatchObject({ status, stderr: expect.stringContaining('out.jsonl is left as it was') });
  expect(fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).toBe('old');
  await extract('--force');
  expect(fs.readFileSync(path.join(cwd, 'out.jsonl'), 'utf8')).not.toBe('old');
});

test.each([
  ['a status other than 200', { code: { page: 'status' } }, true],
  ['headers', { type: { header: 'content-type' }, date: { header: 'date' } }, true],
  ['a price of 200', { price: { css: 'b', as: 'number' } }, false],
])('only values from the markup make a page real: %s', async (_, fields, isBarrier) => {
  const site = await serve((_request, response) => {
    response.writeHead(203, { 'content-type': 'text/html' }).end('<h1>Are you human?</h1><b>200</b>');
  });
  const cwd = temporaryFolder({ 'r.json': JSON.stringify({ fields: { title: 'h1', ...fields } }) });
  const { stderr } = await runCli(['extract', 'r.json', site.url('/a')], { cwd });
  expect(stderr.includes('challenge')).toBe(isBarrier);
});

test('extract --changes counts a challenge as a failed page', async () => {
  const recipe = 'key: title\nfields: { title: h1 }';
  const cwd = temporaryFolder({ 'r.yaml': recipe, 'a.html': '<h1>Tea</h1>', 'b.html': '<h1>Are you human?</h1>' });
  expect(await runCli(['extract', 'r.yaml', 'a.html', 'b.html', '--changes'], { cwd })).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('1 of 2 pages failed (first at b.html)'),
  });
});

test('extract reads a saved login form, and warns of one that a site gives in the place of a page', async () => {
  const site = await serve({ '/orders': LOGIN });
  const cwd = temporaryFolder({ 'r.yaml': 'fields: { title: h1 }', 'a.html': LOGIN });
  expect(await runCli(['extract', 'r.yaml', 'a.html'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  expect(await runCli(['extract', 'r.yaml', site.url('/orders')], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('login'),
  });
});
