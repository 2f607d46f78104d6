// Node takes longer to set up `process.stdout` than a short run takes to query its page.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type { Writable } from 'node:stream';

const STDOUT = 1;
/** Every system's pipes hold so much, so that writing it does not wait for the reader. */
const PIPE_BYTES = 16 * 1024;

/** As much of a stream as the writers of output use. It writes the first bytes itself, and passes on the rest. */
class DirectStart extends EventEmitter {
  private room = PIPE_BYTES;
  private stream: Writable | undefined;

  get writableNeedDrain(): boolean {
    return this.stream?.writableNeedDrain ?? false;
  }

  write(chunk: string | Uint8Array, done: (error?: Error | null) => void): void {
    const rest = this.stream || chunk.length > this.room ? chunk : this.writeDirectly(Buffer.from(chunk));
    if (rest.length === 0) return void done();
    this.stream ??= process.stdout
      .on('error', (error) => this.emit('error', error))
      .on('close', () => this.emit('close'));
    this.stream.write(rest, done);
  }

  /** Gives what is left. After a failure that is all, for the stream to wait or to report the cause. */
  private writeDirectly(bytes: Buffer): Buffer {
    try {
      const written = fs.writeSync(STDOUT, bytes.subarray(0, this.room));
      this.room -= written;
      return bytes.subarray(written);
    } catch {
      return bytes;
    }
  }
}

let output: Writable | undefined;

export function standardOutput(): Writable {
  output ??= fs.fstatSync(STDOUT).isCharacterDevice() ? process.stdout : (new DirectStart() as unknown as Writable);
  return output;
}
