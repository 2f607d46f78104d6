import { detach } from './strings.ts';

const MOST_KEPT = 200;

/** Remembers what is worked out for each locale, time zone or word, since `Intl` is slow to ask. */
export function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const kept = new Map<string, Value>();
  return (key) => {
    const known = kept.get(key);
    if (known !== undefined || kept.has(key)) return known as Value;
    if (kept.size >= MOST_KEPT) kept.clear();
    const value = compute(key);
    kept.set(detach(key), value);
    return value;
  };
}
