// Spaces part words. So do the letters and the punctuation of the scripts that have no spaces, in which a dictionary
// finds the words. Opening punctuation goes with the word after it, and all other with the word before.
import { lazyPattern, startOf, stopOf } from './patterns.ts';
import { segments } from './segmenter.ts';

/** A character of a script that has no spaces between words. */
export const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** How much text beyond a place settles where a grapheme or a word ends. */
export const LOOKAHEAD = 32;

// Classes of characters, for `lazyPattern`.
/** Latin shares a few marks with the unspaced scripts, and they share their stops and commas with others. */
export const PARTING = `[[${UNSPACED.source}--[\\0-\\u036f]]！，：；？]`;
/** What makes no word by itself. All else but spaces counts as a letter. */
export const ATTACHED = '[\\p{P}\\p{M}\\p{Emoji_Modifier}\\u200b-\\u200d]';
export const OPENING = '[\\p{Ps}\\p{Pi}]';
export const FOR_DICTIONARY = `[[${PARTING}--\\p{P}]\\p{M}]`;

const BETWEEN_WORDS = lazyPattern(`[\\s${ATTACHED}]*`);
const SPACED_WORD = lazyPattern(`[^\\s${PARTING}]*`);
const UNSPACED_WORDS = lazyPattern(`${FOR_DICTIONARY}*`);
const LEAD_IN = lazyPattern(`(?<=((?<!\\S)${ATTACHED}*|${OPENING}*))`);
const GAP = lazyPattern(`(?<=(\\s[\\s${ATTACHED}]*))`);

/** Where a word starts, with the punctuation that goes with it. */
export function wordStart(text: string, firstLetter: number): number {
  return startOf(LEAD_IN(), text, firstLetter);
}

/** The offset after `count` words, or the text's length if it has no more. */
export function afterWords(text: string, count: number): number {
  const letter = firstLetterOfWord(text, count);
  if (letter === text.length) return letter;
  return count === 0 ? 0 : startOf(GAP(), text, wordStart(text, letter));
}

function firstLetterOfWord(text: string, index: number): number {
  let left = index;
  for (let at = 0; ; ) {
    at = stopOf(BETWEEN_WORDS(), text, at);
    if (left === 0 || at === text.length) return at;
    const stop = stopOf(SPACED_WORD(), text, at);
    if (stop > at) {
      at = stop;
      left--;
      continue;
    }
    for (const word of segments(text.slice(at, stopOf(UNSPACED_WORDS(), text, at)), 0, 'word')) {
      at += word.length;
      if (--left === 0) break;
    }
  }
}
