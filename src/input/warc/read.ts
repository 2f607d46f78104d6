// https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/

import { createGunzip } from 'node:zlib';
import { InputError, LimitError } from '../../base/errors.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { ByteReader } from '../../net/byte-reader.ts';
import { throughZlib } from '../../net/decompress.ts';
import { isHtmlType } from '../../net/not-a-page.ts';
import { isGzip } from '../bytes.ts';
import type { InputOptions } from '../options.ts';
import type { InputFailure, Page } from '../page.ts';
import { contentLength } from './message.ts';
import {
  addressOf,
  type Capture,
  holdsBody,
  isRevisit,
  LONGEST_HEADER,
  pageOf,
  placeOf,
  readCapture,
} from './record.ts';
import { Revisits } from './revisits.ts';

const RECORD_START = Buffer.from('WARC/');
const RECORD_END = '\r\n\r\n';

/**
 * The pages of an archive, with a failure in the place of each record that is damaged. `reopen` gives the archive
 * again, for the pages of `revisit` records: to keep every page in case one refers to it would fill the memory.
 */
export async function* warcPages(
  name: string,
  input: ByteReader,
  options: InputOptions,
  reopen?: () => AsyncIterable<Buffer>,
): AsyncGenerator<Page | InputFailure> {
  const revisits = new Revisits();
  let records = 0;
  let found = 0;
  for await (const reading of readRecords(input, options)) {
    records++;
    if (isRevisit(reading.header) && !reading.problem) {
      if (reading.capture) revisits.add(reading.capture);
      continue;
    }
    const page = await outcomeOf(reading, name, options);
    if (!page) continue;
    found++;
    yield page;
  }
  if (reopen && revisits.waiting.size > 0) yield* revisitedPages(name, new ByteReader(reopen()), revisits, options);
  revisits.checkNoneLeft(reopen ? 'this archive has no readable original' : 'give the archive as a file');
  if (found === 0) throw new InputError(`the archive has no HTML page with a success status (records: ${records})`);
}

async function* revisitedPages(
  name: string,
  input: ByteReader,
  revisits: Revisits,
  options: InputOptions,
): AsyncGenerator<Page> {
  for await (const reading of readRecords(input, options)) {
    const repeats = holdsBody(reading.header) ? revisits.of(reading.header) : [];
    const page = repeats.length > 0 ? await outcomeOf(reading, name, options) : undefined;
    if (page && 'error' in page) continue;
    for (const revisit of new Set(repeats)) {
      if (page || !isHtmlType(revisit.contentType)) revisits.waiting.delete(revisit);
      // A copy each, since a page's bytes may be moved to another thread.
      if (page) yield { ...page, ...placeOf(revisit.header, name, options), bytes: Buffer.from(page.bytes) };
    }
    if (revisits.waiting.size === 0) return;
  }
}

async function outcomeOf(
  { number, header, capture, problem }: Reading & { number: number },
  name: string,
  options: InputOptions,
): Promise<Page | InputFailure | undefined> {
  try {
    if (problem) throw problem;
    return capture && (await pageOf(capture, name, options));
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    return { name, error: new InputError(`${describe(number, header)}: ${cause.message}`, { cause }) };
  }
}

interface Reading {
  header: string;
  capture?: Capture;
  /** What is wrong with this record alone. The reader is then at the next. */
  problem?: InputError;
}

async function* readRecords(input: ByteReader, options: InputOptions) {
  const reader = isGzip(await input.peek(2)) ? new ByteReader(gunzipChunks(input)) : input;
  try {
    for (let number = 1; await reader.skipLineBreaks(); number++) {
      if (number === 1 && !(await reader.isAt(RECORD_START))) throw new InputError('this is not a WARC archive');
      yield { number, ...(await readRecord(reader, number, options)) };
    }
  } finally {
    await reader.close();
  }
}

async function readRecord(reader: ByteReader, number: number, options: InputOptions): Promise<Reading> {
  const cutOff = (header: string) => new InputError(`the archive is cut off in ${describe(number, header)}`);
  const damaged = async (header: string, reason: string): Promise<Reading> => {
    await reader.skipTo(`\n${RECORD_START}1.`);
    return { header, problem: new InputError(reason) };
  };

  const headerLength = await reader.findEmptyLine(LONGEST_HEADER);
  if (headerLength < 0) {
    if ((await reader.peek(LONGEST_HEADER)).length < LONGEST_HEADER) throw cutOff('');
    return damaged('', `its header has no end within ${LONGEST_HEADER / 2 ** 20} MiB`);
  }
  const header = (await reader.take(headerLength)).toString();
  const length = contentLength(header) ?? '';
  if (!header.startsWith(`${RECORD_START}`) || !/^\d+$/.test(length)) return damaged(header, 'its header is damaged');

  const end = reader.position + Number(length);
  const reading: Reading = { header };
  try {
    reading.capture = await readCapture(reader, header, Number(length), options);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    reading.problem = error;
  }
  if (!(await reader.skip(end - reader.position))) throw cutOff(header);
  if ((await reader.peek(RECORD_END.length)).toString() === RECORD_END) return reading;
  const isAligned = !(await reader.skipLineBreaks()) || (await reader.isAt(RECORD_START));
  return isAligned
    ? reading
    : damaged(header, 'it is cut off or damaged: it does not end where its Content-Length says');
}

function describe(number: number, header: string): string {
  const address = addressOf(header);
  return `record ${number}${address ? ` (${address})` : ''}`;
}

/** Each piece is a trip to the thread pool. Damage loses the piece that it is in. */
const CHUNK_BYTES = 512 * 1024;

/** Decompresses on another thread, ahead of the reader. */
async function* gunzipChunks(input: ByteReader): AsyncGenerator<Buffer> {
  try {
    yield* throughZlib(createGunzip({ chunkSize: CHUNK_BYTES }), input);
    // At a zero byte between members zlib stops without a word.
    if ((await input.peek(1)).length > 0)
      throw new InputError("the archive's gzip data is damaged: zero bytes follow a record");
  } catch (cause) {
    const code = errorCode(cause);
    if (code === 'Z_BUF_ERROR') throw new InputError('the archive is cut off: its gzip data ends early', { cause });
    if (code?.startsWith('Z_')) throw new InputError(`the archive's gzip data is damaged: ${describeError(cause)}`);
    throw cause;
  } finally {
    // Not awaited: it may be in the middle of a read that takes long.
    input.close().catch(() => {});
  }
}
