import { TextDecoder } from '@exodus/bytes/encoding.js';
import { type EncodingOptions, SNIFFING_WINDOW, sniffEncoding } from '../../base/encoding.ts';

/** Turns the chunks of a page into text, holding the first ones back until its encoding is certain. */
export class ChunkDecoder {
  /** Unknown until enough of the page has been written. */
  encoding: string | undefined;
  private readonly options: EncodingOptions;
  private decoder: InstanceType<typeof TextDecoder> | undefined;
  private held: Uint8Array[] = [];
  private heldBytes = 0;
  private sniffedBytes = 0;

  constructor(options: EncodingOptions) {
    this.options = options;
  }

  write(chunk: Uint8Array, isLast: boolean): string {
    if (this.decoder) return this.decoder.decode(chunk, { stream: !isLast });
    this.held.push(Buffer.from(chunk));
    this.heldBytes += chunk.length;
    // Looking again only after the bytes have doubled keeps tiny chunks from being quadratic.
    if (!isLast && this.heldBytes < Math.min(2 * this.sniffedBytes, SNIFFING_WINDOW)) return '';
    const bytes = this.held.length === 1 ? this.held[0] : Buffer.concat(this.held);
    const { encoding, isCertain } = sniffEncoding(bytes, this.options);
    this.sniffedBytes = bytes.length;
    if (!isCertain && !isLast) return '';
    this.held = [];
    this.encoding = encoding;
    this.decoder = new TextDecoder(encoding);
    return this.write(bytes, isLast);
  }
}
