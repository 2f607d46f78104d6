import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EXAMPLE_URL } from '../../src/workbench/example.ts';
import { addressesIn } from '../../src/workbench/page/state/addresses.ts';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';
import { lampShop, PRODUCTS, serveBehindLogin } from './sites.js';
import { BOOKS, bookshop, openWorkbench, PATIENT } from './support.js';

const TITLES = 'each: li\nfields:\n  title: h3\n';
const PAGED = `${TITLES}crawl:\n  follow: a:contains(Next)\n`;
const titles = BOOKS.map(({ title }) => ({ title }));

async function restarted({ close, recipe }, options) {
  await close();
  return { ...(await openWorkbench({ recipe, ...options })), recipe };
}

const allBytesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? fs.readFileSync(path.join(entry.parentPath, entry.name), 'latin1') : []))
    .join();

test('the draft, its history and the pages outlast a restart and a new name', async () => {
  const site = await serve(bookshop());
  const first = await openWorkbench();
  await first.call('fetchPage', { url: site.url('/1').replace('//', '//me:pa55word@') });
  await first.upload('<li><h3>Dropped');
  for (const text of ['e', 'each: li']) await first.call('edit', { text, typist: 'tab' });
  await first.call('edit', { text: TITLES });
  await first.call('save', { text: TITLES, name: 'books.yaml' });
  await first.call('edit', { text: PAGED });

  const { call } = await restarted({ ...first, recipe: path.join(first.folder, 'books.yaml') });
  expect((await call('session')).draft.text).toBe(PAGED);
  expect((await call('preview', { text: TITLES })).rows).toHaveLength(4);
  const steps = [];
  for (const name of ['undo', 'undo', 'undo', 'undo', 'redo']) steps.push((await call(name)).text);
  expect(steps).toEqual([TITLES, 'each: li', '', '', 'each: li']);
  expect(site.requests).toHaveLength(1);
  expect(allBytesIn(first.folder)).not.toContain('pa55word');
});

test('an edit elsewhere is taken up by a clean draft, and is a conflict for any other', async () => {
  const first = await openWorkbench({ files: { 'recipe.yaml': TITLES } });
  fs.writeFileSync(first.recipe, '# theirs');
  expect((await first.call('session')).draft.text).toBe('# theirs');
  await first.call('edit', { text: '# mine' });
  fs.writeFileSync(first.recipe, '# theirs again');
  const { call } = await restarted(first);
  expect((await call('session')).draft.text).toBe('# mine');
  expect((await call('save', { text: '# mine' })).conflict).toBe(true);
  expect((await call('revert')).draft.text).toBe('# theirs again');
  expect((await call('undo')).text).toBe('# mine');
});

test('two saves at once are no conflict', async () => {
  const { call } = await openWorkbench();
  const answers = await Promise.all([1, 2].map(() => call('save', { text: TITLES })));
  expect(answers.map(({ conflict }) => conflict)).toEqual([false, false]);
});

test('each recipe of the folder keeps its own work', async () => {
  const { call, upload } = await openWorkbench({ files: { 'other.yaml': TITLES, 'package.json': '{}' } });
  await call('edit', { text: '# unsaved' });
  await upload('<p>a');
  expect((await call('recipes')).names).toEqual(['other.yaml']);
  expect(await call('open', { name: 'other.yaml' })).toMatchObject({ draft: { text: TITLES }, pages: [] });
  expect((await call('recipes')).names).toEqual(['recipe.yaml']);
  expect(await call('open', { name: 'recipe.yaml' })).toMatchObject({ draft: { text: '# unsaved' }, pages: [{}] });
  await expect(call('open', { name: '../other.yaml' })).rejects.toThrow('plain file name');
});

test('a second workbench on a recipe says that it keeps nothing, and leaves the work of the first', async () => {
  const first = await openWorkbench();
  await first.call('edit', { text: '# first' });
  const second = await openWorkbench({ recipe: first.recipe });
  await second.call('edit', { text: '# second' });
  expect((await second.call('session')).notKept.reason).toContain('another workbench');
  expect((await (await restarted(first)).call('session')).draft.text).toBe('# first');
});

test("work from a stranger's checkout cannot say that a private address was typed", async () => {
  const site = await serve(bookshop());
  const first = await openWorkbench();
  await first.call('fetchPage', { url: site.url('/1') });
  vi.stubEnv('TAGSIFT_USER_STATE', temporaryFolder());
  onTestFinished(vi.unstubAllEnvs);
  const { process } = await restarted(await restarted(first));
  expect((await process(TITLES)).failures).toEqual([expect.stringContaining('private')]);
  expect(site.requests).toHaveLength(1);
});

test('an interrupted crawl keeps its rows, and resumes with the pages that are left', async () => {
  const routes = { ...bookshop(), '/3': () => {} };
  const site = await serve(routes);
  const first = await openWorkbench();
  await first.call('fetchPage', { url: site.url('/1') });
  await first.call('process', { text: PAGED });
  await expect.poll(async () => (await first.run())?.status.waiting, PATIENT).toContain(site.url('/3'));

  const second = await restarted(first);
  expect(await second.ended()).toMatchObject({ status: { stage: 'interrupted' }, pages: 2 });
  routes['/3'] = bookshop()['/3'];
  await second.call('resume');
  expect((await second.ended()).status.stage).toBe('done');
  expect(site.requests.filter(({ url }) => url === '/2')).toHaveLength(1);
  expect(await (await restarted(second)).download(PAGED)).toEqual(titles);
}, 90_000);

test('earlier rows stay through crawls that give less, and through a restart, until one is finished', async () => {
  const routes = bookshop();
  const site = await serve(routes);
  const first = await openWorkbench({ retries: 0 });
  await first.call('fetchPage', { url: site.url('/1') });
  await first.process(PAGED);
  const down = reply('', {}, 500);
  routes['/3'] = down;
  for (const _ of [1, 2]) expect((await first.process(PAGED)).rows).toHaveLength(6);
  routes['/1'] = down;
  for (const _ of [1, 2]) expect((await first.process(PAGED)).rows).toHaveLength(0);

  const { call, download, ended, close } = await restarted(first, { retries: 0 });
  const kept = async () => (await call('session')).earlierRuns;
  await expect.poll(kept, PATIENT).toMatchObject([{ rows: 6 }, { rows: 9 }]);
  const [partial, whole] = await kept();
  expect(await download('', { earlier: whole.id })).toEqual(titles);
  await call('goBack', { id: partial.id });
  expect(await kept()).toEqual([whole]);
  Object.assign(routes, bookshop());
  await call('resume');
  expect([(await ended()).status.stage, await kept()]).toEqual(['done', []]);
  await close();
  const crawls = fs.readdirSync(path.join(first.folder, '.tagsift/.workbench-crawls'), { withFileTypes: true });
  expect(crawls.filter((entry) => entry.isDirectory())).toHaveLength(1);
}, 60_000);

test('an incomplete crawl with more columns does not replace one with more rows', async () => {
  const routes = bookshop();
  const site = await serve(routes);
  const { call, process } = await openWorkbench({ retries: 0 });
  await call('fetchPage', { url: site.url('/1') });
  await process(PAGED);
  routes['/3'] = reply('', {}, 500);
  const { filled } = await process('each: li\nfields: { title: h3, price: .price }\ncrawl: { follow: .pager a }');
  expect(filled).toEqual([6, 6]);
  expect((await call('session')).earlierRuns).toMatchObject([{ rows: 9 }]);
});

test('a failed page is listed before any number of skipped ones', async () => {
  const links = Array.from({ length: 120 }, (_, index) => `<a href=/private/${index}>${index}</a>`).join('');
  const site = await serve({
    '/': `<h1>Home</h1>${links}<a href=/more>More</a>`,
    '/more': '<h1>More</h1><a href=/down>Down</a>',
    '/down': reply('', {}, 500),
    '/robots.txt': reply('User-agent: *\nDisallow: /private', { 'content-type': 'text/plain' }),
  });
  const { call, process } = await openWorkbench({ retries: 0 });
  await call('fetchPage', { url: site.url('/') });
  const { missed, failures } = await process('fields: { title: h1 }\ncrawl: { follow: a }');
  expect([missed, failures[0]]).toEqual([121, expect.stringContaining(site.url('/down'))]);
});

test('a save under the name of a recipe that is only a draft is refused', async () => {
  const { call } = await openWorkbench();
  await call('edit', { text: '# never saved', typist: 'tab' });
  await call('open', {});
  await expect(call('save', { text: '# another', name: 'recipe.yaml' })).rejects.toThrow('unsaved work');
  expect((await call('open', { name: 'recipe.yaml' })).draft.text).toBe('# never saved');
});

test("a crawl's rows outlast the example, and a recipe for another site", async () => {
  const site = await serve(bookshop());
  const { call, process, download } = await openWorkbench({ allowPrivate: true });
  await call('fetchPage', { url: EXAMPLE_URL });
  await process(`${PAGED}  start: '${site.url('/1')}'`);
  await call('fetchPage', { url: site.url('/2') });
  expect(await download(`${PAGED}  start: 'http://other.test/'`)).toEqual(titles);
  expect(await download('each: .card\nfields: { name: h2 }')).toEqual(titles);
});

test.each([
  ['login', '<title>Sign in</title><form><input type=password name=p></form>'],
  ['challenge', '<title>Just a moment...</title>'],
])('a %s in the place of a page makes the crawl incomplete', async (kind, page) => {
  const routes = { ...bookshop(), '/3': page };
  const site = await serve(routes);
  const { call, process, ended } = await openWorkbench({ retries: 0 });
  await call('fetchPage', { url: site.url('/1') });
  const { status } = await process(PAGED);
  expect([status.stage, status.reasons.join()]).toEqual(['incomplete', expect.stringContaining(kind)]);
  routes['/3'] = bookshop()['/3'];
  await call('resume');
  expect(await ended()).toMatchObject({ status: { stage: 'done' }, pages: 3, missed: 0 });
  expect(site.requests.filter(({ url }) => url === '/2')).toHaveLength(1);
});

test.each([
  ['is a bot check', '<title>Just a moment...</title>', 'challenge', 1],
  ['lacks a required field', '<li><h3>No price', 'required', 2],
])('a saved page that %s makes the run incomplete, as it does the command', async (_, page, cause, count) => {
  const { upload, process } = await openWorkbench();
  const text = `${TITLES}  price: { css: .price, required: true }\n`;
  await upload('<li><h3>Whole</h3><p class=price>5');
  expect((await process(text)).status.stage).toBe('done');
  await upload(page, 'second.html');
  const { status, rows } = await process(text);
  expect(status).toMatchObject({ stage: 'incomplete', reasons: [expect.stringMatching(`second.html: .*${cause}`)] });
  expect(rows).toHaveLength(count);
});

test("dropped pages are read beside the recipe's start", async () => {
  const site = await serve({ '/': '<li><h3>Fetched</h3>' });
  const { call, upload, process } = await openWorkbench();
  await call('fetchPage', { url: site.url('/') });
  await upload('<li><h3>Dropped</h3>');
  expect((await process(`${TITLES}crawl: { start: '${site.url('/')}' }`)).rows).toHaveLength(2);
});

test.each(['/secret', '/?secret', '/secret*'])(
  'a renamed column leaves a crawl finished that had to skip %s',
  async (link) => {
    const site = await serve({
      '/robots.txt': 'user-agent: *\ndisallow: /*secret',
      '/': `<li><h3>One</h3><a href="${link}">more</a>`,
    });
    const { call, process, download, run } = await openWorkbench();
    await call('fetchPage', { url: site.url('/') });
    const text = `${TITLES}  link: { css: a, as: url }\ncrawl: { visit: link, pages: [{ fields: { more: p } }] }`;
    expect((await process(text)).status.stage).toBe('done');
    expect(await download(text.replace('more:', 'details:'))).toMatchObject([{ title: 'One', details: null }]);
    expect(await run()).toMatchObject({ status: { stage: 'done' }, failures: [expect.stringContaining('robots.txt')] });
  },
);

test('a changed recipe and the origin of a cell go by the pages as the crawl read them', async () => {
  const routes = bookshop();
  const site = await serve(routes);
  const { call, process, download, run } = await openWorkbench();
  await call('fetchPage', { url: site.url('/1') });
  const { rows } = await process(PAGED);
  routes['/2'] = routes['/3'];
  const asked = site.requests.length;
  const priced = PAGED.replace('crawl', '  price: { css: .price, as: number }\ncrawl');
  const origin = await call('crawledOrigin', { ...rows[4], column: 'title' });
  const { source } = await call('view', { page: origin.page, resourcePath: '/' });
  expect(source.slice(origin.range.start, origin.range.end)).toContain(BOOKS[4].title);
  expect(await download('fields: [')).toEqual(titles);
  expect(await download(priced)).toEqual(BOOKS);
  await download(priced.replace('a:contains(Next)', 'a'));
  expect((await run()).status).toMatchObject({
    stage: 'incomplete',
    reasons: [expect.stringContaining('9 more pages')],
  });
  expect(site.requests).toHaveLength(asked);
});

async function clicker({ call }, text) {
  const state = { text };
  const click = async (page, selector, intent) => {
    const [node] = (await call('query', { selector, page: page.id })).nodes;
    return Object.assign(state, await call('click', { text: state.text, page: page.id, node, intent }));
  };
  return { state, click };
}

test('the start is the first page of the list in view, also after a move to another site', async () => {
  const [books, lamps] = [await serve(bookshop()), await serve(lampShop())];
  const workbench = await openWorkbench();
  const load = (url) => workbench.call('fetchPage', { url });
  const { state, click } = await clicker(workbench, 'each: h3\nfields: { title: . }\n');
  const unreached = async () => (await workbench.call('unreached', state)).urls;
  expect((await click(await load(books.url('/2')), '.pager a + a')).text).toContain(`start: '${books.url('/1')}'`);
  await load(books.url('/3'));
  expect(await unreached()).toEqual([]);

  const other = await load(lamps.url('/lamps?page=2'));
  expect(await unreached()).toEqual([lamps.url('/lamps?page=2')]);
  const { text } = await click(other, '[rel=next]');
  expect(text).toContain(`start: '${lamps.url('/lamps')}'`);
  expect(text).not.toContain(books.origin);
});

test.each([
  ['in a folder of their own', { ...bookshop(), '/book/10.5': '<h1>Cloth</h1>' }, '/1', "match: '/book/*'"],
  ['beside the listing', lampShop(), '/lamps', '    - fields:'],
])('the pages of rows %s are joined in the preview', async (_, routes, start, written) => {
  const site = await serve(routes);
  const workbench = await openWorkbench();
  const { call } = workbench;
  const { state, click } = await clicker(workbench, 'each: h3\nfields:\n  title: .\n');
  const { detail } = await click(await call('fetchPage', { url: site.url(start) }), 'h3 a', 'detail');
  const page = await call('fetchPage', { url: detail, isCrawled: true, role: 'detail' });
  expect((await click(page, 'h1')).text).toContain(written);
  const { rows, warnings } = await call('preview', state);
  expect([rows[0].cells[2], rows[1].cells[2].isUnread, warnings]).toEqual([
    expect.stringMatching(/Cloth|Lamp A/),
    true,
    [],
  ]);
  expect(await call('origin', { ...state, ...rows[0], column: state.field })).toMatchObject({ page: page.id });
});

test('a kind of page without a pattern reads the pages of rows, and no listing', async () => {
  const site = await serve(lampShop());
  const { call, process, download } = await openWorkbench();
  await call('fetchPage', { url: site.url('/lamps?page=3') });
  const text =
    'each: .card:not(:has(small))\nfields: { url: { css: a, as: url } }\ncrawl: { visit: url, pages: [fields: { sku: td }] }';
  const { rows } = await process(text);
  expect((await download(text)).map(({ sku }) => sku).sort()).toEqual(PRODUCTS.slice(8).map(({ sku }) => sku));
  const pageOf = async (column) => {
    const { page } = await call('crawledOrigin', { ...rows[0], column });
    return (await call('session')).pages.find(({ id }) => id === page).url;
  };
  expect([await pageOf('url'), await pageOf('sku')]).toEqual([site.url('/lamps?page=3'), rows[0].cells[0]]);
});

test('a login is tried at once, and its password is in no file', async () => {
  const site = await serveBehindLogin(bookshop());
  const first = await openWorkbench();
  const { id } = await first.call('fetchPage', { url: site.url('/1') });
  const { login: form } = await first.call('advise', { text: '', page: id });
  const logIn = (pw) => first.call('logIn', { text: PAGED, form, values: { email: 'ann', pw } });
  await expect(logIn('wrong')).rejects.toThrow('the site says');
  const { text } = await logIn('hunter2secret');
  await first.call('edit', { text });
  expect((await first.process(text)).rows).toHaveLength(9);
  expect(await first.download(text.replace('title', 'name'))).toHaveLength(9);
  expect((await first.call('command', { text, format: 'csv' })).notes[0]).toContain('TAGSIFT_VAR_PASSWORD');
  const { call } = await restarted(first);
  expect((await call('needs', { text })).variables).toEqual(['USER', 'PASSWORD']);
  expect(allBytesIn(first.folder)).not.toContain('hunter2secret');
});

test('a refusal that brings a login form is shown with the offer to log in', async () => {
  const site = await serve(
    reply('<h1>Members</h1><form><input name=user><input type=password name=pw></form>', {}, 403),
  );
  const { call } = await openWorkbench();
  const { id: page } = await call('fetchPage', { url: site.url('/members') });
  expect((await call('advise', { text: '', page })).login.inputs.map(({ name }) => name)).toEqual(['user', 'pw']);
});

test('Repair looks at the site as it is now, and at its next link', async () => {
  const routes = {};
  const text = 'each: .card\nfields: { title: h3 }\ncrawl: { follow: a.onward }\n';
  const listing = (name) =>
    bookshop()['/1'].replaceAll('"book"', '"card"').replace('<a href="/2">', `<a class=${name} href="/2">`);
  routes['/1'] = listing('onward');
  const site = await serve(routes);
  const { call } = await openWorkbench({ files: { 'recipe.yaml': text } });
  await call('fetchPage', { url: site.url('/1') });
  await call('snapshot');
  routes['/1'] = listing('forward');
  expect((await call('repair', { text })).proposals).toMatchObject([{ field: expect.stringContaining('follow') }]);
});

test('Process downloads the files of a field beside the recipe', async () => {
  const site = await serve({
    '/': '<a href=/manual.pdf>Manual</a>',
    '/manual.pdf': (_, response) => response.end('%PDF-1.7'),
  });
  const { call, process } = await openWorkbench();
  await call('fetchPage', { url: site.url('/') });
  const text = 'fields: { manual: { css: a, as: file } }';
  expect(fs.readFileSync((await process(text)).rows[0].cells[0], 'utf8')).toBe('%PDF-1.7');
  expect((await call('command', { text, format: 'csv', bom: true })).command).toMatch(/--files \S*files --bom/);
});

test('MHTML and HAR files give their pages', async () => {
  const { call, upload } = await openWorkbench();
  const entry = (text) => ({
    request: { url: `http://a.test/${text}` },
    response: { status: 200, content: { mimeType: 'text/html', text: `<li><h3>${text}` } },
  });
  await upload(JSON.stringify({ log: { entries: [entry('é'), entry('b')] } }), 'log.har');
  await upload(
    'MIME-Version: 1.0\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<li><h3>a=3Db',
    'page.mhtml',
  );
  expect((await call('preview', { text: TITLES })).rows.flatMap(({ cells }) => cells)).toEqual(['é', 'b', 'a=b']);
});

test.each([
  ['https://a.test/my file.html?q=red shoes', ['https://a.test/my file.html?q=red shoes']],
  ['https://a.test/1, https://a.test/2\n', ['https://a.test/1', 'https://a.test/2']],
  [
    'a.test/my page.html b.test/x localhost:81',
    ['https://a.test/my page.html', 'https://b.test/x', 'http://localhost:81'],
  ],
])('the addresses in %j', (typed, addresses) => expect(addressesIn(typed)).toEqual(addresses));
