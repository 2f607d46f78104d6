import { InputError, TagsiftError } from '../base/errors.ts';
import type { CrawlEvent } from '../crawl/events.ts';
import { RecipeCrawl } from '../crawl/recipe/crawl.ts';
import type { Fields, RecordBatch } from '../export/exporter.ts';
import type { CrawlSection, Recipe } from '../recipe/index.ts';
import { columnsOf } from '../run/page-kinds.ts';
import { EmptyCells } from './empty-cells.ts';
import type { Engine } from './engine/engine.ts';
import type { Records, SharedPage } from './engine/tasks.ts';
import type { Network } from './network.ts';
import type { RunStatus, RunUpdate } from './protocol.ts';
import { TableBuilder } from './table.ts';

const REPORT_INTERVAL_MS = 150;

export interface RunPlan {
  recipe: Recipe;
  seeds: CrawlSection['start'];
  /** What the user typed. A recipe's `start` is no part of that. */
  named: string[];
  /** Loaded pages that have no address to crawl. */
  files: SharedPage[];
}

/** One press of Process. Its journal is in memory, so a command's unfinished crawl of the recipe stays as it is. */
export class Run implements Records {
  readonly batches: RecordBatch[] = [];
  columns: readonly string[] | undefined;
  private readonly plan: RunPlan;
  private readonly network: Network;
  private readonly engine: Engine;
  private readonly stopper = new AbortController();
  private readonly status: RunStatus = { stage: 'running', pages: 0, queued: 0, missed: 0 };
  private readonly emptyCells: EmptyCells;
  private table = new TableBuilder();
  private failures: string[] = [];

  constructor(plan: RunPlan, network: Network, engine: Engine) {
    this.engine = engine;
    this.plan = plan;
    this.network = network;
    this.emptyCells = new EmptyCells(plan.recipe);
  }

  stop(): void {
    this.stopper.abort();
  }

  /** Crawls to the end, and sends what is new as it goes. */
  async report(send: (update: RunUpdate) => Promise<unknown>): Promise<void> {
    const flush = () => send({ ...this.table.take(), status: this.status, failures: this.failures.splice(0) });
    const timer = setInterval(flush, REPORT_INTERVAL_MS);
    try {
      await this.crawl();
      Object.assign(this.status, { stage: 'done', queued: 0 });
    } catch (error) {
      const message = error instanceof TagsiftError ? error.message : `internal error: ${String(error)}`;
      Object.assign(
        this.status,
        this.stopper.signal.aborted ? { stage: 'stopped' } : { stage: 'failed', error: message },
      );
    }
    clearInterval(timer);
    await flush();
  }

  private async crawl(): Promise<void> {
    const { recipe, seeds, named, files } = this.plan;
    const { options } = this.network;
    const { signal } = this.stopper;
    // The job has no state of its own to be offline with; the steps see to that.
    const pace = options.offline && { offline: false, delay: 0, robots: false };
    const onEvent = (event: CrawlEvent) => this.note(event);
    const namedUrls = [...(options.namedUrls ?? []), ...named];
    // With threads from the first page on, no recipe can hold up the server.
    const given = { ...options, ...pace, namedUrls, seeds, seedsAreFound: seeds !== named, signal, onEvent, jobs: 2 };
    this.columns = columnsOf(recipe);
    this.table = new TableBuilder(this.columns);

    const { batches } = await this.engine.call('records', { text: recipe.source as string }, files);
    for (const [index, { records }] of batches.entries()) this.add(files[index].id, files[index].name, records);
    if (seeds.length === 0) return;
    const crawl = await RecipeCrawl.open(recipe, { ...given, files: false }, this.network.steps(named));
    try {
      for await (const { url, outcome, reason, records } of crawl.results()) {
        if (outcome === 'done' || records.length > 0) this.add(url, url, records);
        if (outcome !== 'failed' && outcome !== 'skipped') continue;
        this.status.missed++;
        this.failures.push(`${url}: ${reason}`);
      }
      const doubts = crawl
        .finish()
        .suspicions.filter(({ kind }) => kind === 'broken-chain' || kind === 'default-limit');
      this.failures.push(...doubts.map(({ message }) => message));
    } finally {
      await crawl.close();
    }
    if (this.status.pages === 0 && this.status.missed > 0) throw new InputError('no page could be read');
  }

  private add(page: number | string, source: string, records: readonly Fields[]): void {
    this.status.pages++;
    this.batches.push({ source, records });
    const why = this.emptyCells.take(source);
    for (const [index, record] of records.entries()) this.table.add(page, index, record, (name) => why(name, index));
  }

  private note(event: CrawlEvent): void {
    if (event.type === 'progress') this.status.queued = event.progress.queued;
    if (event.type !== 'warning') return;
    this.failures.push(event.url ? `${event.url}: ${event.message}` : event.message);
    if (event.url) this.emptyCells.noteWarning(event.url, event.message);
  }
}
