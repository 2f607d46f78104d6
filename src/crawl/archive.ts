import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { ignoreInGit } from '../base/private-files.ts';
import { describeError } from '../base/system-error.ts';
import { partialName } from '../export/partial-name.ts';
import { cannotWrite } from '../export/write-stream.ts';
import { type ArchivedResponse, WarcWriter } from '../input/warc/write.ts';
import type { Journal } from './journal/journal.ts';

/**
 * How long the archive was after the last page that the journal has. A resumed run cuts it back to this, which drops
 * half a record, and the pages that are about to be fetched again.
 */
interface Mark {
  file: string;
  size: number;
  /** The pages are still only under the partial name. */
  isDraft?: boolean;
}

const MARK = 'warc';
const OWNER_ONLY = 0o600;

/** Writes each page of a run to a WARC file, which has a partial name until the run is found complete. */
export class RunArchive {
  private readonly file: string;
  private readonly target: string;
  private readonly draft: string;
  private readonly journal: Journal;
  private readonly isPrivate: boolean;
  private writer: WarcWriter | undefined;

  constructor(file: string, journal: Journal, isPrivate: boolean) {
    this.file = path.resolve(file);
    this.journal = journal;
    this.isPrivate = isPrivate;
    try {
      const old = fs.statSync(file, { throwIfNoEntry: false });
      if (old && !old.isFile()) throw new Error('it is not a regular file');
      this.target = old ? fs.realpathSync(file) : this.file;
      for (const name of [path.dirname(this.target), old && file]) if (name) fs.accessSync(name, fs.constants.W_OK);
    } catch (cause) {
      throw new UsageError(`cannot write ${file}: ${describeError(cause)}`, { cause });
    }
    this.draft = partialName(this.target);
  }

  /** Goes on with the file of an earlier part of the run. Gives false if that part wrote no such file. */
  resume(): boolean {
    const mark = this.journal.note<Mark>(MARK);
    if (mark?.file !== this.file) return false;
    if (!mark.isDraft && !fs.existsSync(this.draft) && fs.existsSync(this.target)) {
      this.guarded(() => fs.copyFileSync(this.target, this.draft, fs.constants.COPYFILE_FICLONE));
    }
    this.open(mark.size);
    return true;
  }

  /** Gives the note to commit together with the page's result. */
  write(response: ArchivedResponse): [string, Mark] {
    const writer = this.writer ?? this.open(0);
    writer.write(response);
    return [MARK, { file: this.file, size: writer.size, isDraft: true }];
  }

  /** Gives the name that the archive has now, if it has a page. */
  end(isComplete: boolean): string | undefined {
    if (!this.writer) return undefined;
    this.close();
    if (!isComplete) return this.draft;
    this.journal.setNote(MARK, { file: this.file, size: this.writer.size } satisfies Mark);
    this.journal.flush();
    this.guarded(() => fs.renameSync(this.draft, this.target));
    return this.target;
  }

  close(): void {
    this.writer?.close();
  }

  private open(keep: number): WarcWriter {
    const mode = this.isPrivate ? OWNER_ONLY : fs.statSync(this.target, { throwIfNoEntry: false })?.mode;
    const names = [this.target, this.draft].map((file) => path.basename(file));
    if (this.isPrivate) this.guarded(() => ignoreInGit(path.dirname(this.target), names));
    this.writer = new WarcWriter(this.draft, keep, mode);
    return this.writer;
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (cause) {
      throw cannotWrite(this.file, cause);
    }
  }
}
