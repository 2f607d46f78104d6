import { hash, randomUUID } from 'node:crypto';
import { OutputError } from '../../base/errors.ts';
import { Recent } from '../recent.ts';
import {
  type Counts,
  type CrawlStore,
  type Entry,
  entryKey,
  keepsLinks,
  noCounts,
  type Offer,
  type Outcome,
  type PageResult,
  type StoreLimits,
  type Task,
  type Turn,
} from '../store.ts';
import { hostOf, siteOf } from '../urls.ts';
import type { Connection } from './connection.ts';
import { KEYS } from './lua-state.ts';
import { LAST_CHANCE, MOST_DEATHS, SCRIPT } from './lua-steps.ts';

/** Other workers change the frontier without telling this one, so it looks again this often. */
const POLL_MS = 100;
/** Most links lead to pages that were linked a moment ago, and need not be sent. */
const REMEMBERED_KEYS = 30_000;
/** Redis serves nobody else during a step, so none may be long. */
const ENTRIES_PER_STEP = 1000;
/** Redis limits a read only by its rows, so their number goes by the size of the last ones. One of them is read twice. */
const READ = { leastRows: 2, mostRows: 200, characters: 4 * 1024 ** 2 };
const DEADLY = `${MOST_DEATHS} workers died while they had this page`;

type Argument = string | number;
type Delivery = [id: string, entry: string, depth: number, failures: number, deaths: number, host: string];
type Scripted = { tagsiftStep(...values: Argument[]): Promise<unknown> };

export const keyPrefix = (name: string) => `tagsift:{${name}}`;

/** The store that many processes share. */
export class RedisStore implements CrawlStore {
  readonly keys: Record<(typeof KEYS)[number], string>;
  protected readonly connection: Connection;
  private readonly limits: StoreLimits;
  private readonly holder = randomUUID();
  private readonly held = new Set<Task['id']>();
  private readonly depths = new Recent<number>(REMEMBERED_KEYS);
  private shift = { session: '', id: '' };
  private serial = 0;
  /** The task beside which no other may be taken, while it is held. */
  private loneTask = '';
  private wasCutOff = false;
  private rowsPerRead = READ.leastRows;
  private lastRead: { cursor: number; json: string } | undefined;

  constructor(connection: Connection, name: string, limits: StoreLimits) {
    this.connection = connection;
    this.limits = limits;
    this.keys = Object.fromEntries(KEYS.map((key) => [key, `${keyPrefix(name)}:${key}`])) as RedisStore['keys'];
    const { redis } = connection;
    if (!('tagsiftStep' in redis)) redis.defineCommand('tagsiftStep', { numberOfKeys: KEYS.length, lua: SCRIPT });
    redis.on('ready', this.onReconnect);
  }

  async addSeeds(seeds: Entry[]): Promise<void> {
    for (let start = 0; start < seeds.length; start += ENTRIES_PER_STEP) {
      const part = seeds.slice(start, start + ENTRIES_PER_STEP);
      await this.step('seed', linesOf(part), [...new Set(part.map(({ url }) => siteOf(url)))].join(' '));
    }
  }

  async hasSite(site: string): Promise<boolean> {
    return (await this.connection.reply(this.connection.redis.sismember(this.keys.sites, site))) === 1;
  }

  async take(count: number): Promise<Offer> {
    // An outage may have swallowed a reply, or Redis its last writes. It then takes back what we know nothing of.
    const known = this.wasCutOff ? JSON.stringify(Object.fromEntries([...this.held].map((id) => [id, true]))) : '';
    this.wasCutOff = false;
    const { session, id } = this.shift;
    const wanted = this.held.has(this.loneTask) ? 0 : count;
    const asked = [session, id, this.holder, this.serial, wanted, this.held.size, known];
    const [finished, wait, deliveries] = await this.step<[number, number, Delivery[]]>('take', ...asked);
    this.serial += deliveries.length;
    for (const [task, , , , deaths] of deliveries) {
      this.held.add(task);
      if (deaths === LAST_CHANCE) this.loneTask = task;
    }
    if (finished) return { tasks: [], finished: true };
    return { tasks: deliveries.map(taskOf), wait: wait < 0 ? POLL_MS : Math.min(wait, POLL_MS * 5), finished: false };
  }

  async release({ id }: Task, turn: Turn): Promise<void> {
    await this.step('release', id, JSON.stringify(turn));
  }

  async postpone({ id }: Task, { wait, failures }: { wait: number; failures: number }): Promise<void> {
    await this.step('postpone', id, Math.ceil(wait), failures);
    this.held.delete(id);
  }

  async commit({ id, depth }: Task, result: PageResult, links: Entry[]): Promise<void> {
    const areKept = keepsLinks(this.limits.maxDepth);
    const isNews = (link: Entry) => (this.depths.get(entryKey(link)) ?? Number.POSITIVE_INFINITY) > link.depth;
    const sent = areKept ? links : links.filter(isNews);
    const { outcome, records, incomplete = 0 } = result;
    const facts = [outcome, records.length, incomplete, JSON.stringify(result)];
    const counted = await this.step('commit', id, depth, ...facts, linesOf(sent), Number(areKept));
    this.held.delete(id);
    if (counted && !areKept) for (const link of sent) this.depths.set(entryKey(link), link.depth);
  }

  beginRequest(host: string, delay: number): Promise<number> {
    return this.step('beginRequest', host, Math.ceil(delay));
  }

  async holdRequests(host: string, wait: number): Promise<void> {
    await this.step('holdRequests', host, Math.ceil(wait));
  }

  async results(cursor: number, only?: Outcome): Promise<{ results: PageResult[]; cursor: number }> {
    const found = { results: [] as PageResult[], cursor };
    while (found.results.length === 0) {
      const rows = await this.rowsAfter(found.cursor);
      if (rows.length === 0) break;
      for (const { outcome, json } of rows) if (!only || outcome === only) found.results.push(JSON.parse(json));
      this.lastRead = rows[rows.length - 1];
      found.cursor = this.lastRead.cursor;
    }
    return found;
  }

  async counts(): Promise<Counts> {
    const stored = await this.connection.reply(this.connection.redis.hgetall(this.keys.counts));
    const counts = noCounts();
    for (const name of Object.keys(counts) as (keyof Counts)[]) counts[name] = Number(stored[name] ?? 0);
    return counts;
  }

  async note<Value>(key: string): Promise<Value | undefined> {
    const json = await this.connection.reply(this.connection.redis.hget(this.keys.notes, key));
    return json === null ? undefined : JSON.parse(json);
  }

  async setNote(key: string, value: unknown): Promise<void> {
    await this.connection.reply(this.connection.redis.hset(this.keys.notes, key, JSON.stringify(value)));
  }

  async requeueFailed(): Promise<void> {
    this.lastRead = undefined;
    while (await this.step('requeueFailed', ENTRIES_PER_STEP));
  }

  async clear(): Promise<void> {
    await this.connection.reply(this.connection.redis.unlink(Object.values(this.keys)));
    this.depths.clear();
    this.held.clear();
    this.lastRead = undefined;
  }

  /** Every step has reached Redis by the time that it resolves. */
  async flush(): Promise<void> {}

  /** Gives back what is still held. The connection is its opener's to close. */
  async close(): Promise<void> {
    this.connection.redis.off('ready', this.onReconnect);
    await this.step('dismiss', this.shift.id, this.holder, 0);
  }

  /** From now on tasks are handed out only while that coordinator's session and this shift last. */
  async join(session: string, shift: string): Promise<void> {
    this.shift = { session, id: shift };
    await this.step('join', session, shift, this.holder);
  }

  /** Queues again the tasks of each shift that `living` does not name. */
  async dismissAllBut(living: () => Promise<string[]>): Promise<void> {
    // In this order, so that a shift that begins in between is not taken for dead.
    const shifts = await this.connection.reply(this.connection.redis.hgetall(this.keys.shifts));
    const alive = new Set(await living());
    for (const [shift, holder] of Object.entries(shifts))
      if (!alive.has(shift)) await this.step('dismiss', shift, holder, 1);
  }

  async status(): Promise<{ session: string; finished: boolean }> {
    const [session, finished] = await this.step<[string, number]>('status');
    return { session, finished: finished === 1 };
  }

  async forgiveHosts(): Promise<void> {
    for (let cursor = await this.step<string>('forgive', 0); cursor !== '0'; )
      cursor = await this.step('forgive', cursor);
  }

  private readonly onReconnect = (): void => {
    this.wasCutOff = true;
    this.depths.clear();
  };

  /** Reads the last row again: if Redis has gone back in time, what follows would repeat some records and miss others. */
  private async rowsAfter(cursor: number): Promise<{ cursor: number; outcome: string; json: string }[]> {
    const { connection, lastRead } = this;
    const range = connection.redis.xrange(this.keys.results, `0-${cursor}`, '+', 'COUNT', this.rowsPerRead);
    const rows = (await connection.reply(range)).map(([id, [outcome, json]]) => ({
      cursor: Number(id.slice('0-'.length)),
      outcome,
      json,
    }));
    if (lastRead?.cursor === cursor && rows[0]?.json !== lastRead.json) throw lostData(connection);
    const fitting = Math.floor(READ.characters / Math.max(1, ...rows.map(({ json }) => json.length)));
    this.rowsPerRead = Math.max(READ.leastRows, Math.min(fitting, 2 * rows.length, READ.mostRows));
    return rows.filter((row) => row.cursor > cursor);
  }

  private step<Reply = unknown>(name: string, ...values: Argument[]): Promise<Reply> {
    const { delay, perHost, maxPages, maxDepth } = this.limits;
    const redis = this.connection.redis as unknown as Scripted;
    const command = redis.tagsiftStep(...Object.values(this.keys), name, delay, perHost, maxPages, maxDepth, ...values);
    return this.connection.reply(command as Promise<Reply>);
  }
}

export function lostData({ address }: Connection): OutputError {
  return new OutputError(
    `Redis at ${address} has lost part of the crawl; start it with --appendonly yes, and run the same command again`,
  );
}

/** 132 bits, so that no two of a trillion URLs are likely ever to be confused. */
const digestOf = (key: string) => hash('sha256', key, 'base64url').slice(0, 22);

function linesOf(entries: Entry[]): string {
  return entries
    .map((entry) => {
      const { depth, ...rest } = entry;
      const bare = entry.variant === undefined ? '-' : digestOf(entry.url);
      return `${digestOf(entryKey(entry))} ${bare} ${depth} ${hostOf(entry.url)} ${JSON.stringify(rest)}`;
    })
    .join('\n');
}

function taskOf([id, entry, depth, failures, deaths, health]: Delivery): Task {
  const { failingFor, ...host } = JSON.parse(health);
  // This machine's clock may differ from that of Redis.
  if (failingFor !== undefined) host.failingSince = Date.now() - failingFor;
  if (deaths >= MOST_DEATHS) host.givenUp = DEADLY;
  return Object.assign(JSON.parse(entry), { id, depth, failures, host });
}
