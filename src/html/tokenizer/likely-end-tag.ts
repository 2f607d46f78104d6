// Most end tags close the current element and are written plainly. Checking that guess is quicker than
// reading a tag, since the processor can go on past it without waiting for the page's bytes.
import type { Source } from '../../tree/source.ts';
import { KNOWN_TAGS, Tag } from '../../tree/tags.ts';
import { WORD } from '../../tree/words.ts';
import type { TagToken } from './tokens.ts';

// For each tag whose name and ">" fit in two words: those words, their masks, and the name's length.
export const ENTRY_BITS = 3;
export const WORDS = 0;
export const MASKS = 2;
export const NAME_LENGTH = 4;

function endTagTable(): Int32Array {
  const table = new Int32Array(KNOWN_TAGS << ENTRY_BITS);
  for (let tag = 1; tag < KNOWN_TAGS; tag++) {
    const ending = `${Tag[tag]}>`;
    if (ending.length > 2 * WORD) continue;
    for (let i = 0; i < ending.length; i++) {
      const at = (tag << ENTRY_BITS) + Math.floor(i / WORD);
      table[at + WORDS] |= ending.charCodeAt(i) << (8 * (i % WORD));
      table[at + MASKS] |= 0xff << (8 * (i % WORD));
    }
    table[(tag << ENTRY_BITS) + NAME_LENGTH] = Tag[tag].length;
  }
  return table;
}

const table = endTagTable();

/** Reads the end tag at `start` into `token` if it is that of `tag`, in lower case and with nothing else in it. */
export const readLikelyEndTag = (token: TagToken, { words, length }: Source, start: number, tag: number): boolean => {
  if (tag >= KNOWN_TAGS) return false;
  const at = tag << ENTRY_BITS;
  const nameStart = (start + 2) | 0;
  const nameStop = (nameStart + table[at | NAME_LENGTH]) | 0;
  if (
    (words.getInt32(nameStart, true) & table[at | MASKS]) !== table[at | WORDS] ||
    (words.getInt32((nameStart + WORD) | 0, true) & table[at | (MASKS + 1)]) !== table[at | (WORDS + 1)] ||
    nameStop === nameStart ||
    nameStop >= length
  ) {
    return false;
  }
  token.begin(tag, nameStart, nameStop);
  token.stop = nameStop + 1;
  return true;
};
