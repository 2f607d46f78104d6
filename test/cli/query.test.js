import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const input = '<meta name=author content=Ann><ul><li><a href=/a>One<br>two</a><li>Three &amp;\n four</ul>';

test.each([
  [['li'], 'One two\nThree & four\n'],
  [['a::attr(href)'], '/a\n'],
  [['meta'], 'Ann\n'],
  [['//li[2]'], 'Three & four\n'],
  [['count(//li)'], '2\n'],
  [['(1 div 10000000)'], '0.0000001\n'],
  [['boolean(//table)'], 'false\n'],
  [['string(//a/@href)'], '/a\n'],
  [['a', '--take', 'lines'], 'One\ntwo\n'],
  [['a', '--take', 'raw'], 'Onetwo\n'],
  [['a', '--take', 'html'], '<a href="/a">One<br>two</a>\n'],
  [['a', '--take', 'inner'], 'One<br>two\n'],
  [['count(//li)', '--format', 'jsonl'], '{"source":"stdin","value":2}\n'],
  [['a', '--format', 'csv', '--delimiter', '\\t'], 'source\tvalue\nstdin\tOne two\n'],
])('query %j', async (args, stdout) => {
  expect(await runCli(['query', ...args], { input })).toEqual({ status: 0, stdout, stderr: '' });
});

test('no match in any page exits with 1, and a match in one with 0', async () => {
  const cwd = temporaryFolder({ 'a.html': '<p>a', 'b.html': '<h1>b' });
  expect(await runCli(['query', 'table', '.'], { cwd })).toEqual({ status: 1, stdout: '', stderr: '' });
  expect(await runCli(['query', 'p', '-H', 'a.html', 'b.html'], { cwd })).toMatchObject({
    status: 0,
    stdout: 'a.html\ta\n',
  });
});

test('a wrong selector is shown with a caret, before any input is read', async () => {
  const { status, stderr } = await runCli(['query', 'a:frist-child', 'gone.html']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^error: line 1, column \d+: .*\n {2}a:frist-child\n +\^\nhint: .*first-child.*\n$/);
});

test('--encoding overrides what the page declares', async () => {
  const page = Buffer.from('<meta charset=utf-8><p>\xe4\xe0', 'latin1');
  expect((await runCli(['query', 'p', '--encoding', 'windows-1251'], { input: page })).stdout).toBe('да\n');
});

test('a page with too many nodes is refused by name', async () => {
  const page = `<div>${Array.from({ length: 200 }, (_, id) => `<b id=${id}>`).join('')}</div>${'<div>x</div>'.repeat(200)}`;
  const { status, stderr } = await runCli(['query', 'p', '--max-nodes', '0'], { input: page });
  expect({ status, stderr }).toEqual({ status: 3, stderr: expect.stringMatching(/^error: stdin: .*--max-nodes/) });
});

test.each([
  ['many', ['p'], '<p>a'.repeat(1_000_000), 2_000_000],
  ['nested', ['div', '--take', 'raw'], `${'<div>'.repeat(500)}${'é'.repeat(200_000)}`, 500 * 400_001],
])(
  '%s matches are written as they are taken, in little memory',
  async (_, args, page, bytes) => {
    const cwd = temporaryFolder({ 'page.html': page });
    const nodeArgs = ['--max-old-space-size=64'];
    const { status } = await runCli(['query', ...args, 'page.html', '-o', 'out.txt'], { cwd, nodeArgs });
    expect([status, fs.statSync(path.join(cwd, 'out.txt')).size]).toEqual([0, bytes]);
  },
  60_000,
);
