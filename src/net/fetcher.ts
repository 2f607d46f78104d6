import type { HttpRequest, HttpResponse } from './messages.ts';
import type { Request } from './request.ts';

/** A request on its way through the steps, with how its answer is to be read. */
export interface FetchRequest extends Request<string | Uint8Array>, HttpRequest {
  /** On the clock of `performance.now()`. Default: the client's timeout from now. */
  deadline?: number;
  /** The headers that let the server say that a cached page is still right. */
  validators?: Record<string, string>;
  /** Error statuses whose bodies are read. Default: the client's, for a page. */
  allowStatus?: readonly number[];
  /** Hears of what a rendered page had to go without. */
  warn?: (message: string) => void;
}

/** Gives a page or a redirect. A failure is a `FetchError`. */
export type Fetch = (request: FetchRequest) => Promise<HttpResponse>;

/** Adds one thing to fetching, such as retries or the cache. */
export type Step = (next: Fetch) => Fetch;

/** Puts steps in front of `send`. A request passes through them in their order. */
export function fetcher(send: Fetch, steps: readonly (Step | undefined | false)[]): Fetch {
  return steps.reduceRight<Fetch>((next, step) => (step ? step(next) : next), send);
}
