import { FetchError } from '../../net/fetch-error.ts';
import type { HttpRequest, StopWhen } from '../../net/messages.ts';
import { Recent } from '../recent.ts';
import type { CrawlStore } from '../store.ts';
import type { Fetch } from '../visitor.ts';
import { parseRobots, productToken, type Robots, robotsTest } from './rules.ts';

const LIFETIME_MS = 24 * 3600 * 1000;
const MAX_REDIRECTS = 5;
/** The RFC asks that at least 500 KiB be read. */
const MAX_BYTES = 512 * 1024;
const REMEMBERED_ORIGINS = 500;
/** Ends the reason of a page that failed before it was asked for. */
export const OF_ROBOTS = ' (asking for robots.txt)';
const NO_RULES: Robots = { rules: [], sitemaps: [] };

interface Noted extends Omit<Robots, 'sitemaps'> {
  expires: number;
}

export interface Permissions extends Omit<Noted, 'rules'> {
  allows(path: string): boolean;
}

/** The rules of each origin. The store keeps them, so that workers share them and memory need not hold them all. */
export class RobotsOfSites {
  private readonly recent = new Recent<Permissions>(REMEMBERED_ORIGINS);
  private readonly fetching = new Map<string, Promise<Permissions>>();
  private readonly store: CrawlStore;
  private readonly fetch: Fetch;
  private readonly userAgent: string;

  constructor(store: CrawlStore, fetch: Fetch, userAgent: string) {
    this.store = store;
    this.fetch = fetch;
    this.userAgent = userAgent;
  }

  /** Without asking the site. */
  async known(origin: string): Promise<Permissions | undefined> {
    const recent = this.recent.get(origin);
    if (recent && recent.expires > Date.now()) return recent;
    const noted = await this.store.note<Noted>(`robots ${origin}`);
    return noted && noted.expires > Date.now() ? this.remember(origin, noted) : undefined;
  }

  /** Asks the site, unless that is under way. Rejects with a `FetchError` if its rules cannot be known. */
  learn(origin: string): Promise<Permissions> {
    const pending = this.fetching.get(origin) ?? this.ask(origin).finally(() => this.fetching.delete(origin));
    this.fetching.set(origin, pending);
    return pending;
  }

  private async ask(origin: string): Promise<Permissions> {
    const { rules, crawlDelay } = await fetchRobots(origin, this.fetch, this.userAgent);
    const noted = { rules, crawlDelay, expires: Date.now() + LIFETIME_MS };
    await this.store.setNote(`robots ${origin}`, noted);
    return this.remember(origin, noted);
  }

  private remember(origin: string, { rules, ...rest }: Noted): Permissions {
    const test = robotsTest(rules);
    // The file itself is always allowed, and is asked for as a page by those who want its sitemaps.
    const permissions = { ...rest, allows: (path: string) => path === '/robots.txt' || test(path) };
    this.recent.set(origin, permissions);
    return permissions;
  }
}

const ROBOTS_REQUEST: HttpRequest = {
  stopWhen(): StopWhen {
    let size = 0;
    return (chunk) => {
      size += chunk.length;
      return size > MAX_BYTES;
    };
  },
  maxBytes: MAX_BYTES + 1,
};

/** A file that is not there has no rules. One that is unreachable may have some, so that is an error. */
async function fetchRobots(origin: string, fetch: Fetch, userAgent: string): Promise<Robots> {
  let url = `${origin}/robots.txt`;
  try {
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const { location, body, stopped } = await fetch(url, ROBOTS_REQUEST);
      if (location === undefined) return parseRobots(stopped ? wholeLines(body) : body, productToken(userAgent));
      url = location;
    }
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    if (!isAbsent(error)) throw new FetchError(error.url, { ...error, reason: error.reason + OF_ROBOTS });
  }
  return NO_RULES;
}

/** Half a rule would say something else than the whole. */
function wholeLines(start: Buffer): Buffer {
  return start.subarray(0, Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r')) + 1);
}

function isAbsent({ kind, status = 0, retryable }: FetchError): boolean {
  return kind === 'redirect' || kind === 'not-cached' || (kind === 'status' && status < 500 && !retryable);
}
