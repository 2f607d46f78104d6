import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { TagsiftError, UsageError } from '../../base/errors.ts';
import { makeTemporaryFolder } from '../../base/temporary.ts';
import type { CrawlEvent } from '../../crawl/events.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import { withoutCredentials } from '../../net/target.ts';
import type { Recipe } from '../../recipe/index.ts';
import { fileFieldsOf } from '../../run/file-fields.ts';
import { recipeLogin } from '../../run/login/index.ts';
import type { Records } from '../engine/tasks.ts';
import { isExample } from '../example.ts';
import type { EarlierRun, RequestOf, RunStatus, RunUpdate } from '../protocol.ts';
import { type RunParts, type RunPlan, runPass } from './crawl.ts';
import { RunRecord } from './record.ts';
import { type Reading, reread } from './reread.ts';
import { findWrongPrices, type PriceFinding } from './sale-prices.ts';
import { RunTable } from './table.ts';
import { Waiting } from './waiting.ts';

/** Beside the recipes' own state folders, since a crawl stays where it is when its recipe gets another name. */
const RUNS = defaultStateFolder('.workbench-crawls');

export interface StoredRun {
  id: string;
  time: number;
  /** Without passwords, and without the files, which are in its record. */
  plan: RunPlan;
  status: RunStatus;
  /** The journal has been finished once, so a crawl on it fetches only what is left or has failed. */
  isRetry?: boolean;
  /** Those that are about no one page. */
  warnings: string[];
}

interface Listeners {
  onProgress(): void;
  onStage(): void;
}

/** One press of Process. It has a journal of its own, so a command's unfinished crawl of the recipe stays as it is. */
export class Run {
  readonly stored: StoredRun;
  private readonly plan: RunPlan;
  private readonly folder: string;
  private readonly record: RunRecord;
  private readonly parts: RunParts;
  private readonly listeners: Listeners;
  private readonly restored: Promise<void>;
  private table: RunTable | undefined;
  private crawling: { stopper: AbortController; ended: Promise<void>; waiting: Waiting } | undefined;
  /** By a recipe that has changed since. It is shown in the place of the crawl's own table. */
  private rereading: { text: string; stopper: AbortController; ended: Promise<unknown> } | undefined;
  private latest: Reading | undefined;
  private priceCheck: { table: RunTable; findings: Promise<PriceFinding[]> } | undefined;

  static planned(plan: RunPlan): StoredRun {
    const [seeds, named] = [plan.seeds, plan.named].map((urls) => urls.map(withoutCredentials));
    const status: RunStatus = { stage: 'stopped', reasons: [], queued: 0 };
    return { id: randomUUID(), time: Date.now(), plan: { ...plan, seeds, named, files: [] }, status, warnings: [] };
  }

  /** `plan` is given for a new run. Without the recipe's `folder`, it lasts only as long as the process. */
  constructor(
    stored: StoredRun,
    plan: RunPlan | undefined,
    folder: string | undefined,
    parts: RunParts,
    listeners: Listeners,
  ) {
    this.stored = stored;
    this.plan = plan ?? stored.plan;
    this.parts = parts;
    this.listeners = listeners;
    this.folder = folder === undefined ? makeTemporaryFolder(os.tmpdir()).path : path.join(folder, RUNS, stored.id);
    this.record = new RunRecord(this.folder);
    for (const [place, page] of plan?.files.entries() ?? []) this.record.addFile(place, page);
    if (stored.status.stage === 'running') stored.status.stage = 'interrupted';
    // A recipe that no longer compiles, for want of a plug-in, shows no table.
    this.restored = plan ? Promise.resolve() : this.restore().catch(() => {});
  }

  /** Of the table in view. It is not known until the crawl's recipe has been compiled. */
  get size(): Pick<RunTable, 'rowCount' | 'values'> | undefined {
    return this.latest?.table ?? this.table;
  }

  get isOfExample(): boolean {
    const results = this.table?.results ?? [];
    return results.length > 0 && results.every(({ url }) => isExample(url));
  }

  summary(): EarlierRun | undefined {
    const { id, time } = this.stored;
    return this.size?.values ? { id, time, rows: this.shown().rowCount } : undefined;
  }

  update(known: RequestOf<'watch'>['run']): RunUpdate | undefined {
    const { table, status } = this.latest ?? { table: this.table, status: this.stored.status };
    return table && { ...table.update(known), status: { ...status, waiting: this.crawling?.waiting.describe() } };
  }

  /** Crawls what is left or has failed, with the recipe that it began with. It returns as soon as that is under way. */
  async resume(): Promise<null> {
    const { stage } = this.stored.status;
    if (stage === 'done') throw new UsageError('the crawl has ended; press Process for a new one');
    this.stored.isRetry ||= stage === 'incomplete';
    if (this.crawling) return null;
    const [stopper, waiting] = [new AbortController(), new Waiting()];
    const compiling = this.restored.then(() => this.forgetRereading()).then(() => this.parts.compile(this.plan.text));
    const ended = compiling
      .then((recipe) => this.crawl(recipe, stopper.signal, waiting))
      .then(
        (reasons): RunStatus => ({ stage: reasons.length > 0 ? 'incomplete' : 'done', reasons, queued: 0 }),
        (error): RunStatus => {
          if (stopper.signal.aborted) return { ...this.stored.status, stage: stopper.signal.reason.stage };
          const message = error instanceof TagsiftError ? error.message : `internal error: ${String(error)}`;
          return { stage: 'failed', reasons: [message], queued: 0 };
        },
      )
      .then((status) => {
        this.crawling = undefined;
        this.setStatus(status);
      });
    this.crawling = { stopper, ended, waiting };
    this.setStatus({ ...this.stored.status, stage: 'running', reasons: [] });
    await compiling;
    return null;
  }

  async stop(stage: 'stopped' | 'interrupted' = 'stopped'): Promise<null> {
    this.crawling?.stopper.abort(Object.assign(new Error(stage), { stage }));
    await this.crawling?.ended;
    return null;
  }

  /** Makes the table that of this recipe. A crawl that is running keeps its own. */
  async reread(text: string): Promise<null> {
    await this.restored;
    if (this.crawling || !this.table) return null;
    if (this.rereading?.text !== text) {
      const earlier = this.stopRereading();
      const stopper = new AbortController();
      const first = { table: this.table, status: this.stored.status };
      const ended = earlier
        .then(() =>
          text === this.plan.text ? undefined : reread(text, first, this.plan, this.record, this.parts, stopper.signal),
        )
        .then((reading) => {
          stopper.signal.throwIfAborted();
          this.latest = reading;
          this.listeners.onProgress();
        });
      this.rereading = { text, stopper, ended };
    }
    await this.rereading.ended;
    return null;
  }

  async records(text: string): Promise<Records> {
    // A recipe with a mistake must not stand between the user and the rows.
    await this.reread(text).catch((error) => (error instanceof TagsiftError ? null : Promise.reject(error)));
    const table = this.shown();
    const warning = table.text === text ? undefined : 'they are by the recipe as it was before your last changes.';
    return { ...table.records(), warning };
  }

  async shownRecords(): Promise<Records> {
    await this.restored;
    return this.shown().records();
  }

  /** Of the table in view. It reads each page again, so it is done once, and not during the crawl. */
  async wrongPrices(): Promise<PriceFinding[]> {
    await this.restored;
    if (this.crawling) return [];
    const table = this.shown();
    if (this.priceCheck?.table !== table) {
      const isWanted = () => this.priceCheck?.table === table;
      const findings = Promise.resolve().then(() => findWrongPrices(table, this.record, this.parts, isWanted));
      this.priceCheck = { table, findings };
    }
    return this.priceCheck.findings;
  }

  /** A row's record, and the pages that its values may be from: its own, and the listing that led there. */
  sourcesOf(page: number, index: number) {
    const { text, results } = this.shown();
    const record = results.at(page)?.records.at(index);
    if (!record) throw new UsageError('the crawl no longer has this row');
    const { url, from } = results[page];
    return { text, record, pages: [...new Set([url, from ?? url])].flatMap((source) => this.record.pagesAt(source)) };
  }

  async close(): Promise<void> {
    this.priceCheck = undefined;
    await Promise.all([this.restored, this.stop('interrupted'), this.stopRereading()]);
    this.record.close();
  }

  async remove(): Promise<void> {
    await this.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  private shown(): RunTable {
    const table = this.latest?.table ?? this.table;
    if (table) return table;
    throw new UsageError('the crawl has no rows; press Process');
  }

  private async restore(): Promise<void> {
    const table = new RunTable(await this.parts.compile(this.plan.text));
    for (const result of this.record.results()) table.add(result);
    for (const message of this.stored.warnings) table.warn(message);
    this.table = table;
    this.listeners.onProgress();
  }

  private async crawl(recipe: Recipe, signal: AbortSignal, waiting: Waiting): Promise<string[]> {
    const { plan, record, stored, listeners } = this;
    const { network, engine, credentials } = this.parts;
    const table = new RunTable(recipe);
    this.table ??= table;
    // The journal gives the earlier results again. Until it does, a crawl that cannot start still has its rows.
    const takeOver = () => {
      if (this.table === table) return;
      record.clearResults();
      stored.warnings = [];
      this.table = table;
    };
    const { vars, origins } = credentials;
    const login = await recipeLogin(recipe, { vars }, recipe.crawl?.start);
    const access = { named: plan.named, login, loginOrigins: origins };
    const options = {
      ...network.clientOptions(access),
      // The job has no cache of its own to be offline with; the steps see to that.
      ...(network.options.offline && { offline: false, delay: 0, robots: false }),
      ...{ state: this.folder, retryFailed: stored.isRetry, maxIdle: Number.MAX_SAFE_INTEGER, vars, signal },
      files: fileFieldsOf(recipe).length > 0 && !network.options.offline && plan.filesFolder,
    };
    const onEvent = (event: CrawlEvent) => {
      takeOver();
      waiting.note(event);
      if (event.type === 'warning') {
        table.warn(event.message);
        stored.warnings.push(event.message);
      }
      if (event.type !== 'progress') return;
      stored.status.queued = event.progress.queued;
      listeners.onProgress();
    };
    return runPass(
      {
        recipe,
        plan: { ...plan, files: record.files() },
        options,
        steps: [waiting.step, record.recording, ...network.steps(access)],
        onEvent,
        onResult(result) {
          takeOver();
          record.addResult(result);
          table.add(result);
        },
      },
      engine,
    );
  }

  private async stopRereading(): Promise<void> {
    const { rereading } = this;
    this.rereading = undefined;
    rereading?.stopper.abort(new UsageError('the recipe was changed meanwhile'));
    await rereading?.ended.catch(() => {});
  }

  private async forgetRereading(): Promise<void> {
    await this.stopRereading();
    this.latest = undefined;
    this.priceCheck = undefined;
  }

  private setStatus(status: RunStatus): void {
    this.stored.status = status;
    this.listeners.onStage();
  }
}
