/** What became of each URL of a crawl, with redirects followed. */
export class Landings<Value> {
  private readonly values = new Map<string, Value>();
  private readonly redirects = new Map<string, string>();

  set(url: string, value: Value): void {
    this.values.set(url, value);
  }

  redirect(url: string, location: string): void {
    this.redirects.set(url, location);
  }

  /** The URLs from this one to where it ends. One that redirects and later answers, as for a cookie, ends there. */
  chain(url: string): string[] {
    const chain = [url];
    for (let last = url; !this.values.has(last); chain.push(last)) {
      const next = this.redirects.get(last);
      if (next === undefined || chain.includes(next)) break;
      last = next;
    }
    return chain;
  }

  get(url: string): Value | undefined {
    return this.values.get(url) ?? this.values.get(this.chain(url).at(-1) as string);
  }
}
