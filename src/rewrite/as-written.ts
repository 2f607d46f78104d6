import { intern, isAscii } from '../base/strings.ts';
import { attributeNameStop } from '../tree/attributes.ts';
import { attributeNameLength, LITERAL } from '../tree/layout.ts';
import type { Source } from '../tree/source.ts';
import { isVoid, KNOWN_TAGS, Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';

const SPACE = 0x20;
const QUOTE = 0x22;
const GREATER_THAN = 0x3e;

const CHANGES_IN_TEXT = 1;
const CHANGES_IN_VALUE = 2;
const CHANGES_IN_NAME = 4;
/** The flags above, shifted, are for a source whose offsets count bytes of UTF-8. */
const UTF8_SHIFT = 3;
const NAME_SLOTS = 4096;
const LONGEST_RECENT_NAME = 32;

/** For each character, where decoding it or escaping it would change it. */
const CHANGES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  const all = CHANGES_IN_TEXT | CHANGES_IN_VALUE | CHANGES_IN_NAME;
  const flags = /[\0\r&<>\xa0]/.test(character)
    ? all
    : character === '"'
      ? CHANGES_IN_VALUE
      : /[A-Z]/.test(character)
        ? CHANGES_IN_NAME
        : 0;
  return flags | ((code < 0x80 ? flags : all) << UTF8_SHIFT);
});

// Most text, names and values are the same in the source, decoded, and escaped again. These give such a one
// without doing either, and `null` for the rest. What they give keeps the page alive.

export function isTextAsWritten(tree: Tree, text: number): boolean {
  return !(tree.head(text) & LITERAL) && isUnchanged(tree.source, tree.start(text), tree.stop(text), CHANGES_IN_TEXT);
}

/** Whether an element's tags are `<name`, so much of attributes, `>` and, unless it is void, `</name>`. */
export function areTagsAsWritten(tree: Tree, element: number, name: string, attributesLength: number): boolean {
  const tag = tree.htmlTag(element);
  // A parser drops the first line break of the last two.
  if (tag === Tag.none || tag >= KNOWN_TAGS || tree.isImplied(element) || tag === Tag.pre || tag === Tag.textarea) {
    return false;
  }
  const { codes } = tree.source;
  const start = tree.start(element);
  const nameStop = start + '<'.length + name.length;
  const endTag = tree.split(element);
  if (codes[nameStop + attributesLength] !== GREATER_THAN) return false;
  if (!standsAt(codes, start + '<'.length, name)) return false;
  if (isVoid(tag)) return true;
  return tree.stop(element) - endTag === name.length + '</>'.length && standsAt(codes, endTag + '</'.length, name);
}

export function valueAsWritten(tree: Tree, attribute: number): string | null {
  return unchanged(tree.source, tree.split(attribute), tree.stop(attribute), CHANGES_IN_VALUE);
}

/** Names that were met, by their hash. A string that is used again is far quicker to look up. */
const recentNames = new Array<string>(NAME_SLOTS).fill('');

export function nameAsWritten(tree: Tree, attribute: number): string | null {
  const { source } = tree;
  const start = tree.start(attribute);
  const length = attributeNameLength(tree.head(attribute));
  let slot = 0;
  for (let at = start; at < start + length; at++) slot = (slot * 31 + source.codes[at]) & (NAME_SLOTS - 1);
  const recent = recentNames[slot];
  if (recent.length === length && standsAt(source.codes, start, recent)) return recent;
  const name = unchanged(source, start, attributeNameStop(source, start), CHANGES_IN_NAME);
  if (name !== null && name.length <= LONGEST_RECENT_NAME && isAscii(name)) recentNames[slot] = intern(name);
  return name;
}

/** Whether an attribute stands in the source as ` name="value"`, with one space and these quotes. */
export function isUsuallyQuoted(tree: Tree, attribute: number, name: string): boolean {
  const { codes } = tree.source;
  const start = tree.start(attribute);
  const quote = start + name.length + '='.length;
  return codes[start - 1] === SPACE && codes[quote] === QUOTE && tree.split(attribute) === quote + 1;
}

function standsAt(codes: Uint8Array, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++) if (codes[start + at] !== word.charCodeAt(at)) return false;
  return true;
}

function unchanged(source: Source, start: number, stop: number, where: number): string | null {
  return isUnchanged(source, start, stop, where) ? source.view.slice(start, stop) : null;
}

function isUnchanged(source: Source, start: number, stop: number, where: number): boolean {
  const { codes } = source;
  const mask = source.isUtf8 ? where << UTF8_SHIFT : where;
  let flags = 0;
  let at = start;
  for (; at + 3 < stop; at += 4) {
    flags |= CHANGES[codes[at]] | CHANGES[codes[at + 1]] | CHANGES[codes[at + 2]] | CHANGES[codes[at + 3]];
  }
  for (; at < stop; at++) flags |= CHANGES[codes[at]];
  return (flags & mask) === 0;
}
