import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonMistakeIn } from '../../src/base/json-mistake.ts';
import { compile, InputError, parse, UsageError } from '../../src/index.ts';
import { runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { drip, serve } from '../support/server.js';

test.each([
  ['<a/>', { contentType: 'application/atom+xml; charset=utf-8' }, 'xml'],
  ['1', { contentType: 'application/vnd.api+json' }, 'json'],
  ['<rss/>', { contentType: 'text/html', url: 'https://a.example/b.xml' }, 'html'],
  ['<a/>', { contentType: 'text/plain', url: 'https://a.example/b.XML?c=d.json' }, 'xml'],
  ['<a/>', { url: 'https://a.xml' }, 'html'],
  ['<a/>', { contentType: 'application/xhtml+xml' }, 'html'],
  ['<?xml version="1.0"?><!DOCTYPE html><html/>', { contentType: 'text/xml' }, 'html'],
  ['<html/>', { contentType: 'text/html', type: 'xml' }, 'xml'],
  ['\ufeff<?xml version="1.0"?><table/>', {}, 'xml'],
  ['<!-- a --><rss/>', {}, 'xml'],
  ['<?xml encoding="UTF-8"><div>', {}, 'html'],
  [' {"a": "<p>"}', {}, 'json'],
  ['[1, 2]', {}, 'json'],
  [")]}',\n[]", {}, 'json'],
  ['[1] A <b>note', {}, 'html'],
  ['[...]', {}, 'html'],
  ['[1.2.3]', {}, 'html'],
  ['{{ name }}', {}, 'html'],
])('%j with %j is %s', (text, options, type) => {
  expect([parse(text, options).pageType, parse(Buffer.from(text), options).pageType]).toEqual([type, type]);
});

test('an unknown type is refused', () => {
  expect(() => parse('', { type: 'yaml' })).toThrow(UsageError);
});

const ITEMS =
  '{"items": [{"id": 12345678901234567890, "name": "Fern &amp; é", "price": "4.50", "tags": ["a", "b"]}, {"id": 2}]}';
const RECIPE = {
  each: '$.items[*]',
  fields: { id: '$.id', name: '$.name', price: { path: '$.price', as: 'number' }, tag: '$.tags[1]' },
};

test('a recipe reads JSON', () => {
  for (const page of [ITEMS, Buffer.from(ITEMS), parse(ITEMS)]) {
    expect(compile(RECIPE).extract(page)).toEqual([
      { id: '12345678901234567890', name: 'Fern &amp; é', price: 4.5, tag: 'b' },
      { id: 2, name: null, price: null, tag: null },
    ]);
  }
  expect(compile({ each: '$[*]', fields: { word: '$' } }).extract('["a", "{"]')).toEqual([
    { word: 'a' },
    { word: '{' },
  ]);
  expect([parse('[1]').json, parse('<p>').json]).toEqual([[1], undefined]);
});

test.each([
  ['{"a": 1,\n "b": nope}', 'line 2, column 7: unexpected "nope}"'],
  ['{"a": [1, 2', 'line 1, column 12: it ends too early'],
  ['{"a": 1}<br>', 'column 9: unexpected "<br>"'],
  [`${'['.repeat(600)}1${']'.repeat(600)}`, 'nested more than 512'],
])('broken JSON fails its page, case %#', (text, message) => {
  expect(() => parse(text, { type: 'json' })).toThrow(InputError);
  expect(() => compile(RECIPE).extract(text, { type: 'json' })).toThrow(message);
});

test('a mistake in JSON is found where it is', () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const text = JSON.stringify([value], null, 1);
    expect(jsonMistakeIn(`${text.slice(0, -1)}, ?]`)).toBe(text.length + 1);
  });
  fc.assert(property, { seed: 1 });
});

test('commands read XML and JSON by extension, by content or as told', async () => {
  const folder = temporaryFolder();
  const put = (name, text) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const shop = '<shop><link>a</link></shop>';
  const recipe = put('links.yaml', 'fields: { link: link }');
  expect((await runCli(['query', 'link', put('a.xml', shop), '--url', 'https://a.example/'])).stdout).toBe('a\n');
  expect((await runCli(['extract', recipe, put('b.html', shop), '--input-type', 'xml'])).stdout).toBe('{"link":"a"}\n');
  expect((await runCli(['query', '$.items[0].tags', put('c', ITEMS)])).stdout).toBe('["a","b"]\n');
  expect(await runCli(['query', 'p', put('d.json', '1')])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('JSONPath'),
  });
  expect(await runCli(['extract', recipe, put('e.xml', '<shop>'), put('f.xml', shop)])).toMatchObject({
    status: 3,
    stdout: '{"link":"a"}\n',
    stderr: expect.stringContaining('broken XML at line 1, column 7'),
  });
});

test('the download of a feed does not stop at its title', async () => {
  const headers = { 'content-type': 'application/rss+xml' };
  const site = await serve({ '/': drip(['<rss><title>Log</title><item>a</item>', '</rss>'], { headers }) });
  expect(await runCli(['title', site.url('/')])).toMatchObject({ status: 0, stdout: 'Log\n' });
});
