import { hash } from 'node:crypto';
import { counted } from '../../base/counted.ts';
import { Duplicates, type KeyedRecord } from '../../recipe/key.ts';
import type { Fields } from '../../recipe/plan.ts';
import type { Baseline } from '../statistics.ts';
import { type ChangeKind, type HistoryPage, RecordHistory } from './history.ts';
import { CHANGE_FIELD, type ChangeOptions } from './options.ts';
import { SeenKeysOnDisk } from './seen-keys.ts';

export interface KeySummary {
  /** How many records were dropped for having the key of an earlier one. */
  duplicates: number;
  /** Only with `changes`. */
  changes?: Record<ChangeKind, number>;
}

const BATCH_RECORDS = 256;
const GONE = new Set<number | undefined>([404, 410]);

/** Whether a page that failed may still have its records. */
export const mayStillExist = (status: number | undefined) => !GONE.has(status);

/** What a recipe's key does in a run of `crawl` or `extract`: it drops duplicates, and finds the changes. */
export class KeyedRun {
  private readonly seen = new SeenKeysOnDisk();
  private readonly duplicates: Duplicates;
  private readonly history: RecordHistory | undefined;
  private readonly isOffline: boolean;
  private readonly counts = { added: 0, changed: 0, removed: 0 };
  private uncertain = 0;

  /** `job` is JSON that says which pages are read. Runs are compared if that, the key and the fields' names agree. */
  constructor(
    { key, columns = [] }: { key: readonly string[]; columns: readonly string[] | undefined },
    job: unknown,
    { changes, state, offline = false }: ChangeOptions & { state?: string; offline?: boolean },
  ) {
    const name = hash('sha256', JSON.stringify([key, columns.toSorted(), job]));
    this.duplicates = new Duplicates(key, this.seen);
    this.history = changes && state !== undefined ? new RecordHistory(state, name) : undefined;
    this.isOffline = offline;
  }

  /** That of the run with which this one is compared. */
  get baseline(): Baseline | undefined {
    return this.history?.baseline;
  }

  get summary(): KeySummary {
    return { duplicates: this.duplicates.dropped, ...(this.history && { changes: this.counts }) };
  }

  /** For every page of the run, the failed ones too. */
  add(page: HistoryPage, records: readonly Fields[]): KeyedRecord[] {
    const keyed = this.duplicates.classify(records, page.url);
    this.history?.add(page, keyed);
    return keyed;
  }

  /** After the last page. Only a run that is accepted as complete says that anything was removed. */
  *changes(run: { isAccepted: boolean; isCutShort?: boolean }): Generator<{ source: string; records: Fields[] }> {
    const { history } = this;
    if (!history) return;
    this.uncertain = history.keepUncertain(run.isCutShort ?? false);
    let batch = { source: '', records: [] as Fields[] };
    for (const changes of [history.addedAndChanged(), run.isAccepted ? history.removed() : []]) {
      for (const { change, page, record } of changes) {
        if (batch.records.length > 0 && (page !== batch.source || batch.records.length >= BATCH_RECORDS)) {
          yield batch;
          batch = { source: page, records: [] };
        }
        batch.source = page;
        record[CHANGE_FIELD] = change;
        batch.records.push(record);
        this.counts[change]++;
      }
    }
    if (batch.records.length > 0) yield batch;
  }

  warnings(): string[] {
    const { history, uncertain } = this;
    const messages = this.duplicates.warnings();
    if (history?.hasOtherJobs && !history.baseline) {
      messages.push('no earlier run had these inputs, this key and these fields, so every record counts as added');
    }
    if (uncertain > 0) {
      messages.push(`not reported as removed, as some pages were not read: ${counted(uncertain, 'missing record')}`);
    }
    return messages;
  }

  /** For a complete run, once its changes are safe elsewhere. A rerun on the cache leaves the real run in its place. */
  commit(baseline: Baseline): void {
    if (!this.isOffline) this.history?.commit(baseline);
  }

  close(): void {
    this.seen.close();
    this.history?.close();
  }
}
