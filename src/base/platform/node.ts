// `#platform` in Node, Deno and Bun. web.ts describes each export.
import type { Context, Script } from 'node:vm';
import { chardet, legacyEncodings } from '#packages';
import type * as Web from './web.ts';

export type { Decoder } from './web.ts';

type Platform = typeof Web;

// An import would also load Blob and File.
const buffer = process.getBuiltinModule('node:buffer');
const { Buffer } = buffer;

// Native code makes a buffer in this way. The first time, V8 discards all optimised code that holds a Uint8Array.
Object.setPrototypeOf(new Uint8Array(0), Buffer.prototype);

export const { MAX_STRING_LENGTH } = buffer.constants;
export const isAsciiBytes: Platform['isAsciiBytes'] = buffer.isAscii;
export const isUtf8: Platform['isUtf8'] = buffer.isUtf8;
export const allocateBytes: Platform['allocateBytes'] = Buffer.allocUnsafe;
export const joinBytes: Platform['joinBytes'] = Buffer.concat;

/** What a buffer's `toString` calls in the end. Going there directly saves a quarter of the cost of a short string. */
export const { latin1Slice, ucs2Slice, utf8Slice }: Pick<Platform, `${'latin1' | 'ucs2' | 'utf8'}Slice`> =
  Buffer.prototype;

/** Only one string of this length fits in a page of V8's heap, so each takes up twice the bytes that are written. */
const FILLER = new Uint8Array(127 * 1024);
/** With more, the buffers between two minor collections would still be enough for a full one. */
const BYTES_PER_FILLER = 300 * 1024;
/** As many as V8's young generation holds. More would add nothing. */
const MOST_FILLERS = 64;
let unfilledBytes = 0;

/**
 * A minor collection frees a dead buffer cheaply, but V8 starts one when its heap has filled, and buffers lie outside
 * of that. A loop over pages makes so little other garbage that they pile up and cause full collections, which take up
 * to a third of its time. So buffers fill the heap too, with the strings that are quickest to make.
 */
export const hastenMinorCollection: Platform['hastenMinorCollection'] = (bufferSize) => {
  unfilledBytes += Math.min(bufferSize, MOST_FILLERS * BYTES_PER_FILLER);
  for (; unfilledBytes >= BYTES_PER_FILLER; unfilledBytes -= BYTES_PER_FILLER)
    latin1Slice.call(FILLER, 0, FILLER.length);
};

/** Between these lengths, `transcode` decodes text beyond ASCII up to six times as fast as V8. Bun has none. */
const TRANSCODED = { least: 1024, most: 16 * 1024 * 1024 };

export const utf8Text: Platform['utf8Text'] = (bytes, start, stop) => {
  if (stop - start >= TRANSCODED.least && stop - start <= TRANSCODED.most && typeof buffer.transcode === 'function') {
    const range = bytes.subarray(start, stop);
    if (!isAsciiBytes(range) && isUtf8(range)) return buffer.transcode(range, 'utf8', 'utf16le').toString('utf16le');
  }
  return utf8Slice.call(bytes, start, stop);
};

export const byteView: Platform['byteView'] = (memory, byteOffset, length) => Buffer.from(memory, byteOffset, length);
export const writeLatin1: Platform['writeLatin1'] = (bytes, text) => (bytes as Buffer).write(text, 'latin1');
export const writeUtf16: Platform['writeUtf16'] = (bytes, text) => (bytes as Buffer).write(text, 'utf16le');
export const utf8Bytes: Platform['utf8Bytes'] = (text) => Buffer.from(text);
export const indexOfText: Platform['indexOfText'] = (bytes, text, from = 0) => (bytes as Buffer).indexOf(text, from);

/** Node's own `TextDecoder` departs from the standard for these. */
export const multiByteDecoder: Platform['multiByteDecoder'] = (name) => new (legacyEncodings().TextDecoder)(name);

export const rankEncodings: Platform['rankEncodings'] = (bytes) => chardet().analyse(bytes);

export const emitWarning: Platform['emitWarning'] = (message, type) => process.emitWarning(message, type);

let runner: { script: Script; context: Context } | undefined;

/** Only the engine itself can stop a regular expression that has run away, and node:vm is the way to ask it. */
export const runWithTimeout: Platform['runWithTimeout'] = (timeout, work) => {
  const vm = process.getBuiltinModule('node:vm');
  runner ??= { script: new vm.Script('work()'), context: vm.createContext({}) };
  const { script, context } = runner;
  context.work = work;
  try {
    return { result: script.runInContext(context, { timeout, displayErrors: false }) };
  } catch (error) {
    if (Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
};

export const generateFunction: Platform['generateFunction'] = (parameters, body) => {
  try {
    return new Function(...parameters, body) as () => unknown;
  } catch (error) {
    if (error instanceof EvalError) return undefined;
    throw error;
  }
};
