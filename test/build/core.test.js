import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import vm from 'node:vm';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import * as library from '../../dist/index.js';
import { BUILDS, bundleForBrowser, ROOT } from '../support/builds.js';
import { chromiumTest } from '../support/chromium.js';
import { sharedFiles, sharedTest } from '../support/shared.js';
import { EXPECTED, smoke } from './smoke.js';

const MOST_GZIPPED_BYTES = 100_000;
const SMOKE = `
  import * as core from 'tagsift/core';
  import { smoke } from './test/build/smoke.js';
  export const result = JSON.stringify(smoke(core));`;
const [[, node], [, web]] = BUILDS;

test('parse bundles for a browser to at most 100 KB gzipped, with nothing that it does not use', async () => {
  const { code, files } = await bundleForBrowser("export { parse } from 'tagsift/core';");
  expect(gzipSync(code).length).toBeLessThanOrEqual(MOST_GZIPPED_BYTES);
  expect(files.filter((file) => /^dist\/web\/(?:recipe|rewrite|extractors)|multi-byte/.test(file))).toEqual([]);
});

test('the whole core names no built-in of Node, and makes no code from text', async () => {
  const { code, files } = await bundleForBrowser("export * from 'tagsift/core';", { format: 'esm' });
  expect(files.filter((file) => !file.startsWith('dist/web/'))).toEqual([]);
  expect(code.match(/["'`]node:\w+|\bnew Function\(/g)).toBeNull();
});

test('the library has all of the core, and shares its classes', () => {
  expect(Object.keys(web).sort()).toEqual(Object.keys(node).sort());
  expect(Object.keys(node).filter((name) => Reflect.get(library, name) !== node[name])).toEqual([]);
});

test.each(BUILDS)('each part of the core works as built %s', (_, core) => {
  // Node's TextDecoder, which the build for the web then uses, reads this much of Shift_JIS rightly.
  expect(smoke(core)).toEqual(EXPECTED);
});

test('the core works with only the standard globals, and no eval', async () => {
  const globals = { TextDecoder, TextEncoder, URL };
  const context = vm.createContext(globals, { codeGeneration: { strings: false, wasm: false } });
  vm.runInContext((await bundleForBrowser(SMOKE)).code, context);
  expect(JSON.parse(context.bundle.result)).toEqual(EXPECTED);
});

test('the core works in a Node that forbids eval', () => {
  const flags = ['--disallow-code-generation-from-strings', '--input-type=module'];
  const output = execFileSync(process.execPath, flags, { input: `${SMOKE} console.log(result);`, cwd: ROOT });
  expect(JSON.parse(output)).toEqual(EXPECTED);
});

chromiumTest('the core works in a browser', async (tab) => {
  await tab.addScriptTag({ content: (await bundleForBrowser(SMOKE)).code });
  expect(JSON.parse(await tab.evaluate('bundle.result'))).toEqual(EXPECTED);
});

sharedTest('both builds give the same for real pages', () => {
  const results = ({ clean, links, metadata, parse, rewrite }, page) => {
    const document = parse(page, { url: 'https://shop.example/' });
    const edited = rewrite(page, (editor) => editor.setAttribute('a', 'title', 'é庭'));
    const values = [document.outerHTML, document.text, links(document), metadata(document), clean(page)];
    return JSON.stringify([...values, typeof edited === 'string' ? edited : Buffer.from(edited).toString('latin1')]);
  };
  for (const file of sharedFiles('pages', '.html').filter((_, index) => index % 20 === 0)) {
    const bytes = fs.readFileSync(file);
    for (const page of [bytes, bytes.toString()]) expect(results(web, page) === results(node, page), file).toBe(true);
  }
});
