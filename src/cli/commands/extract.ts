import fs from 'node:fs';
import type { Command } from 'commander';
import type { OptionsOf } from '../../base/option-groups.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import type { CacheOptions } from '../../net/options.ts';
import { CACHE_OPTIONS } from '../../net/options.ts';
import { RENDER_OPTIONS } from '../../net/render/options.ts';
import { EmptyFields } from '../../recipe/empty-fields.ts';
import type { CompileOptions } from '../../recipe/index.ts';
import { EXPLAIN_OPTIONS } from '../../run/options.ts';
import { extractSources } from '../../threads/extract-all.ts';
import type { Extraction } from '../../threads/extract-page.ts';
import { THREAD_OPTIONS } from '../../threads/options.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import {
  addInputOptions,
  addInputType,
  addOutputOptions,
  INPUTS_HELP,
  type InputFlags,
  type OutputFlags,
} from '../options.ts';
import { printRecords, protectInputs } from '../output.ts';
import { mapInputs, tally } from '../pages.ts';
import { openRecipe, RECIPE_FLAGS } from '../recipe-options.ts';
import { printExplanations, reportWarning, warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';

const FLAGS = { ...EXPLAIN_OPTIONS, ...CACHE_OPTIONS, ...RECIPE_FLAGS, ...RENDER_OPTIONS, ...THREAD_OPTIONS };

export type ExtractFlags = OptionsOf<typeof FLAGS> & InputFlags & OutputFlags & Pick<CompileOptions, 'syntax'>;

export function define(command: Command): void {
  command
    .summary('turn pages into records with a recipe')
    .description(
      'Run a recipe on each page and write the records. Exits with 1 if there is none, or one lacks a required field.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[input...]', INPUTS_HELP)
    .addHelpText(
      'after',
      examples(
        'extract recipe.yaml page.html --url https://example.com/page',
        'extract recipe.yaml pages/ -o out.csv',
        "extract recipe.yaml 'saved/**/*.html.gz' -o out.parquet",
        'extract recipe.yaml page.html --explain',
      ),
    )
    .action(extract);
  addOutputOptions(
    addInputType(addInputOptions(addFlags(command, FLAGS))),
    'jsonl; semicolon for a cursor script, vertical for chunks',
  );
}

export async function extract(recipeFile: string, inputs: string[], flags: ExtractFlags): Promise<void> {
  const { recipe, exporters } = await openRecipe(recipeFile, flags, { syntax: flags.syntax });
  protectInputs([recipeFile, ...inputs], flags);
  const empty = new EmptyFields(recipe.columns);
  const batches = mapInputs(
    inputs,
    flags,
    (sources, options) => extractSources(recipe, sources, { ...options, state: stateFolder(recipeFile, flags) }),
    (extraction) => report(extraction, empty),
  );
  const { count } = await printRecords(
    batches,
    flags,
    {
      exporters,
      columns: recipe.columns,
      defaultFormat: recipe.defaultFormat,
    },
    () => empty.hasAnyValue,
  );
  warnOfEmptyFields(empty.names);
  if (count === 0 && tally.read > 0) {
    warn('the recipe found no records');
    raiseStatus(ExitStatus.problem);
  }
}

/** Where the current folder cannot be written, URLs are read without a cache. */
function stateFolder(recipeFile: string, { state, offline }: CacheOptions): string | undefined {
  try {
    if (state === undefined && !offline) fs.accessSync('.', fs.constants.W_OK);
    return state ?? defaultStateFolder(recipeFile);
  } catch {
    return undefined;
  }
}

function report(extraction: Extraction, empty: EmptyFields): Extraction {
  const { name, warnings, explanations } = extraction;
  for (const warning of warnings) reportWarning(warning, name);
  if (explanations) printExplanations(explanations, name);
  empty.add(extraction);
  return extraction;
}
