/**
 * As `{ ...base, ...more }`, for code that runs for each page. Where a literal begins with a spread and then adds to it,
 * Node 20 makes new hidden classes each time. That takes microseconds, and slows down all code that reads the object.
 */
export function extended<Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more);
}
