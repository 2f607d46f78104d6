import { existsSync, statSync } from 'node:fs';
import { unlink } from 'node:fs/promises';
import { checkArgument, checkOptions } from '../base/arguments.ts';
import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import { type ExportOptions, exportBatches, type RecordBatch } from '../export/index.ts';
import { partialName } from '../export/write-file.ts';
import { EmptyFields } from '../recipe/empty-fields.ts';
import { prepare } from '../recipe/load.ts';
import { Recipe } from '../recipe/recipe.ts';
import { CrawlJob, type CrawlSummary } from './job.ts';
import { type CrawlOptions, recipeJob } from './recipe-job.ts';
import { DEFAULT_MAX_FAILED } from './settings.ts';
import type { PageResult } from './store.ts';

export interface ExportCrawlOptions extends CrawlOptions {
  output: Omit<ExportOptions, 'settle'>;
  /** The share of the pages, from 0 to 1, that may fail before the output counts as partial. Default: 0.2. */
  maxFailed?: number;
  /** Called at the end for each failed page of the run, those before an interruption too. */
  onFailure?: (page: PageResult) => void;
}

export interface CrawlReport extends CrawlSummary {
  /** Why the records did not replace the old file, if they did not. */
  partial: 'too-many-failures' | 'no-records' | null;
  file: string | null;
  /** The fields that had no value in any record. */
  emptyFields: string[];
}

/** Crawls into a file or a stream, as the command does. An old file is replaced only by a complete one. */
export async function exportCrawl(
  given: Recipe<unknown> | string | object,
  options: ExportCrawlOptions,
): Promise<CrawlReport> {
  checkArgument('output', checkedOptions(options)?.output, 'a plain object');
  checkOptions(options, { 'a function': ['onFailure'] });
  const { maxFailed = DEFAULT_MAX_FAILED, onFailure } = options;
  if (!(maxFailed >= 0 && maxFailed <= 1))
    throw new UsageError(`maxFailed must be a share from 0 to 1, not ${maxFailed}`);
  const recipe = given instanceof Recipe ? given : await prepare(given);
  const [visitor, ...rest] = await recipeJob(recipe, options);
  const output = { columns: visitor.columns, defaultFormat: recipe.defaultFormat, ...options.output };
  const toFile = output.file !== undefined;
  if (toFile) await checkOutput(output);

  const job = await CrawlJob.open(visitor, ...rest);
  try {
    // A file is begun only when the crawl is over, so that a kill leaves no draft behind.
    if (toFile) await job.run();
    const before = await job.summary();
    const empty = new EmptyFields(visitor.columns);
    const settle = () => (shortfall(before, empty.hasAnyValue, maxFailed) ? 'partial' : 'replace');
    const batches = batchesOf(toFile ? job.results() : job.stream(), empty);
    const { file = null } = await exportBatches(batches, { ...output, settle });
    // That of an earlier crawl would pass for the newer of the two.
    if (file !== null && settle() === 'replace') await unlink(partialName(file)).catch(() => {});
    if (onFailure) for await (const page of job.results('failed')) onFailure(page);
    const summary = await job.finish();
    return { ...summary, partial: shortfall(summary, empty.hasAnyValue, maxFailed), file, emptyFields: empty.names };
  } finally {
    await job.close();
  }
}

function shortfall({ done, failed }: CrawlSummary, anyValue: boolean, maxFailed: number): CrawlReport['partial'] {
  if (failed / (done + failed) > maxFailed) return 'too-many-failures';
  return anyValue ? null : 'no-records';
}

/** Finds a mistake in the file's name or format before the crawl, and not after. Opening a pipe would end its reader. */
export async function checkOutput(output: ExportOptions): Promise<void> {
  if (output.file !== undefined && existsSync(output.file)) {
    const stats = statSync(output.file);
    if (!stats.isFile() && !stats.isDirectory()) return;
  }
  await exportBatches([], { ...output, settle: () => 'discard', onWarning() {} });
}

/** A recipe without `each` gives a record for any page, so a redesign shows only in records with no value. */
async function* batchesOf(pages: AsyncIterable<PageResult>, empty: EmptyFields): AsyncGenerator<RecordBatch> {
  for await (const { url, records } of pages) {
    empty.add({ records });
    if (records.length > 0) yield { source: url, records };
  }
}
