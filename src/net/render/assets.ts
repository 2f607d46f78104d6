import { type HttpResponse, headerValue } from '../messages.ts';

const MOST_BYTES = 64 * 1024 ** 2;
const KEPT_MS = 10 * 60_000;

/** Scripts and styles, which most pages of a site share. Each tab starts with an empty cache of its own. */
export class Assets {
  private readonly kept = new Map<string, { response: HttpResponse; expires: number }>();
  private bytes = 0;

  get(key: string): HttpResponse | undefined {
    const found = this.kept.get(key);
    return found && found.expires > Date.now() ? found.response : undefined;
  }

  keep(key: string, response: HttpResponse): void {
    const control = headerValue(response.headers, 'cache-control') ?? '';
    if (response.status !== 200 || response.headers['set-cookie'] || /no-store|no-cache/i.test(control)) return;
    const lifetime = Number(/\bmax-age=(\d+)/i.exec(control)?.[1] ?? Number.POSITIVE_INFINITY) * 1000;
    this.drop(key);
    this.kept.set(key, { response, expires: Date.now() + Math.min(lifetime, KEPT_MS) });
    this.bytes += key.length + response.body.length;
    for (const oldest of this.kept.keys()) {
      if (this.bytes <= MOST_BYTES) break;
      this.drop(oldest);
    }
  }

  private drop(key: string): void {
    const found = this.kept.get(key);
    if (found) this.bytes -= key.length + found.response.body.length;
    this.kept.delete(key);
  }
}
