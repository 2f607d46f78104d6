// What the commands that run on the crawl loop share.

import { counted } from '../base/counted.ts';
import type { CrawlProgress, Listener } from '../crawl/events.ts';
import type { JobOptions } from '../crawl/options.ts';
import { POLITENESS_OPTIONS } from '../crawl/options.ts';
import type { PageResult } from '../crawl/request.ts';
import { CLIENT_OPTIONS } from '../net/options.ts';
import { showProgress } from './progress.ts';
import { printExplanations } from './recipe-report.ts';
import { ExitStatus, printMessage, raiseStatus, warn } from './report.ts';

export type Failure = Pick<PageResult, 'url' | 'reason' | 'status' | 'from' | 'redirectedFrom'>;

const NOTICED_WAIT_MS = 3000;
const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

/** Politeness and the network. */
export const SITE_FLAGS = { ...POLITENESS_OPTIONS, ...CLIENT_OPTIONS };

/**
 * Runs a crawl with warnings and live progress. Ctrl-C ends it cleanly, with `farewell` and the signal's exit status,
 * and the result is then `undefined`. A second Ctrl-C ends the process at once.
 */
export async function runWithProgressAndSignals<Result>(
  { output, farewell, status }: { output?: string; farewell: string; status?: () => string },
  work: (
    options: Pick<JobOptions, 'signal' | 'onEvent' | 'onWarning' | 'seedsAreNamed' | 'namedUrls'>,
  ) => Promise<Result>,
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
    return await work({ signal: controller.signal, onEvent, onWarning: warn, seedsAreNamed: true, namedUrls: [] });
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
