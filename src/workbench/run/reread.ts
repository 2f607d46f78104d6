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
  let lacking = 0;
  const reasons = await runPass(
    {
      recipe,
      plan: { ...plan, files: record.files() },
      options: { ...parts.network.clientOptions(plan), ...NO_WAITS, vars, signal },
      steps: [record.replaying(first.table.results)],
      onEvent: (event) => event.type === 'warning' && hasEnded && table.warn(event.message),
      onResult(result) {
        const isLacking = result.reason === NOT_FETCHED;
        if (isLacking) lacking++;
        if (hasEnded || !isLacking) table.add(result);
      },
    },
    parts.engine,
  );
  // As after a move to another site. An empty table must not stand in the way of the rows.
  if (table.values === 0 && first.table.values > 0)
    throw new UsageError("the changed recipe finds nothing on this crawl's pages; press Process");
  if (!hasEnded) return { table, status: first.status };
  const all =
    lacking > 0
      ? [`the changed recipe needs ${counted(lacking, 'more page')}; press Process`]
      : reasons.map((reason) => reason.replace(NOT_FETCHED, 'it was not read'));
  return { table, status: { stage: all.length > 0 ? 'incomplete' : 'done', reasons: all, queued: 0 } };
}
