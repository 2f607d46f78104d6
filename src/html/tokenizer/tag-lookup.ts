// Finds the number of a known tag without making a string of its name.
import { KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { CLASSES, ENDS_TAG_NAME } from './characters.ts';

/** A key holds the last characters of a name exactly, seven bits each. Only earlier ones need comparing. */
const CHARACTERS_IN_KEY = 4;
const KEY_MASK = (1 << (7 * CHARACTERS_IN_KEY)) - 1;
const NOT_IN_KNOWN_NAMES = 0x7f;
const SLOT_BITS = 10;
const SLOT_MASK = (1 << SLOT_BITS) - 1;
const GOLDEN_RATIO = 0x9e3779b1;
const LONGEST_NAME = 16;

/** Each character as it goes into a key: in lower case and seven bits, or 0 if it ends the name. */
export const KEY_CHARACTERS = Uint8Array.from(CLASSES, (classes, code) => {
  if (classes & ENDS_TAG_NAME) return 0;
  return code === 0 || code > 0x7f ? NOT_IN_KNOWN_NAMES : String.fromCharCode(code).toLowerCase().charCodeAt(0);
});

export function extendKey(key: number, character: number): number {
  return ((key << 7) | character) & KEY_MASK;
}

function slotOf(key: number, length: number): number {
  return Math.imul(key + length, GOLDEN_RATIO) >>> (32 - SLOT_BITS);
}

const slots = new Uint8Array(1 << SLOT_BITS);
const keys = new Int32Array(KNOWN_TAGS);
const lengths = new Uint8Array(KNOWN_TAGS);
const spellings = new Uint8Array(KNOWN_TAGS * LONGEST_NAME);

for (let tag = 1; tag < KNOWN_TAGS; tag++) {
  const name = Tag[tag];
  for (let i = 0; i < name.length; i++) {
    spellings[tag * LONGEST_NAME + i] = name.charCodeAt(i);
    keys[tag] = extendKey(keys[tag], name.charCodeAt(i));
  }
  lengths[tag] = name.length;
  let slot = slotOf(keys[tag], name.length);
  while (slots[slot] !== Tag.none) slot = (slot + 1) & SLOT_MASK;
  slots[slot] = tag;
}

/** The known tag that `codes` spells at `start`, or `Tag.none`. */
export function lookUpTag(key: number, codes: Uint8Array, start: number, length: number): Tag {
  for (let slot = slotOf(key, length); ; slot = (slot + 1) & SLOT_MASK) {
    const tag = slots[slot];
    if (tag === Tag.none) return tag;
    if (keys[tag] !== key || lengths[tag] !== length) continue;
    let i = length - CHARACTERS_IN_KEY - 1;
    while (i >= 0 && KEY_CHARACTERS[codes[start + i]] === spellings[tag * LONGEST_NAME + i]) i--;
    if (i < 0) return tag;
  }
}
