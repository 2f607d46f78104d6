import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.js';

const PROGRAM = `import { type Node, parse } from 'tagsift';
const response = new Response('');
const doc = parse(await response.arrayBuffer(), { contentType: response.headers.get('content-type') });
export const links: Node[] = doc.css('a');
// @ts-expect-error
doc.tree;
`;

test('the published types check in a project with no settings for them, and hide what is internal', () => {
  const paths = { tagsift: [path.resolve(import.meta.dirname, '../../dist/index.d.ts')] };
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', paths };
  const folder = temporaryFolder({ 'use.mts': PROGRAM, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsc = createRequire(import.meta.url).resolve('typescript/lib/tsc.js');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', folder], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}, 120_000);
