import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { checkPageSize } from '../base/limits.ts';
import { CUT_OFF, Refusal } from './fetch-error.ts';
import { type HttpRequest, headerValue, type ResponseHead, type StopWhen } from './messages.ts';
import { nonPageSignature, nonPageType, SIGNATURE_BYTES } from './not-a-page.ts';

/** Gathers a decompressed body or passes it on, and throws as soon as it is plain that the body will not do. */
export class Body {
  /** Whether `stopWhen` has said that enough has been read. */
  stopped = false;
  /** The request's destination is one of these. */
  readonly stream: Writable | undefined;
  private take: ((chunk: Buffer) => void) | undefined;
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private signatureDue: boolean;
  private readonly stopWhen: StopWhen | undefined;
  private readonly head: ResponseHead;
  private readonly limit: number;

  constructor(head: ResponseHead, { read, refusesJson, stopWhen, destination }: HttpRequest, limit: number) {
    this.head = head;
    this.limit = limit;
    this.signatureDue = read === 'page';
    if (read === 'page') {
      const type = nonPageType(head.contentType);
      if (refusesJson || !type?.endsWith('json')) this.refuseAs(type);
      if (head.status === 206 && !isWholeRange(head)) throw new Refusal(CUT_OFF);
    }
    this.stopWhen = stopWhen?.(head);
    // A reader that may stop early can still get its answer from an oversized page.
    if (!stopWhen && !head.headers['content-encoding'])
      checkPageSize(Number(head.headers['content-length']) || 0, limit);
    const target = destination?.(head);
    if (typeof target === 'function') this.take = target;
    else this.stream = target;
  }

  push(chunk: Buffer): void {
    const room = this.limit - this.size;
    const allowed = chunk.length > room ? chunk.subarray(0, room) : chunk;
    this.chunks.push(allowed);
    this.size += allowed.length;
    if (this.signatureDue && this.size >= SIGNATURE_BYTES) this.checkSignature();
    this.stopped = this.stopWhen?.(allowed) ?? false;
    if (!this.stopped && allowed !== chunk) checkPageSize(Number.POSITIVE_INFINITY, this.limit);
    if (!this.signatureDue) this.handOver();
  }

  /** Pushes all of `source`, or writes it to the stream no faster than that takes it. */
  async readFrom(source: AsyncIterable<Buffer>): Promise<void> {
    if (this.stream) return pipeline(this.passedOn(source), this.stream);
    for await (const chunk of source) {
      this.push(chunk);
      if (this.stopped) break;
    }
  }

  /** Takes what has been gathered. */
  bytes(): Buffer {
    if (this.signatureDue) this.checkSignature();
    this.handOver();
    return joined(this.chunks.splice(0));
  }

  /** Nothing more reaches the destination, though a decompressor may still have some. */
  abandon(): void {
    this.stream?.destroy();
    this.take = undefined;
  }

  private async *passedOn(source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of source) {
      this.push(chunk);
      if (this.stopped) break;
      if (!this.signatureDue) yield* this.chunks.splice(0);
    }
    yield this.bytes();
  }

  private handOver(): void {
    if (this.take) for (const chunk of this.chunks.splice(0)) this.take(chunk);
  }

  private checkSignature(): void {
    this.signatureDue = false;
    this.refuseAs(nonPageSignature(Buffer.concat(this.chunks, Math.min(this.size, SIGNATURE_BYTES))));
  }

  private refuseAs(what: string | undefined): void {
    if (!what) return;
    const { status, headers } = this.head;
    throw new Refusal({ kind: 'not-a-page', reason: `this is ${what}, not a page`, status, headers });
  }
}

export const joined = (chunks: Buffer[]) => (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));

export function isWholeRange({ headers }: ResponseHead): boolean {
  const range = /^bytes 0-(\d+)\/(\d+)/i.exec(headerValue(headers, 'content-range') ?? '');
  return range !== null && Number(range[1]) + 1 === Number(range[2]);
}
