// https://www.rfc-editor.org/rfc/rfc1952#section-2.3
import zlib from 'node:zlib';

const MAGIC = Buffer.of(0x1f, 0x8b);
const FLAGS_AT = 3;
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;
const HAS_HEADER_CHECK = 2;
const HAS_EXTRA = 4;
const HAS_NAME = 8;
const HAS_COMMENT = 16;

/**
 * The content of sound gzip data that something else follows, such as a server's footer; else `undefined`.
 * Browsers ignore what follows, but zlib takes it for a second member, fails, and loses its last output.
 */
export function gunzipBeforeJunk(bytes: Buffer, maxOutputLength: number): Buffer | undefined {
  try {
    const start = dataStart(bytes);
    // The types do not know what `info` gives.
    const { engine } = zlib.inflateRawSync(bytes.subarray(start), { info: true, maxOutputLength }) as unknown as {
      engine: zlib.InflateRaw;
    };
    const stop = start + engine.bytesWritten + TRAILER_BYTES;
    const next = bytes.subarray(stop, stop + MAGIC.length);
    // The start of a second member is no junk: data is missing or damaged.
    if (next.equals(MAGIC.subarray(0, next.length))) return undefined;
    return zlib.gunzipSync(bytes.subarray(0, stop));
  } catch {
    return undefined;
  }
}

function dataStart(bytes: Buffer): number {
  const flags = bytes[FLAGS_AT];
  let at = HEADER_BYTES;
  if (flags & HAS_EXTRA) at += 2 + bytes.readUInt16LE(at);
  if (flags & HAS_NAME) at = bytes.indexOf(0, at) + 1;
  if (flags & HAS_COMMENT) at = bytes.indexOf(0, at) + 1;
  return flags & HAS_HEADER_CHECK ? at + 2 : at;
}
