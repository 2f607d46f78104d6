import { setTimeout as sleep } from 'node:timers/promises';
import { FetchError } from '../fetch-error.ts';
import type { Step } from '../fetcher.ts';
import type { Request } from '../request.ts';

const LONGEST_BACKOFF_MS = 30_000;
const NOT_ACTED_ON = new Set<number | undefined>([408, 429, 503]);

/** Whether the failure may pass. A POST that the server may have acted on is not sent again. */
export function mayRepeat({ method }: Request<unknown>, error: FetchError): boolean {
  return error.retryable && (method !== 'POST' || error.wasNotSent || NOT_ACTED_ON.has(error.status));
}

/** The wait in milliseconds after `failures` failed attempts. Jitter keeps many clients from returning at once. */
export function retryWait({ retryAfter = 0 }: FetchError, failures: number, firstDelay: number): number {
  const backoff = Math.min(firstDelay * 2 ** (failures - 1), Math.max(firstDelay, LONGEST_BACKOFF_MS));
  return Math.ceil(Math.max(backoff * (0.5 + Math.random() / 2), retryAfter));
}

/** Waits and asks again, until the request's deadline. A crawl queues the request again instead. */
export function retry(settings: { retries: number; retryDelay: number; timeout: number }): Step {
  return (next) => async (given) => {
    const { signal, deadline = performance.now() + settings.timeout } = given;
    for (let failures = 1; ; failures++) {
      try {
        return await next({ ...given, deadline });
      } catch (error) {
        if (!(error instanceof FetchError) || failures > settings.retries || !mayRepeat(given, error)) throw error;
        const wait = retryWait(error, failures, settings.retryDelay);
        if (error.kind === 'timeout' || performance.now() + wait >= deadline) throw error;
        await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
      }
    }
  };
}
