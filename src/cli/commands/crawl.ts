import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import { DEFAULT_WORKER_TIMEOUT } from '../../crawl/queue/index.ts';
import type { CrawlReport } from '../../crawl/recipe/export-crawl.ts';
import { defaultStateFolder } from '../../crawl/settings.ts';
import { whole } from '../../export/destination.ts';
import type { RenderOptions } from '../../net/render/options.ts';
import { DEFAULT_SHARE } from '../../run/verdict.ts';
import type { ThreadOptions } from '../../threads/workforce.ts';
import { addCacheOptions, STATE_GROUP } from '../cache-options.ts';
import {
  addCrawlOptions,
  type CrawlFlags,
  type Failure,
  jobOptions,
  repeated,
  reportFailure,
  runWithProgressAndSignals,
  SCOPE_GROUP,
} from '../crawling.ts';
import { withFlags } from '../flag-names.ts';
import { examples } from '../help.ts';
import { addOutputOptions, addParseOptions, type OutputFlags, type ParseFlags } from '../options.ts';
import { exportOptions, printText, protectInputs } from '../output.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { EXPLAIN_HELP, warnOfEmptyFields } from '../recipe-report.ts';
import { addRenderOptions } from '../render-options.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { addThreadOptions } from '../thread-options.ts';
import { duration } from '../values.ts';
import { reportVerdict } from '../verdict-report.ts';

interface Flags extends CrawlFlags, RenderOptions, OutputFlags, ParseFlags, RecipeFlags, ThreadOptions {
  warc?: string;
  seeds?: string;
  follow?: string[];
  explain?: boolean;
  maxIdle?: number;
  maxDrop?: number;
  state?: string;
  cache: boolean;
  maxCacheBytes?: number;
  offline?: boolean;
  restart?: boolean;
  retryFailed?: boolean;
  maxFailed?: number;
  summary?: string;
  queue?: string;
  workerTimeout?: number;
}

/** The summary file has the first of a long list. All are printed. */
const MOST_SUMMARY_FAILURES = 10_000;

export function define(command: Command): void {
  command
    .summary('fetch pages politely and turn them into records, resumably')
    .description(
      'Fetch the seeds and the links that the recipe follows, and write their records. After an interruption, the same command resumes. A run that looks incomplete beside the last complete one leaves the old file alone. Exits with 3 if a seed or too many pages failed, and with 1 if a link failed, a record lacks a required field, or the run looks incomplete.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[url...]', "the seeds, in place of the recipe's")
    .option('--explain', EXPLAIN_HELP)
    .optionsGroup(SCOPE_GROUP)
    .option('--seeds <file>', 'read seeds from this file, one a line or in a CSV column; - is stdin')
    .option('--follow <selector>', 'follow the links that this selects; may be repeated', repeated)
    .optionsGroup(STATE_GROUP)
    .option('--restart', 'drop an unfinished run and start anew')
    .option('--retry-failed', "fetch only the last run's failed pages, and write all its records again")
    .option('--max-idle <time>', 'start anew if an unfinished run has lain idle for longer (default: 1d)', duration)
    .optionsGroup('Queue options:')
    .option('--queue <url>', 'leave the fetching to the workers on this Redis server, as redis://host:6379')
    .option(
      '--worker-timeout <seconds>',
      `give a silent worker's pages to others after this (default: ${DEFAULT_WORKER_TIMEOUT / 1000})`,
      duration,
    )
    .optionsGroup('Output options:')
    .option('--max-failed <share>', `keep the old file if more pages fail (default: ${DEFAULT_SHARE * 100}%)`, share)
    .option(
      '--max-drop <share>',
      `keep it if records or a field's values fall by more (default: ${DEFAULT_SHARE * 100}%)`,
      share,
    )
    .option('--warc <file>', 'also save the pages in this WARC archive; .gz compresses it')
    .option('--summary <file>', 'write the closing summary, with the failed pages, as JSON')
    .addHelpText(
      'after',
      examples(
        'crawl recipe.yaml https://example.com/catalogue/ --follow a.next -o out.csv',
        "crawl recipe.yaml https://example.com/ --include '/docs/*' --max-depth 3",
        'crawl recipe.yaml --seeds urls.txt -o out.jsonl --summary summary.json',
        'crawl recipe.yaml --seeds urls.txt -o out.jsonl --offline',
      ),
    )
    .action(crawl);
  addOutputOptions(
    addParseOptions(addThreadOptions(addRecipeOptions(addRenderOptions(addCacheOptions(addCrawlOptions(command)))))),
    'jsonl; semicolon for a cursor script, vertical for chunks',
  );
}

async function crawl(recipeFile: string, urls: string[], flags: Flags): Promise<void> {
  // Not at the top, as the list of all commands loads this file.
  const { checkOutput, exportCrawl } = await import('../../crawl/recipe/export-crawl.ts');
  const { recipe, exporters } = await openRecipe(recipeFile, flags);
  const inputs = [recipeFile, flags.seeds ?? ''];
  protectInputs(inputs, flags);
  protectInputs([...inputs, flags.output ?? ''], { output: flags.summary });
  protectInputs(inputs, { output: flags.warc });
  const { warc, jobs, pageTimeout } = flags;
  if (
    warc !== undefined &&
    [flags.output, flags.summary].some((file) => file && path.resolve(file) === path.resolve(warc))
  ) {
    throw new UsageError(`--warc needs a file of its own, and ${warc} is named twice`);
  }
  if (flags.summary !== undefined && flags.summary !== '-') await checkOutput({ file: flags.summary, format: 'json' });
  const { follow, cache, maxCacheBytes, offline, restart, retryFailed, maxFailed, maxDrop, maxIdle, force, explain } =
    flags;
  const { encoding, maxNodes, timeLimit, decodeEntities } = flags;
  const failures: Failure[] = [];
  let mayRetry = false;
  const farewell = 'stopped; run the same command to resume';
  const report = await runWithProgressAndSignals({ output: flags.output, farewell }, (attendance) =>
    exportCrawl(recipe, {
      ...jobOptions(flags),
      ...attendance,
      ...{ follow, cache, maxCacheBytes, offline, restart, retryFailed, maxFailed, maxDrop, maxIdle, force, explain },
      ...{ encoding, maxNodes, timeLimit, decodeEntities, warc, jobs, pageTimeout },
      seeds: urls.length > 0 ? urls : undefined,
      seedsFile: flags.seeds,
      ...{ render: flags.render, waitFor: flags.waitFor, chromium: flags.chromium },
      queue: flags.queue,
      workerTimeout: flags.workerTimeout,
      state: flags.state ?? defaultStateFolder(recipeFile),
      output: { ...exportOptions(flags), exporters },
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
  const { done, failed, skipped, records, incomplete, partial, file, warc, seconds } = report;
  warnOfEmptyFields(report.emptyFields);
  if (incomplete > 0) raiseStatus(ExitStatus.problem);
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
  ];
  printMessage(`${counted(done, 'page')} in ${seconds.toFixed(1)} s: ${rest.filter(Boolean).join(', ')}`);
}

function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (/\d/.test(text) && value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Give a share of the pages, such as 10% or 0.1.');
}
