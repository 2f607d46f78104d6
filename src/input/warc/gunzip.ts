import { createGunzip, type Gunzip } from 'node:zlib';
import { InputError } from '../../base/errors.ts';
import { describeError, errorCode } from '../../base/system-error.ts';

/** Each piece is a trip to the thread pool. Damage loses the piece that it is in. */
const CHUNK_BYTES = 512 * 1024;

/** Decompresses on another thread, ahead of the reader. Data that is cut off is given in full before the error. */
export async function* gunzipChunks(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  feed(input, gunzip).catch((error) => gunzip.destroy(error));
  try {
    yield* gunzip;
  } catch (cause) {
    if (gunzip.readableLength > 0) yield gunzip.read();
    const code = errorCode(cause);
    if (code === 'Z_BUF_ERROR') throw new InputError('the archive is cut off: its gzip data ends early', { cause });
    if (code?.startsWith('Z_')) throw new InputError(`the archive's gzip data is damaged: ${describeError(cause)}`);
    throw cause;
  }
  // At a zero byte between members zlib stops without a word.
  if (!gunzip.writableEnded) throw new InputError("the archive's gzip data is damaged: zero bytes follow a record");
}

/** Not `pipeline`, which lets zlib join the last write with the end and drop its output if the data is cut off. */
async function feed(input: AsyncIterable<Buffer>, gunzip: Gunzip): Promise<void> {
  let fed = 0;
  let wake = () => {};
  gunzip.on('close', () => wake());
  for await (const chunk of input) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      gunzip.write(chunk, () => resolve());
    });
    fed += chunk.length;
    if (gunzip.destroyed || gunzip.bytesWritten < fed) return;
  }
  gunzip.end();
}
