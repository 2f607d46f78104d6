// How a host's answers change the pace at which it is asked.
import { retryDelay } from '../net/client.ts';
import type { FetchError, FetchErrorKind } from '../net/fetch-error.ts';
import type { CrawlSettings } from './settings.ts';
import type { Task, Turn } from './store.ts';

const LONGEST_BACKOFF_MS = 30_000;
/** A few broken pages in a row are common on a healthy site, so the pause grows slowly. */
const FAILURES_PER_DOUBLING = 3;
const OVERLOADED = new Set<number | undefined>([429, 503]);
const NEVER_SENT = new Set<FetchErrorKind>(['url', 'private-address', 'dns', 'not-cached']);
const RAISE = 'longer than --max-wait (maxWait) allows';

export const NO_REQUEST: Turn = { requested: false };
export const ANSWERED: Turn = { requested: true, health: 'good' };

export function turnAfterFailure(error: FetchError, { host, failures }: Task, settings: CrawlSettings): Turn {
  if (!error.retryable) return NEVER_SENT.has(error.kind) ? NO_REQUEST : ANSWERED;
  const { retryAfter = 0 } = error;
  if (retryAfter > settings.maxWait) return giveUp(`${error.reason}, ${RAISE}`);
  if (host.failingSince !== undefined && Date.now() - host.failingSince > settings.maxWait) {
    return giveUp(`the host has been failing for ${RAISE}, last with: ${error.reason}`);
  }
  const overloaded = OVERLOADED.has(error.status);
  // A page that fails again says nothing new about its host.
  if (failures > 0)
    return { requested: true, pause: overloaded ? retryWait(error, failures + 1, settings) : retryAfter };
  const pause =
    overloaded || host.failures > 0
      ? retryWait(error, 1 + host.failures / FAILURES_PER_DOUBLING, settings)
      : retryAfter;
  return { requested: true, health: 'bad', pause };
}

/** For an answer from a host with this `Crawl-delay`. */
export function turnUnder(crawlDelay: number | undefined, { maxWait }: CrawlSettings): Turn {
  if (crawlDelay === undefined || crawlDelay <= maxWait) return { ...ANSWERED, crawlDelay };
  return giveUp(`robots.txt asks for ${crawlDelay / 1000} s between requests, ${RAISE}`);
}

export function retryWait(error: FetchError, failures: number, settings: CrawlSettings): number {
  return Math.ceil(
    Math.min(retryDelay(error, failures, settings.retryDelay), Math.max(LONGEST_BACKOFF_MS, error.retryAfter ?? 0)),
  );
}

const giveUp = (reason: string): Turn => ({ requested: true, giveUp: reason });
