import path from 'node:path';
import { type ClientOptions, NET_DEFAULTS } from '../net/options.ts';
import type { PolitenessOptions, ScopeOptions } from './options.ts';

/** How the loop behaves. Plain data, so it can travel to a worker. Times are in milliseconds. */
export interface CrawlSettings
  extends Required<ScopeOptions & PolitenessOptions>,
    Required<Pick<ClientOptions, 'userAgent' | 'retries' | 'retryDelay' | 'maxRedirects'>> {}

export const CRAWL_DEFAULTS = {
  concurrency: 16,
  perHost: 2,
  delay: 250,
  maxPages: 100_000,
  maxDepth: 1000,
  include: [],
  exclude: [],
  sites: [],
  robots: true,
  userAgent: NET_DEFAULTS.userAgent,
  retries: NET_DEFAULTS.retries,
  retryDelay: 500,
  maxRedirects: NET_DEFAULTS.maxRedirects,
  maxWait: 600_000,
} as const;

export const defaultStateFolder = (recipeFile: string) => path.join('.tagsift', path.basename(recipeFile));

/** Fills in the defaults, and leaves out whatever else `given` holds. */
export function crawlSettings(given: Partial<CrawlSettings>, seedCount = 0): CrawlSettings {
  const settings: Record<string, unknown> = {
    ...CRAWL_DEFAULTS,
    waitsForHosts: true,
    maxPages: CRAWL_DEFAULTS.maxPages + seedCount,
  };
  for (const [name, usual] of Object.entries(settings)) {
    const value = given[name as keyof CrawlSettings];
    if (value === undefined) continue;
    // JSON has no infinity.
    if (typeof value === 'number') settings[name] = Math.min(Math.floor(value), Number.MAX_SAFE_INTEGER);
    else settings[name] = Array.isArray(usual) ? [value].flat() : value;
  }
  return settings as unknown as CrawlSettings;
}
