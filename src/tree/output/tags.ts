// The parts of tags, for all that writes markup.
import { byteView, writeLatin1 } from '#platform';
import { KNOWN_TAGS, Tag } from '../tags.ts';
import { WORD } from '../words.ts';
import { PACKED_WORDS, type TextBuilder } from './text-builder.ts';

export enum Mark {
  Space = 0x20,
  Quote = 0x22,
  Slash = 0x2f,
  Open = 0x3c,
  Equals = 0x3d,
  Close = 0x3e,
}

const PACKED_LENGTH = PACKED_WORDS * WORD;

/** The markup of each known tag, in as many words as `addPacked` reads. */
function packed(before: string, after: string): Int32Array {
  const words = new Int32Array(KNOWN_TAGS * PACKED_WORDS);
  const entry = (_: number, tag: number) => (before + Tag[tag] + after).padEnd(PACKED_LENGTH).slice(0, PACKED_LENGTH);
  writeLatin1(byteView(words.buffer), Array.from({ length: KNOWN_TAGS }, entry).join(''));
  return words;
}

const START_TAGS = packed('<', '');
const END_TAGS = packed('</', '>');

function isPacked(htmlTag: Tag, length: number): boolean {
  return htmlTag !== Tag.none && htmlTag < KNOWN_TAGS && length <= PACKED_LENGTH;
}

/** Writes a start tag up to its attributes. `htmlTag` only makes it quicker. */
export function openTag(builder: TextBuilder, name: string, htmlTag: Tag): void {
  const length = '<'.length + name.length;
  if (isPacked(htmlTag, length)) {
    builder.addPacked(START_TAGS, htmlTag, length);
    return;
  }
  builder.addCode(Mark.Open);
  builder.addShort(name);
}

export function writeEndTag(builder: TextBuilder, name: string, htmlTag = Tag.none): void {
  const length = '</>'.length + name.length;
  if (isPacked(htmlTag, length)) {
    builder.addPacked(END_TAGS, htmlTag, length);
    return;
  }
  builder.addCode(Mark.Open);
  builder.addCode(Mark.Slash);
  builder.addShort(name);
  builder.addCode(Mark.Close);
}

/** Writes an attribute up to its value, after which a quote is due. */
export function openAttribute(builder: TextBuilder, name: string): void {
  builder.addCode(Mark.Space);
  builder.addShort(name);
  builder.addCode(Mark.Equals);
  builder.addCode(Mark.Quote);
}
