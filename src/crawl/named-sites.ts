import { urlPattern } from '../base/url-pattern.ts';
import { AddressRules } from '../net/addresses.ts';
import type { HttpClient } from '../net/client.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { ClientOptions } from '../net/options.ts';
import { crawlUrl, hostOf, siteOf } from '../net/urls.ts';
import type { Journal } from './journal/journal.ts';
import { type Scope, sitesTest } from './scope.ts';

/** What the user gave, as against what a recipe adds to it. */
export interface UserScope extends Pick<ClientOptions, 'namedUrls' | 'credentialUrls' | 'allowPrivate' | 'lookup'> {
  sites: readonly string[];
  include: readonly string[];
  /** Whether the seeds are the user's, and not the recipe's `start`. */
  hasSeeds: boolean;
  hasCredentials: boolean;
}

const movedNote = (url: string) => `moved to ${siteOf(url)}`;

/**
 * A recipe may be a stranger's, and can put a page's text into a URL. So a host or port that only the recipe names is
 * not asked in a run with credentials, and is not let off the address rules because another port of it was named.
 */
export class NamedSites {
  private readonly user: UserScope;
  private readonly journal: Journal;
  private readonly tests: ((url: string) => boolean)[];
  private readonly client: HttpClient;
  private readonly rules: AddressRules;

  constructor(user: UserScope, journal: Journal, scope: Scope, client: HttpClient) {
    const { namedUrls = [], credentialUrls = [], allowPrivate, lookup } = user;
    const typed = new Set([...namedUrls, ...credentialUrls].flatMap((url) => crawlUrl(url) ?? []).map(siteOf));
    this.user = user;
    this.journal = journal;
    this.client = client;
    this.rules = new AddressRules({ allowPrivate, lookup });
    this.tests = [
      (url) => typed.has(siteOf(url)) || (user.hasSeeds && scope.isOnSeedSite(url)),
      sitesTest(user.sites),
      ...user.include.map(urlPattern).flatMap(({ namesHost, matches }) => (namesHost ? matches : [])),
      (url) => journal.note(movedNote(url)) === true,
    ];
  }

  has(url: string): boolean {
    return this.tests.some((test) => test(url));
  }

  /** A seed of the user's may say where it has moved to. A recipe could start at a URL that redirects anywhere. */
  noteMove(from: string, to: string): void {
    if (this.user.hasSeeds && this.has(from)) this.journal.setNote(movedNote(to), true);
  }

  /** For a URL that the user did not name. Rejects if it may not be asked for. */
  async check(url: string): Promise<void> {
    if (this.user.hasCredentials) {
      const reason = `only the recipe names ${hostOf(url)}, and this run holds credentials; if pages may be sent there, name it with \`sites\``;
      throw new FetchError(url, { kind: 'url', reason });
    }
    const { hostname } = new URL(url);
    const refusal = this.client.mayBePrivate(hostname) ? await this.rules.refuse(hostname) : undefined;
    if (refusal) throw new FetchError(url, refusal.failure);
  }
}
