/** A map that forgets what has not been used for long. It holds between `size` and twice `size` keys once full. */
export class LruMap<Value> {
  private fresh = new Map<string, Value>();
  private stale = new Map<string, Value>();
  private readonly size: number;

  constructor(size: number) {
    this.size = size;
  }

  get(key: string): Value | undefined {
    const fresh = this.fresh.get(key);
    if (fresh !== undefined) return fresh;
    const stale = this.stale.get(key);
    if (stale !== undefined) this.set(key, stale);
    return stale;
  }

  set(key: string, value: Value): void {
    if (this.fresh.set(key, value).size < this.size) return;
    this.stale = this.fresh;
    this.fresh = new Map();
  }

  clear(): void {
    this.fresh.clear();
    this.stale.clear();
  }
}
