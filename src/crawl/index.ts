import { checkKnownOptions } from '../base/option-groups.ts';
import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import type { Spider } from '../run/spider.ts';
import type { CrawlOptions } from './options.ts';
import { CRAWL_OPTIONS } from './options.ts';
import { type CrawlSummary, preparedRecipe, RecipeCrawl } from './recipe/crawl.ts';

export type { FollowOptions, FollowTarget, Spider, SpiderPage } from '../run/spider.ts';
export type { Suspicion } from '../run/verdict.ts';
export type { CrawlEvent, CrawlProgress } from './events.ts';
export { type CrawlReport, type ExportCrawlOptions, exportCrawl } from './recipe/export-crawl.ts';
export type { PageResult } from './request.ts';
export { CRAWL_DEFAULTS, type CrawlSettings } from './settings.ts';
export type { CrawlOptions, CrawlSummary };

/** Each record of a crawl once, crawling no faster than they are taken. A resumed run's earlier records come first. */
export async function* crawl<Row = Fields, Data = Fields>(
  recipe: Spider<Row, Data> | Recipe<Row> | string | object,
  options: CrawlOptions = {},
): AsyncGenerator<Row, CrawlSummary> {
  checkKnownOptions(options, CRAWL_OPTIONS);
  const run = await RecipeCrawl.open(await preparedRecipe(recipe), options);
  try {
    for await (const { records } of run.batches()) yield* records as Row[];
    const summary = run.finish();
    // A loop over the records does not see the summary. It does see that there are none, and hears of failed pages.
    for (const { kind, message } of summary.suspicions) {
      if (kind !== 'no-records' && kind !== 'too-many-failures') run.job.warn(message);
    }
    return summary;
  } finally {
    await run.close();
  }
}
