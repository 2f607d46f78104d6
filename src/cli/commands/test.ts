import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { testRecipe } from '../../upkeep/snapshots.ts';
import { examples } from '../help.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { changeLines, JSON_HELP, printResult } from '../upkeep-report.ts';

export function define(command: Command): void {
  command
    .summary('run a recipe on its baseline and show what differs')
    .description(
      'Run a recipe on the pages that snapshot saved, with no network. Exits with 1 if any record differs from the saved one.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .option('--update', 'take what the recipe gives now for the right records')
    .option('--json', `${JSON_HELP} page`)
    .addHelpText('after', examples('test shop.yaml', 'test shop.yaml --update'))
    .action(run);
  addRecipeOptions(command);
}

async function run(recipeFile: string, flags: RecipeFlags & { update?: boolean; json?: boolean }): Promise<void> {
  const { recipe } = await openRecipe(recipeFile, flags);
  const baseline = baselineOf(recipeFile);
  const results = testRecipe(recipe, baseline, flags);
  let failed = 0;
  for (const { snapshot, records, changes } of results) {
    const [page, passed] = [baseline.inputOf(snapshot), changes.length === 0];
    await printResult(
      { page, passed, changes },
      [`${passed ? 'ok' : 'differs'}: ${page}`, ...changeLines(changes)],
      flags,
    );
    if (passed) continue;
    failed++;
    if (flags.update) await baseline.update(snapshot, records);
    else raiseStatus(ExitStatus.problem);
  }
  printMessage(`${counted(results.length, 'page')}, ${failed} ${flags.update ? 'updated' : 'with other records'}`);
}
