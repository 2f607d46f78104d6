// Entering the sandbox costs more than most scripts do. So records with scripts are read in batches, field by field,
// and each script is run for the whole batch in one call.
import type { ReadField, ReadRecord } from './field-readers.ts';
import type { PageReader } from './page.ts';
import { type FieldPlan, type Fields, type Lookup, type Rule, rulesOf, setField } from './plan.ts';

/** It bounds what is read before the caller sees the first record. */
const BATCH_RECORDS = 256;

export function canReadInBatches(fields: FieldPlan[]): boolean {
  return (
    fields.some(({ choices }) => choices[0]?.rule.prefetch) &&
    fields.every(({ numberFrom }) => numberFrom === undefined) &&
    !rulesOf({ fields }).some((rule) => rule.dependsOnOrder)
  );
}

/** A reader that must be asked for each of `page.scopes` in turn. */
export function batchReader(fields: FieldPlan[], readers: ReadField[]): ReadRecord {
  const newQueue = (): Fields[] => [];

  function readBatch(page: PageReader): Fields[] {
    const { record: first, warnings } = page;
    const earlierWarnings = warnings.length;
    const start = first ?? 0;
    const lookups = page.scopes.slice(start, start + BATCH_RECORDS).map((scope): Lookup => ({ scope, earlier: {} }));
    for (const [at, { name, all, choices }] of fields.entries()) {
      page.field = name;
      const { prefetch } = choices[0].rule;
      if (prefetch && (all || lookups.length > 1)) quietly(prefetch, lookups, page, all);
      for (let index = 0; index < lookups.length; index++) {
        const { scope, earlier } = lookups[index];
        page.scope = scope;
        if (first !== undefined) page.record = first + index;
        setField(earlier, name, readers[at](scope, page, earlier, undefined));
      }
    }
    page.record = first;
    const byRecord = warnings.splice(earlierWarnings).sort((a, b) => (a.record ?? 0) - (b.record ?? 0));
    for (const warning of byRecord) warnings.push(warning);
    return lookups.map(({ earlier }) => earlier);
  }

  return (_, page) => {
    const queue = page.once(newQueue);
    if (queue.length === 0) queue.push(...readBatch(page).reverse());
    return queue.pop() as Fields;
  };
}

/** Each record makes its searches again, and then meets its own problems. */
function quietly(prefetch: NonNullable<Rule['prefetch']>, lookups: Lookup[], page: PageReader, all: boolean): void {
  const { warnings, record } = page;
  const earlierWarnings = warnings.length;
  page.record = undefined;
  prefetch(lookups, page, all);
  page.record = record;
  for (const warning of warnings.splice(earlierWarnings)) if (warning.field === undefined) warnings.push(warning);
}
