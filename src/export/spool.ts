import fs from 'node:fs';
import path from 'node:path';
import type { ColumnSurvey, ColumnType, RecordBatch } from './exporter.ts';
import { asText, isNested } from './values.ts';
import { writeAndClose } from './write-stream.ts';

interface Spool {
  survey: ColumnSurvey[];
  batches: AsyncIterable<RecordBatch>;
}

type Seen = Map<string, { type?: ColumnType; longest: number }>;

/** Sets all records aside in `folder`, to learn their columns: the `known` ones, then the rest as they come. */
export async function spool(
  batches: AsyncIterable<RecordBatch>,
  known: readonly string[],
  folder: string,
): Promise<Spool> {
  const file = path.join(folder, 'spool.jsonl');
  const seen: Seen = new Map(known.map((name) => [name, { longest: 0 }]));
  await writeAndClose(surveyedLines(batches, seen), fs.createWriteStream(file), file);
  const survey = [...seen].map(([name, { type = 'text', longest }]) => ({ name, type, longest }));
  return { survey, batches: readBack(file) };
}

async function* surveyedLines(batches: AsyncIterable<RecordBatch>, seen: Seen): AsyncGenerator<string> {
  for await (const batch of batches) {
    for (const name of batch.columns ?? []) note(seen, name, null);
    for (const record of batch.records) {
      for (const name of Object.keys(record)) note(seen, name, record[name]);
    }
    yield `${JSON.stringify(batch)}\n`;
  }
}

function note(seen: Seen, name: string, value: unknown): void {
  let column = seen.get(name);
  if (!column) {
    column = { longest: 0 };
    seen.set(name, column);
  }
  if (value === null || value === undefined) return;
  column.type = commonType(column.type, typeOf(value));
  column.longest = Math.max(column.longest, asText(value).length);
}

function typeOf(value: unknown): ColumnType {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'number';
  if (typeof value === 'boolean') return 'boolean';
  return isNested(value) ? 'json' : 'text';
}

function commonType(before: ColumnType | undefined, next: ColumnType): ColumnType {
  if (before === undefined || before === next) return next;
  const both = [before, next];
  if (both.includes('json')) return 'json';
  return both.includes('integer') && both.includes('number') ? 'number' : 'text';
}

/** Not `readline`, which reads far ahead of a slow consumer. */
async function* readBack(file: string): AsyncGenerator<RecordBatch> {
  let unfinished = '';
  for await (const chunk of fs.createReadStream(file, 'utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line);
  }
}
