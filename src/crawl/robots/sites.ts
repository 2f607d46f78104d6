import { LruMap } from '../../base/lru-map.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Fetch } from '../../net/fetcher.ts';
import type { HttpRequest, StopWhen } from '../../net/messages.ts';
import { followRedirects } from '../../net/steps/redirects.ts';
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

export interface Notes {
  note(key: string): unknown;
  setNote(key: string, value: unknown): unknown;
}

/** The rules of each origin. The journal keeps them, so that memory need not hold them all. */
export class RobotsOfSites {
  private readonly recent = new LruMap<Permissions>(REMEMBERED_ORIGINS);
  private readonly fetching = new Map<string, Promise<Permissions>>();
  private readonly notes: Notes;
  private readonly fetch: (origin: string) => Promise<Robots>;

  constructor(notes: Notes, fetch: RobotsOfSites['fetch']) {
    this.notes = notes;
    this.fetch = fetch;
  }

  /** Without asking the site. */
  async known(origin: string): Promise<Permissions | undefined> {
    const recent = this.recent.get(origin);
    if (recent && recent.expires > Date.now()) return recent;
    const noted = (await this.notes.note(`robots ${origin}`)) as Noted | undefined;
    return noted && noted.expires > Date.now() ? this.remember(origin, noted) : undefined;
  }

  /** Asks the site, unless that is under way. Rejects with a `FetchError` if its rules cannot be known. */
  learn(origin: string): Promise<Permissions> {
    const pending = this.fetching.get(origin) ?? this.ask(origin).finally(() => this.fetching.delete(origin));
    this.fetching.set(origin, pending);
    return pending;
  }

  private async ask(origin: string): Promise<Permissions> {
    const { rules, crawlDelay } = await this.fetch(origin);
    const noted = { rules, crawlDelay, expires: Date.now() + LIFETIME_MS };
    await this.notes.setNote(`robots ${origin}`, noted);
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
export async function fetchRobots(
  origin: string,
  fetch: Fetch,
  userAgent: string,
  signal: AbortSignal,
): Promise<Robots> {
  try {
    const request = { ...ROBOTS_REQUEST, url: `${origin}/robots.txt`, signal };
    const { body, stopped } = await followRedirects(MAX_REDIRECTS)(fetch)(request);
    return parseRobots(stopped ? wholeLines(body) : body, productToken(userAgent));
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
