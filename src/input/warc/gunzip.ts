import { createGunzip } from 'node:zlib';
import { InputError } from '../../base/errors.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { ByteReader } from '../../net/byte-reader.ts';
import { throughZlib } from '../../net/decompress.ts';

/** Each piece is a trip to the thread pool. Damage loses the piece that it is in. */
const CHUNK_BYTES = 512 * 1024;

/** Decompresses on another thread, ahead of the reader. */
export async function* gunzipChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const input = new ByteReader(chunks);
  try {
    yield* throughZlib(createGunzip({ chunkSize: CHUNK_BYTES }), input);
    // At a zero byte between members zlib stops without a word.
    if ((await input.peek(1)).length > 0)
      throw new InputError("the archive's gzip data is damaged: zero bytes follow a record");
  } catch (cause) {
    const code = errorCode(cause);
    if (code === 'Z_BUF_ERROR') throw new InputError('the archive is cut off: its gzip data ends early', { cause });
    if (code?.startsWith('Z_')) throw new InputError(`the archive's gzip data is damaged: ${describeError(cause)}`);
    throw cause;
  } finally {
    // Not awaited: it may be in the middle of a read that takes long.
    input.close().catch(() => {});
  }
}
