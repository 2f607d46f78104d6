import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.js';

const root = path.resolve(import.meta.dirname, '../..');
const PROGRAM = `import { compile } from 'tagsift';
declare module 'tagsift' {
  interface ValueTypes { stars: 1 | 2 }
  interface RuleDefinition { split?: string }
}
const [record] = compile({ each: 'li', fields: {
  name: 'h3',
  price: { css: 'b', as: 'number', required: true },
  tags: { css: 'i', split: '/', all: true },
  offers: { css: 'a', all: true, fields: { rating: { xpath: '.', as: 'stars' } } },
} }).extract('');
type Wanted = { name: string | null; price: number | null; tags: string[]; offers: { rating: 1 | 2 | null }[] };
export const wanted: Wanted = record;
export const back: typeof record = wanted;
// @ts-expect-error
record.absent;
`;

test('the type of a record is inferred from a recipe object', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    paths: { tagsift: [path.join(root, 'dist/index.d.ts')] },
  };
  const folder = temporaryFolder({ 'use.mts': PROGRAM, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsc = createRequire(import.meta.url).resolve('typescript/lib/tsc.js');
  const { status, stdout } = spawnSync(process.execPath, [tsc, '-p', folder], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
}, 60_000);
