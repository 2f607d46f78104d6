// How one field's value is found, converted, defaulted and explained.
import { firstOf } from './chain.ts';
import type { Trace } from './explanation.ts';
import { Unreadable } from './extension.ts';
import type { PageReader } from './page.ts';
import type { Choice, Convert, FieldPlan, Fields, Hit } from './plan.ts';
import { quoted } from './problems.ts';
import { copyOf } from './shared-work.ts';

export type ReadField = (scope: Hit, page: PageReader, earlier: Fields, trace: Trace | undefined) => unknown;
export type ReadRecord = (scope: Hit, page: PageReader, trace: Trace | undefined) => Fields;

export function rawValue(hit: Hit, { take }: Choice, page: PageReader): unknown {
  if (typeof hit !== 'number') return hit.isShared ? copyOf(hit.value) : hit.value;
  const { document } = page;
  return take(document.tree, hit, document);
}

/** Most fields have one rule and need no fallback, so they go without the lists of `fullReader`. */
export function quickReader(field: FieldPlan, nested: ReadRecord | undefined, path: string): ReadField | undefined {
  if (field.choices.length > 1 || field.default !== undefined || field.required) return undefined;
  if (!field.convert) return plainReader(field, nested, path);
  return field.all ? undefined : typedReader(field.choices[0], field.convert, path);
}

function typedReader(choice: Choice, convert: Convert, path: string): ReadField {
  const first = firstOf(choice.rule);
  return (scope, page, earlier) => {
    page.field = path;
    const hit = first(scope, page, earlier);
    if (hit === undefined) return null;
    const raw = rawValue(hit, choice, page);
    return isBlank(raw) ? null : converted(convert, raw, page, hit);
  };
}

function converted(convert: Convert, raw: unknown, page: PageReader, hit: Hit): unknown {
  try {
    return convert(raw, page, hit);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    page.warn('unreadable', `${quoted(raw)} ${error.reason}`);
    return null;
  }
}

function plainReader({ choices: [choice], all }: FieldPlan, nested: ReadRecord | undefined, path: string): ReadField {
  const { rule } = choice;
  if (all) {
    return (scope, page, earlier) => {
      page.field = path;
      const hits = rule.find(scope, page, earlier);
      page.countListed(hits.length);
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

export function fullReader(field: FieldPlan, nested: ReadRecord | undefined, path: string): ReadField {
  const { name, all, convert, required, numberFrom } = field;
  const findMatch = matcher(field);
  const noMatch = `nothing matches ${field.choices.map(({ label }) => label).join(', or ')}`;
  const itemName = (index: number) =>
    numberFrom !== undefined ? name + (index + numberFrom) : all ? `${name}[${index}]` : name;
  const fallback = (page: PageReader) => {
    if (field.default !== undefined) page.noteDefault(path);
    return typeof field.default === 'object' ? structuredClone(field.default) : field.default;
  };

  function readItem({ choice, hits, raws }: Match, index: number, page: PageReader, trace: Trace | undefined) {
    let value = raws[index];
    let reason: string | null = null;
    if (value === null || (convert && isBlank(value))) {
      value = all ? null : (fallback(page) ?? null);
      reason = value === null ? 'the match is empty' : 'the match is empty, so the default is used';
    } else if (convert) {
      page.lastProblem = undefined;
      value = converted(convert, value, page, hits[index]);
      if (value === null) reason = page.lastProblem ?? null;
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
      const value = hasDefault ? fallback(page) : all ? [] : null;
      trace?.missing(name, value, hasDefault ? `${noMatch}, so the default is used` : (problem ?? noMatch));
      if (required && (!hasDefault || isBlank(value)))
        page.warn('required', `it is required, but ${problem ? 'has no value' : noMatch}`);
      return value;
    }
    if (all) page.countListed(match.hits.length);
    const values = match.hits.map((hit, index) =>
      nested ? readNested(nested, hit, index, page, trace) : readItem(match, index, page, trace),
    );
    if (required && values.every(isBlank)) page.warn('required', 'it is required, but has no value');
    return all ? values : values[0];
  };
}
