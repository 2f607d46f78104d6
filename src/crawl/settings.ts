import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { NET_DEFAULTS } from '../net/options.ts';

/** How the loop behaves. Plain data, so it can travel to a worker. Times are in milliseconds. */
export interface CrawlSettings {
  /** Requests at once, in all and to one host. */
  concurrency: number;
  perHost: number;
  /** Between requests to a host. A longer `Crawl-delay` outranks it. */
  delay: number;
  /** Pages fetched or failed. The default is on top of the seeds. */
  maxPages: number;
  /** Links from a seed. */
  maxDepth: number;
  /** URL globs. If there are any, a link must match one of `include`, and it must match none of `exclude`. */
  include: readonly string[];
  exclude: readonly string[];
  /** Hosts that count as the seeds' sites do, such as `*.example.com`. */
  sites: readonly string[];
  /** Whether robots.txt is obeyed. */
  robots: boolean;
  /** Its first word is the name looked for in robots.txt. */
  userAgent: string;
  retries: number;
  retryDelay: number;
  maxRedirects: number;
  /** A host is given up once it has failed for this long, or asks for a longer wait. */
  maxWait: number;
  /** @internal Whether a page outlasts its retries while its host is down. */
  waitsForHosts: boolean;
}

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
} as const satisfies Omit<CrawlSettings, 'waitsForHosts'>;

export const defaultStateFolder = (recipeFile: string) => path.join('.tagsift', path.basename(recipeFile));

const AT_LEAST_ONE = new Set(['concurrency', 'perHost', 'maxPages']);

/** Fills in the defaults, checks the values, and leaves out whatever else `given` holds. */
export function crawlSettings(given: Partial<CrawlSettings>, seedCount = 0): CrawlSettings {
  const settings: Record<string, unknown> = {
    ...CRAWL_DEFAULTS,
    waitsForHosts: true,
    maxPages: CRAWL_DEFAULTS.maxPages + seedCount,
  };
  for (const [name, usual] of Object.entries(settings)) {
    const value = given[name as keyof CrawlSettings];
    if (value === undefined) continue;
    if (typeof usual === 'number') settings[name] = checkedNumber(name, value);
    else settings[name] = Array.isArray(usual) ? [value].flat() : value;
  }
  return settings as unknown as CrawlSettings;
}

function checkedNumber(name: string, value: unknown): number {
  const least = AT_LEAST_ONE.has(name) ? 1 : 0;
  // JSON has no infinity.
  if (typeof value === 'number' && value >= least) return Math.min(Math.floor(value), Number.MAX_SAFE_INTEGER);
  throw new UsageError(`\`${name}\` must be a number of ${least} or more, not ${String(value)}`);
}
