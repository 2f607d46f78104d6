import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { describeError } from '../base/system-error.ts';
import { WarcWriter } from '../input/warc/write.ts';
import type { CrawlStore } from './store.ts';
import type { Visitor } from './visitor.ts';

/**
 * How long the archive was after the last page that the store has. A resumed run cuts it back to this, which drops
 * half a record, and the pages that are about to be fetched again.
 */
interface Mark {
  file: string;
  size: number;
}

const MARK = 'warc';

/** Writes each page of a run to a WARC file. */
export class RunArchive {
  private readonly file: string;
  private readonly store: CrawlStore;
  /** A new run replaces the old file only when it has a page to put there. */
  private writer: WarcWriter | undefined;

  constructor(file: string, store: CrawlStore) {
    this.file = path.resolve(file);
    this.store = store;
    try {
      const old = fs.statSync(file, { throwIfNoEntry: false });
      if (old && !old.isFile()) throw new Error('it is not a regular file');
      fs.accessSync(old ? file : path.dirname(this.file), fs.constants.W_OK);
    } catch (cause) {
      throw new UsageError(`cannot write ${file}: ${describeError(cause)}`, { cause });
    }
  }

  /** Goes on with the file of an earlier part of the run. Gives false if that part wrote no such file. */
  async resume(): Promise<boolean> {
    const mark = await this.store.note<Mark>(MARK);
    if (mark?.file === this.file) this.writer = new WarcWriter(this.file, mark.size);
    return this.writer !== undefined;
  }

  /** A page is written after its visit, so that the mark reaches the store together with the page's result. */
  around(visitor: Visitor): Visitor {
    return {
      request: visitor.request?.bind(visitor),
      missed: visitor.missed?.bind(visitor),
      visit: async (response, entry) => {
        try {
          return await visitor.visit(response, entry);
        } finally {
          this.writer ??= new WarcWriter(this.file);
          this.writer.write(response);
          await this.store.setNote(MARK, { file: this.file, size: this.writer.size } satisfies Mark);
        }
      },
    };
  }

  close(): void {
    this.writer?.close();
  }
}
