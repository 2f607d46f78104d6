/** The first value that any of the items gives. The others are not read. */
export function firstOf<Item>(items: Item[], read: (item: Item) => string | null): string | null {
  for (const item of items) {
    const value = read(item);
    if (value !== null) return value;
  }
  return null;
}
