// The politeness of a rendered page's own requests, which the scheduler does not see.
import { setTimeout as sleep } from 'node:timers/promises';
import { LONGEST_TIMER } from '../base/limits.ts';
import { Semaphore } from '../base/semaphore.ts';
import { FetchError } from '../net/fetch-error.ts';
import { fetcher } from '../net/fetcher.ts';
import { openRenderer } from '../net/render/renderer.ts';
import { type HostLimiter, limitPerHost, withHostLimit } from '../net/steps/host-limit.ts';
import { crawlUrl, hostOf, originOf, pathOf } from '../net/urls.ts';
import type { DownloaderParts } from './downloader.ts';
import { fetchRobots, type Notes, RobotsOfSites } from './robots/sites.ts';

/** The journal's part in it. A worker asks the coordinator, so that delays hold across workers. */
export interface SharedPace extends Notes {
  beginRequest(host: string, delay: number): number | Promise<number>;
  holdRequests(host: string, wait: number): unknown;
}

export type CrawlRendering = Awaited<ReturnType<typeof openRendering>>;

export async function openRendering({ client, options, settings, pace }: Omit<DownloaderParts<unknown>, 'reader'>) {
  const renderer = await openRenderer(client, { ...options, isForRecords: true });
  const ending = new AbortController();
  const atHost = limitPerHost(settings.perHost, hostOf);
  const steps = [renderer.step(limiterFor), withHostLimit(paced)];
  const ask = (origin: string) =>
    fetchRobots(origin, fetcher(client.transmit, steps), settings.userAgent, ending.signal);
  const robots = settings.robots ? new RobotsOfSites(pace, ask) : undefined;

  function limiterFor(page: string): HostLimiter {
    // The page holds one of its host's slots, which is all that the scheduler knows of.
    const slot = new Semaphore(1);
    return (address, send, signal) => {
      const url = crawlUrl(address);
      if (url === null) return send();
      const checked = () => checkRobots(url).then(() => paced(url, send, signal));
      return hostOf(url) === hostOf(page) ? slot.run(checked) : checked();
    };
  }

  async function checkRobots(url: string): Promise<void> {
    if (!robots) return;
    const origin = originOf(url);
    // The user should hear of what the page asked for, and not of the robots.txt.
    const asOwn = (error: unknown) => Promise.reject(error instanceof FetchError ? new FetchError(url, error) : error);
    const known = await robots.known(origin);
    const { allows, crawlDelay = 0 } = known ?? (await robots.learn(origin).catch(asOwn));
    const refusal = (reason: string) => new FetchError(url, { kind: 'render', reason });
    if (!allows(pathOf(url))) throw refusal('disallowed by robots.txt');
    if (crawlDelay > settings.maxWait) throw refusal('its Crawl-delay is longer than `maxWait` allows');
    // The request for the rules could not know of their delay.
    if (!known) await pace.holdRequests(hostOf(url), crawlDelay);
  }

  function paced<Result>(url: string, send: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const host = hostOf(url);
    const allowed = (wait = 0) => (wait <= settings.maxWait ? Math.max(wait, settings.delay) : settings.delay);
    return atHost(url, async () => {
      signal?.throwIfAborted();
      const delay = allowed((await robots?.known(originOf(url)))?.crawlDelay);
      for (let wait = await pace.beginRequest(host, delay); wait > 0; wait = await pace.beginRequest(host, delay)) {
        await sleep(Math.min(wait, LONGEST_TIMER), undefined, { signal });
      }
      let rest = delay;
      try {
        return await send();
      } catch (error) {
        if (error instanceof FetchError && error.retryable) rest = Math.max(rest, allowed(error.retryAfter));
        throw error;
      } finally {
        // Once the crawl is over, its journal may be gone.
        if (rest > 0 && !ending.signal.aborted) await pace.holdRequests(host, rest);
      }
    });
  }

  return {
    steps,
    close(): Promise<void> {
      ending.abort();
      return renderer.close();
    },
  };
}
