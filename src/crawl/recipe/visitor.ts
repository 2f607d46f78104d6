import { InputError } from '../../base/errors.ts';
import type { Request } from '../../net/request.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { CrawlFacts } from '../../run/crawl-facts.ts';
import { type Follow, followsOf, walksList } from '../../run/follow.ts';
import { ALL_LINKS, takesEveryLink } from '../../run/links.ts';
import { kindsOf, TOP_LEVEL } from '../../run/page-kinds.ts';
import { withHeadersOf } from '../../run/requests.ts';
import type { Listener } from '../events.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlRequest, PageResult } from '../request.ts';
import { CRAWL_DEFAULTS } from '../settings.ts';
import type { Link, NoPage, Visit, Visitor } from '../visitor.ts';
import { type BarrierOptions, Barriers } from './barriers.ts';
import { breakAt, breakOffSite, Chains, chainFrom, chainMissed, chainRedirected, type Notes } from './chains.ts';
import { CutPages, type OpenEnding } from './cut-pages.ts';
import { isSentBack, Joiner, type StandIn } from './join.ts';
import { breakBefore, ListPage, postDigest, SessionLists } from './paging.ts';
import { expectsJson, kindOf, type RecipePage } from './reader.ts';

export interface RecipeResult extends PageResult, StandIn, OpenEnding {
  /** The selector of the one link that led here. */
  chain?: string;
  /** It was read, yet its list may lack records: for its `reason`, or as it has none and leads no further. */
  breaksChain?: boolean;
  hasOnlyDefaults?: boolean;
}

interface Options extends BarrierOptions {
  follow: readonly string[];
  maxDepth?: number;
  force?: boolean;
  onEvent: Listener;
}

/** A filtered list may have a few empty pages, which all look the same. */
const MOST_EMPTY_PAGES = 10;

/** The label of the step from a start request's page to its form's answer. */
export const START_FORM = 'submit';

/** The answer to a start request's form stands for the seed. */
export function formVisit(form: Request, request: CrawlRequest): Visit {
  const paging = { follow: START_FORM, way: 'submit', list: '', steps: 0, posted: postDigest(form) } as const;
  const link = { ...form, paging, sameDepth: true, chain: { selector: START_FORM, followsRecords: false } };
  return { links: [withHeadersOf(request, link)] };
}

/** With room for all that it gets on its way to the journal, so that a page's many links keep one shape. */
const plainLink = (url: string): Link & Partial<CrawlRequest> => ({
  url,
  sameDepth: undefined,
  isPicked: undefined,
  chain: undefined,
  depth: 0,
  from: undefined,
});

/** A visitor whose run the verdict can judge. */
export interface JudgedVisitor<Page> extends Visitor<Page> {
  readonly cutPages: CutPages;
  /** The labels of the ways that have never found more than one link on a page. */
  chainSelectors(journal: Journal): string[];
  closingWarnings(journal: Journal): string[];
}

/** Makes records and links of what a recipe has read. */
export class RecipeVisitor implements JudgedVisitor<RecipePage> {
  readonly leftSites = breakOffSite;
  readonly cutPages: CutPages;
  private readonly barriers: Barriers;
  private readonly recipe: Recipe<unknown>;
  private readonly joiner: Joiner;
  private readonly chains = new Chains();
  private readonly sessionLists = new SessionLists();
  private readonly options: Options;
  /** Warnings that are given once in a run. */
  private readonly said = new Set<string>();

  constructor(recipe: Recipe<unknown>, options: Options) {
    this.recipe = recipe;
    this.joiner = new Joiner(recipe, options.maxDepth ?? CRAWL_DEFAULTS.maxDepth);
    this.barriers = new Barriers(options);
    this.cutPages = new CutPages(options);
    this.options = options;
  }

  redirecting(target: CrawlRequest): CrawlRequest {
    return this.barriers.redirectTarget(target);
  }

  visit(page: RecipePage, request: CrawlRequest, journal: Journal, mayRetry: boolean): Visit | NoPage {
    const { facts } = page;
    const barred = this.barriers.missAt(request, facts.barrier);
    if (barred) return barred;
    if (facts.form) return formVisit(facts.form, request);
    if (isSentBack(request)) return this.withoutPage(request, `it redirects to ${request.url}`);
    const { ending, saysEnd, hasValues, leads, visits } = facts;
    const kind = kindOf(this.recipe, request);
    const follows = followsOf(this.recipe, this.options.follow, kind);
    const links = leads
      .filter((_, index) => follows[index].way !== 'count')
      .map(({ urls, forms = [], cursor }) => urls.length + forms.length + Number(cursor !== undefined));
    const records = hasValues ? page.records : [];
    const [isList, hasVisits] = [this.isList(kind), visits?.some((urls) => urls.length > 0)];
    const read = { request, mayRetry, kind, isList, ending, saysEnd, records, links, hasVisits };
    return this.cutPages.checked(read, journal, () => this.visitWhole(page, request, journal, kind, follows));
  }

  private visitWhole(
    page: RecipePage,
    request: CrawlRequest,
    journal: Journal,
    kind: number,
    follows: Follow[],
  ): Visit | NoPage {
    const { facts, explanations, hasOnlyDefaults } = page;
    const { url, chain } = request;
    const lists = follows.map((follow) =>
      walksList(follow) ? new ListPage(follow, request, facts.items ?? []) : undefined,
    );
    const reached = lists.find((list) => list?.isReached);
    if (reached?.hasNothingNew(journal)) return this.withNothingNew(reached, facts, request);

    const { records, links: visits, notes, standsInFor } = this.joiner.join(page, request);
    const warnings = page.warnings.flatMap(({ kind, message }) =>
      (kind !== 'script-shell' && kind !== 'log-out') || this.isFirst(message) ? message : [],
    );
    const mixUp = this.isList(kind) && SessionLists.faultOfAnswer(request, page.records, journal, notes);
    if (mixUp) return { outcome: 'failed', reason: mixUp };
    let followed: Link[];
    try {
      followed = this.followed(facts, request, follows, lists, notes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { outcome: 'failed', reason: error.message };
    }
    this.sessionLists.noteLinks(followed);
    const original = this.originalOf(facts, request, followed, journal, notes);
    if (original !== undefined) {
      const warning = `this is the same page as ${original}; a page that comes again with new links is passed over`;
      // Many lists give their last page again, or "no results", for any later number.
      const isBroken = chain && facts.hasValues && original !== request.from;
      const details = isBroken && {
        chain: chain.selector,
        breaksChain: true,
        reason: `it is the same page as ${original}`,
      };
      return { warnings: this.isFirst('copy') ? [warning] : [], notes, details: details || undefined };
    }
    if (explanations) this.options.onEvent({ type: 'explanation', url, explanations });
    const incomplete = new Set(page.warnings.filter(({ isFailure }) => isFailure).map(({ record }) => record)).size;
    const leadsOn = followed.some((link) => link.chain?.selector === chain?.selector);
    if (chain?.followsRecords && !leadsOn && facts.saysEnd && facts.type === 'html')
      warnings.push('the list ends on this page, which has no records and says so');
    const details = {
      incomplete: incomplete || undefined,
      standsInFor,
      hasOnlyDefaults,
      chain: chain?.selector,
      ...(breakAt(request, facts, leadsOn) ?? breakBefore(request)),
    };
    // Links that carry a record come first, so that a plain link to the same page is the duplicate.
    const links = visits.concat(followed).map((link) => withHeadersOf(request, link));
    return { records, links, warnings, notes, details };
  }

  /** Such a page is the end of its list, or stands in the place of a page that failed. */
  private withNothingNew(list: ListPage, facts: CrawlFacts, request: CrawlRequest): Visit | NoPage {
    const isBlank = facts.items?.length === 0 && !facts.saysEnd;
    const isHtml = facts.type === 'html';
    const isError = isHtml ? expectsJson(this.recipe, kindOf(this.recipe, request)) : isBlank;
    if (isError || (isBlank && facts.trouble)) {
      const what = facts.trouble ? `"${facts.trouble}"` : 'an error';
      return { outcome: 'failed', reason: `the site answered with ${what} in place of the list`, retryable: true };
    }
    const reason = list.fault ?? this.sessionLists.faultOfRepeat(request);
    if (reason) return { outcome: 'failed', reason };
    const place = { sameDepth: true, isPicked: true, chain: request.chain } as const;
    const onward = (link: Link) => withHeadersOf(request, { ...this.continuing(link, list.follow, request), ...place });
    return isBlank ? { links: list.nextAfterGap().map(onward) } : {};
  }

  missed(request: CrawlRequest, miss: NoPage): Visit | undefined {
    const { outcome, reason } = miss;
    if (outcome === 'redirected') return chainRedirected(request, miss);
    if (request.data !== undefined && request.firstPage === undefined)
      return this.withoutPage(request, outcome === 'skipped' ? reason : undefined);
    return this.barriers.skipped(miss) ?? chainMissed(request, miss);
  }

  chainSelectors(journal: Journal): string[] {
    return Chains.among([START_FORM, ...this.allFollows().keys()], journal);
  }

  closingWarnings(journal: Journal): string[] {
    return [...this.allFollows().values()].flatMap(({ label, way }) =>
      label === ALL_LINKS ? [] : (Chains.warningFor(label, journal, way) ?? []),
    );
  }

  /** Writes a carried record with what it has. A failure is reported elsewhere, and needs no `reason`. */
  private withoutPage(request: CrawlRequest, reason: string | undefined): Visit {
    const { records, standsInFor } = this.joiner.asCarried(request);
    const page = request.redirect?.start ?? request.url;
    const warnings = reason ? [`a record is written without the fields of ${page}: ${reason}`] : [];
    return { records, warnings, details: { standsInFor } };
  }

  /** The URL under which the page came before, if it is a copy that would lead on to more of them. */
  private originalOf(facts: CrawlFacts, request: CrawlRequest, links: Link[], journal: Journal, notes: Notes) {
    const { url, from, data, paging, chain } = request;
    if (facts.digest === undefined || data !== undefined || paging) return undefined;
    const original = journal.note<string>(`page ${facts.digest}`);
    if (original === undefined) notes.push([`page ${facts.digest}`, url]);
    const isGap = chain && !facts.hasValues && !facts.saysEnd && (chain.emptyPages ?? 0) < MOST_EMPTY_PAGES;
    if (original === undefined || from === undefined || isGap) return undefined;
    return links.some((link) => !journal.hasSeen({ ...link, depth: 0 })) ? original : undefined;
  }

  private allFollows(): Map<string, Follow> {
    const follows = kindsOf(this.recipe).flatMap((_, kind) => followsOf(this.recipe, this.options.follow, kind));
    return new Map(follows.map((follow) => [follow.label, follow]));
  }

  private followed(
    facts: CrawlFacts,
    request: CrawlRequest,
    follows: Follow[],
    lists: (ListPage | undefined)[],
    notes: Notes,
  ): Link[] {
    const { url, from } = request;
    const { leads } = facts;
    const chained: Link[] = [];
    const others: Link[] = [];
    for (const [index, follow] of follows.entries()) {
      const { label: selector, way, isFurther } = follow;
      const { urls, needsSubmit } = leads[index];
      const list = lists[index];
      if ('param' in follow && !isFurther && !this.mayBeListed(request)) continue;
      const onward = urls.length > 3 ? urls : urls.filter((link) => link !== url && link !== from);
      const links = list
        ? list.next({ ...leads[index], urls: onward }).map((link) => this.continuing(link, follow, request))
        : onward.map(plainLink);
      if (list && (links.length > 0 || list.isReached)) for (const note of list.notes) notes.push(note);
      if (way === 'count' ? list?.isReached : urls.length + links.length > 0) this.chains.noteFound(selector, notes);
      if (needsSubmit) this.chains.noteScripted(selector, notes);
      // The default depth is for sites that have no end. A list whose pages the user picks out may be longer.
      const isPicked = !takesEveryLink(selector) || undefined;
      const sameDepth = this.options.maxDepth === undefined && isPicked;
      const isChain = way === 'count' || this.chains.isChain(selector, links.length, notes);
      // On a record's own page, the list's selector may find the next record's, which need not have a list.
      const hasValues = facts.hasValues && (request.data === undefined || isFurther === true);
      const chain = isChain ? chainFrom(request, selector, { hasValues, ending: facts.ending }) : undefined;
      for (const link of links) {
        link.sameDepth = sameDepth;
        link.isPicked = isPicked;
        link.chain = chain;
        (isChain || isFurther ? chained : others).push(link);
      }
    }
    return chained.concat(others);
  }

  /** The page of one record has no page 2, unless its own kind says so. */
  private mayBeListed(request: CrawlRequest): boolean {
    const kind = kindOf(this.recipe, request);
    if (request.data !== undefined || request.firstPage !== undefined) return false;
    const isFirstOrPaged = request.from === undefined || request.paging !== undefined;
    return kind === TOP_LEVEL || isFirstOrPaged || this.isList(kind);
  }

  private isList(kind: number): boolean {
    return kindsOf(this.recipe)[kind]?.recipe?.plan.each !== undefined;
  }

  private continuing(link: Link, follow: Follow, request: CrawlRequest): Link {
    const { url, firstPage = url, data, isExtra } = request;
    const kind = kindOf(this.recipe, request);
    if (!follow.isFurther) return 'param' in follow ? { ...link, kind } : link;
    // A plain link to this URL would read it as another kind of page.
    const own = kindOf(this.recipe, link) === kind ? undefined : `kind ${kind}`;
    return { ...link, kind, firstPage, data, isExtra, variant: data === undefined ? own : request.variant };
  }

  private isFirst(what: string): boolean {
    return !this.said.has(what) && Boolean(this.said.add(what));
  }
}
