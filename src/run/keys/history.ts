// The records of each job's last complete run, and how those of this run differ from them.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Database, SqlValue } from '../../base/sqlite.ts';
import { explained, type FileFormat, lockFolder, openStateFile } from '../../base/state-file.ts';
import type { KeyedRecord } from '../../recipe/key.ts';
import type { Fields } from '../../recipe/plan.ts';
import type { Baseline } from '../statistics.ts';
import { digestOf, shortened } from './seen-keys.ts';

export type ChangeKind = 'added' | 'changed' | 'removed';

export interface Change {
  change: ChangeKind;
  page: string;
  /** For `removed`, the record as it last was. */
  record: Fields;
}

export interface HistoryPage {
  url: string;
  /** The page that led to it. */
  from?: string;
  /** It could not be read, and may well be there. Any records are only what its listing said of it. */
  isUnread?: boolean;
}

/** A run's rows count only once `jobs` names the run, so a kill before that leaves the last run as it was. */
const HISTORY_FORMAT: FileFormat = {
  pragmas: 'PRAGMA cache_size = -8000; PRAGMA secure_delete = FAST',
  schema: `
    CREATE TABLE jobs (job TEXT PRIMARY KEY, run INTEGER NOT NULL, saved INTEGER NOT NULL, baseline TEXT NOT NULL);
    -- record is JSON. isMissing marks a record that the run did not find, and could not be sure was removed.
    -- isPartial marks one that has only its listing's values, as its own page could not be read.
    CREATE TABLE records (
      position INTEGER PRIMARY KEY, run INTEGER NOT NULL, key TEXT NOT NULL, page TEXT NOT NULL, record TEXT NOT NULL,
      isMissing INTEGER NOT NULL DEFAULT 0, isPartial INTEGER NOT NULL DEFAULT 0, UNIQUE (run, key)
    );
    CREATE INDEX records_by_run ON records (run);
    -- source is the page that led to url, or empty.
    CREATE TABLE pages (
      run INTEGER, source TEXT, url TEXT, isUnread INTEGER NOT NULL, PRIMARY KEY (run, source, url)
    ) WITHOUT ROWID`,
  migrations: [],
};

const JOBS_KEPT_MS = 400 * 24 * 3600 * 1000;
/** Rows are written and read in groups of about this size. */
const GROUP_CHARACTERS = 256 * 1024;
const GROUP_ROWS = 500;

// In these statements ?1 is this run and, where two runs are named, ?2 is the last complete one.

/** Pages finish in any order, so of the records with one key, the one that was there last time counts. */
const ADD_RECORDS = `
  INSERT INTO records (run, key, page, record) SELECT ?1, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?3) WHERE true
  ON CONFLICT DO UPDATE SET record = excluded.record, page = excluded.page
  WHERE excluded.record = (SELECT record FROM records WHERE run = ?2 AND key = excluded.key)`;
const ADD_PAGES = 'INSERT OR REPLACE INTO pages SELECT ?1, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?2)';
/** The pages that could not be read, and all that they led to last time. */
const FIND_UNREAD = `
  INSERT INTO unread WITH RECURSIVE below (url) AS (
    SELECT url FROM pages WHERE run = ?1 AND isUnread
    UNION SELECT pages.url FROM below JOIN pages ON run = ?2 AND source = below.url
  ) SELECT url FROM below`;
const KEEP_UNREAD_PAGES = `
  INSERT OR IGNORE INTO pages SELECT ?1, source, url, 0 FROM pages WHERE run = ?2 AND source IN unread`;
const MISSING =
  'FROM records AS old WHERE run = ?2 AND NOT EXISTS (SELECT 1 FROM records WHERE run = ?1 AND key = old.key)';
const KEEP_MISSING = `INSERT INTO records SELECT NULL, ?1, key, page, record, 1, isPartial ${MISSING}`;
/** What only a listing said of a record does not replace the whole one. */
const ADD_PARTIAL = `
  INSERT OR IGNORE INTO records (run, key, page, record, isPartial)
  SELECT ?1, partial.key, partial.page, ifnull(whole.record, partial.record), whole.record IS NULL
  FROM partial LEFT JOIN records AS whole ON whole.run = ?2 AND whole.key = partial.key AND NOT whole.isPartial
  WHERE hasKey OR partial.page NOT IN (SELECT page FROM records WHERE run = ?2 AND NOT isPartial)`;
const DIFFERING = `
  SELECT new.position, new.page, new.record, old.record AS before
  FROM records AS new LEFT JOIN records AS old ON old.run = ?2 AND old.key = new.key
  WHERE new.run = ?1 AND new.record IS NOT old.record AND new.position > ?3 ORDER BY new.position`;
const REMOVED = `SELECT position, page, record, NULL AS before ${MISSING} AND position > ?3 ORDER BY position`;

type Row = { position: number; page: string; record: string; before: string | null };

export class RecordHistory {
  /** What the last complete run of the job gave, if there was one. */
  readonly baseline: Baseline | undefined;
  readonly hasOtherJobs: boolean;
  private readonly file: string;
  private readonly job: string;
  private readonly database: Database;
  private readonly unlock: () => void;
  private readonly runs: [current: number, last: number];
  private pending = { records: [] as unknown[], partial: [] as unknown[], pages: [] as unknown[], size: 0 };

  constructor(state: string, job: string) {
    const folder = path.join(state, 'changes');
    this.file = path.join(folder, 'records.sqlite');
    this.job = job;
    this.unlock = lockFolder(folder);
    try {
      this.database = openStateFile(this.file, HISTORY_FORMAT);
      this.write(() => this.clearAway());
      const last = this.get<{ run: number; baseline: string }>('SELECT run, baseline FROM jobs WHERE job = ?', [job]);
      const latest = this.get<{ run: number | null }>('SELECT max(run) AS run FROM jobs', [])?.run ?? 0;
      this.runs = [latest + 1, last?.run ?? 0];
      this.baseline = last && JSON.parse(last.baseline);
      this.hasOtherJobs = latest > 0;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  add({ url, from = '', isUnread = false }: HistoryPage, records: readonly KeyedRecord[]): void {
    const { pending } = this;
    pending.pages.push([from, url, Number(isUnread)]);
    pending.size += url.length + from.length;
    for (const { record, key, sighting } of records) {
      if (sighting === 'copy') continue;
      const text = JSON.stringify(record);
      // A record without a key is known by its values.
      const row = [key === undefined ? `#${digestOf(text)}` : shortened(key), url, text];
      if (isUnread) pending.partial.push([...row, Number(key !== undefined)]);
      else pending.records.push(row);
      pending.size += text.length + url.length;
    }
    if (pending.size >= GROUP_CHARACTERS) this.flush();
  }

  /**
   * To be called once, after the last `add`. Keeps the records that are missing and may not be gone, and gives their number.
   * `isCutShort` is for a run that a limit ended.
   */
  keepUncertain(isCutShort: boolean): number {
    this.flush();
    const { database, runs } = this;
    return this.write(() => {
      database.run(ADD_PARTIAL, runs);
      if (isCutShort) return database.run(KEEP_MISSING, runs);
      if (database.run(FIND_UNREAD, runs) === 0) return 0;
      database.run(KEEP_UNREAD_PAGES, runs);
      const unread = database.run(`${KEEP_MISSING} AND page IN unread`, runs);
      // Items move between the pages of a list, so one that is missing elsewhere may be on those that were not read.
      return unread + (unread > 1 ? database.run(`${KEEP_MISSING} AND NOT isMissing`, runs) : 0);
    });
  }

  *addedAndChanged(): Generator<Change> {
    for (const { page, record: text, before } of this.rows(DIFFERING)) {
      const record = JSON.parse(text);
      if (before === null) yield { change: 'added', page, record };
      // The members of an object may come in another order.
      else if (!isDeepStrictEqual(record, JSON.parse(before))) yield { change: 'changed', page, record };
    }
  }

  *removed(): Generator<Change> {
    for (const { page, record } of this.rows(REMOVED)) yield { change: 'removed', page, record: JSON.parse(record) };
  }

  /** Makes this run the one that the next is compared with. It writes one row, so that little can come between it and the exit. */
  commit(baseline: Baseline): void {
    const values = [this.job, this.runs[0], Date.now(), JSON.stringify(baseline)];
    this.write(() => this.database.run('INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?)', values));
  }

  close(): void {
    this.database?.close();
    this.unlock();
  }

  /** Drops the runs that were replaced, killed or suspect, and the jobs that nobody runs any more. */
  private clearAway(): void {
    const { database } = this;
    database.run('DELETE FROM jobs WHERE saved < ? AND job <> ?', [Date.now() - JOBS_KEPT_MS, this.job]);
    database.exec(`
      DELETE FROM records WHERE run NOT IN (SELECT run FROM jobs);
      DELETE FROM pages WHERE run NOT IN (SELECT run FROM jobs);
      CREATE TEMP TABLE unread (url TEXT PRIMARY KEY) WITHOUT ROWID;
      CREATE TEMP TABLE partial (key TEXT, page TEXT, record TEXT, hasKey INTEGER)`);
  }

  private flush(): void {
    const { database, runs } = this;
    const { records, partial, pages } = this.pending;
    this.pending = { records: [], partial: [], pages: [], size: 0 };
    this.write(() => {
      database.run(ADD_RECORDS, [...runs, JSON.stringify(records)]);
      database.run(ADD_PAGES, [runs[0], JSON.stringify(pages)]);
      database.run('INSERT INTO partial SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)', [
        JSON.stringify(partial),
      ]);
    });
  }

  /** Reads `query` in groups, of fewer rows where records are large. */
  private *rows(query: string): Generator<Row> {
    const grouped = `SELECT json_group_array(json_object('position', position, 'page', page, 'record', record, 'before', before))
      AS rows FROM (${query} LIMIT ?4)`;
    for (let position = 0, size = 1; ; ) {
      const text = this.get<{ rows: string }>(grouped, [...this.runs, position, size])?.rows ?? '[]';
      const rows: Row[] = JSON.parse(text);
      if (rows.length === 0) return;
      yield* rows;
      position = rows[rows.length - 1].position;
      size = Math.min(Math.ceil((size * GROUP_CHARACTERS) / text.length), size * 4, GROUP_ROWS);
    }
  }

  private get<Found>(sql: string, values: SqlValue[]): Found | undefined {
    return explained(this.file, () => this.database.get<Found>(sql, values));
  }

  private write<Result>(work: () => Result): Result {
    return explained(this.file, () => this.database.transaction(work));
  }
}
