// HTTP bodies as they were on the wire.
import { Readable } from 'node:stream';
import { checkPageSize } from '../../base/limits.ts';
import { decompress } from '../../net/decompress.ts';
import { fieldReader } from '../header-fields.ts';

export const contentLength = fieldReader('content-length');

/** As much of a body as could be read, and what stopped that. */
export interface Decoded {
  bytes: Buffer;
  error?: unknown;
}

const CHUNK_SIZE = /^(?:\r?\n)?([\da-f]+)[ \t]*(?:;.*)?\r?\n/i;
const LONGEST_SIZE_LINE = 256;

/** Joins the chunks of a body. Some archivers have done so already, and kept the header. */
export function joinChunks(body: Buffer): { bytes: Buffer; isWhole: boolean } {
  const parts: Buffer[] = [];
  for (let at = 0; ; ) {
    const line = CHUNK_SIZE.exec(body.toString('latin1', at, at + LONGEST_SIZE_LINE));
    if (!line && at === 0) return { bytes: body, isWhole: true };
    const size = line ? Number.parseInt(line[1], 16) : 0;
    if (!line || size === 0) return { bytes: Buffer.concat(parts), isWhole: line !== null };
    const start = at + line[0].length;
    at = Math.min(start + size, body.length);
    parts.push(body.subarray(start, at));
  }
}

export async function decodeBody(body: Buffer, codings: string, limit: number): Promise<Decoded> {
  const parts: Buffer[] = [];
  let size = 0;
  try {
    // The body is in memory already, and its start is wanted even if it is too large.
    for await (const chunk of decompress(Readable.from([body]), codings, Math.max(limit, body.length))) {
      parts.push(chunk);
      size += chunk.length;
      checkPageSize(size, limit);
    }
    return { bytes: Buffer.concat(parts) };
  } catch (error) {
    return { bytes: Buffer.concat(parts), error };
  }
}
