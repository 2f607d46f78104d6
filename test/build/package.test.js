import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';
import { serve } from '../support/server.js';

const DIST = path.dirname(CLI);
const MANIFEST = fs.readFileSync(path.join(DIST, '../package.json'));

/** A copy of the built package, with no other package in reach. */
function installed(files = {}) {
  const cwd = temporaryFolder({ 'package.json': MANIFEST, 'a.html': '<p>caf&eacute;', ...files });
  fs.cpSync(DIST, path.join(cwd, 'dist'), { recursive: true });
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { cwd, node, query: () => node('dist/cli.js', 'query', 'p', 'a.html') };
}

test('a query and the help need no other package', () => {
  const { query, node } = installed();
  expect(query()).toBe('café\n');
  expect(node('dist/cli.js', '--help')).toContain('crawl');
});

test("an editor shows each option's comment, and no internal option", { timeout: 60_000 }, () => {
  const file = path.join(DIST, 'index.d.ts');
  const program = ts.createProgram([file], { types: [], module: ts.ModuleKind.NodeNext });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const type = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === 'CrawlOptions'));
  const comments = Object.fromEntries(
    type.getProperties().map((one) => [one.name, ts.displayPartsToString(one.getDocumentationComment(checker))]),
  );
  expect(comments).toMatchObject({
    maxDepth: 'Links from a seed.',
    insecure: 'Accepts any TLS certificate.',
    maxNodes: expect.stringContaining('How many nodes'),
  });
  for (const name of ['loginUrls', 'isNamedHost', 'waitsForHosts']) expect(comments).not.toHaveProperty(name);
});

test('a crawl loads none of the code that learns, rewrites or finds the main content', async () => {
  const { cwd } = installed({ 'recipe.yaml': 'fields: { title: h1 }' });
  fs.symlinkSync(path.join(DIST, '../node_modules'), path.join(cwd, 'node_modules'));
  const unneeded = fs.readdirSync(path.join(cwd, 'dist/lib')).filter((name) => /^(upkeep|rewrite|content)-/.test(name));
  expect(unneeded.length).toBeGreaterThanOrEqual(3);
  for (const name of unneeded) fs.rmSync(path.join(cwd, 'dist/lib', name));
  const site = await serve({ '/': '<h1>Home</h1>' });
  const { stdout } = await promisify(execFile)(process.execPath, ['dist/cli.js', 'crawl', 'recipe.yaml', site.url()], {
    cwd,
  });
  expect(stdout).toBe('{"title":"Home"}\n');
});

test('--version loads no command', () => {
  expect(installed().node('dist/cli.js', '--version')).toMatch(/^\d+\.\d+/);
});

test('importing the library loads no other package', () => {
  const { node } = installed({
    'use.js': `
      import { compile, truncate } from './dist/index.js';
      console.log(compile('fields: { a: p }').extract(truncate('<p>abc', { chars: 9 }))[0].a);`,
  });
  expect(node('use.js')).toBe('abc\n');
});

test.each(['cjs', 'esm'])('a program that extracts can be bundled for Node as %s', (format) => {
  // The second page declares no encoding. Both need a package that loads on first use.
  const contents = String.raw`
    import { compile } from 'tagsift';
    const pages = ['<meta charset=shift_jis><p>\x92\xeb', '<p>\xdd\xf2\xee \xed\xe0\xf8 \xed\xee\xe2\xfb\xe9 \xf1\xe0\xe4 \xe8 \xe4\xee\xec'].map((page) => Buffer.from(page, 'latin1'));
    console.log(...pages.map((page) => compile('fields: { a: p }').extract(page)[0].a.split(' ')[0]));`;
  const cwd = temporaryFolder();
  const outfile = path.join(cwd, format === 'cjs' ? 'bundle.cjs' : 'bundle.mjs');
  buildSync({
    stdin: { contents, resolveDir: DIST },
    bundle: true,
    platform: 'node',
    format,
    outfile,
    logLevel: 'error',
  });
  expect(execFileSync(process.execPath, [outfile], { cwd, encoding: 'utf8' })).toBe('庭 Это\n');
});

test('the built library exports what the source does', async () => {
  const names = async (file) => Object.keys(await import(file)).sort();
  expect(await names('../../dist/index.js')).toEqual(await names('../../src/index.ts'));
});

test("the engine's file exports none of the helpers that the parser calls for each token", () => {
  const file = fs.readdirSync(path.join(DIST, 'lib')).find((name) => name.startsWith('engine-'));
  const code = fs.readFileSync(path.join(DIST, 'lib', file), 'utf8');
  const exported = /^export \{(.*)\}/m.exec(code)[1].match(/[\w$]+(?= as )/g);
  const hot = ['markZeros', 'markOpenOrNul', 'firstMarkedOfTwo', 'bodyRuleOf', 'writeRow', 'chainElement'];
  for (const name of hot) expect(code).toContain(`const ${name} =`);
  expect(exported).toContain('parse');
  expect(exported.filter((name) => hot.includes(name))).toEqual([]);
});

test('no optional peer is named where a bundler would look for it', () => {
  const files = fs.readdirSync(path.join(DIST, 'lib')).filter((name) => name.endsWith('.js'));
  const code = files.map((name) => fs.readFileSync(path.join(DIST, 'lib', name), 'utf8')).join('');
  expect(code.match(/(?:import|require)\(["'](?:playwright-core|ioredis|bullmq)/g)).toBeNull();
});

test("a plug-in that imports the library meets the command's own classes", () => {
  const { node } = installed({
    'recipe.yaml': 'fields: { a: { own: x } }',
    'plugin.js': `
      import { Document } from './dist/index.js';
      export default { parsers: [{ name: 'own', compile: () => ({ find: (_, page) => [{ value: String(page.document instanceof Document) }] }) }] };`,
  });
  expect(node('dist/cli.js', 'extract', 'recipe.yaml', 'a.html', '--plugin', 'plugin.js')).toBe('{"a":"true"}\n');
});

test('the tables of multi-byte encodings, which are kept apart, are found', async () => {
  const input = Buffer.from('<meta charset=shift_jis><p>\x93\xfa\x96\x7b', 'latin1');
  expect((await runCli(['query', 'p'], { input })).stdout).toBe('日本\n');
});

test('inlined packages keep their licences', () => {
  const licences = fs.readFileSync(path.join(DIST, 'BUNDLED-LICENCES.txt'), 'utf8');
  const code = fs
    .readdirSync(path.join(DIST, 'lib'))
    .filter((name) => name.endsWith('.js'))
    .map((name) => fs.readFileSync(path.join(DIST, 'lib', name), 'utf8'));
  const inlined = new Set(code.join('\n').match(/(?<=^\/\/#region node_modules\/)(@[^/]+\/)?[^/]+/gm));
  expect(inlined).toContain('commander');
  for (const name of inlined) expect(licences).toContain(`${name}\n\n`);
});
