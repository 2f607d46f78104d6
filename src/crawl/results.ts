import { type CrawlStore, carriedNote, type Outcome, type PageResult } from './store.ts';

/** One pass over a run's results, which may still be growing. */
export class ResultReader {
  /** What the store counts, but was left out with the stand-ins. */
  readonly dropped = { records: 0, incomplete: 0 };
  private readonly store: CrawlStore;
  private readonly signal: AbortSignal | undefined;
  private readonly only: Outcome | undefined;
  private cursor = 0;
  private hasStandIns = false;

  constructor(store: CrawlStore, signal: AbortSignal | undefined, only?: Outcome) {
    this.store = store;
    this.signal = signal;
    this.only = only;
  }

  /** Those since the last call. Stand-ins are held back. */
  async *fresh(): AsyncGenerator<PageResult> {
    for (let results = await this.next(); results.length > 0; results = await this.next()) {
      for (const result of results) {
        this.signal?.throwIfAborted();
        if (result.isStandIn) this.hasStandIns = true;
        else yield result;
      }
    }
  }

  /** The rest, once the crawl is over. */
  async *last(): AsyncGenerator<PageResult> {
    yield* this.fresh();
    if (!this.hasStandIns) return;
    this.cursor = 0;
    for (let results = await this.next(); results.length > 0; results = await this.next()) {
      for (const result of results) {
        this.signal?.throwIfAborted();
        if (result.isStandIn) yield await this.settled(result);
      }
    }
  }

  private async next(): Promise<PageResult[]> {
    const { results, cursor } = await this.store.results(this.cursor, this.only);
    this.cursor = cursor;
    return results;
  }

  private async settled(standIn: PageResult): Promise<PageResult> {
    if (!(await this.store.note(carriedNote(standIn.url)))) return standIn;
    this.dropped.records += standIn.records.length;
    this.dropped.incomplete += standIn.incomplete ?? 0;
    return { ...standIn, records: [], incomplete: undefined };
  }
}
