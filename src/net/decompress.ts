import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { LimitError } from '../base/errors.ts';
import { checkPageSize } from '../base/limits.ts';
import { errorCode } from '../base/system-error.ts';
import { ByteReader } from './byte-reader.ts';
import { CUT_OFF, Refusal } from './fetch-error.ts';
import { unzstd } from './zstd.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

type Chunks = AsyncIterable<Buffer>;
/** Reads as far as the compressed data goes. */
type Decoder = (input: ByteReader) => Chunks;

/** Each piece of output is a trip to the thread pool, so they are larger than zlib's default. */
const ZLIB_OPTIONS = { chunkSize: 64 * 1024 };
/** Compressing can make a body a little larger. */
const OVERHEAD_BYTES = 64 * 1024;
const MOST_CODINGS = 4;
const UNSUPPORTED = /^((x-)?compress|dc[bz])$/;
const DECODERS = new Map<string, Decoder>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['deflate', inflate],
  ['br', (input) => throughZlib(zlib.createBrotliDecompress(ZLIB_OPTIONS), input)],
  ['zstd', unzstd],
]);

/** Undoes a Content-Encoding, as fast as the result is read. `limit` bounds each step's input; the caller counts the result. */
export function decompress(body: Chunks, header: string | string[] | undefined, limit: number): Chunks {
  const words = String(header)
    .toLowerCase()
    .split(/[\s,]+/);
  const unsupported = words.find((word) => UNSUPPORTED.test(word));
  if (unsupported) throw refusal(`the body is compressed with ${unsupported}, which was not asked for`);
  // As in browsers, words such as "none" or "utf-8" mean no compression.
  const codings = words.filter((word) => DECODERS.has(word));
  if (codings.length > MOST_CODINGS) throw refusal('the body is compressed too many times over');
  return codings.reduceRight((chunks, coding) => decode(new ByteReader(limited(chunks, limit)), coding), body);
}

async function* limited(chunks: Chunks, limit: number): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    checkPageSize(size - OVERHEAD_BYTES, limit);
    yield chunk;
  }
}

async function* decode(input: ByteReader, coding: string): Chunks {
  try {
    if ((await input.peek(1)).length > 0) yield* (DECODERS.get(coding) as Decoder)(input);
    // Browsers ignore what follows the data, such as a server's footer.
    await input.skip(Number.POSITIVE_INFINITY);
  } catch (error) {
    if (errorCode(error) === 'Z_BUF_ERROR') throw new Refusal(CUT_OFF);
    if (error instanceof Refusal || error instanceof LimitError) throw error;
    throw refusal(`the body is not valid ${coding} data (${(error as Error).message})`);
  } finally {
    input.close().catch(() => {});
  }
}

/** Leaves what follows the compressed data unread. Data that is cut off is given in full before the error. */
export async function* throughZlib(stream: Transform & zlib.Zlib, input: ByteReader): Chunks {
  let wake = () => {};
  stream.on('close', () => wake());
  // Not `pipeline`, which lets zlib join the last write with the end and drop its output if the data is cut off.
  async function feed(): Promise<void> {
    for (let chunk = await input.peekSome(); chunk.length > 0; chunk = await input.peekSome()) {
      const before = stream.bytesWritten;
      await new Promise<void>((resolve) => {
        wake = resolve;
        stream.write(chunk, () => resolve());
      });
      const used = input.advance(stream.bytesWritten - before);
      if (stream.destroyed || used.length < chunk.length) return;
    }
    stream.end();
  }
  const feeding = feed().catch((error) => stream.destroy(error));
  try {
    yield* stream;
  } catch (error) {
    if (stream.readableLength > 0) yield stream.read();
    throw error;
  }
  await feeding;
}

async function* inflate(input: ByteReader): Chunks {
  // Some servers leave out the zlib header, whose first byte ends in 8.
  const hasHeader = ((await input.peek(1))[0] & 0x0f) === 8;
  yield* throughZlib((hasHeader ? zlib.createInflate : zlib.createInflateRaw)(ZLIB_OPTIONS), input);
}

// https://www.rfc-editor.org/rfc/rfc1952#section-2.3
export const GZIP_START = Buffer.of(0x1f, 0x8b, 8);
const GZIP_FLAGS = { headerCheck: 2, extra: 4, name: 8, comment: 16 };

/** zlib's own gunzip fails on a footer after the data, and on a missing trailer. Browsers accept both. */
async function* gunzip(input: ByteReader): Chunks {
  if (!(await input.isAt(GZIP_START))) throw new Error('incorrect header check');
  do {
    const flags = (await input.takeAll(10))[3];
    if (flags & GZIP_FLAGS.extra) await input.skip((await input.takeAll(2)).readUInt16LE());
    for (const text of [GZIP_FLAGS.name, GZIP_FLAGS.comment])
      if (flags & text) await input.skipTo('\0').then(() => input.skip(1));
    if (flags & GZIP_FLAGS.headerCheck) await input.skip(2);
    let checksum = 0;
    for await (const chunk of throughZlib(zlib.createInflateRaw(ZLIB_OPTIONS), input)) {
      checksum = zlib.crc32(chunk, checksum);
      yield chunk;
    }
    const trailer = await input.take(8);
    if (trailer.length >= 4 && trailer.readUInt32LE() !== checksum) throw new Error('incorrect data check');
  } while (await input.isAt(GZIP_START));
}

function refusal(reason: string): Refusal {
  return new Refusal({ kind: 'compression', reason });
}
