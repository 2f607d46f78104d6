import { LITERAL } from '../../tree/layout.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';

/** Counts that mean much the same in every language and encoding. */
export class TextMeasures {
  /** Characters but spaces. One of Chinese, Japanese or Korean counts as several, as it says more. */
  size = 0;
  commas = 0;
  stops = 0;
  digits = 0;
  capitals = 0;
  endsSentence = false;
  hash = 0;
}

enum Sort {
  Space,
  Other,
  Comma,
  Stop,
  Digit,
  Capital,
  Reference,
  BeyondAscii,
}
const PATTERNS: [Sort, RegExp][] = [
  [Sort.Space, /[^!-\xff]/],
  [Sort.Comma, /[,;]/],
  [Sort.Stop, /[.!?]/],
  [Sort.Digit, /\d/],
  [Sort.Capital, /[A-Z]/],
  [Sort.Reference, /&/],
  [Sort.BeyondAscii, /[\x80-\xff]/],
];
const SORTS = Uint8Array.from(
  { length: 256 },
  (_, code) => PATTERNS.find(([, pattern]) => pattern.test(String.fromCharCode(code)))?.[0] ?? Sort.Other,
);
const COMMAS = new Set(Array.from('，、；،', (mark) => mark.charCodeAt(0)));
const STOPS = new Set(Array.from('。！？؟।۔։።', (mark) => mark.charCodeAt(0)));
const FIRST_IDEOGRAPHIC = 0x2e80;
const IDEOGRAPH_SIZE = 3;
const LONGEST_REFERENCE = 10;
const SEMICOLON = 0x3b;
const counts = new Int32Array(Sort.BeyondAscii + 1);

/** Adds a text node, from an offset in the source, to the measures. Gives its size. */
export function measureText(tree: Tree, text: number, start: number, measures: TextMeasures): number {
  const { codes, isUtf8 } = tree.source;
  const sizeBefore = measures.size;
  let { hash } = measures;
  let last = Sort.Space;
  const isLiteral = (tree.head(text) & LITERAL) !== 0;
  const wide = isLiteral ? textValue(tree, text) : isUtf8 ? '' : tree.source.view;
  const stop = isLiteral ? wide.length : tree.stop(text);
  for (let at = isLiteral ? 0 : start; at < stop; at++) {
    let code = isLiteral ? Math.min(wide.charCodeAt(at), 0xff) : codes[at];
    let sort: Sort = SORTS[code];
    if (sort === Sort.Reference) {
      let end = at + 1;
      while (end < stop && end < at + LONGEST_REFERENCE && codes[end] !== SEMICOLON && codes[end] > 0x20) end++;
      if (!isLiteral && codes[end] === SEMICOLON) at = end;
    } else if (sort === Sort.BeyondAscii) {
      if (wide !== '') code = wide.charCodeAt(at);
      else if (code < 0xc0) continue;
      else if (code < 0xe0) code = ((code & 0x1f) << 6) | (codes[at + 1] & 0x3f);
      else code = ((code & 0xf) << 12) | ((codes[at + 1] & 0x3f) << 6) | (codes[at + 2] & 0x3f);
      sort = COMMAS.has(code) ? Sort.Comma : STOPS.has(code) ? Sort.Stop : Sort.Other;
      if (code >= FIRST_IDEOGRAPHIC && code < 0xd800) counts[Sort.Other] += IDEOGRAPH_SIZE - 1;
    }
    counts[sort]++;
    if (sort === Sort.Space) continue;
    last = sort;
    hash = (Math.imul(hash, 31) + code) | 0;
  }
  measures.commas += counts[Sort.Comma];
  measures.stops += counts[Sort.Stop];
  measures.digits += counts[Sort.Digit];
  measures.capitals += counts[Sort.Capital];
  for (let sort = Sort.Other; sort < counts.length; sort++) {
    measures.size += counts[sort];
    counts[sort] = 0;
  }
  counts[Sort.Space] = 0;
  measures.endsSentence = last === Sort.Stop;
  measures.hash = hash & 0x3fffffff;
  // A literal text may be all spaces, and every box with a block has a size.
  if (measures.size === sizeBefore) measures.size++;
  return measures.size - sizeBefore;
}
