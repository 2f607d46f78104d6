import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import type { CrawlReport } from '../../crawl/export-crawl.ts';
import { DEFAULT_WORKER_TIMEOUT } from '../../crawl/queue/index.ts';
import { DEFAULT_MAX_FAILED, defaultStateFolder } from '../../crawl/settings.ts';
import { crawlUrl } from '../../crawl/urls.ts';
import { whole } from '../../export/destination.ts';
import type { RenderOptions } from '../../net/render/options.ts';
import type { ThreadOptions } from '../../threads/workforce.ts';
import {
  addCrawlOptions,
  attended,
  type CrawlFlags,
  type Failure,
  jobOptions,
  repeated,
  reportFailure,
  SCOPE_GROUP,
} from '../crawling.ts';
import { withFlags } from '../flag-names.ts';
import { examples } from '../help.ts';
import { addOutputOptions, addParseOptions, type OutputFlags, type ParseFlags } from '../options.ts';
import { exportOptions, printText, protectInputs } from '../output.ts';
import { addRecipeOptions, openRecipe, type RecipeFlags } from '../recipe-options.ts';
import { warnOfEmptyFields } from '../recipe-report.ts';
import { addRenderOptions } from '../render-options.ts';
import { ExitStatus, printMessage, raiseStatus, warn } from '../report.ts';
import { addThreadOptions } from '../thread-options.ts';
import { byteSize, duration } from '../values.ts';

interface Flags extends CrawlFlags, RenderOptions, OutputFlags, ParseFlags, RecipeFlags, ThreadOptions {
  warc?: string;
  seeds?: string;
  follow?: string[];
  credentialsFor?: string[];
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
      'Fetch the seeds and the links that the recipe follows, and write their records. After an interruption, the same command resumes. Exits with 3 if a seed or too many pages failed, and with 1 if a link failed, there is no record, or one lacks a required field.',
    )
    .argument('<recipe>', 'the file of the recipe')
    .argument('[url...]', "the seeds, in place of the recipe's")
    .optionsGroup(SCOPE_GROUP)
    .option('--seeds <file>', 'read seeds from this file, one a line or in a CSV column; - is stdin')
    .option('--follow <selector>', 'follow the links that this selects; may be repeated', repeated)
    .option('--credentials-for <url>', 'send --auth and --header to this origin too; may be repeated', origins)
    .optionsGroup('State options:')
    .option('--state <folder>', "for the journal and the cache (default: .tagsift/ and the recipe's name)")
    .option('--restart', 'drop an unfinished run and start anew')
    .option('--retry-failed', "fetch only the last run's failed pages, and write all its records again")
    .option('--offline', 'run on the cache alone, with no network')
    .option('--no-cache', 'neither read nor write the cache')
    .option('--max-cache-bytes <size>', 'drop the oldest pages beyond this; takes K, M and G (default: 2G)', byteSize)
    .optionsGroup('Queue options:')
    .option('--queue <url>', 'leave the fetching to the workers on this Redis server, as redis://host:6379')
    .option(
      '--worker-timeout <seconds>',
      `give a silent worker's pages to others after this (default: ${DEFAULT_WORKER_TIMEOUT / 1000})`,
      duration,
    )
    .optionsGroup('Output options:')
    .option(
      '--max-failed <share>',
      `keep the old file if more pages fail (default: ${DEFAULT_MAX_FAILED * 100}%)`,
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
    addParseOptions(addThreadOptions(addRecipeOptions(addRenderOptions(addCrawlOptions(command))))),
    'jsonl; semicolon for a cursor script, vertical for chunks',
  );
}

async function crawl(recipeFile: string, urls: string[], flags: Flags): Promise<void> {
  // Not at the top, as the list of all commands loads this file.
  const { checkOutput, exportCrawl } = await import('../../crawl/export-crawl.ts');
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
  const { follow, cache, maxCacheBytes, offline, restart, retryFailed, maxFailed } = flags;
  const { encoding, maxNodes, timeLimit, decodeEntities } = flags;
  const failures: Failure[] = [];
  let mayRetry = false;
  const farewell = 'stopped; run the same command to resume';
  const report = await attended({ output: flags.output, farewell }, (attendance) =>
    exportCrawl(recipe, {
      ...jobOptions(flags),
      ...attendance,
      ...{ follow, cache, maxCacheBytes, offline, restart, retryFailed, maxFailed },
      ...{ encoding, maxNodes, timeLimit, decodeEntities, warc, jobs, pageTimeout },
      seeds: urls.length > 0 ? urls : undefined,
      seedsFile: flags.seeds,
      credentialUrls: flags.credentialsFor,
      ...{ render: flags.render, waitFor: flags.waitFor, chromium: flags.chromium },
      queue: flags.queue,
      workerTimeout: flags.workerTimeout,
      state: flags.state ?? (flags.queue === undefined ? defaultStateFolder(recipeFile) : undefined),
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

function conclude(report: CrawlReport, { output }: Flags): void {
  const { done, failed, skipped, records, incomplete, partial, file, seconds } = report;
  warnOfEmptyFields(report.emptyFields);
  if (partial === 'too-many-failures') raiseStatus(ExitStatus.io);
  if (partial || incomplete > 0) raiseStatus(ExitStatus.problem);
  if (partial) {
    const cause =
      partial === 'no-records' ? 'the recipe found no values' : `${failed} of ${counted(done + failed, 'page')} failed`;
    const fate = output !== undefined && existsSync(output) ? 'is left as it was' : 'is not written';
    warn(file === null ? cause : `${cause}, so ${output} ${fate} and the partial output is in ${file}`);
  }
  if (!process.stderr.isTTY && !process.exitCode) return;
  const rest = [
    `${counted(records, 'record')}`,
    `${failed} failed`,
    skipped > 0 && `${skipped} skipped`,
    incomplete > 0 && `${counted(incomplete, 'record')} incomplete`,
  ];
  printMessage(`${counted(done, 'page')} in ${seconds.toFixed(1)} s: ${rest.filter(Boolean).join(', ')}`);
}

function origins(text: string, earlier?: string[]): string[] {
  if (crawlUrl(text) === null) throw new UsageError('--credentials-for needs a URL, such as https://example.com');
  return repeated(text, earlier);
}

function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (/\d/.test(text) && value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError('Give a share of the pages, such as 10% or 0.1.');
}
