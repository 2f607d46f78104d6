import { constants } from 'node:buffer';
import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { checkPageSize } from '../base/limits.ts';
import { CUT_OFF } from './failures.ts';
import { Refusal } from './fetch-error.ts';
import { gunzipBeforeJunk } from './gzip-member.ts';

/** Takes a body piece by piece. Its methods do not throw. */
export interface Sink {
  write(chunk: Buffer): void;
  end(): void;
  fail(error: unknown): void;
}

export const ACCEPT_ENCODING = 'gzip, deflate, br';

/** Each piece of output is a trip to the thread pool, so they are larger than zlib's default. */
const ZLIB_OPTIONS = { chunkSize: 64 * 1024 };
/** Compressing can make a body a little larger. */
const OVERHEAD_BYTES = 64 * 1024;
const MOST_CODINGS = 4;

type Opener = (firstByte: number) => Transform;
const gunzip: Opener = () => zlib.createGunzip(ZLIB_OPTIONS);
const OPENERS = new Map<string, Opener>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['br', () => zlib.createBrotliDecompress(ZLIB_OPTIONS)],
  // Some servers leave out the zlib header, whose first byte ends in 8.
  ['deflate', (first) => ((first & 0x0f) === 8 ? zlib.createInflate : zlib.createInflateRaw)(ZLIB_OPTIONS)],
]);
const UNSUPPORTED = /^(zstd|(x-)?compress|dc[bz])$/;

/** The steps that undo a Content-Encoding and lead to `sink`. The body is written to the last of them. */
export function decompressors(header: string | string[], limit: number, sink: Sink): Decompressor[] {
  const steps: Decompressor[] = [];
  for (const coding of String(header)
    .toLowerCase()
    .split(/[\s,]+/)) {
    if (UNSUPPORTED.test(coding)) throw refusal(`the body is compressed with ${coding}, which was not asked for`);
    // As in browsers, words such as "none" or "utf-8" mean no compression.
    const open = OPENERS.get(coding);
    if (open) steps.push(new Decompressor(coding, open, limit, steps.at(-1) ?? sink));
    if (steps.length > MOST_CODINGS) throw refusal('the body is compressed too many times over');
  }
  return steps;
}

export class Decompressor implements Sink {
  private stream: Transform | undefined;
  private size = 0;
  private written = 0;
  /** The input of a gzip step, which is read again if junk follows its data. */
  private readonly input: Buffer[] = [];
  /** Input and output end in either order: bytes may trail the compressed data. */
  private openEnds = 2;
  private readonly coding: string;
  private readonly open: Opener;
  private readonly limit: number;
  private readonly next: Sink;

  constructor(coding: string, open: Opener, limit: number, next: Sink) {
    this.coding = coding;
    this.open = open;
    this.limit = limit;
    this.next = next;
  }

  write(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.size += chunk.length;
    try {
      // This bounds the memory of each step, so none needs to pause the one before.
      checkPageSize(this.size - OVERHEAD_BYTES, this.limit);
      this.stream ??= this.start(chunk[0]);
      if (this.stream.destroyed) return;
      if (this.open === gunzip) this.input.push(chunk);
      this.stream.write(chunk);
    } catch (error) {
      this.fail(error);
    }
  }

  end(): void {
    if (this.stream) {
      this.stream.end();
      this.closeOneEnd();
    } else this.next.end();
  }

  fail(error: unknown): void {
    this.next.fail(error);
  }

  destroy(): void {
    this.stream?.destroy();
  }

  private start(firstByte: number): Transform {
    return this.open(firstByte)
      .on('data', (chunk: Buffer) => {
        this.written += chunk.length;
        this.next.write(chunk);
      })
      .on('end', () => this.closeOneEnd())
      .on('error', (error: NodeJS.ErrnoException) => {
        if (this.open === gunzip && this.endBeforeJunk()) return;
        const broken = `the body is not valid ${this.coding} data (${error.message})`;
        this.fail(error.code === 'Z_BUF_ERROR' ? new Refusal(CUT_OFF) : refusal(broken));
      });
  }

  private endBeforeJunk(): boolean {
    const most = Math.min(this.limit + OVERHEAD_BYTES, constants.MAX_LENGTH);
    const content = gunzipBeforeJunk(Buffer.concat(this.input), Math.floor(most));
    if (content === undefined) return false;
    this.next.write(content.subarray(this.written));
    this.closeOneEnd();
    return true;
  }

  private closeOneEnd(): void {
    if (--this.openEnds === 0) this.next.end();
  }
}

function refusal(reason: string): Refusal {
  return new Refusal({ kind: 'compression', reason });
}
