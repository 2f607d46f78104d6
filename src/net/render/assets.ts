import { LRUCache } from 'lru-cache';
import { type HttpResponse, headerValue } from '../messages.ts';

const MOST_BYTES = 64 * 1024 ** 2;
const KEPT_MS = 10 * 60_000;

/** Scripts and styles, which most pages of a site share. Each tab starts with an empty cache of its own. */
export class Assets extends LRUCache<string, HttpResponse> {
  constructor() {
    super({ maxSize: MOST_BYTES, sizeCalculation: ({ body }, key) => key.length + body.length });
  }

  keep(key: string, response: HttpResponse): void {
    const control = headerValue(response.headers, 'cache-control') ?? '';
    if (response.status !== 200 || response.headers['set-cookie'] || /no-store|no-cache/i.test(control)) return;
    const lifetime = Number(/\bmax-age=(\d+)/i.exec(control)?.[1] ?? Number.POSITIVE_INFINITY) * 1000;
    if (lifetime > 0) this.set(key, response, { ttl: Math.min(lifetime, KEPT_MS) });
  }
}
