import { UsageError } from '../base/errors.ts';
import type { Fields } from './exporter.ts';

/** `earlier` counts the records before these. A string would otherwise be written as a column for each character. */
export function checkRecords(records: readonly Fields[], earlier: number): void {
  if (!Array.isArray(records)) throw new UsageError('each batch must be an object with an array of records');
  const index = records.findIndex((record) => typeof record !== 'object' || record === null);
  if (index >= 0) throw new UsageError(`record ${earlier + index + 1} is not an object`);
}

/** Values are checked only after a failure, so that sound ones cost nothing. */
export function refuseUnwritable(records: readonly Fields[], earlier: number): void {
  for (const [index, record] of records.entries()) {
    const name = `record ${earlier + index + 1}`;
    for (const [field, value] of Object.entries(record)) {
      try {
        JSON.stringify(value);
      } catch (cause) {
        const reason =
          cause instanceof RangeError ? 'is too large or too deeply nested' : 'is not one that JSON can hold';
        throw new UsageError(`${name}, field "${field}": the value ${reason}`, { cause });
      }
    }
  }
}
