import type { Cookie, SerializedCookie } from 'tough-cookie';
import { type Cookies, registrableDomain } from '../../net/cookies.ts';
import { bareHost } from '../../net/target.ts';
import { type RemoteTask, seal, unseal, urlOf, type WorkerSetup } from './protocol.ts';

/** With the time at which it was set, by the coordinator's clock. A removed cookie is one that has expired. */
type TimedCookie = [time: number, cookie: SerializedCookie];
type Message = { now: number; cookies: TimedCookie[] };

/** Milliseconds by which a change is dated after the one that it replaces, whatever the clocks say. */
const TICK = 0.001;

/** Keeps the jars of a coordinator and its workers alike. Of two values of a cookie, each jar keeps the later. */
export class SharedCookies {
  private readonly jar: Cookies;
  private readonly setup: WorkerSetup;
  private readonly isWorker: boolean;
  /** By domain, and then by name and path. */
  private readonly latest = new Map<string, Map<string, TimedCookie>>();
  private readonly changes: TimedCookie[] = [];
  private clockOffset = 0;

  constructor(jar: Cookies, setup: WorkerSetup, role: 'coordinator' | 'worker') {
    this.jar = jar;
    this.setup = setup;
    this.isWorker = role === 'worker';
    jar.watch((cookie) => this.noteChange(cookie));
  }

  /** What the tasks' hosts can get, sealed. A rendered page also gets what it may send to its site's other hosts. */
  forTasks(tasks: RemoteTask[]): string {
    const wholeSites = this.setup.options.isRendered === true;
    if (this.latest.size === 0) return this.sealed([]);
    const hosts = new Set(tasks.map((task) => bareHost(new URL(urlOf(task)).hostname)));
    const sites = new Set(wholeSites ? Array.from(hosts, registrableDomain) : []);
    const domains = wholeSites
      ? [...this.latest.keys()].filter((domain) => sites.has(registrableDomain(domain)))
      : [...new Set([...hosts].flatMap(withParents))];
    const cookies = domains.flatMap((domain) => [...(this.latest.get(domain)?.values() ?? [])]);
    return this.sealed(cookies.filter(([, { hostOnly, domain }]) => wholeSites || !hostOnly || hosts.has(`${domain}`)));
  }

  /** What the sites have set since the last call, sealed. */
  takeChanges(): string | undefined {
    return this.changes.length > 0 ? this.sealed(this.changes.splice(0)) : undefined;
  }

  merge(sealed: string | undefined): void {
    if (sealed === undefined) return;
    const { now, cookies } = unseal<Message>(sealed, this.setup.key);
    if (this.isWorker) this.clockOffset = now - performance.now();
    for (const timed of cookies) {
      if (timed[0] <= this.timeOf(timed[1])) continue;
      this.remember(timed);
      this.jar.restore(timed[1]);
    }
  }

  private noteChange(changed: Cookie): void {
    const cookie = changed.toJSON();
    const timed: TimedCookie = [Math.max(performance.now() + this.clockOffset, this.timeOf(cookie) + TICK), cookie];
    this.remember(timed);
    if (this.isWorker) this.changes.push(timed);
  }

  private timeOf(cookie: SerializedCookie): number {
    return this.latest.get(`${cookie.domain}`)?.get(nameOf(cookie))?.[0] ?? 0;
  }

  private remember(timed: TimedCookie): void {
    const domain = `${timed[1].domain}`;
    this.latest.set(domain, (this.latest.get(domain) ?? new Map()).set(nameOf(timed[1]), timed));
  }

  private sealed(cookies: TimedCookie[]): string {
    return seal({ now: performance.now(), cookies } satisfies Message, this.setup.key);
  }
}

const nameOf = ({ key = '', path }: SerializedCookie) => `${key};${path}`;
const withParents = (host: string) => host.split('.').map((_, index, labels) => labels.slice(index).join('.'));
