import path from 'node:path';
import { Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { exportBatches, exportRecords } from '../../dist/index.js';
import { temporaryFolder } from '../support/folder.js';

const wide = (columns) => Object.fromEntries(Array.from({ length: columns }, (_, index) => [`c${index}`, index]));

test.each([
  ['out.xlsx', 16_384],
  ['out.sqlite', 2000],
])('%s takes %i columns and no more', async (name, columns) => {
  const file = path.join(temporaryFolder(), name);
  expect((await exportRecords([wide(columns)], { file })).count).toBe(1);
  await expect(exportRecords([wide(columns + 1)], { file })).rejects.toThrow(`${columns} columns`);
});

test.each([
  ['wide', wide(16_384)],
  ['long', { text: 'x'.repeat(2_000_000) }],
])('%s records are taken one at a time', async (_, record) => {
  let taken = 0;
  function* records() {
    while (taken++ < 3) yield record;
  }
  const seen = [];
  async function* write(batches) {
    for await (const batch of batches) yield String(seen.push([batch.records.length, taken]));
  }
  const options = {
    format: { name: 'count', write },
    stream: new Writable({ write: (_chunk, _encoding, done) => done() }),
  };
  await exportRecords(records(), options);
  expect(seen.splice(0)).toEqual([
    [1, 1],
    [1, 2],
    [1, 3],
  ]);
  await exportBatches([{ records: [record, record] }], options);
  expect(seen.map(([length]) => length)).toEqual([1, 1]);
});
