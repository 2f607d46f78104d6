import fs from 'node:fs';
import type { Command } from 'commander';
import { UsageError } from '../../base/errors.ts';
import { baselineOf } from '../../upkeep/baseline.ts';
import { type Watched, type WatchOptions, watch, watchedText } from '../../upkeep/watch/index.ts';
import { withFlags } from '../flag-names.ts';
import { examples } from '../help.ts';
import { openRecipe } from '../recipe-options.ts';
import { ExitStatus, raiseStatus, reportError } from '../report.ts';
import { addUpkeepOptions, readOptions, type UpkeepFlags, withoutOwnFiles } from '../upkeep-options.ts';
import { breakLines, changeLines, JSON_HELP, printResult } from '../upkeep-report.ts';
import { duration } from '../values.ts';

interface WatchFlags extends UpkeepFlags, Pick<WatchOptions, 'every' | 'update' | 'reset' | 'webhook'> {
  selector?: string;
  state?: string;
  failOnChange?: boolean;
  force?: boolean;
  json?: boolean;
}

const DEFAULT_STATE = '.tagsift-watch';
const PAGE_NAME = /^https?:\/\/|\.x?html?(?:\.gz)?$/i;

export function define(command: Command): void {
  command
    .summary('fetch pages again and say whether data or layout changed')
    .description(
      "Read the pages of a recipe's baseline again and give each a verdict: unchanged, data changed, layout broke (exit 1) or fetch failed (exit 3). With a page in place of the recipe, watch its text or --selector.",
    )
    .argument('<recipe>', 'the file of the recipe, or the URL or HTML file of a page')
    .argument('[input...]', 'the pages to read (default: those of the baseline)')
    .option('--every <time>', 'go on, with a round each 30s, 15m, 6h or 1d', duration)
    .option('--webhook <url>', 'POST each change, break and failure here as JSON')
    .option('--json', `${JSON_HELP} page`)
    .option('--fail-on-change', 'exit with 1 for changed data too')
    .option('--no-update', 'keep the baseline as it is when data has changed')
    .option('--reset', 'start anew from the pages as they are now')
    .option('--force', 'read a page even if it looks cut short')
    .option('--selector <selector>', 'with no recipe: watch the matches of this CSS or XPath')
    .option('--state <folder>', `with no recipe: keep the baseline here (default: ${DEFAULT_STATE})`)
    .addHelpText(
      'after',
      examples(
        'watch shop.yaml',
        'watch shop.yaml --every 6h --webhook https://example.com/hook',
        'watch https://example.com/terms',
        'watch https://example.com/fern --selector .price --fail-on-change',
      ),
    )
    .action(run);
  addUpkeepOptions(command);
}

/** A link of this name may have come with a checkout. */
function defaultState(): string {
  if (!fs.lstatSync(DEFAULT_STATE, { throwIfNoEntry: false })?.isSymbolicLink()) return DEFAULT_STATE;
  throw new UsageError(`${DEFAULT_STATE} is a symbolic link; if it is yours, name it with --state`);
}

async function run(first: string, rest: string[], flags: WatchFlags): Promise<void> {
  const hasRecipe = flags.selector === undefined && flags.state === undefined && !PAGE_NAME.test(first);
  const inputs = hasRecipe ? await withoutOwnFiles(rest, { ...flags, recipeFile: first }) : [first, ...rest];
  const watched: Watched = hasRecipe
    ? { recipe: (await openRecipe(first, flags)).recipe, baseline: baselineOf(first) }
    : watchedText(flags.state ?? defaultState(), flags.selector);
  const options = { ...readOptions(flags, inputs), inputs, onWebhookError: reportError, reword: withFlags };
  for await (const result of watch(watched, options)) {
    const { page, verdict, time, changes, breaks, error } = result;
    const head = `${flags.every === undefined ? '' : `${time} `}${verdict}: ${page}`;
    await printResult(
      result,
      [head, ...(error ? [`  ${error}`] : []), ...breakLines(breaks), ...changeLines(changes)],
      flags,
    );
    if (verdict === 'fetch failed') raiseStatus(ExitStatus.io);
    if (verdict === 'layout broke' || (verdict === 'data changed' && flags.failOnChange))
      raiseStatus(ExitStatus.problem);
  }
}
