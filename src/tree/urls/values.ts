// The attribute values that hold URLs, other than CSS.
import { isWhitespace } from '../../base/whitespace.ts';
import type { UrlQuoting, UrlRange } from './place.ts';

const LIST_ITEM = /[^\t\n\f\r ]+/g;
const CANDIDATE_URL = /[^\t\n\f\r ,][^\t\n\f\r ]*/g;
/** Up to the next comma or bracket. */
const DESCRIPTORS = /(?:\([^)]*\)?)?[^,(]*/y;
const REFRESH_PREFIX = /^\s*[\d.]+(?=[\s;,])\s*(?:[;,]\s*)?(?:url\s*=\s*)?(["']?)/i;

export function trimmedRange(text: string, from: number, to: number, quoting: UrlQuoting): UrlRange {
  let start = from;
  let stop = to;
  while (start < stop && isWhitespace(text.charCodeAt(start))) start++;
  while (stop > start && isWhitespace(text.charCodeAt(stop - 1))) stop--;
  return { href: text.slice(start, stop), start, stop, quoting };
}

/** https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute */
export function srcsetUrls(value: string): UrlRange[] {
  const found: UrlRange[] = [];
  CANDIDATE_URL.lastIndex = 0;
  for (let match = CANDIDATE_URL.exec(value); match !== null; match = CANDIDATE_URL.exec(value)) {
    let stop = CANDIDATE_URL.lastIndex;
    if (value[stop - 1] === ',') {
      while (value[stop - 1] === ',') stop--;
    } else {
      DESCRIPTORS.lastIndex = stop;
      do DESCRIPTORS.test(value);
      while (value[DESCRIPTORS.lastIndex] === '(');
      CANDIDATE_URL.lastIndex = DESCRIPTORS.lastIndex;
    }
    found.push(trimmedRange(value, match.index, stop, 'list'));
  }
  return found;
}

/** URLs with whitespace between them, as in `ping`. */
export function listedUrls(value: string): UrlRange[] {
  return Array.from(value.matchAll(LIST_ITEM), ({ 0: href, index }) =>
    trimmedRange(value, index, index + href.length, 'list'),
  );
}

/** https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps */
export function refreshUrls(value: string): UrlRange[] {
  const match = REFRESH_PREFIX.exec(value);
  if (match === null) return [];
  const [{ length: start }, quote] = match;
  const close = quote === '' ? -1 : value.indexOf(quote, start);
  const range = trimmedRange(value, start, close < 0 ? value.length : close, 'refresh');
  return range.href === '' ? [] : [range];
}
