// Node takes longer to set up `process.stdout` than a short run takes to query its page.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type { Writable } from 'node:stream';

const STDOUT = 1;
/** Every system's pipes hold so much, so that writing it does not wait for the reader. */
const PIPE_BYTES = 16 * 1024;

/** As much of a stream as the writers of output use. It writes the first bytes itself, and passes on the rest. */
class DirectStart extends EventEmitter {
  private room: number;
  private stream: Writable | undefined;

  constructor(room: number) {
    super();
    this.room = room;
  }

  get writableNeedDrain(): boolean {
    return this.stream?.writableNeedDrain ?? false;
  }

  write(chunk: string | Uint8Array, done: (error?: Error | null) => void): void {
    const rest =
      this.stream || chunk.length > this.room
        ? chunk
        : this.writeDirectly(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
    if (rest.length === 0) return void done();
    this.stream ??= process.stdout
      .on('error', (error) => this.emit('error', error))
      .on('close', () => this.emit('close'));
    this.stream.write(rest, done);
  }

  /** Gives what is left. After a failure that is for the stream, to wait or to report the cause. */
  private writeDirectly(bytes: Uint8Array): Uint8Array {
    let rest = bytes;
    try {
      while (rest.length > 0 && this.room > 0) {
        const written = fs.writeSync(STDOUT, rest, 0, Math.min(rest.length, this.room));
        this.room -= written;
        rest = rest.subarray(written);
      }
    } catch {
      this.room = 0;
    }
    return rest;
  }
}

let output: Writable | undefined;

export function standardOutput(): Writable {
  output ??= outputTo(fs.fstatSync(STDOUT));
  return output;
}

/** All that goes to a file is written directly, as Node's stream takes a write that a full disk cut short for whole. */
function outputTo(target: fs.Stats): Writable {
  if (target.isCharacterDevice()) return process.stdout;
  return new DirectStart(target.isFile() ? Number.POSITIVE_INFINITY : PIPE_BYTES) as unknown as Writable;
}
