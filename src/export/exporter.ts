import type { ExportOptions } from './options.ts';
/** A record's fields. Values are what JSON can hold. */
export type Fields = Readonly<Record<string, unknown>>;

/** Records that belong together: usually those of one page. */
export interface RecordBatch {
  /** The page's URL, or its path where it has none. */
  source?: string;
  /** The order of the records' fields, for names like `2024` that an object would move to the front. */
  columns?: readonly string[];
  records: readonly Fields[];
  /** The same records as JSON Lines, where another thread has made those. `records` may then be costly to read. @internal */
  serialized?: { text: string | Uint8Array; count: number };
}

/** What all the values of a column have in common. `json` has arrays or objects; other mixtures are `text`. */
export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'json';

export interface ColumnSurvey {
  name: string;
  type: ColumnType;
  /** The length of the longest value as text, in UTF-16 code units. */
  longest: number;
}

/** Settings that only some formats have. */
export interface FormatOptions extends Pick<ExportOptions, 'delimiter' | 'bom' | 'formulaGuard'> {}

export interface ExportContext extends FormatOptions {
  /** The field names in order. Complete for an exporter that `needs` something; else those that the caller gave. */
  columns: readonly string[];
  /** Each column's type and size, for an exporter that needs the `survey`; else empty. */
  survey: readonly ColumnSurvey[];
  warn(message: string): void;
  /** A private folder for working files, which is removed when the export ends. */
  scratchFolder(): string;
}

export type Chunks = AsyncIterable<string | Uint8Array>;

/** An output format. The built-in ones and those of plug-ins are alike. */
export interface Exporter {
  /** What `--format` calls it. */
  name: string;
  /** The file extensions that choose it, in lower case with the dot. */
  extensions?: readonly string[];
  /** What must be known before the first record. To find out, records are spooled to disk. */
  needs?: 'columns' | 'survey';
  /** The settings that it honours. A `delimiter` or `bom` that it would ignore is refused. */
  options?: readonly (keyof FormatOptions)[];
  /** Not text, so never written to a terminal. */
  binary?: boolean;
  /** Turns records into the file's content. An async generator is only resumed as the destination takes its chunks. */
  write(batches: AsyncIterable<RecordBatch>, context: ExportContext): Chunks;
}
