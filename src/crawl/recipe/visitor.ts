import { isLoginUrl } from '../../extractors/barrier.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { ALL_LINKS, takesEveryLink } from '../../run/links.ts';
import type { Listener } from '../events.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlRequest, PageResult } from '../request.ts';
import { CRAWL_DEFAULTS } from '../settings.ts';
import type { Link, Miss, Visit, Visitor } from '../visitor.ts';
import { Joiner, type StandIn } from './join.ts';
import { isExpected, type RecipePage } from './reader.ts';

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

/** The notes that a selector has found a link, and several on one page, so that it picks out no chain. */
const foundNote = (selector: string) => `found ${selector}`;
const severalNote = (selector: string) => `several ${selector}`;

/** Makes records and links of what a recipe has read. */
export class RecipeVisitor implements Visitor<RecipePage> {
  private readonly joiner: Joiner;
  private readonly options: Options;
  /** Notes that are set, and warnings that are given once in a run. */
  private readonly said = new Set<string>();

  constructor(recipe: Recipe<unknown>, options: Options) {
    this.joiner = new Joiner(recipe, options.maxDepth ?? CRAWL_DEFAULTS.maxDepth);
    this.options = options;
  }

  visit(page: RecipePage, request: CrawlRequest, journal: Journal): Visit | Miss {
    const { facts, explanations } = page;
    const { url, chain } = request;
    if (facts.barrier) return { outcome: 'failed', reason: BARRIERS[facts.barrier], retryable: true };
    const { records, links: visits, notes, standsInFor } = this.joiner.join(page, request);
    const followed = this.followed(page, request, notes);
    if (facts.digest !== undefined && request.data === undefined) {
      const original = journal.note<string>(`page ${facts.digest}`);
      if (original === undefined) notes.push([`page ${facts.digest}`, url]);
      else if (request.from !== undefined && followed.some((link) => !journal.hasSeen({ ...link, depth: 0 }))) {
        const warning = `this is the same page as ${original}; a page that comes again with new links is passed over`;
        return { warnings: this.isFirst('copy') ? [warning] : [], notes };
      }
    }
    if (explanations) this.options.onEvent({ type: 'explanation', url, explanations });
    const warnings = page.warnings.flatMap(({ kind, message }) =>
      kind !== 'script-shell' || this.isFirst(kind) ? message : [],
    );
    const incomplete = new Set(page.warnings.filter(({ isFailure }) => isFailure).map(({ record }) => record)).size;
    const isEmptyEnd =
      chain?.followsRecords && !facts.hasValues && !followed.some((link) => link.chain?.selector === chain.selector);
    if (isEmptyEnd && facts.saysEnd) warnings.push('the list ends on this page, which has no records and says so');
    const details = {
      incomplete: incomplete || undefined,
      standsInFor,
      chain: chain?.selector,
      endsEmpty: (isEmptyEnd && !facts.saysEnd) || undefined,
    };
    // Links that carry a record come first, so that a plain link to the same page is the duplicate.
    return { records, links: visits.concat(followed), warnings, notes, details };
  }

  missed(request: CrawlRequest, { outcome, reason }: Miss): Visit | undefined {
    if (outcome === 'redirected') return undefined;
    if (request.data === undefined) return { details: { chain: request.chain?.selector } };
    const { records, standsInFor } = this.joiner.asCarried(request);
    const warnings =
      outcome === 'skipped' ? [`a record is written without the fields of ${request.url}: ${reason}`] : [];
    return { records, warnings, details: { standsInFor } };
  }

  /** As duplicates of one login page, all but the first of the pages behind it would be lost in silence. */
  redirecting(target: CrawlRequest): CrawlRequest {
    if (target.variant !== undefined || !isExpected(target) || !isLoginUrl(target.url)) return target;
    return { ...target, variant: `for ${target.redirect?.start}` };
  }

  /** The selectors that have never found more than one link on a page. */
  chainSelectors(journal: Journal): string[] {
    return this.options.follow.filter((selector) => !journal.note(severalNote(selector)));
  }

  closingWarnings(journal: Journal): string[] {
    return this.options.follow.flatMap((selector) => {
      if (selector === ALL_LINKS || journal.note(foundNote(selector))) return [];
      const isText = /^[\p{L} ]{2,}$/u.test(selector);
      const hint = isText ? `; for links with that text, write //a[contains(., "${selector}")]` : '';
      return `\`follow\` "${selector}" selected no link on any page${hint}`;
    });
  }

  private followed({ facts }: RecipePage, { url, from }: CrawlRequest, notes: [string, unknown][]): Link[] {
    const { follow, maxDepth } = this.options;
    const chained: Link[] = [];
    const others: Link[] = [];
    for (const [index, urls] of facts.links.entries()) {
      const selector = follow[index];
      const onward = urls.length > 3 ? urls : urls.filter((link) => link !== url && link !== from);
      if (urls.length > 0 && this.isFirst(foundNote(selector))) notes.push([foundNote(selector), true]);
      if (onward.length > 1 && this.isFirst(severalNote(selector))) notes.push([severalNote(selector), true]);
      // The default depth is for sites that have no end. A list whose pages the user picks out may be longer.
      const sameDepth = maxDepth === undefined && !takesEveryLink(selector);
      const isChain = onward.length === 1 && !this.said.has(severalNote(selector));
      if (isChain) chained.push({ url: onward[0], sameDepth, chain: { selector, followsRecords: facts.hasValues } });
      else for (const link of onward) others.push({ url: link, sameDepth });
    }
    return chained.concat(others);
  }

  private isFirst(what: string): boolean {
    return !this.said.has(what) && Boolean(this.said.add(what));
  }
}
