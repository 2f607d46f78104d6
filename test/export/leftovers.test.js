import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exportRecords } from '../../src/export/index.ts';
import { temporaryFolder } from '../support/folder.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url);

/** A process that has spooled one record, and finishes when its input ends. */
async function startExport(options) {
  const program = `import { exportRecords } from '${LIBRARY}';
    async function* records() { yield { a: 1 }; console.log('started'); for await (const _ of process.stdin); }
    await exportRecords(records(), ${JSON.stringify(options)});`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', program]);
  onTestFinished(() => child.kill());
  await once(child.stdout, 'data');
  return child;
}

test('a later export removes the files of a killed one, and not those of a live one', async () => {
  const [folder, spools] = [temporaryFolder(), temporaryFolder()];
  const to = (name) => ({ file: path.join(folder, name), temporaryFolder: spools });
  const listing = () => [folder, spools].map((one) => fs.readdirSync(one).length);
  const [killed, live] = await Promise.all([startExport(to('killed.csv')), startExport(to('live.csv'))]);
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  expect(listing()).toEqual([2, 2]);
  await exportRecords([{ a: 2 }], to('later.csv'));
  expect(listing()).toEqual([2, 1]);
  live.stdin.end();
  expect(await once(live, 'exit')).toEqual([0, null]);
  expect([fs.readdirSync(folder), fs.readdirSync(spools)]).toEqual([['later.csv', 'live.csv'], []]);
});

test("another machine's draft goes only after a day untouched, and the user's files never", async () => {
  const [fresh, stale, mine] = ['.tagsift-00000000-999999-a.tmp', '.tagsift-00000000-1-b.tmp', 'tagsift-notes.tmp'];
  const folder = temporaryFolder({ [fresh]: '', [stale]: '', [mine]: '' });
  const twoDaysAgo = new Date(Date.now() - 48 * 3_600_000);
  for (const name of [stale, mine]) fs.utimesSync(path.join(folder, name), twoDaysAgo, twoDaysAgo);
  await exportRecords([], { file: path.join(folder, 'out.jsonl') });
  expect(fs.readdirSync(folder)).toEqual([fresh, 'out.jsonl', mine]);
});
