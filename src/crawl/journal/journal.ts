import { type Database, IN_MEMORY } from '../../base/sqlite.ts';
import { Recent } from '../recent.ts';
import { openStateFile } from '../state-file.ts';
import {
  type Counts,
  type CrawlStore,
  type Entry,
  entryOf,
  noCounts,
  type Offer,
  type Outcome,
  type PageResult,
  type StoreLimits,
  type Task,
  type Turn,
} from '../store.ts';
import { hostOf, siteOf } from '../urls.ts';
import { Batches } from './batches.ts';
import { JOURNAL_FORMAT, TABLES } from './format.ts';
import { Frontier, type Totals } from './frontier.ts';
import { type Host, Hosts } from './hosts.ts';

/** How much JSON one call of `results` reads, beyond its first row. */
const RESULTS_CHARACTERS = 256 * 1024;
const PACED_HOSTS = 10_000;

type QueueRow = { id: number; failures: number; depth: number; entry: string };
type ResultRow = { position: number; result: string; id: number; entry: string };

/** The embedded store: one SQLite file, for one process at a time. */
export class Journal implements CrawlStore {
  private readonly database: Database;
  private readonly batches: Batches;
  private readonly hosts: Hosts;
  private readonly frontier: Frontier;
  private readonly totals: Totals = { ...noCounts(), lastId: 0 };
  private readonly maxPages: number;
  private readonly held = new Set<Task['id']>();
  /** When each host may get the next of a task's further requests. No other process needs to know. */
  private readonly nextRequests = new Recent<number>(PACED_HOSTS);

  constructor(limits: StoreLimits, file = IN_MEMORY) {
    this.database = openStateFile(file, JOURNAL_FORMAT);
    this.batches = new Batches(this.database, file, () => this.writeNote('totals', this.totals));
    this.hosts = new Hosts(this.database, limits);
    this.frontier = new Frontier(this.database, this.hosts, this.totals, limits.maxDepth);
    this.maxPages = limits.maxPages;
    this.batches.change(() => {
      Object.assign(this.totals, this.readNote('totals'));
      this.database.run('UPDATE queue SET due = 0 WHERE due IS NULL');
      this.hosts.recover();
    });
  }

  async addSeeds(seeds: Entry[]): Promise<void> {
    this.batches.change(() => {
      const sites = new Set(seeds.map(({ url }) => siteOf(url)));
      this.database.run('INSERT OR IGNORE INTO sites SELECT value FROM json_each(?)', [JSON.stringify([...sites])]);
      if (seeds.some(({ variant }) => variant !== undefined)) this.frontier.add(seeds);
      else this.frontier.addSeeds(seeds);
    });
  }

  async hasSite(site: string): Promise<boolean> {
    return this.batches.read(() => this.database.get('SELECT 1 FROM sites WHERE name = ?', [site]) !== undefined);
  }

  async take(count: number): Promise<Offer> {
    return this.batches.change(() => {
      const now = Date.now();
      const tasks: Task[] = [];
      const room = Math.min(count, this.maxPages - this.totals.done - this.totals.failed - this.held.size);
      while (tasks.length < room) {
        const host = this.hosts.next(now);
        if (!host) break;
        if (host.due > now) return { tasks, wait: host.due - now, finished: false };
        tasks.push(this.handOut(host, now));
      }
      return { tasks, finished: this.held.size === 0 };
    });
  }

  async release(task: Task, turn: Turn): Promise<void> {
    this.batches.change(() => this.hosts.release(hostOf(task.url), Number(task.id), turn));
  }

  async postpone({ id, url }: Task, { wait, failures }: { wait: number; failures: number }): Promise<void> {
    this.batches.change(() => {
      if (!this.held.delete(id)) return;
      this.database.run('UPDATE queue SET due = ?, failures = ? WHERE id = ?', [
        wait > 0 ? Date.now() + wait : 0,
        failures,
        id,
      ]);
      this.hosts.schedule(hostOf(url));
    });
  }

  async commit(task: Task, result: PageResult, links: Entry[]): Promise<void> {
    this.batches.change(() => {
      if (!this.held.delete(task.id)) return;
      const row = this.database.get<QueueRow>('DELETE FROM queue WHERE id = ? RETURNING depth', [task.id]) as QueueRow;
      const entry = result.outcome === 'failed' ? JSON.stringify(entryOf(task)) : null;
      this.database.run('INSERT INTO results VALUES (NULL, ?, ?, ?, ?)', [
        result.outcome,
        JSON.stringify(result),
        task.id,
        entry,
      ]);
      this.totals.queued--;
      this.count(result, 1);
      this.frontier.addLinks(task, row.depth, links);
    });
  }

  async beginRequest(host: string, delay: number): Promise<number> {
    const wait = (this.nextRequests.get(host) ?? 0) - performance.now();
    if (wait > 0) return wait;
    await this.holdRequests(host, delay);
    return 0;
  }

  async holdRequests(host: string, wait: number): Promise<void> {
    this.nextRequests.set(host, Math.max(this.nextRequests.get(host) ?? 0, performance.now() + wait));
  }

  async results(cursor: number, only?: Outcome): Promise<{ results: PageResult[]; cursor: number }> {
    return this.batches.read(() => {
      const found = { results: [] as PageResult[], cursor };
      for (let size = 0; size < RESULTS_CHARACTERS; ) {
        const row = this.resultAfter(found.cursor, only);
        if (!row) break;
        found.results.push(JSON.parse(row.result));
        found.cursor = row.position;
        size += row.result.length;
      }
      return found;
    });
  }

  async counts(): Promise<Counts> {
    const { lastId, ...counts } = this.totals;
    return counts;
  }

  async note<Value>(key: string): Promise<Value | undefined> {
    return this.batches.read(() => this.readNote<Value>(key));
  }

  async setNote(key: string, value: unknown): Promise<void> {
    this.batches.change(() => this.writeNote(key, value));
  }

  async requeueFailed(): Promise<void> {
    this.batches.change(() => {
      for (let row = this.resultAfter(0, 'failed'); row; row = this.resultAfter(row.position, 'failed')) {
        this.database.run('DELETE FROM results WHERE position = ?', [row.position]);
        this.count(JSON.parse(row.result), -1);
        this.hosts.schedule(this.frontier.enqueue(row.id, JSON.parse(row.entry)));
      }
    });
  }

  async clear(): Promise<void> {
    this.batches.change(() => {
      for (const table of TABLES) this.database.exec(`DELETE FROM ${table}`);
      Object.assign(this.totals, noCounts());
      this.frontier.forget();
      this.held.clear();
    });
  }

  async flush(): Promise<void> {
    this.batches.commit();
  }

  async close(): Promise<void> {
    try {
      this.batches.end();
    } finally {
      this.database.close();
    }
  }

  private handOut(host: Host, now: number): Task {
    const { id, failures, depth, entry } = this.database.get<QueueRow>(
      'SELECT id, failures, depth, entry FROM queue WHERE host = ? AND due >= 0 ORDER BY due, id LIMIT 1',
      [host.name],
    ) as QueueRow;
    this.database.run('UPDATE queue SET due = NULL WHERE id = ?', [id]);
    this.held.add(id);
    return Object.assign(JSON.parse(entry), { id, depth, failures, host: this.hosts.occupy(host, id, now) });
  }

  private count({ outcome, records, incomplete = 0 }: PageResult, sign: 1 | -1): void {
    this.totals[outcome] += sign;
    this.totals.records += sign * records.length;
    this.totals.incomplete += sign * incomplete;
  }

  private resultAfter(position: number, only: Outcome | undefined): ResultRow | undefined {
    return this.database.get<ResultRow>(
      `SELECT position, result, id, entry FROM results WHERE position > ? AND outcome = ifnull(?, outcome)
        ORDER BY position LIMIT 1`,
      [position, only],
    );
  }

  private readNote<Value>(key: string): Value | undefined {
    const row = this.database.get<{ value: string }>('SELECT value FROM notes WHERE key = ?', [key]);
    return row && JSON.parse(row.value);
  }

  private writeNote(key: string, value: unknown): void {
    this.database.run('INSERT OR REPLACE INTO notes VALUES (?, ?)', [key, JSON.stringify(value)]);
  }
}
