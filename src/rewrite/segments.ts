// Graphemes and words. Intl.Segmenter is slow, and slower with the length of its text, so it sees only short
// windows, and only those that need it.
import { isAscii } from '../base/strings.ts';
import { isWhitespace, trimWhitespace } from '../base/whitespace.ts';

/** A character of a script that has no spaces between words. */
export const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** All but the common characters that never join each other: Latin, Greek, Cyrillic, CJK, punctuation. */
const MAY_JOIN =
  /[^\0-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u27ff\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7a3\uff01-\uff9d]/;
/** A letter of the scripts whose words are short enough for `WORD_CONTEXT`. */
const IN_SHORT_WORD = /[\u3041-\u3096\u4e00-\u9fff]/;
const CLAUSE_END = /[、。！，：；？]/;
const PUNCTUATION = /^\p{P}+$/u;
const OPENING = /^[\p{Ps}\p{Pi}]+$/u;
const SPACE = /\s/;
const WHITESPACE_PAIR = /[\t\n\f\r ]{2}/g;
const WINDOW = 256;
/** How far to either side of a place the dictionary reads to find the word there. */
const WORD_CONTEXT = 8;
/** Starting the segmenter again costs about as much as letting it read this many characters. */
const LONGEST_SEGMENTED_GAP = 8;

const segmenters: Partial<Record<'grapheme' | 'word', Intl.Segmenter>> = {};

function segmenterOf(granularity: 'grapheme' | 'word'): Intl.Segmenter {
  segmenters[granularity] ??= new Intl.Segmenter('en', { granularity });
  return segmenters[granularity];
}

/** The segments from `start` on. Each window's last is left to the next one, which sees all of it. */
function* segments(text: string, start: number, granularity: 'grapheme' | 'word'): Generator<string> {
  for (let at = start, size = WINDOW; at < text.length; ) {
    const from = at;
    const isLast = from + size >= text.length;
    for (const { segment } of segmenterOf(granularity).segment(text.slice(from, from + size))) {
      // The window may also end between the halves of a character that would join this segment.
      if (!isLast && at + segment.length >= from + size - 1) break;
      at += segment.length;
      yield segment;
    }
    size = at === from ? size * 2 : WINDOW;
  }
}

/** The graphemes of a text. One emoji in a post does not send all the rest through the segmenter. */
function* graphemes(text: string): Generator<string> {
  for (let at = 0; at < text.length; ) {
    const distance = text.slice(at).search(MAY_JOIN);
    // The character before one that may join is not known to stand alone.
    const aloneStop = distance < 0 ? text.length : at + distance - 1;
    while (at < aloneStop) yield text[at++];
    for (const grapheme of segments(text, at, 'grapheme')) {
      yield grapheme;
      at += grapheme.length;
      if (!MAY_JOIN.test(text.slice(at, at + LONGEST_SEGMENTED_GAP))) break;
    }
  }
}

/** The offset after `count` graphemes, or the text's length if it has no more. A run of whitespace is one. */
export function afterGraphemes(text: string, count: number): number {
  if (text.length <= count) return text.length;
  let offset = count;
  WHITESPACE_PAIR.lastIndex = 0;
  while (WHITESPACE_PAIR.test(text) && WHITESPACE_PAIR.lastIndex - 2 < offset) {
    const stop = afterWhitespace(text, WHITESPACE_PAIR.lastIndex);
    offset += stop - WHITESPACE_PAIR.lastIndex + 1;
    WHITESPACE_PAIR.lastIndex = stop;
  }
  offset = Math.min(offset, text.length);
  if (!MAY_JOIN.test(text.slice(0, offset + 1))) return offset;
  offset = 0;
  let left = count;
  for (const grapheme of graphemes(text)) {
    const continuesRun = isWhitespace(text.charCodeAt(offset - 1)) && trimWhitespace(grapheme) === '';
    if (!continuesRun && left-- === 0) break;
    offset += grapheme.length;
  }
  return offset;
}

export function afterWhitespace(text: string, start: number): number {
  let offset = start;
  while (offset < text.length && isWhitespace(text.charCodeAt(offset))) offset++;
  return offset;
}

/** Where each word from `start` on ends. Spaces or a dictionary part words, and punctuation stays with its word. */
function* wordEnds(text: string, start: number): Generator<number> {
  const token = /\S+/g;
  token.lastIndex = start;
  for (let match = token.exec(text); match !== null; match = token.exec(text)) {
    if (PUNCTUATION.test(match[0])) continue;
    if (UNSPACED.test(match[0])) {
      let offset = match.index;
      let end = 0;
      for (const segment of segments(match[0], 0, 'word')) {
        const isWord = !PUNCTUATION.test(segment);
        if (isWord && end > 0) yield end;
        offset += segment.length;
        if (isWord || (end > 0 && !OPENING.test(segment))) end = offset;
      }
    }
    yield token.lastIndex;
  }
}

/** The offset after `count` words, or the text's length if it has no more. */
export function afterWords(text: string, count: number): number {
  let offset = 0;
  let left = count;
  for (const end of wordEnds(text, 0)) {
    if (left-- === 0) return offset;
    offset = end;
  }
  return text.length;
}

/** The last place at or before `offset` that is in no word; 0 within the first word. */
export function backToWordEnd(text: string, offset: number): number {
  if (SPACE.test(text[offset]) || SPACE.test(text.charAt(offset - 1))) return offset;
  return shortWordStart(text, offset) ?? lastWordEnd(text, offset);
}

function lastWordEnd(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !SPACE.test(text[start - 1])) start--;
  if (isAscii(text.slice(start, offset + 1))) return start;
  let last = start;
  for (const end of wordEnds(text, start)) {
    if (end > offset) break;
    last = end;
  }
  return last;
}

/**
 * As `lastWordEnd`, for the usual case in Chinese and Japanese. It asks the dictionary once, about a few
 * characters, where the other would ask for each word since the last space.
 */
function shortWordStart(text: string, offset: number): number | undefined {
  // A stop or comma goes with the word before it.
  const inWord = CLAUSE_END.test(text[offset]) ? offset - 1 : offset;
  if (!IN_SHORT_WORD.test(text.charAt(inWord))) return undefined;
  const from = Math.max(0, inWord - WORD_CONTEXT);
  const window = text.slice(from, inWord + WORD_CONTEXT);
  const start =
    from +
    (segmenterOf('word')
      .segment(window)
      .containing(inWord - from)?.index ?? 0);
  const before = text.charAt(CLAUSE_END.test(text.charAt(start - 1)) ? start - 2 : start - 1);
  return start > from && IN_SHORT_WORD.test(before) ? start : undefined;
}
