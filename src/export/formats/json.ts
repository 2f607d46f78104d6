import type { Exporter, Fields } from '../exporter.ts';

export function jsonLinesOf(records: readonly Fields[]): string {
  let text = '';
  for (const record of records) text += `${JSON.stringify(record)}\n`;
  return text;
}

export const jsonLines: Exporter = {
  name: 'jsonl',
  extensions: ['.jsonl', '.ndjson'],
  async *write(batches) {
    for await (const { serialized, records } of batches) yield serialized?.text ?? jsonLinesOf(records);
  },
};

/** One array, with a record on each line. */
export const json: Exporter = {
  name: 'json',
  extensions: ['.json'],
  async *write(batches) {
    let started = false;
    for await (const { records } of batches) {
      let text = '';
      for (const record of records) {
        text += `${started ? ',' : '['}\n  ${JSON.stringify(record)}`;
        started = true;
      }
      yield text;
    }
    yield started ? '\n]\n' : '[]\n';
  },
};
