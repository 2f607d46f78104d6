import { UsageError } from '../base/errors.ts';
import { wantsRendering } from '../net/render/options.ts';
import { hasCredentials } from '../net/request-headers.ts';
import { prepare } from '../recipe/load.ts';
import { Recipe } from '../recipe/recipe.ts';
import type { ThreadOptions } from '../threads/workforce.ts';
import { emitProblems } from './events.ts';
import { checkJobOptions, type JobOptions } from './job.ts';
import type { QueueOptions } from './queue/index.ts';
import { ALL_LINKS, type RecipeVisitorOptions } from './recipe-visitor.ts';
import { ThreadedVisitor } from './threaded-visitor.ts';
import { crawlUrl, originOf } from './urls.ts';

/** `follow`, `include`, `exclude` and `sites` add to the recipe's. Seeds given here replace its `start`. */
export interface CrawlOptions extends JobOptions, QueueOptions, ThreadOptions, Partial<RecipeVisitorOptions> {}

/** The arguments for `CrawlJob.open` and `crawlPages` that crawl as a recipe says. */
export async function recipeJob(
  given: Recipe<unknown> | string | object,
  options: CrawlOptions,
): Promise<[ThreadedVisitor, JobOptions, unknown]> {
  checkJobOptions(options, { 'a string': ['queue'], 'a string or an array of them': ['follow'] });
  const recipe = given instanceof Recipe ? given : await prepare(given);
  const merged = (key: 'follow' | 'include' | 'exclude' | 'sites') =>
    [recipe.crawl?.[key] ?? [], options[key] ?? []].flat();
  const scope = { include: merged('include'), exclude: merged('exclude'), sites: merged('sites') };
  const follow = merged('follow');
  if (follow.length === 0 && scope.include.length > 0) follow.push(ALL_LINKS);
  const seeds = seedOptions(recipe, options);
  const isBodyShared = options.warc !== undefined || options.wrapFetch !== undefined;
  const visitor = new ThreadedVisitor(recipe, { ...options, follow, isBodyShared });
  const identity = [recipe.source, follow, options.encoding, options.decodeEntities, wantsRendering(options)];
  const job = { ...options, ...scope, ...seeds, onEvent: options.onEvent ?? emitProblems };
  const { queue } = options;
  if (queue === undefined) return [visitor, job, identity];
  const { coordinated } = await import('./queue/coordinator.ts');
  return [visitor, { ...job, ...coordinated(recipe, { ...job, follow, queue }, identity) }, identity];
}

/** A recipe may be a stranger's, so its `start` has no more standing than a link. */
function seedOptions(recipe: Recipe<unknown>, options: CrawlOptions): JobOptions {
  if (options.seeds !== undefined || options.seedsFile !== undefined) return {};
  const seeds = recipe.crawl?.start ?? [];
  const first = seeds.length > 0 ? crawlUrl(seeds[0]) : null;
  // To go on without them would give the pages of a visitor who is not logged in.
  if (first && hasCredentials(options) && !options.credentialUrls?.length && !options.namedUrls?.length) {
    throw new UsageError(
      `--auth and --header are not sent to a site that only the recipe names; if they are meant for it, add --credentials-for ${originOf(first)} (credentialUrls)`,
    );
  }
  return { seeds, seedsAreFound: true };
}
