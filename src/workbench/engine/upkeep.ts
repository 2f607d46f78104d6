import { UsageError } from '../../base/errors.ts';
import { asText } from '../../export/values.ts';
import type { Page } from '../../input/index.ts';
import type { Recipe } from '../../recipe/index.ts';
import { loadRecipe } from '../../recipe/load.ts';
import { NO_KIND } from '../../run/page-kinds.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { repair as proposeRepair } from '../../upkeep/repair/index.ts';
import { snapshot as saveSnapshot, withBaseline } from '../../upkeep/snapshots.ts';
import { counted, type RepairReview } from '../protocol.ts';
import { kindOfPage } from './rows.ts';
import type { SharedPage, WorkerCalls } from './tasks.ts';
import type { Workspace } from './workspace.ts';

const SHOWN_VALUES = 6;

/** As the commands would have read them. A page from a crawl is of another day. */
function inputsOf({ pages }: Workspace, recipe: Recipe): (Page & Pick<SharedPage, 'isVisited'>)[] {
  const own = pages.filter((page) => page.role !== 'crawled' && kindOfPage(recipe, page) !== NO_KIND);
  if (own.length === 0) throw new UsageError('load a page first');
  return own.map(({ name, url, contentType, encoding, bytes, role }) => ({
    name: url ?? name,
    url,
    contentType,
    encoding,
    bytes: Buffer.from(bytes),
    isVisited: role === 'detail' || undefined,
  }));
}

/** All loaded pages have the same. */
const limitOf = ({ pages }: Workspace) => ({ maxPageBytes: pages[0].maxPageBytes });

export async function snapshot({ file, named, force }: Parameters<WorkerCalls['snapshot']>[0], workspace: Workspace) {
  const recipe = await loadRecipe(file, { plugins: workspace.plugins });
  const baseline = baselineOf(file);
  const pages = inputsOf(workspace, recipe);
  const refusals: string[] = [];
  for (const page of pages) {
    const { breaks } = await saveSnapshot(recipe, baseline, page, { inputs: named, force, ...limitOf(workspace) });
    const causes = breaks.map(({ field, message }) => (field === 'each' ? message : `“${field}”: ${message}`));
    if (breaks.length > 0) refusals.push(`${page.name} was not kept: ${causes.join('; ')}`);
  }
  const kept = `kept ${counted(pages.length - refusals.length, 'page')} in ${baseline.folder}`;
  if (refusals.length === 0) return { message: `Snapshot taken: ${kept}`, isRefused: false };
  const others = refusals.length < pages.length ? ` It ${kept}.` : '';
  return { message: `${refusals.join('. ')}.${others}`, isRefused: true };
}

export async function repair(
  { file, text }: { file: string; text: string },
  workspace: Workspace,
): Promise<RepairReview> {
  const baseline = baselineOf(file);
  if (baseline.list().length === 0) {
    throw new UsageError('a repair needs a snapshot from when the recipe worked, and this recipe has none yet');
  }
  const recipe = await workspace.recipe(text);
  const found = proposeRepair(
    recipe,
    await withBaseline(baseline, inputsOf(workspace, recipe), { ...limitOf(workspace), recipe }),
  );
  const review: RepairReview = { text: found.text, proposals: [], unsure: [] };
  const shown = (values: unknown[]) => values.slice(0, SHOWN_VALUES).map(asText);
  for (const { field, problem, selector, regex, doubt, score, lead, before, after } of found.fields) {
    if (selector === null) review.unsure.push({ field, reason: doubt ?? problem });
    else
      review.proposals.push({
        field,
        problem,
        selector,
        regex,
        score: score ?? 0,
        lead: lead ?? 0,
        before: shown(before),
        after: shown(after),
      });
  }
  return review;
}
