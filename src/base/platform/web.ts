// `#platform` wherever Node is not: what the core needs of its host, in standard JavaScript. node.ts has the same
// exports, on Node's quicker built-ins.
import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';

/** V8's limit, which is the lowest of the engines'. */
export const MAX_STRING_LENGTH = 2 ** 29 - 24;
/** Up to this many characters are passed as the arguments of one call. */
const MOST_ARGUMENTS = 4096;

const encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { fatal: true });

export function byteView(buffer: ArrayBufferLike, byteOffset = 0, length?: number): Uint8Array {
  return new Uint8Array(buffer, byteOffset, length);
}

/** New bytes, whose content may be left over from other uses. They start at a multiple of eight. */
export function allocateBytes(size: number): Uint8Array {
  return new Uint8Array(size);
}

/** Tells the garbage collector of a new buffer that will probably be dead soon. Only speed may depend on it. */
export function hastenMinorCollection(_bufferSize: number): void {}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

export function latin1Slice(this: Uint8Array, start: number, stop: number): string {
  const bytes = this.subarray(start, stop);
  return bytes.length > MOST_ARGUMENTS ? isomorphicDecode(bytes) : Reflect.apply(String.fromCharCode, null, bytes);
}

export function utf8Slice(this: Uint8Array, start: number, stop: number): string {
  return utf8Decoder.decode(this.subarray(start, stop));
}

/** As `utf8Slice`, for a range that may be long. */
export function utf8Text(bytes: Uint8Array, start: number, stop: number): string {
  return utf8Slice.call(bytes, start, stop);
}

/** Unlike a decoder, this keeps a lone surrogate. */
export function ucs2Slice(this: Uint8Array, start: number, stop: number): string {
  const units = new Uint16Array(this.buffer, this.byteOffset + start, (stop - start) / 2);
  let text = '';
  for (let at = 0; at < units.length; at += MOST_ARGUMENTS) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + MOST_ARGUMENTS));
  }
  return text;
}

/** Writes a byte for each character, at the start of a `byteView` that has room for them. */
export function writeLatin1(bytes: Uint8Array, text: string): void {
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
}

/** The same with two bytes for each, the lower one first. */
export function writeUtf16(bytes: Uint8Array, text: string): void {
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    bytes[2 * at] = unit;
    bytes[2 * at + 1] = unit >> 8;
  }
}

export function utf8Bytes(text: string): Uint8Array {
  return encoder.encode(text);
}

/** The next offset of a text's UTF-8 in a `byteView`, or -1. */
export function indexOfText(bytes: Uint8Array, text: string, from = 0): number {
  const wanted = utf8Bytes(text);
  for (let at = bytes.indexOf(wanted[0], from); at >= 0; at = bytes.indexOf(wanted[0], at + 1)) {
    if (wanted.every((byte, index) => bytes[at + index] === byte)) return at;
  }
  return -1;
}

export function isAsciiBytes(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte < 0x80);
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictDecoder.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export interface Decoder {
  decode(bytes: Uint8Array, options?: { stream?: boolean }): string;
}

/** For Shift_JIS, GBK and the like. The host's own spares a bundle the tables. */
export function multiByteDecoder(encoding: string): Decoder {
  return new TextDecoder(encoding);
}

/** The encodings that bytes may be in, the likeliest first. A bundle is spared the detector, and so has no guess. */
export function rankEncodings(_bytes: Uint8Array): { name: string; confidence: number }[] {
  return [];
}

export function emitWarning(message: string, type: string): void {
  console.warn(`${type}: ${message}`);
}

/** Gives `undefined` if the work was stopped, which only Node can do. */
export function runWithTimeout<Result>(_milliseconds: number, work: () => Result): { result: Result } | undefined {
  return { result: work() };
}

/** As `new Function`, or `undefined` where code cannot be made from text. Only speed may depend on it. */
export function generateFunction(_parameters: string[], _body: string): ((...args: unknown[]) => unknown) | undefined {
  return undefined;
}
