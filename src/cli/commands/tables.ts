import type { Command } from 'commander';
import { LimitError } from '../../base/errors.ts';
import { tableColumns, tableRecords } from '../../extractors/table-records.ts';
import { DEFAULT_MAX_SPAN_CELLS, type Table, tables } from '../../extractors/tables.ts';
import { addExtractorOptions, type ExtractorFlags, extractFromPages } from '../extracting.ts';
import { examples } from '../help.ts';
import { printRecords } from '../output.ts';
import { reportError } from '../report.ts';
import { addTimeLimitOption } from '../time-limit.ts';
import { wholeNumber } from '../values.ts';

interface TableFlags extends ExtractorFlags {
  table?: number;
  grid?: boolean;
  bare?: boolean;
  includeHidden?: boolean;
  maxSpanCells?: number;
}

export function define(command: Command): void {
  command
    .summary('turn the tables of pages into records')
    .description('Write a record for each row, keyed by the header of its table. Exits with 1 if there is none.')
    .option('-t, --table <number>', "only this one of a page's tables, counting from 1", wholeNumber)
    .option('--grid', 'write header rows as rows too, and number the columns')
    .option('--bare', 'leave out the fields source, table and caption')
    .option('--include-hidden', 'keep hidden rows and cells')
    .option(
      '--max-span-cells <count>',
      `cells that spans may add to a page (default: ${DEFAULT_MAX_SPAN_CELLS})`,
      wholeNumber,
    )
    .addHelpText(
      'after',
      examples(
        'tables page.html',
        'tables page.html --table 2 --bare -o prices.csv',
        "tables pages/ -s '#results' -o all.xlsx",
      ),
    )
    .action(printTables);
  addExtractorOptions(addTimeLimitOption(command), 'jsonl');
}

async function printTables(inputs: string[], flags: TableFlags): Promise<void> {
  const { includeHidden, maxSpanCells } = flags;
  const batches = extractFromPages(inputs, flags, (nodes, source) => {
    const found = tables(nodes, {
      includeHidden,
      maxSpanCells,
      onProblem: ({ message, line }) => reportError(new LimitError(message), `${source}:${line}`),
    });
    const batches = found.flatMap((table, index) =>
      (flags.table ?? index + 1) === index + 1 ? batchOf(table, source, index + 1, flags) : [],
    );
    return { columns: batches.flatMap(({ columns }) => columns), records: batches.flatMap(({ records }) => records) };
  });
  await printRecords(batches, flags, {});
}

function batchOf({ caption, rows, headerRows }: Table, source: string, table: number, { grid, bare }: TableFlags) {
  const origin = bare ? {} : { source, table, ...(caption && { caption }) };
  const body = { rows, headerRows: grid ? 0 : headerRows };
  const columns = tableColumns(body, bare ? [] : ['source', 'table', 'caption']);
  return {
    columns: [...Object.keys(origin), ...columns],
    // Spreading a record takes time by the square of its width.
    records: tableRecords(body, columns).map((record) => Object.fromEntries([origin, record].flatMap(Object.entries))),
  };
}
