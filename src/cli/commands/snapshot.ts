import fs from 'node:fs';
import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { InputError, UsageError } from '../../base/errors.ts';
import { readSources } from '../../input/index.ts';
import { EmptyFields } from '../../recipe/empty-fields.ts';
import type { Recipe } from '../../recipe/index.ts';
import { withLogin } from '../../run/login/index.ts';
import { type Baseline, baselineOf, readAsSaved, type Snapshot } from '../../upkeep/baseline.ts';
import { mayRequest, namesOf, readAgain } from '../../upkeep/current-pages.ts';
import { type SnapshotResult, saveSnapshot, snapshot } from '../../upkeep/snapshots.ts';
import { examples } from '../help.ts';
import { mapInputs } from '../pages.ts';
import { openRecipe } from '../recipe-options.ts';
import { warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus, reportError } from '../report.ts';
import { addUpkeepOptions, readOptions, type UpkeepFlags } from '../upkeep-options.ts';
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
  addUpkeepOptions(command);
}

type Flags = UpkeepFlags & { force?: boolean };
type Outcome = SnapshotResult & { name: string };

async function startOf({ crawl }: Recipe, flags: Flags): Promise<string[]> {
  if (!crawl?.start.length) return [];
  const written = crawl.start.filter((start) => typeof start === 'string');
  if (written.length < crawl.start.length)
    throw new UsageError(
      "the recipe's crawl.start has a request that only a crawl sends; name URLs or files after the recipe",
    );
  const urls = written.map((url) => new URL(url).href);
  for (const url of urls) {
    if (await mayRequest(url, readOptions(flags, []))) continue;
    throw new UsageError(
      'credentials are not sent to a site that only the recipe names; name its URL after the recipe, or with --credentials-for',
    );
  }
  printMessage(`reading ${counted(urls.length, 'page')} of the recipe's crawl.start`);
  return urls;
}

/** A recipe may be a stranger's, so its `start` counts as named no more than a link does. */
function saveInputs(recipe: Recipe, baseline: Baseline, inputs: string[], start: string[], flags: Flags) {
  const options = readOptions(flags, inputs);
  let named = new Set<string>();
  const read: typeof readSources = (sources) => {
    if (start.length === 0) named = namesOf(sources);
    return readSources(sources, options);
  };
  return mapInputs([...inputs, ...start], flags, read, async (page): Promise<Outcome> => {
    const { name } = page;
    return { name, ...(await snapshot(recipe, baseline, page, { ...options, inputs: named.has(name) ? [name] : [] })) };
  });
}

/** The snapshots that can be read again. None if a page may be coming on stdin. */
function renewable(baseline: Baseline): Snapshot[] {
  return fs.fstatSync(STDIN).isCharacterDevice() ? baseline.list().filter(({ kind }) => kind !== 'other') : [];
}

async function* renew(
  recipe: Recipe,
  baseline: Baseline,
  snapshots: Snapshot[],
  flags: Flags,
): AsyncGenerator<Outcome> {
  for await (const { page: current, origin } of readAgain(baseline, snapshots, readOptions(flags, []))) {
    try {
      if ('error' in current) throw current.error;
      const page = readAsSaved(current, baseline.find(origin), flags);
      yield { name: page.name, ...(await saveSnapshot(recipe, baseline, { page, origin }, flags)) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportError(error, current.name);
    }
  }
}

async function run(recipeFile: string, inputs: string[], given: Flags): Promise<void> {
  const { recipe } = await openRecipe(recipeFile, given);
  const flags = withLogin(recipe, { ...given, recipeFile });
  const baseline = baselineOf(recipeFile);
  const empty = new EmptyFields(recipe.columns);
  let [pages, count] = [0, 0];
  const start = inputs.length > 0 ? [] : await startOf(recipe, flags);
  const earlier = inputs.length + start.length > 0 ? [] : renewable(baseline);
  const results =
    earlier.length > 0 ? renew(recipe, baseline, earlier, flags) : saveInputs(recipe, baseline, inputs, start, flags);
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
