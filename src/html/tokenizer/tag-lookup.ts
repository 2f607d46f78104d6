// Finds the number of a known tag without making a string of its name.
import type { Source } from '../../tree/source.ts';
import { KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { LETTER_BITS, WORD } from '../../tree/words.ts';

// A hash table with open addressing. A name's first and last words and its length tell all but the longest apart.
export const SLOT = 4;
export const TAG = 0;
export const LENGTH = 1;
export const FIRST_WORD = 2;
export const LAST_WORD = 3;
export const SLOT_BITS = 9;
export const OFFSET_MASK = (SLOT << SLOT_BITS) - 1;
export const GOLDEN_RATIO = 0x9e3779b1 | 0;

// Short and long names come in no order that a processor could predict, so nothing here branches on the length.

/** Keeps as many characters of a word as a name has. */
const maskFor = (length: number): number => (-1 >>> (((WORD - length) & ((length - WORD) >> 31)) << 3)) | 0;

/** Where a name's last word starts within it. For a short name, that is its first. */
const lastWordAt = (length: number): number => (length - WORD) & ((WORD - length) >> 31);

/** It changes no digit or dash. */
const inLowerCase = (word: number): number => word | ((word & LETTER_BITS) >> 1);

const slotOf = (first: number, last: number): number =>
  (Math.imul(first ^ (last >> 1), GOLDEN_RATIO) >>> (32 - SLOT_BITS)) * SLOT;

function knownTagTable(): Int32Array {
  const table = new Int32Array(SLOT << SLOT_BITS);
  const spelling = new DataView(new ArrayBuffer(32));
  for (let tag = 1; tag < KNOWN_TAGS; tag++) {
    const name = Tag[tag];
    for (let i = 0; i < name.length; i++) spelling.setUint8(i, name.charCodeAt(i));
    const first = inLowerCase(spelling.getInt32(0, true) & maskFor(name.length));
    const last = inLowerCase(spelling.getInt32(lastWordAt(name.length), true) & maskFor(name.length));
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
  const mask = maskFor(length);
  const first = inLowerCase(source.words.getInt32(start, true) & mask);
  const last = inLowerCase(source.words.getInt32((start + lastWordAt(length)) | 0, true) & mask);
  for (let slot = slotOf(first, last); ; slot = (slot + SLOT) & OFFSET_MASK) {
    const tag = table[slot + TAG];
    if (table[slot + FIRST_WORD] === first && table[slot + LAST_WORD] === last && table[slot + LENGTH] === length) {
      return length <= 2 * WORD || source.spells(start, Tag[tag]) ? tag : Tag.none;
    }
    if (tag === Tag.none) return tag;
  }
};
