import type { Database } from '../../base/sqlite.ts';
import { explained } from '../../base/state-file.ts';

const LONGEST_BATCH_MS = 100;
/** The timer comes first where it can. It runs between two rounds of pages, when the cache has least to catch up on. */
const BATCH_MS = 75;

/**
 * Gathers changes into transactions of at most a tenth of a second. A change runs without a break, so a commit never holds
 * part of one, and a kill loses only whole pages, which are then fetched again.
 */
export class Batches {
  private readonly database: Database;
  private readonly file: string;
  private readonly beforeCommit: () => void;
  private timer: NodeJS.Timeout | undefined;
  private began = 0;
  private failure: unknown;

  constructor(database: Database, file: string, beforeCommit = () => {}) {
    this.database = database;
    this.file = file;
    this.beforeCommit = beforeCommit;
  }

  read<Result>(work: () => Result): Result {
    if (this.failure) throw this.failure;
    try {
      return explained(this.file, work);
    } catch (error) {
      // What is in memory no longer agrees with the file, so nothing more may be written.
      this.failure = error;
      clearTimeout(this.timer);
      this.database.rollBack();
      throw error;
    }
  }

  change<Result>(work: () => Result): Result {
    // A busy process runs its timers late.
    if (this.timer && performance.now() - this.began > LONGEST_BATCH_MS) this.commit();
    return this.read(() => {
      if (!this.timer) {
        this.database.exec('BEGIN IMMEDIATE');
        this.began = performance.now();
        this.timer = setTimeout(() => this.commitQuietly(), BATCH_MS);
      }
      return work();
    });
  }

  commit(): void {
    this.read(() => {
      if (!this.timer) return;
      clearTimeout(this.timer);
      this.timer = undefined;
      this.beforeCommit();
      this.database.exec('COMMIT');
    });
  }

  /** Commits what is left, unless a failure has already been thrown, and closes the database. */
  close(): void {
    try {
      if (!this.failure) this.commit();
    } finally {
      this.database.close();
    }
  }

  private commitQuietly(): void {
    try {
      this.commit();
    } catch {
      // It is kept in `failure`, and the next call throws it.
    }
  }
}
