import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { crawl, runWorker } from '../../src/index.ts';
import { hasChromium } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { redisTest } from '../support/redis.js';
import { redirect, reply, serve } from '../support/server.js';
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
} = {}) {
  const seen = { logins: 0, left: 0 };
  const site = await serve((request, response) => {
    const { url, method, headers } = request;
    const answer = (handler) => setTimeout(handler, 5, request, response);
    if (url === '/robots.txt') return answer(reply('', {}, 404));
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
    const number = Number(url.slice(1)) || '';
    if (number) seen.left--;
    const links = NUMBERS.map((other) => `<a href=/${other}></a>`).join('');
    return answer(reply(`<a class=out href=/leave>Log out</a><h1>${number}</h1>${links}`));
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
