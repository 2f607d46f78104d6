import type { Fields } from '../export/exporter.ts';
import { asText, fieldOf } from '../export/values.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import type { Cell, Row, Table } from './protocol.ts';

/** A cell shows no more than this. Its whole value comes with its origin. */
const LONGEST_CELL = 160;

export const hasValue = (value: unknown) => !isEmpty(value);

/** Turns records into rows, and counts how full each column is. */
export class TableBuilder {
  readonly columns: string[];
  private readonly known: Set<string>;
  private readonly filled: number[] = [];
  private readonly unread: number[] = [];
  private readonly rows: Row[] = [];

  constructor(columns: readonly string[] = []) {
    this.columns = [...columns];
    this.known = new Set(columns);
  }

  /** How many cells are not empty. */
  get values(): number {
    return this.filled.reduce((sum, count) => sum + count, 0);
  }

  get rowCount(): number {
    return this.rows.length;
  }

  add(page: Row['page'], index: number, record: Fields, whyEmpty: (column: string) => Exclude<Cell, string>): void {
    for (const name in record) {
      if (this.known.has(name)) continue;
      this.known.add(name);
      this.columns.push(name);
    }
    const cells = this.columns.map((name, column): Cell => {
      const value = fieldOf(record, name);
      if (!hasValue(value)) {
        const empty = whyEmpty(name);
        if (empty.isUnread) this.unread[column] = (this.unread[column] ?? 0) + 1;
        return empty;
      }
      this.filled[column] = (this.filled[column] ?? 0) + 1;
      const text = asText(value);
      return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
    });
    this.rows.push({ page, index, cells });
  }

  table(firstRow = 0): Table {
    const { columns } = this;
    const counts = (known: number[]) => columns.map((_, column) => known[column] ?? 0);
    return { columns, rows: this.rows.slice(firstRow), filled: counts(this.filled), unread: counts(this.unread) };
  }
}
