import path from 'node:path';
import type { Command } from 'commander';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import { type OptionsOf, option, optionGroup, optionsIn } from '../../base/option-groups.ts';
import { CRAWL_OPTIONS } from '../../crawl/options.ts';
import type { CrawlReport } from '../../crawl/recipe/export-crawl.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import { whole } from '../../export/destination.ts';
import { UPSERT_FLAG } from '../../run/keys/options.ts';
import { type Failure, reportFailure, runWithProgressAndSignals } from '../crawling.ts';
import { withFlags } from '../flag-names.ts';
import { addFlags } from '../flags.ts';
import { examples } from '../help.ts';
import { addOutputOptions, type OutputFlags } from '../options.ts';
import { exportOptions, printText } from '../output.ts';
import { protectInputs } from '../protect-inputs.ts';
import { openRecipeOrSpider, RECIPE_FLAGS } from '../recipe-options.ts';
import { warnOfEmptyFields } from '../recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { reportVerdict } from '../verdict-report.ts';

const FLAGS = {
  ...CRAWL_OPTIONS,
  ...RECIPE_FLAGS,
  ...UPSERT_FLAG,
  ...optionGroup('Output options:', {
    summary: option('string', '--summary <file>', 'write the closing summary, with the failed pages, as JSON'),
  }),
};

type Flags = OptionsOf<typeof FLAGS> & OutputFlags;

/** The summary file has the first of a long list. All are printed. */
const MOST_SUMMARY_FAILURES = 10_000;

export function define(command: Command): void {
  command
    .summary('fetch pages politely and turn them into records, resumably')
    .description(
      'Fetch the seeds and the links that the recipe follows, and write their records. After an interruption, the same command resumes. A run that looks incomplete beside the last complete one leaves the old file alone. Exits with 3 if a seed or too many pages failed, and with 1 if a link failed, a record lacks a required field, or the run looks incomplete.',
    )
    .argument('<recipe>', 'the file of the recipe, or a module such as spider.mjs whose default export is a function')
    .argument('[url...]', "the seeds, in place of the recipe's")
    .addHelpText(
      'after',
      examples(
        'crawl recipe.yaml https://example.com/catalogue/ --follow a.next -o out.csv',
        "crawl recipe.yaml https://example.com/ --include '/docs/*' --max-depth 3",
        'crawl recipe.yaml --seeds urls.txt -o out.jsonl --summary summary.json',
        'crawl recipe.yaml --seeds urls.txt -o out.jsonl --offline',
        'crawl recipe.yaml https://example.com/ --changes --files media -o changes.csv',
        'crawl spider.mjs https://example.com/ -o out.csv',
      ),
    )
    .action(crawl);
  addOutputOptions(addFlags(command, FLAGS), 'jsonl; semicolon for a cursor script, vertical for chunks');
}

async function crawl(recipeFile: string, urls: string[], flags: Flags): Promise<void> {
  // Not at the top, as the list of all commands loads this file.
  const { checkOutput, exportCrawl } = await import('../../crawl/recipe/export-crawl.ts');
  const { recipe, exporters } = await openRecipeOrSpider(recipeFile, flags);
  const inputs = [recipeFile, flags.seedsFile ?? ''];
  protectInputs(inputs, flags);
  protectInputs([...inputs, flags.output ?? ''], { output: flags.summary });
  protectInputs(inputs, { output: flags.warc });
  const { warc } = flags;
  if (
    warc !== undefined &&
    [flags.output, flags.summary].some((file) => file && path.resolve(file) === path.resolve(warc))
  ) {
    throw new UsageError(`--warc needs a file of its own, and ${warc} is named twice`);
  }
  if (flags.summary !== undefined && flags.summary !== '-') await checkOutput({ file: flags.summary, format: 'json' });
  const failures: Failure[] = [];
  let mayRetry = false;
  const farewell = 'stopped; run the same command to resume';
  const report = await runWithProgressAndSignals({ output: flags.output, farewell }, (attendance) =>
    exportCrawl(recipe, {
      ...optionsIn(CRAWL_OPTIONS, flags),
      ...attendance,
      seeds: urls.length > 0 ? urls : undefined,
      state: flags.state ?? defaultStateFolder(recipeFile),
      output: { ...exportOptions(flags), exporters, upsert: flags.upsert },
      onFailure({ url, reason, status, from, redirectedFrom, retryable }) {
        if (retryable) mayRetry = true;
        const failure = { url, reason, status, from, redirectedFrom };
        reportFailure(failure);
        if (failures.length < MOST_SUMMARY_FAILURES) failures.push({ ...failure, reason: reason && withFlags(reason) });
      },
    }),
  );
  if (!report) return;
  conclude(report, flags);
  if (mayRetry) printMessage('add --retry-failed to fetch only the failed pages again');
  if (flags.summary !== undefined)
    await printText(whole(`${JSON.stringify({ ...report, failures }, null, 2)}\n`), { output: flags.summary });
}

function conclude(report: CrawlReport, flags: Flags): void {
  const { done, failed, skipped, records, incomplete, partial, file, warc, seconds, duplicates, changes, files } =
    report;
  warnOfEmptyFields(report.emptyFields);
  if (incomplete > 0 || files?.failed) raiseStatus(ExitStatus.problem);
  reportVerdict(
    report.suspicions,
    flags,
    partial
      ? [
          [flags.output, file],
          [flags.warc, warc],
        ]
      : [],
  );
  if (!process.stderr.isTTY && !process.exitCode) return;
  const rest = [
    `${counted(records, 'record')}`,
    `${failed} failed`,
    skipped > 0 && `${skipped} skipped`,
    incomplete > 0 && `${counted(incomplete, 'record')} incomplete`,
    duplicates && `${counted(duplicates, 'duplicate')} dropped`,
    changes && `${changes.added} added, ${changes.changed} changed, ${changes.removed} removed`,
    files && counted(files.downloaded + files.unchanged, 'file'),
    files?.failed && `${counted(files.failed, 'file')} failed`,
  ];
  printMessage(`${counted(done, 'page')} in ${seconds.toFixed(1)} s: ${rest.filter(Boolean).join(', ')}`);
}
