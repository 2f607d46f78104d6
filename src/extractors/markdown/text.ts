// Most of a page's text is the same in Markdown, and is copied from the source without being decoded.
import { oneLine } from '../../base/whitespace.ts';
import { attributeValue } from '../../tree/attributes.ts';
import { LITERAL, NONE, RAW } from '../../tree/layout.ts';
import { unitStop } from '../../tree/output/escaping.ts';
import { RecentStrings } from '../../tree/recent-strings.ts';
import type { Source } from '../../tree/source.ts';
import { textValue } from '../../tree/text-content.ts';
import type { Tree } from '../../tree/tree.ts';
import { afterBlanks, firstMarked } from '../../tree/word-scans.ts';
import { WORD } from '../../tree/words.ts';
import { Ascii, byteTable, classesOfWord, FIRST_BEYOND_ASCII, WHITESPACE } from './characters.ts';
import { escapedLabel } from './escaping.ts';
import { codePointAt, isContinuation, type Utf8Buffer } from './utf8.ts';
import { Gap, type MarkdownWriter } from './writer.ts';

const SPECIAL = /[^ -~]|[\\`*_[\]<~|&;]/;
/** In UTF-8, only these first bytes can start a space or an invisible character. */
const SPECIAL_FIRST_BYTES = [0xc2, 0xe1, 0xe2, 0xe3, 0xef];
/** The classes of a byte, repeated so that they also pick from `classesOfWord`. */
enum Class {
  NotCopied = 0x01010101,
  NotCopiedInUtf8 = 0x02020202,
  Space = 0x04040404,
}
const CLASSES = byteTable(SPECIAL).map((isSpecial, code) => {
  if (!isSpecial) return code === Ascii.Space ? Class.Space : 0;
  const isSpecialInUtf8 = code < FIRST_BEYOND_ASCII || SPECIAL_FIRST_BYTES.includes(code);
  return isSpecialInUtf8 ? Class.NotCopied | Class.NotCopiedInUtf8 : Class.NotCopied;
});
const DECODED = new RecentStrings((source, start, stop) => source.text(start, stop));

export function writeText(writer: MarkdownWriter, tree: Tree, text: number): void {
  if (tree.head(text) & (LITERAL | RAW)) {
    writer.addText(textValue(tree, text));
    return;
  }
  const { source } = tree;
  const { codes } = source;
  const notCopied = source.isUtf8 ? Class.NotCopiedInUtf8 : Class.NotCopied;
  for (let at = tree.start(text), stop = tree.stop(text); at < stop; ) {
    const code = codes[at];
    if (WHITESPACE[code] !== 0) {
      at = afterBlanks(source.words, at);
      writer.widen(Gap.Space);
    } else if (CLASSES[code] & notCopied || (writer.followsReference && code < FIRST_BEYOND_ASCII)) {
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
  if (source.codes[start] !== Ascii.Space && copyWords(buffer, source, Class.NotCopied, start, stop) === stop) return;
  buffer.length = length;
  buffer.addText(escapedLabel(oneLine(attributeValue(tree, attribute))));
}

/** Copies words and the single spaces between them, and gives where it stopped. */
function copyWords(
  buffer: Utf8Buffer,
  { codes, words }: Source,
  notCopied: Class,
  start: number,
  stop: number,
): number {
  buffer.reserve(stop - start);
  const shift = (buffer.length - start) | 0;
  const target = buffer.words;
  let at = start | 0;
  for (let spacesBefore = 0; at < stop; at = (at + WORD) | 0) {
    const word = words.getInt32(at, true);
    target.setInt32((at + shift) | 0, word, true);
    const classes = classesOfWord(word, CLASSES);
    const spaces = classes & Class.Space;
    const marks = (classes & notCopied) | (spaces & ((spaces << 8) | (spacesBefore >> 24)));
    spacesBefore = spaces;
    if (marks === 0) continue;
    at = (at + firstMarked(marks)) | 0;
    break;
  }
  // Back to `stop`, and then to before a last space. Branches would often be mispredicted here.
  at = (at - ((at - stop) & ((stop - at) >> 31))) | 0;
  at = (at + (((codes[at - 1] ^ Ascii.Space) - 1) >> 31)) | 0;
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
