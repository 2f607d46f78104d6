import { UsageError } from '../../base/errors.ts';
import { asText } from '../../export/values.ts';
import type { Page } from '../../input/index.ts';
import { loadRecipe } from '../../recipe/load.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { repair as proposeRepair } from '../../upkeep/repair/index.ts';
import { snapshot as saveSnapshot, withBaseline } from '../../upkeep/snapshots.ts';
import { counted, type RepairReview } from '../protocol.ts';
import type { Workspace } from './workspace.ts';

const SHOWN_VALUES = 6;

/** As the commands would have read them. */
function inputsOf({ pages }: Workspace): Page[] {
  if (pages.length === 0) throw new UsageError('load a page first');
  return pages.map(({ name, url, contentType, bytes }) => ({
    name: url ?? name,
    url,
    contentType,
    bytes: Buffer.from(bytes),
  }));
}

/** All loaded pages have the same. */
const limitOf = ({ pages }: Workspace) => ({ maxPageBytes: pages[0].maxPageBytes });

export async function snapshot({ file, named }: { file: string; named: string[] }, workspace: Workspace) {
  const recipe = await loadRecipe(file, { plugins: workspace.plugins });
  const baseline = baselineOf(file);
  const pages = inputsOf(workspace);
  const refusals: string[] = [];
  for (const page of pages) {
    const { breaks } = await saveSnapshot(recipe, baseline, page, { inputs: named, ...limitOf(workspace) });
    if (breaks.length > 0) refusals.push(`${page.name} was not kept: ${breaks[0].message}`);
  }
  const kept = `kept ${counted(pages.length - refusals.length, 'page')} in ${baseline.folder}`;
  if (refusals.length > 0) throw new UsageError(`${kept}; ${refusals.join('; ')}`);
  return { message: `Snapshot taken: ${kept}` };
}

export async function repair(
  { file, text }: { file: string; text: string },
  workspace: Workspace,
): Promise<RepairReview> {
  const baseline = baselineOf(file);
  if (baseline.list().length === 0) {
    throw new UsageError('a repair needs a snapshot from when the recipe worked, and this recipe has none yet');
  }
  const found = proposeRepair(
    await workspace.recipe(text),
    await withBaseline(baseline, inputsOf(workspace), limitOf(workspace)),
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
