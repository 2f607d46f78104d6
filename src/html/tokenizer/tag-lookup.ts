// Finds the number of a known tag without making a string of its name.
import type { Source } from '../../tree/source.ts';
import { KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { firstOf, lowerCased, WORD } from '../../tree/words.ts';

// A hash table with open addressing. A name's first and last words and its length tell all but the longest apart.
export const SLOT = 4;
export const TAG = 0;
export const LENGTH = 1;
export const FIRST_WORD = 2;
export const LAST_WORD = 3;
export const SLOT_BITS = 9;
export const OFFSET_MASK = (SLOT << SLOT_BITS) - 1;
export const GOLDEN_RATIO = 0x9e3779b1 | 0;

const firstWord = (words: DataView, start: number, length: number): number =>
  lowerCased(firstOf(words.getInt32(start, true), Math.min(length, WORD)));

const lastWord = (words: DataView, start: number, length: number): number =>
  length > WORD ? lowerCased(words.getInt32(start + length - WORD, true)) : 0;

const slotOf = (first: number, last: number): number =>
  (Math.imul(first ^ (last >> 1), GOLDEN_RATIO) >>> (32 - SLOT_BITS)) * SLOT;

function knownTagTable(): Int32Array {
  const table = new Int32Array(SLOT << SLOT_BITS);
  const spelling = new DataView(new ArrayBuffer(32));
  for (let tag = 1; tag < KNOWN_TAGS; tag++) {
    const name = Tag[tag];
    for (let i = 0; i < name.length; i++) spelling.setUint8(i, name.charCodeAt(i));
    const first = firstWord(spelling, 0, name.length);
    const last = lastWord(spelling, 0, name.length);
    let slot = slotOf(first, last);
    while (table[slot + TAG] !== Tag.none) slot = (slot + SLOT) & OFFSET_MASK;
    table[slot + TAG] = tag;
    table[slot + LENGTH] = name.length;
    table[slot + FIRST_WORD] = first;
    table[slot + LAST_WORD] = last;
  }
  return table;
}

const table = knownTagTable();

/** The known tag whose name stands at `start`, or `Tag.none`. */
export const lookUpTag = (source: Source, start: number, length: number): Tag => {
  const first = firstWord(source.words, start, length);
  const last = lastWord(source.words, start, length);
  for (let slot = slotOf(first, last); ; slot = (slot + SLOT) & OFFSET_MASK) {
    const tag = table[slot + TAG];
    if (table[slot + FIRST_WORD] === first && table[slot + LAST_WORD] === last && table[slot + LENGTH] === length) {
      return length <= 2 * WORD || source.spells(start, Tag[tag]) ? tag : Tag.none;
    }
    if (tag === Tag.none) return tag;
  }
};
