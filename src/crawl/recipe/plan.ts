import { UsageError } from '../../base/errors.ts';
import { loadsMore, wantsRendering } from '../../net/render/options.ts';
import { hasCredentials } from '../../net/request-headers.ts';
import { crawlUrl, originOf } from '../../net/urls.ts';
import { urlOfStart } from '../../recipe/native/start.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { labelOf } from '../../run/follow.ts';
import { ALL_LINKS } from '../../run/links.ts';
import { recipeLogin } from '../../run/login/index.ts';
import { SpiderRecipe } from '../../run/spider.ts';
import { emitProblems } from '../events.ts';
import type { JobPlan } from '../job.ts';
import type { CrawlOptions, JobOptions } from '../options.ts';
import { RecipeReader } from './reader.ts';
import { SpiderVisitor } from './spider-visitor.ts';
import { type JudgedVisitor, RecipeVisitor } from './visitor.ts';

export interface RecipePlan extends JobPlan<unknown> {
  visitor: JudgedVisitor<unknown>;
  options: JobOptions;
}

/** A job that crawls as a recipe says. */
export async function recipePlan(recipe: Recipe<unknown>, userOptions: CrawlOptions): Promise<RecipePlan> {
  const start = (userOptions.seeds ?? userOptions.seedsFile) === undefined ? recipe.crawl?.start : undefined;
  const given = { ...userOptions, recipeLogin: await recipeLogin(recipe, userOptions, start) };
  const own = (key: 'follow' | 'include' | 'exclude' | 'sites') => [given[key] ?? []].flat();
  const merged = (key: 'include' | 'exclude' | 'sites') => [...(recipe.crawl?.[key] ?? []), ...own(key)];
  const scope = { include: merged('include'), exclude: merged('exclude'), sites: merged('sites') };
  const follow = [...(recipe.crawl?.follow.map(labelOf) ?? []), ...own('follow')];
  if (follow.length === 0 && scope.include.length > 0) follow.push(ALL_LINKS);
  const isRendered = wantsRendering(given);
  const options = {
    ...given,
    ...scope,
    ...seedOptions(recipe, given),
    follow,
    isRendered,
    onEvent: given.onEvent ?? emitProblems,
  };
  const identity: unknown[] = [recipe.source, follow, given.encoding, given.decodeEntities, isRendered];
  if (loadsMore(given)) identity.push([given.click, given.scroll, given.maxRounds]);
  if (given.type) identity.push(given.type);
  const userScope = {
    ...given,
    sites: own('sites'),
    include: own('include'),
    hasSeeds: !options.seedsAreFound,
    hasCredentials: hasCredentials(given),
  };
  const common = { options, identity, userScope };
  if (recipe instanceof SpiderRecipe) {
    if (given.queue !== undefined) throw new UsageError('`queue` needs a recipe, as code is never sent to workers');
    if (own('follow').length > 0) throw new UsageError('`follow` needs a recipe; in a function, call page.follow');
    const visitor = new SpiderVisitor(recipe.spider, options);
    return { ...common, reader: visitor, visitor };
  }
  const plan = { ...common, reader: new RecipeReader(recipe, options), visitor: new RecipeVisitor(recipe, options) };
  const { queue } = given;
  // The cache is the coordinator's, so offline there is nothing for workers to do.
  if (queue === undefined || given.offline) return plan;
  const { coordinate } = await import('../queue/coordinator.ts');
  return { ...plan, openDownloader: coordinate(recipe, { ...options, queue }, identity) };
}

/** A recipe may be a stranger's, so its `start` has no more rights than a link. */
function seedOptions(recipe: Recipe<unknown>, options: CrawlOptions): JobOptions {
  if (options.seeds !== undefined || options.seedsFile !== undefined) return {};
  const seeds = recipe.crawl?.start ?? [];
  const first = seeds.length > 0 ? crawlUrl(urlOfStart(seeds[0])) : null;
  // To go on without them would give the pages of a visitor who is not logged in.
  if (first && hasCredentials(options) && !options.credentialUrls?.length && !options.namedUrls?.length) {
    throw new UsageError(
      `credentials are not sent to a site that only the recipe names; if they are meant for it, add \`credentialUrls: ['${originOf(first)}']\``,
    );
  }
  return { seeds, seedsAreFound: true };
}
