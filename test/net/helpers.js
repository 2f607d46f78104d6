import { expect } from 'vitest';
import { HttpClient } from '../../src/net/client.ts';
import { FetchError } from '../../src/net/fetch-error.ts';
import { fakeLookup } from '../support/server.js';

/** No test reaches real DNS or a real proxy, and every name leads to loopback. */
export const ISOLATED = {
  proxy: false,
  lookup: fakeLookup({
    'a.test': '127.0.0.1',
    'b.test': '127.0.0.1',
    'sub.a.test': '127.0.0.1',
    localhost: '127.0.0.1',
  }),
};
export const LOCAL = { ...ISOLATED, allowPrivate: true, retryDelay: 1 };

export const client = (options) => new HttpClient({ ...LOCAL, ...options });

export const textAt = async (url, options, request) => String((await client(options).fetch(url, request)).body);

/** The FetchError that a call must end in. */
export async function failure(call) {
  const outcome = await call.catch((error) => error);
  expect(outcome).toBeInstanceOf(FetchError);
  expect(outcome.message).toBe(`${outcome.url}: ${outcome.reason}`);
  expect(outcome.message).not.toContain('\n');
  return outcome;
}

export function* forever(piece) {
  for (;;) yield piece;
}

export function pieces(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}

export const allClosed = (site) => expect.poll(() => site.open.size, { timeout: 20_000 }).toBe(0);
