// The two parts of a crawl that can be exchanged: how a URL is fetched, and what is made of the answer.
import type { Fields } from '../export/exporter.ts';
import type { FetchError } from '../net/fetch-error.ts';
import type { HttpRequest, HttpResponse } from '../net/messages.ts';
import type { Entry, Outcome } from './store.ts';

/** One request with no retry, as `HttpClient.send`: a redirect is returned, and a failure is a `FetchError`. */
export type Fetch = (url: string, request: HttpRequest) => Promise<HttpResponse>;

export interface Link extends Pick<Entry, 'data' | 'variant' | 'anywhere'> {
  /** As written, or absolute. Links that are not http: or https: are passed over. */
  url: string;
  /** Not a step deeper: a page's image, say, or the same URL asked in another way. */
  sameDepth?: boolean;
}

/** Plain data, so it can come from another thread. */
export interface Visit {
  records?: Fields[];
  links?: Link[];
  /** What the links resolve against. Default: the page's URL. */
  baseUrl?: string | null;
  /** The page's encoding, in which the queries of its links are written. Default: UTF-8. */
  encoding?: string;
  /** The records are given last, and only if no visit to this URL `replacesStandIns`. */
  standsInFor?: string;
  /** Those for this visit's URL. If what replaces them is itself a stand-in, this is the URL that it stands in for. */
  replacesStandIns?: true | string;
  warnings?: string[];
  /** Names for what the page has shown to be so. The run remembers them for `closingWarnings`. */
  findings?: string[];
  /** How many of the records lack a required field. */
  incomplete?: number;
}

/** Why an entry has no response to visit. */
export interface Miss {
  outcome: Exclude<Outcome, 'done'>;
  reason?: string;
  error?: FetchError;
  retryable?: boolean;
  status?: number;
  /** Where it redirects, even if that is not followed. */
  location?: string;
}

export interface Visitor {
  /** Default: a GET that refuses what is not a page. */
  request?(entry: Entry): HttpRequest;
  /** For each 2xx response. Throwing an `InputError` fails the page; any other error ends the crawl. */
  visit(response: HttpResponse, entry: Entry): Visit | Promise<Visit>;
  /** For an entry that redirects, is skipped or has failed for good, and for a link with a variant that is out of scope. */
  missed?(entry: Entry, miss: Miss): Visit | undefined | Promise<Visit | undefined>;
  /** Called at the end of a run in which a page was visited. */
  closingWarnings?(wasFound: (finding: string) => Promise<boolean>): Promise<string[]>;
  /** Called when the job is closed. */
  close?(): void | Promise<void>;
}
