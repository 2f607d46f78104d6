// What a crawl needs to know of a page, beside its records.

import { withinTimeLimit } from '../base/deadline.ts';
import type { PageType } from '../base/page-type.ts';
import type { Document } from '../dom/document.ts';
import type { Barrier } from '../extractors/barrier.ts';
import { type Ending, endingOf } from '../extractors/page-ending.ts';
import { troubleOn } from '../extractors/trouble.ts';
import type { Request } from '../net/request.ts';
import { crawlUrl, routeUrl } from '../net/urls.ts';
import type { ExtractOptions, PageReader } from '../recipe/page.ts';
import type { Fields } from '../recipe/plan.ts';
import type { Recipe } from '../recipe/recipe.ts';
import { defaultTimeLimit } from '../recipe/time-limit.ts';
import { barrierOf } from './barriers.ts';
import { type FollowResult, followsOf, leadsOf, walksList } from './follow.ts';
import { type FormOptions, formRequest } from './forms/index.ts';
import { itemDigests, ownParts, saysEnd } from './list-end.ts';
import { logOutFilter } from './login/log-out.ts';
import type { RunSettings } from './options.ts';
import { pageDigest } from './page-digest.ts';
import { kindsOf } from './page-kinds.ts';

export interface PageRole {
  /** Its index among the recipe's kinds of page. */
  kind: number;
  /** A seed, the next page of a list, or the page of a record: one that ought to have data, unlike any link. */
  isExpected?: boolean;
  isRedirected?: boolean;
  /** The page is fetched only to send this form. */
  submission?: FormOptions;
}

export interface CrawlFacts {
  hasValues: boolean;
  type: PageType;
  /** For each of the page's `followsOf`. */
  leads: FollowResult[];
  /** Digests of what it lists, where a `follow` must know whether that is new: of each item for a count, else of all. */
  items?: string[];
  /** The request for a `submission`. */
  form?: Request;
  /** For each record, the URLs in the field that `visit` names. */
  visits?: string[][];
  /** For each record that has some, the fields that only have their `default`. */
  defaults?: Record<number, string[]>;
  /** What stands in the place of the page. */
  barrier?: Barrier['kind'];
  /** It has no values, and says that a list is at its end. */
  saysEnd?: boolean;
  /** It has no values where `items` are wanted, and reports a fault in these words. */
  trouble?: string;
  ending?: Ending;
  /** The same for a page that comes again under another URL. It is worked out only where that is likely. */
  digest?: string;
}

export function crawlFactsOf(
  recipe: Recipe<unknown>,
  page: PageReader,
  { records, hasValues }: { records: Fields[]; hasValues: boolean },
  role: PageRole,
  options: RunSettings & ExtractOptions,
): CrawlFacts {
  const { document, defaults } = page;
  const resolve = urlResolver(document, options.isRendered);
  const keepsSession = recipe.crawl?.login && logOutFilter(page, recipe.crawl.login.check);
  const urlsOf = keepsSession ? (hrefs: unknown[]) => resolve(hrefs).filter(keepsSession) : resolve;
  const { recipe: reading, visit } = kindsOf(recipe)[role.kind] ?? {};
  const follows = followsOf(recipe, options.follow ?? [], role.kind);
  const timeLimit = options.timeLimit ?? defaultTimeLimit(page.source.length);
  const leads = withinTimeLimit(timeLimit, () => follows.map((follow) => leadsOf(follow, page, urlsOf, options)));
  const links = leads.map(({ urls }) => urls);
  const hasLinks = links.some((urls) => urls.length > 0);
  const isBare = !hasValues && (reading !== undefined || !hasLinks);
  const isMissingData = isBare && role.isExpected;
  const params = follows.flatMap((follow) => ('param' in follow ? follow.param : []));
  const listed = () => [
    ...(hasValues ? ownParts(records, reading?.plan) : []),
    ...(reading?.plan.each ? [] : links.filter((_, at) => !follows[at].isFurther).flat()),
  ];
  const items = follows.some(walksList) ? listed() : undefined;
  const isOneDigest = items?.length && !follows.some(({ way }) => way === 'count');
  return {
    hasValues,
    type: document.pageType,
    leads,
    items: items && itemDigests(isOneDigest ? [items] : items, params),
    visits: visit === undefined ? undefined : records.map((record) => urlsOf([record[visit]].flat())),
    defaults,
    barrier: barrierOf(document, {
      records,
      plan: reading?.plan,
      defaults,
      isMissingData,
      isRedirected: role.isRedirected,
    }),
    saysEnd: isMissingData && saysEnd(document),
    trouble: items && isMissingData && !options.allowBarriers ? troubleOn(document) : undefined,
    ending: endingOf(document),
    digest:
      hasLinks && document.pageType === 'html'
        ? pageDigest(document, ownParts(records, reading?.plan), links)
        : undefined,
  };
}

/** For a page that is fetched only for its form. */
export function formFactsOf(document: Document, submission: FormOptions): CrawlFacts {
  const form = formRequest(document, { ...submission, hasVariables: true });
  return { hasValues: false, type: document.pageType, leads: [], form };
}

/** Gives the absolute URLs, each once, that a page means by some links. */
export function urlResolver({ baseUrl, encoding }: Document, isRendered = false): (hrefs: unknown[]) => string[] {
  const resolve = isRendered ? routeUrl : crawlUrl;
  return (hrefs) => {
    const urls = new Set<string | null>();
    for (const href of hrefs) if (typeof href === 'string' && href.trim()) urls.add(resolve(href, baseUrl, encoding));
    urls.delete(null);
    return [...urls] as string[];
  };
}
