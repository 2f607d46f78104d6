import { attributeNameStop } from '../tree/attributes.ts';
import { LITERAL } from '../tree/layout.ts';
import type { Source } from '../tree/source.ts';
import type { Tree } from '../tree/tree.ts';

const CHANGES_IN_TEXT = 1;
const CHANGES_IN_VALUE = 2;
const CHANGES_IN_NAME = 4;
/** The flags above, shifted, are for a source whose offsets count bytes of UTF-8. */
const UTF8_SHIFT = 3;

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

export function nameAsWritten(tree: Tree, attribute: number): string | null {
  const start = tree.start(attribute);
  return unchanged(tree.source, start, attributeNameStop(tree.source, start), CHANGES_IN_NAME);
}

/** ` name="value"`, for an attribute whose name and value are as written, if the rest is too. */
export function markupAsWritten(tree: Tree, attribute: number, name: string): string | null {
  const { view } = tree.source;
  const start = tree.start(attribute);
  const quote = start + name.length + '='.length;
  const isUsual = view[start - 1] === ' ' && view[quote] === '"' && tree.split(attribute) === quote + 1;
  return isUsual ? view.slice(start - 1, tree.stop(attribute) + 1) : null;
}

function unchanged(source: Source, start: number, stop: number, where: number): string | null {
  const { codes } = source;
  const mask = source.isUtf8 ? where << UTF8_SHIFT : where;
  for (let at = start; at < stop; at++) if (CHANGES[codes[at]] & mask) return null;
  return source.view.slice(start, stop);
}
