// Whole jobs, done in Chromium as a user would.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { chromiumTest } from '../support/chromium.js';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { FEED, lampShop, PRODUCTS, SCRIPTED, serveBehindLogin } from './sites.js';
import { BOOKS, bookshop, controls, opened, PATIENT, rowsIn } from './support.js';

const LONG = 180_000;
const TITLES = 'each: li\nfields:\n  title: h3\n';

async function startCommand(tab, cwd) {
  const child = startCli(['workbench', '--no-open'], { cwd });
  await tab.goto((await createInterface(child.stdout)[Symbol.asyncIterator]().next()).value);
  return child;
}

chromiumTest(
  'a shop with a veil, stretched links and a moving advert is crawled with its detail pages',
  async (tab) => {
    const site = await serve(lampShop());
    const { button, frame, cells, load, download, pick, says, folder } = await opened(tab);
    await load(site.url('/lamps?page=2'));
    await pick(frame.getByText('Lamp E'));
    await says('Found 5 rows');
    await pick(frame.getByText('Lamp F'));
    await says('This is in “title” already');
    expect(await cells()).toHaveLength(5);
    await pick(frame.getByText('$25.00'));
    await says('Added “price”');
    await pick(frame.locator('img').first());
    await says('Added “image”');
    await pick(frame.getByText('Cheap flights'));
    await button('Leave out this row').click();
    await says('Left out 1 row; 4 remain');
    await pick(frame.getByText('Next'));
    await says(`starting at ${site.url('/lamps')}.`);

    await pick(frame.getByText('Lamp G'));
    await button('Open its page').click();
    await pick(frame.getByText('SKU-706'));
    await says('Added “sku”');
    await expect.poll(cells, PATIENT).toEqual(expect.arrayContaining(['Lamp E', 'SKU-706', 'comes with Process']));
    await button('Process').click();
    await says('Finished: 12 rows from 15 pages');

    await tab.getByRole('columnheader', { name: 'url' }).getByRole('button').click();
    await tab.getByLabel('Name', { exact: true }).fill('link');
    await tab.keyboard.press('Enter');
    await says('Renamed');
    await tab.getByLabel('Format').selectOption('CSV for Excel');
    const csv = await download();
    const byTitle = (rows) => rows.toSorted((one, other) => one.title.localeCompare(other.title));
    const wanted = PRODUCTS.map(({ title, price, sale, sku, slug }) => ({
      title,
      price: sale ?? price,
      image: site.url(`/pictures/${slug}.jpg`),
      link: site.url(`/${slug}`),
      sku,
    }));
    expect([csv[0], byTitle(rowsIn(csv))]).toEqual(['\ufeff', wanted]);

    await button('Save').click();
    await says('Saved ');
    const { status, stdout } = await runCli(
      ['crawl', 'recipe.yaml', '--allow-private', '--format', 'csv', '--delay', '0'],
      { cwd: folder },
    );
    expect([status, byTitle(rowsIn(stdout))]).toEqual([0, wanted]);
  },
  LONG,
);

chromiumTest(
  'a crawl outlasts a reload and a kill, and so does the unsaved recipe',
  async (tab) => {
    const routes = { ...bookshop(), '/3': () => {} };
    const site = await serve(routes);
    const cwd = temporaryFolder();
    const child = await startCommand(tab, cwd);
    const { button, editor, frame, load, text, says, download } = controls(tab);
    await load(site.url('/1'));
    await frame.getByText('All books').waitFor();
    const recipe = `${TITLES}crawl: { follow: 'a:contains(Next)' }`;
    await editor.fill(recipe);
    await button('Process').click();
    await says('Crawling: 6 rows from 2 pages');
    await tab.reload();
    await says(`Waiting for ${site.url('/3')}`);
    expect(await text()).toBe(recipe);

    child.kill('SIGKILL');
    await once(child, 'close');
    await says('The workbench has ended');
    routes['/3'] = bookshop()['/3'];
    await startCommand(tab, cwd);
    await says('Interrupted: 6 rows from 2 pages');
    expect(await text()).toBe(recipe);
    await frame.getByText('All books').waitFor();
    await button('Resume').click();
    await says('Finished: 9 rows from 3 pages');
    await tab.reload();
    await says('Finished: 9 rows from 3 pages');
    expect(rowsIn(await download())).toEqual(BOOKS.map(({ title }) => ({ title })));
    expect(site.requests.filter(({ url }) => url === '/2')).toHaveLength(1);
  },
  LONG,
);

chromiumTest(
  'typed text reaches a second tab, Undo walks back through it, and an outside edit is never lost',
  async (tab) => {
    const site = await serve(bookshop());
    const { url, recipe, button, editor, frame, load, text, says } = await opened(tab, {
      files: { 'other.yaml': 'fields: { a: h1 }' },
    });
    await editor.fill(TITLES.trim());
    await tab.reload();
    await load(site.url('/1'));
    await frame.getByText('£10.50').click();
    await says('Added “price”');
    const second = await tab.context().browser().newPage();
    await second.goto(url);
    await expect.poll(controls(second).text, PATIENT).toContain('price');
    await tab.keyboard.press('Control+z');
    await expect.poll(controls(second).text, PATIENT).toBe(TITLES.trim());
    await button('Undo').click();
    await expect.poll(text, PATIENT).not.toContain('title');
    await editor.press('Control+Shift+z');
    await expect.poll(text, PATIENT).toBe(TITLES.trim());

    await button('Save').click();
    await says('Saved ');
    expect(fs.readFileSync(recipe, 'utf8')).toContain(`start: '${site.url('/1')}'`);
    fs.writeFileSync(recipe, '# theirs');
    await tab.reload();
    await expect.poll(text, PATIENT).toBe('# theirs');
    await editor.fill('# mine');
    fs.writeFileSync(recipe, '# theirs again');
    await tab.reload();
    await expect.poll(text, PATIENT).toBe('# mine');
    await button('Save').click();
    await button('Use the file’s version').click();
    await expect.poll(text, PATIENT).toBe('# theirs again');

    await button('Recipes').click();
    await button('other.yaml').click();
    await expect.poll(text, PATIENT).toBe('fields: { a: h1 }');
  },
  LONG,
);

chromiumTest('a main list that lies far down the page comes into view when it is taken', async (tab) => {
  const site = await serve({ '/1': `<div style="height: 4000px"></div>${bookshop()['/1']}` });
  const { frame, load } = await opened(tab);
  await load(site.url('/1'));
  const top = () => frame.getByText('Tale no. 1').evaluate((title) => title.getBoundingClientRect().top);
  expect(await top()).toBeGreaterThan(3000);
  await tab.getByRole('button', { name: 'Take the main list (3 rows)' }).click();
  await expect.poll(top, { timeout: 20_000 }).toBeLessThan(600);
});

chromiumTest(
  'a login through the form gives a recipe without the password, and a command that works',
  async (tab) => {
    const site = await serveBehindLogin(bookshop());
    const { button, frame, load, says, folder, recipe } = await opened(tab);
    await load(site.url('/1'));
    await button('Log in').click();
    const dialog = tab.getByRole('dialog');
    await dialog.getByLabel('Email').fill('ann');
    await dialog.getByLabel('Password').fill('guess');
    await tab.keyboard.press('Enter');
    await dialog.getByText('Wrong password').waitFor();
    await dialog.getByLabel('Password').fill('hunter2secret');
    await tab.keyboard.press('Enter');
    await tab.getByRole('button', { name: 'Take the main list (3 rows)' }).click();
    await frame.getByText('Next ›').click();
    await button('Process').click();
    await says('Finished: 9 rows from 3 pages');
    await button('Save').click();
    await says('Saved ');
    expect(fs.readFileSync(recipe, 'utf8')).not.toMatch(/hunter2|'ann'/);
    await button('Command').click();
    await says('Set TAGSIFT_VAR_USER and TAGSIFT_VAR_PASSWORD');
    const [, , , ...rest] = (await dialog.locator('pre').innerText()).split(' ');
    const env = { TAGSIFT_VAR_USER: 'ann', TAGSIFT_VAR_PASSWORD: 'hunter2secret' };
    expect((await runCli(['crawl', 'recipe.yaml', ...rest], { cwd: folder, env })).status).toBe(0);
    expect(rowsIn(fs.readFileSync(path.join(folder, 'results.csv'), 'utf8'))).toHaveLength(9);
  },
  LONG,
);

chromiumTest(
  'a page that scripts build is rendered, and its button is clicked to the end',
  async (tab) => {
    const site = await serve({ '/': SCRIPTED });
    const { button, frame, load, says } = await opened(tab);
    await load(site.url('/'));
    await button('Run its scripts').click();
    await frame.getByText('Item 2').click();
    await says('Found 3 rows');
    await button('Load them all').click();
    await says('9 rows from 1 page');
    await button('Process').click();
    await says('Finished: 9 rows from 1 page');
    await button('Command').click();
    await says(/--click \S*(?:#more|button)/);
  },
  LONG,
);

chromiumTest(
  'a feed is scrolled to its end, on Load and by Process',
  async (tab) => {
    const site = await serve({ '/': FEED });
    const { button, frame, load, says } = await opened(tab);
    await load(site.url('/'));
    await frame.getByText('Item 2').click();
    await says('Found 3 rows');
    await tab.getByLabel('How pages are fetched').selectOption('Scroll to the end');
    await says('9 rows from 1 page');
    await button('Process').click();
    await says('Finished: 9 rows from 1 page');
    await button('Command').click();
    await says('--scroll');
  },
  LONG,
);

chromiumTest(
  'the main text of an article is taken in one click',
  async (tab) => {
    const paragraphs = [...'12345678'].map(
      (day) =>
        `On day ${day} the river rose again, and the town woke to find its streets under water and its shops closed.`,
    );
    const site = await serve({
      '/': `<!doctype html><title>The flood | Daily</title><meta name=author content="Ann Lee"><nav><a href=/>Home</a></nav>
        <article><h1>The flood</h1><time datetime=2024-03-01>1 March 2024</time><p>${paragraphs.join('<p>')}</article><footer>Legal</footer>`,
    });
    const { button, load, says, download } = await opened(tab);
    await load(site.url('/'));
    await button('Take the main text').click();
    await says('Each page gives');
    await button('Process').click();
    await says('Finished: 1 row from 1 page');
    const [{ text, ...facts }] = rowsIn(await download());
    expect(facts).toEqual({ title: 'The flood', author: 'Ann Lee', date: '2024-03-01' });
    expect(text).toContain(paragraphs.join('\n'));
    expect(text).not.toMatch(/Home|Legal/);
  },
  LONG,
);

chromiumTest(
  'files are downloaded by clicks, over pages whose next link is only an icon',
  async (tab) => {
    const report = (number) => `<li><h3>Report ${number}</h3><a href=/${number}.pdf>Read it</a>`;
    const file = (number) => [`/${number}.pdf`, (_, response) => response.end(`%PDF ${number}`)];
    const site = await serve({
      '/': `<ul>${[1, 2, 3].map(report).join('')}</ul><a rel=next class=icon href=/more></a>`,
      '/more': `<ul>${report(4)}</ul>`,
      ...Object.fromEntries([1, 2, 3, 4].map(file)),
    });
    const { button, frame, load, says, download } = await opened(tab);
    await load(site.url('/'));
    await frame.getByText('Report 2').click();
    await button('Follow it').click();
    await frame.getByText('Read it').first().click();
    await button('Download the files').click();
    await button('Process').click();
    await says('Finished: 4 rows from 2 pages');
    expect(await button('Follow it').count()).toBe(0);
    const files = rowsIn(await download()).map(({ title, file }) => [title, fs.readFileSync(file, 'utf8')]);
    expect(files.sort()).toEqual([1, 2, 3, 4].map((number) => [`Report ${number}`, `%PDF ${number}`]));
  },
  LONG,
);

chromiumTest(
  'a hanging Load is cancelled, another site changes the start, and a bot check is no success',
  async (tab) => {
    const old = await serve({ ...bookshop(), '/slow': () => {} });
    const site = await serve({ ...bookshop(), '/3': '<title>Just a moment...</title>' });
    const files = { 'recipe.yaml': `${TITLES}crawl: { start: '${old.url('/1')}', follow: 'a:contains(Next)' }` };
    const { button, frame, load, says } = await opened(tab, { files, allowPrivate: true, retries: 0, timeout: 0 });
    await frame.getByText('All books').waitFor();
    await load(old.url('/slow'));
    await expect.poll(() => old.requests.at(-1).url, PATIENT).toBe('/slow');
    await button('Cancel').click();
    await says('Loading was cancelled');
    await load(site.url('/a b'));
    await says('open the address in your browser');
    expect(site.requests.map(({ url }) => url)).toEqual(['/a%20b']);

    await load(site.url('/2'));
    await frame.getByText('Tale no. 4').waitFor();
    const asked = old.requests.length;
    await button('Process').click();
    await button('Start from the new').click();
    await says('Incomplete: 6 rows from 2 pages');
    await says(`${site.url('/3')}: the site answered with a challenge`);
    await says('try again later');
    expect(old.requests).toHaveLength(asked);
  },
  LONG,
);
