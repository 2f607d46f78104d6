// A crawl's pages as its key sees them.
import path from 'node:path';
import { urlIdentity } from '../../base/url-identity.ts';
import { isLoginUrl } from '../../extractors/barrier.ts';
import { isKept } from '../../recipe/key.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { KeyedRun, mayStillExist } from '../../run/keys/keyed-run.ts';
import { columnsOf } from '../../run/page-kinds.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlOptions } from '../options.ts';
import type { PageResult } from '../request.ts';
import { lastRun } from '../run.ts';
import { reachOf } from './baselines.ts';

/** The job leaves out the recipe's rules and what a file of seeds lists, as a mended selector or a new URL must lose no change. */
export function openKeys(recipe: Recipe<unknown>, journal: Journal, options: CrawlOptions): KeyedRun | undefined {
  if (!recipe.key) return undefined;
  const { seeds, seedsFile = '-' } = options;
  const isListed = seeds === undefined && seedsFile !== '-' && !seedsFile.startsWith('/dev/');
  const start = isListed ? path.relative('.', seedsFile) : lastRun(journal)?.seeds;
  return new KeyedRun({ key: recipe.key, columns: columnsOf(recipe) }, ['crawl', start, ...reachOf(options)], options);
}

export function withoutDuplicates(result: PageResult, keys: KeyedRun): PageResult {
  const { url, redirectedFrom, from, outcome, incomplete } = result;
  if (outcome === 'redirected') return result;
  // A page is known by the URL that was asked for, which is the one that fails if its redirect does.
  const asked = urlIdentity(redirectedFrom ?? url);
  if (redirectedFrom !== undefined) keys.add({ url: urlIdentity(url), from: asked }, []);
  const page = { url: asked, from: from && urlIdentity(from), isUnread: isUnread(result) };
  const records = keys
    .add(page, result.records)
    .filter(isKept)
    .map(({ record }) => record);
  return { ...result, records, incomplete: incomplete && Math.min(incomplete, records.length) };
}

/** A link that redirects to a login on another site is only skipped. */
function isUnread({ outcome, status, location }: PageResult): boolean {
  return outcome === 'failed' ? mayStillExist(status) : location !== undefined && isLoginUrl(location);
}
