import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { EmptyFields } from '../../recipe/empty-fields.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { snapshot } from '../../upkeep/snapshots.ts';
import { examples } from '../help.ts';
import { addInputOptions, INPUTS_HELP, type InputFlags } from '../options.ts';
import { mapPages } from '../pages.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { breakLines } from '../upkeep-report.ts';

export function define(command: Command): void {
  command
    .summary("save pages and their records as a recipe's baseline")
    .description(
      'Save pages and their records in RECIPE.snapshots, for test, watch and repair. A page on which the recipe is broken is not saved, and the exit status is 1.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[input...]', INPUTS_HELP)
    .option('--force', 'save a page even if the recipe seems broken on it')
    .addHelpText('after', examples('snapshot shop.yaml https://example.com/catalogue/', 'snapshot shop.yaml saved/'))
    .action(run);
  addInputOptions(addRecipeOptions(command));
}

async function run(
  recipeFile: string,
  inputs: string[],
  flags: InputFlags & RecipeFlags & { force?: boolean },
): Promise<void> {
  const { recipe } = await openRecipe(recipeFile, flags);
  const baseline = baselineOf(recipeFile);
  const empty = new EmptyFields(recipe.columns);
  let [pages, count] = [0, 0];
  const results = mapPages(inputs, flags, async (page) => ({
    name: page.name,
    ...(await snapshot(recipe, baseline, page, { ...flags, inputs })),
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
