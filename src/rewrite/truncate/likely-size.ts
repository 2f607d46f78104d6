// Guesses, which decide only how much is parsed at the first try.
import { isWhitespace } from '../../base/whitespace.ts';
import { LOOKAHEAD } from '../segments/words.ts';
import type { Limit } from './find-cut.ts';

const CHARS_PER_WORD = 7;
const BYTES_PER_CHAR = 8;
const SPARE_TEXT = 1.1;
/** Looking at a tag costs a third of parsing it, so after so many the rest is taken to be like them. */
const SAMPLED_TAGS = 12;
/** What is guessed from a sample has this much to spare. */
const SPARE_MARKUP = 1.5;
/** A sample with less text is the head of a page or the like, and says nothing about what follows. */
const MOST_MARKUP_PER_CHAR = 16;
/** A markup with no more than this for each wanted character is nearly all needed. */
const USUAL_MARKUP_PER_CHAR = 2.5;
/** So short a markup is parsed whole sooner than it is looked through. */
const SHORT_MARKUP = 4096;

/** A length of markup that is likely to hold enough text. */
export function likelySize(markup: string | Uint8Array, { count, unit }: Limit): number {
  const wanted = Math.ceil((count * (unit === 'words' ? CHARS_PER_WORD : 1) + LOOKAHEAD) * SPARE_TEXT);
  if (typeof markup !== 'string') return wanted * BYTES_PER_CHAR;
  if (markup.length <= wanted * USUAL_MARKUP_PER_CHAR) return markup.length;
  let found = 0;
  for (let at = 0, tags = 1; ; tags++) {
    const tag = markup.indexOf('<', at);
    if (tag < 0) return at + wanted - found;
    found += likelyTextLength(markup, at, tag);
    if (found >= wanted) return tag - (found - wanted);
    at = markup.indexOf('>', tag) + 1;
    if (at === 0) return markup.length;
    if (tags < SAMPLED_TAGS) continue;
    if (at <= found * MOST_MARKUP_PER_CHAR) return at + Math.ceil((at / found) * (wanted - found) * SPARE_MARKUP);
    if (markup.length <= SHORT_MARKUP) return markup.length;
  }
}

function likelyTextLength(markup: string, from: number, to: number): number {
  const isSpace = (at: number) => isWhitespace(markup.charCodeAt(at));
  const middle = (from + to) >> 1;
  // Most of what stands between tags is indentation, which a look at its middle tells.
  if (to - from < 2 || (isSpace(middle - 1) && isSpace(middle))) return 0;
  let start = from;
  let stop = to;
  while (isSpace(start)) start++;
  while (isSpace(stop - 1)) stop--;
  return stop - start;
}
