import type { Writable } from 'node:stream';
import { codeOption, type OptionsOf, option, optionGroup } from '../base/option-groups.ts';
import type { Exporter } from './exporter.ts';
import type { Settlement } from './write-file.ts';

export const EXPORT_OPTIONS = optionGroup('Output options:', {
  /** A file, which is replaced only once the new one is complete. */
  file: option('string'),
  /** A stream, which is left open. */
  stream: codeOption<Writable>('a writable stream'),
  /** Asked when all is written, to decide whether a new `file` replaces the old one. Default: it does. */
  settle: codeOption<() => Settlement>('a function'),
  /** A format's name, or an exporter. Default: by the extension of `file`, else `defaultFormat`. */
  format: codeOption<string | Exporter>('a name or an exporter'),
  /** Default: `jsonl`. */
  defaultFormat: option('string'),
  /** More formats, such as those of plug-ins. They win over built-in ones. */
  exporters: codeOption<readonly Exporter[]>('an array'),
  /** What stands between fields. */
  delimiter: option('character', '--delimiter <character>', 'what separates the fields of csv or tsv'),
  /** Start with a byte order mark, by which Excel recognises UTF-8. */
  bom: option('boolean', '--bom', 'start with a byte order mark, so that Excel reads UTF-8'),
  /** Put `'` before text that a spreadsheet would run as a formula. Default: true. */
  formulaGuard: option('boolean', '--no-formula-guard', "do not put ' before text that a spreadsheet would run"),
  /** All field names in order, if they are known. Without them, CSV and TSV start only after the last record. */
  columns: codeOption<readonly string[]>('an array'),
  /** The field, or fields, by which `upsert` knows a record's row. */
  key: codeOption<string | readonly string[]>('a string or an array of them'),
  /** In a SQLite file, update the rows with the records' keys, add the new ones and keep the others. */
  upsert: option('boolean'),
  /** The milliseconds to wait for a SQLite file that another program has locked. Default: 20,000. */
  lockTimeout: option('duration'),
  /** Where working files go while the export runs. Default: the system's folder for temporary files. */
  temporaryFolder: option('string'),
  /** Default: `process.emitWarning`. */
  onWarning: codeOption<(message: string) => void>('a function'),
});

export interface ExportOptions extends OptionsOf<typeof EXPORT_OPTIONS> {}

export interface ExportResult {
  /** How many records were written. */
  count: number;
  format: string;
  /** The file that holds them, unless they went to a stream or were discarded. */
  file: string | undefined;
}
