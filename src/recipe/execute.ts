// Turns a plan into closures once, so that a page pays only for the features that its recipe uses.
import { generateFunction } from '#platform';
import { ROOT } from '../tree/layout.ts';
import { batchReader, canReadInBatches } from './batches.ts';
import { fullReader, quickReader, type ReadField, type ReadRecord } from './field-readers.ts';
import type { PageReader } from './page.ts';
import { type FieldPlan, type Fields, type Hit, type RecordPlan, rulesOf, setField } from './plan.ts';
import { nestedOnce, takingOnce } from './shared-work.ts';

/** Each is an argument of one call. */
const MOST_IN_LITERAL = 1000;
const NO_FIELDS: Fields = Object.freeze({});

/** What the page's records are read from. */
export function scopesOf({ each }: RecordPlan, page: PageReader): Hit[] {
  if (each === undefined) return [ROOT];
  page.field = 'each';
  for (const { rule } of each) {
    const hits = rule.find(ROOT, page, NO_FIELDS);
    if (hits.length > 0) return hits;
  }
  return [];
}

/** Only a reader that `explains` may be given a trace. */
export function recordReader(fields: FieldPlan[], explains: boolean, parent = ''): ReadRecord {
  const readers = fields.map((field) => fieldReader(field, explains, parent + field.name));
  if (!explains && parent === '' && canReadInBatches(fields)) return batchReader(fields, readers);
  const grows = (field: FieldPlan) =>
    field.numberFrom !== undefined || field.choices.some(({ rule }) => rule.readsFields);
  const fitsLiteral = fields.length <= MOST_IN_LITERAL && !fields.some(grows);
  return (fitsLiteral && asOneLiteral(fields, readers)) || fieldByField(fields, readers);
}

/** An object literal gives all records one shape, and each field a call site of its own. Only names enter the code. */
function asOneLiteral(fields: FieldPlan[], readers: ReadField[]): ReadRecord | undefined {
  const key = (name: string) => (name === '__proto__' ? '["__proto__"]' : JSON.stringify(name));
  const entries = fields.map(({ name }, index) => `${key(name)}: read${index}(scope, page, none, trace)`);
  const parameters = readers.map((_, index) => `read${index}`);
  const make = generateFunction(['none', ...parameters], `return (scope, page, trace) => ({ ${entries} })`);
  return make?.(NO_FIELDS, ...readers) as ReadRecord | undefined;
}

function fieldByField(fields: FieldPlan[], readers: ReadField[]): ReadRecord {
  const numberedNames = fields.map((): string[] => []);
  return (scope, page, trace) => {
    const record: Fields = {};
    for (let index = 0; index < fields.length; index++) {
      const { name, numberFrom } = fields[index];
      const value = readers[index](scope, page, record, trace);
      if (numberFrom === undefined) {
        // A script may have added a field of its own name.
        if (value !== null || !Object.hasOwn(record, name)) setField(record, name, value);
        continue;
      }
      const [names, items] = [numberedNames[index], value as unknown[]];
      for (let item = 0; item < items.length; item++) {
        names[item] ??= name + (item + numberFrom);
        record[names[item]] = items[item];
      }
    }
    return record;
  };
}

function fieldReader(written: FieldPlan, explains: boolean, path: string): ReadField {
  const choices = written.choices.map((one) => (one.rule.isPageWide ? { ...one, take: takingOnce(one.take) } : one));
  const field = { ...written, choices };
  const nested = field.fields && nestedReader(field.fields, explains, `${path}.`);
  return (explains ? undefined : quickReader(field, nested, path)) ?? fullReader(field, nested, path);
}

/** A script may give each record another value. */
function nestedReader(fields: FieldPlan[], explains: boolean, parent: string): ReadRecord {
  const read = recordReader(fields, explains, parent);
  return rulesOf({ fields }).some((rule) => rule.readsFields) ? read : nestedOnce(read);
}
