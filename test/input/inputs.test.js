import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readInputs } from '../../src/input/index.ts';
import { temporaryFolder } from '../support/folder.js';

/** Each result as `name: content` or `name! message`, with names relative to the folder. */
async function read(folder, inputs, options) {
  const results = [];
  const paths = inputs.map((input) => (input === '-' ? input : path.join(folder, input)));
  for await (const { name, bytes, error } of readInputs(paths, options)) {
    results.push(`${name.replace(`${folder}/`, '')}${error ? `! ${error.message}` : `: ${bytes}`}`);
  }
  return results;
}

test('files come in the order given, and a bad one stops no other', async () => {
  const folder = temporaryFolder({ 'a.txt': 'A', 'b.html': 'B', empty: '' });
  expect(await read(folder, ['b.html', 'gone.html', 'a.txt', 'empty'])).toEqual([
    'b.html: B',
    'gone.html! no such file or directory',
    'a.txt: A',
    'empty: ',
  ]);
});

test('a folder gives its pages at any depth, sorted', async () => {
  const folder = temporaryFolder({
    'z.HTM': 'Z',
    'b/c/d.xhtml': 'D',
    'a.html.gz': gzipSync('A'),
    'logo.png': '',
    '._a.html': '',
    '.git/x.html': '',
  });
  expect(await read(folder, [''])).toEqual(['a.html.gz: A', 'b/c/d.xhtml: D', 'z.HTM: Z']);
});

test('links in a folder are followed, but not in circles, and a broken one is reported', async () => {
  const folder = temporaryFolder({ 'site/a.html': 'A', 'other/b.html': 'B' });
  const links = { more: '../other', self: '.', 'x.html': 'gone', 'x.png': 'gone' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(folder, 'site', name));
  expect(await read(folder, ['site/'])).toEqual([
    'site/a.html: A',
    'site/more/b.html: B',
    'site/x.html! no such file or directory',
  ]);
});

test('a glob gives any file that it matches, and a name that exists is no glob', async () => {
  const folder = temporaryFolder({ 'b/1.txt': 'B', 'a/1.txt': 'A', 'a/2.html': '', '[1].html': 'X', '1.html': 'Y' });
  expect(await read(folder, ['**/*.txt', '[1].html'])).toEqual(['a/1.txt: A', 'b/1.txt: B', '[1].html: X']);
});

test('a folder gives its XML and JSON files only if it has no HTML', async () => {
  const data = { 'a.json': '["A"]', 'b/feed.xml': '<rss>B</rss>', 'logo.svg': '<svg>C</svg>' };
  const names = async (files) => (await read(temporaryFolder(files), ['.'])).map((line) => line.split(':')[0]);
  expect(await names(data)).toEqual(['a.json', 'b/feed.xml']);
  expect(await names({ ...data, 'index.html': 'D' })).toEqual(['index.html']);
});

test('an entry that cannot be read is reported, and hides no XML or JSON file', async () => {
  const folder = temporaryFolder({ 'b.json': '[]' });
  for (const name of ['a.html', 'c.json']) fs.symlinkSync('gone', path.join(folder, name));
  expect(await read(folder, ['.'])).toEqual([
    expect.stringMatching(/^a.html! no such file/),
    'b.json: []',
    expect.stringMatching(/^c.json! no such file/),
  ]);
});

test('a folder or a glob with no pages says so', async () => {
  expect(await read(temporaryFolder({ 'docs/a.txt': '' }), ['docs', '*.html'])).toEqual([
    expect.stringMatching(/^docs! the folder has no pages/),
    '*.html! no file matches this pattern',
  ]);
});

test('gzip is known by its content, and a damaged file is reported', async () => {
  const packed = gzipSync('<p>packed');
  const folder = temporaryFolder({ 'a.html': packed, 'cut.gz': packed.subarray(0, -10), 'plain.gz': '<p>' });
  expect(await read(folder, ['a.html', 'cut.gz', 'plain.gz', '-'], { stdin: Readable.from([packed]) })).toEqual([
    'a.html: <p>packed',
    'cut.gz! not a whole gzip file: unexpected end of file',
    'plain.gz! not a whole gzip file: incorrect header check',
    'stdin: <p>packed',
  ]);
});

test('the size limit holds to the byte, after decompression too', async () => {
  const [at, over] = ['x'.repeat(100), 'x'.repeat(101)];
  const folder = temporaryFolder({ at, over, 'at.gz': gzipSync(at), 'over.gz': gzipSync(over) });
  const refused = expect.stringContaining('over the limit of 100 bytes; raise it with `maxPageBytes`');
  const results = await read(folder, ['at', 'over', 'at.gz', 'over.gz'], { maxPageBytes: 100 });
  expect(results).toEqual([`at: ${at}`, refused, `at.gz: ${at}`, refused]);
});

test('a huge file is refused unread, and an endless stream is cut off', async () => {
  const folder = temporaryFolder({ huge: '' });
  fs.truncateSync(path.join(folder, 'huge'), 2 ** 33);
  async function* endless() {
    for (const chunk = Buffer.alloc(2 ** 20); ; ) yield chunk;
  }
  const refused = expect.stringContaining('over the limit of 64 MiB');
  expect(await read(folder, ['huge', '-'], { stdin: endless() })).toEqual([refused, refused]);
});

test('a named pipe is read, and pages get the given address', async () => {
  const pipe = path.join(temporaryFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const pages = readInputs([pipe], { url: 'https://a.example/' });
  const [{ value }] = await Promise.all([pages.next(), fs.promises.writeFile(pipe, 'P')]);
  expect(value).toEqual({ name: pipe, bytes: Buffer.from('P'), url: 'https://a.example/' });
});

test("a folder gives the pages among wget's names", async () => {
  const pages = ['Node.js', 'index.html.1', 'index.html?page=2', 'list.php?id=3', 'list.php@id=4', 'product-17'];
  const folder = temporaryFolder({
    ...Object.fromEntries(pages.map((name) => [name, '\ufeff<!-- a - b -->\n<!DOCTYPE html>'])),
    'photo.php?id=3': 'GIF89a',
    'feed?type=rss': '<?xml version="1.0"?><rss>',
    'app.js?v=2': 'document.write("<html>")',
    'index.html.orig': '<html>',
    'README.md': '<p align=center>',
    LICENSE: 'MIT',
    comments: '<!-- -- -->'.repeat(300),
  });
  expect((await read(folder, [''])).map((line) => line.split(': ')[0])).toEqual(pages);
});

test.each([
  ['a PDF', '%PDF-1.7'],
  ['a zip archive', 'PK\x03\x04\x14\0'],
  ['a tar archive', `${'a.html'.padEnd(257, '\0')}ustar\x0000<html>`],
  ['a database', 'SQLite format 3\0'],
])('%s is refused as a file, gzipped, and on stdin', async (what, content) => {
  const folder = temporaryFolder({ 'a.html': content, b: gzipSync(content) });
  const results = await read(folder, ['a.html', 'b', '-'], { stdin: Readable.from([Buffer.from(content)]) });
  expect(results).toEqual(['a.html', 'b', 'stdin'].map((name) => `${name}! this is ${what}, not a page`));
});
