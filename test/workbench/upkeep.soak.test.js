// Coming back to a job, in Chromium: crawling again, changing columns, snapshots and repairs.
import { expect } from 'vitest';
import { chromiumTest } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { reply, serve } from '../support/server.js';
import { BOOKS, bookshop, opened, PATIENT, rowsIn } from './support.js';

const LONG = 120_000;
const PAGED = 'each: li\nfields:\n  title: h3\ncrawl:\n  follow: a:contains(Next)\n';
const titles = BOOKS.map(({ title }) => ({ title }));

chromiumTest(
  'a double click on Stop keeps the rows, and so does a crawl that fails',
  async (tab) => {
    const routes = bookshop();
    const site = await serve(routes);
    const { button, frame, load, says, download } = await opened(tab, { files: { 'recipe.yaml': PAGED }, retries: 0 });
    await load(site.url('/1'));
    await frame.getByText('All books').waitFor();
    await button('Process').dblclick();
    await says('Finished: 9 rows');

    routes['/3'] = () => {};
    await button('Process').click();
    await says('Crawling: 6 rows');
    await button('Stop').dblclick({ delay: 100 });
    await says('Stopped: 6 rows');
    routes['/1'] = reply('', {}, 503);
    await button('Process').click();
    await says('Incomplete: 0 rows');
    await tab.reload();
    await says('Earlier crawl: 9 rows');
    await button('Show').first().click();
    await says('Stopped: 6 rows');
    expect(rowsIn(await download('Download the earlier crawl'))).toEqual(titles);

    Object.assign(routes, bookshop());
    await button('Resume').click();
    await says('Finished: 9 rows');
    expect(await tab.getByText('Earlier crawl:').count()).toBe(0);
  },
  LONG,
);

chromiumTest(
  'tried selectors give what they showed, and a script follows a new name into the download',
  async (tab) => {
    const quote = (number) => `<div class=quote><span class=text>Saying ${number}</span>
      ${number === 3 ? '' : `<small class=author>Author ${number}</small>`}<b>${number}</b><i class=note></i></div>`;
    const site = await serve({ '/': `<h1>Quotes</h1><main>${[1, 2, 3, 4].map(quote).join('')}</main>` });
    const { button, editor, frame, load, says, download, text, rename } = await opened(tab);
    await load(site.url('/'));
    await frame.getByText('Saying 1').waitFor();
    const add = async (selector, count, answer) => {
      await tab.getByLabel('Try a selector').fill(selector);
      await says(`${count} matches`);
      await button('Add as a field').click();
      await says(answer);
    };
    await add('.quote .text', 4, 'found in 4 of 4 rows');
    await add('.author', 3, 'Added “author”, found in 3 of 4 rows');
    await add('.note', 4, 'These matches are empty');
    await editor.fill(`${(await text()).trimEnd()}\n  loud: { script: "(author ?? 'nobody').toUpperCase()" }`);
    await button('Process').click();
    await says('Finished: 4 rows');
    await rename('author', 'said by');
    expect(rowsIn(await download()).map((row) => [row['said by'], row.loud])).toEqual([
      ['Author 1', 'AUTHOR 1'],
      ['Author 2', 'AUTHOR 2'],
      ['', 'NOBODY'],
      ['Author 4', 'AUTHOR 4'],
    ]);
  },
  LONG,
);

/** A listing, and the pages of its rows beside it. */
function shelf({ card = 'book', price = 'price', code = 'code', next = 'onward' } = {}) {
  const item = (book, place) => `<li class=${card}><h3><a href=/book-${place}>${book.title}</a></h3>
    <p class=by>Author ${place}</p>${price ? `<span class=${price}>£${book.price}0</span>` : ''}`;
  const page = (body) => `<!doctype html><meta charset=utf-8><html lang=en>${body}`;
  const own = ({ title }, place) =>
    page(`<h1>${title}</h1><p>Bound in cloth.</p><p class=${code}>ISBN-${place}</p><p>Ships today.</p>`);
  return {
    '/books': page(`<h1>All books</h1><ul>${BOOKS.map(item).join('')}</ul><a class=${next} href=/last>Next</a>`),
    '/last': page(`<h1>All books</h1><ul>${item({ title: 'The end', price: 1.5 }, 0)}</ul>`),
    ...Object.fromEntries(BOOKS.map((book, place) => [`/book-${place}`, own(book, place)])),
  };
}

const SHELF = `each: li.book
fields:
  title: h3
  url: { css: a, as: url }
  price: { css: .price, as: number }
crawl:
  follow: a.onward
  visit: url
  pages:
    - fields: { code: .code }
`;

chromiumTest(
  "a repair reaches rows, the next link and a row's page that has no pattern, and clicks go on after it",
  async (tab) => {
    const routes = shelf();
    const site = await serve(routes);
    const { button, frame, load, says, download, folder, text } = await opened(tab, {
      files: { 'recipe.yaml': SHELF },
    });
    await load(site.url('/books'));
    await frame.getByText('Tale no. 2').click();
    await button('Open its page').first().click();
    await frame.getByText('ISBN-1').waitFor();
    await button('Snapshot').click();
    await says('kept 2 pages');
    expect((await runCli(['test', 'recipe.yaml'], { cwd: folder })).status).toBe(0);

    Object.assign(routes, shelf({ card: 'tile', price: 'cost', code: 'isbn', next: 'forward' }));
    const { stdout } = await runCli(['repair', 'recipe.yaml', '--allow-private'], { cwd: folder });
    expect(stdout).toContain('pages[0].code');
    await button('Repair').click();
    await button('Apply').click();
    await expect.poll(text, PATIENT).toMatch(/tile.*cost.*forward.*isbn/s);
    await tab
      .getByRole('button', { name: /\/books$/ })
      .first()
      .click();
    await frame.getByText('Author 3').click();
    await says('found in 9 of 9 rows');
    await frame.getByText('Tale no. 9').click();
    await button('Leave out this row').click();
    await says('8 remain');
    await button('Undo').click();
    await expect.poll(text, PATIENT).not.toMatch(/:not|nth|last/);
    await button('Process').click();
    await says('Finished: 10 rows');
    expect(rowsIn(await download())).toContainEqual(expect.objectContaining({ ...BOOKS[4], code: 'ISBN-4' }));
  },
  LONG,
);

chromiumTest(
  'a refused snapshot names the field, and can be forced',
  async (tab) => {
    const routes = shelf();
    const site = await serve(routes);
    const { button, frame, load, says } = await opened(tab, { files: { 'recipe.yaml': SHELF } });
    await load(site.url('/books'));
    await frame.getByText('£10.50').waitFor();
    await button('Snapshot').click();
    await says('kept 1 page');
    Object.assign(routes, shelf({ price: null }));
    await button('Repair').click();
    await says('No sure repair');
    await button('Close').click();
    await button('Snapshot').click();
    await says('was not kept: “price”');
    await button('Keep it anyway').click();
    await says('kept 1 page');
    await button('Repair').click();
    await says('Nothing to repair');
  },
  LONG,
);
