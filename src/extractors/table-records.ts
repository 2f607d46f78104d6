import type { Table } from './tables.ts';

type Grid = Pick<Table, 'rows' | 'headerRows'>;

/**
 * A name for each column, none of them twice and none of them `taken`. Several header rows give `Price / Net`,
 * a column without a header `column 3`, and a repeat `Price 2`.
 */
export function tableColumns({ rows, headerRows }: Grid, taken: readonly string[] = []): string[] {
  const header = rows.slice(0, headerRows);
  // A title across the whole table tells no column from another.
  const telling = header.filter((row) => row.some((value) => value !== row[0]));
  const names = (rows[0] ?? []).map((_, x) => {
    const parts = (telling.length > 0 ? telling : header).map((row) => row[x]).filter((part) => part !== '');
    return [...new Set(parts)].join(' / ') || `column ${x + 1}`;
  });
  const inUse = new Set([...taken, ...names]);
  const counts = new Map(taken.map((name) => [name, 1]));
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && inUse.has(`${name} ${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name} ${count}`;
  });
}

/** The rows below the header, keyed by `columns`. A header row that a long table repeats is left out. */
export function tableRecords(table: Grid, columns = tableColumns(table)): Record<string, string>[] {
  const { rows, headerRows } = table;
  // Values are on one line, so a line break joins them without doubt.
  const header = new Set(rows.slice(0, headerRows).map((row) => row.join('\n')));
  return rows
    .slice(headerRows)
    .filter((row) => row.length === 1 || !header.has(row.join('\n')))
    .map((row) => Object.fromEntries(columns.map((name, x) => [name, row[x]])));
}
