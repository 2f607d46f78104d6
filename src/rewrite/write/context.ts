import type { Source } from '../../tree/source.ts';

const PAGE_START = /^(?:\s|<[!?][^>]*>)*<(?:!doctype|html|head|body)[\s>]/i;
const SEARCHED_LENGTH = 1024;

/** The `context` to parse in: none for a whole page, and for a piece of one the body that it will go into. */
export function contextFor(source: Source): string | undefined {
  return PAGE_START.test(source.slice(0, SEARCHED_LENGTH)) ? undefined : 'body';
}
