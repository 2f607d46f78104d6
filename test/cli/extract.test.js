import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readCsv, readSqlite } from '../export/read-back.js';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { sharedFiles, sharedPath, sharedTest } from '../support/shared.js';

const RECIPE = `each: li
fields:
  name: { css: b, required: true }
  link: { css: 'a::attr(href)', as: url }
`;
const site = (files) =>
  temporaryFolder({
    'recipe.yaml': RECIPE,
    'pages/1.html': '<li><b>=One</b><a href=one></a><li><b>-5</b>',
    'pages/2.html': '<li><b>Two</b><a href=two></a>',
    ...files,
  });
const ADDRESS = ['--url', 'https://shop.example/list/'];

test('the bundled example gives its plants', async () => {
  const cwd = path.resolve(import.meta.dirname, '../..');
  const { status, stdout, stderr } = await runCli(['extract', 'examples/plants.yaml', 'examples/plants.html'], { cwd });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.trimEnd().split('\n').map(JSON.parse)).toEqual([
    {
      name: 'Hart’s-tongue fern',
      price: '£7.50',
      tags: ['evergreen', 'damp soil'],
      link: 'https://nursery.example/plants/harts-tongue.html',
    },
    {
      name: 'Lungwort ‘Blue Ensign’',
      price: '£6.25',
      tags: ['spring flowers'],
      link: 'https://nursery.example/plants/lungwort.html',
    },
    { name: 'Snowdrop, 25 bulbs', price: null, tags: [], link: 'https://nursery.example/bulbs/snowdrop.html' },
  ]);
});

test("the output file's extension picks the format", async () => {
  const cwd = site();
  for (const name of ['out.csv', 'out.db']) {
    const result = await runCli(['extract', 'recipe.yaml', 'pages', ...ADDRESS, '-o', name], { cwd });
    const stderr = name === 'out.csv' ? expect.stringMatching(/^warning: .* 1 cell .*\n$/) : '';
    expect(result).toEqual({ status: 0, stdout: '', stderr });
  }
  expect(readCsv(path.join(cwd, 'out.csv'))).toEqual([
    ['name', 'link'],
    ["'=One", 'https://shop.example/list/one'],
    ['-5', ''],
    ['Two', 'https://shop.example/list/two'],
  ]);
  expect((await readSqlite(path.join(cwd, 'out.db'))).values[0]).toEqual(['=One', 'https://shop.example/list/one']);
});

test('the vertical format names a page by its address, or else its path', async () => {
  const cwd = site();
  const args = ['extract', 'recipe.yaml', 'pages/2.html', '--format', 'vertical'];
  expect((await runCli(args, { cwd })).stdout).toBe('pages/2.html\tname\tTwo\npages/2.html\tlink\ttwo\n');
  expect((await runCli([...args, ...ADDRESS], { cwd })).stdout).toMatch(/^https:\/\/shop\.example\/list\/\tname\t/);
});

test('pages with no address are warned of once in a run', async () => {
  const { status, stderr } = await runCli(['extract', 'recipe.yaml', 'pages'], { cwd: site() });
  expect(stderr).toMatch(/^warning: pages\/1\.html: .*--url.*\n$/);
  expect(status).toBe(0);
});

test('a record that lacks a required field is written, with a warning and status 1', async () => {
  const { status, stdout, stderr } = await runCli(['extract', 'recipe.yaml'], { cwd: site(), input: '<li>x' });
  expect({ status, stdout }).toEqual({ status: 1, stdout: '{"name":null,"link":null}\n' });
  expect(stderr).toMatch(/^warning: stdin: .*"name"/);
});

test('an unreadable input outranks a missing field', async () => {
  expect((await runCli(['extract', 'recipe.yaml', 'gone', '-'], { cwd: site(), input: '<li>x' })).status).toBe(3);
});

test('no records give a header, a warning and status 1', async () => {
  expect(await runCli(['extract', 'recipe.yaml', '-f', 'csv'], { cwd: site(), input: '<p>' })).toEqual({
    status: 1,
    stdout: 'name,link\n',
    stderr: 'warning: the recipe found no records\n',
  });
});

test('a wrong or missing recipe exits with 2 and leaves the output file alone', async () => {
  const cwd = site({ 'bad.yaml': 'each: li\nfeilds:\n  name: b\n', 'out.csv': 'old' });
  const bad = await runCli(['extract', 'bad.yaml', 'pages', '-o', 'out.csv'], { cwd });
  expect(bad.stderr).toMatch(/^error: bad\.yaml:2:1: .*\n {2}feilds:\n {2}\^\nhint: .*fields.*\n$/);
  const gone = await runCli(['extract', 'gone.yaml', 'pages', '-o', 'out.csv'], { cwd });
  expect(gone.stderr).toBe('error: cannot read the recipe gone.yaml: no such file or directory\n');
  expect([bad.status, gone.status]).toEqual([2, 2]);
  expect(fs.readFileSync(path.join(cwd, 'out.csv'), 'utf8')).toBe('old');
});

test('--explain tells on stderr where values came from, and leaves the records as they are', async () => {
  const { stdout, stderr } = await runCli(['extract', 'recipe.yaml', '--explain'], {
    cwd: site(),
    input: '\n<li><b>One</b>',
  });
  expect(stdout).toBe('{"name":"One","link":null}\n');
  expect(stderr.split('\n')).toEqual([
    'stdin: record 1',
    '  name = "One"  (css: b at line 2, column 5, read "One")',
    expect.stringMatching(/^ {2}link = null {2}\(.+\)$/),
    expect.stringMatching(/^warning: field "link" was empty on every page/),
    '',
  ]);
});

sharedTest('a folder of real pages gives one row for each', async () => {
  const cwd = temporaryFolder({ 'recipe.yaml': 'fields:\n  title: title\n  headings: { css: h2, all: true }\n' });
  const result = await runCli(['extract', 'recipe.yaml', sharedPath('pages'), '-o', 'out.csv'], { cwd });
  expect(result).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(readCsv(path.join(cwd, 'out.csv'), { columns: true })).toHaveLength(sharedFiles('pages', '.html').length);
});

test.each(['data', './data/', 'data/**/*.json'])("the run's own files in %s are no pages", async (input) => {
  const cwd = temporaryFolder({
    'data/recipe.json': JSON.stringify({ fields: { name: '$.name' } }),
    'data/out.partial.json': '[]',
    'data/fern.json': '{ "name": "Fern" }',
    'data/old/recipe.json': '{ "name": "Soup" }',
    'data/june.snapshots/moss.json': '{ "name": "Moss" }',
  });
  const run = (command, ...flags) => runCli([command, 'data/recipe.json', input, ...flags], { cwd });
  expect(await run('extract', '-o', 'data/out.json')).toMatchObject({ status: 0 });
  const read = JSON.parse(fs.readFileSync(path.join(cwd, 'data/out.json'), 'utf8'));
  expect(read).toEqual([{ name: 'Fern' }, { name: 'Moss' }, { name: 'Soup' }]);
  for (const name of ['out.json', 'out.partial.json']) fs.rmSync(path.join(cwd, 'data', name), { force: true });
  expect(await run('snapshot')).toMatchObject({ status: 0 });
  const { status, stdout } = await run('watch');
  expect([status, stdout.match(/^\w+/gm)]).toEqual([0, ['unchanged', 'unchanged', 'unchanged']]);
});
