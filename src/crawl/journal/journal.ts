import fs from 'node:fs';
import { LruMap } from '../../base/lru-map.ts';
import { type Database, IN_MEMORY } from '../../base/sqlite.ts';
import { openStateFile } from '../../base/state-file.ts';
import { hostOf, siteOf } from '../../net/urls.ts';
import { type Counts, type CrawlRequest, type Outcome, type PageResult, requestKey } from '../request.ts';
import { Batches } from './batches.ts';
import { JOURNAL_FORMAT, TABLES } from './format.ts';
import { Frontier, type Totals } from './frontier.ts';
import { type Host, type HostHealth, type HostLimits, Hosts, type Turn } from './hosts.ts';
import { Results } from './results.ts';

export interface JournalLimits extends HostLimits {
  /** No task is handed out that could bring the done and failed pages above this. */
  maxPages: number;
  /** Deeper requests are counted and not queued. */
  maxDepth: number;
  /** No wait from an earlier process is longer. */
  maxWait: number;
  /** Whether there may be requests for files, which `maxPages` does not limit. */
  hasFiles?: boolean;
}

/** A request that has been handed out, together with one of its host's slots. */
export interface Task {
  id: number;
  request: CrawlRequest;
  /** How many attempts have failed. */
  failures: number;
  host: HostHealth;
}

export interface Offer {
  tasks: Task[];
  /** Milliseconds after which to ask again. Without it, nothing changes until a task ends. */
  wait?: number;
  /** No task is out, and none will be handed out again. */
  finished: boolean;
}

/** What a migration writes to. */
export interface JournalParts {
  database: Database;
  totals: Totals & Times;
  frontier: Frontier;
  hosts: Hosts;
}

/** When a page was last committed: by the wall clock, and by the journal's own, which never goes back. */
type Times = { lastActive?: number; clock?: number };
type QueueRow = { id: number; failures: number; depth: number; entry: string };

const FEW_NOTES = 2;
const PACED_HOSTS = 10_000;
const BASELINES_KEPT_MS = 400 * 24 * 3600 * 1000;
const NO_COUNTS: Counts = {
  queued: 0,
  done: 0,
  failed: 0,
  skipped: 0,
  redirected: 0,
  tooDeep: 0,
  records: 0,
  incomplete: 0,
};

/**
 * The scheduler and its memory: the frontier, duplicates, each host's pace and the results, in one SQLite file.
 * A task is taken, released, and then committed or postponed. After a kill, those not committed are handed out again.
 */
export class Journal {
  private readonly database: Database;
  private readonly batches: Batches;
  private readonly hosts: Hosts;
  private readonly frontier: Frontier;
  private readonly stored: Results;
  private readonly totals: Totals & Times = { ...NO_COUNTS, lastId: 0 };
  private readonly maxPages: number;
  private readonly hasFiles: boolean;
  private isLeftWithFiles = false;
  private readonly held = new Set<number>();
  /** When each host may get the next of a rendered page's requests. */
  private readonly nextRequests = new LruMap<number>(PACED_HOSTS);
  private readonly clockOrigin: number;

  /** `beforeCommit` makes durable what the journal must never be ahead of, such as the cache. */
  constructor(limits: JournalLimits, file = IN_MEMORY, beforeCommit?: () => void) {
    const written = [file, `${file}-wal`].flatMap(
      (name) => fs.statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? [],
    );
    const { totals } = this;
    this.database = openStateFile(file, JOURNAL_FORMAT);
    this.batches = new Batches(this.database, file, () => {
      beforeCommit?.();
      this.writeNote('totals', { ...totals, clock: this.now() });
    });
    this.hosts = new Hosts(this.database, limits);
    this.frontier = new Frontier(this.database, this.hosts, totals, limits.maxDepth);
    this.stored = new Results(this.database, totals);
    this.maxPages = limits.maxPages;
    this.hasFiles = limits.hasFiles ?? false;
    Object.assign(totals, this.note('totals'));
    totals.lastActive = Math.min(
      totals.lastActive ?? Date.now(),
      written.length > 0 ? Math.max(...written) : Date.now(),
    );
    this.clockOrigin = Math.max(Date.now(), totals.clock ?? 0) - performance.now();
    this.batches.change(() => {
      this.database.run('UPDATE queue SET due = 0 WHERE due IS NULL OR due > ?', [this.now() + limits.maxWait]);
      this.hosts.recover(this.now(), limits.maxWait);
    });
  }

  /** Milliseconds since the run last got further. */
  get idleTime(): number {
    return Date.now() - (this.totals.lastActive ?? 0);
  }

  /** Queues those that are new, and makes their sites known to `hasSite`. */
  addSeeds(seeds: CrawlRequest[]): void {
    this.addSites([...new Set(seeds.map(({ url }) => siteOf(url)))]);
    this.batches.change(() => {
      if (seeds.some(({ variant }) => variant !== undefined)) this.frontier.add(seeds);
      else this.frontier.addSeeds(seeds);
    });
  }

  addSites(sites: string[]): void {
    this.batches.change(() =>
      this.database.run('INSERT OR IGNORE INTO sites SELECT value FROM json_each(?)', [JSON.stringify(sites)]),
    );
  }

  /** Whether a seed is on this site, as `siteOf` names it. */
  hasSite(site: string): boolean {
    return this.get('SELECT 1 FROM sites WHERE name = ?', [site]) !== undefined;
  }

  hasSeen(request: CrawlRequest): boolean {
    return this.batches.read(() => this.frontier.find(requestKey(request), request) !== undefined);
  }

  /** Up to `count` tasks whose hosts may be asked now. Hosts take turns, and each one's requests come oldest first. */
  take(count: number): Offer {
    return this.batches.change(() => {
      const now = this.now();
      const tasks: Task[] = [];
      const room = Math.min(count, this.roomUnderLimit());
      for (let last: Host | undefined; tasks.length < room; ) {
        const host = this.hosts.next(now);
        if (!host) break;
        if (host.due > now) return { tasks, wait: host.due - now, finished: false };
        // A host that was already begun comes twice in a row only if no other has waited longer.
        const most =
          host.name === last?.name && last.due > 0 ? Math.min(this.hosts.roomAt(host), room - tasks.length) : 1;
        tasks.push(...this.handOut(host, most, now));
        last = host;
      }
      return { tasks, finished: this.held.size === 0 };
    });
  }

  /** Frees the task's slot at its host. */
  release({ id, request }: Task, turn: Turn): void {
    this.batches.change(() => this.hosts.release(hostOf(request.url), id, turn, this.now()));
  }

  /** Queues the task again, to be handed out in `wait` milliseconds at the earliest. */
  postpone({ id, request }: Task, { wait, failures }: { wait: number; failures: number }): void {
    this.batches.change(() => {
      if (!this.held.delete(id)) return;
      this.database.run('UPDATE queue SET due = ?, failures = ? WHERE id = ?', [
        wait > 0 ? this.now() + wait + 1 : 0,
        failures,
        id,
      ]);
      this.hosts.schedule(hostOf(request.url));
    });
  }

  /** Ends the task, keeps its result and notes, and queues the links that are new: all of this, or none. */
  commit(task: Task, result: PageResult, links: CrawlRequest[], notes: [string, unknown][] = []): void {
    this.batches.change(() => {
      if (!this.held.delete(task.id)) return;
      // RETURNING would take twice as long as these two.
      const row = this.database.get<QueueRow>('SELECT depth FROM queue WHERE id = ?', [task.id]) as QueueRow;
      this.database.run('DELETE FROM queue WHERE id = ?', [task.id]);
      this.stored.add(task, result, links);
      this.totals.queued--;
      this.totals.lastActive = Date.now();
      this.frontier.addLinks(task, row.depth, links);
      this.writeNotes(notes);
    });
  }

  /**
   * For the further requests of a rendered page. Gives how many milliseconds the next one to the host must wait.
   * At 0 it counts as begun, and holds the others back for `delay`.
   */
  beginRequest(host: string, delay: number): number {
    const wait = (this.nextRequests.get(host) ?? 0) - performance.now();
    if (wait <= 0) this.holdRequests(host, delay);
    return Math.max(wait, 0);
  }

  /** Lets no such request begin for `wait` milliseconds. */
  holdRequests(host: string, wait: number): void {
    this.nextRequests.set(host, Math.max(this.nextRequests.get(host) ?? 0, performance.now() + wait));
  }

  /** The results after the cursor, which it moves on, in the order of their commits. */
  *results(cursor = { position: 0 }, only?: Outcome): Generator<PageResult> {
    const next = () => this.batches.read(() => this.stored.after(cursor.position, only));
    for (let row = next(); row; row = next()) {
      cursor.position = row.position;
      yield JSON.parse(row.result);
    }
  }

  counts(): Counts {
    const { queued, done, failed, skipped, redirected, tooDeep, records, incomplete } = this.totals;
    return { queued, done, failed, skipped, redirected, tooDeep, records, incomplete };
  }

  /** A URL that a limit has kept from being fetched. */
  firstNotFetched(): string | undefined {
    return (
      this.get<{ url: string }>("SELECT entry ->> 'url' AS url FROM queue ORDER BY id LIMIT 1")?.url ??
      this.totals.firstTooDeep
    );
  }

  /** Notes are small facts about the run, such as a site's robots.txt rules. */
  note<Value>(key: string): Value | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM notes WHERE key = ?', [key]);
    return row && JSON.parse(row.value);
  }

  setNote(key: string, value: unknown): void {
    this.batches.change(() => this.writeNote(key, value));
  }

  /** What is known of a job's last complete run. */
  baseline<Value>(job: string): Value | undefined {
    const row = this.get<{ value: string }>('SELECT value FROM baselines WHERE job = ?', [job]);
    return row && JSON.parse(row.value);
  }

  setBaseline(job: string, value: unknown): void {
    this.batches.change(() => {
      this.database.run('DELETE FROM baselines WHERE saved < ?', [Date.now() - BASELINES_KEPT_MS]);
      this.database.run('INSERT OR REPLACE INTO baselines VALUES (?, ?, ?)', [job, Date.now(), JSON.stringify(value)]);
    });
  }

  /** Takes back the results of the failed pages, and queues them again. */
  requeueFailed(): void {
    this.batches.change(() => this.stored.requeueFailed(this.frontier));
  }

  /** Forgets the run, for a new one. */
  clear(): void {
    this.batches.change(() => {
      for (const table of TABLES) this.database.exec(`DELETE FROM ${table}`);
      Object.assign(this.totals, NO_COUNTS, { lastActive: Date.now(), hasDigests: undefined, firstTooDeep: undefined });
      this.frontier.forget();
      this.hosts.forget();
      this.held.clear();
    });
  }

  /** For a migration, which writes the tables itself. */
  change(work: (parts: JournalParts) => void): void {
    const { database, totals, frontier, hosts } = this;
    this.batches.change(() => work({ database, totals, frontier, hosts }));
  }

  /** Makes all that was committed outlive the process. */
  flush(): void {
    this.batches.commit();
  }

  close(): void {
    this.batches.close();
  }

  private now(): number {
    return Math.floor(this.clockOrigin + performance.now());
  }

  /** Once the limit is reached, the queued pages are set aside, so that the files of those that were read still come. */
  private roomUnderLimit(): number {
    const pages = this.maxPages - this.totals.done - this.totals.failed;
    if (pages > 0 || !this.hasFiles) return pages - this.held.size;
    if (!this.isLeftWithFiles) {
      this.database.run("UPDATE queue SET due = NULL WHERE entry ->> 'file' IS NULL");
      this.hosts.reschedule();
      this.isLeftWithFiles = true;
    }
    return Number.POSITIVE_INFINITY;
  }

  private handOut(host: Host, most: number, now: number): Task[] {
    const rows: QueueRow[] = [];
    while (rows.length < most) {
      const row = this.database.get<QueueRow>(
        'SELECT id, failures, depth, entry FROM queue WHERE host = ? AND due BETWEEN 0 AND ? ORDER BY due, id LIMIT 1',
        [host.name, now],
      );
      if (!row) break;
      this.database.run('UPDATE queue SET due = NULL WHERE id = ?', [row.id]);
      this.held.add(row.id);
      rows.push(row);
    }
    const health = this.hosts.occupy(
      host,
      rows.map(({ id }) => id),
      now,
    );
    return rows.map(({ id, failures, depth, entry }) => ({
      id,
      failures,
      request: Object.assign(JSON.parse(entry), { depth }),
      host: health,
    }));
  }

  private get<Row>(sql: string, values?: (string | number | undefined)[]): Row | undefined {
    return this.batches.read(() => this.database.get<Row>(sql, values));
  }

  /** A numbered page has a note for each of its items. */
  private writeNotes(notes: [string, unknown][]): void {
    if (notes.length <= FEW_NOTES) for (const [key, value] of notes) this.writeNote(key, value);
    else
      this.database.run('INSERT OR REPLACE INTO notes SELECT value ->> 0, value -> 1 FROM json_each(?)', [
        JSON.stringify(notes),
      ]);
  }

  private writeNote(key: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO notes VALUES (?, ?)', [key, JSON.stringify(value)]);
  }
}
