import { randomUUID } from 'node:crypto';
import type { Recipe } from '../../recipe/index.ts';
import { BARRIERS } from '../../run/barriers.ts';
import { columnsOf } from '../../run/page-kinds.ts';
import type { Records } from '../engine/tasks.ts';
import { withStepPastBarrier } from '../next-step.ts';
import type { RequestOf, RunUpdate } from '../protocol.ts';
import { TableBuilder } from '../table.ts';
import { EmptyCells } from './empty-cells.ts';
import { isMissed, type RunResult } from './record.ts';

const MOST_LISTED = 100;

/** What one recipe has made of a crawl's pages. */
export class RunTable {
  readonly text: string;
  readonly results: RunResult[] = [];
  private readonly id = randomUUID();
  private readonly columns: readonly string[] | undefined;
  private readonly builder: TableBuilder;
  private readonly emptyCells: EmptyCells;
  private readonly summary = { pages: 0, missed: 0, needsNewCrawl: false, warned: 0, warnings: [] as string[] };
  /** Apart, so that links which robots.txt forbids cannot crowd out a failure. */
  private readonly listed = { failed: [] as string[], skipped: [] as string[] };

  constructor(recipe: Recipe) {
    this.text = recipe.source as string;
    this.columns = columnsOf(recipe);
    this.builder = new TableBuilder(this.columns);
    this.emptyCells = new EmptyCells(recipe);
  }

  get values(): number {
    return this.builder.values;
  }

  get rowCount(): number {
    return this.builder.rowCount;
  }

  add(result: RunResult): void {
    const { url, outcome, reason, records, warnings, file, redirectedFrom } = result;
    const { summary } = this;
    const page = this.results.push(result) - 1;
    if (outcome === 'done' && file === undefined) summary.pages++;
    if (isMissed(result)) {
      summary.missed++;
      const list = this.listed[outcome === 'failed' ? 'failed' : 'skipped'];
      const where = redirectedFrom === undefined ? url : `${redirectedFrom} (redirected to ${url})`;
      summary.needsNewCrawl ||= outcome === 'failed' && (redirectedFrom !== undefined || reason === BARRIERS.login);
      if (list.length < MOST_LISTED) list.push(`${where}: ${withStepPastBarrier(reason)}`);
    }
    for (const message of warnings) this.warn(`${url}: ${message}`);
    const why = this.emptyCells.on(warnings);
    for (const [index, record] of records.entries()) {
      this.builder.add(page, index, record, (name) => ({
        why: isMissed(result) ? `its page was not read: ${reason}` : why(name, index),
      }));
    }
  }

  warn(message: string): void {
    if (this.summary.warned++ < MOST_LISTED) this.summary.warnings.push(message);
  }

  update(known: RequestOf<'watch'>['run']): Omit<RunUpdate, 'status'> {
    const firstRow = known?.id === this.id ? known.rows : 0;
    const failures = [...this.listed.failed, ...this.listed.skipped];
    return { ...this.builder.table(firstRow), ...this.summary, failures, id: this.id, text: this.text, firstRow };
  }

  records(): Records {
    const batches = this.results.flatMap(({ url, records }) => (records.length > 0 ? { source: url, records } : []));
    return { batches, columns: this.columns };
  }
}
