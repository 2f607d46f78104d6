import { constants } from 'node:buffer';
import { LimitError } from '../../base/errors.ts';
import { detach } from '../../base/strings.ts';
import type { Source } from '../source.ts';
import { firstMarkedOfTwo, markEncoded, markEqual, repeated, WORD } from '../words.ts';

const CAPACITY = 1 << 14;
/** A longer range is quicker to make a string of than to copy. */
const LONGEST_COPIED = 512;
const BEYOND_ASCII = 0x80808080 | 0;
const LAST_ASCII = 0x7f;
// "<" differs from ">" in one bit, and so does a quote from "&". With that bit set, one test finds both.
const BRACKETS = repeated(0x3e);
const BRACKET_BITS = repeated(0x02);
const AMPERSANDS = repeated(0x26);
const QUOTE_BITS = repeated(0x04);

/** ASCII gathers here until it is made a string. All builders share it, so one must finish before the next starts. */
const pending = Buffer.allocUnsafeSlow(CAPACITY + LONGEST_COPIED + WORD);
const pendingWords = new DataView(pending.buffer, pending.byteOffset, pending.length);
const { latin1Slice }: { latin1Slice(this: Buffer, start: number, stop: number): string } = Buffer.prototype;

/**
 * Makes one string of many ranges of a source and short strings. Adding them with `+` would make two objects of
 * each, which costs more than parsing did, and more again once a long result keeps the garbage collector busy.
 */
export class TextBuilder {
  readonly source: Source;
  private pieces: string[] | undefined = undefined;
  private piecesLength = 0;
  private pendingLength = 0;

  constructor(source: Source) {
    this.source = source;
  }

  /** How long the text is, if nothing was replaced. */
  get length(): number {
    return this.piecesLength + this.pendingLength;
  }

  /** Adds characters as they are written in the source. */
  copy(start: number, stop: number): void {
    const { source, pendingLength } = this;
    if (stop - start <= LONGEST_COPIED) {
      const { words } = source;
      let bits = 0;
      for (let from = start, to = pendingLength; from < stop && (bits & BEYOND_ASCII) === 0; from += WORD, to += WORD) {
        bits = words.getInt32(from, true);
        pendingWords.setInt32(to, bits, true);
      }
      if ((bits & BEYOND_ASCII) === 0) {
        this.extendTo(pendingLength + stop - start);
        return;
      }
    }
    this.add(source.isUtf8 ? source.markup(start, stop) : source.slice(start, stop));
  }

  /**
   * Adds the start of a range, for as long as it `isPlain` and has no angle bracket or quote, and gives where it
   * stopped. This spares reading the usual text twice.
   */
  copyUnmarked(start: number, stop: number, lowest: number): number {
    const { words } = this.source;
    const floors = repeated(lowest);
    const shift = this.pendingLength - start;
    let copied = Math.min(stop, start + LONGEST_COPIED);
    for (let at = start; at < copied; at += WORD) {
      const word = words.getInt32(at, true);
      pendingWords.setInt32(at + shift, word, true);
      const marks =
        markEncoded(word, floors) | markEqual(word | BRACKET_BITS, BRACKETS) | markEqual(word | QUOTE_BITS, AMPERSANDS);
      if (marks === 0) continue;
      copied = Math.min(copied, at + firstMarkedOfTwo(marks, 0));
      break;
    }
    this.extendTo(copied + shift);
    return copied;
  }

  /** Adds an ASCII character. */
  addCode(code: number): void {
    pending[this.pendingLength] = code;
    this.extendTo(this.pendingLength + 1);
  }

  /** As `add`, but quicker for a name, a mark or the like. */
  addShort(text: string): void {
    const { pendingLength } = this;
    const { length } = text;
    let bits = length <= LONGEST_COPIED ? 0 : BEYOND_ASCII;
    for (let at = 0; at < length && at < LONGEST_COPIED; at++) {
      const code = text.charCodeAt(at);
      bits |= code;
      pending[pendingLength + at] = code;
    }
    if ((bits & ~LAST_ASCII) === 0) this.extendTo(pendingLength + length);
    else this.add(text);
  }

  add(text: string): void {
    if (text !== '') this.addReplaceable(text);
  }

  /** Adds a piece, and gives the number by which `replace` finds it. */
  addReplaceable(text: string): number {
    this.piecesLength += text.length;
    return this.flush().push(text) - 1;
  }

  replace(piece: number, text: string): void {
    (this.pieces as string[])[piece] = text;
  }

  /** The text so far. It does not keep the page alive. */
  finish(): string {
    if (this.pieces === undefined) return this.pendingText();
    const pieces = this.flush();
    return pieces.length === 1 ? detach(pieces[0]) : pieces.join('');
  }

  private extendTo(length: number): void {
    this.pendingLength = length;
    if (length >= CAPACITY) this.flush();
  }

  private pendingText(): string {
    return this.pendingLength === 1
      ? String.fromCharCode(pending[0])
      : latin1Slice.call(pending, 0, this.pendingLength);
  }

  private flush(): string[] {
    // A short page can ask for this much, as a parser repeats a misnested tag with all its attributes.
    if (this.length > constants.MAX_STRING_LENGTH) {
      throw new LimitError(`the result is over the ${constants.MAX_STRING_LENGTH} characters that a string can hold`);
    }
    this.pieces ??= [];
    if (this.pendingLength > 0) this.pieces.push(this.pendingText());
    this.piecesLength += this.pendingLength;
    this.pendingLength = 0;
    return this.pieces;
  }
}
