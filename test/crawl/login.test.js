import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compile, crawl, createClient, extractAll, runWorker } from '../../src/index.ts';
import { hasChromium } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { drip, redirect, reply, serve } from '../support/server.js';
import { asked, crawled, QUICK } from './helpers.js';

const PASSWORD = 'p&ss wörd';
const vars = { PASSWORD };
const variable = (name) => `\${${name}}`;
const NUMBERS = Array.from({ length: 12 }, (_, index) => String(index + 1));
const FORM =
  '<meta charset=utf-8><form action=/search><input name=q></form><form method=post><input type=hidden name=token value=t1><input name=user><input type=password name=password></form>';

/** Twelve pages behind a login. A session lasts for `lifetime` of them, and a guest gets a session cookie too. */
async function members({
  lifetime = 100,
  toGuest = redirect('/login'),
  refusal = `<p class=error>Wrong password</p>${FORM}`,
  form = FORM,
  logOut = '<a class=out href=/leave>Log out</a>',
  leadsMembersAway = false,
} = {}) {
  const seen = { logins: 0, left: 0 };
  const site = await serve((request, response) => {
    const { url, method, headers } = request;
    const answer = (handler) => setTimeout(handler, 5, request, response);
    if (url === '/robots.txt') return answer(reply('', {}, 404));
    if (url === '/') return answer(reply('<h1>Welcome</h1>'));
    if (url === '/login' && leadsMembersAway && headers.cookie === `sid=s${seen.logins}`)
      return answer(redirect('/home'));
    if (url === '/login' && method === 'GET') return answer(reply(form, { 'set-cookie': 'sid=form' }));
    if (url === '/login') {
      const { token, password } = Object.fromEntries(
        new URLSearchParams(site.requests.findLast((one) => one.method === 'POST').body),
      );
      seen.logins++;
      if (headers.cookie !== 'sid=form' || token !== 't1' || password !== PASSWORD)
        return answer(reply(refusal.replace('SENT', password)));
      seen.left = lifetime;
      return answer(redirect('/home', 302, { 'set-cookie': `sid=s${seen.logins}` }));
    }
    if (url === '/leave') seen.left = 0;
    if (headers.cookie !== `sid=s${seen.logins}` || seen.left <= 0) {
      response.setHeader('set-cookie', 'sid=guest');
      return answer(toGuest);
    }
    if (url === '/staff') return answer(reply('', {}, 403));
    if (url === '/old') return answer(redirect('/12'));
    const number = Number(url.slice(1)) || '';
    if (number) seen.left--;
    const links = NUMBERS.map((other) => `<a href=/${other}></a>`).join('');
    return answer(reply(`${logOut}<h1>${number}</h1>${links}`));
  });
  const login = {
    url: site.url('/login'),
    values: { user: 'someone', password: variable('PASSWORD') },
    check: 'a.out',
  };
  const recipe = { fields: { title: 'h1' }, crawl: { login, follow: 'a' } };
  return { site, seen, recipe, options: { seeds: site.url('/1'), vars, perHost: 4 } };
}

const allBytesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(file).isFile())
    .map((file) => fs.readFileSync(file, 'latin1'))
    .join();

test.each([
  ['a redirect', redirect('/login')],
  ['a 403', reply('', {}, 403)],
  ['a redirect to the home page', redirect('/')],
  ['a page without the check', reply('<h1>Members only</h1>')],
])(
  'a session that ends with %s is renewed once for all requests, and no log-out link is followed',
  async (_, toGuest) => {
    const { site, seen, recipe, options } = await members({ lifetime: 5, toGuest });
    const state = temporaryFolder();
    const { titles, failed } = await crawled(recipe, { ...options, state });
    expect([titles, failed, seen.logins]).toEqual([NUMBERS.toSorted(), [], 3]);
    expect(asked(site)).not.toContain('/leave');
    expect(allBytesIn(state)).not.toMatch(/p(&|%26)ss/);
    site.requests.length = 0;
    expect([(await crawled(recipe, { ...options, state, offline: true })).titles, site.requests]).toEqual([titles, []]);
  },
);

test('it works on threads, and after an interruption', async () => {
  const { seen, recipe, options } = await members();
  Object.assign(options, { state: temporaryFolder(), jobs: 2 });
  for await (const _ of crawl(recipe, { ...QUICK, ...options })) break;
  const { titles, summary } = await crawled(recipe, options);
  expect([titles, summary.resumed, seen.logins]).toEqual([NUMBERS.toSorted(), true, 2]);
});

test.skipIf(!hasChromium)(
  'it works with a browser (needs chromium)',
  async () => {
    const { seen, recipe, options } = await members({ lifetime: 2 });
    const { titles } = await crawled(recipe, { ...options, maxPages: 3, waitFor: 'body' });
    expect([titles.length, seen.logins]).toEqual([3, 2]);
  },
  180_000,
);

redisTest('it works on many machines, and nothing of it reaches Redis', async ({ url: queue, folder }) => {
  const { seen, recipe, options } = await members({ lifetime: 5 });
  const stop = new AbortController();
  const workers = [1, 2].map(() => runWorker({ queue, concurrency: 2, signal: stop.signal }).catch(() => {}));
  onTestFinished(() => stop.abort() ?? Promise.all(workers));
  expect([(await crawled(recipe, { ...options, queue })).titles, seen.logins]).toEqual([NUMBERS.toSorted(), 3]);
  expect(allBytesIn(folder)).toContain('/12');
  expect(allBytesIn(folder)).not.toMatch(/p(&|%26)ss|sid=/);
});

test('extract, snapshot and watch log in too', async () => {
  const { site, recipe } = await members();
  const cwd = temporaryFolder({ 'r.json': JSON.stringify(recipe) });
  const run = (...args) =>
    runCli(args, { cwd, env: { TAGSIFT_VAR_PASSWORD: PASSWORD, TAGSIFT_USER_STATE: path.join(cwd, 'user') } });
  expect((await run('extract', 'r.json', site.url('/3'))).stdout).toBe('{"title":"3"}\n');
  expect((await run('snapshot', 'r.json', site.url('/3'))).status).toBe(0);
  expect(await run('watch', 'r.json')).toMatchObject({ status: 0, stdout: expect.stringContaining('unchanged') });
});

test('a page that members may not see fails, and costs no login', async () => {
  const { site, seen, recipe, options } = await members();
  const { failed } = await crawled(recipe, { ...options, seeds: [site.url('/1'), site.url('/staff')] });
  expect([failed, seen.logins]).toMatchObject([[{ status: 403 }], 1]);
});

test('a redirect that is no end of the session is followed, and costs no login', async () => {
  const { site, seen, recipe, options } = await members();
  const { titles } = await crawled(
    { ...recipe, crawl: { login: recipe.crawl.login } },
    { ...options, seeds: site.url('/old') },
  );
  expect([titles, seen.logins]).toEqual([['12'], 1]);
});

test('a crawl with a client is resumed, although the login has left its cookies there', async () => {
  const { recipe, options } = await members();
  Object.assign(options, { state: temporaryFolder(), client: await createClient() });
  for await (const _ of crawl(recipe, { ...QUICK, ...options })) break;
  const { titles, summary } = await crawled(recipe, options);
  expect([titles, summary.resumed]).toEqual([NUMBERS.toSorted(), true]);
});

test('extractAll logs in at the one origin of its inputs', async () => {
  const { site, recipe } = await members();
  const results = extractAll(compile(recipe), [site.url('/3')], { vars, allowPrivate: true, proxy: false });
  expect((await results.next()).value.records).toEqual([{ title: '3' }]);
  await results.return();
});

describe('without a check', () => {
  async function unchecked(options) {
    const made = await members(options);
    delete made.recipe.crawl.login.check;
    return made;
  }

  test.each([
    ['the form in place of the page', { toGuest: reply(FORM) }],
    ['the form, where no link logs out', { toGuest: reply(FORM), logOut: '' }],
    ['a redirect to the home page', { toGuest: redirect('/') }],
    ['a 403, where no link logs out', { toGuest: reply('', {}, 403), logOut: '' }],
  ])('a session that ends with %s is renewed', async (_, site) => {
    const { seen, recipe, options } = await unchecked({ lifetime: 5, ...site });
    const { titles, failed } = await crawled(recipe, options);
    expect([titles, failed, seen.logins]).toEqual([NUMBERS.toSorted(), [], 3]);
  });

  test.each([
    ['a log-out link', ['/staff', '/1'], {}, 1],
    ['no such link', ['/staff', '/1'], { logOut: '' }, 1],
    ['no such link, later', ['/1', '/staff'], { logOut: '' }, 2],
    ['no form for members', ['/1', '/staff'], { logOut: '', leadsMembersAway: true }, 1],
  ])('a page that members may not see fails alone, on a site with %s', async (_, paths, kind, logins) => {
    const { site, seen, recipe, options } = await unchecked(kind);
    const { titles, failed } = await crawled(recipe, {
      ...options,
      seeds: paths.map((one) => site.url(one)),
      perHost: 1,
    });
    expect([titles, failed, seen.logins]).toMatchObject([NUMBERS.toSorted(), [{ status: 403 }], logins]);
  });

  test('a refused password is tried once, although a public page comes first', async () => {
    const { site, seen, recipe, options } = await unchecked({ refusal: '<p class=error>Wrong password</p>' });
    const run = crawled(recipe, {
      ...options,
      seeds: [site.url('/'), site.url('/1')],
      perHost: 1,
      vars: { PASSWORD: 'x1' },
    });
    await expect(run).rejects.toThrow('"Wrong password"');
    expect(seen.logins).toBe(1);
  });
});

test('a file is fetched again if the form came in its place', async () => {
  let left = 0;
  const site = await serve(({ method, url }, response) => {
    if (method === 'POST') left = 2;
    else if (left-- <= 0 || url === '/login') return reply(FORM)(null, response);
    const list = '<a class=out></a><li><a href=/get/1></a><li><a href=/get/2></a>';
    (url.startsWith('/get') ? reply(url, { 'content-type': 'application/pdf' }) : reply(list))(null, response);
  });
  const login = { url: site.url('/login'), values: { password: 'x' }, check: 'a.out' };
  const recipe = { each: 'li', fields: { file: { css: 'a', as: 'file' } }, crawl: { login } };
  const { records } = await crawled(recipe, { seeds: site.url(), files: temporaryFolder(), robots: false, perHost: 1 });
  expect(records.map(({ file }) => fs.readFileSync(file, 'utf8'))).toEqual(['/get/1', '/get/2']);
});

test('a file behind a login may outlast the timeout, as long as it gets on', async () => {
  const site = await serve({
    '/login': (request, response) => reply(request.method === 'POST' ? '<a class=out></a>' : FORM)(request, response),
    '/': '<a class=out></a><li><a href=/get></a>',
    '/get': drip(Array(12).fill('x'.repeat(70_000)), { headers: { 'content-type': 'application/pdf' }, pause: 150 }),
  });
  const login = { url: site.url('/login'), values: { password: 'x' }, check: 'a.out' };
  const recipe = { each: 'li', fields: { file: { css: 'a', as: 'file' } }, crawl: { login } };
  const { records } = await crawled(recipe, { seeds: site.url(), files: temporaryFolder(), timeout: 1000, retries: 0 });
  expect(records.map(({ file }) => fs.statSync(file).size)).toEqual([840_000]);
});

test.each([
  ['<a href=/5>Sign off</a>', 'followed'],
  ['<a href=/5>Logout problem</a>', 'followed'],
  ['<main><a href=/5>Log out</a></main>', 'followed'],
  ['<a href=/5>Log out (someone)</a>', 'named'],
  ['<main><a href=/wiki/Logout>Logout</a></main>', 'named'],
  ['<a href=/logout>Log out</a>', 'passed over'],
  ['<nav><a href=/5>Sign off</a></nav>', 'passed over'],
  ['<a class=sign-out href=/5></a>', 'passed over'],
])('the link %s is %s', async (link, fate) => {
  const member = `<p class=member></p><a href=/2></a>${link}`;
  const site = await serve(({ method, url }, response) =>
    reply(url === '/login' && method === 'GET' ? FORM : member)(null, response),
  );
  const login = { url: site.url('/login'), values: { password: 'x' }, check: '.member' };
  const { warnings } = await crawled(
    { fields: { url: { page: 'url' } }, crawl: { login, follow: 'a' } },
    { seeds: site.url('/1') },
  );
  expect(asked(site).includes(/href=([^>]+)/.exec(link)[1])).toBe(fate === 'followed');
  expect(warnings.filter((text) => text.includes('seems to log out')).length).toBe(fate === 'named' ? 1 : 0);
});

describe('a login that fails', () => {
  test.each([
    ['the form again', `<p class=error>Wrong password SENT</p>${FORM}`],
    ['only a message', '<p class=error>Wrong password SENT</p>'],
  ])("is tried once if the answer is %s, with the site's words and without ours", async (_, refusal) => {
    const { site, seen, recipe } = await members({ refusal });
    const cwd = temporaryFolder({ 'r.json': JSON.stringify(recipe) });
    const args = ['crawl', 'r.json', site.url('/1'), site.url('/2'), '--delay', '0', '--var', 'PASSWORD=a guess'];
    const { status, stdout, stderr } = await runCli(args, { cwd });
    expect([status, stdout, seen.logins]).toEqual([3, '', 1]);
    expect(stderr).toMatch(/^error: the login at \S+ failed: .*"Wrong password \*\*\*"\n$/);
  });

  test('names a variable that is missing, and takes none from the rest of the environment', async () => {
    const { site, recipe } = await members();
    const cwd = temporaryFolder({ 'r.json': JSON.stringify(recipe) });
    const { status, stderr } = await runCli(['crawl', 'r.json', site.url('/1'), '--var', 'PASWORD=secret'], {
      cwd,
      env: { PASSWORD },
    });
    expect([status, site.requests]).toEqual([2, []]);
    expect(stderr).toMatch(/variable PASSWORD.*--var.*TAGSIFT_VAR_PASSWORD.*PASWORD/);
    expect(stderr).not.toContain('secret');
  });

  test('names a field that is missing, and those that there are', async () => {
    const { recipe, options } = await members({
      form: '<form method=post><input name=user><input type=password name=passwd></form>',
    });
    await expect(crawled(recipe, options)).rejects.toThrow(/no field "password".*passwd/);
  });
});

describe('variables go only to origins that the user named', () => {
  test("not to a recipe's own login page, nor to where a form is sent", async () => {
    const other = await serve({ '/login': FORM });
    const { recipe, options } = await members({
      form: FORM.replace('method=post', `method=post action=${other.url('/login')}`),
    });
    await expect(crawled(recipe, options)).rejects.toThrow(`credentialUrls: ['${other.origin}']`);
    recipe.crawl.login.url = other.url('/login');
    await expect(crawled(recipe, options)).rejects.toThrow(`credentialUrls: ['${other.origin}']`);
    expect(other.connections).toBe(0);
  });

  test('a key in a URL is sent, and is stored nowhere although the API repeats it', async () => {
    const key = 'k3y/s3cret';
    const site = await serve((request, response) => {
      const query = new URL(request.url, site.origin).searchParams;
      const page = Number(query.get('page'));
      const next = page < 3 ? `<a href="/?key=${encodeURIComponent(key)}&amp;page=${page + 1}"></a>` : '';
      reply(`<h1>${page}</h1>${next}`, {}, query.get('key') === key ? 200 : 401)(request, response);
    });
    const recipe = {
      fields: { title: 'h1' },
      crawl: { start: site.url(`/?key=${variable('KEY')}&page=1`), follow: 'a' },
    };
    const state = temporaryFolder();
    const options = { vars: { KEY: key }, allowPrivate: true, state, warc: path.join(state, 'out.warc') };
    await expect(crawled(recipe, options)).rejects.toThrow('`credentialUrls');
    const { titles, events } = await crawled(recipe, { ...options, credentialUrls: [site.origin] });
    expect(titles).toEqual(['1', '2', '3']);
    expect(allBytesIn(state) + JSON.stringify(events)).not.toContain('s3cret');
  });

  test.each(['get', 'post'])("they go in the form's encoding, by %s", async (method) => {
    const form = reply(`<form method=${method} action=/find><input name=q></form>`, {
      'content-type': 'text/html; charset=latin1',
    });
    const site = await serve({ '/': form, '/find': '<h1>found' });
    const start = { url: site.url(), values: { q: `in ${variable('CITY')}` } };
    await crawled({ fields: { title: 'h1' }, crawl: { start } }, { vars: { CITY: 'Köln' }, namedUrls: [site.origin] });
    const { url, body } = site.requests.at(-1);
    expect(body || url.split('?')[1]).toBe('q=in+K%F6ln');
  });

  test('they are escaped for a body, and as they are in a header', async () => {
    const site = await serve({ '/': '<h1>found' });
    const headers = { authorization: `Bearer ${variable('KEY')}` };
    const start = [
      { url: site.url(), json: { key: variable('KEY') }, headers },
      { url: site.url(), form: { key: variable('KEY') } },
    ];
    await crawled(
      { fields: { title: 'h1' }, crawl: { start } },
      { vars: { KEY: 'a"&b' }, namedUrls: [site.origin], robots: false, perHost: 1 },
    );
    expect(site.requests.map(({ body, headers }) => [body, headers.authorization])).toEqual([
      ['{"key":"a\\"&b"}', 'Bearer a"&b'],
      ['key=a%22%26b', undefined],
    ]);
  });
});
