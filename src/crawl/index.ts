import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { CrawlJob, type CrawlSummary } from './job.ts';
import { type CrawlOptions, recipeJob } from './recipe-job.ts';

export type { CrawlEvent, CrawlProgress } from './events.ts';
export { type CrawlReport, type ExportCrawlOptions, exportCrawl } from './export-crawl.ts';
export { CRAWL_DEFAULTS, type CrawlSettings } from './settings.ts';
export type { PageResult } from './store.ts';
export type { CrawlOptions, CrawlSummary };

/** Each record of a crawl once, crawling no faster than they are taken. A resumed run's earlier records come first. */
export async function* crawl<Row = Fields>(
  recipe: Recipe<Row> | string | object,
  options: CrawlOptions = {},
): AsyncGenerator<Row, CrawlSummary> {
  const job = await CrawlJob.open(...(await recipeJob(recipe, options)));
  try {
    for await (const { records } of job.stream()) yield* records as Row[];
    return await job.finish();
  } finally {
    await job.close();
  }
}
