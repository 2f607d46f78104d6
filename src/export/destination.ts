import type { Writable } from 'node:stream';
import { UsageError } from '../base/errors.ts';
import type { Chunks } from './exporter.ts';
import type { InPlaceUpdate, Settlement } from './write-file.ts';
import { writeToStream } from './write-stream.ts';

/** Exactly one of `file` and `stream`. */
export interface Destination {
  /** A file, which is replaced only once the new one is complete. */
  file?: string;
  /** A stream, which is left open. */
  stream?: Writable;
  /** Asked when all is written, to decide whether a new `file` replaces the old one. Default: it does. */
  settle?: () => Settlement;
}

/** Writes text or bytes to a file or a stream. Gives the name of the file that holds them, if any. */
export async function writeOutput(
  chunks: Chunks,
  { file, stream, settle }: Destination,
  inPlace?: InPlaceUpdate,
): Promise<string | undefined> {
  if (file !== undefined && !stream) return (await import('./write-file.ts')).writeFile(chunks, file, settle, inPlace);
  if (file !== undefined || !stream) throw new UsageError('give either a file or a stream to write to');
  await writeToStream(chunks, stream, 'the output');
  return undefined;
}

/** Content that is at hand already, as chunks. */
export async function* whole(content: string | Uint8Array): Chunks {
  yield content;
}
