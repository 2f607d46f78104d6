import type { Fields } from './plan.ts';

/** Notices fields that have had no value in any record of a run, which is how a stale selector shows. */
export class EmptyFields {
  hasAnyValue = false;
  private readonly empty: Set<string>;
  private hasRecords = false;

  constructor(columns: readonly string[] = []) {
    this.empty = new Set(columns);
  }

  /** A batch's records can be costly to read, and are left alone once every field has had a value. */
  add(batch: { records: readonly Fields[]; hasOnlyDefaults?: boolean }): void {
    if (this.hasAnyValue && this.empty.size === 0) return;
    const { records } = batch;
    this.hasAnyValue ||= !batch.hasOnlyDefaults && !isEmpty(records);
    this.hasRecords ||= records.length > 0;
    for (const name of this.empty) if (records.some((record) => !isEmpty(record[name]))) this.empty.delete(name);
  }

  get names(): string[] {
    return this.hasRecords ? [...this.empty] : [];
  }
}

export function isEmpty(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isEmpty);
  return value === null || value === undefined;
}
