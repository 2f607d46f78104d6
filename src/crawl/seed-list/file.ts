// The file of `--seeds`: a URL on each line, or a table.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UsageError } from '../../base/errors.ts';
import { ByteReader } from '../../net/byte-reader.ts';
import { nonPageSignature } from '../../net/not-a-page.ts';
import { delimiterOf, tableSeeds, type WrittenSeed } from './table.ts';

/** How much of a file tells whether it is a table. */
export const SAMPLE_LENGTH = 16 * 1024;

/** The seeds as they are written, a few at a time. */
export async function* writtenSeeds(file: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<WrittenSeed[]> {
  const input = new ByteReader(bytes);
  const start = await input.peek(SAMPLE_LENGTH);
  const what = nonPageSignature(start);
  if (what) throw new UsageError(`${file} is ${what}; save the seeds as plain text or CSV`);
  const encoding = getBOMEncoding(start) ?? 'utf-8';
  const delimiter = delimiterOf(file, new TextDecoder(encoding).decode(start));
  const text = decoded(input.rest(), encoding);
  yield* delimiter === undefined ? listedSeeds(text) : tableSeeds(file, text, delimiter);
}

/** A line of a plain list without its comment and its quotes. */
export function seedOnLine(line: string): string {
  return line
    .replace(/(?:^|\s)#.*/, '')
    .trim()
    .replace(/^"(.*)"$/, '$1');
}

/** What shows that a text is more or less than one URL, though `URL` would make one of it. */
export function flawOf(written: string): string | undefined {
  if (written.includes('\ufffd')) return 'has bytes that are not UTF-8; save the file as UTF-8';
  if (/[\t\r\n]|\s[\s"]*https?:\/\//i.test(written))
    return 'is more than a URL; give each a line of its own, or the columns a header with "url"';
  return undefined;
}

async function* listedSeeds(text: AsyncIterable<string>): AsyncGenerator<WrittenSeed[]> {
  let line = 0;
  const seedsOn = (lines: string[]) =>
    lines.map((whole) => ({ written: seedOnLine(whole), line: ++line })).filter(({ written }) => written);
  let rest = '';
  for await (const piece of text) {
    // A CR at the very end may be half of a CRLF.
    const lines = (rest + piece).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() ?? '';
    yield seedsOn(lines);
  }
  yield seedsOn([rest]);
}

async function* decoded(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}
