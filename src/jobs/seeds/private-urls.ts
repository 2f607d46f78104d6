import { counted } from '../../base/counted.ts';
import { Semaphore } from '../../base/semaphore.ts';
import type { ClientOptions } from '../../net/options.ts';
import { Transport } from '../../net/transport.ts';
import { crawlUrl, hostOf } from '../../net/urls.ts';

const LOOKUPS_AT_ONCE = 16;
const SHOWN_HOSTS = 3;

/** A crawl trusts its seed list as the user's own word, so a site must not get a private address into one. */
export class PrivateUrlFilter {
  private readonly transport: Transport;
  private readonly signal: AbortSignal | undefined;
  private readonly ownHosts: Set<string>;
  private readonly lookups = new Semaphore(LOOKUPS_AT_ONCE);
  private readonly isPrivate = new Map<string, boolean>();
  private readonly leftOut = new Set<string>();

  /** `ownUrls` are the source's addresses. Their hosts pass, on the same port alone. */
  constructor(ownUrls: readonly string[], { lookup, proxy, signal }: ClientOptions) {
    this.transport = new Transport({ lookup, proxy });
    this.signal = signal;
    this.ownHosts = new Set(ownUrls.flatMap((url) => crawlUrl(url) ?? []).map(hostOf));
  }

  /** The entries that may be listed. Each host is looked up once. */
  async allowed<Entry extends { url: string }>(entries: Entry[]): Promise<Entry[]> {
    const unknown = new Map<string, string>();
    for (const { url } of entries) {
      const host = hostOf(url);
      if (!this.ownHosts.has(host) && !this.isPrivate.has(host)) unknown.set(host, url);
    }
    const check = async (host: string, url: string) => {
      this.signal?.throwIfAborted();
      this.isPrivate.set(host, (await this.transport.refuse(new URL(url))) !== undefined);
    };
    await Promise.all(Array.from(unknown, ([host, url]) => this.lookups.run(() => check(host, url))));
    return entries.filter(({ url }) => {
      const isPrivate = this.isPrivate.get(hostOf(url));
      if (isPrivate) this.leftOut.add(url);
      return !isPrivate;
    });
  }

  /** Says what was left out since the last call, if anything. */
  takeWarning(): string | undefined {
    const urls = [...this.leftOut];
    if (urls.length === 0) return undefined;
    this.leftOut.clear();
    const hosts = [...new Set(urls.map(hostOf))];
    const shown = hosts.slice(0, SHOWN_HOSTS).join(', ') + (hosts.length > SHOWN_HOSTS ? ', ...' : '');
    return `left out ${counted(urls.length, 'URL')} with a private or local address (${shown}); allow that with \`allowPrivate\``;
  }
}
