// Saving pages, and running a recipe against what was saved.
import { UsageError } from '../base/errors.ts';
import type { Document } from '../dom/document.ts';
import type { Page } from '../input/index.ts';
import { isEmpty } from '../recipe/empty-fields.ts';
import type { Recipe } from '../recipe/index.ts';
import type { Fields } from '../recipe/plan.ts';
import { type Baseline, type Origin, type PageOptions, parsePage, type Snapshot } from './baseline.ts';
import { ofSameKind } from './page-kinds.ts';
import type { ReadOptions } from './parts.ts';
import type { PageVersions } from './relocate/match/page-pair.ts';
import type { Break } from './watch/breaks.ts';
import { comparePages, recordsOn } from './watch/compare.ts';
import { diffRecords, type RecordChange } from './watch/diff.ts';

export interface SnapshotOptions extends PageOptions, ReadOptions {
  /** Save the page even if the recipe is broken on it. */
  force?: boolean;
  /** What the user named, which `watch` may then read even if it is private. Default: the page itself. */
  inputs?: readonly string[];
  /** Hears that this could not be remembered. Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export interface SnapshotResult {
  records: Fields[];
  /** Why the page was not saved; empty if it was. */
  breaks: Break[];
}

export const NOTHING_FOUND: Break = { field: 'each', kind: 'count', message: 'the recipe finds nothing on the page' };

/** Saves a page and its records, unless the recipe finds nothing on it or it would replace a page that worked better. */
export async function snapshot(
  recipe: Recipe,
  baseline: Baseline,
  page: Page & Pick<Origin, 'isVisited'>,
  options: SnapshotOptions = {},
): Promise<SnapshotResult> {
  const { inputs = [page.name] } = options;
  const origin = { ...(await baseline.originOf(page, inputs)), isVisited: page.isVisited };
  const result = await saveSnapshot(recipe, baseline, { page, origin }, options);
  if (origin.kind === 'url' || inputs.includes(page.name)) baseline.remember(origin, options.onWarning);
  return result;
}

/** As `snapshot`, for a page whose origin is known. Nothing is taken as named by the user. */
export async function saveSnapshot(
  recipe: Recipe,
  baseline: Baseline,
  { page, origin }: { page: Page; origin: Origin },
  options: SnapshotOptions,
): Promise<SnapshotResult> {
  const after = parsePage(page, options);
  const old = options.force ? undefined : baseline.find(origin);
  const isVisited = origin.isVisited ?? old?.isVisited;
  const records = recordsOn(recipe, after, options, isVisited);
  if (!options.force) {
    const breaks = old
      ? comparePages(recipe, { before: baseline.page(old, options), after, isVisited }, options).breaks
      : [];
    if (breaks.length > 0 || isEmpty(records)) return { records, breaks: breaks.length > 0 ? breaks : [NOTHING_FOUND] };
  }
  // A URL that was once an input stays one, and so is renewed.
  await baseline.save(
    { ...(old?.kind === 'url' ? old : origin), isVisited },
    { ...page, encoding: page.encoding ?? options.encoding },
    records,
  );
  return { records, breaks: [] };
}

export interface TestResult {
  snapshot: Snapshot;
  /** What the recipe gives on the saved page now. */
  records: Fields[];
  /** How that differs from the saved records; empty if the test passes. */
  changes: RecordChange[];
}

/** Runs a recipe on each saved page, with no network. */
export function testRecipe(recipe: Recipe, baseline: Baseline, options: PageOptions & ReadOptions = {}): TestResult[] {
  return baseline.required().map((saved) => {
    const records = recordsOn(recipe, baseline.page(saved, options), options, saved.isVisited);
    return { snapshot: saved, records, changes: diffRecords(saved.records, records, recipe.key) };
  });
}

/** Each page with its own snapshot, or else with the one that is most like it: what `repair` takes. A `recipe` keeps kinds of page apart. */
export async function withBaseline(
  baseline: Baseline,
  pages: readonly (Page & Pick<Origin, 'isVisited'>)[],
  options: PageOptions & { recipe?: Recipe } = {},
): Promise<PageVersions[]> {
  const snapshots = baseline.required();
  const parsed = new Map<string, Document>();
  const versions: PageVersions[] = [];
  for (const page of pages) {
    const after = parsePage(page, options);
    const own =
      baseline.find(await baseline.originOf(page)) ??
      snapshots.find(({ url }) => url !== undefined && url === page.url);
    const saved = own ?? baseline.nearest(after, ofSameKind(snapshots, page, options.recipe), options);
    if (saved === undefined) throw new UsageError(`${page.name}: the baseline has no page of its kind in crawl.pages`);
    if (!parsed.has(saved.source)) parsed.set(saved.source, baseline.page(saved, options));
    // A saved page's relative links must resolve as they did.
    const placed =
      page.url === undefined && saved.url !== undefined ? parsePage({ ...page, url: saved.url }, options) : after;
    versions.push({
      before: parsed.get(saved.source) as Document,
      after: placed,
      ...(saved.isVisited && { isVisited: true }),
    });
  }
  return versions;
}
