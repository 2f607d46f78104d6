import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.js';

const ROOT = path.resolve(import.meta.dirname, '../..');
const program = (entry, use) => `import { type Node, parse, rewrite } from '${entry}';
const response = new Response('');
const doc = parse(await response.arrayBuffer(), { contentType: response.headers.get('content-type') });
export const links: Node[] = doc.css('a');
// @ts-expect-error
doc.tree;
const edited = rewrite(new Uint8Array(), (page) => page.remove('a'));
${use}`;

function check(source) {
  const paths = { tagsift: [`${ROOT}/dist/index.d.ts`], 'tagsift/core': [`${ROOT}/dist/core.d.ts`] };
  const compilerOptions = { strict: true, exactOptionalPropertyTypes: true, noEmit: true, module: 'nodenext', paths };
  const folder = temporaryFolder({ 'use.mts': source, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsc = createRequire(import.meta.url).resolve('typescript/lib/tsc.js');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', folder], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}

test('the published types check in a strict project with no settings for them, and hide what is internal', () => {
  check(program('tagsift', "export const text: string = edited.toString('latin1');"));
}, 120_000);

test("the core's types need none of Node's", () => {
  check(program('tagsift/core', 'new Response(edited);\n// @ts-expect-error\nBuffer;'));
}, 120_000);
