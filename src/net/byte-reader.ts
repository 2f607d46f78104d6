import { CUT_OFF, Refusal } from './fetch-error.ts';

const NO_BYTES = Buffer.alloc(0);
const CR = 0x0d;
const LF = 0x0a;

/** Reads a stream by lengths and marks. What lies within one chunk is not copied. */
export class ByteReader {
  /** How many bytes have been taken or skipped. */
  position = 0;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private unread: Buffer = NO_BYTES;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next `length` bytes, or fewer at the end. They stay unread. */
  async peek(length: number): Promise<Buffer> {
    while (this.unread.length < length && (await this.extend()));
    return this.unread.subarray(0, length);
  }

  /** The bytes at hand, which are none only at the end. They stay unread. */
  async peekSome(): Promise<Buffer> {
    await this.peek(1);
    return this.unread;
  }

  /** Whether `mark` comes next, or the stream ends within it. */
  async isAt(mark: Buffer): Promise<boolean> {
    const next = await this.peek(mark.length);
    return next.length > 0 && next.equals(mark.subarray(0, next.length));
  }

  /** How far it is to the end of the next empty line, or -1 if that is not within `limit` bytes. */
  async findEmptyLine(limit: number): Promise<number> {
    for (let from = 0; ; ) {
      const bytes = this.unread.subarray(0, limit);
      for (let at = bytes.indexOf(LF, from); at >= 0; at = bytes.indexOf(LF, at + 1)) {
        const next = bytes[at + 1] === CR ? at + 2 : at + 1;
        if (bytes[next] === LF) return next + 1;
      }
      from = Math.max(0, bytes.length - 2);
      if (bytes.length === limit || !(await this.extend())) return -1;
    }
  }

  /** The next `length` bytes, or fewer at the end. */
  async take(length: number): Promise<Buffer> {
    if (length <= this.unread.length) return this.advance(length);
    const parts: Buffer[] = [];
    await this.pass(length, parts);
    return Buffer.concat(parts);
  }

  /** As `take`, but fewer bytes are a body that is cut off. */
  async takeAll(length: number): Promise<Buffer> {
    const bytes = await this.take(length);
    if (bytes.length < length) throw new Refusal(CUT_OFF);
    return bytes;
  }

  /** Gives false if the stream ends first. */
  skip(length: number): Promise<boolean> {
    return this.pass(length, undefined);
  }

  /** Moves to the next occurrence of a text, or else to the end. */
  async skipTo(text: string): Promise<void> {
    for (;;) {
      const at = this.unread.indexOf(text);
      this.advance(at >= 0 ? at : Math.max(0, this.unread.length - text.length));
      if (at >= 0) return;
      if (!(await this.extend())) return void this.advance(this.unread.length);
    }
  }

  /** Moves past any line breaks. Gives false at the end. */
  async skipLineBreaks(): Promise<boolean> {
    do {
      let count = 0;
      while (this.unread[count] === CR || this.unread[count] === LF) count++;
      this.advance(count);
    } while (this.unread.length === 0 && (await this.extend()));
    return this.unread.length > 0;
  }

  /** All that is unread. It closes the stream. */
  async *rest(): AsyncGenerator<Buffer> {
    try {
      while ((await this.peek(1)).length > 0) yield this.advance(this.unread.length);
    } finally {
      await this.close();
    }
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private async pass(length: number, parts: Buffer[] | undefined): Promise<boolean> {
    let left = length;
    do {
      const part = this.advance(Math.min(left, this.unread.length));
      parts?.push(part);
      left -= part.length;
    } while (left > 0 && (await this.extend()));
    return left === 0;
  }

  /** Takes bytes that are at hand. */
  advance(length: number): Buffer {
    const part = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    this.position += length;
    return part;
  }

  private async extend(): Promise<boolean> {
    const { done, value } = await this.chunks.next();
    if (done) return false;
    const chunk = Buffer.from(value.buffer, value.byteOffset, value.length);
    this.unread = this.unread.length === 0 ? chunk : Buffer.concat([this.unread, chunk]);
    return true;
  }
}
