import { latin1Slice, MAX_STRING_LENGTH, ucs2Slice } from '#platform';
import { LimitError } from '../../base/errors.ts';
import { codeAt, detach } from '../../base/strings.ts';
import type { Source } from '../source.ts';
import { UNIT, unitsAt, unitWindow } from '../unit-window.ts';
import { firstMarkedOfTwo, firstTwoAsUnits, hintEqual, markEqual, markHinted, repeated, WORD } from '../words.ts';

const CAPACITY = 1 << 14;
/** A longer range is quicker to make a string of than to copy. */
const LONGEST_COPIED = 512;
/** Up to this many characters, a loop over single ones is quicker than a native call. */
const LONGEST_LOOPED = 64;
const LONGEST_WIDENED = WORD * LONGEST_LOOPED;
export const PACKED_WORDS = 3;
const BEYOND_ASCII = 0x80808080 | 0;
const LAST_LATIN1 = 0xff;
// https://www.rfc-editor.org/rfc/rfc3629#section-4
const FIRST_BEYOND_ASCII = 0x80;
const CONTINUATION = 0x80;
const PAYLOAD = 0x3f;
const FIRST_OF_TWO = 0xc2;
const FIRST_OF_THREE = 0xe0;
const FIRST_OF_FOUR = 0xf0;
const LEAST_IN_THREE = 0x800;
const SURROGATE_MASK = 0xf800;
const SURROGATES = 0xd800;
const RETURNS = repeated(0x0d);
// "<" differs from ">" in one bit, and so does a quote from "&". With that bit set, one test finds both.
const BRACKETS = repeated(0x3e);
const BRACKET_BITS = repeated(0x02);
const AMPERSANDS = repeated(0x26);
const QUOTE_BITS = repeated(0x04);

// Text gathers here until it is made a string. All builders share it, so one must finish before the next starts.
// A character takes a byte of `pending`. Where that is too little, `units` takes over all up to that character, at
// the same offsets.
const pending = new Uint8Array(CAPACITY + LONGEST_COPIED + WORD);
const pendingWords = new DataView(pending.buffer, pending.byteOffset, pending.length);
const units = new Uint16Array(pending.length);
const unitWords = new DataView(units.buffer);
const unitBytes = new Uint8Array(units.buffer);

interface Replacement {
  start: number;
  stop: number;
  text: string;
}

/**
 * Makes one string of many ranges of a source and short strings. Adding them with `+` would make two objects of
 * each, which costs more than parsing did, and more again once a long result keeps the garbage collector busy.
 */
export class TextBuilder {
  readonly source: Source;
  /** The bits that mark a code which is not the character itself, but part of one. */
  private readonly partBits: number;
  /** Those that mark one which may stand for a wider character. */
  private readonly wideBits: number;
  private pieces: string[] | undefined = undefined;
  private piecesLength = 0;
  private pendingLength = 0;
  /** How much of the pending text is in `units`. */
  private unitsLength = 0;
  private replacements: Replacement[] | undefined = undefined;

  constructor(source: Source) {
    this.source = source;
    this.partBits = source.isUtf8 ? BEYOND_ASCII : 0;
    this.wideBits = source.isWide ? BEYOND_ASCII : 0;
  }

  /** How long the text is, if nothing was replaced. */
  get length(): number {
    return this.piecesLength + this.pendingLength;
  }

  /** Adds characters as they are written in the source. */
  copy(start: number, stop: number): void {
    const { source, pendingLength, partBits } = this;
    if (stop - start <= LONGEST_COPIED) {
      const { words } = source;
      let bits = 0;
      for (let from = start, to = pendingLength; from < stop && (bits & partBits) === 0; from += WORD, to += WORD) {
        const word = words.getInt32(from, true);
        pendingWords.setInt32(to, word, true);
        bits |= word;
      }
      if ((bits & partBits) === 0) {
        this.takeCopied(start, stop, bits);
        return;
      }
      if (this.copyDecoded(start, stop)) return;
    }
    this.add(source.isUtf8 ? source.markup(start, stop) : source.slice(start, stop));
  }

  /**
   * Adds the start of a range, and gives where it stopped: at the latest before an angle bracket, a quote, "&", CR,
   * a code below `lowest`, or the code `special`. This spares reading the usual text twice.
   */
  copyUnmarked(start: number, stop: number, lowest: number, special: number): number {
    const { partBits } = this;
    const { words } = this.source;
    const floors = repeated(lowest | 0);
    const specials = repeated(special | 0);
    const shift = (this.pendingLength - start) | 0;
    let copied = Math.min(stop | 0, (start + LONGEST_COPIED) | 0);
    let bits = 0;
    for (let at = start | 0; at < copied; at = (at + WORD) | 0) {
      const word = words.getInt32(at, true);
      pendingWords.setInt32((at + shift) | 0, word, true);
      bits |= word;
      const hints =
        (word - floors) |
        hintEqual(word, RETURNS) |
        hintEqual(word | BRACKET_BITS, BRACKETS) |
        hintEqual(word | QUOTE_BITS, AMPERSANDS);
      const marks = markHinted(word, hints) | markEqual(word, specials) | (word & partBits);
      if (marks === 0) continue;
      copied = Math.min(copied, (at + firstMarkedOfTwo(marks, 0)) | 0);
      break;
    }
    this.takeCopied(start, copied, bits);
    return copied;
  }

  /** Adds an ASCII character. */
  addCode(code: number): void {
    pending[this.pendingLength] = code;
    this.extendTo(this.pendingLength + 1);
  }

  /** Adds the first `length` characters of the PACKED_WORDS at an index. It has no loop to mispredict. */
  addPacked(words: Int32Array, index: number, length: number): void {
    const { pendingLength } = this;
    pendingWords.setInt32(pendingLength, words[index * PACKED_WORDS], true);
    pendingWords.setInt32(pendingLength + WORD, words[index * PACKED_WORDS + 1], true);
    pendingWords.setInt32(pendingLength + 2 * WORD, words[index * PACKED_WORDS + 2], true);
    this.extendTo(pendingLength + length);
  }

  /** As `add`, but quicker for a name, a mark or the like. */
  addShort(text: string): void {
    const { pendingLength } = this;
    const { length } = text;
    let bits = length <= LONGEST_COPIED ? 0 : BEYOND_ASCII;
    for (let at = 0; at < length && at < LONGEST_COPIED; at++) {
      const code = codeAt(text, at);
      bits |= code;
      pending[pendingLength + at] = code;
    }
    if ((bits & ~LAST_LATIN1) === 0) this.extendTo(pendingLength + length);
    else this.add(text);
  }

  add(text: string): void {
    const { length } = text;
    if (length > LONGEST_LOOPED) {
      this.piecesLength += length;
      this.flush().push(text);
      return;
    }
    const start = this.pendingLength;
    let bits = 0;
    for (let at = 0; at < length; at++) {
      const code = codeAt(text, at);
      bits |= code;
      pending[start + at] = code;
    }
    if (bits > LAST_LATIN1) {
      this.widen(length);
      for (let at = 0; at < length; at++) units[start + at] = codeAt(text, at);
    }
    this.extendTo(start + length);
  }

  /** Changes a range of what was added, by its offsets before any change. Ranges do not overlap. */
  replace(start: number, stop: number, text: string): void {
    this.replacements ??= [];
    this.replacements.push({ start, stop, text });
  }

  /** The text so far. It does not keep the page alive. */
  finish(): string {
    const text = this.pieces === undefined ? this.pendingText() : joined(this.flush());
    return this.replacements === undefined ? text : replaced(text, this.replacements);
  }

  /** For a range whose codes, which have these bits, were just put after the pending text. */
  private takeCopied(start: number, stop: number, bits: number): void {
    if ((bits & this.wideBits) !== 0) this.copyUnits(start, stop);
    this.extendTo(this.pendingLength + stop - start);
  }

  /** Adds a short range of UTF-8 without making a string of it, unless it has a character of four bytes or a broken one. */
  private copyDecoded(start: number, stop: number): boolean {
    const { codes } = this.source;
    this.widen(0);
    let to = this.pendingLength;
    for (let at = start; at < stop; to++) {
      let unit = codes[at++];
      if (unit >= FIRST_BEYOND_ASCII) {
        const second = codes[at++] ^ CONTINUATION;
        const isShort = unit < FIRST_OF_THREE;
        const third = isShort ? 0 : codes[at++] ^ CONTINUATION;
        if ((second | third) > PAYLOAD || unit < FIRST_OF_TWO || unit >= FIRST_OF_FOUR || at > stop) return false;
        unit = isShort ? ((unit & 0x1f) << 6) | second : ((unit & 0x0f) << 12) | (second << 6) | third;
        if (!isShort && (unit < LEAST_IN_THREE || (unit & SURROGATE_MASK) === SURROGATES)) return false;
      }
      units[to] = unit;
    }
    this.unitsLength = to;
    this.extendTo(to);
    return true;
  }

  private copyUnits(start: number, stop: number): void {
    this.widen(stop - start);
    const first = unitsAt(this.source, start, stop);
    const end = (first + (stop - start) * UNIT) | 0;
    const shift = (this.pendingLength * UNIT - first) | 0;
    for (let at = first; at < end; at = (at + 2 * WORD) | 0) {
      unitWords.setInt32((at + shift) | 0, unitWindow.getInt32(at, true), true);
      unitWords.setInt32((at + shift + WORD) | 0, unitWindow.getInt32((at + WORD) | 0, true), true);
    }
  }

  /** Brings `units` up to the end of the pending text, where the caller then puts `count` more. */
  private widen(count: number): void {
    const { unitsLength: from, pendingLength } = this;
    this.unitsLength = pendingLength + count;
    if (pendingLength - from > LONGEST_WIDENED) {
      units.set(pending.subarray(from, pendingLength), from);
      return;
    }
    for (let at = from; at < pendingLength; at = (at + WORD) | 0) {
      const word = pendingWords.getInt32(at, true);
      unitWords.setInt32((at * UNIT) | 0, firstTwoAsUnits(word), true);
      unitWords.setInt32((at * UNIT + WORD) | 0, firstTwoAsUnits(word >> 16), true);
    }
  }

  private extendTo(length: number): void {
    this.pendingLength = length;
    if (length >= CAPACITY) this.flush();
  }

  private pendingText(): string {
    const { pendingLength } = this;
    if (this.unitsLength > 0) {
      this.widen(0);
      return ucs2Slice.call(unitBytes, 0, pendingLength * UNIT);
    }
    return pendingLength === 1 ? String.fromCharCode(pending[0]) : latin1Slice.call(pending, 0, pendingLength);
  }

  private flush(): string[] {
    // A short page can ask for this much, as a parser repeats a misnested tag with all its attributes.
    if (this.length > MAX_STRING_LENGTH) {
      throw new LimitError(`the result is over the ${MAX_STRING_LENGTH} characters that a string can hold`);
    }
    this.pieces ??= [];
    if (this.pendingLength > 0) this.pieces.push(this.pendingText());
    this.piecesLength += this.pendingLength;
    this.pendingLength = 0;
    this.unitsLength = 0;
    return this.pieces;
  }
}

function joined(pieces: string[]): string {
  return pieces.length === 1 ? detach(pieces[0]) : pieces.join('');
}

function replaced(text: string, replacements: Replacement[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const { start, stop, text: newText } of replacements.sort((a, b) => a.start - b.start)) {
    pieces.push(text.slice(copied, start), newText);
    copied = stop;
  }
  pieces.push(text.slice(copied));
  return pieces.join('');
}
