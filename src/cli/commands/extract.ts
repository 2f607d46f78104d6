import type { Command } from 'commander';
import type { Page } from '../../input/index.ts';
import type { CompileOptions, ExtractOptions, Recipe } from '../../recipe/index.ts';
import { examples } from '../help.ts';
import { addInputOptions, addOutputOptions, INPUTS_HELP, type InputFlags, type OutputFlags } from '../options.ts';
import { printRecords, protectInputs } from '../output.ts';
import { mapPages, parseOptions, tally } from '../pages.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { printExplanations, reportWarning } from '../recipe-report.ts';
import { ExitStatus, raiseStatus, warn } from '../report.ts';

export interface ExtractFlags extends InputFlags, OutputFlags, RecipeFlags, Pick<CompileOptions, 'syntax'> {
  explain?: boolean;
}

export const EXPLAIN_HELP = 'say on stderr where each value came from, or why it is null';

export function define(command: Command): void {
  command
    .summary('turn pages into records with a recipe')
    .description(
      'Run a recipe on each page and write the records. Exits with 1 if there is none, or one lacks a required field.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[input...]', INPUTS_HELP)
    .option('--explain', EXPLAIN_HELP)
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
    addInputOptions(addRecipeOptions(command)),
    'jsonl; semicolon for a cursor script, vertical for chunks',
  );
}

export async function extract(recipeFile: string, inputs: string[], flags: ExtractFlags): Promise<void> {
  const { recipe, exporters } = await openRecipe(recipeFile, flags, { syntax: flags.syntax });
  protectInputs([recipeFile, ...inputs], flags);
  const batches = mapPages(inputs, flags, (page) => ({
    source: page.url ?? page.name,
    records: recordsOf(page, recipe, flags),
  }));
  const { count } = await printRecords(batches, flags, {
    exporters,
    columns: recipe.columns,
    defaultFormat: recipe.defaultFormat,
  });
  if (count === 0 && tally.read > 0) {
    warn('the recipe found no records');
    raiseStatus(ExitStatus.problem);
  }
}

function recordsOf(page: Page, recipe: Recipe, flags: ExtractFlags) {
  const options: ExtractOptions = {
    ...parseOptions(page, flags),
    timeLimit: flags.timeLimit,
    decodeEntities: flags.decodeEntities,
    onWarning: (warning) => reportWarning(warning, page.name),
  };
  if (!flags.explain) return recipe.extract(page.bytes, options);
  const explained = recipe.explain(page.bytes, options);
  printExplanations(explained, page.name);
  return explained.map(({ record }) => record);
}
