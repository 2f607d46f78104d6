// Most of a page's text is the same in Markdown, and is copied from the source without being decoded.
import { isWhitespace } from '../../base/whitespace.ts';
import { LITERAL, RAW } from '../../tree/layout.ts';
import { unitStop } from '../../tree/output/escaping.ts';
import { RecentStrings } from '../../tree/recent-strings.ts';
import type { Source } from '../../tree/source.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { markEqual, repeated, WORD } from '../../tree/words.ts';
import { Ascii, byteTable, FIRST_BEYOND_ASCII } from './characters.ts';
import { codePointAt, isContinuation, type Utf8Buffer } from './utf8.ts';
import { Gap, type MarkdownWriter } from './writer.ts';

const NOT_COPIED = byteTable(/[^ -~]|[\\`*_[\]<~|&;]/);
/** In UTF-8, only a few first bytes can start a space or an invisible character. */
const NOT_COPIED_IN_UTF8 = NOT_COPIED.map((flag, code) =>
  code < FIRST_BEYOND_ASCII ? flag : Number([0xc2, 0xe1, 0xe2, 0xe3, 0xef].includes(code)),
);
const TWO_SPACES = 0x2020;
const SPACES = repeated(Ascii.Space);
const DECODED = new RecentStrings((source, start, stop) => source.text(start, stop));

export function writeText(writer: MarkdownWriter, tree: Tree, text: number): void {
  if (tree.head(text) & (LITERAL | RAW)) {
    writer.addText(textValue(tree, text));
    return;
  }
  const { source } = tree;
  const { codes } = source;
  const notCopied = source.isUtf8 ? NOT_COPIED_IN_UTF8 : NOT_COPIED;
  for (let at = tree.start(text), stop = tree.stop(text); at < stop; ) {
    const code = codes[at];
    if (isWhitespace(code)) {
      at++;
      while (at + WORD <= stop && source.words.getInt32(at, true) === SPACES) at += WORD;
      while (at < stop && isWhitespace(codes[at])) at++;
      writer.widen(Gap.Space);
    } else if (notCopied[code] || (writer.followsReference && code < FIRST_BEYOND_ASCII)) {
      at = writeUnit(writer, source, at, stop);
    } else {
      writer.startText();
      at = copyWords(writer.buffer, source, notCopied, at, stop);
    }
  }
}

/** Copies words and the single spaces between them, and gives where it stopped. */
function copyWords(
  buffer: Utf8Buffer,
  { codes, words }: Source,
  notCopied: Uint8Array,
  start: number,
  stop: number,
): number {
  buffer.reserve(stop - start);
  const { bytes } = buffer;
  const shift = (buffer.length - start) | 0;
  let at = start | 0;
  for (const lastWord = stop - WORD; at < lastWord; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    const flags =
      notCopied[word & 0xff] | notCopied[(word >> 8) & 0xff] | notCopied[(word >> 16) & 0xff] | notCopied[word >>> 24];
    if ((flags | markEqual((word ^ SPACES) | (words.getInt32((at + 1) | 0, true) ^ SPACES), 0)) !== 0) break;
    buffer.words.setInt32((at + shift) | 0, word, true);
  }
  for (let pair = 0; at < stop; at = (at + 1) | 0) {
    const code = codes[at];
    pair = ((pair << 8) | code) & 0xffff;
    if (notCopied[code] !== 0 || pair === TWO_SPACES) break;
    bytes[(at + shift) | 0] = code;
  }
  if (codes[at - 1] === Ascii.Space) at--;
  buffer.length = at + shift;
  return at;
}

/** Writes one character or character reference, and gives where it stops. */
function writeUnit(writer: MarkdownWriter, source: Source, start: number, limit: number): number {
  const { codes } = source;
  const code = codes[start];
  if (code === Ascii.Ampersand || (code >= FIRST_BEYOND_ASCII && !source.isUtf8)) {
    const stop = unitStop(source, start, limit);
    writer.addText(code === Ascii.Ampersand ? DECODED.get(source, start, stop) : source.slice(start, stop));
    return stop;
  }
  writer.addCharacter(codePointAt(codes, start));
  let stop = start + 1;
  if (code >= FIRST_BEYOND_ASCII) while (isContinuation(codes[stop])) stop++;
  return stop;
}
