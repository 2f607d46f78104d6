// A changed recipe, run on the pages that a crawl has kept.
import { UsageError } from '../../base/errors.ts';
import { fileFieldsOf } from '../../run/file-fields.ts';
import { RecipeText } from '../engine/recipe-text.ts';
import { counted, type RunStatus } from '../protocol.ts';
import { variablesOf } from '../session/credentials.ts';
import { type RunParts, type RunPlan, runPass } from './crawl.ts';
import { NOT_FETCHED, type RunRecord } from './record.ts';
import { RunTable } from './table.ts';

const NO_WAITS = { delay: 0, robots: false, retries: 0, offline: false };

export interface Reading {
  table: RunTable;
  status: RunStatus;
}

/** `first` is the crawl itself. Nothing is requested. */
export async function reread(
  text: string,
  first: Reading,
  plan: RunPlan,
  record: RunRecord,
  parts: RunParts,
  signal: AbortSignal,
): Promise<Reading> {
  const table = new RunTable(await parts.compile(text));
  const written = RecipeText.tryReading(text);
  const recipe = await parts.compile(written?.crawl.login ? written.remove(['crawl', 'login']).text : text);
  if (fileFieldsOf(recipe).length > 0)
    throw new UsageError('the recipe has changed since the crawl, and downloads files; press Process');
  const vars = Object.fromEntries(variablesOf(recipe.crawl).map((name) => [name, '']));
  const hasEnded = first.status.stage === 'done' || first.status.stage === 'incomplete';
  const before = new Map(first.table.results.map((result) => [result.url, result]));
  const exclude = first.status.stage === 'done' ? skippedIn(first.table) : [];
  let lacking = 0;
  const reasons = await runPass(
    {
      recipe,
      plan: { ...plan, files: record.files() },
      options: { ...parts.network.clientOptions(plan), ...NO_WAITS, exclude, vars, signal },
      steps: [record.replaying],
      onEvent: (event) => event.type === 'warning' && hasEnded && table.warn(event.message),
      onResult(result) {
        const old = before.get(result.url);
        // A page that was never asked for, as robots.txt forbids it, stays as it was.
        if (result.reason !== NOT_FETCHED || old)
          table.add(
            result.reason === NOT_FETCHED
              ? { ...result, outcome: old?.outcome ?? 'failed', reason: old?.reason }
              : result,
          );
        else if (hasEnded) {
          lacking++;
          table.add(result);
        }
      },
    },
    parts.engine,
  );
  if (!hasEnded) return { table, status: first.status };
  const all =
    lacking > 0
      ? [`the changed recipe needs ${counted(lacking, 'more page')}; press Process`]
      : reasons.map((reason) => reason.replace(NOT_FETCHED, 'it was not read'));
  return { table, status: { stage: all.length > 0 ? 'incomplete' : 'done', reasons: all, queued: 0 } };
}

/** What the crawl passed over, as when robots.txt forbids it, as patterns. None may match a page that was read. */
function skippedIn({ results }: RunTable): string[] {
  const read = new Set(results.flatMap(({ url, outcome }) => (outcome === 'skipped' ? [] : url.split('?', 1))));
  return results.flatMap(({ url, outcome }) =>
    outcome === 'skipped' && !read.has(url) && !url.includes('*') ? url : [],
  );
}
