import { LruMap } from '../base/lru-map.ts';
import { hostPattern, type UrlPattern, urlPattern } from '../base/url-pattern.ts';
import { hostOf, originOf, siteOf } from '../net/urls.ts';
import type { Journal } from './journal/journal.ts';
import type { CrawlSettings } from './settings.ts';

const REMEMBERED_SITES = 10_000;
/** The one objection that the user has not asked for. */
export const OFF_SITE = "is not on the seeds' sites; allow its host with `sites`";

/** Whether a URL is on one of `sites`, which are patterns for hosts and may be written as URLs. */
export function sitesTest(sites: readonly string[]): (url: string) => boolean {
  const hosts = sites.map((site) => hostPattern(site.replace(/^https?:\/\/|\/$/gi, '')));
  return (url) => hosts.some((matches) => matches(siteOf(url)) || matches(hostOf(url)));
}

/** Decides which URLs belong to a crawl. */
export class Scope {
  private readonly include: UrlPattern[];
  private readonly exclude: UrlPattern[];
  private readonly isOnFurtherSite: (url: string) => boolean;
  private readonly seedSites = new LruMap<boolean>(REMEMBERED_SITES);
  private readonly journal: Journal;
  /** Most of a page's links begin alike. */
  private lastSeedRoot: string | undefined;

  constructor({ include, exclude, sites }: CrawlSettings, journal: Journal) {
    this.include = include.map(urlPattern);
    this.exclude = exclude.map(urlPattern);
    this.isOnFurtherSite = sitesTest(sites);
    this.journal = journal;
  }

  excludes(url: string): boolean {
    return this.exclude.some(({ matches }) => matches(url));
  }

  /** Why the URL is out of scope, if it is. Seeds need not match `include`, so neither must their redirects or further pages. */
  objection(url: string, forSeed = false): string | undefined {
    if (this.excludes(url)) return 'is excluded';
    if (this.include.length > 0) {
      const matching = this.include.filter(({ matches }) => matches(url));
      if (matching.some(({ namesHost }) => namesHost)) return undefined;
      if (matching.length === 0 && !forSeed) return 'is not included';
    }
    if (this.isOnFurtherSite(url) || this.isOnSeedSite(url)) return undefined;
    return OFF_SITE;
  }

  /** For where a seed has moved to. */
  addSeedSite(url: string): void {
    this.journal.addSites([siteOf(url)]);
    this.seedSites.set(siteOf(url), true);
  }

  isOnSeedSite(url: string): boolean {
    if (this.lastSeedRoot !== undefined && url.startsWith(this.lastSeedRoot)) return true;
    const site = siteOf(url);
    const isSeeds = this.seedSites.get(site) ?? this.journal.hasSite(site);
    this.seedSites.set(site, isSeeds);
    if (isSeeds) this.lastSeedRoot = `${originOf(url)}/`;
    return isSeeds;
  }
}
