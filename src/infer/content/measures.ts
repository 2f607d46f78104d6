import { LITERAL, NONE } from '../../tree/layout.ts';
import { Source } from '../../tree/source.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { WORD } from '../../tree/words.ts';

/** Counts that mean much the same in every language and encoding. */
export class TextMeasures {
  /** Characters but spaces. One of Chinese, Japanese or Korean counts as several, as it says more. */
  size = 0;
  commas = 0;
  stops = 0;
  digits = 0;
  capitals = 0;
  endsSentence = false;
  hasCurrencySign = false;
  hash = 0;
}

/** Each character adds to counts that are packed in one integer, with BITS for each. */
const BITS = 6;
const MOST = 2 ** BITS - 1;
enum Count {
  Size = 1,
  Commas = 1 << 6,
  Stops = 1 << 12,
  Digits = 1 << 18,
  Capitals = 1 << 24,
}
const NEEDS_DECODING = -1;
const PATTERNS: [number, RegExp][] = [
  [0, /[^!-\xff]/],
  [Count.Size | Count.Commas, /[,;]/],
  [Count.Size | Count.Stops, /[.!?]/],
  [Count.Size | Count.Digits, /\d/],
  [Count.Size | Count.Capitals, /[A-Z]/],
  [NEEDS_DECODING, /[$&\x80-\xff]/],
];
const COUNTS = Int32Array.from(
  { length: 256 },
  (_, code) => PATTERNS.find(([, pattern]) => pattern.test(String.fromCharCode(code)))?.[0] ?? Count.Size,
);
const marksOf = (count: Count, marks: string) =>
  Array.from(marks, (mark) => [mark.charCodeAt(0), count | Count.Size] as const);
/** The zeros of Arabic, Persian, Devanagari, Bengali, Thai, Burmese and full-width digits. */
const OTHER_DIGITS = Array.from('٠۰०০๐၀０', (zero) =>
  String.fromCharCode(...Array.from({ length: 10 }, (_, digit) => zero.charCodeAt(0) + digit)),
).join('');
const WIDE_COUNTS = new Map([
  ...marksOf(Count.Commas, '，、；،'),
  ...marksOf(Count.Stops, '。！？؟।۔։።'),
  ...marksOf(Count.Digits, OTHER_DIGITS),
]);
const FIRST_IDEOGRAPHIC = 0x2e80;
/** A text's start and its size are enough to know it again. */
const HASHED_LENGTH = 24;
const [HIGH_SURROGATE, LOW_SURROGATE] = [0xd800, 0xdc00];
const IDEOGRAPH_SIZE = 3;
const LONGEST_REFERENCE = 10;
const [AMPERSAND, SEMICOLON] = [0x26, 0x3b];

/** "$", "£", "¥", and the block of Unicode that has "€". */
const isCurrencySign = (code: number) =>
  code === 0x24 || code === 0xa3 || code === 0xa5 || (code >= 0x20a0 && code < 0x20d0);

/** Adds a text node, from an offset in the source, to the measures. Gives its size. */
export function measureText(tree: Tree, text: number, start: number, measures: TextMeasures): number {
  const sizeBefore = measures.size;
  if (tree.head(text) & LITERAL) {
    const source = Source.ofText(textValue(tree, text));
    measureRange(source, 0, source.length, measures);
  } else {
    measureRange(tree.source, start, tree.stop(text), measures);
  }
  // A literal text may be all spaces, and every box with a block has a size.
  if (measures.size === sizeBefore) measures.size++;
  return measures.size - sizeBefore;
}

function measureRange(source: Source, start: number, limit: number, measures: TextMeasures): void {
  const { codes, words } = source;
  // The last character is then always read by itself, and tells whether a sentence ends.
  let stop = limit;
  while (stop > start && codes[stop - 1] <= 0x20) stop--;
  let hashStop = start + HASHED_LENGTH;
  let { hash } = measures;
  let last = 0;
  for (let at = start; at < stop; ) {
    let counts = 0;
    for (const end = Math.min(stop, at + MOST); at < end; at++) {
      for (; at >= hashStop && at + WORD < end; at = (at + WORD) | 0) {
        const word = words.getInt32(at, true);
        const first = COUNTS[word & 0xff];
        const second = COUNTS[(word >> 8) & 0xff];
        const third = COUNTS[(word >> 16) & 0xff];
        const fourth = COUNTS[word >>> 24];
        if ((first | second | third | fourth) < 0) break;
        counts = (counts + first + second + third + fourth) | 0;
      }
      let count = COUNTS[codes[at]];
      if (count === NEEDS_DECODING) {
        const code = unitAt(source, at);
        if (code === AMPERSAND) at = referenceEnd(codes, at, stop);
        if (code >= FIRST_IDEOGRAPHIC && code < HIGH_SURROGATE) measures.size += IDEOGRAPH_SIZE - 1;
        if (isCurrencySign(code)) measures.hasCurrencySign = true;
        // The length is in characters, however many offsets each takes.
        if (code === NONE && at <= hashStop) hashStop++;
        count = code === NONE ? 0 : (WIDE_COUNTS.get(code) ?? Count.Size);
        hash = code === NONE ? hash : (Math.imul(hash, 31) + code) | 0;
      } else if (at < hashStop && count !== 0) {
        hash = (Math.imul(hash, 31) + codes[at]) | 0;
      }
      counts = (counts + count) | 0;
      last = count || last;
    }
    measures.size += counts & MOST;
    measures.commas += (counts >> BITS) & MOST;
    measures.stops += (counts >> (2 * BITS)) & MOST;
    measures.digits += (counts >> (3 * BITS)) & MOST;
    measures.capitals += counts >> (4 * BITS);
  }
  measures.hash = (hash ^ measures.size) & 0x3fffffff;
  measures.endsSentence = (last & Count.Stops) !== 0;
}

/** The character at an offset, as far as it tells its script; NONE for a later byte or unit of one. */
function unitAt(source: Source, at: number): number {
  if (!source.isUtf8) {
    const unit = source.view.charCodeAt(at);
    const half = unit & 0xfc00;
    return half === LOW_SURROGATE ? NONE : half === HIGH_SURROGATE ? half : unit;
  }
  const { codes } = source;
  const first = codes[at];
  if (first < 0x80) return first;
  if (first < 0xc0) return NONE;
  if (first < 0xe0) return ((first & 0x1f) << 6) | (codes[at + 1] & 0x3f);
  if (first >= 0xf0) return HIGH_SURROGATE;
  return ((first & 0xf) << 12) | ((codes[at + 1] & 0x3f) << 6) | (codes[at + 2] & 0x3f);
}

/** The offset of the ";" that ends a character reference, or else that of the "&". */
function referenceEnd(codes: Uint8Array, start: number, stop: number): number {
  const limit = Math.min(stop, start + LONGEST_REFERENCE);
  for (let at = start; at < limit && codes[at] > 0x20 && codes[at] < 0x80; at++) if (codes[at] === SEMICOLON) return at;
  return start;
}
