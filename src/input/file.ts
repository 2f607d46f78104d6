import fs from 'node:fs';
import { InputError } from '../base/errors.ts';
import { checkPageSize } from '../base/limits.ts';
import { ownMemory } from '../base/memory.ts';
import { typeByName } from '../base/page-type.ts';
import { ByteReader } from '../net/byte-reader.ts';
import { nonPageSignature } from '../net/not-a-page.ts';
import { ARCHIVE_SIGN_BYTES, archiveKind, gunzip, isGzip, readAll } from './bytes.ts';
import { isMhtml, mhtmlPage } from './mhtml.ts';
import type { InputOptions } from './options.ts';
import type { InputFailure, LocalSource, Page } from './page.ts';

const CONTENT_TYPES = { html: 'text/html', xml: 'application/xml', json: 'application/json' };
const ARCHIVE_CHUNK_BYTES = 1024 * 1024;
const fileStart = Buffer.alloc(ARCHIVE_SIGN_BYTES);

export function fileSource(name: string): LocalSource {
  return {
    name,
    isFile: true,
    pages(options) {
      const page = readPageFile(name, options);
      if (page) return [page];
      const open = () => fs.createReadStream(name, { highWaterMark: ARCHIVE_CHUNK_BYTES });
      return streamPages(name, open(), options, open);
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
  const fd = fs.openSync(name, 'r');
  try {
    if (archiveKind(name, fileStart.subarray(0, fs.readSync(fd, fileStart, { position: 0 })))) return undefined;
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

export async function* streamPages(
  name: string,
  stream: AsyncIterable<Uint8Array>,
  options: InputOptions,
  reopen?: () => AsyncIterable<Buffer>,
): AsyncGenerator<Page | InputFailure> {
  const input = new ByteReader(stream);
  const kind = archiveKind(name, await input.peek(ARCHIVE_SIGN_BYTES));
  if (kind === 'warc') yield* (await import('./warc/read.ts')).warcPages(name, input, options, reopen);
  else if (kind === 'har') yield* (await import('./har.ts')).harPages(name, input.rest(), options);
  else yield page(name, await readAll(input.rest(), options.maxPageBytes), options);
}

function page(name: string, stored: Buffer, { url, maxPageBytes }: InputOptions): Page {
  const bytes = isGzip(stored) || /\.gz$/i.test(name) ? gunzip(stored, maxPageBytes) : stored;
  const other = nonPageSignature(bytes);
  if (other) throw new InputError(`this is ${other}, not a page`);
  const type = typeByName(name);
  return {
    name,
    url,
    bytes,
    ...(type && { contentType: CONTENT_TYPES[type] }),
    ...(isMhtml(bytes) && mhtmlPage(bytes)),
  };
}
