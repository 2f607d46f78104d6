import { isDeepStrictEqual } from 'node:util';
import { addToGroup } from '../../base/groups.ts';
import { Duplicates, isKept, type KeyedRecord } from '../../recipe/key.ts';
import type { Fields } from '../../recipe/plan.ts';

export interface FieldChange {
  field: string;
  before: unknown;
  after: unknown;
}

/** `index` is the record's place on the new page, or on the old one if it was removed. */
export type RecordChange =
  | { change: 'added' | 'removed' | 'moved'; index: number; record: Fields }
  | { change: 'changed'; index: number; record: Fields; fields: FieldChange[] };

/** Records are paired by their `key` or else their content, so one that is added at the top changes no other. */
export function diffRecords(
  before: readonly Fields[],
  after: readonly Fields[],
  key?: string | readonly string[],
): RecordChange[] {
  if (key === undefined) return changesOf(before, after, pair(before, after));
  const [old, now] = [before, after].map((records) => distinct(records, [key].flat()));
  const changes = changesOf(old.map(recordOf), now.map(recordOf), pairByKey(old, now));
  return changes.map((one) => ({ ...one, index: (one.change === 'removed' ? old : now)[one.index].index }));
}

const recordOf = ({ record }: KeyedRecord) => record;

/** Without the duplicates, and each with its place on the page. */
function distinct(records: readonly Fields[], key: string[]): (KeyedRecord & { index: number })[] {
  const keyed = new Duplicates(key).classify(records);
  return keyed.map((one, index) => ({ ...one, index })).filter(isKept);
}

/** From the index of a new record to that of its old one. Those without a key are paired among themselves. */
function pairByKey(before: KeyedRecord[], after: KeyedRecord[]): Map<number, number> {
  const places = new Map(before.map(({ key }, index) => [key, index]));
  const partners = new Map<number, number>();
  for (const [index, { key }] of after.entries()) {
    const place = key === undefined ? undefined : places.get(key);
    if (place !== undefined) partners.set(index, place);
  }
  const keyless = (records: KeyedRecord[]) => records.flatMap(({ key }, index) => (key === undefined ? index : []));
  const [old, now] = [keyless(before), keyless(after)];
  const [oldRecords, records] = [old.map((at) => before[at].record), now.map((at) => after[at].record)];
  for (const [index, partner] of pair(oldRecords, records)) partners.set(now[index], old[partner]);
  return partners;
}

function changesOf(before: readonly Fields[], after: readonly Fields[], partners: Map<number, number>): RecordChange[] {
  const kept = new Set(partners.values());
  const changes: RecordChange[] = [];
  for (const [index, record] of before.entries())
    if (!kept.has(index)) changes.push({ change: 'removed', index, record });
  for (const [index, record] of after.entries()) {
    const partner = partners.get(index);
    const fields = partner === undefined ? [] : diffFields(before[partner], record);
    if (partner === undefined) changes.push({ change: 'added', index, record });
    else if (fields.length > 0) changes.push({ change: 'changed', index, record, fields });
  }
  if (changes.length > 0) return changes;
  return after.flatMap((record, index) => (partners.get(index) === index ? [] : { change: 'moved', index, record }));
}

function diffFields(before: Fields, after: Fields): FieldChange[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((field) => !isDeepStrictEqual(before[field], after[field]))
    .map((field) => ({ field, before: before[field] ?? null, after: after[field] ?? null }));
}

/** From the index of a new record to that of its old one. */
function pair(before: readonly Fields[], after: readonly Fields[]): Map<number, number> {
  if (before.length === 1 && after.length === 1) return new Map([[0, 0]]);
  const partners = new Map<number, number>();
  const free = new Set(before.keys());
  const pairBy = (
    keyOf: (record: Fields, index: number) => string | undefined,
    isFit = (_old: Fields, _now: Fields) => true,
  ) => {
    const waiting = new Map<string | undefined, number[]>();
    for (const index of [...free].reverse()) {
      const key = keyOf(before[index], index);
      addToGroup(waiting, key, index);
    }
    waiting.delete(undefined);
    for (const [index, record] of after.entries()) {
      const queue = partners.has(index) ? undefined : waiting.get(keyOf(record, index));
      if (!queue?.length || !isFit(before[queue.at(-1) as number], record)) continue;
      free.delete(queue.at(-1) as number);
      partners.set(index, queue.pop() as number);
    }
  };
  pairBy((record) => JSON.stringify(record));
  const isHalfSame = (old: Fields, now: Fields) => diffFields(old, now).length <= Object.keys(now).length / 2;
  // A field that tells all records apart is as good as an id, unless it is a number such as a price.
  for (const name of Object.keys(before[0] ?? {}).filter((field) => isKey(before, field) && isKey(after, field))) {
    const isWordy = before.every((record) => /\p{L}{2}/u.test(String(record[name])));
    pairBy((record) => JSON.stringify(record[name]), isWordy ? undefined : isHalfSame);
  }
  if (before.length === after.length) pairBy((_, index) => String(index), isHalfSame);
  return partners;
}

function isKey(records: readonly Fields[], name: string): boolean {
  return new Set(records.map((record) => JSON.stringify(record[name] ?? null))).size === records.length;
}
