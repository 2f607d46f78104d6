// The politeness of a rendered page's own requests, which the scheduler does not see.
import { setTimeout as sleep } from 'node:timers/promises';
import { LONGEST_TIMER } from '../base/limits.ts';
import { Semaphore } from '../base/semaphore.ts';
import { FetchError } from '../net/fetch-error.ts';
import { fetcher, type Step } from '../net/fetcher.ts';
import { Renderer } from '../net/render/renderer.ts';
import { type HostLimiter, limitPerHost, withHostLimit } from '../net/steps/host-limit.ts';
import { crawlUrl, hostOf, originOf, pathOf } from '../net/urls.ts';
import type { DownloaderParts } from './downloader.ts';
import { fetchRobots, type Notes, RobotsOfSites } from './robots/sites.ts';

/** The journal's part in it. A worker asks the coordinator, so that delays hold across workers. */
export interface SharedPace extends Notes {
  beginRequest(host: string, delay: number): number | Promise<number>;
  holdRequests(host: string, wait: number): unknown;
}

type Parts = Omit<DownloaderParts<unknown>, 'reader'>;

export class CrawlRendering {
  readonly steps: Step[];
  private readonly renderer: Renderer;
  private readonly parts: Parts;
  private readonly robots: RobotsOfSites | undefined;
  private readonly atHost: HostLimiter;
  private readonly ending = new AbortController();

  static async open(parts: Parts): Promise<CrawlRendering> {
    return new CrawlRendering(await Renderer.open(parts.client, parts.options), parts);
  }

  private constructor(renderer: Renderer, parts: Parts) {
    const { client, settings, pace } = parts;
    this.renderer = renderer;
    this.parts = parts;
    this.atHost = limitPerHost(settings.perHost, hostOf);
    this.steps = [renderer.step((page) => this.limiterFor(page)), withHostLimit(this.paced)];
    const ask = (origin: string) =>
      fetchRobots(origin, fetcher(client.transmit, this.steps), settings.userAgent, this.ending.signal);
    if (settings.robots) this.robots = new RobotsOfSites(pace, ask);
  }

  close(): Promise<void> {
    this.ending.abort();
    return this.renderer.close();
  }

  private limiterFor(page: string): HostLimiter {
    // The page holds one of its host's slots, which is all that the scheduler knows of.
    const slot = new Semaphore(1);
    return (address, send, signal) => {
      const url = crawlUrl(address);
      if (url === null) return send();
      const checked = () => this.checkRobots(url).then(() => this.paced(url, send, signal));
      return hostOf(url) === hostOf(page) ? slot.run(checked) : checked();
    };
  }

  private async checkRobots(url: string): Promise<void> {
    if (!this.robots) return;
    const origin = originOf(url);
    // The user should hear of what the page asked for, and not of the robots.txt.
    const asOwn = (error: unknown) => Promise.reject(error instanceof FetchError ? new FetchError(url, error) : error);
    const known = await this.robots.known(origin);
    const { allows, crawlDelay = 0 } = known ?? (await this.robots.learn(origin).catch(asOwn));
    const refusal = (reason: string) => new FetchError(url, { kind: 'render', reason });
    if (!allows(pathOf(url))) throw refusal('disallowed by robots.txt');
    if (crawlDelay > this.parts.settings.maxWait) throw refusal('its Crawl-delay is longer than `maxWait` allows');
    // The request for the rules could not know of their delay.
    if (!known) await this.parts.pace.holdRequests(hostOf(url), crawlDelay);
  }

  private readonly paced: HostLimiter = (url, send, signal) => {
    const { pace, settings } = this.parts;
    const host = hostOf(url);
    const allowed = (wait = 0) => (wait <= settings.maxWait ? Math.max(wait, settings.delay) : settings.delay);
    return this.atHost(url, async () => {
      signal?.throwIfAborted();
      const delay = allowed((await this.robots?.known(originOf(url)))?.crawlDelay);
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
        if (rest > 0 && !this.ending.signal.aborted) await pace.holdRequests(host, rest);
      }
    });
  };
}
