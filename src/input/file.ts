import fs from 'node:fs';
import { checkPageSize } from '../base/limits.ts';
import { gunzip, isGzip, readAll } from './bytes.ts';
import type { InputOptions, Page, Source } from './page.ts';

/** A regular file. It is read synchronously, which for small files is several times as fast as the thread pool. */
export function fileSource(name: string): Source {
  return { name, pages: (options) => [page(name, readFile(name, options.maxPageBytes), options)] };
}

/** A pipe or device, whose size is not known and whose bytes may be long in coming. */
export function pipeSource(name: string): Source {
  return streamSource(name, () => fs.createReadStream(name));
}

export function stdinSource(): Source {
  return streamSource('stdin', ({ stdin }) => stdin ?? process.stdin);
}

function streamSource(name: string, open: (options: InputOptions) => AsyncIterable<Uint8Array>): Source {
  return {
    name,
    async *pages(options) {
      yield page(name, await readAll(open(options), options.maxPageBytes), options);
    },
  };
}

function readFile(name: string, limit: number | undefined): Buffer {
  const fd = fs.openSync(name, 'r');
  try {
    checkPageSize(fs.fstatSync(fd).size, limit);
    return fs.readFileSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function page(name: string, bytes: Buffer, { url, maxPageBytes }: InputOptions): Page {
  return { name, url, bytes: isGzip(bytes) || /\.gz$/i.test(name) ? gunzip(bytes, maxPageBytes) : bytes };
}
