import { urlIdentity } from '../base/url-identity.ts';
import { isLoginUrl } from '../extractors/barrier.ts';
import type { FetchError } from '../net/fetch-error.ts';
import { type Redirect, redirected } from '../net/steps/redirects.ts';
import { crawlUrl, hostOf, routeUrl } from '../net/urls.ts';
import type { CrawlRequest } from './request.ts';
import type { CrawlParts } from './task-runner.ts';
import type { NoPage } from './visitor.ts';

type Parts = Omit<CrawlParts<never>, 'downloader'>;

const redirectNote = (url: string) => `redirect ${urlIdentity(url)}`;

/** Makes a redirect's target a request like any other, so that it passes the same checks. */
export function queueRedirect(
  request: CrawlRequest,
  { status, location: address, isByScript }: Redirect,
  parts: Parts,
): { miss: NoPage; target?: CrawlRequest } {
  const { journal, scope, settings, visitor, namedSites, isRendered } = parts;
  // As in a browser, the fragment goes along unless the target has its own.
  const route = address.includes('#') ? '' : (/#.*/.exec(request.url)?.[0] ?? '');
  const location = (isRendered ? routeUrl(address + route) : crawlUrl(address)) ?? address;
  journal.setNote(redirectNote(request.url), location);
  let target: CrawlRequest;
  try {
    const isSeenBefore = redirectsTo(request.url, location, parts);
    target = redirected(
      request,
      { status, location, isByScript },
      { maxRedirects: settings.maxRedirects, isSeenBefore },
    );
  } catch (error) {
    return { miss: { outcome: 'failed', reason: (error as FetchError).reason, location, status } };
  }
  const isSeed = request.from === undefined;
  if (isSeed && !request.anywhere && hostOf(location) !== hostOf(request.url) && !isLoginUrl(location)) {
    namedSites?.noteMove(request.url, location);
    scope.addSeedSite(location);
  }
  const objection = scope.objection(location, isSeed || request.paging !== undefined);
  if (objection && (!request.anywhere || scope.excludes(location))) {
    const reason = `redirects to ${location}, which ${isLoginUrl(location) ? 'looks like a login and ' : ''}${objection}`;
    return { miss: { outcome: isSeed ? 'failed' : 'skipped', reason, location, status } };
  }
  target.outside = objection ? true : undefined;
  return { miss: { outcome: 'redirected', location, status }, target: visitor.redirecting?.(target) ?? target };
}

/** Goes by the redirects of the whole crawl: the URLs of a loop may each have been found by a link of their own. */
function redirectsTo(goal: string, first: string, { journal, settings }: Parts): boolean {
  let url: string | undefined = first;
  for (let hops = 0; url !== undefined && hops <= settings.maxRedirects; hops++) {
    if (urlIdentity(url) === urlIdentity(goal)) return true;
    url = journal.note<string>(redirectNote(url));
  }
  return false;
}
