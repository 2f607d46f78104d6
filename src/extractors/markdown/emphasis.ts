// Whether `*` and `~~` count as emphasis depends on the characters on both sides of each, so they are first written
// as placeholders, and settled when the line is whole: https://spec.commonmark.org/0.31.2/#left-flanking-delimiter-run
import { Ascii, isPunctuation } from './characters.ts';
import { codePointAt, isContinuation, type Utf8Buffer } from './utf8.ts';

/** Control characters, which text never brings into the output. */
const PLACEHOLDER = 1;
const DROPPED = 2;

/** A pair of delimiters, each `width` characters long, by their offsets. */
export interface Emphasis {
  mark: Ascii.Star | Ascii.Tilde;
  width: number;
  open: number;
  close: number;
  /** Whether it lies within another pair. */
  isNested: boolean;
}

export function isPlaceholder(byte: number): boolean {
  return byte === PLACEHOLDER;
}

/** Gives the offset of the delimiter. */
export function addPlaceholder(buffer: Utf8Buffer, width: number): number {
  for (let count = 0; count < width; count++) buffer.add(PLACEHOLDER);
  return buffer.length - width;
}

/** Writes the pairs that a renderer will take as emphasis. The others would show as text, and are dropped. */
export function settleEmphasis(buffer: Utf8Buffer, lineStart: number, pairs: Emphasis[]): void {
  const { bytes } = buffer;
  const verdicts = pairs.map((pair) => isReadAsEmphasis(buffer, lineStart, pair));
  let hasDropped = false;
  for (let index = 0; index < pairs.length; index++) {
    const { mark, width, open, close } = pairs[index];
    const startsWithOuter = index > 0 && pairs[index - 1].open + pairs[index - 1].width === open;
    // A delimiter that touches the end of another would form one run with it.
    const isKept = verdicts[index] && ((startsWithOuter && bytes[open - 1] !== DROPPED) || !followsMark(bytes, open));
    const code = isKept ? mark : DROPPED;
    bytes[open] = bytes[open + width - 1] = bytes[close] = bytes[close + width - 1] = code;
    hasDropped ||= !isKept;
  }
  if (hasDropped) removeDropped(buffer, lineStart);
}

function removeDropped(buffer: Utf8Buffer, lineStart: number): void {
  const { bytes, length } = buffer;
  let to = lineStart;
  for (let at = lineStart, followsDropped = false; at < length; at++) {
    const byte = bytes[at];
    // What now meets must not make an image of a link, nor a link of a footnote's reference.
    if (followsDropped && byte === Ascii.OpenBracket && bytes[to - 1] === Ascii.Exclamation) {
      bytes[to - 1] = Ascii.Backslash;
      bytes[to++] = Ascii.Exclamation;
    } else if (followsDropped && (byte === Ascii.OpenParenthesis || byte === Ascii.Colon)) {
      if (bytes[to - 1] === Ascii.CloseBracket) bytes[to++] = Ascii.Backslash;
    }
    followsDropped = byte === DROPPED;
    if (!followsDropped) bytes[to++] = byte;
  }
  buffer.length = to;
}

function followsMark(bytes: Uint8Array, offset: number): boolean {
  let at = offset - 1;
  while (bytes[at] === DROPPED) at--;
  return bytes[at] === Ascii.Star || bytes[at] === Ascii.Tilde;
}

function isReadAsEmphasis({ bytes, length }: Utf8Buffer, lineStart: number, pair: Emphasis): boolean {
  const { open, close, width } = pair;
  const before = characterBefore(bytes, lineStart, open);
  const after = characterAfter(bytes, close + width, length);
  const isFreeBefore = before === Ascii.Space || isPunctuation(before);
  const isFreeAfter = after === Ascii.Space || isPunctuation(after);
  // Elsewhere, an inner delimiter could also be read as the end of the outer pair.
  if (pair.isNested && !(before === Ascii.Space && isFreeAfter)) return false;
  // A delimiter next to this one counts as punctuation.
  const startsWithMark = isPlaceholder(bytes[open + width]) || isPunctuation(codePointAt(bytes, open + width));
  const endsWithMark = isPlaceholder(bytes[close - 1]) || isPunctuation(characterBefore(bytes, lineStart, close));
  return (isFreeBefore || !startsWithMark) && (isFreeAfter || !endsWithMark);
}

function characterBefore(bytes: Uint8Array, lineStart: number, offset: number): number {
  let at = offset - 1;
  while (at >= lineStart && (isPlaceholder(bytes[at]) || isContinuation(bytes[at]))) at--;
  return at < lineStart ? Ascii.Space : codePointAt(bytes, at);
}

function characterAfter(bytes: Uint8Array, offset: number, lineStop: number): number {
  let at = offset;
  while (at < lineStop && isPlaceholder(bytes[at])) at++;
  return at === lineStop ? Ascii.Space : codePointAt(bytes, at);
}
