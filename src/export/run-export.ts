import { UsageError } from '../base/errors.ts';
import { checkOptions } from '../base/option-groups.ts';
import { batchSize } from './batch-size.ts';
import { writeOutput } from './destination.ts';
import type { Chunks, ColumnSurvey, Exporter, Fields, RecordBatch } from './exporter.ts';
import { jsonLines } from './formats/json.ts';
import { chooseExporter, sqlite } from './formats.ts';
import type { ExportOptions, ExportResult } from './options.ts';
import { EXPORT_OPTIONS } from './options.ts';
import { ScratchFolder } from './scratch.ts';
import { spool } from './spool.ts';
import { isTerminal } from './write-stream.ts';

const BATCH_RECORDS = 256;

type Batches = Iterable<RecordBatch> | AsyncIterable<RecordBatch>;

export async function runExport(batches: Batches, options: ExportOptions = {}): Promise<ExportResult> {
  checkOptions(options, EXPORT_OPTIONS);
  const { delimiter, bom, formulaGuard, onWarning: warn = (message) => process.emitWarning(message) } = options;
  const exporter = chooseExporter(options, warn);
  checkFit(exporter, options);
  let columns = options.columns ?? [];
  const inPlace =
    exporter === sqlite
      ? (await import('./formats/sqlite-update.ts')).tableUpdate(options, () => columns, warn)
      : undefined;
  const scratch = new ScratchFolder(options.temporaryFolder);
  // Bytes would reach a terminal unescaped.
  const takesSerialized = exporter === jsonLines && !(options.stream && isTerminal(options.stream));
  let count = 0;
  let latest: readonly Fields[] = [];

  async function* counted(): AsyncGenerator<RecordBatch> {
    for await (const batch of batches) {
      const serialized = takesSerialized && batch?.serialized;
      if (serialized) {
        count += serialized.count;
        yield { records: [], serialized };
        continue;
      }
      const { source, columns, records } = batch ?? {};
      checkRecords(records, count);
      count += records.length;
      latest = records;
      for (let start = 0, size = 1; start < records.length; start += size) {
        if (records.length > 1) size = batchSize(records[start], BATCH_RECORDS);
        yield { source, columns, records: records.slice(start, start + size) };
      }
    }
  }

  async function* content(): Chunks {
    let survey: ColumnSurvey[] = [];
    let ready: AsyncIterable<RecordBatch> = counted();
    if (exporter.needs === 'columns' && columns.length > 0) {
      ready = withOnly(columns, ready);
    } else if (exporter.needs) {
      ({ survey, batches: ready } = await spool(ready, columns, scratch.path));
      columns = survey.map(({ name }) => name);
    }
    const scratchFolder = () => scratch.path;
    yield* exporter.write(ready, { columns, survey, delimiter, bom, formulaGuard, warn, scratchFolder });
  }

  try {
    const file = await writeOutput(content(), options, inPlace);
    return { count, format: exporter.name, file };
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) refuseUnwritable(latest, count - latest.length);
    throw error;
  } finally {
    scratch.remove();
  }
}

function checkFit(exporter: Exporter, options: ExportOptions): void {
  const { name, binary, options: honoured = [] } = exporter;
  if (options.upsert && (exporter !== sqlite || options.file === undefined)) {
    throw new UsageError('`upsert` needs a SQLite file to write to, such as out.db');
  }
  for (const option of ['delimiter', 'bom'] as const) {
    if (options[option] && !honoured.includes(option)) {
      throw new UsageError(`\`${option}\` does not apply to the ${name} format`);
    }
  }
  if (binary && options.stream && isTerminal(options.stream)) {
    throw new UsageError(`${name} is not text, so it is not shown on a terminal; name a file with \`file\``);
  }
}

/** Once a header is out, a field that it lacks can only be refused. */
async function* withOnly(columns: readonly string[], batches: AsyncIterable<RecordBatch>): AsyncGenerator<RecordBatch> {
  const known = new Set(columns);
  for await (const batch of batches) {
    for (const record of batch.records) {
      for (const name of Object.keys(record)) {
        if (known.has(name)) continue;
        throw new UsageError(
          `a record has the field "${name}", which is not in \`columns\`; add it or leave \`columns\` out`,
        );
      }
    }
    yield batch;
  }
}

/** `earlier` counts the records before these. A string would otherwise be written as a column for each character. */
function checkRecords(records: readonly Fields[], earlier: number): void {
  if (!Array.isArray(records)) throw new UsageError('each batch must be an object with an array of records');
  const index = records.findIndex((record) => typeof record !== 'object' || record === null);
  if (index >= 0) throw new UsageError(`record ${earlier + index + 1} is not an object`);
}

/** Values are checked only after a failure, so that sound ones cost nothing. */
function refuseUnwritable(records: readonly Fields[], earlier: number): void {
  for (const [index, record] of records.entries()) {
    const name = `record ${earlier + index + 1}`;
    for (const [field, value] of Object.entries(record)) {
      try {
        JSON.stringify(value);
      } catch (cause) {
        const reason =
          cause instanceof RangeError ? 'is too large or too deeply nested' : 'is not one that JSON can hold';
        throw new UsageError(`${name}, field "${field}": the value ${reason}`, { cause });
      }
    }
  }
}
