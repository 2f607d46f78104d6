// Most of a page's text is the same in Markdown, and is copied from the source without being decoded.
import { isWhitespace, oneLine } from '../../base/whitespace.ts';
import { attributeValue } from '../../tree/attributes.ts';
import { LITERAL, NONE, RAW } from '../../tree/layout.ts';
import { unitStop } from '../../tree/output/escaping.ts';
import { RecentStrings } from '../../tree/recent-strings.ts';
import type { Source } from '../../tree/source.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { afterBlanks, firstMarked } from '../../tree/word-scans.ts';
import { markEqual, repeated, WORD } from '../../tree/words.ts';
import { Ascii, byteTable, FIRST_BEYOND_ASCII, markListed } from './characters.ts';
import { escapedLabel } from './escaping.ts';
import { codePointAt, isContinuation, type Utf8Buffer } from './utf8.ts';
import { Gap, type MarkdownWriter } from './writer.ts';

const NOT_COPIED = byteTable(/[^ -~]|[\\`*_[\]<~|&;]/);
/** In UTF-8, only a few first bytes can start a space or an invisible character. */
const NOT_COPIED_IN_UTF8 = NOT_COPIED.map((flag, code) =>
  code < FIRST_BEYOND_ASCII ? flag : Number([0xc2, 0xe1, 0xe2, 0xe3, 0xef].includes(code)),
);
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
      at = afterBlanks(source.words, at);
      writer.widen(Gap.Space);
    } else if (notCopied[code] || (writer.followsReference && code < FIRST_BEYOND_ASCII)) {
      at = writeUnit(writer, source, at, stop);
    } else {
      writer.startText();
      at = copyWords(writer.buffer, source, notCopied, at, stop);
    }
  }
}

/** Writes an attribute, if there is one, as the text of an image. */
export function writeLabel(buffer: Utf8Buffer, tree: Tree, attribute: number): void {
  if (attribute === NONE) return;
  const { source } = tree;
  const { length } = buffer;
  const start = tree.split(attribute);
  const stop = tree.stop(attribute);
  if (source.codes[start] !== Ascii.Space && copyWords(buffer, source, NOT_COPIED, start, stop) === stop) return;
  buffer.length = length;
  buffer.addText(escapedLabel(oneLine(attributeValue(tree, attribute))));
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
  const shift = (buffer.length - start) | 0;
  const target = buffer.words;
  let at = start | 0;
  for (; at < stop; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    target.setInt32((at + shift) | 0, word, true);
    const marks =
      markListed(word, notCopied) | markEqual((word ^ SPACES) | (words.getInt32((at + 1) | 0, true) ^ SPACES), 0);
    if (marks === 0) continue;
    at = (at + firstMarked(marks)) | 0;
    break;
  }
  at = Math.min(at, stop);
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
