import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/folder.js';

const DIST = path.dirname(CLI);

test('a query, and importing the library, load no package', () => {
  const cwd = temporaryFolder({ 'package.json': '{ "type": "module" }', 'a.html': '<p>caf&eacute;' });
  fs.cpSync(DIST, path.join(cwd, 'dist'), { recursive: true });
  const node = (...args) => execFileSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect(node('dist/cli.js', 'query', 'p', 'a.html')).toBe('café\n');
  expect(node('dist/index.js')).toBe('');
});

test('the tables of multi-byte encodings, which are kept apart, are found', async () => {
  const input = Buffer.from('<meta charset=shift_jis><p>\x93\xfa\x96\x7b', 'latin1');
  expect((await runCli(['query', 'p'], { input })).stdout).toBe('日本\n');
});

test('inlined packages keep their licences', () => {
  const licences = fs.readFileSync(path.join(DIST, 'BUNDLED-LICENCES.txt'), 'utf8');
  const code = fs
    .readdirSync(DIST)
    .filter((name) => name.endsWith('.js'))
    .map((name) => fs.readFileSync(path.join(DIST, name), 'utf8'));
  const inlined = new Set(code.join('\n').match(/(?<=^\/\/#region node_modules\/)(@[^/]+\/)?[^/]+/gm));
  expect(inlined).toContain('commander');
  for (const name of inlined) expect(licences).toContain(`${name}\n\n`);
});
