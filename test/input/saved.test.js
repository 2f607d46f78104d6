import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { parse } from '../../src/dom/document.ts';
import { readInputs } from '../../src/input/index.ts';
import { chromiumTest } from '../support/chromium.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { reply, serve } from '../support/server.js';

/** Each page's address and text, or the failure's message. */
async function read(content, options) {
  const found = [];
  for await (const page of readInputs(['-'], { stdin: Readable.from([Buffer.from(content)]), ...options }))
    found.push(page.error?.message ?? [page.url, parse(page.bytes, page).text]);
  return found;
}

const part = (headers, body) => `--=_B\r\n${headers.join('\r\n')}\r\n\r\n${body}\r\n`;
const mhtml = (parts, more = '') =>
  `From: <Saved>\r\nSubject: a\r\n b\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;${more}\r\n\tboundary="=_B"\r\n\r\n${parts.join('')}--=_B--\r\n`;
const HTML = 'Content-Type: text/html';
const FRAME = part([HTML], '<p>frame');
const MAIN = part(
  [
    HTML,
    'Content-ID: <main>',
    'Content-Transfer-Encoding: quoted-printable',
    'Content-Location: https://me:pw@a.test/',
  ],
  '<meta charset=3Dkoi8-r><p>=C0 =\r\nend',
);
const entry = (url, content, status = 200) => ({
  request: { url },
  response: { status, content: { mimeType: 'text/html; charset=koi8-r', ...content } },
});
const har = (...entries) => JSON.stringify({ log: { version: '1.2', entries } }, null, 2);

describe('MHTML', () => {
  test.each([
    ['first', mhtml([MAIN, FRAME])],
    ['named by start', mhtml([FRAME, MAIN], ' start="<main>";')],
    ['saved again by an editor', `\ufeff${mhtml([MAIN, FRAME]).replaceAll('\r', '')}`],
    ['gzipped', gzipSync(mhtml([MAIN]))],
    ['the only part', MAIN.replace('--=_B', 'MIME-Version: 1.0')],
  ])('gives the main page alone: %s', async (_, file) => {
    expect(await read(file)).toEqual([['https://a.test/', 'ю end']]);
  });

  test('base64 is read, and a page without an address gets the given one', async () => {
    const file = mhtml([part([`${HTML}; charset=koi8-r`, 'Content-Transfer-Encoding: BASE64'], btoa('<p>\xc0'))]);
    expect(await read(file, { url: 'https://b.test/' })).toEqual([['https://b.test/', 'ю']]);
  });

  test('a page that is cut off is an error', async () => {
    expect(await read(mhtml([MAIN]).slice(0, -15))).toEqual(['the MHTML file is cut off, or has no HTML page']);
  });
});

describe('HAR', () => {
  test('gives its pages, and an error for each that it cannot give', async () => {
    const file = har(
      entry('https://me:pw@a.test/1', { text: '<p>ю' }),
      entry('https://a.test/2', { text: btoa('<p>\xc0'), encoding: 'base64' }, 304),
      entry('https://a.test/3', { size: 99 }),
      entry('https://a.test/4', { text: 'x'.repeat(101) }),
      entry('https://a.test/gone', { text: '<p>gone' }, 404),
      entry('https://a.test/app.js', { mimeType: 'text/javascript', text: '1' }),
      null,
    );
    for (const content of [file, `\ufeff${file}`, gzipSync(file)]) {
      expect(await read(content, { maxPageBytes: 100 })).toEqual([
        ['https://a.test/1', 'ю'],
        ['https://a.test/2', 'ю'],
        'entry 3 (https://a.test/3): the page was saved without its content',
        expect.stringMatching(/^entry 4 .*over the limit/),
      ]);
    }
  });

  test('one that is cut off, or has no page, is an error', async () => {
    expect(await read(har().slice(0, -3))).toEqual(['this is not a whole HAR file']);
    expect(await read(har())).toEqual([expect.stringContaining('has no HTML page')]);
  });
});

test.each(['1', '2'])('extract reads them from a folder and by content, with --jobs %s', async (jobs) => {
  const log = har(entry('https://a.test/1', { text: '<p>é' }), entry('https://a.test/2', { text: '<p>two' }));
  const files = { 'in/a.har': log, 'in/b.mhtml': mhtml([MAIN]), 'in/c.html': '%PDF-1.7', log };
  const cwd = temporaryFolder({ ...files, 'recipe.yaml': 'fields: { text: p }' });
  const { status, stdout, stderr } = await runCli(['extract', 'recipe.yaml', 'in', 'log', '--jobs', jobs], { cwd });
  const texts = stdout.match(/.+/g).map((line) => JSON.parse(line).text);
  expect([status, texts]).toEqual([3, ['é', 'two', 'ю end', 'é', 'two']]);
  expect(stderr).toContain('c.html: this is a PDF, not a page');
});

chromiumTest(
  'what Chromium saves is read',
  async (tab) => {
    const source = Buffer.from('<meta charset=windows-1252><p>café</p><iframe src=/frame></iframe>', 'latin1');
    const site = await serve({ '/': reply(source), '/frame': '<p>frame' });
    const browser = tab.context().browser();
    const log = path.join(temporaryFolder(), 'log.har');
    const context = await browser.newContext({ recordHar: { path: log, urlFilter: /\/(frame)?$/ } });
    const page = await context.newPage();
    await page.goto(site.url());
    const { data } = await (await context.newCDPSession(page)).send('Page.captureSnapshot');
    await context.close();
    expect(await read(data)).toEqual([[site.url(), 'café']]);
    expect(await read(fs.readFileSync(log))).toEqual([
      [site.url(), 'café'],
      [site.url('/frame'), 'frame'],
    ]);
  },
  120_000,
);
