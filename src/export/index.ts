import { UsageError } from '../base/errors.ts';
import { batchSize } from './batch-size.ts';
import type { Fields, RecordBatch } from './exporter.ts';
import type { ExportOptions, ExportResult } from './options.ts';

export type { ColumnSurvey, ColumnType, ExportContext, Exporter, FormatOptions, RecordBatch } from './exporter.ts';
export type { ExportOptions, ExportResult } from './options.ts';
export type { Settlement } from './write-file.ts';

const GROUP_SIZE = 64;

/** Writes records to a file or a stream, taking them no faster than they can be written. */
export async function exportRecords(
  records: Iterable<object> | AsyncIterable<object>,
  options: ExportOptions,
): Promise<ExportResult> {
  checkIterable('records', records);
  return exportBatches(Symbol.asyncIterator in records ? oneByOne(records) : grouped(records), options);
}

/** As `exportRecords`, for records that come page by page. The vertical format needs this to name each page. */
export async function exportBatches(
  batches: Iterable<RecordBatch> | AsyncIterable<RecordBatch>,
  options: ExportOptions,
): Promise<ExportResult> {
  checkIterable('batches', batches);
  return (await import('./run-export.ts')).runExport(batches, options);
}

function checkIterable(name: string, items: unknown): void {
  if (typeof items === 'object' && items !== null && (Symbol.iterator in items || Symbol.asyncIterator in items))
    return;
  const hint = items instanceof Promise ? '; await the promise first' : '';
  throw new UsageError(`the ${name} must be an array, or another iterable or async iterable${hint}`);
}

/** The next record may be long in coming, so none waits for it. */
async function* oneByOne(records: AsyncIterable<object>): AsyncGenerator<RecordBatch> {
  for await (const record of records) yield { records: [record as Fields] };
}

function* grouped(records: Iterable<object>): Generator<RecordBatch> {
  let group: Fields[] = [];
  let size = 0;
  for (const record of records) {
    if (group.length === 0) size = batchSize(record as Fields, GROUP_SIZE);
    if (group.push(record as Fields) < size) continue;
    yield { records: group };
    group = [];
  }
  yield { records: group };
}
