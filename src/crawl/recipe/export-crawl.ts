import { existsSync, statSync } from 'node:fs';
import { unlink } from 'node:fs/promises';
import { checkArgument } from '../../base/arguments.ts';
import { checkKnownOptions, codeOption, type OptionsOf } from '../../base/option-groups.ts';
import { checkedOptions } from '../../base/options.ts';
import { type ExportOptions, exportBatches } from '../../export/index.ts';
import { EXPORT_OPTIONS } from '../../export/options.ts';
import { partialName } from '../../export/partial-name.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { outputFor } from '../../run/keys/options.ts';
import { columnsOf } from '../../run/page-kinds.ts';
import type { Spider } from '../../run/spider.ts';
import type { Suspicion } from '../../run/verdict.ts';
import { CRAWL_OPTIONS, type CrawlOptions } from '../options.ts';
import type { PageResult } from '../request.ts';
import { type CrawlSummary, preparedRecipe, RecipeCrawl } from './crawl.ts';

const OWN_OPTIONS = {
  output: codeOption<Omit<ExportOptions, 'settle'>>(),
  /** Called at the end for each failed page or file of the run, those before an interruption too. */
  onFailure: codeOption<(page: PageResult) => void>('a function'),
};

export interface ExportCrawlOptions extends CrawlOptions, OptionsOf<typeof OWN_OPTIONS> {
  output: Omit<ExportOptions, 'settle'>;
}

export interface CrawlReport extends CrawlSummary {
  /** Why the records did not replace the old file, if they did not: the kind of the first suspicion. */
  partial: Suspicion['kind'] | null;
  file: string | null;
  /** The fields that had no value in any record. */
  emptyFields: string[];
}

/** Crawls into a file or a stream, as the command does. An old file is replaced only by a complete one. */
export async function exportCrawl(
  given: Spider<unknown> | Recipe<unknown> | string | object,
  options: ExportCrawlOptions,
): Promise<CrawlReport> {
  checkArgument('output', checkedOptions(options)?.output, 'a plain object');
  checkKnownOptions(options, { ...CRAWL_OPTIONS, ...OWN_OPTIONS });
  checkKnownOptions(options.output, EXPORT_OPTIONS);
  const recipe = await preparedRecipe(given);
  const output = outputFor(recipe, columnsOf(recipe), options, options.output);
  const toFile = output.file !== undefined;
  if (toFile) await checkOutput(output);

  const crawl = await RecipeCrawl.open(recipe, options);
  try {
    // A file is begun only when the crawl is over, so that a kill leaves no draft behind.
    if (toFile) await crawl.job.run();
    const settle = () => (crawl.isAccepted() ? 'replace' : 'partial');
    const { file = null } = await exportBatches(crawl.batches(toFile), { ...output, settle });
    // That of an earlier crawl would pass for the newer of the two.
    if (file !== null && crawl.isAccepted()) await unlink(partialName(file)).catch(() => {});
    if (options.onFailure) for (const page of crawl.job.results('failed')) options.onFailure(page);
    const summary = crawl.finish();
    if (!options.onEvent) for (const { message } of summary.suspicions) crawl.job.warn(message);
    return {
      ...summary,
      partial: crawl.isAccepted() ? null : summary.suspicions[0].kind,
      file,
      emptyFields: crawl.emptyFields,
    };
  } finally {
    await crawl.close();
  }
}

/** Finds a mistake in the file's name or format before the crawl, and not after. Opening a pipe would end its reader. */
export async function checkOutput(output: ExportOptions): Promise<void> {
  if (output.file !== undefined && existsSync(output.file)) {
    const stats = statSync(output.file);
    if (!stats.isFile() && !stats.isDirectory()) return;
  }
  await exportBatches([], { ...output, settle: () => 'discard', onWarning() {} });
}
