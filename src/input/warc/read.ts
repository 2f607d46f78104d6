// https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
import { InputError, LimitError } from '../../base/errors.ts';
import { ByteReader } from '../../net/byte-reader.ts';
import type { InputFailure, InputOptions, Page } from '../page.ts';
import { gunzipChunks } from './gunzip.ts';
import { contentLength } from './message.ts';
import { addressOf, type Capture, LONGEST_HEADER, pageOf, readCapture } from './record.ts';

const RECORD_START = 'WARC/';
const RECORD_END = '\r\n\r\n';

/** The pages of an archive, with a failure in the place of each record that is damaged. */
export async function* archivePages(
  name: string,
  chunks: AsyncIterable<Buffer>,
  isCompressed: boolean,
  options: InputOptions,
): AsyncGenerator<Page | InputFailure> {
  const reader = new ByteReader(isCompressed ? gunzipChunks(chunks) : chunks);
  let records = 0;
  let found = 0;
  try {
    while (await reader.skipLineBreaks()) {
      if (records === 0 && !(await isAtRecord(reader))) throw new InputError('this is not a WARC archive');
      const { header, capture, problem } = await readRecord(reader, ++records, options);
      try {
        if (problem) throw problem;
        const page = capture && (await pageOf(capture, name, options));
        if (!page) continue;
        yield page;
      } catch (cause) {
        if (!(cause instanceof InputError)) throw cause;
        yield { name, error: new InputError(`${describe(records, header)}: ${cause.message}`, { cause }) };
      }
      found++;
    }
  } finally {
    await reader.close();
  }
  if (found === 0) throw new InputError(`the archive has no HTML page with a success status (records: ${records})`);
}

interface Reading {
  header: string;
  capture?: Capture;
  /** What is wrong with this record alone. The reader is then at the next. */
  problem?: InputError;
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
  if (!header.startsWith(RECORD_START) || !/^\d+$/.test(length)) return damaged(header, 'its header is damaged');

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
  const isAligned = !(await reader.skipLineBreaks()) || (await isAtRecord(reader));
  return isAligned
    ? reading
    : damaged(header, 'it is cut off or damaged: it does not end where its Content-Length says');
}

async function isAtRecord(reader: ByteReader): Promise<boolean> {
  return RECORD_START.startsWith((await reader.peek(RECORD_START.length)).toString());
}

function describe(number: number, header: string): string {
  const address = addressOf(header);
  return `record ${number}${address ? ` (${address})` : ''}`;
}
