import type { Database } from '../../base/sqlite.ts';
import type { HostHealth, StoreLimits, Turn } from '../store.ts';

export interface Host {
  name: string;
  due: number;
  crawlDelay: number;
  failures: number;
  failingSince: number | null;
  givenUp: string | null;
}

/** `?1` is the number of slots. SQLite's max() is NULL if an argument is, as for a host with no entry. */
const DUE = `CASE WHEN active < ?1 THEN
  max(reservedUntil, pausedUntil, (SELECT min(due) FROM queue WHERE host = name)) END`;
const NEXT_HOST = `SELECT name, due, crawlDelay, failures, failingSince, givenUp FROM hosts
  WHERE due >= ? ORDER BY due LIMIT 1`;

/** Knows which host may be asked when. It is all on disk, so a million hosts take no more memory than one. */
export class Hosts {
  private readonly database: Database;
  private readonly limits: StoreLimits;
  private preferStarted = false;

  constructor(database: Database, limits: StoreLimits) {
    this.database = database;
    this.limits = limits;
  }

  /** After another process. Its last requests may not have been noted, so each host waits out one delay. */
  recover(): void {
    this.database.run(
      `UPDATE hosts SET active = 0, failures = 0, failingSince = NULL, givenUp = NULL,
        pausedUntil = max(pausedUntil, ?1 + max(?2, iif(givenUp IS NULL, crawlDelay, 0))) WHERE lastTask IS NOT NULL`,
      [Date.now(), this.limits.delay],
    );
    this.database.run(`UPDATE hosts SET due = ${DUE} WHERE lastTask IS NOT NULL`, [this.limits.perHost]);
  }

  /** To be called after each change to a host's entries. */
  schedule(name: string): void {
    if (this.database.run(`UPDATE hosts SET due = ${DUE} WHERE name = ?2`, [this.limits.perHost, name]) > 0) return;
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
    this.preferStarted = !this.preferStarted;
    const first = this.database.get<Host>(NEXT_HOST, [0]);
    const started = first?.due === 0 && this.preferStarted ? this.database.get<Host>(NEXT_HOST, [1]) : undefined;
    return started && started.due <= now ? started : first;
  }

  occupy({ name, crawlDelay, givenUp, failures, failingSince }: Host, task: number, now: number): HostHealth {
    const until = givenUp === null ? after(now, Math.max(this.limits.delay, crawlDelay)) : now;
    this.database.run('UPDATE hosts SET active = active + 1, reservedUntil = ?, lastTask = ? WHERE name = ?', [
      until,
      task,
      name,
    ]);
    this.schedule(name);
    return { failures, failingSince: failingSince ?? undefined, givenUp: givenUp ?? undefined };
  }

  release(name: string, task: number, { requested, health, pause = 0, crawlDelay, giveUp }: Turn): void {
    const now = Date.now();
    if (health === 'bad') {
      this.database.run(
        'UPDATE hosts SET failures = failures + 1, failingSince = ifnull(failingSince, ?) WHERE name = ?',
        [now, name],
      );
    } else if (health === 'good') {
      this.database.run('UPDATE hosts SET failures = 0, failingSince = NULL WHERE name = ? AND failures > 0', [name]);
    }
    if (crawlDelay !== undefined)
      this.database.run('UPDATE hosts SET crawlDelay = ? WHERE name = ?', [crawlDelay, name]);
    if (giveUp !== undefined) this.database.run('UPDATE hosts SET givenUp = ? WHERE name = ?', [giveUp, name]);
    this.database.run(
      requested
        ? `UPDATE hosts SET active = active - 1, pausedUntil = iif(givenUp IS NULL,
            max(pausedUntil, ?2 + max(?3, crawlDelay) + (max(?3, crawlDelay) > 0)), ?2) WHERE name = ?1`
        : 'UPDATE hosts SET active = active - 1, reservedUntil = iif(lastTask = ?3, ?2, reservedUntil) WHERE name = ?1',
      [name, now, requested ? Math.max(this.limits.delay, pause) : task],
    );
    this.schedule(name);
  }
}

/** The clock drops fractions of a millisecond, which would make a wait that much too short. */
const after = (now: number, wait: number) => (wait > 0 ? now + wait + 1 : now);
