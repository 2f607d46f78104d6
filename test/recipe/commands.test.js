import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const inFolder = (files, args, options) => runCli(args, { cwd: temporaryFolder(files), ...options });
const ROWS = 'loop\n\tsearch <li>\n\tget <b> ** </b>\n\tget <i> ** </i>\n\tnext\nuntil </ul>';
const LIST = '<li><b>Rake</b><i>a;b</i><li><b>Sähe</b><i>2</i></ul>';

test('extract-data takes the page first, and closes each field with a semicolon', async () => {
  const result = await inFolder({ 'p.html': LIST, 's.txt': ROWS }, ['extract-data', 'p.html', 's.txt']);
  expect(result).toEqual({ status: 0, stdout: 'Rake;"a;b";\nSähe;2;\n', stderr: '' });
});

test('a script that stops prints its finished rows and exits with 1', async () => {
  const result = await inFolder({ 's.txt': ROWS }, ['extract', 's.txt', '-f', 'csv'], {
    input: '<li><b>1</b><i>2</i><li>',
  });
  expect(result).toMatchObject({ status: 1, stdout: 'field1,field2\n1,2\n' });
  expect(result.stderr).toContain('line 3 of the script');
});

test.each([
  ['BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['windows-1252', (text) => Buffer.from(text, 'latin1')],
])(
  'recipes saved with %s',
  async (_, save) => {
    const recipes = ['fields:\n\tx:\n\t\tregex: Sä(he)', 'get Sä ** <\nnext\n', 'x <|>\nregex:\nSä(he)\n<||>\n'];
    for (const recipe of recipes) {
      const { stdout } = await inFolder({ r: save(recipe) }, ['extract', 'r', '-f', 'semicolon'], { input: LIST });
      expect(stdout).toBe('he;\n');
    }
  },
  30_000,
);

test('the bundled chunk configuration gives the vertical layout', async () => {
  const page = path.join('examples', 'lighthouses', 'cape-thrift.html');
  const { status, stdout } = await runCli(['extract', 'examples/lighthouses.chunks', page]);
  const lines = [
    'name\tCape Thrift Light',
    'lit\t1907',
    'height\t18',
    'keeper\tPrincipal keeper',
    'neighbour0\tgull-rock.html',
    'neighbour1\teel-sands.html',
    'summary\tA short white tower on a tall cliff.',
    'feet\t59',
  ];
  expect([status, stdout]).toEqual([0, lines.map((line) => `${page}\t${line}\n`).join('')]);
});

test('values do not depend on the machine’s time zone or locale', async () => {
  const recipe = `fields:
  day: { css: b, as: date }
  price: { css: i, as: number }
  stamp: { script: 'new Date(2026, 0, 1).toISOString()' }`;
  const env = { TZ: 'Pacific/Auckland', LC_ALL: 'de_DE.UTF-8' };
  const input = '<html lang=zz><b>1 May 2026 00:30</b><i>1.299</i>';
  const { stdout } = await inFolder({ r: recipe }, ['extract', 'r'], { env, input });
  expect(JSON.parse(stdout)).toEqual({ day: '2026-05-01T00:30:00', price: null, stamp: '2026-01-01T00:00:00.000Z' });
});

test('a runaway script fails its page, and the others go on', async () => {
  const files = { r: "fields: { n: b, out: { script: 'while (n > 1); n' } }", 'a.html': '<b>2', 'b.html': '<b>1' };
  const result = await inFolder(files, ['extract', 'r', 'a.html', 'b.html', '--time-limit', '1500']);
  expect(result).toMatchObject({ status: 3, stdout: '{"n":"1","out":"1"}\n' });
  expect(result.stderr).toMatch(/a\.html: field "out": it was stopped/);
}, 30_000);

test.each([
  [undefined, 'no such file'],
  ['export const types = []', 'default export'],
  ['export default { types: [{ name: "a" }] }', 'a read function'],
])('a wrong plug-in is refused: %s', async (code, message) => {
  const files = { r: 'fields: { a: b }', ...(code && { 'p.mjs': code }) };
  const { status, stderr } = await inFolder(files, ['extract', 'r', '--plugin', 'p.mjs']);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('a recipe cannot name a plug-in', async () => {
  const { status, stderr } = await inFolder({ r: 'plugins: [p.mjs]\nfields: { a: b }' }, ['extract', 'r']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('unknown key "plugins"')]);
});

test.each([
  ['csv', 'name,2024,2023\nRake,Rake!,a;b\n'],
  ['semicolon', 'Rake;Rake!;"a;b";\n'],
])('fields that are named by numbers keep their order in %s', async (format, stdout) => {
  const files = { 'r.yaml': 'fields:\n  name: b\n  2024: { script: name + "!" }\n  2023: i' };
  expect(await inFolder(files, ['extract', 'r.yaml', '-f', format], { input: LIST })).toMatchObject({ stdout });
});
