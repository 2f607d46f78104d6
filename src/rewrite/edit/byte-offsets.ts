// From offsets in a page's decoded text, which must be asked for in ascending order, to offsets in its bytes.
import { latin1Text } from '../../base/bytes.ts';
import { createDecoder, MULTI_BYTE } from '../../base/encoding.ts';
import type { Source } from '../../tree/source.ts';

type Offsets = (offset: number) => number;

const LONGEST_CHARACTER = 4;
const LAST_ASCII = 0x7f;
// What can follow the first byte of a character: any byte from this one up, and in gb18030 a digit.
const FIRST_TRAIL = 0x40;
const DIGIT_0 = 0x30;
const DIGIT_9 = 0x39;

/** `encoding` is in lower case, and not UTF-8. */
export function byteOffsets(bytes: Uint8Array, source: Source, encoding: string): Offsets {
  if (encoding.startsWith('utf-16')) {
    const bom = /^(?:\xff\xfe|\xfe\xff)$/.test(latin1Text(bytes, 2)) ? 2 : 0;
    return (offset) => Math.min(bom + offset * 2, bytes.length);
  }
  if (encoding === 'iso-2022-jp') return offsetsByDecoding(bytes, encoding);
  return MULTI_BYTE.test(encoding) ? multiByteOffsets(bytes, source, encoding) : (offset) => offset;
}

/** Walks the bytes and the text side by side, and decodes only where an offset falls among other than ASCII. */
function multiByteOffsets(bytes: Uint8Array, { codes, length }: Source, encoding: string): Offsets {
  let read = 0;
  let decoded = 0;
  /** The stretch from `read` to the next landmark, once an offset has fallen within it. */
  let stretch: { textStop: number; offsets: Offsets } | undefined;
  return (offset) => {
    while (decoded < offset && read < bytes.length) {
      if (bytes[read] <= LAST_ASCII) {
        read++;
        decoded++;
        continue;
      }
      const textStop = stretch?.textStop ?? nextLandmark(codes, decoded, length);
      if (offset < textStop) {
        stretch ??= { textStop, offsets: offsetsByDecoding(bytes.subarray(read), encoding) };
        return read + stretch.offsets(offset - decoded);
      }
      read = nextLandmark(bytes, read, bytes.length);
      decoded = textStop;
      stretch = undefined;
    }
    return read;
  };
}

/** Whitespace, quotes and angle brackets are never a part of another character, so text and bytes have them alike. */
function nextLandmark(codes: Uint8Array, from: number, length: number): number {
  let at = from;
  while (at < length && (codes[at] >= FIRST_TRAIL || (codes[at] >= DIGIT_0 && codes[at] <= DIGIT_9))) at++;
  return at;
}

function offsetsByDecoding(bytes: Uint8Array, encoding: string): Offsets {
  const decoder = createDecoder(encoding);
  let read = 0;
  let decoded = 0;
  return (offset) => {
    while (decoded < offset && read < bytes.length) {
      const step = Math.min(Math.max(1, offset - decoded - LONGEST_CHARACTER), bytes.length - read);
      decoded += decoder.decode(bytes.subarray(read, read + step), { stream: true }).length;
      read += step;
    }
    // A byte that spoils a sequence gives an error and then itself, as do the ASCII bytes of that sequence.
    return read - Math.max(0, decoded - offset);
  };
}
