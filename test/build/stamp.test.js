import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hashOfSources, isBuildFresh, STAMP } from '../../scripts/build-stamp.js';
import { temporaryFolder } from '../support/folder.js';

test('the tests run on a build of the present sources', () => {
  expect(isBuildFresh()).toBe(true);
});

test.each([
  ['a source is edited', (at) => fs.writeFileSync(at('src/tree/a.ts'), '2')],
  ['a source is renamed', (at) => fs.renameSync(at('src/tree/a.ts'), at('src/tree/b.ts'))],
  ['a source is deleted', (at) => fs.rmSync(at('src/tree/a.ts'))],
  ['the lock file changes', (at) => fs.writeFileSync(at('package-lock.json'), '{}')],
  ['the build did not finish', (at) => fs.rmSync(at(STAMP))],
])('a build is stale when %s', (_, change) => {
  const root = temporaryFolder({ 'src/tree/a.ts': '1', 'scripts/build.js': '', [STAMP]: '' });
  fs.writeFileSync(path.join(root, STAMP), hashOfSources(root));
  expect(isBuildFresh(root)).toBe(true);
  change((file) => path.join(root, file));
  expect(isBuildFresh(root)).toBe(false);
});
