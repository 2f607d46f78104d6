import { decode, type EncodingOptions, sniffEncoding } from '../../base/encoding.ts';
import { checkPageSize, type Limits } from '../../base/limits.ts';
import type { Allocate } from '../../base/memory.ts';
import { keepShape } from '../../base/shapes.ts';
import { bytesOf, decodeInput, type Markup } from '../../html/parse.ts';
import type { Source } from '../../tree/source.ts';
import type { Limit } from './find-cut.ts';
import { likelyBytes, likelySize } from './likely-size.ts';

/** A try that would leave out less than this part of the input takes all of it. */
const NEARLY_ALL = 1.15;
const GROWTH = 4;

/** Gives ever longer starts of an input, the first of which is likely to hold enough text. */
export class Prefixes {
  /** Whether the latest was all of the input. */
  isWhole = false;
  private readonly options: EncodingOptions & Limits;
  private input: string | Uint8Array;
  private size: number;

  constructor(html: Markup, limit: Limit, options: EncodingOptions & Limits) {
    const { maxPageBytes } = options;
    const input = typeof html === 'string' ? html : bytesOf(html);
    const encoding = typeof input === 'string' ? undefined : sniffEncoding(input, options).encoding;
    this.options = { encoding, maxPageBytes };
    this.input = input;
    // Bytes that would all be parsed are decoded, as text shows how little of it is needed.
    if (typeof input !== 'string' && input.length <= likelyBytes(limit) * NEARLY_ALL) {
      checkPageSize(input.length, maxPageBytes);
      this.input = decode(input, encoding);
    }
    this.size = typeof this.input === 'string' ? likelySize(this.input, limit) : likelyBytes(limit);
  }

  next(allocate: Allocate): Source {
    const { input, size } = this;
    this.isWhole = size * NEARLY_ALL >= input.length;
    this.size *= GROWTH;
    const prefix = this.isWhole ? input : typeof input === 'string' ? input.slice(0, size) : input.subarray(0, size);
    return decodeInput(prefix, this.options, allocate);
  }
}

keepShape(new Prefixes('', { count: 0, unit: 'chars', keepsWords: true }, {}));
