import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { parse as parseCsv } from 'csv-parse/sync';
import { expect } from 'vitest';
import { parse } from '../../dist/index.js';
import { chromiumTest } from '../support/chromium.js';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, reply, serve } from '../support/server.js';
import { BOOKS, bookshop, controls, openWorkbench, PATIENT } from './support.js';

chromiumTest('a new user gets the CSV of a paged listing, and the command gives the same', async (tab) => {
  const site = await serve(bookshop());
  const cwd = temporaryFolder();
  const { stdout } = startCli(['workbench', '--no-open'], { cwd });
  const { value: address } = await createInterface(stdout)[Symbol.asyncIterator]().next();
  const asked = [];
  tab.on('request', (request) => asked.push(new URL(request.url()).origin));
  await tab.goto(address);
  const { button, frame, cells, load } = controls(tab);
  await expect.poll(cells, PATIENT).toContain('Coneflower');

  await load(site.url('/1'));
  await frame.getByText('Tale no. 2').click();
  await frame.getByText('£10.50').click();
  await frame.getByText('Next ›').click();
  await tab.getByText('Paging is set up').waitFor();
  await button('Process').click();
  await tab.getByText('9 rows from 3 pages').waitFor();
  const [download] = await Promise.all([tab.waitForEvent('download'), button('Download').click()]);
  const csv = fs.readFileSync(await download.path(), 'utf8');
  expect(download.suggestedFilename()).toBe('results.csv');
  expect(parseCsv(csv, { columns: true, cast: true })).toEqual(BOOKS);

  await button('Save').click();
  await tab.getByText(/^Saved /).waitFor();
  await button('Command').click();
  const command = await tab.getByRole('dialog').locator('pre').innerText();
  expect(command).toBe(`tagsift crawl recipe.yaml ${site.url('/1')} -o results.csv`);
  expect((await runCli(command.split(' ').slice(1), { cwd })).status).toBe(0);
  expect(fs.readFileSync(path.join(cwd, 'results.csv'), 'utf8')).toBe(csv);
  expect(new Set(asked)).toEqual(new Set([new URL(address).origin]));
});

chromiumTest('a page with scripts, handlers and a refresh does nothing, and shows with its styles', async (tab) => {
  const pixel = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><script>fetch("/ran")</script></svg>';
  const run = (where) => `top.document.title='ran';fetch('/${where}')`;
  const site = await serve({
    '/': `<!doctype html><meta http-equiv=refresh content="1;url=/refreshed"><base target=_top>
      <link rel=stylesheet href=a.css><link rel=prefetch href=/prefetched><script src=/script.js></script>
      <script>${run('inline')}</script><body onload="${run('onload')}"><o:script>${run('prefixed')}</o:script>
      <h1 onclick="${run('onclick')}" onmouseover="${run('hover')}">&lt;img src=x onerror="${run('value')}"&gt;</h1>
      <img id=good src=pixel.svg><img name=body src=/missing.png onerror="${run('onerror')}">
      <svg onload="${run('svg')}"><script>${run('svg-script')}</script></svg>
      <iframe src=/framed></iframe><iframe srcdoc="<script>${run('srcdoc')}</script>"></iframe><object data=/object></object>
      <div><a href=/away>Away</a></div><p><a href="javascript:${run('href')}">Script link</a></p>
      <form action=/sent><input id=append><input name=closest><button>Send</button></form>`,
    '/a.css': reply('@import "b.css";', { 'content-type': 'text/css' }),
    '/b.css': reply('h1 { color: rgb(1, 2, 3) }', { 'content-type': 'text/css' }),
    '/pixel.svg': reply(pixel, { 'content-type': 'image/svg+xml' }),
  });
  const { url } = await openWorkbench();
  await tab.goto(url);
  const { frame, cells, load, table } = controls(tab);
  await load(site.url('/'));
  await expect
    .poll(() => frame.locator('h1').evaluate((h1) => getComputedStyle(h1).color), PATIENT)
    .toBe('rgb(1, 2, 3)');
  await expect.poll(() => frame.locator('#good').evaluate((image) => image.naturalWidth), PATIENT).toBe(7);
  for (const text of ['<img src', 'Away', 'Script link', 'Send']) await frame.getByText(text).click();
  await expect.poll(cells, PATIENT).toEqual([`<img src=x onerror="${run('value')}">`, 'Away', 'Script link', 'Send']);

  // The frame itself must hold, even for what the server would never send.
  await frame.locator('body').evaluate((body, origin) => {
    const markup = `<script>top.document.title = 'ran'</script><img id=direct src="${origin}/direct">`;
    body.append(body.ownerDocument.createRange().createContextualFragment(markup));
  }, site.origin);
  await expect.poll(() => frame.locator('#direct').evaluate((image) => image.complete), PATIENT).toBe(true);

  expect([tab.url(), await tab.title(), await table.locator('img').count()]).toEqual([url, 'tagsift workbench', 0]);
  expect(tab.context().pages()).toHaveLength(1);
  expect(site.requests.map((request) => request.url).sort()).toEqual([
    '/',
    '/a.css',
    '/b.css',
    '/missing.png',
    '/pixel.svg',
  ]);
  for (const { headers } of site.requests) expect(headers['user-agent']).toMatch(/^tagsift/);
});

chromiumTest('the drawn page is the tree, also where its markup would parse differently again', async (tab) => {
  const html = `<a id=outer>one<table><a id=inner>two</a></table></a><form id=first><div></form><form id=second>three</form></div>
    <p>four<table><tr><td><b><i>five</b>six</i></table><svg><foreignObject><p>seven</svg>`;
  const shape = (element) => `${element.localName ?? element.name}(${[...element.children].map(shape)})`;
  const [root] = parse(html).children;
  expect(shape(parse(root.outerHTML).children[0])).not.toBe(shape(root));
  const { url, upload } = await openWorkbench();
  await upload(html);
  await tab.goto(url);
  const { frame, cells } = controls(tab);
  await frame.locator('#inner').waitFor();
  expect(await frame.locator('html').evaluate(new Function('root', `const shape = ${shape}; return shape(root)`))).toBe(
    shape(root),
  );
  await frame.locator('#second').click();
  await expect.poll(cells, PATIENT).toEqual(['three']);
});

chromiumTest('typing gives results or an error in place, and a value leads to its source', async (tab) => {
  const { url } = await openWorkbench();
  await tab.goto(url);
  const { button, editor, cells, frame } = controls(tab);
  const page = (name, html) => ({ name, mimeType: 'text/html', buffer: Buffer.from(html) });
  const files = [
    page('a.html', '<ul><li><b>Kale</b><i>2</i></ul>'),
    page('b.html', '<p>é😀\r\n\r\n<ul><li><b>Leek</b></ul>'),
  ];
  await tab.locator('input[type=file]').setInputFiles(files);
  await button('b.html').waitFor();

  await editor.fill('each: li\nfields:\n  name: b:frist-child');
  await expect.poll(() => tab.getByRole('alert').innerText(), PATIENT).toMatch(/Line 3: unknown pseudo-class/);
  expect(await tab.locator('.cm-lintRange-error').allInnerTexts()).toEqual([':frist-child']);
  await editor.fill('each: li\nfields:\n  name: b\n  count: i');
  await expect.poll(cells, PATIENT).toEqual(['Kale', '2', 'Leek', 'nothing matches css: i']);
  expect(await editor.locator('[style]').count()).toBe(0);
  expect(await tab.getByRole('columnheader', { name: 'count' }).innerText()).toContain('50%');

  await button('Leek').click();
  await frame.getByText('Leek').waitFor();
  await button('Show in the source').click();
  await expect.poll(() => tab.locator('.spot').allInnerTexts(), PATIENT).toEqual(['<b>Leek</b>']);

  await editor.fill('get <b> ** </b>');
  await expect.poll(cells, PATIENT).toEqual(['Kale', 'Leek']);
  await editor.fill('name <|>token:<b>####e<||>');
  await expect.poll(cells, PATIENT).toEqual(['Kal', 'L']);
  await tab.getByLabel('Try a selector').fill('count(//li) + 1');
  await tab.getByText('= 2').waitFor();
});

chromiumTest('the keyboard alone picks a field, renames it, and reaches the last of 10,000 rows', async (tab) => {
  const { url, upload } = await openWorkbench();
  await upload(`<ul>${Array.from({ length: 10_000 }, (_, index) => `<li>Item ${index}`).join('')}`);
  await tab.goto(url);
  const { table, frame, editor } = controls(tab);
  await frame.locator('li').first().waitFor();
  await tab.getByRole('button', { name: 'Pick by keyboard' }).focus();
  for (const key of ['ArrowDown', 'Enter']) await tab.keyboard.press(key);
  await expect.poll(() => table.getAttribute('aria-rowcount'), PATIENT).toBe('10001');
  await tab.getByLabel('Name', { exact: true }).fill('item');
  await tab.keyboard.press('Enter');
  await expect.poll(() => editor.innerText(), PATIENT).toContain('item: ');
  await table.getByRole('button', { name: 'Item 0', exact: true }).focus();
  await tab.keyboard.press('End');
  await expect.poll(() => tab.locator(':focus').innerText(), PATIENT).toBe('Item 9999');
  expect(await table.locator('tr').count()).toBeLessThan(100);
});

chromiumTest('Stop ends a crawl and keeps its rows', async (tab) => {
  const site = await serve({ ...bookshop(), '/2': drip(['<p>'], { ending: 'hang' }) });
  const files = {
    'recipe.yaml': `each: li\nfields: { title: h3 }\ncrawl: { start: '${site.url('/1')}', follow: .pager a }`,
  };
  await tab.goto((await openWorkbench({ files })).url);
  await tab.getByText('a private or local address').first().waitFor();
  expect(site.connections).toBe(0);
  await tab.goto((await openWorkbench({ files, allowPrivate: true })).url);
  const { button, frame, cells } = controls(tab);
  await frame.getByText('All books').waitFor();
  await button('Process').click();
  await tab.getByText('Crawling: 3 rows from 1 page').waitFor();
  await button('Stop').dblclick();
  await tab.getByText('Stopped: 3 rows from 1 page').waitFor();
  expect(await cells()).toEqual(BOOKS.slice(0, 3).map(({ title }) => title));
});

chromiumTest('pictures that never arrive do not hold up a click', async (tab) => {
  const pictures = Array.from({ length: 20 }, (_, index) => `<img src="/never?${index}">`).join('');
  const site = await serve({ '/': `<h1>Patience</h1>${pictures}`, '/never': () => {} });
  await tab.goto((await openWorkbench({ timeout: 0 })).url);
  const { frame, cells, load } = controls(tab);
  await load(site.url('/'));
  await expect.poll(() => site.requests.length, PATIENT).toBeGreaterThan(6);
  await frame.getByText('Patience').click();
  await expect.poll(cells, PATIENT).toEqual(['Patience']);
});

chromiumTest('half a screen shows the toolbar on one line, and the page with its results', async (tab) => {
  const { url, upload } = await openWorkbench({ files: { 'recipe.yaml': 'each: li\nfields: { title: h3 }' } });
  await upload(bookshop()['/1']);
  await tab.setViewportSize({ width: 760, height: 800 });
  await tab.goto(url);
  const { button } = controls(tab);
  const [load, process, cell] = await Promise.all(
    ['Load', 'Process', BOOKS[2].title].map((name) => button(name).boundingBox()),
  );
  expect(process.y).toBe(load.y);
  expect(cell.y + cell.height).toBeLessThan(800);
});
