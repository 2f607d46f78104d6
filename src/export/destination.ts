import { UsageError } from '../base/errors.ts';
import type { Chunks } from './exporter.ts';
import type { ExportOptions } from './options.ts';
import { type InPlaceUpdate, writeFile } from './write-file.ts';
import { writeToStream } from './write-stream.ts';

/** Exactly one of `file` and `stream`. */
export interface Destination extends Pick<ExportOptions, 'file' | 'stream' | 'settle'> {}

/** Writes text or bytes to a file or a stream. Gives the name of the file that holds them, if any. */
export async function writeOutput(
  chunks: Chunks,
  { file, stream, settle }: Destination,
  inPlace?: InPlaceUpdate,
): Promise<string | undefined> {
  if (file !== undefined && !stream) return writeFile(chunks, file, settle, inPlace);
  if (file !== undefined || !stream) throw new UsageError('give either a file or a stream to write to');
  await writeToStream(chunks, stream, 'the output');
  return undefined;
}

/** Content that is at hand already, as chunks. */
export async function* whole(content: string | Uint8Array): Chunks {
  yield content;
}
