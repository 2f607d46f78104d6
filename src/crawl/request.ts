// What the journal queues and keeps. Every value here is plain data that survives JSON.
import type { Fields } from '../export/exporter.ts';
import { fingerprint, type Request } from '../net/request.ts';
import type { FormValues } from '../recipe/native/follow.ts';
import type { Follow } from '../run/follow.ts';

/** A request's place in a list whose end shows in what its pages hold. */
export interface Paging {
  /** The label of the `follow` that leads from page to page, and how it does. */
  follow: string;
  way: Follow['way'];
  /** A digest of the list's first request. */
  list: string;
  /** How many pages came before. */
  steps: number;
  /** A digest of the page before. */
  previous?: string;
  /** A digest of the request if it is a POST, which outlasts a redirect. */
  posted?: string;
  /** How many of the pages just before listed nothing. */
  emptyPages?: number;
  /** Page 1 of a list whose first page had no number. */
  isProbe?: boolean;
}

export interface Chain {
  selector: string;
  /** Whether the page before had values. */
  followsRecords: boolean;
  /** How the markup of the page before ended. */
  endingBefore?: string;
  /** The URL of its first page. */
  start?: string;
  /** How many of the pages just before had no values. */
  emptyPages?: number;
}

/** A request with its place in a crawl. Its URL is as `crawlUrl` gives it, and a seed has no `from`. */
export interface CrawlRequest extends Request {
  /** How many links lie between a seed and this URL. */
  depth: number;
  /** Tells apart requests that have one fingerprint. A request with a variant makes a duplicate of the plain one. */
  variant?: string;
  /** It does not, as the plain one would be read in another way. */
  isExtra?: boolean;
  /** The visitor's own, from the link. */
  data?: unknown;
  /** For the only link that a selector found on its page, such as that to a list's next page. */
  chain?: Chain;
  /** A selector picked its link out, and did not take every link. */
  isPicked?: boolean;
  paging?: Paging;
  /** Its kind of page, where that goes by the page before and not by its URL. */
  kind?: number;
  /** For a further page of a visit, the URL of the first. */
  firstPage?: string;
  /** The page is fetched only to send this form. */
  submission?: { submit?: string; values?: FormValues };
  /** Exempt from the crawl's scope, as its redirects are. */
  anywhere?: boolean;
  /** Here only because of `anywhere`. */
  outside?: boolean;
  /** For a file of `as: file`: its URL in the record, which redirects leave as it is. A file is not a page. */
  file?: string;
}

export type Outcome = 'done' | 'failed' | 'skipped' | 'redirected';

export interface PageResult {
  url: string;
  outcome: Outcome;
  records: Fields[];
  /** Why it failed or was skipped. */
  reason?: string;
  status?: number;
  /** It failed for a cause that may pass, such as a timeout. */
  retryable?: boolean;
  /** Where it redirects. */
  location?: string;
  /** The page that linked to it. A seed has none. */
  from?: string;
  /** The seed or link that redirected to it. */
  redirectedFrom?: string;
  /** How many of the records lack a required field. */
  incomplete?: number;
  /** For a file of `as: file`: its URL in the record. */
  file?: string;
}

export interface Counts extends Record<Outcome, number> {
  /** Waiting or being worked on. */
  queued: number;
  /** URLs known only from beyond `maxDepth`. */
  tooDeep: number;
  records: number;
  incomplete: number;
}

/** What duplicate detection compares. */
export function requestKey(request: CrawlRequest, identity = fingerprint(request)): string {
  const { variant, redirect } = request;
  const key = variant === undefined ? identity : `${identity} ${variant}`;
  return redirect?.circling ? `${key}\n${redirect.circling}` : key;
}
