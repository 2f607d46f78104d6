import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import { removeOnExit } from '../base/temporary.ts';
import type { Chunks } from './exporter.ts';
import { cannotWrite, writeAndClose } from './write-stream.ts';

/** What becomes of a finished file: it takes the old one's place, stands beside it, or is thrown away. */
export type Settlement = 'replace' | 'partial' | 'discard';

/** Names of files that are open already: replacing one would cut off whoever opened it. */
const OPEN_DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const WRITE_AHEAD_BYTES = 256 * 1024;

/**
 * Writes beside `file` and renames at the end, so that nobody sees half a file. A device or a pipe is written directly.
 * A name that ends in `.gz` is compressed. Gives the name that the content has now, if any.
 */
export async function writeFile(content: Chunks, file: string, settle?: () => Settlement): Promise<string | undefined> {
  const chunks = /\.gz$/i.test(file) ? gzipped(content) : content;
  const old = orRefuse(file, () => inspect(file));
  if (OPEN_DESCRIPTOR.test(file) || (old && !old.isFile())) {
    await writeAndClose(chunks, fs.createWriteStream(file, { flags: 'a' }), file);
    return file;
  }

  const target = orRefuse(file, () => followLinks(file));
  const draft = path.join(path.dirname(target), `.tagsift-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  const fd = orRefuse(file, () => fs.openSync(draft, 'wx', old?.mode));
  const removeDraft = removeOnExit(draft);
  try {
    const options = { fd, flush: true, highWaterMark: WRITE_AHEAD_BYTES };
    await writeAndClose(chunks, fs.createWriteStream(draft, options), file);
    const settlement = settle?.() ?? 'replace';
    if (settlement === 'discard') return undefined;
    const name = settlement === 'partial' ? partialName(target) : target;
    try {
      if (old) fs.chmodSync(draft, old.mode);
      fs.renameSync(draft, name);
    } catch (error) {
      throw cannotWrite(name, error);
    }
    return name;
  } finally {
    removeDraft();
  }
}

/** `out.csv` gives `out.partial.csv`, which still opens in the same program. */
export function partialName(file: string): string {
  return file.replace(/(?<=[^/\\])(\.\w+(\.gz)?)?$/i, '.partial$&');
}

function inspect(file: string): fs.Stats | undefined {
  if (file === '') throw new Error('the name is empty');
  const old = fs.statSync(file, { throwIfNoEntry: false });
  if (old?.isDirectory() || file.endsWith('/') || file.endsWith(path.sep)) throw new Error('it is a folder');
  if (old) fs.accessSync(file, fs.constants.W_OK);
  return old;
}

/** The file that a chain of links ends in, whether or not it exists. `inspect` has ruled out a loop. */
function followLinks(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return followLinks(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** Refuses a file that cannot be written before any work is done for it. */
function orRefuse<Result>(file: string, step: () => Result): Result {
  try {
    return step();
  } catch (cause) {
    const reason = errorCode(cause) === 'ENOENT' ? 'its folder does not exist' : describeError(cause);
    throw new UsageError(`cannot write ${file}: ${reason}`, { cause });
  }
}

async function* gzipped(chunks: Chunks): Chunks {
  const [{ pipeline }, { createGzip }] = await Promise.all([import('node:stream'), import('node:zlib')]);
  // A failure anywhere in the pipeline surfaces where its end is read.
  yield* pipeline(chunks, createGzip(), () => {});
}
