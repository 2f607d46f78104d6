import type { CrawlStore, Outcome, PageResult } from './store.ts';
import type { Visit } from './visitor.ts';

/** The note that holds the `replacesStandIns` of a visit to this URL. */
export const replacedNote = (url: string) => `replaced ${url}`;
/** The note that says that some visit had this among its `findings`. */
export const findingNote = (finding: string) => `found ${finding}`;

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
        if (result.standsInFor) this.hasStandIns = true;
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
        if (result.standsInFor) yield (await this.isReplaced(result.standsInFor)) ? this.emptied(result) : result;
      }
    }
  }

  private async next(): Promise<PageResult[]> {
    const { results, cursor } = await this.store.results(this.cursor, this.only);
    this.cursor = cursor;
    return results;
  }

  /** Stand-ins that replace one another in a circle all stay, as nothing else has their records. */
  private async isReplaced(first: string): Promise<boolean> {
    const passed = new Set<string>();
    for (let url = first; !passed.has(url); ) {
      passed.add(url);
      const by = await this.store.note<Visit['replacesStandIns']>(replacedNote(url));
      if (typeof by !== 'string') return by === true || url !== first;
      url = by;
    }
    return false;
  }

  private emptied(standIn: PageResult): PageResult {
    this.dropped.records += standIn.records.length;
    this.dropped.incomplete += standIn.incomplete ?? 0;
    return { ...standIn, records: [], incomplete: undefined };
  }
}
