import { Gate } from '../../base/gate.ts';
import { Recent } from '../../base/recent.ts';
import type { Step } from '../fetcher.ts';

const REMEMBERED_HOSTS = 10_000;

/** Calls `send` when the URL's host may be asked, or rejects with a `FetchError` if it may not. */
export type HostLimiter = <Result>(url: string, send: () => Promise<Result>, signal?: AbortSignal) => Promise<Result>;

export function withHostLimit(turn: HostLimiter): Step {
  return (next) => (request) => turn(request.url, () => next(request), request.signal);
}

export function limitPerHost(perHost: number, hostOf = (url: string) => URL.parse(url)?.hostname ?? ''): HostLimiter {
  const gates = new Recent<Gate>(REMEMBERED_HOSTS);
  return (url, send) => {
    const gate = gates.get(hostOf(url)) ?? new Gate(perHost);
    gates.set(hostOf(url), gate);
    return gate.run(send);
  };
}
