// What passes between the main thread and a worker.
import { InputError, LimitError, UsageError } from '../base/errors.ts';

/** An error that can cross to another thread, which would otherwise lose its class. */
export interface PackedError {
  kind: keyof typeof CLASSES;
  name: string;
  message: string;
  stack: string | undefined;
}

export type Reply<Result> = { result: Result } | { thrown: PackedError };

/** The most specific first. */
const CLASSES = { LimitError, InputError, UsageError, Error };

export function packError(thrown: unknown): PackedError {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const kinds = Object.keys(CLASSES) as PackedError['kind'][];
  const kind = kinds.find((name) => error instanceof CLASSES[name]) ?? 'Error';
  return { kind, name: error.name, message: error.message, stack: error.stack };
}

export function unpackError({ kind, name, message, stack }: PackedError): Error {
  return Object.assign(new CLASSES[kind](message), { name, stack });
}

/**
 * Readies bytes to be moved to a worker. A lone array that fills its memory is moved as it is, and is lost to the
 * sender. Others are gathered in one new block, so the sender keeps them and no neighbouring memory goes along.
 */
export function movable(arrays: Uint8Array[]): { arrays: Uint8Array[]; memory: ArrayBuffer } {
  const [first] = arrays;
  if (arrays.length === 1 && first.length > 0 && first.length === first.buffer.byteLength) {
    return { arrays, memory: first.buffer as ArrayBuffer };
  }
  const block = Buffer.allocUnsafeSlow(arrays.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  const gathered = arrays.map((array) => {
    block.set(array, end);
    end += array.length;
    return block.subarray(end - array.length, end);
  });
  return { arrays: gathered, memory: block.buffer };
}
