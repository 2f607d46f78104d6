// Most pages come as one small, well-formed gzip or Brotli body. For those, one call to zlib takes a third of a stream's time,
// and the cache can store them as they came.
import zlib from 'node:zlib';

export type WholeCoding = 'gzip' | 'br';

/** A larger body goes through a stream, which lets other work go on meanwhile. */
const MOST_BYTES = 4 * 1024 * 1024;
/** Few pages are packed more tightly, so the result seldom has to be joined from pieces. */
const USUAL_RATIO = 6;

const originals = new WeakMap<Uint8Array, { coding: WholeCoding; bytes: Buffer }>();

export const isWholeCoding = (header: unknown): header is WholeCoding => header === 'gzip' || header === 'br';

/** Throws if the data is damaged, or gives more than `maxOutputLength` bytes. */
export function decodeWhole(bytes: Buffer, coding: WholeCoding, maxOutputLength?: number): Buffer {
  const chunkSize = Math.min(Math.max(bytes.length * USUAL_RATIO, zlib.constants.Z_MIN_CHUNK), MOST_BYTES);
  return (coding === 'gzip' ? zlib.gunzipSync : zlib.brotliDecompressSync)(bytes, { chunkSize, maxOutputLength });
}

/** Gives nothing for a body that is large or has a fault. `decompress` then takes it, and forgives or names the fault. */
export function decodeIfPlain(bytes: Buffer, coding: WholeCoding): Buffer | undefined {
  try {
    const body = decodeWhole(bytes, coding, MOST_BYTES);
    originals.set(body, { coding, bytes });
    return body;
  } catch {
    return undefined;
  }
}

/** How the server sent a body that came from `decodeIfPlain`. */
export const originalOf = (body: Uint8Array) => originals.get(body);
