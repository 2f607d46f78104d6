import type { Database } from '../../base/sqlite.ts';

export interface HostLimits {
  /** Milliseconds from the start, and from the end, of a request to a host until the start of the next. */
  delay: number;
  perHost: number;
  /** Requests start when a worker takes them, so a delay can be kept only with one at a time. */
  isRemote?: boolean;
}

export interface HostHealth {
  /** How many pages have failed since the last answer, and the milliseconds since the first failure. */
  failures: number;
  failingFor?: number;
  /** Why nothing more is asked of this host. */
  givenUp?: string;
}

/** What a task did with its host's slot. */
export interface Turn {
  /** If not, the host's next task need not wait for this one's delay. */
  requested: boolean;
  /** `good` ends the host's run of failures, `bad` adds a page to it, and `still-bad` is a page that failed before. */
  health?: 'good' | 'bad' | 'still-bad';
  /** Milliseconds for which the host gets no request. */
  pause?: number;
  /** From now on the host's delay, where it is longer than the crawl's. */
  crawlDelay?: number;
  /** Becomes the host's `givenUp`. Its tasks are then handed out with no delay. */
  giveUp?: string;
}

export interface Host {
  name: string;
  due: number;
  active: number;
  crawlDelay: number;
  failures: number;
  failingSince: number | null;
  givenUp: string | null;
}

/** When a host can next give a task. SQLite's max() is NULL if an argument is, as for a host with nothing queued. */
function dueTime({ delay, perHost, isRemote }: HostLimits): string {
  const slots = isRemote ? `iif(max(${delay}, crawlDelay) > 0, 1, ${perHost})` : perHost;
  return `CASE WHEN active < ${slots} THEN max(reservedUntil, pausedUntil, (SELECT min(due) FROM queue WHERE host = name)) END`;
}

const NEXT_HOST = `SELECT name, due, active, crawlDelay, failures, failingSince, givenUp FROM hosts
  WHERE due >= ? ORDER BY due LIMIT 1`;

const FREE_SLOTS = `UPDATE hosts SET active = active - ?4, pausedUntil = iif(givenUp IS NULL,
  max(pausedUntil, ?2 + max(?3, crawlDelay) + (max(?3, crawlDelay) > 0)), ?2) WHERE name = ?1`;

/** Knows which host may be asked when. It is all on disk, so a million hosts take no more memory than one. */
export class Hosts {
  private readonly database: Database;
  private readonly limits: HostLimits;
  private readonly updateDue: string;
  private readonly scheduleOne: string;
  private preferStarted = false;
  /**
   * Hosts whose `due` is out of date, with the requests that have ended since and when the last did. Several changes then
   * cost one update, and after a kill `recover` makes it.
   */
  private readonly unscheduled = new Map<string, { ended: number; at: number }>();
  private hasHadFailures = false;

  constructor(database: Database, limits: HostLimits) {
    this.database = database;
    this.limits = limits;
    this.updateDue = `UPDATE hosts SET due = ${dueTime(limits)} WHERE`;
    this.scheduleOne = `${this.updateDue} name = ?`;
  }

  /** After another process. Its last requests may not have been noted, so each host waits out one delay. */
  recover(now: number, longestPause: number): void {
    this.database.run(
      `UPDATE hosts SET active = 0, failures = 0, failingSince = NULL, givenUp = NULL,
        reservedUntil = 0, pausedUntil = max(min(pausedUntil, ?1 + ?3), ?1 + max(?2, iif(givenUp IS NULL, crawlDelay, 0))) WHERE lastTask IS NOT NULL`,
      [now, this.limits.delay, longestPause],
    );
    this.database.run(`${this.updateDue} lastTask IS NOT NULL OR due IS NULL`);
  }

  /** After the table has been emptied. */
  forget(): void {
    this.unscheduled.clear();
  }

  /** After a change to the requests of any number of hosts. */
  reschedule(): void {
    this.database.run(`${this.updateDue} true`);
  }

  /** To be called after each change to a host's requests. */
  schedule(name: string): void {
    if (this.unscheduled.has(name) || this.database.run(this.scheduleOne, [name]) > 0) return;
    this.database.run('INSERT INTO hosts (name, due) VALUES (?, 0)', [name]);
  }

  scheduleAll(names: string[]): void {
    const added = this.database.run('INSERT OR IGNORE INTO hosts (name, due) SELECT value, 0 FROM json_each(?)', [
      JSON.stringify(names),
    ]);
    if (added < names.length) for (const name of names) this.schedule(name);
  }

  /**
   * The host that has waited longest, or else the one that is due soonest. Hosts already begun get every other turn:
   * with a long list they would otherwise wait until each of the rest had been asked once.
   */
  next(now: number): Host | undefined {
    for (const [name, { ended, at }] of this.unscheduled) {
      if (ended > 0) this.database.run(FREE_SLOTS, [name, at, this.limits.delay, ended]);
      this.database.run(this.scheduleOne, [name]);
    }
    this.unscheduled.clear();
    this.preferStarted = !this.preferStarted;
    const first = this.database.get<Host>(NEXT_HOST, [0]);
    const started = first?.due === 0 && this.preferStarted ? this.database.get<Host>(NEXT_HOST, [1]) : undefined;
    return started && started.due <= now ? started : first;
  }

  /** How many tasks a host that is due may be given at the same moment. */
  roomAt({ active, crawlDelay }: Host): number {
    return Math.max(this.limits.delay, crawlDelay) > 0 ? 1 : this.limits.perHost - active;
  }

  occupy({ name, crawlDelay, givenUp, failures, failingSince }: Host, tasks: number[], now: number): HostHealth {
    const until = givenUp === null ? after(now, Math.max(this.limits.delay, crawlDelay)) : now;
    this.database.run('UPDATE hosts SET active = active + ?, reservedUntil = ?, lastTask = ? WHERE name = ?', [
      tasks.length,
      until,
      tasks.at(-1),
      name,
    ]);
    this.scheduleLater(name);
    return {
      failures,
      failingFor: failingSince === null ? undefined : now - failingSince,
      givenUp: givenUp ?? undefined,
    };
  }

  release(name: string, task: number, { requested, health, pause = 0, crawlDelay, giveUp }: Turn, now: number): void {
    if (health === 'bad' || health === 'still-bad') {
      this.hasHadFailures = true;
      this.database.run(
        'UPDATE hosts SET failures = failures + ?, failingSince = ifnull(failingSince, ?) WHERE name = ?',
        [health === 'bad', now, name],
      );
    } else if (health === 'good' && this.hasHadFailures) {
      this.database.run('UPDATE hosts SET failures = 0, failingSince = NULL WHERE name = ? AND failingSince NOT NULL', [
        name,
      ]);
    }
    if (crawlDelay !== undefined)
      this.database.run('UPDATE hosts SET crawlDelay = ? WHERE name = ?', [crawlDelay, name]);
    if (giveUp !== undefined) this.database.run('UPDATE hosts SET givenUp = ? WHERE name = ?', [giveUp, name]);
    const later = this.scheduleLater(name);
    if (!requested) {
      this.database.run(
        'UPDATE hosts SET active = active - 1, reservedUntil = iif(lastTask = ?, ?, reservedUntil) WHERE name = ?',
        [task, now, name],
      );
    } else if (pause > 0) this.database.run(FREE_SLOTS, [name, now, Math.max(this.limits.delay, pause), 1]);
    else [later.ended, later.at] = [later.ended + 1, now];
  }

  private scheduleLater(name: string) {
    const later = this.unscheduled.get(name) ?? { ended: 0, at: 0 };
    this.unscheduled.set(name, later);
    return later;
  }
}

/** The clock drops fractions of a millisecond, which would make a wait that much too short. */
const after = (now: number, wait: number) => (wait > 0 ? now + wait + 1 : now);
