import { isAscii } from '../../base/strings.ts';
import { segmenterOf, segments } from './segmenter.ts';

/** A character of a script that has no spaces between words. */
export const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** A letter of the scripts whose words are short enough for `WORD_CONTEXT`. */
const IN_SHORT_WORD = /[\u3041-\u3096\u4e00-\u9fff]/;
/** What else is sure to be part of a word, where such a letter follows. */
const ENDS_WORD = /[\da-zA-Z\u30a1-\u30fa\u30fc]/;
const CLAUSE_END = /[、。！，：；？]/;
const PUNCTUATION = /^\p{P}+$/u;
const OPENING = /^[\p{Ps}\p{Pi}]+$/u;
const SPACE = /\s/;
/** How much text beyond a place settles where a grapheme or a word ends. */
export const LOOKAHEAD = 32;
/** How far to either side of a place the dictionary reads to find the word there. */
const WORD_CONTEXT = 8;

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
  if (startsClause(text, offset)) return offset;
  return shortWordStart(text, offset) ?? lastWordEnd(text, offset);
}

function lastWordEnd(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !SPACE.test(text[start - 1]) && !startsClause(text, start)) start--;
  if (isAscii(text.slice(start, offset + 1))) return start;
  let last = start;
  for (const end of wordEnds(text.slice(0, offset + LOOKAHEAD), start)) {
    if (end > offset) break;
    last = end;
  }
  return last;
}

function startsClause(text: string, at: number): boolean {
  return CLAUSE_END.test(text[at - 1]) && IN_SHORT_WORD.test(text[at]) && IN_SHORT_WORD.test(text.charAt(at - 2));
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
  return start > from && (IN_SHORT_WORD.test(before) || ENDS_WORD.test(before)) ? start : undefined;
}
