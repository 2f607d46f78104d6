import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { OutputError } from '../../base/errors.ts';
import { installedFile } from '../../base/installed.ts';
import type { CacheFile, CacheWrite } from './writer.ts';

export interface CacheThreadSetup extends CacheFile {
  /** Takes lists of writes, and `null` at the end. It gives the message of a failure. */
  port: MessagePort;
  /** Holds how many lists have been committed, or have failed. */
  progress: Int32Array;
}

/** For the pages that wait for the thread. */
const SHARED_BYTES = 16 * 1024 * 1024;
/** V8 copies into shared memory byte by byte, unless the place is aligned. */
const WORD_BYTES = 8;
/** Waking the thread, and a commit, each cost about as much as a page. So writes are gathered, within these limits. */
const MOST_IN_COMMIT = 8;
const GATHER_MS = 20;

/** Packs and writes pages on a thread of its own, as that takes as long as fetching and reading them. */
export class CacheThread {
  /** It stays false if the thread cannot start. */
  isReady = false;
  private readonly port: MessagePort;
  private readonly progress = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker: Worker;
  private readonly ended: Promise<unknown>;
  private sent = 0;
  private readonly shared = new Uint8Array(new SharedArrayBuffer(SHARED_BYTES));
  private usedBytes = 0;
  private readonly gathered: CacheWrite[] = [];
  private readonly gathering = setTimeout(() => this.post(), GATHER_MS).unref();
  private failure: OutputError | undefined;

  constructor(cache: CacheFile) {
    const { port1, port2 } = new MessageChannel();
    const workerData: CacheThreadSetup = { ...cache, port: port2, progress: this.progress };
    this.port = port1;
    this.worker = new Worker(installedFile('#cache-worker'), { workerData, transferList: [port2], execArgv: [] });
    this.ended = new Promise((resolve) => this.worker.on('error', resolve).on('exit', resolve));
    this.worker.once('message', () => {
      this.isReady = true;
    });
    this.worker.unref();
  }

  send(write: CacheWrite): void {
    const copy = write.kind === 'put' ? { ...write, body: this.copyOf(write.body) } : write;
    const count = this.gathered.push(copy);
    if (count === MOST_IN_COMMIT) this.post();
    else if (count === 1) this.gathering.refresh();
  }

  /** Blocks until all that was sent is committed. */
  flush(): void {
    const { progress } = this;
    this.post();
    for (let done = Atomics.load(progress, 0); done !== this.sent; done = Atomics.load(progress, 0)) {
      Atomics.wait(progress, 0, done);
    }
    this.usedBytes = 0;
    const failure = receiveMessageOnPort(this.port);
    if (failure) this.failure ??= new OutputError(failure.message);
    if (this.failure) throw this.failure;
  }

  async close(): Promise<void> {
    this.worker.ref();
    this.post();
    this.port.postMessage(null);
    await this.ended;
  }

  /** The page's own bytes may be moved to another thread before they are sent. */
  private copyOf(body: Uint8Array): Uint8Array {
    if (this.usedBytes + body.length > SHARED_BYTES) this.flush();
    const start = this.usedBytes;
    this.usedBytes += Math.ceil(body.length / WORD_BYTES) * WORD_BYTES;
    if (body.length > SHARED_BYTES) return new Uint8Array(body);
    this.shared.set(body, start);
    return this.shared.subarray(start, start + body.length);
  }

  private post(): void {
    if (this.gathered.length === 0) return;
    this.port.postMessage(this.gathered.splice(0));
    this.sent = (this.sent + 1) | 0;
  }
}
