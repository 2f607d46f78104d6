import path from 'node:path';
import { expect, test } from 'vitest';
import { exportRecords } from '../../dist/index.js';
import { temporaryFolder } from '../support/folder.js';

const DEEP = JSON.parse('['.repeat(200_000) + ']'.repeat(200_000));

test.each([
  ['csv', null, 'record 2 is not an object'],
  ['csv', 'text', 'record 2 is not an object'],
  ['jsonl', { a: 1n }, 'record 2, field "a": the value is not one that JSON can hold'],
  ['xml', { a: DEEP }, 'record 2, field "a": the value is too large or too deeply nested'],
  ['sqlite', { a: DEEP }, 'record 2, field "a": the value is too large or too deeply nested'],
])('%s names a record that cannot be written', async (format, record, message) => {
  const file = path.join(temporaryFolder({}), 'out');
  await expect(exportRecords([{ a: 1 }, record], { file, format })).rejects.toThrow(message);
});
