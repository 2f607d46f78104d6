import type { Writable } from 'node:stream';
import { OutputError } from '../base/errors.ts';
import { describeError } from '../base/system-error.ts';
import { escapeForTerminal } from '../base/terminal.ts';
import type { Chunks } from './exporter.ts';

const BATCH_LENGTH = 64 * 1024;
const LONG_TEXT = 8 * 1024;
const LONGEST_ENCODED = 1024 * 1024;
const MOST_BYTES_PER_UNIT = 3;

export function isTerminal(stream: Writable): boolean {
  return 'isTTY' in stream && stream.isTTY === true;
}

export function cannotWrite(name: string, cause: unknown): OutputError {
  return new OutputError(`cannot write ${name}: ${describeError(cause)}`, { cause });
}

/**
 * Writes chunks as fast as the stream takes them, and leaves it open. Small texts are joined into one write,
 * which goes out when it is large or the producer pauses.
 */
export async function writeToStream(chunks: Chunks, stream: Writable, name: string): Promise<void> {
  const terminal = isTerminal(stream);
  let text = '';
  let onPause: NodeJS.Immediate | undefined;
  let failure: Error | undefined;
  let written = Promise.resolve();
  let wake = () => {};

  const fail = (cause: unknown = new Error('it was closed')) => {
    failure ??= cannotWrite(name, cause);
    wake();
  };
  const onClose = () => fail();
  const send = (chunk: string | Uint8Array) => {
    if (failure) return;
    written = new Promise((resolve) => {
      wake = resolve;
      stream.write(chunk, (error) => (error ? fail(error) : resolve()));
    });
  };
  const flush = () => {
    clearImmediate(onPause);
    onPause = undefined;
    if (text) send(terminal ? escapeForTerminal(text) : text);
    text = '';
  };

  stream.on('error', fail).on('close', onClose);
  try {
    for await (const chunk of chunks) {
      if (typeof chunk === 'string') {
        text += chunk;
        if (text.length >= BATCH_LENGTH) flush();
        else onPause ??= setImmediate(flush);
      } else {
        flush();
        send(chunk);
      }
      if (stream.writableNeedDrain) await written;
      if (failure) break;
    }
  } finally {
    flush();
    await written;
    // A failed stream may emit its error after it has called back.
    if (!failure) stream.off('error', fail).off('close', onClose);
  }
  if (failure) throw failure;
}

/** A file's stream would join texts, measure them, and only then encode them. Into spare room, that is one pass. */
async function* withLongTextsAsBytes(chunks: Chunks): Chunks {
  let room: Buffer | undefined;
  for await (const chunk of chunks) {
    if (typeof chunk !== 'string' || chunk.length < LONG_TEXT || chunk.length > LONGEST_ENCODED) yield chunk;
    else {
      room ??= Buffer.allocUnsafe(LONGEST_ENCODED * MOST_BYTES_PER_UNIT);
      yield Buffer.from(room.subarray(0, room.write(chunk)));
    }
  }
}

/** Writes all chunks to a stream of our own, and waits until it is closed. */
export async function writeAndClose(chunks: Chunks, stream: Writable, name: string): Promise<void> {
  const closed = new Promise<void>((resolve) => stream.on('error', () => {}).on('close', resolve));
  try {
    await writeToStream(withLongTextsAsBytes(chunks), stream, name);
    stream.end();
  } catch (error) {
    stream.destroy();
    throw error;
  } finally {
    await closed;
  }
  if (stream.errored) throw cannotWrite(name, stream.errored);
}
