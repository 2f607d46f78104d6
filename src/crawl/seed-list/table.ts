// Seeds in a table, as a spreadsheet or `tagsift seeds -o urls.csv` saves them.

import { pipeline } from 'node:stream';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';

/** A seed as it is written, and the line on which it ends. */
export interface WrittenSeed {
  written: string;
  line: number;
}

const TABLE_FILE = /\.(?:csv|tsv|tab)$/i;
const DELIMITERS = ['\t', ';', ',', '|'];
/** For a table of one column, whose URLs may hold any of the above. */
const NO_DELIMITER = '\0';
const URL_NAME = /^(?:urls?|links?|href|loc|address|website|seeds?)$/i;
const URL_START = /^https?:\/\//i;
const HAS_URL_CELL = /(?:^|[\t;,|])[\s"]*https?:\/\//i;
/** A URL that lacks its scheme must not pass for a heading. */
export const BARE_HOST = /^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/;
/** A first cell such as "#1001" or "#N/A" is data. */
const COMMENT = /^#(?!\d|[A-Z/0]+[!?]?[\t;,|])/;
const ROWS_PER_BATCH = 1000;

/** The delimiter, if a list is a table. A URL may hold a comma, so it takes a file's name, a header or a tab to say so. */
export function delimiterOf(file: string, start: string): string | undefined {
  // Only what stands between quoted cells can part them.
  const lines = start
    .replace(/"[^"]*"/g, (cell) => cell.replace(/[\t;,|\r\n]/g, ' '))
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !COMMENT.test(line.trim()))
    .map((line) => line.replace(/\s#.*/, ''));
  const first = lines.findIndex((line) => HAS_URL_CELL.test(line));
  const heads = lines.slice(0, Math.max(first, 0));
  const header = heads.findLast((line) => line.split(/[\t;,|"]/).some((cell) => URL_NAME.test(cell.trim())));
  if (header === undefined && !TABLE_FILE.test(file))
    return first === 0 && lines[0].trim().includes('\t') ? '\t' : undefined;
  const samples = header === undefined ? lines.slice(Math.max(first - 1, 0)) : [header];
  const uses = (delimiter: string) => samples.filter((line) => line.includes(delimiter)).length;
  const likeliest = DELIMITERS.reduce((best, next) => (uses(next) > uses(best) ? next : best));
  return uses(likeliest) > 0 ? likeliest : NO_DELIMITER;
}

/** The cells of the column that has the URLs. Titles and headers above it, and empty cells, are passed over. */
export async function* tableSeeds(
  file: string,
  text: Iterable<string> | AsyncIterable<string>,
  delimiter: string,
): AsyncGenerator<WrittenSeed[]> {
  const { parse, CsvError } = await import('csv-parse');
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    raw: true,
  });
  const column = new UrlColumn(file);
  let seeds: WrittenSeed[] = [];
  let line = 0;
  try {
    // A failure anywhere in the pipeline surfaces where its end is read.
    for await (const { record, raw } of pipeline(text, parser, () => {}) as AsyncIterable<Row>) {
      const height = raw.replace(/(?:\r\n?|\n)$/, '').split(/\r\n?|\n/).length;
      line += height;
      if (COMMENT.test(raw)) {
        if (height === 1) continue;
        throw new UsageError(`${file}:${line - height + 1}: this comment opens a quote that takes in the next lines`);
      }
      const written = column.cellOf(
        record.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1')),
        line,
      );
      if (!written || seeds.push({ written, line }) < ROWS_PER_BATCH) continue;
      yield seeds;
      seeds = [];
    }
  } catch (cause) {
    throw cause instanceof CsvError
      ? new UsageError(`${file} is not a whole table: ${cause.message}`, { cause })
      : cause;
  }
  column.end();
  yield seeds;
}

type Row = { record: string[]; raw: string };

/** Finds the column by the first row that has a URL. */
class UrlColumn {
  private readonly file: string;
  private readonly above: { cells: string[]; line: number }[] = [];
  private found: { index: number; width: number; header: string[] | undefined } | undefined;

  constructor(file: string) {
    this.file = file;
  }

  cellOf(cells: string[], line: number): string | undefined {
    if (!cells.some(Boolean)) return undefined;
    this.found ??= this.locate(cells, line);
    if (!this.found) return undefined;
    const { index, width, header } = this.found;
    // Such a row was cut at a comma within its URL, or the first one was.
    if (header ? cells.slice(width).some(Boolean) : cells.length !== width) {
      throw this.mistake(
        line,
        `this row has ${counted(cells.length, 'cell')} and the first has ${width}; put a URL that holds the delimiter in quotes`,
      );
    }
    // Files that were joined have several headers.
    return cells[index] === header?.[index] ? undefined : cells[index];
  }

  end(): void {
    if (!this.found && this.above.length > 1)
      throw this.mistake(1, 'no column has URLs that start with http:// or https://');
  }

  private locate(cells: string[], line: number): UrlColumn['found'] {
    const withUrls = cells.flatMap((cell, index) => (URL_START.test(cell) ? index : []));
    const header = this.above.findLast((row) => row.cells.some((name) => URL_NAME.test(name)))?.cells;
    const named = header?.flatMap((name, index) => (URL_NAME.test(name) ? index : [])) ?? [];
    if (withUrls.length === 0) {
      if (this.above.push({ cells, line }) > ROWS_PER_BATCH) this.end();
      return undefined;
    }
    const asUrl = named.filter((index) => /^url/i.test(header?.[index] ?? ''));
    const fitting = [asUrl, named.filter((index) => withUrls.includes(index)), withUrls].find(
      ({ length }) => length === 1,
    );
    if (!fitting) throw this.mistake(line, 'several columns have URLs; give the one with the seeds the header "url"');
    const [index] = fitting;
    const lost = this.above.find((row) => BARE_HOST.test(row.cells[index] ?? ''));
    if (lost) throw this.mistake(lost.line, `"${lost.cells[index]}" lacks http:// or https://`);
    const names = header ?? this.above.at(-1)?.cells;
    return names && names.length > index && (header || names.length > 1)
      ? { index, width: names.length, header: names }
      : { index, width: cells.length, header: undefined };
  }

  private mistake(line: number, message: string): UsageError {
    return new UsageError(`${this.file}:${line}: ${message}`);
  }
}
