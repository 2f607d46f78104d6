import type { Document } from '../dom/document.ts';

/** A header, a footer and "Loading…" come to less than this. */
const MOST_CHARACTERS = 300;
const RUNNING_SCRIPTS = 'script:not([type]), script[type=""], script[type=module], script[type*=javascript]';

export const SHELL_HINT = 'the page has scripts and almost no text; if they build its content, fetch it with `render`';

/** Whether a page seems to leave its content to its scripts. */
export function isScriptShell(document: Document): boolean {
  return document.css(RUNNING_SCRIPTS).length > 0 && (document.css('body')[0]?.text.length ?? 0) < MOST_CHARACTERS;
}

/** A recipe without `each` gives a record for any page, if only of nulls and of `defaults`, which it has for each record. */
export function foundNothing(
  records: readonly object[],
  url: string | undefined,
  defaults?: Record<number, string[]>,
): boolean {
  const isEmpty = (value: unknown) =>
    value === null || value === '' || value === url || (Array.isArray(value) && value.length === 0);
  return records.every((record, index) =>
    Object.entries(record).every(([name, value]) => isEmpty(value) || defaults?.[index]?.includes(name)),
  );
}
