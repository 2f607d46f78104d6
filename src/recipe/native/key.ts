import type { RecordPlan } from '../plan.ts';
import { among, type Entry } from './entry.ts';

/** The names in `key`. They may be fields of any kind of page, as a crawl joins those into one record. */
export function translateKey(entry: Entry, kinds: readonly RecordPlan[]): string[] {
  const known = [...new Set(kinds.flatMap(({ fields }) => fields.map(({ name }) => name)))];
  const names = entry.items().map((item) => {
    // YAML reads a name such as 2024 as a number.
    const name = typeof item.value === 'number' ? String(item.value) : item.string('the name of a field');
    return known.includes(name) ? name : item.fail(`the key "${name}" is not a field`, { hint: among(name, known) });
  });
  return [...new Set(names)];
}
