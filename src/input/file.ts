import fs from 'node:fs';
import { checkPageSize } from '../base/limits.ts';
import { ownMemory } from '../base/memory.ts';
import { ARCHIVE_SIGN_BYTES, gunzip, isArchive, isGzip, peek, readAll } from './bytes.ts';
import type { InputFailure, InputOptions, LocalSource, Page } from './page.ts';

export const ARCHIVE_NAME = /\.warc(\.gz)?$/i;
const ARCHIVE_CHUNK_BYTES = 1024 * 1024;
const fileStart = Buffer.alloc(ARCHIVE_SIGN_BYTES);

export function fileSource(name: string): LocalSource {
  return {
    name,
    isFile: true,
    pages(options) {
      const page = readPageFile(name, options);
      if (page) return [page];
      return streamPages(name, fs.createReadStream(name, { highWaterMark: ARCHIVE_CHUNK_BYTES }), options);
    },
  };
}

/** A pipe or device, whose size is not known and whose bytes may be long in coming. */
export function pipeSource(name: string): LocalSource {
  return { name, pages: (options) => streamPages(name, fs.createReadStream(name), options) };
}

export function stdinSource(): LocalSource {
  return { name: 'stdin', pages: (options) => streamPages('stdin', options.stdin ?? process.stdin, options) };
}

/**
 * The page of a regular file, or nothing if it is an archive. It is read synchronously, which for small files is
 * several times as fast as the thread pool.
 */
export function readPageFile(name: string, options: InputOptions, allocate = ownMemory): Page | undefined {
  if (ARCHIVE_NAME.test(name)) return undefined;
  const fd = fs.openSync(name, 'r');
  try {
    if (isArchive(fileStart.subarray(0, fs.readSync(fd, fileStart, { position: 0 })))) return undefined;
    const { size } = fs.fstatSync(fd);
    checkPageSize(size, options.maxPageBytes);
    const { buffer, byteOffset } = allocate(size + 1);
    const bytes = Buffer.from(buffer, byteOffset, size + 1);
    // A file that is still being written, or that the system makes up, has another size than it said.
    const isWhole = fs.readSync(fd, bytes, { position: 0 }) === size;
    return page(name, isWhole ? bytes.subarray(0, size) : fs.readFileSync(fd), options);
  } finally {
    fs.closeSync(fd);
  }
}

async function* streamPages(
  name: string,
  stream: AsyncIterable<Uint8Array>,
  options: InputOptions,
): AsyncGenerator<Page | InputFailure> {
  const { start, chunks } = await peek(stream, ARCHIVE_SIGN_BYTES);
  if (ARCHIVE_NAME.test(name) || isArchive(start)) {
    yield* (await import('./warc/read.ts')).archivePages(name, chunks, isGzip(start), options);
  } else yield page(name, await readAll(chunks, options.maxPageBytes), options);
}

function page(name: string, bytes: Buffer, { url, maxPageBytes }: InputOptions): Page {
  return { name, url, bytes: isGzip(bytes) || /\.gz$/i.test(name) ? gunzip(bytes, maxPageBytes) : bytes };
}
