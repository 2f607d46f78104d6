import fs from 'node:fs';
import { promisify } from 'node:util';
import { openTemporaryFile } from '../../base/temporary.ts';

const START_BYTES = 64 * 1024;
const flushToDisk = promisify(fs.fsync);

/**
 * A download in a hidden file. One that a killed run leaves behind is removed by the next.
 * Pieces are written at once, as a stream and its trips to other threads would cost more than the writing.
 */
export class Draft {
  private readonly file: ReturnType<typeof openTemporaryFile>;
  private readonly firstPieces: Buffer[] = [];
  private size = 0;
  private isOpen = true;

  constructor(folder: string) {
    this.file = openTemporaryFile(folder);
  }

  get path(): string {
    return this.file.path;
  }

  /** Enough of it to tell a page from a file. */
  get start(): Buffer {
    return Buffer.concat(this.firstPieces, Math.min(this.size, START_BYTES));
  }

  write(piece: Buffer): void {
    if (this.size < START_BYTES) this.firstPieces.push(piece);
    this.size += piece.length;
    fs.writeFileSync(this.file.fd, piece);
  }

  /** Resolves once it is all on the disk. */
  async finish(): Promise<void> {
    await flushToDisk(this.file.fd);
    this.close();
  }

  remove(): void {
    this.close();
    this.file.remove();
  }

  private close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    fs.closeSync(this.file.fd);
  }
}
