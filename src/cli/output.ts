import fs from 'node:fs';
import { optionsIn } from '../base/option-groups.ts';
import { type Destination, writeOutput } from '../export/destination.ts';
import type { Chunks, Exporter, Fields, RecordBatch } from '../export/exporter.ts';
import { type ExportOptions, type ExportResult, exportBatches } from '../export/index.ts';
import { EXPORT_OPTIONS } from '../export/options.ts';
import { partialName } from '../export/partial-name.ts';
import type { FileFlags, OutputFlags } from './options.ts';
import { judgeInputs, tally } from './pages.ts';
import { warn } from './report.ts';
import { standardOutput } from './stdout.ts';
import { reportVerdict } from './verdict-report.ts';

/** Writes text or bytes to stdout or to the file of `-o`. */
export async function printText(chunks: Chunks, flags: FileFlags): Promise<void> {
  await writeOutput(chunks, destination(flags));
}

/** Writes records as the flags ask. `options` has what the command knows, such as the `columns`. */
export function printRecords(
  batches: AsyncIterable<RecordBatch>,
  flags: OutputFlags,
  options: ExportOptions,
  hasValues?: () => boolean,
): Promise<ExportResult> {
  return exportBatches(batches, { ...exportOptions(flags), ...destination(flags, hasValues), ...options });
}

export function exportOptions(flags: OutputFlags): ExportOptions {
  return { ...optionsIn(EXPORT_OPTIONS, flags), ...destination(flags), onWarning: warn };
}

interface Lines<Row> {
  columns: string[];
  line(record: Row): string;
  /** Whether an input that failed gives an empty line, so that lines match inputs by their position. */
  keepsPlaces?: boolean;
}

/** As `printRecords`, for a command whose default format, `text`, is a plain line for each record. */
export async function printLines<Row extends Fields>(
  batches: AsyncIterable<{ source?: string; records: Row[] }>,
  flags: OutputFlags,
  { columns, line, keepsPlaces }: Lines<Row>,
): Promise<void> {
  let failed = tally.failed;
  function gaps(): string {
    const count = tally.failed - failed;
    failed = tally.failed;
    return keepsPlaces ? '\n'.repeat(count) : '';
  }
  async function* write(from: AsyncIterable<RecordBatch>): Chunks {
    for await (const { records } of from) {
      let text = gaps();
      for (const record of records) text += `${line(record as Row)}\n`;
      yield text;
    }
    yield gaps();
  }
  // The usual run need not load the exporters.
  if (!(flags.format || flags.output || flags.delimiter || flags.bom)) return printText(write(batches), flags);
  const text: Exporter = { name: 'text', write };
  await printRecords(batches, flags, { columns, exporters: [text], defaultFormat: text.name });
}

/** `hasValues` is for a command to which finding nothing is no answer. */
function destination({ output, force }: FileFlags, hasValues?: () => boolean): Destination {
  if (output === undefined || output === '-' || output === '/dev/stdout') return { stream: standardOutput() };
  return {
    file: output,
    settle() {
      if (tally.read === 0 && tally.failed > 0) {
        warn(`no input could be read, so ${output} was not written`);
        return 'discard';
      }
      const suspicions = fs.existsSync(output) ? judgeInputs(hasValues?.()) : [];
      reportVerdict(suspicions, { force }, [[output, partialName(output)]]);
      return suspicions.length > 0 && !force ? 'partial' : 'replace';
    },
  };
}
