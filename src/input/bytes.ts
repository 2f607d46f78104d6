import { InputError } from '../base/errors.ts';
import { checkPageSize, DEFAULT_MAX_PAGE_BYTES } from '../base/limits.ts';
import { describeError, errorCode } from '../base/system-error.ts';

const zlib = () => process.getBuiltinModule('node:zlib');
const buffer = () => process.getBuiltinModule('node:buffer');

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

/** Enough for a gzip header with a file name, and the code tables that come before the first byte of output. */
export const ARCHIVE_SIGN_BYTES = 640;
export const ARCHIVE_NAME = /\.(warc|har)(\.gz)?$/i;
const HAR_START = /^(\xef\xbb\xbf)?\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries)"/;

/** The kind of a file with many pages, compressed or not, by its name or its first bytes. */
export function archiveKind(name: string, start: Buffer): 'warc' | 'har' | undefined {
  const named = ARCHIVE_NAME.exec(name)?.[1].toLowerCase();
  if (named) return named as 'warc' | 'har';
  try {
    const options = () => ({ finishFlush: zlib().constants.Z_SYNC_FLUSH });
    const plain = isGzip(start) ? zlib().gunzipSync(start.subarray(0, ARCHIVE_SIGN_BYTES), options()) : start;
    const text = plain.toString('latin1', 0, 64);
    if (/^WARC\/\d+\.\d+\r?\n/.test(text)) return 'warc';
    return HAR_START.test(text) ? 'har' : undefined;
  } catch {
    return undefined;
  }
}
