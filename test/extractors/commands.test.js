import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';

const URL_FLAG = ['--url', 'https://example.com/'];
const PAGE = `<title>T</title><nav><a href=/a>A</a> <a href=/a>A</a></nav><main><a href=//b.test/ rel=Next>B</a>
<img src=i.png><script src=s.js></script></main>
<script type=application/ld+json>oops</script>`;
const TABLES = `<table><caption>C</caption><tr><th>table<th>2024<th>2023<tr><td>oak<td>007<td>=1+1</table>
<table><tr><td>x</table>`;

test.each([
  [['links', ...URL_FLAG, '--internal', '-u'], PAGE, 'https://example.com/a\n'],
  [
    ['links', ...URL_FLAG, '-s', 'main', '-f', 'csv'],
    PAGE,
    'source,url,href,text,rel\nstdin,https://b.test/,//b.test/,B,next\n',
  ],
  [['resources', ...URL_FLAG, '--kind', 'image,font'], PAGE, 'https://example.com/i.png\n'],
  [['text'], PAGE, 'A A\nB\n'],
  [['text', '--select', '//main'], PAGE, 'B\n'],
  [['tables', '-t', '2'], TABLES, '{"source":"stdin","table":2,"column 1":"x"}\n'],
  [['tables', '-t', '1', '-f', 'csv'], TABLES, "source,table,caption,table 2,2024,2023\nstdin,1,C,oak,007,'=1+1\n"],
  [
    ['tables', '--grid', '--bare', '-f', 'csv'],
    TABLES,
    "column 1,column 2,column 3\ntable,2024,2023\noak,007,'=1+1\nx,,\n",
  ],
])('%j', async (args, input, stdout) => {
  const stderr = stdout.includes("'=") ? expect.stringMatching(/^warning: .* 1 cell .*--no-formula-guard\n$/) : '';
  expect(await runCli(args, { input })).toEqual({ status: 0, stdout, stderr });
});

test('without an address, links stay as written, with one warning', async () => {
  const { stdout, stderr } = await runCli(['links'], { input: '<a href="/a\nb"></a><a href=c>' });
  expect(stdout).toBe('/ab\nc\n');
  expect(stderr).toMatch(/^warning: .*--url\n$/);
});

test('meta warns of a broken block and gives the rest', async () => {
  const { status, stdout, stderr } = await runCli(['meta'], { input: PAGE });
  expect([status, JSON.parse(stdout).title]).toEqual([0, 'T']);
  expect(stderr).toMatch(/^warning: stdin:3: a JSON-LD block cannot be read/);
});

test.each([
  [['tables'], 1],
  [['resources', '--kind', 'picture'], 2],
  [['text', '--select', 'count(//a)'], 2],
])('%j exits with %i', async (args, status) => {
  expect(await runCli(args, { input: PAGE })).toMatchObject({ status, stdout: '' });
});

test('a table over the limit is an error, and the next keeps its number', async () => {
  const input = '<table><td colspan=9>a</table><table><td>b</table>';
  const { status, stdout, stderr } = await runCli(['tables', '--max-span-cells', '5'], { input });
  expect([status, JSON.parse(stdout).table]).toEqual([3, 2]);
  expect(stderr).toContain('--max-span-cells');
});
