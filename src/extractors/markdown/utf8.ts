import { utf8Text } from '#platform';
import { LimitError } from '../../base/errors.ts';
import { codeAt } from '../../base/strings.ts';
import { WORD } from '../../tree/words.ts';
import { FIRST_BEYOND_ASCII } from './characters.ts';

/** Enough for nearly any page. Writers share it, so one must finish before the next starts. */
const sharedBytes = new Uint8Array(1 << 19);
const sharedWords = new DataView(sharedBytes.buffer);
/** There is always this much room, for marks and for words that are copied whole. */
const SPARE = 64;
/** About the longest string that engines can make. */
const MOST_BYTES = 500_000_000;
const REPLACEMENT = 0xfffd;
const encoder = new TextEncoder();

/** Text that is gathered as UTF-8. Unlike a `TextBuilder`, it lets what was written be read and changed. */
export class Utf8Buffer {
  bytes = sharedBytes;
  words = sharedWords;
  length = 0;
  /** As a number, since that of `bytes` is slow to read. */
  private capacity = sharedBytes.length - SPARE;

  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(this.length + count + SPARE);
  }

  add(code: number): void {
    this.reserve(1);
    this.bytes[this.length++] = code;
  }

  addText(text: string): void {
    const { length } = text;
    this.reserve(3 * length);
    const { bytes } = this;
    let to = this.length;
    let at = 0;
    if (length < SPARE)
      for (; at < length && codeAt(text, at) < FIRST_BEYOND_ASCII; at++) bytes[to++] = codeAt(text, at);
    this.length = at === length ? to : to + encoder.encodeInto(text.slice(at), bytes.subarray(to)).written;
  }

  /** Copies ASCII, eight bytes at a time. So `words` must go on for seven after `stop`. */
  addWords(words: DataView, start: number, stop: number): void {
    this.reserve(stop - start);
    const target = this.words;
    const shift = (this.length - start) | 0;
    for (let at = start | 0; at < stop; at = (at + 2 * WORD) | 0) {
      target.setInt32((at + shift) | 0, words.getInt32(at, true), true);
      target.setInt32((at + shift + WORD) | 0, words.getInt32((at + WORD) | 0, true), true);
    }
    this.length = stop + shift;
  }

  addCodePoint(point: number): void {
    this.reserve(4);
    const { bytes } = this;
    const count = utf8Length(point);
    bytes[this.length++] = count === 1 ? point : (0xf00 >> count) | (point >> (6 * (count - 1)));
    for (let shift = 6 * (count - 2); shift >= 0; shift -= 6) bytes[this.length++] = 0x80 | ((point >> shift) & 0x3f);
  }

  insert(at: number, code: number, count = 1): void {
    this.reserve(count);
    this.bytes.copyWithin(at + count, at, this.length).fill(code, at, at + count);
    this.length += count;
  }

  get last(): number {
    return this.length === 0 ? 0 : this.bytes[this.length - 1];
  }

  finish(): string {
    return utf8Text(this.bytes, 0, this.length);
  }

  private grow(size: number): void {
    if (size > MOST_BYTES) throw new LimitError(`the Markdown is over the ${MOST_BYTES} bytes that a string can hold`);
    const bytes = new Uint8Array(Math.min(2 * size, MOST_BYTES));
    bytes.set(this.bytes.subarray(0, this.length));
    this.bytes = bytes;
    this.capacity = (bytes.length - SPARE) | 0;
    this.words = new DataView(bytes.buffer);
  }
}

export function utf8Length(point: number): number {
  return point < FIRST_BEYOND_ASCII ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** The character that starts at an offset, or U+FFFD if the bytes there are not UTF-8. */
export function codePointAt(bytes: Uint8Array, at: number): number {
  const first = bytes[at];
  if (first < FIRST_BEYOND_ASCII) return first;
  const count = Math.clz32(~first << 24);
  let point = first & (0x7f >> count);
  for (let next = at + 1; next < at + count; next++) {
    if (!isContinuation(bytes[next])) return REPLACEMENT;
    point = (point << 6) | (bytes[next] & 0x3f);
  }
  return utf8Length(point) === count && count > 1 && point <= 0x10ffff ? point : REPLACEMENT;
}
