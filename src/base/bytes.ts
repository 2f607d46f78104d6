// Bytes with no `Buffer`, which browsers lack. `#platform` has the steps that Node does in its own way.
import { allocateBytes, isAsciiBytes, latin1Slice, utf8Bytes, writeLatin1 } from '#platform';

/** A `Buffer` in Node, and a plain `Uint8Array` elsewhere. */
export type Bytes = typeof globalThis extends { Buffer: { isBuffer(value: unknown): value is infer NodeBuffer } }
  ? NodeBuffer
  : Uint8Array<ArrayBuffer>;

/** A string with a character for each of the first `length` bytes. */
export function latin1Text(bytes: Uint8Array, length = bytes.length): string {
  return latin1Slice.call(bytes, 0, Math.min(length, bytes.length));
}

export function latin1Bytes(text: string): Bytes {
  const bytes = allocateBytes(text.length);
  writeLatin1(bytes, text);
  return bytes as Bytes;
}

const ASCII_BLOCK = 8192;

/** How many bytes come before the first that is beyond ASCII. */
export function asciiLength(bytes: Uint8Array): number {
  let at = 0;
  while (at < bytes.length && isAsciiBytes(bytes.subarray(at, at + ASCII_BLOCK))) at += ASCII_BLOCK;
  while (at < bytes.length && bytes[at] < 0x80) at++;
  return Math.min(at, bytes.length);
}

/** Each byte of a text's UTF-8 as two hexadecimal digits, after a `prefix` such as "%". */
export function hexEscaped(text: string, prefix: string): string {
  return Array.from(utf8Bytes(text), (byte) => prefix + byte.toString(16).toUpperCase().padStart(2, '0')).join('');
}

// Not by `instanceof`, which fails for bytes from another realm, as under Jest.

export function isUint8Array(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array';
}

export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return /^\[object (?:Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value));
}
