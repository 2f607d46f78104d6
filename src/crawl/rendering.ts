// A crawl's fetch step with a browser behind it.
import { setTimeout as sleep } from 'node:timers/promises';
import { Gate } from '../base/gate.ts';
import { LONGEST_TIMER } from '../base/limits.ts';
import type { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { InTurn } from '../net/render/relay.ts';
import { Renderer, type RendererOptions } from '../net/render/renderer.ts';
import { Recent } from './recent.ts';
import { RobotsOfSites } from './robots/sites.ts';
import type { CrawlParts } from './task-runner.ts';
import { crawlUrl, hostOf, originOf, pathOf } from './urls.ts';
import type { Fetch } from './visitor.ts';

const REMEMBERED_HOSTS = 10_000;

type Parts = Pick<CrawlParts, 'store' | 'settings' | 'onEvent'>;

/** All requests, those of a page and those of its scripts, keep their distance through the store, and so across workers. */
export class RenderingFetch {
  private readonly renderer: Renderer;
  private readonly client: HttpClient;
  private readonly parts: Parts;
  private readonly robots: RobotsOfSites | undefined;
  private readonly hostGates = new Recent<Gate>(REMEMBERED_HOSTS);
  private readonly ending = new AbortController();

  private constructor(renderer: Renderer, client: HttpClient, parts: Parts) {
    this.renderer = renderer;
    this.client = client;
    this.parts = parts;
    const { store, settings } = parts;
    const fetch: Fetch = (url, request) => this.fetch(url, { ...request, signal: this.ending.signal });
    if (settings.robots) this.robots = new RobotsOfSites(store, fetch, settings.userAgent);
  }

  static async open(client: HttpClient, options: RendererOptions, parts: Parts): Promise<RenderingFetch> {
    return new RenderingFetch(await Renderer.open(client, options), client, parts);
  }

  readonly fetch: Fetch = async (url, request) => {
    const { signal, read } = request;
    // Without the cache's validators: an unchanged shell says nothing of its content.
    const sent = read === 'page' ? { ...request, headers: undefined } : request;
    const response = await this.paced(url, () => this.client.send(url, sent), signal);
    if (read !== 'page' || response.location !== undefined) return response;
    const warn = (message: string) => this.parts.onEvent?.({ type: 'warning', message, url });
    // The page holds one of its host's slots, which is all that other workers know of.
    const slot = new Gate(1);
    const turn: InTurn = async (address, send, ended) => {
      const target = crawlUrl(address);
      if (target === null) return send();
      const checked = async () => {
        await this.checkRobots(target);
        return this.paced(target, send, ended);
      };
      return hostOf(target) === hostOf(url) ? slot.run(checked) : checked();
    };
    return this.renderer.render(response, { turn, warn, signal });
  };

  close(): Promise<void> {
    this.ending.abort();
    return this.renderer.close();
  }

  private async checkRobots(url: string): Promise<void> {
    if (!this.robots) return;
    const origin = originOf(url);
    // The user should hear of what the page asked for, and a robots.txt may redirect to another origin.
    const asOwn = (error: unknown) => Promise.reject(error instanceof FetchError ? new FetchError(url, error) : error);
    const known = await this.robots.known(origin);
    const { allows, crawlDelay = 0 } = known ?? (await this.robots.learn(origin).catch(asOwn));
    const refusal = (reason: string) => new FetchError(url, { kind: 'render', reason });
    if (!allows(pathOf(url))) throw refusal('disallowed by robots.txt');
    if (crawlDelay > this.parts.settings.maxWait) throw refusal('its Crawl-delay is longer than --max-wait allows');
    // The request for the rules could not know of their delay.
    if (!known) await this.parts.store.holdRequests(hostOf(url), crawlDelay);
  }

  private paced<Result>(url: string, send: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    const { store, settings } = this.parts;
    const host = hostOf(url);
    const gate = this.hostGates.get(host) ?? new Gate(settings.perHost);
    this.hostGates.set(host, gate);
    const allowed = (wait = 0) => (wait <= settings.maxWait ? Math.max(wait, settings.delay) : settings.delay);
    return gate.run(async () => {
      signal?.throwIfAborted();
      const delay = allowed((await this.robots?.known(originOf(url)))?.crawlDelay);
      for (let wait = await store.beginRequest(host, delay); wait > 0; wait = await store.beginRequest(host, delay)) {
        await sleep(Math.min(wait, LONGEST_TIMER), undefined, { signal });
      }
      let rest = delay;
      try {
        return await send();
      } catch (error) {
        if (error instanceof FetchError && error.retryable) rest = Math.max(rest, allowed(error.retryAfter));
        throw error;
      } finally {
        // Once the crawl is over, its store may be gone.
        if (rest > 0 && !this.ending.signal.aborted) await store.holdRequests(host, rest);
      }
    });
  }
}
