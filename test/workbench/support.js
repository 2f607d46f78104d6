import fs from 'node:fs';
import path from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { expect, onTestFinished } from 'vitest';
import { startWorkbench } from '../../dist/index.js';
import { temporaryFolder } from '../support/folder.js';
import { fakeLookup } from '../support/server.js';

/** A workbench on `recipe.yaml` in a folder of its own. It resolves no name. */
export async function openWorkbench({ files = {}, ...options } = {}) {
  const folder = temporaryFolder(files);
  const recipe = path.join(folder, 'recipe.yaml');
  const { url, close } = await startWorkbench({ recipe, lookup: fakeLookup({}), proxy: false, ...options });
  onTestFinished(close);
  return { ...apiOf(url), url, folder, recipe, close };
}

export function apiOf(url) {
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get('token');
  const post = (name, body) =>
    fetch(`${origin}/api/${name}`, { method: 'POST', body, headers: { authorization: `Bearer ${token}` } });
  const answer = async (response) => (response.ok ? response.json() : Promise.reject(new Error(await response.text())));
  const call = async (name, request = {}) => answer(await post(name, JSON.stringify(request)));
  const upload = async (body, name = 'page.html') =>
    answer(await post(`upload?name=${encodeURIComponent(name)}`, body));
  const run = async () => (await call('watch')).run;
  /** The crawl's table, once it has ended. */
  const ended = async () => {
    await expect.poll(async () => (await run())?.status.stage ?? 'running', { timeout: 50_000 }).not.toBe('running');
    return run();
  };
  const process = (text) => call('process', { text }).then(ended);
  const download = async (text, source = 'run') =>
    answer(await post('download', JSON.stringify({ text, source, format: 'json' })));
  return { origin, token, post, call, upload, run, ended, process, download };
}

export const BOOKS = Array.from({ length: 9 }, (_, index) => ({
  title: `Tale no. ${index + 1}, “retold”`,
  price: index + 10.5,
}));

/** Routes for a listing of three pages, with a style sheet. */
export function bookshop() {
  const card = ({ title, price }) =>
    `<li class="book"><h3><a href="/book/${price}">${title}</a></h3><p>By someone</p><span class="price">£${price}0</span></li>`;
  const listing = (number) => `<!doctype html><meta charset=utf-8><html lang=en><title>Books</title><h1>All books</h1>
    <ul class="books">${BOOKS.slice(number * 3 - 3, number * 3)
      .map(card)
      .join('')}</ul>
    <p class="pager">${number > 1 ? `<a href="/${number - 1}">Back</a>` : ''} ${number < 3 ? `<a href="/${number + 1}">Next ›</a>` : ''}`;
  return { '/1': listing(1), '/2': listing(2), '/3': listing(3) };
}

/** The workbench's controls in a Chromium tab, found as a user would: by role and name. */
export function controls(tab) {
  const button = (name) => tab.getByRole('button', { name, exact: true });
  const table = tab.getByRole('table', { name: 'Results' });
  return {
    button,
    table,
    frame: tab.frameLocator('iframe'),
    editor: tab.getByRole('textbox', { name: 'Recipe' }),
    cells: () => table.getByRole('cell').allInnerTexts(),
    text: async () => (await tab.locator('[aria-label=Recipe] .cm-line').allInnerTexts()).join('\n'),
    says: (words) => tab.getByText(words).first().waitFor({ timeout: 60_000 }),
    /** Clicks where the element is, whatever lies over it. */
    pick: (element) => element.click({ force: true }),
    async download(name = 'Download') {
      const [file] = await Promise.all([tab.waitForEvent('download'), button(name).click()]);
      return fs.readFileSync(await file.path(), 'utf8');
    },
    async rename(column, name) {
      const heading = table.getByRole('button', { name: new RegExp(`^${column} ?\\d+%`) });
      if ((await heading.getAttribute('aria-pressed')) !== 'true') await heading.click();
      await tab.getByLabel('Name', { exact: true }).fill(name);
      await tab.keyboard.press('Enter');
      await tab.getByText(`Renamed “${column}”`).waitFor();
    },
    async load(url) {
      await tab.getByLabel('URLs to load').fill(url);
      await button('Load').click();
    },
  };
}

/** A new workbench in a Chromium tab. */
export async function opened(tab, options) {
  const workbench = await openWorkbench(options);
  await tab.goto(workbench.url);
  return { ...workbench, ...controls(tab) };
}

export const rowsIn = (csv) => parseCsv(csv, { columns: true, cast: true, bom: true });

export const PATIENT = { timeout: 20_000 };
