// Which of several proxies serves a site, and whose fault a failure is.
import { hash } from 'node:crypto';
import { LruMap } from '../base/lru-map.ts';
import { registrableDomain } from './cookies.ts';
import { FetchError } from './fetch-error.ts';
import type { ProxyServer } from './proxies.ts';
import { bareHost } from './target.ts';

const FIRST_REST_MS = 30_000;
const LONGEST_REST_MS = 600_000;
const REMEMBERED_SITES = 100_000;
/** If so many working proxies cannot reach a site, the site is down. */
const MOST_OPINIONS = 3;
/** While a site goes on failing, other proxies are tried once in so many failures. */
const FAILURES_PER_TRIAL = 12;
const GATEWAY_STATUSES = new Set<number | undefined>([502, 504]);

interface Member {
  server: ProxyServer;
  /** Rests since its last answer. */
  rests: number;
  restsUntil: number;
  hasAnswered: boolean;
}

interface Session {
  member: Member;
  /** Failures in a row that may be the proxy's or the site's. */
  doubts: number;
}

/**
 * A site and its subdomains share cookies, so they keep one proxy for as long as that works for them. A proxy that
 * fails where another succeeds rests, which means that it gets no further sites.
 */
export class ProxyPool {
  private readonly members: Member[];
  private readonly sessions = new LruMap<Session>(REMEMBERED_SITES);
  /** Since when no proxy has been reached. */
  private downSince: number | undefined;

  constructor(servers: ProxyServer[]) {
    this.members = servers.map((server) => ({ server, rests: 0, restsUntil: 0, hasAnswered: false }));
  }

  get size(): number {
    return this.members.length;
  }

  serverFor(url: URL): ProxyServer {
    return this.sessionOf(url).member.server;
  }

  /** The place in the pool of the site's proxy, if it has one yet. With `keep`, processes agree on it. */
  placeFor(url: URL): number | undefined {
    const session = this.sessions.get(this.siteOf(url));
    return session && this.members.indexOf(session.member);
  }

  keep(url: URL, place: number): void {
    const member = this.members[place];
    if (member && place !== this.placeFor(url)) this.sessions.set(this.siteOf(url), { member, doubts: 0 });
  }

  /** Makes the attempt through the site's proxy, and through others if the request never left that one. */
  async send<Result>(url: URL, attempt: (server: ProxyServer) => Promise<Result>, warn: (message: string) => void) {
    const session = this.sessionOf(url);
    const first = session.member;
    const suspects = new Map<Member, FetchError>();
    let outage: [FetchError, Member] | undefined;
    for (const member of this.candidates(url, session)) {
      const answered = () => {
        for (const [other, { reason }] of suspects) this.rest(other, reason, warn);
        if (first !== member && session.doubts > 0) this.rest(first, `it does not reach ${url.host}`, warn);
        Object.assign(member, { rests: 0, restsUntil: 0, hasAnswered: true });
        // A request that was under way while its site moved does not move it back.
        if (session.member === first) Object.assign(session, { member, doubts: 0 });
        this.downSince = undefined;
      };
      try {
        const result = await attempt(member.server);
        answered();
        return result;
      } catch (error) {
        if (!(error instanceof FetchError)) throw error;
        if (error.proxyOutage) {
          this.rest(member, error.reason, warn);
          if (!outage?.[0].retryable) outage = [error, member];
          continue;
        }
        this.downSince = undefined;
        if (error.wasNotSent && (error.retryable || error.kind === 'proxy')) {
          if (suspects.set(member, error).size < MOST_OPINIONS) continue;
          break;
        }
        if (mayBeOfProxy(error, url, member.server)) session.doubts++;
        else if (error.status !== undefined) answered();
        throw error;
      }
    }
    const [ofSite] = suspects.values();
    throw ofSite ?? this.outageError(...(outage as [FetchError, Member]));
  }

  /** A request that may have arrived is not sent twice, so after such failures it is the site's next that tries another. */
  private *candidates(url: URL, { member: own, doubts }: Session): Generator<Member> {
    const patience = own.hasAnswered && !isResting(own) ? 2 : 1;
    const trial = (doubts % FAILURES_PER_TRIAL) - patience;
    const isTrial = trial >= 0 && trial < Math.min(MOST_OPINIONS, this.size) - 1;
    if (!isTrial) yield own;
    const others = this.ranked(url).filter((member) => member !== own);
    yield* isTrial ? [...others.slice(trial), own, ...others.slice(0, trial)] : others;
  }

  /** By a hash, so that workers and later runs choose alike. Those that rest come last. */
  private ranked(url: URL): Member[] {
    const site = this.siteOf(url);
    const ranks = this.members.map((member) => {
      const { url, login } = member.server;
      return { member, rank: Number(isResting(member)) + hash('sha256', `${site} ${url} ${login?.user}`) };
    });
    return ranks.sort((a, b) => (a.rank < b.rank ? -1 : 1)).map(({ member }) => member);
  }

  private sessionOf(url: URL): Session {
    const site = this.siteOf(url);
    const session = this.sessions.get(site) ?? { member: this.ranked(url)[0], doubts: 0 };
    this.sessions.set(site, session);
    return session;
  }

  private siteOf({ hostname }: URL): string {
    return this.size > 1 ? registrableDomain(bareHost(hostname)) : '';
  }

  private rest(member: Member, reason: string, warn: (message: string) => void): void {
    if (this.size === 1 || isResting(member)) return;
    if (member.rests === 0) warn(`the proxy ${member.server.url.host} rests: ${reason}`);
    member.restsUntil = Date.now() + Math.min(FIRST_REST_MS * 2 ** member.rests++, LONGEST_REST_MS);
  }

  private outageError(error: FetchError, { server }: Member): FetchError {
    this.downSince ??= Date.now();
    const proxyOutage = { lasted: Date.now() - this.downSince, hasWorked: this.members.some((one) => one.hasAnswered) };
    const others = this.size > 1 ? ', and no other works' : '';
    const reason = `${error.reason} (proxy ${server.url.host}${others})`;
    return new FetchError(error.url, { ...error, cause: error.cause, reason, proxyOutage });
  }
}

const isResting = ({ restsUntil }: Member) => restsUntil > Date.now();

/** Through a tunnel it is the site that answers. Without one, a proxy's silence or error page looks like the site's. */
function mayBeOfProxy({ kind, status, headers }: FetchError, url: URL, { url: proxy }: ProxyServer): boolean {
  if (url.protocol !== 'http:' || proxy.protocol !== 'http:') return false;
  if (kind !== 'status') return kind === 'connection' || kind === 'timeout' || kind === 'protocol';
  return GATEWAY_STATUSES.has(status) || Boolean(headers?.['x-squid-error'] ?? headers?.['proxy-status']);
}
