import fs from 'node:fs';
import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import { readSources } from '../../input/index.ts';
import { EmptyFields } from '../../recipe/empty-fields.ts';
import type { Recipe } from '../../recipe/index.ts';
import { type Baseline, baselineOf, readAsSaved, type Snapshot } from '../../upkeep/baseline.ts';
import { snapshot } from '../../upkeep/snapshots.ts';
import { examples } from '../help.ts';
import { clientOptions } from '../network.ts';
import { addInputOptions, type InputFlags } from '../options.ts';
import { mapInputs } from '../pages.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { breakLines } from '../upkeep-report.ts';

const STDIN = 0;

export function define(command: Command): void {
  command
    .summary("save pages and their records as a recipe's baseline")
    .description(
      'Save pages and their records in RECIPE.snapshots, for test, watch and repair. A page on which the recipe is broken is not saved, and the exit status is 1.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument(
      '[input...]',
      "URLs, files, folders, globs, .gz or WARC files; - is stdin (default: the recipe's crawl.start, a page piped in, or those of the baseline)",
    )
    .option('--force', 'save a page even if the recipe seems broken on it')
    .addHelpText('after', examples('snapshot shop.yaml https://example.com/catalogue/', 'snapshot shop.yaml saved/'))
    .action(run);
  addInputOptions(addRecipeOptions(command));
}

async function startOf({ crawl }: Recipe, flags: InputFlags): Promise<string[]> {
  if (!crawl?.start.length) return [];
  const { hasCredentials } = await import('../../net/request-headers.ts');
  if (hasCredentials(clientOptions(flags, [])))
    throw new UsageError(
      '--auth and --header are not sent to a site that only the recipe names; name its URL after the recipe',
    );
  printMessage(`reading ${counted(crawl.start.length, 'page')} of the recipe's crawl.start`);
  return crawl.start.map((url) => new URL(url).href);
}

/** The snapshots that can be read again, by their input. None if a page may be coming on stdin. */
function renewable(baseline: Baseline): Map<string, Snapshot> {
  const snapshots = fs.fstatSync(STDIN).isCharacterDevice() ? baseline.list() : [];
  return new Map(snapshots.filter(({ kind }) => kind !== 'other').map((saved) => [baseline.inputOf(saved), saved]));
}

async function run(
  recipeFile: string,
  named: string[],
  flags: InputFlags & RecipeFlags & { force?: boolean },
): Promise<void> {
  const { recipe } = await openRecipe(recipeFile, flags);
  const baseline = baselineOf(recipeFile);
  const empty = new EmptyFields(recipe.columns);
  let [pages, count] = [0, 0];
  const start = named.length > 0 ? [] : await startOf(recipe, flags);
  const earlier = named.length + start.length > 0 ? undefined : renewable(baseline);
  const inputs = earlier ? [...earlier.keys()] : named;
  // A recipe may be a stranger's, so only what the user named may be private.
  const read: typeof readSources = (sources, options) => readSources(sources, { ...options, namedUrls: inputs });
  const results = mapInputs([...inputs, ...start], flags, read, async (page) => ({
    name: page.name,
    ...(await snapshot(recipe, baseline, readAsSaved(page, earlier?.get(page.name), flags), { ...flags, inputs })),
  }));
  for await (const { name, records, breaks } of results) {
    if (breaks.length > 0) {
      printMessage(
        [
          `error: ${name}: not saved, as the recipe is broken on it; --force saves it all the same`,
          ...breakLines(breaks),
        ].join('\n'),
      );
      raiseStatus(ExitStatus.problem);
      continue;
    }
    empty.add({ records });
    pages++;
    count += records.length;
  }
  warnOfEmptyFields(empty.names);
  if (pages > 0) printMessage(`saved ${counted(pages, 'page')} with ${counted(count, 'record')} in ${baseline.folder}`);
}
