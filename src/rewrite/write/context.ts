import type { Source } from '../../tree/source.ts';

const PAGE_START = /^(?:\s|<[!?][^>]*>)*<(?:!doctype|html|head|body)[\s>]/i;
const TABLE_PART_START = /^(?:\s|<[!?][^>]*>)*<(?:caption|colgroup|t[dhr]|tbody|tfoot|thead)[\s>]/i;
const SEARCHED_LENGTH = 1024;

/**
 * The `context` to parse in: none for a whole page, and for a piece of one the body that it will go into.
 * In a body, rows and cells would lose their tags, and their values would run together.
 */
export function contextFor(source: Source): 'body' | 'table' | undefined {
  const start = source.slice(0, SEARCHED_LENGTH);
  return PAGE_START.test(start) ? undefined : TABLE_PART_START.test(start) ? 'table' : 'body';
}
