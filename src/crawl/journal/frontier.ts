import { hash } from 'node:crypto';
import { LruMap } from '../../base/lru-map.ts';
import type { Database } from '../../base/sqlite.ts';
import { fingerprint } from '../../net/request.ts';
import { hostOf } from '../../net/urls.ts';
import { type Counts, type CrawlRequest, requestKey } from '../request.ts';
import { CRAWL_DEFAULTS } from '../settings.ts';
import type { Hosts } from './hosts.ts';

/** Most links lead to pages that were linked a moment ago, and are turned away without a query. */
const REMEMBERED_KEYS = 30_000;

/** Stands in `seen` beside the key of a redirect's target, until a link leads there too. */
const unlinked = (key: string) => `unlinked ${key}`;

export interface Totals extends Counts {
  lastId: number;
  /** The run was begun in Redis, where the first format kept only a digest of each key. */
  hasDigests?: boolean;
  /** The first URL that was too deep. */
  firstTooDeep?: string;
}

/** Decides which requests are new, and queues them. */
export class Frontier {
  private readonly depths = new LruMap<number>(REMEMBERED_KEYS);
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

  /** Makes a request new again if only redirects have led to it, and says whether that is so. */
  dropIfUnlinked(key: string): boolean {
    if (!this.unsee(unlinked(key))) return false;
    this.forget();
    return this.unsee(key);
  }

  requeue(id: number, request: CrawlRequest): void {
    this.hosts.schedule(this.enqueue(id, request));
  }

  add(requests: CrawlRequest[]): void {
    const hosts = new Set<string>();
    const lists = [requests];
    for (const list of lists) {
      for (const request of list) {
        const key = requestKey(request);
        if ((this.depths.get(key) ?? Number.POSITIVE_INFINITY) <= request.depth) continue;
        const id = this.admit(key, request, lists);
        if (id !== undefined) hosts.add(this.enqueue(id, request));
      }
    }
    for (const host of hosts) this.hosts.schedule(host);
  }

  /** As `add`, with a few statements for a whole list. The seeds have no variants, and come before all links. */
  addSeeds(seeds: CrawlRequest[]): void {
    const { database, totals } = this;
    const first = totals.lastId + 1;
    const keys = seeds.map((seed) => requestKey(seed));
    const added = database.run('INSERT OR IGNORE INTO seen SELECT value, ? + key, 0 FROM json_each(?)', [
      first,
      JSON.stringify(keys),
    ]);
    totals.lastId += seeds.length;
    totals.queued += added;
    const isNew = (key: string, id: number) =>
      added === seeds.length || database.get('SELECT 1 FROM seen WHERE key = ? AND id = ?', [key, id]);
    const rows = seeds.flatMap((seed, index) =>
      isNew(keys[index], first + index) ? [[first + index, hostOf(seed.url), JSON.stringify(seed)]] : [],
    );
    database.run(
      'INSERT INTO queue (id, host, due, depth, entry) SELECT value ->> 0, value ->> 1, 0, 0, value ->> 2 FROM json_each(?)',
      [JSON.stringify(rows)],
    );
    this.hosts.scheduleAll([...new Set(seeds.map(({ url }) => hostOf(url)))]);
  }

  /** Adds the links of a page that has turned out to be at `depth`. */
  addLinks(task: { id: number; request: CrawlRequest }, depth: number, links: CrawlRequest[]): void {
    // Pages finish in any order. Under a tight limit a page's links are kept, in case a shorter way to it is found.
    if (this.maxDepth < CRAWL_DEFAULTS.maxDepth && links.length > 0) {
      this.database.run('INSERT OR REPLACE INTO links VALUES (?, ?, ?)', [
        task.id,
        task.request.depth,
        JSON.stringify(links),
      ]);
    }
    this.add(raised(links, task.request.depth - depth));
  }

  /** Gives the request's host, which is then to be scheduled. */
  enqueue(id: number, request: CrawlRequest): string {
    const host = hostOf(request.url);
    this.database.run('INSERT INTO queue (id, host, due, depth, entry) VALUES (?, ?, 0, ?, ?)', [
      id,
      host,
      request.depth,
      JSON.stringify(request),
    ]);
    this.totals.queued++;
    return host;
  }

  /** Gives the id under which to queue the request, if it is to be. Links to add again go into `lists`. */
  private admit(key: string, request: CrawlRequest, lists: CrawlRequest[][]): number | undefined {
    const { depth, variant } = request;
    const { database, totals, maxDepth } = this;
    const known = this.find(key, request);
    // The next link to a redirect's target must get this far.
    if (!request.redirect) this.depths.set(key, Math.min(depth, known?.depth ?? depth));
    if (request.redirect && !known) database.run('INSERT OR IGNORE INTO seen VALUES (?, NULL, 0)', [unlinked(key)]);
    if (!request.redirect && known && totals.redirected > 0) this.unsee(unlinked(key));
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
    if (depth > maxDepth) {
      totals.firstTooDeep ??= request.url;
      return undefined;
    }
    // A redirect may lead to any kind of page, such as a list that has yet to be read as one.
    if (variant !== undefined && !request.isExtra && !request.redirect) {
      database.run('INSERT OR IGNORE INTO seen VALUES (?, NULL, 0)', [fingerprint(request)]);
    }
    return id;
  }

  private unsee(key: string): boolean {
    return this.database.run('DELETE FROM seen WHERE key = ?', [key]) > 0;
  }

  find(key: string, request: CrawlRequest): { id: number | null; depth: number } | undefined {
    const seen = (text: string) =>
      this.database.get<{ id: number; depth: number }>('SELECT id, depth FROM seen WHERE key = ?', [text]);
    const digest = () => hash('sha256', requestKey(request, request.url), 'base64url').slice(0, 22);
    return seen(key) ?? (this.totals.hasDigests ? seen(digest()) : undefined);
  }
}

function raised(requests: CrawlRequest[], levels: number): CrawlRequest[] {
  return levels === 0 ? requests : requests.map((request) => ({ ...request, depth: request.depth - levels }));
}
