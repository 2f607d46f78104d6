import { lazy } from './lazy.ts';

const crypto = lazy(() => process.getBuiltinModule('node:crypto'));

/** Node's `hash`, for modules that `extract` loads but seldom calls: node:crypto takes as long to load as ten pages to read. */
export function hash(algorithm: string, data: string | Uint8Array, encoding: 'hex' | 'base64url' = 'hex'): string {
  return crypto().hash(algorithm, data, encoding);
}
