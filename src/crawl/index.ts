// What the library exports. The crawler, SQLite and undici load with the first call.
import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import type { CrawlReport, ExportCrawlOptions } from './export-crawl.ts';
import type { CrawlSummary } from './job.ts';
import type { CrawlOptions } from './recipe-job.ts';

export type { CrawlEvent, CrawlProgress } from './events.ts';
export { runWorker, type WorkerOptions } from './queue/index.ts';
export { CRAWL_DEFAULTS, type CrawlSettings } from './settings.ts';
export type { PageResult } from './store.ts';
export type { CrawlOptions, CrawlReport, CrawlSummary, ExportCrawlOptions };

/** Each record of a crawl once, crawling no faster than they are taken. A resumed run's earlier records come first. */
export async function* crawl<Row = Fields>(
  recipe: Recipe<Row> | string | object,
  options: CrawlOptions = {},
): AsyncGenerator<Row, CrawlSummary> {
  const [{ CrawlJob }, { recipeJob }] = await Promise.all([import('./job.ts'), import('./recipe-job.ts')]);
  const job = await CrawlJob.open(...(await recipeJob(recipe, options)));
  try {
    for await (const { records } of job.stream()) yield* records as Row[];
    return await job.finish();
  } finally {
    await job.close();
  }
}

/** Crawls into a file or a stream, as the command does. An old file is replaced only by a complete one. */
export async function exportCrawl(
  recipe: Recipe<unknown> | string | object,
  options: ExportCrawlOptions,
): Promise<CrawlReport> {
  return (await import('./export-crawl.ts')).exportCrawl(recipe, options);
}
