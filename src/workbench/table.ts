import type { Fields } from '../export/exporter.ts';
import { asText, fieldOf } from '../export/values.ts';
import { isBlank } from '../recipe/field-readers.ts';
import type { Cell, Row, Table } from './protocol.ts';

/** A cell shows no more than this. Its whole value comes with its origin. */
const LONGEST_CELL = 160;

/** Turns records into rows, and counts how full each column is. */
export class TableBuilder {
  readonly columns: string[];
  private readonly known: Set<string>;
  private readonly filled: number[] = [];
  private rows: Row[] = [];

  constructor(columns: readonly string[] = []) {
    this.columns = [...columns];
    this.known = new Set(columns);
  }

  add(page: Row['page'], index: number, record: Fields, whyEmpty: (column: string) => string): void {
    for (const name in record) {
      if (this.known.has(name)) continue;
      this.known.add(name);
      this.columns.push(name);
    }
    const cells = this.columns.map((name, column): Cell => {
      const value = fieldOf(record, name);
      if (isBlank(value) || (Array.isArray(value) && value.length === 0)) return { why: whyEmpty(name) };
      this.filled[column] = (this.filled[column] ?? 0) + 1;
      const text = asText(value);
      return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
    });
    this.rows.push({ page, index, cells });
  }

  /** The table, with the rows added since the last call. */
  take(): Table {
    const { columns, rows } = this;
    this.rows = [];
    return { columns, rows, filled: columns.map((_, column) => this.filled[column] ?? 0) };
  }
}
