import { byteView, latin1Slice, utf8Text, writeLatin1 } from '#platform';
import { type Allocate, ownMemory } from '../base/memory.ts';
import type { PageType } from '../base/page-type.ts';
import { decodeAttributeReferences, decodeReferences, decodeWholeReferences } from '../base/references.ts';
import { asciiLowerCase, detach } from '../base/strings.ts';
import { writeClamped } from './unit-window.ts';
import {
  AMPERSANDS,
  firstMarkedOfTwo,
  LOW_BITS,
  markEncoded,
  markOpenOrNul,
  markZeros,
  RETURNS,
  repeated,
  WORD,
} from './words.ts';

export const NUL = 0x00;
export const SPACE = 0x20;
export const GREATER_THAN = 0x3e;
export const UPPER_A = 0x41;
export const UPPER_Z = 0x5a;
export const CASE_DISTANCE = 0x20;
export const PADDING = 3 * WORD;
/** Beyond this distance, a call into native code is quicker than reading on. */
export const NEAR = 160;

let sourcesMade = 0;

/**
 * A page's markup, which the offsets in a tree refer to.
 *
 * UTF-8 is never decoded as a whole: offsets count its bytes, in which all of HTML's syntax stands as
 * it is, and only the values that someone asks for are decoded. For a string or another encoding,
 * offsets count the characters of the decoded text.
 *
 * No string that a method returns keeps the page alive, but for `view` and `slice`.
 */
export class Source {
  /**
   * A byte for each offset; 255 for a character above that. Some ">" follow the last, so
   * that loops over a tag need not watch for the end.
   */
  readonly codes: Uint8Array;
  /** The same bytes, for words.ts. */
  readonly words: DataView;
  readonly length: number;
  /** The standard's name of the encoding that the page came in; `UTF-8` for a string. */
  readonly encoding: string;
  /** Whether offsets count bytes of UTF-8. */
  readonly isUtf8: boolean;
  /** Whether it is a text with a character that no code can hold. */
  readonly isWide: boolean;
  readonly serial = sourcesMade++;
  /** Where its memory is from, as will be its tree's. */
  readonly allocate: Allocate;
  /** How it is read. In XML, a character reference needs its ";". */
  type: PageType = 'html';
  private knownView: string | undefined;

  /** Copies the bytes, unless `allocate` has lent them, so the caller is free to reuse them. */
  static ofUtf8(bytes: Uint8Array, allocate = ownMemory): Source {
    return new Source(allocate, bytes, 'UTF-8');
  }

  static ofText(text: string, encoding = 'UTF-8', allocate = ownMemory): Source {
    return new Source(allocate, text, encoding);
  }

  private constructor(allocate: Allocate, markup: string | Uint8Array, encoding: string) {
    const length = markup.length | 0;
    const text = typeof markup === 'string' ? markup : undefined;
    const { buffer, byteOffset } = allocate(length + PADDING, typeof markup === 'string' ? undefined : markup);
    this.allocate = allocate;
    this.codes = byteView(buffer, byteOffset, length + PADDING);
    this.words = new DataView(buffer, byteOffset, length + PADDING);
    for (let at = length; at < length + PADDING; at += WORD) this.words.setInt32(at, repeated(GREATER_THAN));
    this.length = length;
    this.encoding = encoding;
    this.isUtf8 = text === undefined;
    this.isWide = text !== undefined && /[\u0100-\uffff]/.test(text);
    this.knownView = text;
    if (typeof markup !== 'string') {
      if (markup.buffer !== buffer || markup.byteOffset !== byteOffset) this.codes.set(markup);
    } else if (this.isWide) writeClamped(this, new Uint8ClampedArray(buffer, byteOffset, length));
    else writeLatin1(this.codes, markup);
  }

  readAs(type: PageType): this {
    this.type = type;
    return this;
  }

  /** A string with one character for each offset, to search with patterns. For UTF-8 it is made on first use. */
  get view(): string {
    this.knownView ??= latin1Slice.call(this.codes, 0, this.length);
    return this.knownView;
  }

  /** A part of `view`, without making the whole. */
  slice(start: number, stop: number): string {
    return this.knownView?.slice(start, stop) ?? latin1Slice.call(this.codes, start, Math.min(stop, this.length));
  }

  /** The next offset of an ASCII character, or `length` if there is none. */
  find(code: number, from: number): number {
    const { words, length } = this;
    const pattern = Math.imul(code, LOW_BITS);
    const nearStop = Math.min((from + NEAR) | 0, length);
    let at = from | 0;
    for (; at < nearStop; at = (at + 2 * WORD) | 0) {
      const first = markZeros(words.getInt32(at, true) ^ pattern);
      const second = markZeros(words.getInt32((at + WORD) | 0, true) ^ pattern);
      if ((first | second) !== 0) return Math.min((at + firstMarkedOfTwo(first, second)) | 0, length);
    }
    return this.findFar(code, at) | 0;
  }

  /** The next offset of "<" or NUL, or `length`. Looking for NUL apart would read the whole page, not just its text. */
  findInText(from: number): number {
    const { words, length } = this;
    for (let at = from | 0; at < length; at = (at + 2 * WORD) | 0) {
      const first = markOpenOrNul(words.getInt32(at, true));
      const second = markOpenOrNul(words.getInt32((at + WORD) | 0, true));
      if ((first | second) !== 0) return (at + firstMarkedOfTwo(first, second)) | 0;
    }
    return length;
  }

  private findFar(code: number, from: number): number {
    const found = this.codes.indexOf(code, from);
    return found < 0 ? this.length : Math.min(found | 0, this.length);
  }

  /** Whether the lower-case ASCII `word`, which has no ">", stands at `start` in any case. */
  spells(start: number, word: string): boolean {
    const { codes } = this;
    for (let i = 0; i < word.length; i++) {
      const code = codes[start + i];
      if ((code >= UPPER_A && code <= UPPER_Z ? code + CASE_DISTANCE : code) !== word.charCodeAt(i)) return false;
    }
    return true;
  }

  /** Whether an ASCII text stands at `start`, in its own case. */
  has(start: number, ascii: string): boolean {
    const { codes } = this;
    for (let i = 0; i < ascii.length; i++) if (codes[start + i] !== ascii.charCodeAt(i)) return false;
    return true;
  }

  /** Whether a range is ASCII that reads the same decoded, as most do, with no character below `lowest`. */
  isPlain(start: number, stop: number, lowest = NUL + 1): boolean {
    const { words } = this;
    const floors = Math.imul(lowest, LOW_BITS);
    for (let at = start | 0; at < stop; at = (at + 2 * WORD) | 0) {
      const first = markEncoded(words.getInt32(at, true), floors);
      const second = markEncoded(words.getInt32((at + WORD) | 0, true), floors);
      if ((first | second) !== 0) return at + firstMarkedOfTwo(first, second) >= stop;
    }
    return true;
  }

  /** Whether a range has no "&", CR or NUL. Searching a string of 16-bit units for those takes far longer. */
  private isVerbatim(start: number, stop: number): boolean {
    const { words } = this;
    for (let at = start | 0; at < stop; at = (at + WORD) | 0) {
      const word = words.getInt32(at, true);
      const marks = markZeros(word) | markZeros(word ^ AMPERSANDS) | markZeros(word ^ RETURNS);
      if (marks !== 0) return at + firstMarkedOfTwo(marks, 0) >= stop;
    }
    return true;
  }

  /** The characters as they were written. */
  markup(start: number, stop: number): string {
    if (this.isUtf8) return utf8Text(this.codes, start, Math.min(stop, this.length));
    if (this.isWide) return detach(this.slice(start, stop));
    return latin1Slice.call(this.codes, start, Math.min(stop, this.length));
  }

  /** Text in which only line breaks and NUL are replaced: a script, a comment. */
  rawText(start: number, stop: number): string {
    const text = this.markup(start, stop);
    const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    return lines.includes('\0') ? lines.replaceAll('\0', '\ufffd') : lines;
  }

  /** A tag or attribute name. */
  name(start: number, stop: number): string {
    return this.isPlain(start, stop)
      ? this.plain(start, stop).toLowerCase()
      : asciiLowerCase(this.rawText(start, stop));
  }

  text(start: number, stop: number): string {
    if (this.isPlain(start, stop)) return this.plain(start, stop);
    if (this.isVerbatim(start, stop)) return this.markup(start, stop);
    const text = this.rawText(start, stop);
    return this.type === 'html' ? decodeReferences(text) : decodeWholeReferences(text);
  }

  attributeValue(start: number, stop: number): string {
    if (this.isPlain(start, stop, SPACE)) return this.plain(start, stop);
    const text = this.rawText(start, stop);
    return this.type === 'html' ? decodeAttributeReferences(text) : decodeWholeReferences(text.replace(/[\t\n]/g, ' '));
  }

  /** A range that `isPlain`. */
  plain(start: number, stop: number): string {
    return stop - start === 1 ? String.fromCharCode(this.codes[start]) : latin1Slice.call(this.codes, start, stop);
  }
}
