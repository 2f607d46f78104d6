import { UsageError } from '../base/errors.ts';
import type { Chunks, Exporter } from './exporter.ts';
import { csv, semicolon, tsv } from './formats/delimited.ts';
import { json, jsonLines } from './formats/json.ts';
import { vertical } from './formats/vertical.ts';
import { xml } from './formats/xml.ts';
import type { ExportOptions } from './options.ts';

/** A binary format whose code and library are loaded when it is first written. */
function onDemand(name: string, extensions: string[], load: () => Promise<Pick<Exporter, 'write'>>): Exporter {
  return {
    name,
    extensions,
    needs: 'survey',
    binary: true,
    async *write(batches, context): Chunks {
      yield* (await load()).write(batches, context);
    },
  };
}

export const sqlite = onDemand('sqlite', ['.sqlite', '.sqlite3', '.db'], () => import('./formats/sqlite.ts'));

export const BUILT_IN_EXPORTERS: readonly Exporter[] = [
  jsonLines,
  json,
  csv,
  tsv,
  semicolon,
  vertical,
  xml,
  sqlite,
  onDemand('xlsx', ['.xlsx'], () => import('./formats/xlsx.ts')),
  onDemand('parquet', ['.parquet'], () => import('./formats/parquet.ts')),
];

export type FormatChoice = Pick<ExportOptions, 'format' | 'defaultFormat' | 'exporters' | 'file'>;

/** Extensions that promise no format. */
const PLAIN_EXTENSIONS = ['.txt', '.out'];

/** Extensions of formats that we do not write, by the nearest that we do. No program would open such a file. */
const FOREIGN_EXTENSIONS = {
  '.xlsx': /^\.(?:xls[mb]?|ods|numbers|docx?|odt|pdf)$/,
  '.sqlite': /^\.(?:sql|mdb|accdb|dbf|duckdb)$/,
  '.parquet': /^\.(?:arrow|feather|avro|orc)$/,
  '.gz': /^\.(?:zip|7z|bz2|xz|zst)$/,
};

export function chooseExporter(choice: FormatChoice, warn: (message: string) => void): Exporter {
  if (typeof choice.format === 'object') return choice.format;
  const exporters = [...(choice.exporters ?? []), ...BUILT_IN_EXPORTERS];
  const named = (name: string): Exporter => {
    const found = exporters.find((exporter) => exporter.name === name);
    if (found) return found;
    throw new UsageError(`there is no format "${name}"; use one of ${exporters.map((one) => one.name).join(', ')}`);
  };
  if (choice.format !== undefined) return named(choice.format);

  const extension = /[^/\\](\.\w+)$/.exec(choice.file?.toLowerCase().replace(/\.gz$/, '') ?? '')?.[1];
  const byExtension = exporters.find(({ extensions }) => extension && extensions?.includes(extension));
  if (byExtension) return byExtension;
  const nearest = Object.entries(FOREIGN_EXTENSIONS).find(([, pattern]) => pattern.test(extension ?? ''))?.[0];
  if (nearest) throw new UsageError(`cannot write ${extension} files; use ${nearest}, or choose with \`format\``);
  const fallback = named(choice.defaultFormat ?? jsonLines.name);
  if (extension && !PLAIN_EXTENSIONS.includes(extension)) {
    warn(`no format has the extension ${extension}, so the file holds ${fallback.name}; choose with \`format\``);
  }
  return fallback;
}
