// What the commands that run on the crawl loop share.

import type { Command } from 'commander';
import { counted } from '../base/counted.ts';
import { UsageError } from '../base/errors.ts';
import type { CrawlProgress, Listener } from '../crawl/events.ts';
import type { JobOptions } from '../crawl/job.ts';
import type { PageResult } from '../crawl/request.ts';
import { CRAWL_DEFAULTS } from '../crawl/settings.ts';
import { addNetworkOptions, clientOptions, NETWORK_GROUP, type NetworkFlags } from './network.ts';
import { showProgress } from './progress.ts';
import { printExplanations } from './recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus, warn } from './report.ts';
import { duration, positiveNumber, wholeNumber } from './values.ts';

/** What `addCrawlOptions` gives an action. */
export interface CrawlFlags
  extends NetworkFlags,
    Pick<
      JobOptions,
      'include' | 'exclude' | 'maxPages' | 'maxDepth' | 'delay' | 'concurrency' | 'perHost' | 'robots' | 'maxWait'
    > {
  site?: string[];
  credentialsFor?: string[];
}

export type Failure = Pick<PageResult, 'url' | 'reason' | 'status' | 'from' | 'redirectedFrom'>;

export const SCOPE_GROUP = 'Scope options:';
const NOTICED_WAIT_MS = 3000;
const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** Scope, politeness and the network. */
export function addCrawlOptions(command: Command): Command {
  const { maxPages, maxDepth } = CRAWL_DEFAULTS;
  command
    .optionsGroup(SCOPE_GROUP)
    .option('--include <glob>', "follow only links like this, such as '/docs/*'; may be repeated", repeated)
    .option('--exclude <glob>', 'follow no link like this; may be repeated', repeated)
    .option('--site <host>', "follow links to this host too, such as '*.example.com'; may be repeated", repeated)
    .option(
      '--max-pages <count>',
      `stop after this many pages (default: the seeds and ${maxPages} more)`,
      positiveNumber,
    )
    .option('--max-depth <count>', `links to follow in a row from a seed (default: ${maxDepth})`, wholeNumber);
  return addPolitenessOptions(command);
}

/** Politeness and the network. */
export function addPolitenessOptions(command: Command): Command {
  const { delay, concurrency, perHost, maxWait } = CRAWL_DEFAULTS;
  command
    .optionsGroup('Politeness options:')
    .option('--delay <ms>', `between requests to a host (default: ${delay})`, wholeNumber)
    .option('--concurrency <count>', `requests at once (default: ${concurrency})`, positiveNumber)
    .option('--per-host <count>', `requests at once to one host (default: ${perHost})`, positiveNumber)
    .option(
      '--max-wait <seconds>',
      `give up a host that fails for longer, or asks to (default: ${maxWait / 1000})`,
      duration,
    )
    .option('--no-robots', 'do not read robots.txt; for sites that are yours');
  return addNetworkOptions(command)
    .optionsGroup(NETWORK_GROUP)
    .option('--credentials-for <url>', 'send --auth and --header to this origin; may be repeated', origins)
    .optionsGroup('');
}

function origins(text: string, earlier?: string[]): string[] {
  if (!/^https?:$/.test(URL.parse(text)?.protocol ?? ''))
    throw new UsageError('--credentials-for needs a URL, such as https://example.com');
  return repeated(text, earlier);
}

export function jobOptions(flags: CrawlFlags): JobOptions {
  const { include, exclude, site: sites, maxPages, maxDepth, delay, concurrency, perHost, robots, maxWait } = flags;
  return {
    ...clientOptions(flags, []),
    seedsAreNamed: true,
    credentialUrls: flags.credentialsFor,
    include,
    exclude,
    sites,
    maxPages,
    maxDepth,
    delay,
    concurrency,
    perHost,
    robots,
    maxWait,
  };
}

/**
 * Runs a crawl with warnings and live progress. Ctrl-C ends it cleanly, with `farewell` and the signal's exit status,
 * and the result is then `undefined`. A second Ctrl-C ends the process at once.
 */
export async function runWithProgressAndSignals<Result>(
  { output, farewell, status }: { output?: string; farewell: string; status?: () => string },
  work: (options: { signal: AbortSignal; onEvent: Listener }) => Promise<Result>,
): Promise<Result | undefined> {
  const controller = new AbortController();
  const stop = (signal: keyof typeof SIGNAL_STATUS) => {
    if (controller.signal.aborted) process.exit(SIGNAL_STATUS[signal]);
    controller.abort(signal);
  };
  let progress: CrawlProgress | undefined;
  const onEvent: Listener = (event) => {
    if (event.type === 'progress') progress = event.progress;
    else if (event.type === 'warning') warn(event.message, event.url);
    else if (event.type === 'explanation') printExplanations(event.explanations, event.url);
    else if (event.type === 'retry' && event.wait >= NOTICED_WAIT_MS && process.stderr.isTTY) {
      printMessage(`${event.url}: ${event.reason}; trying again in ${Math.round(event.wait / 1000)} s`);
    } else if (event.type === 'start' && event.resumed && process.stderr.isTTY) {
      printMessage(`resuming after ${counted(event.counts.done, 'page')}, with ${event.counts.queued} queued`);
    }
  };
  const stopProgress = showProgress(status ?? (() => (progress ? describeProgress(progress) : 'reading the seeds')), {
    output,
  });
  for (const signal in SIGNAL_STATUS) process.on(signal, stop);
  try {
    return await work({ signal: controller.signal, onEvent });
  } catch (error) {
    if (!controller.signal.aborted || error !== controller.signal.reason) throw error;
    printMessage(farewell);
    process.exitCode = SIGNAL_STATUS[error as keyof typeof SIGNAL_STATUS];
    return undefined;
  } finally {
    for (const signal in SIGNAL_STATUS) process.off(signal, stop);
    stopProgress();
  }
}

/** Lists a page that a crawl could not get. A seed's failure weighs more than a link's. */
export function reportFailure({ url, reason, from, redirectedFrom }: Failure): void {
  const way = [redirectedFrom && `redirected from ${redirectedFrom}`, from && `linked from ${from}`].filter(Boolean);
  printMessage(`error: ${url}: ${reason}${way.length > 0 ? ` (${way.join(', ')})` : ''}`);
  raiseStatus(from === undefined ? ExitStatus.io : ExitStatus.problem);
}

function describeProgress({ done, pagesPerSecond, queued, failed, records }: CrawlProgress): string {
  const rate = pagesPerSecond.toFixed(pagesPerSecond < 10 ? 1 : 0);
  return `${counted(done, 'page')}, ${rate} pages/s, ${queued} queued, ${failed} failed, ${counted(records, 'record')}`;
}
