import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const input = '<p onclick=x()>One <a href=a>two</a> three<!--c-->';

test.each([
  [['truncate', '--words', '2'], '<p>One <a href="a">two…</a></p>\n'],
  [
    ['truncate', '-c', '5', '--cut', 'anywhere', '--ellipsis', '', '--trusted', '--no-links'],
    '<p onclick="x()">One t</p>\n',
  ],
  [['clean', '--remove', 'a', '--remove-comments'], '<p>One  three</p>\n'],
  [['clean', '--trusted', '--remove-attributes', 'href,onclick'], '<p>One <a>two</a> three<!--c--></p>\n'],
  [['rewrite'], input],
  [
    [
      'rewrite',
      '-s',
      'a',
      '--set-attribute',
      'rel=a=b',
      '-s',
      'p',
      '--remove-attribute',
      'onclick',
      '--insert-text',
      'prepend=<',
    ],
    '<p>&lt;One <a href=a rel="a=b">two</a> three<!--c-->',
  ],
  [
    ['rewrite', '--absolute-urls', '--url', 'http://a.example/', '--swap-prefix', 'http:=https:', '--mask', 'one,two'],
    '<p onclick=x()>*** <a href="https://a.example/a">***</a> three<!--c-->',
  ],
])('%j', async (args, stdout) => {
  expect(await runCli(args, { input })).toEqual({ status: 0, stdout, stderr: '' });
});

test('xml', async () => {
  expect((await runCli(['xml'], { input: '<br>' })).stdout).toMatch(/^<\?xml .*<body><br\/><\/body><\/html>\n$/s);
});

test('a page is rewritten in place, in its own encoding, with a word list saved on Windows', async () => {
  const cwd = temporaryFolder({
    'page.html': Buffer.from('caf\xe9 th\xe9\r\n', 'latin1'),
    'words.txt': Buffer.from('\ufeffthé\r\nx', 'utf16le'),
  });
  await runCli(['rewrite', 'page.html', '--mask-file', 'words.txt', '-o', 'page.html'], { cwd });
  expect(fs.readFileSync(path.join(cwd, 'page.html'), 'latin1')).toBe('caf\xe9 ***\r\n');
});

test.each([
  [['truncate', 'a.html'], 2, /--chars/],
  [['truncate', 'a.html', '--chars', '-1'], 2, /whole number/],
  [['rewrite', 'a.html', '--set-text', 'x'], 2, /--select/],
  [['rewrite', 'a.html', '-s', 'body', '--rename', 'script', '-o', 'a.html'], 2, /cannot become/],
  [['clean', '.'], 2, /several pages/],
  [['xml', 'missing.html', '-o', 'a.html'], 3, /missing\.html/],
])('%j fails and writes nothing', async (args, status, message) => {
  const cwd = temporaryFolder({ 'a.html': 'a', 'b.html': 'b' });
  expect(await runCli(args, { cwd })).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
  expect(fs.readFileSync(path.join(cwd, 'a.html'), 'utf8')).toBe('a');
});
