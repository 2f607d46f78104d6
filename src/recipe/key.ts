// A recipe's `key`: the fields that say which records are the same one.
import { counted } from '../base/counted.ts';
import { isEmpty } from './empty-fields.ts';
import type { Fields } from './plan.ts';
import { quoted, type RecipeWarning } from './problems.ts';

/** The same text for records with the same key, or `undefined` if all its fields are empty. 7 and "7" are one value. */
export function keyOf(record: Fields, key: readonly string[]): string | undefined {
  const values = key.map((name) => (isEmpty(record[name]) ? null : record[name]));
  if (values.every((value) => value === null)) return undefined;
  return JSON.stringify(values.map((value) => (typeof value === 'object' ? value : String(value))));
}

export type DuplicateKind = 'first' | 'copy' | 'variant';

/** Remembers the first record of each key. */
export interface SeenKeys {
  /** Announces the keys that `see` is about to be given. */
  prefetch?(keys: string[]): void;
  /** A `variant` has the key of an earlier record, and other values. */
  see(key: string, record: Fields): DuplicateKind;
}

export interface KeyedRecord {
  record: Fields;
  /** Missing where the key does not identify the record. Such a record is always kept. */
  key: string | undefined;
  sighting: DuplicateKind;
}

export const isKept = ({ sighting }: KeyedRecord) => sighting === 'first';

export function keyWarning(message: string): RecipeWarning {
  return { kind: 'key', isFailure: false, message, field: undefined, record: undefined };
}

class KeysInMemory implements SeenKeys {
  private readonly records = new Map<string, Fields>();

  see(key: string, record: Fields): DuplicateKind {
    const first = this.records.get(key);
    if (first) return JSON.stringify(first) === JSON.stringify(record) ? 'copy' : 'variant';
    this.records.set(key, record);
    return 'first';
  }
}

/** Finds the duplicates among a run's records. Of those with one key, the first is kept. */
export class Duplicates {
  dropped = 0;
  private readonly key: readonly string[];
  private readonly seen: SeenKeys;
  private readonly keyless = { count: 0, first: '' };
  private readonly variants = { count: 0, first: '' };

  constructor(key: readonly string[], seen: SeenKeys = new KeysInMemory()) {
    this.key = key;
    this.seen = seen;
  }

  /** `page` is for the warnings. */
  classify(records: readonly Fields[], page?: string): KeyedRecord[] {
    const keys = records.map((record) => keyOf(record, this.key));
    this.seen.prefetch?.(keys.filter((key) => key !== undefined));
    return records.map((record, index) => this.classifyOne(record, keys[index], page));
  }

  /** What the user must hear: records that the key could not tell apart. Exact copies go without a word. */
  warnings(): string[] {
    const { keyless, variants } = this;
    const key = `the key "${this.key.join(', ')}"`;
    return [
      keyless.count > 0 &&
        `${key} is empty in ${counted(keyless.count, 'record')}, kept without a check for duplicates${keyless.first}`,
      variants.count > 0 &&
        `dropped ${counted(variants.count, 'record')} that had ${key} of an earlier one and other values${variants.first}`,
    ].filter((message) => message !== false);
  }

  private classifyOne(record: Fields, key: string | undefined, page: string | undefined): KeyedRecord {
    const sighting = key === undefined ? undefined : this.seen.see(key, record);
    // A part of a key may rightly be empty, such as a size. Where records then differ, it may be what was to tell them apart.
    if (!sighting || (sighting === 'variant' && this.key.some((name) => isEmpty(record[name])))) {
      if (this.keyless.count++ === 0 && page !== undefined) this.keyless.first = ` (first at ${page})`;
      return { record, key: undefined, sighting: 'first' };
    }
    if (sighting !== 'first') this.dropped++;
    if (sighting === 'variant' && this.variants.count++ === 0) {
      const values = this.key.map((name) => quoted(record[name])).join(', ');
      this.variants.first = ` (first ${values}${page === undefined ? '' : ` at ${page}`})`;
    }
    return { record, key, sighting };
  }
}
