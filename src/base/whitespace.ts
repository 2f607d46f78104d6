// HTML's whitespace is tab, line feed, form feed, carriage return and space.

export const isWhitespace = (code: number): boolean =>
  code <= 0x20 && (code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c);

export function afterWhitespace(text: string, start: number): number {
  let offset = start;
  while (offset < text.length && isWhitespace(text.charCodeAt(offset))) offset++;
  return offset;
}

export function trimWhitespace(text: string): string {
  let start = 0;
  let stop = text.length;
  while (start < stop && isWhitespace(text.charCodeAt(start))) start++;
  while (stop > start && isWhitespace(text.charCodeAt(stop - 1))) stop--;
  return text.slice(start, stop);
}

/** Trims, and turns each run of whitespace into one space. */
export function collapseWhitespace(text: string): string {
  // A lone space is left unmatched, which keeps ordinary prose from being rebuilt.
  return trimWhitespace(text).replace(/[\t\n\f\r][\t\n\f\r ]*| [\t\n\f\r ]+/g, ' ');
}

/** The words of a token list, such as a `class` or `rel` value. */
export function splitOnWhitespace(text: string): string[] {
  return text.match(/[^\t\n\f\r ]+/g) ?? [];
}

/** A soft hyphen marks where a word may be broken, and is not seen otherwise. */
export function withoutSoftHyphens(text: string): string {
  return text.includes('\xad') ? text.replaceAll('\xad', '') : text;
}

/** Whatever `oneLine` changes within a text. Most values have none of it, and are read once. */
const UNTIDY = /[^\S ]| {2}|[\xad\u200b\u2060]/;

/**
 * Text as a data value: one line, in which every kind of space, the no-break space too, is a plain one. The unseen
 * marks that allow or forbid a line break are dropped.
 */
export function oneLine(text: string): string {
  const trimmed = text.trim();
  if (!UNTIDY.test(trimmed)) return trimmed;
  return trimmed
    .replace(/[\xad\u200b\u2060]/g, '')
    .trim()
    .replace(/[^\S ]\s*| \s+/g, ' ');
}
