import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { links, mirror, parse } from '../../src/index.ts';
import { chromiumTest } from '../support/chromium.js';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { inTurn, redirect, reply, serve } from '../support/server.js';
import { asked, page, QUICK } from './helpers.js';

const saved = (url, options) => mirror(url, { ...QUICK, folder: temporaryFolder(), ...options });
const typed = (type, body) => reply(body, { 'content-type': type });
const open = (file) => parse(fs.readFileSync(file), { url: pathToFileURL(file) });
const targetsOf = (file) => links(open(file)).map(({ url }) => fileURLToPath(url));
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect id="r" width="7" height="7"/></svg>';

/** An sfnt with no tables. A browser has to read the file to refuse it. */
const FONT = Buffer.from('000100000000000000000000', 'hex');

chromiumTest(
  'a mirrored site opens with the server off and nothing missing',
  async (tab) => {
    const image = typed('image/svg+xml', SVG);
    const cdn = await serve({
      '/style': typed(
        'text/css; charset=windows-1251',
        Buffer.from('@import "more.php?v=1"; h1::after { content: "\xdf" }', 'latin1'),
      ),
      '/more.php': typed(
        'text/css',
        '@font-face { font-family: F; src: url(font) } h1 { font-family: F; background: url(/moved) }',
      ),
      '/font': typed('font/ttf', FONT),
      '/moved': redirect('/pictures/bg.png'),
      '/pictures/bg.png': image,
    });
    const site = await serve({
      '/': redirect('/start/'),
      '/start/': typed(
        'text/html; charset=koi8-r',
        Buffer.from(
          `<!doctype html><meta charset=utf-8><base href="/assets/"><title>\xf1</title>
      <meta http-equiv="Content-Security-Policy" content="img-src http:">
      <link rel=stylesheet href="${cdn.url('/style')}" integrity="sha256-x" crossorigin>
      <link rel=modulepreload href=lib/b.js><script src=run crossorigin></script><script type=module src=a.js></script>
      <script type=module>import { b } from './lib/b.js'; window.inline = b;</script>
      <h1>Hi</h1><img src="i?n=1"><img srcset="i?n=2 1x, i?n=3 2x"><p style="background: url(i?n=4)" id=r>text</p>
      <svg><use href="sprite.svg#r"/></svg><iframe src=/frame></iframe><a href="/next?p=2#end">next</a>`,
          'latin1',
        ),
      ),
      '/assets/i': image,
      '/assets/sprite.svg': image,
      '/assets/run': typed('text/html; charset=utf-8', 'window.ran = "é"'),
      '/assets/a.js': typed(
        'text/javascript',
        'import { b } from "./lib/b.js"; window.late = import("./c.js").then(({ c }) => b + c);',
      ),
      '/assets/lib/b.js': typed('text/javascript', 'import "../a.js"; export const b = "b";'),
      '/assets/c.js': typed('text/javascript', 'export const c = "ç";'),
      '/frame': '<img src=/assets/i?n=5>',
      '/next': typed(
        'text/html; charset=utf-16le',
        Buffer.from('<title>Ω</title><a id=end href=/>home</a>', 'utf16le'),
      ),
    });
    const report = await saved(site.origin);
    expect(report).toMatchObject({ pages: 3, missing: [] });
    await Promise.all([site.close(), cdn.close()]);

    const [failed, loaded] = [[], []];
    tab
      .on('requestfailed', (request) => failed.push(request.url()))
      .on('pageerror', (error) => failed.push(error.message));
    tab.on('requestfinished', (request) => loaded.push(path.basename(request.url())));
    await tab.goto(pathToFileURL(report.start[0].file).href);
    const seen = await tab.evaluate(async () => {
      await document.fonts.ready;
      return {
        title: document.title,
        mode: document.compatMode,
        after: getComputedStyle(document.querySelector('h1'), '::after').content,
        scripts: [window.ran, window.inline, await window.late],
        widths: [
          ...[...document.images].map((image) => image.naturalWidth),
          document.querySelector('use').getBBox().width,
        ],
      };
    });
    expect(seen).toEqual({
      title: 'Я',
      mode: 'CSS1Compat',
      after: '"Я"',
      scripts: ['é', 'b', 'bç'],
      widths: [9, 9, 7],
    });
    await expect
      .poll(() => loaded, { timeout: 20_000 })
      .toEqual(expect.arrayContaining(['font.ttf', 'bg.png.svg', 'i@n=4.svg', 'i@n=5.svg']));
    await tab.click('a');
    await tab.waitForURL(/next@p=2\.html#end$/);
    expect(await tab.title()).toBe('Ω');
    await tab.click('a');
    await tab.waitForURL(/start\/index\.html$/);
    expect(failed).toEqual([]);
  },
  90_000,
);

test('every URL gets a file of its own inside the folder, with a name that any system takes', async () => {
  const paths = [
    ...[
      '/a',
      '/a/',
      '/A',
      '/A/',
      '/a.html',
      '/a/index.html',
      '/a//',
      '/a?',
      '/a?x=1',
      '/a?x=1/../..',
      '/a@x=1',
      '/%61',
    ],
    ...[
      '/f.bin',
      '/f.bin/x',
      '/F.BIN/x',
      '/a.html/x',
      '/con',
      '/NUL.txt',
      '/com1/x',
      '/dot.',
      '/space%20/x',
      '/a:b*c|d',
    ],
    ...[
      '/..%2f..%2fout',
      '/%2e%2e%2fout',
      '/..%5c..%5cout',
      '/.../x',
      '/%00',
      '/%ff',
      '/%fe',
      '/.git/config',
      '/é',
      '/e\u0301',
    ],
    ...[
      `/${'語'.repeat(200)}1`,
      `/${'語'.repeat(200)}2`,
      `/${'deep/'.repeat(400)}x`,
      '/a%23b',
      '/a%3Fb',
      '/a%25b',
      "/a'b",
    ],
  ];
  const site = await serve((request, response) => {
    const body = request.url === '/' ? `<meta charset=utf-8>${page('', ...paths)}` : `<title>${request.url}</title>`;
    typed(request.url === '/f.bin' ? 'application/zip' : 'text/html', body)(request, response);
  });
  const outer = temporaryFolder();
  const folder = path.join(outer, 'copy');
  const { start, missing } = await saved(site.origin, { folder });
  const files = targetsOf(start[0].file);
  expect(missing).toEqual([]);
  expect(files.map((file) => open(file).title)).toEqual(
    paths.map((end) => new URL(site.origin + end).href.slice(site.origin.length)),
  );
  expect(new Set(files.map((file) => file.toLowerCase().normalize())).size).toBe(paths.length);
  expect(fs.readdirSync(outer)).toEqual(['copy']);
  for (const file of files.map((file) => path.relative(folder, file))) {
    expect(file.length).toBeLessThan(220);
    for (const name of file.split(path.sep)) expect(name).not.toMatch(/[<>:"\\|?*\0]|^\.|[. ]$|^(con|nul|com1)(\.|$)/i);
  }
  await saved(site.origin, { folder });
  expect(targetsOf(start[0].file)).toEqual(files);
}, 30_000);

test('links and files that are in the folder already are left alone', async () => {
  const site = await serve({
    '/': page('', 'dir/x', 'link', 'mine', 'later/x'),
    '/dir/x': '1',
    '/link': '2',
    '/mine': '3',
    '/later/x': '4',
  });
  const host = `127.0.0.1_${site.port}`;
  const [outside, folder] = [temporaryFolder({ file: 'kept' }), temporaryFolder({ [`${host}/mine.html`]: 'kept' })];
  fs.symlinkSync(outside, path.join(folder, host, 'dir'));
  fs.symlinkSync(path.join(outside, 'file'), path.join(folder, host, 'link.html'));
  await saved(site.origin, { folder });
  fs.rmSync(path.join(folder, host, 'later'), { recursive: true });
  fs.symlinkSync(outside, path.join(folder, host, 'later'));
  const { start } = await saved(site.origin, { folder });
  expect(targetsOf(start[0].file).map((file) => open(file).text)).toEqual(['1', '2', '3', '4']);
  expect(fs.readdirSync(outside)).toEqual(['file']);
  for (const file of [path.join(outside, 'file'), path.join(folder, host, 'mine.html')])
    expect(fs.readFileSync(file, 'utf8')).toBe('kept');

  const trapped = temporaryFolder();
  fs.symlinkSync(outside, path.join(trapped, '.tagsift-mirror'));
  await expect(saved(site.origin, { folder: trapped })).rejects.toThrow(/symbolic link/);
});

test('what is not saved keeps its address, and limits on pages spare resources', async () => {
  const other = await serve({});
  const site = await serve({
    '/': `${page('', 'a', 'b#x', 'gone', other.url('/'), '#top', 'mailto:a@a.test')}<form action=send></form><img src="${other.url('/i', 'localhost')}">`,
    '/a': '<img src=a.png>',
    '/b': '<img src=b.png>',
    '/a.png': typed('image/png', 'x'),
  });
  const report = await saved(site.origin, { maxPages: 2 });
  const home = open(report.start[0].file);
  expect(links(home).map(({ href }) => href)).toEqual([
    'a.html',
    site.url('/b#x'),
    site.url('/gone'),
    other.url('/'),
    '#top',
    'mailto:a@a.test',
  ]);
  expect(home.css('form')[0].attr('action')).toBe(site.url('/send'));
  expect(report).toMatchObject({
    pages: 2,
    files: 3,
    missing: [{ reason: expect.stringMatching(/private or local/) }],
  });
  expect([asked(site), other.requests]).toEqual([['/', '/a', '/a.png'], []]);
  expect(await saved(site.url('/a'), { maxDepth: 0 })).toMatchObject({ pages: 1, files: 2 });
});

test('an image is saved even if the limit on pages has turned away a link to it', async () => {
  const site = await serve({
    '/': page('', 'a', 'big.png'),
    '/a': '<img src=big.png><img src=big.png#again><img src=excluded.png>',
    '/big.png': typed('image/png', 'x'),
  });
  const report = await saved(site.origin, { maxPages: 2, perHost: 1, exclude: ['/excluded.png'] });
  expect(report).toMatchObject({ pages: 2, files: 3, missing: [] });
  expect(asked(site)).toEqual(['/', '/a', '/big.png']);
});

test.each([
  '',
  'text',
  '<!doctype html>é',
  '<html><body>é',
  '<frameset></frameset>',
  '<p>é</p><head><meta charset=ascii></head>',
])('the page "%s" keeps the encoding of its header', async (markup) => {
  const site = await serve({ '/': typed('text/html; charset=iso-8859-7', Buffer.from(markup, 'latin1')) });
  expect(open((await saved(site.origin)).start[0].file).encoding).toBe('ISO-8859-7');
});

test('the command resumes after kill -9, and its status tells what is missing', async () => {
  const cwd = temporaryFolder();
  let child;
  const site = await serve({
    '/': page('Home', 'a'),
    // The journal commits within a tenth of a second, and before its next change at the latest.
    '/a': (request, response) => setTimeout(reply(page('A', 'b')), 300, request, response),
    '/b': inTurn(() => child.kill('SIGKILL'), reply(page('B', '/', 'gone'))),
  });
  const args = ['mirror', site.origin, '--delay', '0'];
  child = startCli(args, { cwd });
  await once(child, 'close');
  const { status, stdout, stderr } = await runCli(args, { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/gone: HTTP 404.*linked from.*\n3 pages/)]);
  expect(asked(site).filter((url) => url === '/')).toHaveLength(1);
  expect(open(targetsOf(targetsOf(path.join(cwd, stdout.trim()))[0])[0]).css('h1')[0].text).toBe('B');
  expect((await runCli(['mirror', site.url('/gone'), '--delay', '0'], { cwd })).status).toBe(3);
}, 60_000);

test('a second run keeps linking to what only the first could fetch', async () => {
  const site = await serve({ '/': page('', 'a'), '/a': inTurn(reply('first'), reply('', {}, 500)) });
  const folder = temporaryFolder();
  await saved(site.origin, { folder });
  const { start, missing } = await saved(site.origin, { folder, retries: 0 });
  expect([missing.length, open(targetsOf(start[0].file)[0]).text]).toEqual([1, 'first']);
});

test("a copy may do no more than the page could: it loads no local file, and runs no sprite's script", async () => {
  const site = await serve({
    '/': '<iframe src="file:///notes.txt"></iframe><svg><use href="s.svg#r"/></svg>',
    '/s.svg': typed('image/svg+xml', '<svg><script>a()</script><rect id="r" onclick="a()"/></svg>'),
  });
  const copy = open((await saved(site.origin)).start[0].file);
  expect(copy.css('iframe')[0].attr('src')).toBe('about:invalid');
  expect([copy.css('rect').length, copy.css('script, [onclick]').length]).toEqual([1, 0]);
});
