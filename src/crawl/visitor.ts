// The part of a crawl that each job brings: what is made of the answers.
import type { Fields } from '../export/exporter.ts';
import type { FetchError } from '../net/fetch-error.ts';
import type { HttpRequest, HttpResponse } from '../net/messages.ts';
import type { Journal } from './journal/journal.ts';
import type { CrawlRequest, Outcome } from './request.ts';

export interface Link extends Omit<CrawlRequest, 'depth' | 'from' | 'redirect' | 'outside'> {
  /** Not a step deeper: a page's image, say, or the same URL asked in another way. */
  sameDepth?: boolean;
}

/** All of it is committed together. */
export interface Visit {
  /** For a miss that is no fault, as the 404 after a list's last page is not. */
  isListEnd?: boolean;
  records?: Fields[];
  links?: Link[];
  warnings?: string[];
  /** Further members of the page's result. */
  details?: object;
  /** For the journal to remember until the run ends. */
  notes?: [key: string, value: unknown][];
}

/** Why a request has no page to visit. */
export interface NoPage {
  outcome: Exclude<Outcome, 'done'>;
  reason?: string;
  /** With this, a visitor has the request tried again as after any failure to fetch it. */
  error?: FetchError;
  retryable?: boolean;
  status?: number;
  /** Where it redirects, even if that is not followed. */
  location?: string;
}

/** Works where a page is fetched, which may be on a worker. */
export interface ResponseReader<Page> {
  /** Default: a GET that refuses what is not a page. */
  request?(request: CrawlRequest): HttpRequest;
  /** Throwing an `InputError` fails the page; any other error ends the crawl. */
  read(response: HttpResponse, request: CrawlRequest): Page | Promise<Page>;
  close?(): Promise<void>;
}

/** Works where the journal is. */
export interface Visitor<Page = Visit> {
  /** `mayRetry` says whether a `NoPage` with an `error` would have the request sent again. */
  visit(page: Page, request: CrawlRequest, journal: Journal, mayRetry: boolean): Visit | NoPage;
  /** For a request that redirects, is skipped or has failed for good, and for a link with a variant or `paging` that is out of scope. */
  missed?(request: CrawlRequest, miss: NoPage): Visit | undefined;
  /** May give further details of a page whose link is dropped, as it leads to another site. */
  leftSites?(page: CrawlRequest, link: CrawlRequest): object | undefined;
  /** May give a redirect's target a variant. */
  redirecting?(target: CrawlRequest): CrawlRequest;
}

/** For a job that needs neither threads nor the journal to make a `Visit`. */
export type SimpleVisitor = ResponseReader<Visit> & Pick<Visitor, 'missed'>;
