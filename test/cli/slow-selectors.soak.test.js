import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { compile, RunawayError } from '../../dist/index.js';
import { runCli, startCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const table = (rows) => `<table>${Array.from({ length: rows }, (_, row) => `<tr><td>${row}`).join('')}</table>`;
const PAGE = table(30_000);
const SLOW = '//td[. > preceding::td]';
const FILES = { 'page.html': PAGE, 'r.yaml': `fields: { n: 'count(${SLOW})' }`, 'out.txt': 'old' };
const COMMANDS = [
  ['query', `count(${SLOW})`],
  ['text', '--select', SLOW],
  ['clean', '--remove', SLOW],
  ['rewrite', '--remove', SLOW],
];

test.each([
  `count(${SLOW})`,
  '//td[preceding::td[position() mod 2 = 3]]',
  '//td[translate(string(/), "1", .) = "x"]',
  '//td[count(following::td/..) < 0]',
  '//td[(//td)[position() < 0] | (//td | .)[position() * 2 < 0]]',
  '//tr[sum(../tr/td | td) < 0]',
])('the time limit stops %s, and the recipe reads on', (xpath) => {
  const recipe = compile({ fields: { n: { xpath, all: true } } });
  const runaway = () => recipe.extract(PAGE, { timeLimit: 50 });
  expect(runaway).toThrow(RunawayError);
  expect(runaway).toThrow(/field "n": it was stopped after 50 ms/);
  expect(recipe.extract(table(3))).toHaveLength(1);
});

test.each([...COMMANDS, ['extract', 'r.yaml']])('--time-limit stops %s', async (...args) => {
  const { status, stderr } = await runCli([...args, 'page.html', '--time-limit', '50'], {
    cwd: temporaryFolder(FILES),
  });
  expect(stderr).toMatch(/stopped after 50 ms.*--time-limit/);
  expect(status).toBe(3);
});

// The first delay falls in the first try at the page, and the second after it.
test.each([
  ...COMMANDS.map((args) => ['SIGINT', 1500, args]),
  ['SIGTERM', 1500, ['extract', 'r.yaml', '--time-limit', '600000']],
  ['SIGTERM', 1500, ['seeds', '--select', SLOW]],
  ['SIGTERM', 200, COMMANDS[0]],
  ['SIGTERM', 1500, COMMANDS[0]],
])('%s after %i ms stops %j, and leaves the old file alone', async (signal, delay, args) => {
  const cwd = temporaryFolder(FILES);
  const before = fs.readdirSync(cwd);
  const child = startCli([...args, 'page.html', '-o', 'out.txt'], { cwd });
  child.stderr.resume();
  await vi.waitUntil(() => fs.readdirSync(cwd).length > before.length, { timeout: 20_000 });
  await sleep(delay);
  child.kill(signal);
  expect(await once(child, 'close')).toEqual([null, signal]);
  expect([fs.readdirSync(cwd), fs.readFileSync(`${cwd}/out.txt`, 'utf8')]).toEqual([before, 'old']);
});

test('a slow selector that is left alone gives its result', async () => {
  const cwd = temporaryFolder({ 'a.html': table(2500), 'b.html': table(3) });
  const { status } = await runCli(['query', `count(${SLOW})`, 'a.html', 'b.html', '-o', 'out.txt'], { cwd });
  expect([status, fs.readFileSync(`${cwd}/out.txt`, 'utf8')]).toEqual([0, '2499\n2\n']);
  expect(fs.readdirSync(cwd)).toEqual(['a.html', 'b.html', 'out.txt']);
});

test.each([
  ['crawl', 'r.yaml', '--time-limit', '600000'],
  ['seeds', '--select', SLOW],
])('SIGTERM stops %s on a fetched page', async (...args) => {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const child = startCli([...args, url, '--no-robots'], { cwd: temporaryFolder(FILES) });
  child.stderr.resume();
  await once(server, 'request');
  await sleep(1500);
  child.kill('SIGTERM');
  expect(await once(child, 'close')).toEqual([null, 'SIGTERM']);
});
