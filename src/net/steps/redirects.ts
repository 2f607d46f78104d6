import { counted } from '../../base/counted.ts';
import { FetchError } from '../fetch-error.ts';
import type { FetchRequest, Step } from '../fetcher.ts';
import { refreshTarget } from '../refresh.ts';
import type { Request } from '../request.ts';
import { parseTarget } from '../target.ts';
import { originOf } from '../urls.ts';

export type Redirect = { status: number; location: string; isByScript?: boolean };

const KEEPS_METHOD = new Set([307, 308]);

/**
 * The request that a redirect leads to. A URL seen before proves no loop, as a site may send us away and back to set a
 * cookie, so only the count ends a chain.
 */
export function redirected<Given extends Request<unknown>>(
  request: Given,
  { status, location, isByScript }: Redirect,
  { maxRedirects, isSeenBefore }: { maxRedirects: number; isSeenBefore: boolean },
): Given {
  const { start = request.url, hops = 0, circling = 0 } = request.redirect ?? {};
  const refusal = (reason: string) => new FetchError(start, { kind: 'redirect', reason });
  if (hops >= maxRedirects)
    throw refusal(isSeenBefore ? 'redirect loop' : `more than ${counted(maxRedirects, 'redirect')}`);
  const scriptOf = isByScript ? request.url : request.redirect?.scriptOf;
  const redirect = { start, hops: hops + 1, circling: isSeenBefore ? circling + 1 : 0, scriptOf };
  const isSameOrigin = originOf(location) === originOf(request.url);
  const next = { ...request, url: location, redirect, headers: isSameOrigin ? request.headers : undefined };
  if (request.method !== 'POST') return next;
  if (!KEEPS_METHOD.has(status))
    return { ...next, method: undefined, body: undefined, headers: withoutType(next.headers) };
  // The body may hold a password.
  if (!isSameOrigin) throw refusal(`the POST was redirected to ${location}; use that URL`);
  return next;
}

/** Follows redirects at once, all within `timeout`. A crawl queues them instead. */
export function followRedirects(maxRedirects: number, timeout?: number): Step {
  return (next) => async (given) => {
    const { href } = parseTarget(given.url).url;
    const seen = [];
    let request: FetchRequest = {
      ...given,
      url: href,
      start: given.url,
      deadline: timeout && performance.now() + timeout,
    };
    try {
      for (;;) {
        const response = await next(request);
        const { location } = response;
        if (location === undefined) return response;
        seen.push(request.url);
        request = redirected(
          request,
          { ...response, location },
          { maxRedirects, isSeenBefore: seen.includes(location) },
        );
        // The caller's headers return when a redirect does, by then with a GET.
        if (originOf(location) === originOf(href)) request.headers ??= withoutType(given.headers);
      }
    } catch (error) {
      if (!(error instanceof FetchError) || error.url === href || !request.redirect) throw error;
      const reason = `${error.reason} (after a redirect to ${request.url})`;
      throw new FetchError(href, { ...error, reason, body: error.body, cause: error.cause });
    }
  };
}

/** Makes a redirect of a page that sends a browser on at once, by its `Refresh` header or a `<meta>`. */
export const refreshAsRedirect: Step = (next) => async (request) => {
  const response = await next(request);
  const location = request.read === 'page' && response.status < 300 ? refreshTarget(response) : undefined;
  return location === undefined
    ? response
    : { ...response, status: 302, body: Buffer.alloc(0), stopped: false, location };
};

function withoutType(headers: Request['headers']): Request['headers'] {
  return headers && Object.fromEntries(Object.entries(headers).filter(([name]) => !/^content-type$/i.test(name)));
}
