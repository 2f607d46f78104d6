import { isAsciiBytes } from '#platform';
import { createDecoder, type Decoder, type EncodingOptions, SNIFFING_WINDOW, sniffEncoding } from '../base/encoding.ts';

/** A page up to the end of the text, and the encoding that the whole page has, where that matters. */
export interface Cut {
  bytes: Buffer;
  encoding: string | undefined;
}

const STREAM = { stream: true };
/** ISO-2022-JP is written in ASCII bytes, between escapes. */
const ESCAPE = 0x1b;

/** Finds the first occurrence of a text in a page that is arriving. The result does not depend on the chunks. */
export class TextFinder {
  private readonly text: string;
  private readonly options: EncodingOptions;
  private chunks: Buffer[] = [];
  /** Set once the encoding is certain. */
  private search: { encoding: string; decoder: Decoder } | undefined;
  /** The last characters read, in which the text may have begun. */
  private tail = '';
  /** The same while the encoding is open, if the page is long and all ASCII. */
  private asciiTail: string | undefined;

  constructor(text: string, options: EncodingOptions) {
    this.text = text;
    this.options = options;
  }

  push(chunk: Buffer): Cut | undefined {
    if (this.search) return this.scan(chunk, this.search);
    if (this.asciiTail !== undefined && isAsciiBytes(chunk)) {
      // A long page of ASCII leaves its encoding open, and is not searched again for each chunk.
      const read = this.asciiTail + chunk.toString('latin1');
      if (!read.includes(this.text)) {
        this.asciiTail = read.slice(-this.text.length);
        this.chunks.push(chunk);
        return undefined;
      }
    }
    const start = Buffer.concat([...this.chunks, chunk]);
    this.chunks = [start];
    if (sniffEncoding(start, this.options).isCertain) return this.end();
    const isLongAscii = start.length >= SNIFFING_WINDOW && isAsciiBytes(start);
    this.asciiTail = isLongAscii ? start.subarray(-this.text.length).toString('latin1') : undefined;
    // Plain ASCII reads alike in whichever encoding the page turns out to have.
    const index = start.indexOf(this.text);
    const bytes = start.subarray(0, index + Buffer.byteLength(this.text));
    return index >= 0 && isAsciiBytes(bytes) && !bytes.includes(ESCAPE) ? { bytes, encoding: undefined } : undefined;
  }

  /** Takes the encoding as certain, and searches what had to wait for it. */
  end(): Cut | undefined {
    if (this.search) return undefined;
    const start = Buffer.concat(this.chunks.splice(0));
    const { encoding } = sniffEncoding(start, this.options);
    this.search = { encoding, decoder: createDecoder(encoding) };
    return this.scan(start, this.search);
  }

  private scan(chunk: Buffer, { encoding, decoder }: NonNullable<TextFinder['search']>): Cut | undefined {
    const read = this.tail + decoder.decode(chunk, STREAM);
    const index = read.indexOf(this.text);
    if (index >= 0) return this.cut(chunk, index + this.text.length - this.tail.length, encoding);
    this.tail = read.slice(-this.text.length);
    this.chunks.push(chunk);
    return undefined;
  }

  /** Decodes again, the last chunk byte by byte, to learn where its first `characters` end. */
  private cut(chunk: Buffer, characters: number, encoding: string): Cut {
    const decoder = createDecoder(encoding);
    for (const earlier of this.chunks) decoder.decode(earlier, STREAM);
    let stop = 0;
    for (let left = characters; left > 0 && stop < chunk.length; stop++) {
      left -= decoder.decode(chunk.subarray(stop, stop + 1), STREAM).length;
    }
    return { bytes: Buffer.concat([...this.chunks, chunk.subarray(0, stop)]), encoding };
  }
}
