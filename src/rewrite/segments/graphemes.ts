import { afterWhitespace, isWhitespace, trimWhitespace } from '../../base/whitespace.ts';
import { segments } from './segmenter.ts';

// The common characters that never join each other.
const HAN = '\u3400-\u9fff';
/** Latin, Greek, Cyrillic, punctuation, kana and Hangul. */
const OTHERS =
  '\0-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u27ff\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\uac00-\ud7a3\uff01-\uff9d';
/** A run of Han takes one comparison for each character. The bound keeps the pattern's stack small. */
const ALONE = new RegExp(`(?:[${HAN}]*[${OTHERS}]*){0,1000}`, 'y');
const WHITESPACE_PAIR = /[\t\n\f\r ]{2}/g;
/** Starting the segmenter again costs about as much as letting it read this many characters. */
const LONGEST_SEGMENTED_GAP = 8;

/** The offset of the next character that may join another, or the text's length. */
function nextJoining(text: string, from: number): number {
  let at = from;
  for (ALONE.lastIndex = at; at < text.length && ALONE.test(text) && ALONE.lastIndex > at; ) at = ALONE.lastIndex;
  return at;
}

function mayJoin(text: string): boolean {
  return nextJoining(text, 0) < text.length;
}

/** The graphemes of a text. One emoji in a post does not send all the rest through the segmenter. */
function* graphemes(text: string): Generator<string> {
  for (let at = 0; at < text.length; ) {
    const joining = nextJoining(text, at);
    // The character before one that may join is not known to stand alone.
    const aloneStop = joining < text.length ? joining - 1 : joining;
    while (at < aloneStop) yield text[at++];
    for (const grapheme of segments(text, at, 'grapheme')) {
      yield grapheme;
      at += grapheme.length;
      if (!mayJoin(text.slice(at, at + LONGEST_SEGMENTED_GAP))) break;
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
  if (!mayJoin(text.slice(0, offset + 1))) return offset;
  offset = 0;
  let left = count;
  for (const grapheme of graphemes(text)) {
    const continuesRun = isWhitespace(text.charCodeAt(offset - 1)) && trimWhitespace(grapheme) === '';
    if (!continuesRun && left-- === 0) break;
    offset += grapheme.length;
  }
  return offset;
}
