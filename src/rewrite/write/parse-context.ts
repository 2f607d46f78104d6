import type { Source } from '../../tree/source.ts';

/** The start of a page, or with a group, of a part of a table. */
const START =
  /^(?:[\t\n\f\r ]|<[!?][^>]*>)*<(?:!doctype|html|head|body|(caption|colgroup|t[dhr]|tbody|tfoot|thead))[\t\n\f\r >]/i;
const SEARCHED_LENGTH = 1024;

/**
 * The `context` to parse in: none for a whole page, and for a piece of one the body that it will go into.
 * In a body, rows and cells would lose their tags, and their values would run together.
 */
export function contextFor(source: Source): 'body' | 'table' | undefined {
  const start = START.exec(source.slice(0, SEARCHED_LENGTH));
  return start === null ? 'body' : start[1] ? 'table' : undefined;
}
