// What keeps a page's text from being read as Markdown, with as few backslashes as that takes.
import { ALPHANUMERIC, Ascii, byteTable, DIGITS } from './characters.ts';
import { isPlaceholder } from './emphasis.ts';
import type { Utf8Buffer } from './utf8.ts';

const ALWAYS_ESCAPED = byteTable(/[\\`*[\]<~]/);
const IN_RULE = byteTable(/[-=:| ]/);
const STARTS_BLOCK = byteTable(/[-=:|#>+\d]/);
const LONGEST_REFERENCE = 40;

/** Adds an ASCII character of text that is not code. */
export function addEscaped(buffer: Utf8Buffer, code: number, lineStart: number): void {
  // After a letter or digit, "_" cannot open emphasis.
  const mayOpenEmphasis = code === Ascii.Underscore && !ALPHANUMERIC[buffer.last];
  const endsReference = code === Ascii.Semicolon && endsWithReferenceName(buffer, lineStart);
  if (ALWAYS_ESCAPED[code] || mayOpenEmphasis || endsReference) buffer.add(Ascii.Backslash);
  buffer.add(code);
}

/** Whether the line ends with the likes of "&copy". */
function endsWithReferenceName({ bytes, length }: Utf8Buffer, lineStart: number): boolean {
  let at = length - 1;
  const limit = Math.max(lineStart, at - LONGEST_REFERENCE);
  while (at > limit && (ALPHANUMERIC[bytes[at]] || bytes[at] === Ascii.Hash || isPlaceholder(bytes[at]))) at--;
  return at >= lineStart && bytes[at] === Ascii.Ampersand;
}

/** For a whole line of a paragraph, which must not start a heading, quote, list, rule or table. */
export function escapeLineStart(buffer: Utf8Buffer, start: number): void {
  const { bytes, length } = buffer;
  const first = bytes[start];
  if (!STARTS_BLOCK[first]) return;
  const endsWord = (at: number) => at === length || bytes[at] === Ascii.Space;
  let at = start;
  if (DIGITS[first]) {
    while (at < length && DIGITS[bytes[at]]) at++;
    const isMarker = at < length && (bytes[at] === Ascii.Dot || bytes[at] === Ascii.CloseParenthesis);
    if (isMarker && endsWord(at + 1)) buffer.insert(at, Ascii.Backslash);
    return;
  }
  while (at < length && (first === Ascii.Hash ? bytes[at] === Ascii.Hash : IN_RULE[bytes[at]])) at++;
  const isBullet = (first === Ascii.Dash || first === Ascii.Plus) && endsWord(start + 1);
  const isMarkup = first === Ascii.Hash ? endsWord(at) : at === length || first === Ascii.GreaterThan || isBullet;
  if (isMarkup) buffer.insert(start, Ascii.Backslash);
}

/** A line that starts with a link whose code has "]:" would define a link, and vanish. An escaped space keeps it. */
export function escapeDefinition(buffer: Utf8Buffer, start: number): void {
  const { bytes, length } = buffer;
  if (bytes[start] !== Ascii.OpenBracket) return;
  let at = start;
  while (at < length && bytes[at] !== Ascii.CloseBracket) at += bytes[at] === Ascii.Backslash ? 2 : 1;
  if (at + 1 >= length || bytes[at + 1] !== Ascii.Colon) return;
  for (const [index, code] of [...'&#32;'].entries()) buffer.insert(start + index, code.charCodeAt(0));
}

/** A renderer drops the "#" that end a heading. */
export function escapeHeadingEnd(buffer: Utf8Buffer): void {
  let at = buffer.length;
  while (buffer.bytes[at - 1] === Ascii.Hash) at--;
  if (at < buffer.length && buffer.bytes[at - 1] === Ascii.Space) buffer.insert(at, Ascii.Backslash);
}

/** Puts backticks around the code that was written from `start`, more of them than it has in a row. */
export function fenceCode(buffer: Utf8Buffer, start: number): void {
  let longest = 0;
  for (let at = start, run = 0; at < buffer.length; at++) {
    run = buffer.bytes[at] === Ascii.Backtick ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  if (longest > 0) {
    buffer.insert(start, Ascii.Space);
    buffer.add(Ascii.Space);
  }
  buffer.insert(start, Ascii.Backtick, longest + 1);
  buffer.insert(buffer.length, Ascii.Backtick, longest + 1);
}

/** Text for the brackets of an image. */
export function escapedLabel(text: string): string {
  if (!/[^ -)+-:?-Za-z]/.test(text)) return text;
  return text.replace(/[\\`*_[\]<~|]|&(?=#?\w+;)/g, '\\$&').replace(/\p{Cc}/gu, '');
}

/** A URL for the parentheses of a link or image. */
export function escapedUrl(url: string): string {
  if (!/[^!-:=?-[\]-_a-{}~]|[()]/.test(url)) return url;
  return url.replace(/[\p{Cc} <>|`\\]/gu, encodeURIComponent).replace(/[()]|&(?=#?\w+;)/g, '\\$&');
}
