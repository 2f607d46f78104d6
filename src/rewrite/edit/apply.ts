// Makes the new page from the bytes of the old one, so that even those that are invalid in its encoding stay.

import { legacyEncodings } from '#packages';
import { allocateBytes, byteView, utf8Bytes, writeUtf16 } from '#platform';
import { lastAtOrBelow } from '../../base/binary-search.ts';
import { type Bytes, latin1Bytes, latin1Text } from '../../base/bytes.ts';
import { createDecoder, MULTI_BYTE } from '../../base/encoding.ts';
import { detach, isAscii } from '../../base/strings.ts';
import { bytesOf, type Markup } from '../../html/parse.ts';
import type { Source } from '../../tree/source.ts';
import { byteOffsets } from './byte-offsets.ts';
import { type Change, spliced } from './splices.ts';

/** A string for a string, and bytes for bytes. */
export type Rewritten<Page extends Markup> = Page extends string ? string : Bytes;

const ESCAPE = 0x1b;
const ASCII_MODE = '\x1b(B';

export function applySplices<Page extends Markup>(page: Page, source: Source, splices: Change[]): Rewritten<Page> {
  const { view, isUtf8 } = source;
  if (typeof page === 'string') {
    const result = page.slice(0, page.length - view.length) + spliced(view, splices);
    // It is made of slices, which would keep alive all that was removed.
    return (2 * result.length < page.length ? detach(result) : result) as Rewritten<Page>;
  }
  const { buffer, byteOffset, length } = bytesOf(page);
  const bytes = byteView(buffer, byteOffset, length);
  const binary = isUtf8
    ? latin1Text(bytes, length - view.length) + spliced(view, splices, inUtf8)
    : splicedLegacy(bytes, source, splices);
  return latin1Bytes(binary) as Rewritten<Page>;
}

// From here on, bytes are strings with a character for each.

function inUtf8(text: string): string {
  return isAscii(text) ? text : latin1Text(utf8Bytes(text));
}

function inUtf16(text: string): string {
  const bytes = allocateBytes(2 * text.length);
  writeUtf16(bytes, text);
  return latin1Text(bytes);
}

function splicedLegacy(bytes: Uint8Array, source: Source, splices: Change[]): string {
  const encoding = source.encoding.toLowerCase();
  const original = latin1Text(bytes);
  const byteOffset = byteOffsets(bytes, source, encoding);
  const inBytes = splices.map((splice) => ({
    markup: splice.markup,
    start: byteOffset(splice.start),
    stop: byteOffset(splice.stop),
  }));
  if (encoding !== 'iso-2022-jp') return spliced(original, inBytes, encoderOf(encoding));
  addModeSwitches(bytes, inBytes);
  return spliced(original, inBytes, withReferences(undefined));
}

function encoderOf(encoding: string): (text: string) => string {
  if (encoding === 'utf-16le') return inUtf16;
  if (encoding === 'utf-16be') return (text) => inUtf16(text).replace(/(.)(.)/gs, '$2$1');
  const { createMultibyteEncoder, createSinglebyteEncoder } = legacyEncodings();
  const encode = (MULTI_BYTE.test(encoding) ? createMultibyteEncoder : createSinglebyteEncoder)(encoding);
  const decoder = createDecoder(encoding);
  return withReferences((character) => {
    try {
      const bytes = encode(character);
      // Shift_JIS would write a yen sign as a backslash.
      return decoder.decode(bytes) === character ? latin1Text(bytes) : undefined;
    } catch {
      return undefined;
    }
  });
}

/** Writes as a character reference what the encoding lacks. */
function withReferences(encode: ((character: string) => string | undefined) | undefined): (text: string) => string {
  const written = (character: string) => encode?.(character) ?? `&#${character.codePointAt(0)};`;
  return (text) => (isAscii(text) ? text : text.replace(/\P{ASCII}/gu, written));
}

/** In ISO-2022-JP, escapes switch what the bytes after them mean, and two in a row are an error. */
function addModeSwitches(bytes: Uint8Array, splices: Change[]): void {
  const escapes: number[] = [];
  for (let at = bytes.indexOf(ESCAPE); at >= 0; at = bytes.indexOf(ESCAPE, at + 1)) escapes.push(at);
  const modeAt = (offset: number) => {
    const at = escapes[lastAtOrBelow(escapes, offset - 1)];
    return at === undefined ? ASCII_MODE : latin1Text(bytes.subarray(at), ASCII_MODE.length);
  };
  for (const splice of splices) {
    const before = modeAt(splice.start);
    const mode = splice.markup === '' ? before : ASCII_MODE;
    const after = bytes[splice.stop] === ESCAPE ? mode : modeAt(splice.stop);
    splice.markup = (before === mode ? '' : mode) + splice.markup + (after === mode ? '' : after);
  }
}
