import { UsageError } from '../../base/errors.ts';
import type { RecordBatch } from '../../export/index.ts';
import type { Step } from '../../net/fetcher.ts';
import { withClientOptions } from '../../net/options.ts';
import { prepare } from '../../recipe/load.ts';
import { Recipe } from '../../recipe/recipe.ts';
import { fileFieldsOf } from '../../run/file-fields.ts';
import type { KeyedRun, KeySummary } from '../../run/keys/keyed-run.ts';
import { checkChanges } from '../../run/keys/options.ts';
import { columnsOf } from '../../run/page-kinds.ts';
import { type Spider, SpiderRecipe } from '../../run/spider.ts';
import type { Baseline } from '../../run/statistics.ts';
import { judge, type Suspicion } from '../../run/verdict.ts';
import type { FileCounts } from '../files/files.ts';
import { CrawlJob, type JobPlan, type JobSummary } from '../job.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlOptions } from '../options.ts';
import type { PageResult } from '../request.ts';
import { lastRun, spoilRun } from '../run.ts';
import { Baselines } from './baselines.ts';
import { firstCutPage } from './cut-pages.ts';
import { RunEvidence } from './evidence.ts';
import { withStandInsLast } from './join.ts';
import { openKeys, withoutDuplicates } from './keys.ts';
import { type RecipePlan, recipePlan } from './plan.ts';

export interface CrawlSummary extends JobSummary, Partial<KeySummary> {
  /** Why the run looks incomplete, the weightiest reason first. With `force` its output is taken all the same. */
  suspicions: Suspicion[];
  /** The file that holds the run's archive. */
  warc: string | null;
  /** Only with `files`. */
  files?: FileCounts;
}

export async function preparedRecipe(given: Recipe<unknown> | string | object) {
  if (typeof given === 'function') return new SpiderRecipe(given as Spider);
  return given instanceof Recipe ? given : prepare(given);
}

/** A crawl by a recipe: the job, the joining of its records, and the verdict on them. */
export class RecipeCrawl {
  readonly job: CrawlJob<unknown>;
  private readonly plan: RecipePlan;
  private readonly options: CrawlOptions;
  private readonly evidence: RunEvidence;
  private readonly baselines: Baselines;
  private readonly keys: KeyedRun | undefined;
  /** Set once the run has been finished and accepted. */
  private newBaseline: Baseline | undefined;

  /** `steps` are for the fetcher. */
  static async open(recipe: Recipe<unknown>, given: CrawlOptions, steps?: Step[]): Promise<RecipeCrawl> {
    const options = withClientOptions(given);
    checkChanges(recipe, columnsOf(recipe), options);
    const openFiles = await filesOpener(recipe, options);
    const plan = await recipePlan(recipe, options);
    const beforeRun = ({ journal, rules }: { journal: Journal; rules: string }) =>
      adoptLastRun(journal, rules, recipe, options);
    const job = await CrawlJob.open<unknown>({ ...plan, steps, beforeRun, openFiles }, plan.options);
    try {
      return new RecipeCrawl(job, plan, options, recipe);
    } catch (error) {
      await job.close();
      throw error;
    }
  }

  private constructor(job: CrawlJob<unknown>, plan: RecipePlan, options: CrawlOptions, recipe: Recipe<unknown>) {
    this.job = job;
    this.plan = plan;
    this.options = options;
    this.baselines = new Baselines(job.journal, recipe, options);
    this.keys = openKeys(recipe, job.journal, options);
    const last = this.keys?.baseline ?? this.baselines.candidate;
    this.evidence = new RunEvidence(columnsOf(recipe), last);
    plan.visitor.cutPages.recall(last);
  }

  get emptyFields(): string[] {
    return this.evidence.statistics.emptyFields;
  }

  /** Each page's result once, to be called once. It crawls as they are taken, unless the job `hasRun`. */
  async *results(hasRun = false): AsyncGenerator<PageResult> {
    const { job, keys } = this;
    const { files, journal } = job;
    const pages = files?.whenReady(hasRun ? [] : job.stream()) ?? (hasRun ? job.results() : job.stream());
    for await (const joined of withStandInsLast(pages, journal)) {
      const whole = files?.withPaths(joined) ?? joined;
      const result = keys ? withoutDuplicates(whole, keys) : whole;
      this.evidence.add(result);
      yield result;
    }
  }

  /** In place of `results`: the run's output, which is its records or, with `changes`, what has changed in them. */
  async *batches(hasRun = false): AsyncGenerator<RecordBatch> {
    for await (const { url, records } of this.results(hasRun)) {
      if (records.length > 0 && !this.options.changes) yield { source: url, records };
    }
    const isCutShort = this.job.summary().limits.includes('maxPages');
    yield* this.keys?.changes({ isAccepted: this.isAccepted(), isCutShort }) ?? [];
  }

  /** Once all results have been taken. */
  suspicions(): Suspicion[] {
    const { statistics, hasValues, firstPage, firstFailure, doubts } = this.evidence;
    const { done: read, failed } = this.job.summary();
    const outcome = {
      read,
      failed,
      firstPage,
      firstFailure,
      firstCutPage: firstCutPage(doubts.values(), this.job.journal),
      hasValues,
      brokenChains: this.brokenChains(),
      limits: this.job.defaultLimits(),
    };
    return judge(outcome, this.options, statistics, this.baseline);
  }

  isAccepted(): boolean {
    return this.options.force === true || this.suspicions().length === 0;
  }

  /** To be called once the records are safe elsewhere. */
  finish(): CrawlSummary {
    const { job, evidence } = this;
    const { records, incomplete } = evidence.statistics;
    const warc = job.archive?.end(this.isAccepted()) ?? null;
    if (this.isAccepted()) {
      this.newBaseline = evidence.asBaseline(job.summary(), this.brokenChains(), this.baseline);
      this.baselines.save(this.newBaseline);
    } else if (firstCutPage(evidence.doubts.values(), job.journal)) spoilRun(job.journal);
    for (const message of this.keys?.warnings() ?? []) job.warn(message);
    const summary = job.finish(job.summary().done > 0 ? this.plan.visitor.closingWarnings(job.journal) : []);
    const files = job.files && { files: job.files.counts };
    return { ...summary, records, incomplete, ...this.keys?.summary, ...files, suspicions: this.suspicions(), warc };
  }

  /** The next run is compared with this one only from the very end on. A kill before that repeats changes, and loses none. */
  async close(): Promise<void> {
    try {
      await this.job.close();
      if (this.newBaseline) this.keys?.commit(this.newBaseline);
    } finally {
      this.keys?.close();
    }
  }

  private brokenChains() {
    return this.evidence.brokenChains(this.plan.visitor.chainSelectors(this.job.journal));
  }

  /** Once all results have been taken. */
  private get baseline(): Baseline | undefined {
    return this.keys?.baseline ?? this.baselines.comparedWith(this.evidence.statistics);
  }
}

/** The first format kept no baseline, so one is made of its last run if that was finished and sound. */
async function adoptLastRun(journal: Journal, rules: string, recipe: Recipe<unknown>, options: CrawlOptions) {
  const last = lastRun(journal);
  const { done: read, failed, queued } = journal.counts();
  if (last?.stage !== 'finished' || last.login !== undefined || last.rules !== rules || queued > 0) return;
  const evidence = new RunEvidence(columnsOf(recipe), undefined);
  for await (const result of withStandInsLast(journal.results(), journal)) evidence.add(result);
  const { statistics } = evidence;
  if (judge({ read, failed, hasValues: statistics.hasValues }, options, statistics).length > 0) return;
  new Baselines(journal, recipe, options).save(statistics.asBaseline());
}

/** Checks that the recipe and `files` go together. Gives nothing for a crawl that downloads no files. */
async function filesOpener(recipe: Recipe<unknown>, options: CrawlOptions): Promise<JobPlan<unknown>['openFiles']> {
  const { files } = options;
  const fields = fileFieldsOf(recipe);
  if (files === false || (files === undefined && fields.length === 0)) return undefined;
  if (fields.length === 0) throw new UsageError('`files` has nothing to save: the recipe has no field with "as: file"');
  if (!files) {
    throw new UsageError(
      `the field "${fields[0].join('.')}" has "as: file"; name the folder for its files with \`files\``,
    );
  }
  const { CrawlFiles } = await import('../files/files.ts');
  return (parts) => new CrawlFiles(fields, files, options, parts);
}
