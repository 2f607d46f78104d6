import { detach, isAscii } from '../base/strings.ts';
import { attributeNameStop } from '../tree/attributes.ts';
import { attributeHead, LITERAL, NAME_SHIFT } from '../tree/layout.ts';
import type { Source } from '../tree/source.ts';
import type { Tree } from '../tree/tree.ts';

const SPACE = 0x20;
const QUOTE = 0x22;

const CHANGES_IN_TEXT = 1;
const CHANGES_IN_VALUE = 2;
const CHANGES_IN_NAME = 4;
/** The flags above, shifted, are for a source whose offsets count bytes of UTF-8. */
const UTF8_SHIFT = 3;
const NAME_SLOTS = 499;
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

export function textAsWritten(tree: Tree, text: number): string | null {
  return tree.head(text) & LITERAL ? null : unchanged(tree.source, tree.start(text), tree.stop(text), CHANGES_IN_TEXT);
}

export function valueAsWritten(tree: Tree, attribute: number): string | null {
  return unchanged(tree.source, tree.split(attribute), tree.stop(attribute), CHANGES_IN_VALUE);
}

/** Names that were met, by a hash of their row's head. A string that is used again is far quicker to look up. */
const recentNames = new Array<string>(NAME_SLOTS).fill('');

export function nameAsWritten(tree: Tree, attribute: number): string | null {
  const { source } = tree;
  const start = tree.start(attribute);
  const slot = (tree.head(attribute) >>> NAME_SHIFT) % NAME_SLOTS;
  const recent = recentNames[slot];
  let same = 0;
  while (same < recent.length && source.codes[start + same] === recent.charCodeAt(same)) same++;
  if (same === recent.length && tree.head(attribute) === attributeHead(same, source.codes[start])) return recent;
  const name = unchanged(source, start, attributeNameStop(source, start), CHANGES_IN_NAME);
  if (name !== null && name.length <= LONGEST_RECENT_NAME && isAscii(name)) recentNames[slot] = detach(name);
  return name;
}

/** ` name="value"`, for an attribute whose name and value are as written, if the rest is too. */
export function markupAsWritten(tree: Tree, attribute: number, name: string): string | null {
  const { codes, view } = tree.source;
  const start = tree.start(attribute);
  const quote = start + name.length + '='.length;
  const isUsual = codes[start - 1] === SPACE && codes[quote] === QUOTE && tree.split(attribute) === quote + 1;
  return isUsual ? view.slice(start - 1, tree.stop(attribute) + 1) : null;
}

function unchanged(source: Source, start: number, stop: number, where: number): string | null {
  const { codes } = source;
  const mask = source.isUtf8 ? where << UTF8_SHIFT : where;
  let flags = 0;
  let at = start;
  for (; at + 3 < stop; at += 4) {
    flags |= CHANGES[codes[at]] | CHANGES[codes[at + 1]] | CHANGES[codes[at + 2]] | CHANGES[codes[at + 3]];
  }
  for (; at < stop; at++) flags |= CHANGES[codes[at]];
  return flags & mask ? null : source.view.slice(start, stop);
}
