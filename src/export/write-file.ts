import fs from 'node:fs';
import path from 'node:path';
import { OutputError, UsageError } from '../base/errors.ts';
import { describeError, errorCode } from '../base/system-error.ts';
import { openTemporaryFile } from '../base/temporary.ts';
import type { Chunks } from './exporter.ts';
import { partialName } from './partial-name.ts';
import { cannotWrite, writeAndClose } from './write-stream.ts';

/** What becomes of a finished file: it takes the old one's place, stands beside it, or is thrown away. */
export type Settlement = 'replace' | 'partial' | 'discard';

/** For a format whose files hold more than our output, and so are changed in place. */
export interface InPlaceUpdate {
  /** Throws if the old file cannot take the output. */
  check(file: string): void;
  /** Brings the content of `draft` into `file`, wholly or not at all. Gives false where renaming it will do. */
  apply(draft: string, file: string, isPartial: boolean): Promise<boolean>;
  /** Whether the output is of no use unless it is brought into a file in this way. */
  isRequired: boolean;
}

/** Names of files that are open already: replacing one would cut off whoever opened it. */
const OPEN_DESCRIPTOR = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/;
const WRITE_AHEAD_BYTES = 256 * 1024;

/**
 * Writes beside `file` and renames at the end, so that nobody sees half a file. A device or a pipe is written directly.
 * A name that ends in `.gz` is compressed. Gives the name that the content has now, if any.
 */
export async function writeFile(
  content: Chunks,
  file: string,
  settle?: () => Settlement,
  inPlace?: InPlaceUpdate,
): Promise<string | undefined> {
  const isCompressed = /\.gz$/i.test(file);
  const chunks = isCompressed ? gzipped(content) : content;
  const old = orRefuse(file, () => inspect(file));
  const isDirect = OPEN_DESCRIPTOR.test(file) || (old && !old.isFile());
  const update = isDirect || isCompressed ? undefined : inPlace;
  if (inPlace?.isRequired && !update) throw new UsageError(`cannot update ${file} in place; name a plain file`);
  if (isDirect) {
    await writeAndClose(chunks, fs.createWriteStream(file, { flags: 'a' }), file);
    return file;
  }

  const target = orRefuse(file, () => followLinks(file));
  if (old) orRefuse(file, () => update?.check(target));
  const draft = orRefuse(file, () => openTemporaryFile(path.dirname(target), old?.mode));
  const publish = async (name: string) => {
    try {
      if (await update?.apply(draft.path, name, name !== target)) return name;
      if (old) fs.chmodSync(draft.path, old.mode);
      fs.renameSync(draft.path, name);
      return name;
    } catch (error) {
      throw cannotWrite(name, error);
    }
  };
  try {
    const options = { fd: draft.fd, flush: true, highWaterMark: WRITE_AHEAD_BYTES };
    await writeAndClose(chunks, fs.createWriteStream(draft.path, options), file);
    const settlement = settle?.() ?? 'replace';
    if (settlement === 'discard') return undefined;
    if (settlement === 'partial') return await publish(partialName(target));
    return await publish(target).catch(async (error: Error) => {
      // The work is not lost to a file that is locked, say.
      const kept = await publish(partialName(target)).catch(() => Promise.reject(error));
      throw new OutputError(`${error.message}; it is unchanged, and the new output is in ${kept}`, {
        cause: error.cause,
      });
    });
  } finally {
    draft.remove();
  }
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
