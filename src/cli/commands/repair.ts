import fs from 'node:fs';
import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { OutputError } from '../../base/errors.ts';
import { whole } from '../../export/destination.ts';
import type { Page } from '../../input/index.ts';
import { withLogin } from '../../run/login/index.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { currentPages } from '../../upkeep/current-pages.ts';
import { kindOfPage } from '../../upkeep/page-kinds.ts';
import { type FieldRepair, repair } from '../../upkeep/repair/index.ts';
import { withBaseline } from '../../upkeep/snapshots.ts';
import { examples } from '../help.ts';
import { printText } from '../output.ts';
import { openRecipe } from '../recipe-options.ts';
import { ExitStatus, printMessage, raiseStatus, reportError } from '../report.ts';
import { addUpkeepOptions, readOptions, type UpkeepFlags, withoutOwnFiles } from '../upkeep-options.ts';
import { JSON_HELP, printResult, shown } from '../upkeep-report.ts';

const SHOWN_VALUES = 3;

export function define(command: Command): void {
  command
    .summary('propose new selectors for a recipe whose site has changed')
    .description(
      'Compare pages with the baseline, and propose a selector for each broken field. Exits with 1 if it is unsure of any; for that field it proposes nothing.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[input...]', 'the pages as they are now (default: those of the baseline, read again)')
    .option('--write', 'put the proposals into the recipe, keeping the old selectors as fallbacks')
    .option('--json', `${JSON_HELP} broken field`)
    .addHelpText('after', examples('repair shop.yaml', 'repair shop.yaml redesigned.html --write'))
    .action(run);
  addUpkeepOptions(command);
}

async function run(
  recipeFile: string,
  given: string[],
  flags: UpkeepFlags & { write?: boolean; json?: boolean },
): Promise<void> {
  const { recipe } = await openRecipe(recipeFile, flags);
  const inputs = await withoutOwnFiles(given, { ...flags, recipeFile });
  const changedAt = fs.statSync(recipeFile).mtimeMs;
  const baseline = baselineOf(recipeFile);
  const pages: Page[] = [];
  for await (const { page } of currentPages(baseline, { ...withLogin(recipe, readOptions(flags, inputs)), inputs })) {
    if ('error' in page) reportError(page.error, page.name);
    else pages.push(page);
  }
  if (pages.length === 0) return;
  const versions = await withBaseline(baseline, pages, { ...flags, recipe });
  const { fields, text } = repair(recipe, versions, flags);
  const kinds = new Set(versions.map(({ before, isVisited }) => kindOfPage(recipe, before, isVisited)));
  for (const [index, { match }] of recipe.crawl?.pages.entries() ?? []) {
    if (!kinds.has(index + 1))
      printMessage(
        `warning: no page ${match.length > 0 ? `like ${match[0]}` : `of pages[${index}]`} was compared with a snapshot, so its fields were not checked`,
      );
  }
  for (const field of fields) await printResult(field, linesFor(field), flags);
  const proposed = fields.filter(({ selector }) => selector !== null).length;
  if (proposed < fields.length) raiseStatus(ExitStatus.problem);
  if (fields.length === 0) printMessage('nothing is broken');
  if (proposed === 0) return;
  if (!flags.write) return printMessage(`--write puts ${counted(proposed, 'proposal')} into ${recipeFile}`);
  if (fs.statSync(recipeFile).mtimeMs !== changedAt)
    throw new OutputError(`${recipeFile} has changed meanwhile, so it was not written`);
  await printText(whole(text), { output: recipeFile });
  printMessage(
    `wrote ${counted(proposed, 'selector')} into ${recipeFile}; tagsift snapshot makes the new pages the baseline`,
  );
}

function linesFor({ field, problem, selector, regex, doubt, score, lead, before, after }: FieldRepair): string[] {
  const values = (list: unknown[]) => {
    const more = list.length > SHOWN_VALUES ? ` and ${list.length - SHOWN_VALUES} more` : '';
    return (
      list
        .slice(0, SHOWN_VALUES)
        .map((value) => shown(value))
        .join(', ') + more
    );
  };
  return [
    `${field}: ${problem}`,
    selector === null ? `  unsure:   ${doubt}` : `  selector: ${selector}`,
    ...(regex === null ? [] : [`  regex:    ${regex}`]),
    ...(score === null
      ? []
      : [`  score:    ${score.toFixed(2)}${lead === null ? '' : `, a lead of ${lead.toFixed(2)} over the runner-up`}`]),
    `  before:   ${values(before)}`,
    ...(selector === null ? [] : [`  after:    ${values(after)}`]),
  ];
}
