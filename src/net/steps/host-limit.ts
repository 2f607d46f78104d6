import { LruMap } from '../../base/lru-map.ts';
import { Semaphore } from '../../base/semaphore.ts';
import type { Step } from '../fetcher.ts';

const REMEMBERED_HOSTS = 10_000;

/** Calls `send` when the URL's host may be asked, or rejects with a `FetchError` if it may not. */
export type HostLimiter = <Result>(url: string, send: () => Promise<Result>, signal?: AbortSignal) => Promise<Result>;

export function withHostLimit(turn: HostLimiter): Step {
  return (next) => (request) => turn(request.url, () => next(request), request.signal);
}

export function limitPerHost(perHost: number, hostOf = (url: string) => URL.parse(url)?.hostname ?? ''): HostLimiter {
  const semaphores = new LruMap<Semaphore>(REMEMBERED_HOSTS);
  return (url, send) => {
    const semaphore = semaphores.get(hostOf(url)) ?? new Semaphore(perHost);
    semaphores.set(hostOf(url), semaphore);
    return semaphore.run(send);
  };
}
