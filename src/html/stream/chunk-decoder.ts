import { joinBytes } from '#platform';
import {
  createDecoder,
  type Decoder,
  type EncodingOptions,
  SNIFFING_WINDOW,
  sniffEncoding,
} from '../../base/encoding.ts';

/** Turns the chunks of a page into text, holding the first ones back until its encoding is certain. */
export class ChunkDecoder {
  /** Unknown until enough of the page has been written. */
  encoding: string | undefined;
  private readonly options: EncodingOptions;
  private decoder: Decoder | undefined;
  private held: Uint8Array[] = [];
  private heldBytes = 0;
  private sniffedBytes = 0;

  constructor(options: EncodingOptions) {
    this.options = options;
  }

  write(chunk: Uint8Array, isLast: boolean): string {
    if (this.decoder) return this.decoder.decode(chunk, { stream: !isLast });
    this.heldBytes += chunk.length;
    // Looking again only after the bytes have doubled keeps tiny chunks from being quadratic.
    if (!isLast && this.heldBytes < Math.min(2 * this.sniffedBytes, SNIFFING_WINDOW)) return this.hold(chunk);
    const bytes = this.held.length === 0 ? chunk : joinBytes([...this.held, chunk]);
    const { encoding, isCertain } = sniffEncoding(bytes, this.options);
    this.sniffedBytes = bytes.length;
    if (!isCertain && !isLast) return this.hold(chunk);
    this.held = [];
    this.encoding = encoding;
    this.decoder = createDecoder(encoding);
    return this.write(bytes, isLast);
  }

  /** Keeps a copy, as the caller is free to reuse the chunk. */
  private hold(chunk: Uint8Array): string {
    this.held.push(new Uint8Array(chunk));
    return '';
  }
}
