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
/** Each costs a call or two of zlib, with the event loop held. */
const MOST_MEMBERS = 10_000;

/**
 * The content of sound gzip data that something else follows, such as a server's footer; else `undefined`.
 * Browsers ignore what follows, but zlib takes it for a further member, fails, and loses its last output.
 */
export function gunzipBeforeJunk(bytes: Buffer, maxOutputLength: number): Buffer | undefined {
  try {
    let [stop, room] = [0, maxOutputLength];
    for (let members = 0; members < MOST_MEMBERS; members++) {
      const start = stop + dataStart(bytes.subarray(stop));
      const options = { info: true, maxOutputLength: room };
      const { buffer, engine } = zlib.inflateRawSync(bytes.subarray(start), options) as unknown as Inflated;
      room -= buffer.length;
      stop = start + engine.bytesWritten + TRAILER_BYTES;
      const next = bytes.subarray(stop, stop + MAGIC.length);
      // The start of a further member is no junk. If its data is missing or damaged, the next round throws.
      if (!next.equals(MAGIC.subarray(0, next.length))) return zlib.gunzipSync(bytes.subarray(0, stop));
    }
    return undefined;
  } catch {
    return undefined;
  }
}

/** What zlib gives with `info`, which its types do not know. */
interface Inflated {
  buffer: Buffer;
  engine: zlib.InflateRaw;
}

function dataStart(bytes: Buffer): number {
  const flags = bytes[FLAGS_AT];
  let at = HEADER_BYTES;
  if (flags & HAS_EXTRA) at += 2 + bytes.readUInt16LE(at);
  if (flags & HAS_NAME) at = bytes.indexOf(0, at) + 1;
  if (flags & HAS_COMMENT) at = bytes.indexOf(0, at) + 1;
  return flags & HAS_HEADER_CHECK ? at + 2 : at;
}
