import { hostPattern, type UrlPattern, urlPattern } from '../base/url-pattern.ts';
import { Recent } from './recent.ts';
import type { CrawlSettings } from './settings.ts';
import type { CrawlStore } from './store.ts';
import { hostOf, siteOf } from './urls.ts';

const REMEMBERED_SITES = 10_000;
const OFF_SITE = "is not on the seeds' sites; allow its host with --site (sites)";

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
  private readonly seedSites = new Recent<boolean>(REMEMBERED_SITES);
  private readonly store: CrawlStore;

  constructor({ include, exclude, sites }: CrawlSettings, store: CrawlStore) {
    this.include = include.map(urlPattern);
    this.exclude = exclude.map(urlPattern);
    this.isOnFurtherSite = sitesTest(sites);
    this.store = store;
  }

  excludes(url: string): boolean {
    return this.exclude.some(({ matches }) => matches(url));
  }

  /**
   * Why the URL is out of scope, if it is. Seeds need not match `include`, so neither must their redirects.
   * The answer is a promise only where the store has to be asked, as most links are to a site just seen.
   */
  objection(url: string, forSeed = false): string | undefined | Promise<string | undefined> {
    if (this.excludes(url)) return 'is excluded';
    if (this.include.length > 0) {
      const matching = this.include.filter(({ matches }) => matches(url));
      if (matching.some(({ namesHost }) => namesHost)) return undefined;
      if (matching.length === 0 && !forSeed) return 'is not included';
    }
    if (this.isOnFurtherSite(url)) return undefined;
    const site = siteOf(url);
    const known = this.seedSites.get(site);
    if (known !== undefined) return known ? undefined : OFF_SITE;
    return this.store.hasSite(site).then((has) => {
      this.seedSites.set(site, has);
      return has ? undefined : OFF_SITE;
    });
  }
}
