import { intern, isAscii } from '../base/strings.ts';
import type { Source } from './source.ts';
import { firstOf, WORD } from './words.ts';

const SLOT_BITS = 9;
const SLOTS = 1 << SLOT_BITS;
/** A key is a length and then the words of a range, with zeros after its end. */
const KEY_SIZE = 8;
const LONGEST_KEPT = (KEY_SIZE - 1) * WORD;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

type Reader = (source: Source, start: number, stop: number) => string;

/**
 * Remembers what a reader makes of short ranges that pages repeat, such as names and character references.
 * Finding one again makes no string, and the one that is found is quick to use as a key.
 */
export class RecentStrings {
  private readonly read: Reader;
  private readonly keys = new Int32Array(SLOTS * KEY_SIZE);
  private readonly results = new Array<string>(SLOTS).fill('');

  constructor(read: Reader) {
    this.read = read;
  }

  /** The range is not empty. */
  get(source: Source, start: number, stop: number): string {
    const length = stop - start;
    if (length > LONGEST_KEPT) return this.read(source, start, stop);
    let hash = 0;
    for (let at = start; at < stop; at += WORD) hash = Math.imul(hash ^ wordAt(source, at, stop), GOLDEN_RATIO);
    const slot = hash >>> (32 - SLOT_BITS);
    const { keys } = this;
    let key = slot * KEY_SIZE;
    let difference = keys[key] ^ length;
    for (let at = start; at < stop; at += WORD) difference |= keys[++key] ^ wordAt(source, at, stop);
    return difference === 0 ? this.results[slot] : this.readAndKeep(source, start, stop, slot);
  }

  private readAndKeep(source: Source, start: number, stop: number, slot: number): string {
    const result = this.read(source, start, stop);
    // Beyond ASCII, the same codes stand for different characters in different sources.
    if (!isAscii(source.slice(start, stop))) return result;
    let key = slot * KEY_SIZE;
    this.keys[key] = stop - start;
    for (let at = start; at < stop; at += WORD) this.keys[++key] = wordAt(source, at, stop);
    this.results[slot] = intern(result);
    return this.results[slot];
  }
}

const wordAt = ({ words }: Source, at: number, stop: number): number =>
  firstOf(words.getInt32(at, true), Math.min(stop - at, WORD));

/** Tag and attribute names, in lower case. */
export const RECENT_NAMES = new RecentStrings((source, start, stop) => source.name(start, stop));

/** Names in their own case. */
export const RECENT_XML_NAMES = new RecentStrings((source, start, stop) => source.markup(start, stop));
