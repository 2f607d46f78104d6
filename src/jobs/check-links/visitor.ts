import { errorCode } from '../../base/system-error.ts';
import type { CrawlRequest } from '../../crawl/request.ts';
import { OF_ROBOTS } from '../../crawl/robots/sites.ts';
import { CRAWL_DEFAULTS } from '../../crawl/settings.ts';
import type { Link, NoPage, SimpleVisitor, Visit } from '../../crawl/visitor.ts';
import { parse } from '../../dom/document.ts';
import { isChallenge } from '../../net/challenge.ts';
import { FetchError } from '../../net/fetch-error.ts';
import type { Step } from '../../net/fetcher.ts';
import type { HttpRequest, HttpResponse } from '../../net/messages.ts';
import { crawlUrl, siteOf } from '../../net/urls.ts';
import type { UrlKind } from '../../tree/urls/index.ts';
import { formatOf, pageReferences, type Reference, sheetReferences } from '../references.ts';
import type { CheckLinksOptions } from './check.ts';
import { anchorsOf, type Fault, isCheckable, type PageLink } from './report.ts';

/** The record of one URL. A refused HEAD has none. */
export type Checked = { fault?: Fault; anchors?: string[]; pageLinks?: PageLink[]; isSheet?: boolean };

/** A request's `data`: what it was linked as, or `leaf` for a URL whose own links are of no interest. */
type Role = UrlKind | 'leaf';

const WITH_GET = 'get';
const FOUND = 200;
const HEAD_REFUSED = 405;
const UNKNOWABLE = new Set(['private-address', 'proxy', 'too-large']);

/** Asks with GET where the body may be of use, for its links or its anchors, and with HEAD otherwise. */
export class LinkVisitor implements SimpleVisitor {
  /** URLs whose redirect has a fragment of its own, which replaces a link's. */
  readonly withOwnFragment = new Set<string>();
  private readonly options: CheckLinksOptions;
  private readonly isIgnored: (url: string) => boolean;
  /** Pages read only for their anchors, whose body has begun. They are there even if it never ends. */
  private readonly foundForAnchors = new Set<string>();
  private readonly outages = new Map<string, { count: number; error: FetchError }>();

  constructor(options: CheckLinksOptions, isIgnored: (url: string) => boolean) {
    this.isIgnored = isIgnored;
    this.options = options;
  }

  request(request: CrawlRequest): HttpRequest {
    if (!this.needsBody(request)) return request.variant === WITH_GET ? { read: 'nothing' } : { method: 'HEAD' };
    return {
      stopWhen: ({ contentType }) => {
        if (!isInside(request) && request.data !== 'style') this.foundForAnchors.add(request.url);
        const isOfUse = formatOf(contentType, kindOf(request)) !== undefined;
        // Only the body tells what one of a vague type is, and a download is not fetched whole for that.
        let verdict: boolean | undefined;
        return (chunk) => {
          verdict ??= !isOfUse || formatOf(contentType, kindOf(request), chunk) === undefined;
          return verdict;
        };
      },
    };
  }

  /** Makes a refused HEAD an answer, so that it is not retried and the GET waits for its turn like any request. */
  readonly step: Step = (send) => async (request) => {
    const { url } = request;
    const outage = this.outages.get(url);
    if (outage && outage.count > (this.options.retries ?? CRAWL_DEFAULTS.retries)) {
      throw new FetchError(url, { ...outage.error, retryable: false });
    }
    const isHead = request.method === 'HEAD';
    const response = await send(request).catch((error): HttpResponse => {
      if (!(error instanceof FetchError)) throw error;
      if (isChallenge(error)) throw new FetchError(url, { ...error, retryable: false });
      // Each link to a dead host would otherwise wait out retries of its own.
      if (url.endsWith('/robots.txt') && error.retryable && error.status === undefined) {
        this.outages.set(url, { count: (outage?.count ?? 0) + 1, error });
      }
      if (this.foundForAnchors.has(url)) return emptyResponse(url, FOUND);
      if (isHead && mayBeAboutHead(error)) return emptyResponse(url, HEAD_REFUSED);
      throw error;
    });
    this.foundForAnchors.delete(url);
    if (response.location?.includes('#')) this.withOwnFragment.add(url);
    return response;
  };

  read(response: HttpResponse, request: CrawlRequest): Visit {
    const { url } = request;
    const { body, contentType, status, stopped } = response;
    if (status === HEAD_REFUSED)
      return { links: [{ url, data: request.data, variant: WITH_GET, sameDepth: true, anywhere: true }] };
    if (isChallenge(response)) return { records: [{ fault: botWall(status) }] };
    if (stopped || !this.needsBody(request)) return { records: [{}] };
    const format = formatOf(contentType, kindOf(request), body);
    const page =
      format === 'page'
        ? parse(body, { type: 'html', url, contentType, maxPageBytes: this.options.maxPageBytes })
        : undefined;
    const checked: Checked = { anchors: page && anchorsOf(page), isSheet: format === 'sheet' };
    if (!format || !(page ? isInside(request) : isOwnSheet(request))) return { records: [checked] };
    const references = (page ? pageReferences(page) : sheetReferences(body, url, contentType)).filter(isCheckable);
    checked.pageLinks = references.map(({ line, href, url }) => [line(), href, url]);
    return { records: [checked], links: references.flatMap((reference) => this.linksFor(reference, !page)) };
  }

  missed(_request: CrawlRequest, miss: NoPage): Visit {
    const { outcome, location, status, error } = miss;
    if (outcome === 'redirected' && location) return {};
    if (error && isChallenge(error)) return { records: [{ fault: botWall(status) }] };
    const reason = miss.reason ?? '';
    const isOfRobots = reason.endsWith(OF_ROBOTS);
    const isUnknown = error
      ? UNKNOWABLE.has(error.kind) || status === 429 || (isOfRobots && status !== undefined)
      : outcome === 'skipped' || status === undefined;
    const fault: Fault = isUnknown
      ? { state: 'unchecked', reason }
      : { state: 'broken', reason: reason.replace(OF_ROBOTS, ''), status };
    return { records: [{ fault }] };
  }

  private linksFor({ url: whole, kind }: Reference, sameDepth: boolean): Link[] {
    const url = whole && crawlUrl(whole);
    if (!url || this.isIgnored(url)) return [];
    return [{ url, data: kind, anywhere: true, sameDepth }];
  }

  /** Any page's anchors may be needed: a link with a fragment can turn up later, or be redirected to it. */
  private needsBody(request: CrawlRequest): boolean {
    const kind = kindOf(request);
    if (kind === 'style') return isOwnSheet(request);
    return mayBePage(kind) && (isInside(request) || this.options.fragments !== false);
  }
}

const kindOf = ({ data = 'link' }: CrawlRequest) => ((data as Role) === 'leaf' ? 'link' : (data as UrlKind));
/** What one page embeds with `<object>`, or preloads, another may link to. */
const mayBePage = (kind: UrlKind) => kind === 'link' || kind === 'frame' || kind === 'other';
const isInside = ({ outside, data }: CrawlRequest) => !outside && data !== 'leaf';

/** A site's style sheets are read even where `include` names only its pages. */
const isOwnSheet = (request: CrawlRequest) =>
  isInside(request) || (request.from !== undefined && siteOf(request.from) === siteOf(request.url));

const botWall = (status: number | undefined): Fault => ({
  state: 'unchecked',
  reason: `HTTP ${status}: the site lets only browsers in`,
  status,
});

function emptyResponse(url: string, status: number): HttpResponse {
  return {
    url,
    status,
    headers: {},
    contentType: undefined,
    body: Buffer.alloc(0),
    stopped: true,
    location: undefined,
  };
}

/** Servers answer HEAD with any status, with a reset, or not at all. */
function mayBeAboutHead({ kind, status, retryAfter, cause }: FetchError): boolean {
  if (kind === 'status') return status !== 429 && retryAfter === undefined;
  return kind === 'protocol' || kind === 'timeout' || (kind === 'connection' && errorCode(cause) !== 'ECONNREFUSED');
}
