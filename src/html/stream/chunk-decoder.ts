import { joinBytes } from '#platform';
import { asciiLength, latin1Text } from '../../base/bytes.ts';
import {
  createDecoder,
  type Decoder,
  type EncodingOptions,
  retireDecoder,
  SNIFFING_WINDOW,
  sniffEncoding,
  sniffUndeclared,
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
  /** Whether the page began with a whole window of ASCII that declares nothing, so that what follows decides. */
  private isUndeclared = false;

  constructor(options: EncodingOptions) {
    this.options = options;
  }

  write(chunk: Uint8Array, isLast: boolean): string {
    if (this.decoder) return this.decode(this.decoder, chunk, isLast);
    const ascii = this.isUndeclared && this.heldBytes === 0 ? asciiLength(chunk) : 0;
    if (ascii > 0) return latin1Text(chunk, ascii) + this.write(chunk.subarray(ascii), isLast);
    if (chunk.length === 0 && !isLast) return '';
    this.heldBytes += chunk.length;
    // Looking again only after the bytes have doubled keeps tiny chunks from being quadratic.
    if (!isLast && this.heldBytes < Math.min(2 * this.sniffedBytes, SNIFFING_WINDOW)) return this.hold(chunk);
    const bytes = this.held.length === 0 ? chunk : joinBytes([...this.held, chunk]);
    const { encoding, isCertain } = this.isUndeclared ? sniffUndeclared(bytes) : sniffEncoding(bytes, this.options);
    this.sniffedBytes = bytes.length;
    if (!isCertain && !isLast && bytes.length < SNIFFING_WINDOW) return this.hold(chunk);
    this.held = [];
    this.heldBytes = this.sniffedBytes = 0;
    if (isCertain || isLast) {
      this.encoding = encoding;
      this.decoder = createDecoder(encoding);
    } else {
      this.isUndeclared = true;
    }
    return this.write(bytes, isLast);
  }

  private decode(decoder: Decoder, chunk: Uint8Array, isLast: boolean): string {
    const text = decoder.decode(chunk, { stream: !isLast });
    if (isLast) retireDecoder(this.encoding as string, decoder);
    return text;
  }

  /** Keeps a copy, as the caller is free to reuse the chunk. */
  private hold(chunk: Uint8Array): string {
    this.held.push(new Uint8Array(chunk));
    return '';
  }
}
