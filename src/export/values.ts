import type { ColumnType, Fields } from './exporter.ts';

/** A field's value, or `null`. A missing field called `constructor` is missing too. */
export function fieldOf(record: Fields, name: string): unknown {
  return Object.hasOwn(record, name) ? (record[name] ?? null) : null;
}

/** A value for a format that has only text. Arrays and objects become JSON, and `null` becomes nothing. */
export function asText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return value.toJSON() ?? '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Date);
}

/** A value for a format whose columns have types. */
export function typedValue(value: unknown, type: ColumnType): string | number | boolean | null {
  if (value === null) return null;
  if (type === 'json') return JSON.stringify(value);
  return type === 'text' ? asText(value) : (value as number | boolean);
}
