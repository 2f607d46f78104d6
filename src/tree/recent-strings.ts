import { intern, isAscii } from '../base/strings.ts';
import type { Source } from './source.ts';

const SLOTS = 1024;
const LONGEST_KEPT = 32;

type Reader = (source: Source, start: number, stop: number) => string;

/**
 * Remembers what a reader makes of short ranges that pages repeat, such as names and character references.
 * Finding one again makes no string, and the one that is found is quick to use as a key.
 */
export class RecentStrings {
  private readonly read: Reader;
  private readonly written = new Array<string>(SLOTS).fill('');
  private readonly results = new Array<string>(SLOTS).fill('');

  constructor(read: Reader) {
    this.read = read;
  }

  /** The range is not empty. */
  get(source: Source, start: number, stop: number): string {
    const length = stop - start;
    if (length > LONGEST_KEPT) return this.read(source, start, stop);
    const { codes } = source;
    let slot = 0;
    for (let at = start; at < stop; at++) slot = (slot * 33 + codes[at]) & (SLOTS - 1);
    const written = this.written[slot];
    let same = 0;
    if (written.length === length) while (same < length && written.charCodeAt(same) === codes[start + same]) same++;
    return same === length ? this.results[slot] : this.readAndKeep(source, start, stop, slot);
  }

  private readAndKeep(source: Source, start: number, stop: number, slot: number): string {
    const result = this.read(source, start, stop);
    const written = source.slice(start, stop);
    if (!isAscii(written)) return result;
    this.written[slot] = intern(written);
    this.results[slot] = intern(result);
    return this.results[slot];
  }
}

/** Tag and attribute names, in lower case. */
export const RECENT_NAMES = new RecentStrings((source, start, stop) => source.name(start, stop));
