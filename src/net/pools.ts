import { Dispatcher, type Pool } from 'undici';

/** Well above the hosts that a crawl is busy with at once. */
const KEPT_ORIGINS = 128;

/** A pool for each origin used lately. undici's `Agent` keeps all until they time out: thousands, in a wide crawl. */
export class Pools extends Dispatcher {
  /** The one used longest ago comes first. */
  private readonly pools = new Map<string, Pool>();
  private readonly open: (origin: string) => Pool;

  constructor(open: (origin: string) => Pool) {
    super();
    this.open = open;
  }

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const origin = String(options.origin);
    const pool = this.pools.get(origin) ?? this.open(origin);
    this.pools.delete(origin);
    if (this.pools.set(origin, pool).size > KEPT_ORIGINS) {
      const [[name, oldest]] = this.pools;
      this.pools.delete(name);
      // Its requests under way are finished first.
      oldest.close(() => {});
    }
    return pool.dispatch(options, handler);
  }
}
