import type { Database } from '../../base/sqlite.ts';
import { Recent } from '../recent.ts';
import { type Counts, type Entry, entryKey, keepsLinks, type Task } from '../store.ts';
import { hostOf } from '../urls.ts';
import type { Hosts } from './hosts.ts';

/** Most links lead to pages that were linked a moment ago, and are turned away without a query. */
const REMEMBERED_KEYS = 30_000;

export interface Totals extends Counts {
  lastId: number;
}

/** Decides which entries are new, and queues them. */
export class Frontier {
  private readonly depths = new Recent<number>(REMEMBERED_KEYS);
  private readonly database: Database;
  private readonly hosts: Hosts;
  private readonly totals: Totals;
  private readonly maxDepth: number;

  constructor(database: Database, hosts: Hosts, totals: Totals, maxDepth: number) {
    this.database = database;
    this.hosts = hosts;
    this.totals = totals;
    this.maxDepth = maxDepth;
  }

  forget(): void {
    this.depths.clear();
  }

  add(entries: Entry[]): void {
    const hosts = new Set<string>();
    const lists = [entries];
    for (const list of lists) {
      for (const entry of list) {
        const key = entryKey(entry);
        if ((this.depths.get(key) ?? Number.POSITIVE_INFINITY) <= entry.depth) continue;
        const id = this.admit(key, entry, lists);
        if (id !== undefined) hosts.add(this.enqueue(id, entry));
      }
    }
    for (const host of hosts) this.hosts.schedule(host);
  }

  /** As `add`, with a few statements for a whole list. The seeds have no variants, and come before all links. */
  addSeeds(seeds: Entry[]): void {
    const { database, totals } = this;
    const first = totals.lastId + 1;
    const urls = JSON.stringify(seeds.map(({ url }) => url));
    const added = database.run('INSERT OR IGNORE INTO seen SELECT value, ? + key, 0 FROM json_each(?)', [first, urls]);
    totals.lastId += seeds.length;
    totals.queued += added;
    const isNew = (url: string, id: number) =>
      added === seeds.length || database.get('SELECT 1 FROM seen WHERE key = ? AND id = ?', [url, id]);
    const rows = seeds.flatMap((seed, index) =>
      isNew(seed.url, first + index) ? [[first + index, hostOf(seed.url), JSON.stringify(seed)]] : [],
    );
    database.run(
      'INSERT INTO queue (id, host, due, depth, entry) SELECT value ->> 0, value ->> 1, 0, 0, value ->> 2 FROM json_each(?)',
      [JSON.stringify(rows)],
    );
    this.hosts.scheduleAll([...new Set(seeds.map(({ url }) => hostOf(url)))]);
  }

  /** Adds the links of a page that has turned out to be at `depth`. */
  addLinks(task: Task, depth: number, links: Entry[]): void {
    if (keepsLinks(this.maxDepth) && links.length > 0) {
      this.database.run('INSERT OR REPLACE INTO links VALUES (?, ?, ?)', [task.id, task.depth, JSON.stringify(links)]);
    }
    this.add(raised(links, task.depth - depth));
  }

  /** Gives the entry's host, which is then to be scheduled. */
  enqueue(id: number, entry: Entry): string {
    const host = hostOf(entry.url);
    this.database.run('INSERT INTO queue (id, host, due, depth, entry) VALUES (?, ?, 0, ?, ?)', [
      id,
      host,
      entry.depth,
      JSON.stringify(entry),
    ]);
    this.totals.queued++;
    return host;
  }

  /** Gives the id under which to queue the entry, if it is to be. Links to add again go into `lists`. */
  private admit(key: string, { url, depth, variant }: Entry, lists: Entry[][]): number | undefined {
    const { database, totals, maxDepth } = this;
    const known = database.get<{ id: number | null; depth: number }>('SELECT id, depth FROM seen WHERE key = ?', [key]);
    this.depths.set(key, Math.min(depth, known?.depth ?? depth));
    if (known && known.depth <= depth) return undefined;
    const id = known?.id ?? ++totals.lastId;
    database.run('INSERT OR REPLACE INTO seen VALUES (?, ?, ?)', [key, id, depth]);
    if (known && known.depth <= maxDepth) {
      database.run('UPDATE queue SET depth = ? WHERE id = ?', [depth, id]);
      const kept = database.get<{ depth: number; entries: string }>('SELECT depth, entries FROM links WHERE id = ?', [
        id,
      ]);
      if (kept) lists.push(raised(JSON.parse(kept.entries), kept.depth - depth));
      return undefined;
    }
    totals.tooDeep += Number(depth > maxDepth) - Number(known !== undefined);
    if (depth > maxDepth) return undefined;
    if (variant !== undefined) database.run('INSERT OR IGNORE INTO seen VALUES (?, NULL, 0)', [url]);
    return id;
  }
}

function raised(entries: Entry[], levels: number): Entry[] {
  return levels === 0 ? entries : entries.map((entry) => ({ ...entry, depth: entry.depth - levels }));
}
