// How a host's answers change the pace at which it is asked, and how long a failing one is waited for.
import { isChallenge } from '../net/challenge.ts';
import type { FetchError } from '../net/fetch-error.ts';
import { mayRepeat, retryWait } from '../net/steps/retries.ts';
import type { Turn } from './journal/hosts.ts';
import type { Task } from './journal/journal.ts';
import type { CrawlSettings } from './settings.ts';

/** A few broken pages in a row are common on a healthy site, so the pause grows slowly. */
const FAILURES_PER_DOUBLING = 3;
const TOO_MANY_REQUESTS = 429;
const OVERLOADED = new Set<number | undefined>([TOO_MANY_REQUESTS, 503]);
const OUTAGE = new Set([...OVERLOADED, 502, 504]);
/** So many pages that fail in a row show that the fault is the host's, whatever they fail with. */
const PAGES_OF_AN_OUTAGE = 3;
/** For a failure that may as well be a broken page or a mistyped seed. It outlasts a server's restart. */
const SHORT_PATIENCE_MS = 15_000;
const RAISE = 'longer than `maxWait` allows';

export const NO_REQUEST: Turn = { requested: false };
export const ANSWERED: Turn = { requested: true, health: 'good' };

export function turnAfterFailure(error: FetchError, { host, failures }: Task, settings: CrawlSettings): Turn {
  if (!error.retryable) return error.wasNotSent ? NO_REQUEST : ANSWERED;
  // It says nothing of the host's health. The pause keeps a long queue from racing through its retries.
  if (error.proxyOutage) return { requested: true, pause: settings.retryDelay };
  const { retryAfter = 0 } = error;
  if (retryAfter > settings.maxWait) return giveUp(`${error.reason}, ${RAISE}`);
  if ((host.failingFor ?? 0) > settings.maxWait) {
    return giveUp(`the host has been failing for ${RAISE}, last with: ${error.reason}`);
  }
  const overloaded = OVERLOADED.has(error.status);
  const backoff = (count: number) => retryWait(error, count, settings.retryDelay);
  // A page that fails again says less about its host than another that fails.
  if (failures > 0)
    return { requested: true, health: 'still-bad', pause: overloaded ? backoff(failures + 1) : retryAfter };
  const pause = overloaded || host.failures > 0 ? backoff(1 + host.failures / FAILURES_PER_DOUBLING) : retryAfter;
  return { requested: true, health: 'bad', pause };
}

/** Beyond its retries, a page waits for as long as nothing at its host succeeds, if that looks like an outage. */
export function isWorthRetrying(error: FetchError, task: Task, settings: CrawlSettings): boolean {
  if (!mayRepeat(task.request, error)) return false;
  if (task.failures < settings.retries) return true;
  if (settings.retries === 0 || !settings.waitsForHosts) return false;
  const { proxyOutage } = error;
  if (proxyOutage)
    return (
      proxyOutage.lasted <
      Math.min(settings.maxWait, proxyOutage.hasWorked ? Number.POSITIVE_INFINITY : SHORT_PATIENCE_MS)
    );
  const { failingFor } = task.host;
  if (failingFor === undefined || isChallenge(error)) return false;
  const { chain, from, outside } = task.request;
  const hasGoneAway = from !== undefined && (error.wasNotSent || (chain && error.status === undefined));
  // Others have been answered since this page first failed, and none has failed since.
  const isOnlyThisPage = task.host.failures === 0 && chain === undefined && error.status !== TOO_MANY_REQUESTS;
  if (isOnlyThisPage && OUTAGE.has(error.status) && !error.retryAfter)
    return !outside && failingFor < SHORT_PATIENCE_MS;
  if (OUTAGE.has(error.status) || task.host.failures >= PAGES_OF_AN_OUTAGE || hasGoneAway) return !outside;
  return (chain !== undefined || error.wasNotSent) && failingFor < SHORT_PATIENCE_MS;
}

/** For an answer from a host with this `Crawl-delay`. */
export function turnUnder(crawlDelay: number | undefined, { maxWait }: CrawlSettings): Turn {
  if (crawlDelay === undefined || crawlDelay <= maxWait) return { crawlDelay, ...ANSWERED };
  return giveUp(`robots.txt asks for ${crawlDelay / 1000} s between requests, ${RAISE}`);
}

const giveUp = (reason: string): Turn => ({ requested: true, giveUp: reason });
