import { InputError } from '../base/errors.ts';
import { lazyRequire } from '../base/lazy.ts';
import { checkPageSize, DEFAULT_MAX_PAGE_BYTES } from '../base/limits.ts';
import { describeError, errorCode } from '../base/system-error.ts';

const zlib = lazyRequire<typeof import('node:zlib')>('node:zlib');
const buffer = lazyRequire<typeof import('node:buffer')>('node:buffer');

/** Gathers a stream of unknown length, and stops as soon as it is over the limit. */
export async function readAll(stream: AsyncIterable<Uint8Array>, limit: number | undefined): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkPageSize(size, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Decompresses no further than the limit. */
export function gunzip(bytes: Uint8Array, limit = DEFAULT_MAX_PAGE_BYTES): Buffer {
  try {
    return zlib().gunzipSync(bytes, { maxOutputLength: Math.min(limit, buffer().constants.MAX_LENGTH) });
  } catch (cause) {
    if (errorCode(cause) === 'ERR_BUFFER_TOO_LARGE') checkPageSize(limit + 1, limit);
    throw new InputError(`not a whole gzip file: ${describeError(cause)}`, { cause });
  }
}
