// Callers in plain JavaScript may pass anything as options and records.
import { UsageError } from '../base/errors.ts';
import type { Fields } from './exporter.ts';
import type { ExportOptions } from './options.ts';

export function checkTypes(options: ExportOptions): void {
  const check = (name: keyof ExportOptions, isRight: boolean, type: string) => {
    if (options[name] !== undefined && !isRight) throw new UsageError(`${name} must be ${type}`);
  };
  for (const name of ['file', 'temporaryFolder'] as const) check(name, typeof options[name] === 'string', 'a string');
  for (const name of ['settle', 'onWarning'] as const) check(name, typeof options[name] === 'function', 'a function');
  for (const name of ['columns', 'exporters'] as const) check(name, Array.isArray(options[name]), 'an array');
  const { stream, format } = options;
  check('stream', typeof stream?.write === 'function', "one of Node's writable streams");
  check('format', typeof format === 'string' || typeof format?.write === 'function', 'a name or an exporter');
}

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
