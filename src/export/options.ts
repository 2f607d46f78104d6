import type { Destination } from './destination.ts';
import type { FormatOptions } from './exporter.ts';
import type { FormatChoice } from './formats.ts';

export interface ExportOptions extends Destination, FormatChoice, FormatOptions {
  /** All field names in order, if they are known. Without them, CSV and TSV start only after the last record. */
  columns?: readonly string[];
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
