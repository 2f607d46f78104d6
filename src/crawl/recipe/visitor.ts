import { InputError } from '../../base/errors.ts';
import { isLoginUrl } from '../../extractors/barrier.ts';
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
import type { Link, Miss, Visit, Visitor } from '../visitor.ts';
import { Chains, type Notes } from './chains.ts';
import { Joiner, type StandIn } from './join.ts';
import { isPastTheEnd, ListPage, postDigest, withStateKey } from './paging.ts';
import { expectsJson, isExpected, kindOf, type RecipePage } from './reader.ts';

export interface RecipeResult extends PageResult, StandIn {
  /** The selector of the one link that led here. */
  chain?: string;
  /** It followed a page with records, has none, and leads no further. */
  endsEmpty?: boolean;
}

interface Options {
  follow: readonly string[];
  maxDepth?: number;
  onEvent: Listener;
}

const BARRIERS = {
  login: 'the site answered with a login in place of the page',
  challenge: 'the site answered with a challenge for robots in place of the page',
};

/** The label of the step from a start request's page to its form's answer. */
export const START_FORM = 'submit';

export const barrierMiss = (barrier: keyof typeof BARRIERS): Miss => ({
  outcome: 'failed',
  reason: BARRIERS[barrier],
  retryable: true,
});

/** The answer to a start request's form stands for the seed. */
export function formVisit(form: Request, request: CrawlRequest): Visit {
  const paging = { follow: START_FORM, way: 'submit', list: '', steps: 0, posted: postDigest(form) } as const;
  const link = { ...form, paging, sameDepth: true, chain: { selector: START_FORM, followsRecords: false } };
  return { links: [withHeadersOf(request, link)] };
}

/** For a request that has no page, and carries no record to write instead. */
export function chainMissed(request: CrawlRequest, miss: Miss): Visit {
  if (isPastTheEnd(request, miss)) return { isListEnd: true };
  const warnings = miss.outcome === 'skipped' && request.paging ? [`${request.url} is left out: ${miss.reason}`] : [];
  return { warnings, details: { chain: request.chain?.selector } };
}

/** As duplicates of one login page, all but the first of the pages behind it would be lost in silence. */
export function redirectTarget(target: CrawlRequest): CrawlRequest {
  if (target.variant !== undefined || !isExpected(target) || !isLoginUrl(target.url)) return withStateKey(target);
  return { ...target, variant: `for ${target.redirect?.start} ${target.paging?.posted ?? ''}`.trimEnd() };
}

/** A visitor whose run the verdict can judge. */
export interface JudgedVisitor<Page> extends Visitor<Page> {
  /** The labels of the ways that have never found more than one link on a page. */
  chainSelectors(journal: Journal): string[];
  closingWarnings(journal: Journal): string[];
}

/** Makes records and links of what a recipe has read. */
export class RecipeVisitor implements JudgedVisitor<RecipePage> {
  readonly redirecting = redirectTarget;
  private readonly recipe: Recipe<unknown>;
  private readonly joiner: Joiner;
  private readonly chains = new Chains();
  private readonly options: Options;
  /** Warnings that are given once in a run. */
  private readonly said = new Set<string>();

  constructor(recipe: Recipe<unknown>, options: Options) {
    this.recipe = recipe;
    this.joiner = new Joiner(recipe, options.maxDepth ?? CRAWL_DEFAULTS.maxDepth);
    this.options = options;
  }

  visit(page: RecipePage, request: CrawlRequest, journal: Journal): Visit | Miss {
    const { facts, explanations } = page;
    const { url, chain, paging } = request;
    if (facts.barrier) return barrierMiss(facts.barrier);
    if (facts.form) return formVisit(facts.form, request);
    const kind = kindOf(this.recipe, request);
    const follows = followsOf(this.recipe, this.options.follow, kind);
    const lists = follows.map((follow) =>
      walksList(follow) ? new ListPage(follow, request, facts.items ?? []) : undefined,
    );
    const reached = lists.find((list) => list?.isReached);
    if (reached?.hasNothingNew(journal)) {
      const isError =
        facts.type === 'html' ? expectsJson(this.recipe, kind) : facts.items?.length === 0 && !facts.saysEnd;
      const reason = isError ? 'the site answered with an error in place of the list' : reached.fault;
      return reason ? { outcome: 'failed', reason, retryable: isError } : {};
    }

    const { records, links: visits, notes, standsInFor } = this.joiner.join(page, request);
    const warnings = page.warnings.flatMap(({ kind, message }) =>
      kind !== 'script-shell' || this.isFirst(kind) ? message : [],
    );
    let followed: Link[];
    try {
      followed = this.followed(facts, request, follows, lists, notes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { outcome: 'failed', reason: error.message };
    }
    if (facts.digest !== undefined && request.data === undefined && !paging) {
      const original = journal.note<string>(`page ${facts.digest}`);
      if (original === undefined) notes.push([`page ${facts.digest}`, url]);
      else if (request.from !== undefined && followed.some((link) => !journal.hasSeen({ ...link, depth: 0 }))) {
        const warning = `this is the same page as ${original}; a page that comes again with new links is passed over`;
        return { warnings: this.isFirst('copy') ? [warning] : [], notes };
      }
    }
    if (explanations) this.options.onEvent({ type: 'explanation', url, explanations });
    const incomplete = new Set(page.warnings.filter(({ isFailure }) => isFailure).map(({ record }) => record)).size;
    const isEmptyEnd =
      chain?.followsRecords && !facts.hasValues && !followed.some((link) => link.chain?.selector === chain.selector);
    if (isEmptyEnd && facts.saysEnd && facts.type === 'html')
      warnings.push('the list ends on this page, which has no records and says so');
    const details = {
      incomplete: incomplete || undefined,
      standsInFor,
      chain: chain?.selector,
      endsEmpty: (isEmptyEnd && !facts.saysEnd) || undefined,
    };
    // Links that carry a record come first, so that a plain link to the same page is the duplicate.
    const links = visits.concat(followed).map((link) => withHeadersOf(request, link));
    return { records, links, warnings, notes, details };
  }

  missed(request: CrawlRequest, miss: Miss): Visit | undefined {
    const { outcome, reason } = miss;
    if (outcome === 'redirected') return undefined;
    if (request.data === undefined || request.firstPage !== undefined) return chainMissed(request, miss);
    const { records, standsInFor } = this.joiner.asCarried(request);
    const warnings =
      outcome === 'skipped' ? [`a record is written without the fields of ${request.url}: ${reason}`] : [];
    return { records, warnings, details: { standsInFor } };
  }

  chainSelectors(journal: Journal): string[] {
    return Chains.among([START_FORM, ...this.allFollows().keys()], journal);
  }

  closingWarnings(journal: Journal): string[] {
    return [...this.allFollows().values()].flatMap(({ label, way }) =>
      label === ALL_LINKS ? [] : (Chains.warningFor(label, journal, way) ?? []),
    );
  }

  private allFollows(): Map<string, Follow> {
    const follows = kindsOf(this.recipe).flatMap((_, kind) => followsOf(this.recipe, this.options.follow, kind));
    return new Map(follows.map((follow) => [follow.label, follow]));
  }

  private followed(
    { leads, hasValues }: CrawlFacts,
    request: CrawlRequest,
    follows: Follow[],
    lists: (ListPage | undefined)[],
    notes: Notes,
  ): Link[] {
    const { url, from } = request;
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
        : onward.map((link): Link => ({ url: link }));
      if (list && (links.length > 0 || list.isReached)) for (const note of list.notes) notes.push(note);
      if (way === 'count' ? list?.isReached : urls.length + links.length > 0) this.chains.noteFound(selector, notes);
      if (needsSubmit) this.chains.noteScripted(selector, notes);
      // The default depth is for sites that have no end. A list whose pages the user picks out may be longer.
      const sameDepth = this.options.maxDepth === undefined && !takesEveryLink(selector);
      const isChain = way === 'count' || this.chains.isChain(selector, links.length, notes);
      const chain = isChain ? { selector, followsRecords: hasValues } : undefined;
      for (const link of links) (isChain || isFurther ? chained : others).push({ ...link, sameDepth, chain });
    }
    return chained.concat(others);
  }

  /** The page of one record has no page 2, unless its own kind says so. */
  private mayBeListed(request: CrawlRequest): boolean {
    const kind = kindOf(this.recipe, request);
    if (request.data !== undefined || request.firstPage !== undefined) return false;
    const isFirstOrPaged = request.from === undefined || request.paging !== undefined;
    return kind === TOP_LEVEL || isFirstOrPaged || kindsOf(this.recipe)[kind].recipe?.plan.each !== undefined;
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
