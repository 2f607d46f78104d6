// https://www.rfc-editor.org/rfc/rfc8878#section-3.1
import { setImmediate } from 'node:timers/promises';
import type { ByteReader } from './byte-reader.ts';

const FRAME_START = Buffer.of(0x28, 0xb5, 0x2f, 0xfd);
const FLAGS = { checksum: 4, singleSegment: 32 };
const REPEATED_BYTE = 1;
/** The limit for HTTP, by RFC 9659. */
const MOST_WINDOW_BYTES = 8 * 1024 ** 2;

/** Node 20 has no zstd. fzstd decodes all that it is given at once and trusts the window size, so it gets one block at a time. */
export async function* unzstd(input: ByteReader): AsyncIterable<Buffer> {
  const { Decompress } = await import('fzstd');
  if (!(await isAtFrame(input))) throw new Error('it has no frame header');
  do {
    const start = await input.takeAll(5);
    const flags = start[4];
    const isSingle = (flags & FLAGS.singleSegment) !== 0;
    const dictionaryBytes = [0, 1, 2, 4][flags & 3];
    const sizeBytes = [Number(isSingle), 2, 4, 8][flags >> 6];
    const rest = await input.takeAll(Number(!isSingle) + dictionaryBytes + sizeBytes);
    const window = isSingle
      ? rest.subarray(dictionaryBytes).reduceRight((size, byte) => size * 256 + byte, 0)
      : 2 ** (10 + (rest[0] >> 3));
    if (window > MOST_WINDOW_BYTES) throw new Error('its window is over 8 MiB');
    const output: Buffer[] = [];
    const frame = new Decompress((block) => output.push(Buffer.from(block)));
    frame.push(Buffer.concat([start, rest]));
    for (let isLast = false; !isLast; await setImmediate()) {
      // From the lowest bit: whether the block is the last, two bits of type, and its size.
      const header = (await input.peek(3)).reduceRight((bits, byte) => bits * 256 + byte, 0);
      isLast = (header & 1) === 1;
      const size = ((header >> 1) & 3) === REPEATED_BYTE ? 1 : header >> 3;
      frame.push(await input.takeAll(3 + size + (isLast && flags & FLAGS.checksum ? 4 : 0)), isLast);
      yield* output.splice(0);
    }
  } while (await isAtFrame(input));
}

/** Passes over skippable frames, which hold no content. */
async function isAtFrame(input: ByteReader): Promise<boolean> {
  while (/^5.2a4d18/.test((await input.peek(4)).toString('hex')))
    await input.skip((await input.takeAll(8)).readUInt32LE(4));
  return input.isAt(FRAME_START);
}
