import { addToGroup } from '../../base/groups.ts';
import type { Database } from '../../base/sqlite.ts';
import { type Counts, type CrawlRequest, type Outcome, type PageResult, requestKey } from '../request.ts';
import type { Frontier } from './frontier.ts';

type Row = { position: number; result: string; id: number; entry: string };

/** What has come of each request, in the order of the commits. */
export class Results {
  private readonly database: Database;
  private readonly totals: Counts;

  constructor(database: Database, totals: Counts) {
    this.database = database;
    this.totals = totals;
  }

  /** A failure keeps its request, to be tried again. So does a redirect, whose target is among the `links`. */
  add({ id, request }: { id: number; request: CrawlRequest }, result: PageResult, links: CrawlRequest[]): void {
    const { outcome } = result;
    const target = outcome === 'redirected' ? links.find(({ redirect }) => redirect) : undefined;
    const leadsTo = target && requestKey(target);
    const entry = leadsTo || outcome === 'failed' ? JSON.stringify({ leadsTo, ...request }) : null;
    this.database.run('INSERT INTO results VALUES (NULL, ?, ?, ?, ?)', [outcome, JSON.stringify(result), id, entry]);
    this.count(result, 1);
  }

  after(position: number, only?: Outcome): Row | undefined {
    return this.database.get<Row>(
      'SELECT position, result, id, entry FROM results WHERE position > ? AND outcome = ifnull(?, outcome) ORDER BY position LIMIT 1',
      [position, only],
    );
  }

  /**
   * Takes back the failures, and queues their requests again. So too for the requests that redirected to one: the site
   * may have sent them to a login, or to a URL that has expired since. A target that no link names waits for its redirect.
   */
  requeueFailed(frontier: Frontier): void {
    const redirectsTo = new Map<string, number[]>();
    for (let row = this.after(0, 'redirected'); row; row = this.after(row.position, 'redirected')) {
      if (row.entry) addToGroup(redirectsTo, JSON.parse(row.entry).leadsTo, row.position);
    }
    const takeBack = ({ position, result, id, entry }: Row) => {
      const { leadsTo, ...request } = JSON.parse(entry);
      const key = requestKey(request);
      const sources = redirectsTo.get(key) ?? [];
      this.database.run('DELETE FROM results WHERE position = ?', [position]);
      this.database.run('DELETE FROM links WHERE id = ?', [id]);
      this.count(JSON.parse(result), -1);
      redirectsTo.delete(key);
      if (sources.length === 0 || !frontier.dropIfUnlinked(key)) frontier.requeue(id, { ...request, skipsCache: true });
      for (const source of sources) takeBack(this.after(source - 1) as Row);
    };
    for (let row = this.after(0, 'failed'); row; row = this.after(row.position, 'failed')) takeBack(row);
  }

  private count({ outcome, records, incomplete = 0, file }: PageResult, sign: 1 | -1): void {
    if (file !== undefined) return;
    this.totals[outcome] += sign;
    this.totals.records += sign * records.length;
    this.totals.incomplete += sign * incomplete;
  }
}
