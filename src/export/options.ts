import type { Destination } from './destination.ts';
import type { FormatOptions } from './exporter.ts';
import type { FormatChoice } from './formats.ts';

export interface ExportOptions extends Destination, FormatChoice, FormatOptions {
  /** All field names in order, if they are known. Without them, CSV and TSV start only after the last record. */
  columns?: readonly string[];
  /** The field, or fields, by which `upsert` knows a record's row. */
  key?: string | readonly string[];
  /** In a SQLite file, update the rows with the records' keys, add the new ones and keep the others. */
  upsert?: boolean;
  /** The milliseconds to wait for a SQLite file that another program has locked. Default: 20,000. */
  lockTimeout?: number;
  /** Where working files go while the export runs. Default: the system's folder for temporary files. */
  temporaryFolder?: string;
  /** Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export interface ExportResult {
  /** How many records were written. */
  count: number;
  format: string;
  /** The file that holds them, unless they went to a stream or were discarded. */
  file: string | undefined;
}
