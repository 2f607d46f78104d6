import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const DIST = path.dirname(CLI);
const RUNTIME = `${process.version}-${process.arch}`;

/** A copy of the built package, with no bytecode yet and no other package in reach. */
function installed(files = {}) {
  const cwd = temporaryFolder({ 'package.json': '{ "type": "module" }', 'a.html': '<p>caf&eacute;', ...files });
  fs.cpSync(DIST, path.join(cwd, 'dist'), { recursive: true, filter: (file) => file !== path.join(DIST, 'lib/cache') });
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { node, query: () => node('dist/cli.cjs', 'query', 'p', 'a.html'), cache: path.join(cwd, 'dist/lib/cache') };
}

test('a query and the help need no other package', () => {
  const { query, node } = installed();
  expect(query()).toBe('café\n');
  expect(node('dist/cli.cjs', '--help')).toContain('crawl');
});

test('imports and exports between the built files are plain constants', () => {
  const files = fs.readdirSync(path.join(DIST, 'lib')).filter((name) => name.endsWith('.cjs'));
  const code = files.map((name) => fs.readFileSync(path.join(DIST, 'lib', name), 'utf8')).join('\n');
  expect(code.match(/\brequire_engine\.\w+\(|^Object\.defineProperty\(exports, "\w+"/m)).toBeNull();
});

test('--version loads no command', () => {
  expect(installed().node('dist/cli.cjs', '--version')).toMatch(/^\d+\.\d+/);
});

test('importing the library loads the engine, and a feature comes with its first call', () => {
  const { node } = installed({
    'use.js': `
      import fs from 'node:fs';
      import { createRequire } from 'node:module';
      import { compile, parse, truncate } from './dist/index.js';
      const { cache } = createRequire(import.meta.url);
      const has = (name) => Object.keys(cache).some((file) => fs.readFileSync(file, 'utf8').includes(\`#region src/\${name}\`));
      const report = () => console.log(['html/parse', 'recipe/compile', 'rewrite/', 'upkeep/repair'].filter(has).join());
      parse('<p>a').css('p');
      report();
      truncate('<p>a', { chars: 1 });
      report();
      compile('fields: { a: p }');
      report();`,
  });
  expect(node('use.js')).toBe('html/parse\nhtml/parse,rewrite/\nhtml/parse,recipe/compile,rewrite/\n');
});

test('the built library exports what the source does', async () => {
  const names = async (file) => Object.keys(await import(file)).sort();
  expect(await names('../../dist/index.js')).toEqual(await names('../../src/index.ts'));
});

test('bytecode is kept by the first run, used by the next, and replaced if it is damaged', () => {
  const { query, cache } = installed();
  query();
  const file = path.join(cache, RUNTIME, 'cli');
  const { ino, size } = fs.statSync(file);
  expect(query()).toBe('café\n');
  expect(fs.statSync(file).ino).toBe(ino);
  fs.truncateSync(file, size >> 1);
  expect(query()).toBe('café\n');
  expect(fs.statSync(file).size).toBeGreaterThan(size >> 1);
});

test('bytecode is not used for other code of the same length, as after a copy over an older install', () => {
  const { query, cache } = installed();
  const file = path.join(cache, '../cli.cjs');
  const code = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, `console.log('old');${code}`);
  query();
  fs.writeFileSync(file, `console.log('new');${code}`);
  expect(query()).toBe('new\ncafé\n');
});

test('the command runs where bytecode cannot be read', () => {
  const { query, cache } = installed();
  fs.mkdirSync(path.join(cache, RUNTIME, 'cli'), { recursive: true });
  expect(query()).toBe('café\n');
});

test('no optional peer is named where a bundler would look for it', () => {
  const files = fs.readdirSync(path.join(DIST, 'lib')).filter((name) => name.endsWith('.cjs'));
  const code = files.map((name) => fs.readFileSync(path.join(DIST, 'lib', name), 'utf8')).join('');
  expect(code.match(/(?:import|require)\(["'](?:playwright-core|ioredis|bullmq)/g)).toBeNull();
});

test('the command runs where bytecode cannot be kept', () => {
  const { query, cache } = installed();
  fs.writeFileSync(cache, 'not a folder');
  expect(query()).toBe('café\n');
});

test("a plug-in that imports the library meets the command's own classes", () => {
  const { node } = installed({
    'recipe.yaml': 'fields: { a: { own: x } }',
    'plugin.js': `
      import { Document } from './dist/index.js';
      export default { parsers: [{ name: 'own', compile: () => ({ find: (_, page) => [{ value: String(page.document instanceof Document) }] }) }] };`,
  });
  expect(node('dist/cli.cjs', 'extract', 'recipe.yaml', 'a.html', '--plugin', 'plugin.js')).toBe('{"a":"true"}\n');
});

test('the tables of multi-byte encodings, which are kept apart, are found', async () => {
  const input = Buffer.from('<meta charset=shift_jis><p>\x93\xfa\x96\x7b', 'latin1');
  expect((await runCli(['query', 'p'], { input })).stdout).toBe('日本\n');
});

test('inlined packages keep their licences', () => {
  const licences = fs.readFileSync(path.join(DIST, 'lib/BUNDLED-LICENCES.txt'), 'utf8');
  const code = fs
    .readdirSync(path.join(DIST, 'lib'))
    .filter((name) => name.endsWith('.cjs'))
    .map((name) => fs.readFileSync(path.join(DIST, 'lib', name), 'utf8'));
  const inlined = new Set(code.join('\n').match(/(?<=^\/\/#region node_modules\/)(@[^/]+\/)?[^/]+/gm));
  expect(inlined).toContain('commander');
  for (const name of inlined) expect(licences).toContain(`${name}\n\n`);
});
