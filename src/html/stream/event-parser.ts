import type { EncodingOptions } from '../../base/encoding.ts';
import { UsageError } from '../../base/errors.ts';
import { checkedLimit, DEFAULT_MAX_PAGE_BYTES, type Limits } from '../../base/limits.ts';
import { checkedOptions } from '../../base/options.ts';
import { keepShape } from '../../base/shapes.ts';
import { Source } from '../../tree/source.ts';
import { bytesOf, isMarkup, type Markup } from '../parse.ts';
import { ChunkDecoder } from './chunk-decoder.ts';
import { EventSink, type HtmlEvent } from './event-sink.ts';

/** `maxPageBytes` limits a single tag or comment here, since only those are held whole. */
export type EventOptions = EncodingOptions & Pick<Limits, 'maxPageBytes'>;

/** Larger chunks are read in slices of this size. */
const SLICE = 64 * 1024;
/** An unfinished token beyond this length is read again only once it has doubled, to stay linear. */
const LONGEST_EAGER_TOKEN = 1024;
const NO_BYTES = new Uint8Array(0);

const REFUSALS = {
  reading: 'an event handler cannot call write() or end() of its own parser; to stop early, throw an error',
  failed: 'this parser was stopped by an error; make a new one for the next page',
  ended: 'this parser has ended; make a new one for the next page',
};

/** Reads a page of any size in chunks, and calls back with each event. It builds no tree. */
export class EventParser {
  private readonly sink: EventSink;
  private readonly decoder: ChunkDecoder;
  private kind: 'strings' | 'bytes' | undefined;
  private state: 'ready' | keyof typeof REFUSALS = 'ready';
  private unread = '';
  private unfinishedLength = 0;

  constructor(onEvent: (event: HtmlEvent) => void, options: EventOptions = {}) {
    if (typeof onEvent !== 'function') {
      throw new UsageError(
        'EventParser needs a function to call with each event, as in new EventParser((event) => {})',
      );
    }
    const { maxPageBytes } = checkedOptions(options);
    this.sink = new EventSink(onEvent, checkedLimit('maxPageBytes', maxPageBytes ?? DEFAULT_MAX_PAGE_BYTES));
    this.decoder = new ChunkDecoder(options);
  }

  /** The encoding of the bytes, once enough of them have been written to decide it. */
  get encoding(): string | undefined {
    return this.decoder.encoding;
  }

  /** Chunks may be cut anywhere. They are all strings or all bytes. */
  write(chunk: Markup): void {
    if (chunk === '') return;
    const whole = typeof chunk === 'string' ? chunk : bytesOf(chunk);
    const start = this.kind === undefined && typeof whole === 'string' && whole.startsWith('\ufeff') ? 1 : 0;
    this.checkReady();
    this.continueWith(typeof whole === 'string' ? 'strings' : 'bytes');
    this.exclusively(() => {
      for (let at = start; at < whole.length; at += SLICE) {
        const slice = sliceAt(whole, at);
        this.read(typeof slice === 'string' ? slice : this.decoder.write(slice, false), false);
      }
    });
  }

  end(): void {
    if (this.state === 'ended' || this.state === 'failed') return;
    this.checkReady();
    this.exclusively(() => {
      const rest = this.kind === 'bytes' ? this.decoder.write(NO_BYTES, true) : '';
      if (this.unread !== '' || rest !== '') this.read(rest, true);
      this.sink.flushText();
    });
    this.state = 'ended';
  }

  private checkReady(): void {
    if (this.state !== 'ready') throw new UsageError(REFUSALS[this.state]);
  }

  private continueWith(kind: 'strings' | 'bytes'): void {
    if (this.kind !== undefined && this.kind !== kind)
      throw new UsageError(`a page that starts as ${this.kind} cannot go on as ${kind}`);
    this.kind = kind;
  }

  /** A chunk that is left half read, for a nested call or by an error, would give its events again. */
  private exclusively(work: () => void): void {
    this.state = 'reading';
    try {
      work();
    } catch (error) {
      this.state = 'failed';
      throw error;
    }
    this.state = 'ready';
  }

  private read(text: string, isLast: boolean): void {
    this.unread += text;
    const worthReading = Math.min(2 * this.unfinishedLength, this.sink.longestToken);
    if (!isLast && this.unfinishedLength > LONGEST_EAGER_TOKEN && this.unread.length < worthReading) return;
    this.sink.source = Source.ofText(this.unread);
    this.unread = this.unread.slice(this.sink.tokenizer.write(this.sink.source, isLast));
    this.unfinishedLength = this.unread.length;
    this.sink.checkTokenLength(this.unfinishedLength);
  }
}

/** The events of a page, or of a stream of its chunks. Leaving the loop early closes the stream. */
export async function* streamEvents(
  input: Markup | Iterable<Markup> | AsyncIterable<Markup>,
  options: EventOptions = {},
): AsyncGenerator<HtmlEvent, void, undefined> {
  const events: HtmlEvent[] = [];
  const parser = new EventParser((event) => events.push(event), options);
  for await (const chunk of isMarkup(input) ? [input] : input) {
    const whole = typeof chunk === 'string' ? chunk : bytesOf(chunk);
    for (let at = 0; at < whole.length; at += SLICE) {
      parser.write(sliceAt(whole, at));
      for (const event of events.splice(0)) yield event;
    }
  }
  parser.end();
  yield* events;
}

function sliceAt(whole: string | Uint8Array, start: number): string | Uint8Array {
  if (start === 0 && whole.length <= SLICE) return whole;
  return typeof whole === 'string' ? whole.slice(start, start + SLICE) : whole.subarray(start, start + SLICE);
}

keepShape(new EventParser(() => {}));
