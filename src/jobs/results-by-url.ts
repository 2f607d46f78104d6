import { urlIdentity } from '../base/url-identity.ts';

/** What became of each URL of a crawl, with redirects followed. */
export class ResultsByUrl<Value> {
  private readonly values = new Map<string, Value>();
  private readonly redirects = new Map<string, string>();

  set(url: string, value: Value): void {
    this.values.set(urlIdentity(url), value);
  }

  redirect(url: string, location: string): void {
    this.redirects.set(urlIdentity(url), location);
  }

  /** The URLs from this one to where it ends. One that redirects and later answers, as for a cookie, ends there. */
  chain(url: string): string[] {
    const chain = [url];
    for (let last = url; !this.values.has(urlIdentity(last)); chain.push(last)) {
      const next = this.redirects.get(urlIdentity(last));
      if (next === undefined || chain.includes(next)) break;
      last = next;
    }
    return chain;
  }

  get(url: string): Value | undefined {
    return this.values.get(urlIdentity(url)) ?? this.values.get(urlIdentity(this.chain(url).at(-1) as string));
  }
}
