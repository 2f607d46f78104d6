// Turns a plan into closures once, so that a page pays only for the features that its recipe uses.
import { ROOT } from '../tree/layout.ts';
import { firstOf } from './chain.ts';
import type { Trace } from './explanation.ts';
import { Unreadable } from './extension.ts';
import type { PageReader } from './page.ts';
import { type Choice, type FieldPlan, type Fields, type Hit, type RecordPlan, setField } from './plan.ts';
import { quoted } from './problems.ts';

type ReadField = (scope: Hit, page: PageReader, earlier: Fields, trace: Trace | undefined) => unknown;
export type ReadRecord = (scope: Hit, page: PageReader, trace: Trace | undefined) => Fields;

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
  const grows = (field: FieldPlan) =>
    field.numberFrom !== undefined || field.choices.some(({ rule }) => rule.readsFields);
  return fields.some(grows) ? fieldByField(fields, readers) : asOneLiteral(fields, readers);
}

/** An object literal gives all records one shape, and each field a call site of its own. Only names enter the code. */
function asOneLiteral(fields: FieldPlan[], readers: ReadField[]): ReadRecord {
  const key = (name: string) => (name === '__proto__' ? '["__proto__"]' : JSON.stringify(name));
  const entries = fields.map(({ name }, index) => `${key(name)}: read${index}(scope, page, none, trace)`);
  const parameters = readers.map((_, index) => `read${index}`);
  return new Function('none', ...parameters, `return (scope, page, trace) => ({ ${entries} })`)(NO_FIELDS, ...readers);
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

function fieldReader(field: FieldPlan, explains: boolean, path: string): ReadField {
  const nested = field.fields && recordReader(field.fields, explains, `${path}.`);
  const isPlain = field.choices.length === 1 && !field.convert && field.default === undefined && !field.required;
  return isPlain && !explains ? plainReader(field, nested, path) : fullReader(field, nested, path);
}

export function rawValue(hit: Hit, { take }: Choice, page: PageReader): unknown {
  return typeof hit === 'number' ? take(page.tree, hit) : hit.value;
}

/** For a field with one rule and nothing to check, as most are. */
function plainReader({ choices: [choice], all }: FieldPlan, nested: ReadRecord | undefined, path: string): ReadField {
  const { rule } = choice;
  if (all) {
    return (scope, page, earlier) => {
      page.field = path;
      const hits = rule.find(scope, page, earlier);
      const values = new Array(hits.length);
      for (let index = 0; index < hits.length; index++) {
        values[index] = nested ? nested(hits[index], page, undefined) : rawValue(hits[index], choice, page);
      }
      return values;
    };
  }
  const first = firstOf(rule);
  return (scope, page, earlier) => {
    page.field = path;
    const hit = first(scope, page, earlier);
    if (hit === undefined) return null;
    return nested ? nested(hit, page, undefined) : rawValue(hit, choice, page);
  };
}

export function isBlank(raw: unknown): boolean {
  return raw === null || (typeof raw === 'string' && raw.trim() === '');
}

interface Match {
  choice: Choice;
  hits: Hit[];
  raws: unknown[];
}

/** Finds the first choice that gives a non-empty value, or else the first that matches at all. */
function matcher({ choices, all, fields }: FieldPlan) {
  const firsts = choices.map(({ rule }) => firstOf(rule));
  return (scope: Hit, page: PageReader, earlier: Fields): Match | undefined => {
    let blank: Match | undefined;
    for (let index = 0; index < choices.length; index++) {
      const choice = choices[index];
      const first = all ? undefined : firsts[index](scope, page, earlier);
      const hits = all ? choice.rule.find(scope, page, earlier) : first === undefined ? [] : [first];
      if (hits.length === 0) continue;
      const match = { choice, hits, raws: fields ? [] : hits.map((hit) => rawValue(hit, choice, page)) };
      if (fields || !match.raws.every(isBlank)) return match;
      blank ??= match;
    }
    return blank;
  };
}

function fullReader(field: FieldPlan, nested: ReadRecord | undefined, path: string): ReadField {
  const { name, all, convert, required, numberFrom } = field;
  const findMatch = matcher(field);
  const noMatch = `nothing matches ${field.choices.map(({ label }) => label).join(', or ')}`;
  const itemName = (index: number) =>
    numberFrom !== undefined ? name + (index + numberFrom) : all ? `${name}[${index}]` : name;
  const fallback = () => (typeof field.default === 'object' ? structuredClone(field.default) : field.default);

  function readItem({ choice, hits, raws }: Match, index: number, page: PageReader, trace: Trace | undefined) {
    let value = raws[index];
    let reason: string | null = null;
    if (value === null || (convert && isBlank(value))) {
      value = all ? null : (fallback() ?? null);
      reason = value === null ? 'the match is empty' : 'the match is empty, so the default is used';
    } else if (convert) {
      try {
        value = convert(value, page, hits[index]);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        reason = `${quoted(value)} ${error.reason}`;
        page.warn('unreadable', reason);
        value = null;
      }
    }
    trace?.found(itemName(index), value, raws[index], choice, hits[index], reason);
    return value;
  }

  function readNested(read: ReadRecord, hit: Hit, index: number, page: PageReader, trace: Trace | undefined) {
    if (trace === undefined) return read(hit, page, undefined);
    const { prefix } = trace;
    trace.prefix = `${prefix}${itemName(index)}.`;
    const record = read(hit, page, trace);
    trace.prefix = prefix;
    return record;
  }

  return (scope, page, earlier, trace) => {
    page.field = path;
    page.lastProblem = undefined;
    const match = findMatch(scope, page, earlier);
    const problem = page.lastProblem;
    if (match === undefined) {
      // A value that is there but cannot be read is not absent.
      const hasDefault = field.default !== undefined && problem === undefined;
      const value = hasDefault ? fallback() : all ? [] : null;
      trace?.missing(name, value, hasDefault ? `${noMatch}, so the default is used` : (problem ?? noMatch));
      if (required && (!hasDefault || isBlank(value)))
        page.warn('required', `it is required, but ${problem ? 'has no value' : noMatch}`);
      return value;
    }
    const values = match.hits.map((hit, index) =>
      nested ? readNested(nested, hit, index, page, trace) : readItem(match, index, page, trace),
    );
    if (required && values.every(isBlank)) page.warn('required', 'it is required, but has no value');
    return all ? values : values[0];
  };
}
