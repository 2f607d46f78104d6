// The reader and the visitor for a function in place of a recipe.
import { parse } from '../../dom/document.ts';
import { endingOf } from '../../extractors/page-ending.ts';
import { isChallenge } from '../../net/challenge.ts';
import type { HttpResponse } from '../../net/messages.ts';
import type { Fields } from '../../recipe/plan.ts';
import { barrierOf } from '../../run/barriers.ts';
import { type CrawlFacts, formFactsOf } from '../../run/crawl-facts.ts';
import { takesEveryLink } from '../../run/links.ts';
import { itemDigests, saysEnd } from '../../run/list-end.ts';
import type { RunSettings } from '../../run/options.ts';
import { withHeadersOf } from '../../run/requests.ts';
import { runSpider, type Spider, type SpiderCall } from '../../run/spider.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlRequest } from '../request.ts';
import type { Link, NoPage, ResponseReader, Visit } from '../visitor.ts';
import { type BarrierOptions, Barriers } from './barriers.ts';
import { breakAt, breakOffSite, Chains, chainFrom, chainMissed, chainRedirected, type Notes } from './chains.ts';
import { CutPages } from './cut-pages.ts';
import { ListPage } from './paging.ts';
import { isExpected, readingSettings } from './reader.ts';
import { formVisit, type JudgedVisitor, START_FORM } from './visitor.ts';

export interface SpiderOutput extends Pick<CrawlFacts, 'barrier' | 'saysEnd' | 'ending' | 'form'> {
  records: Fields[];
  calls: SpiderCall[];
  /** It has no record, and leads nowhere. */
  isBare: boolean;
}

/** For calls with a node or a URL, which have no selector to go by. */
const LABELS = { link: 'page.follow', form: 'page.submit' };
/** The journal's note of the selectors that the function has used. */
const USED = 'labels';
const MOST_LABELS = 100;

export class SpiderVisitor implements ResponseReader<SpiderOutput>, JudgedVisitor<SpiderOutput> {
  readonly leftSites = breakOffSite;
  readonly cutPages: CutPages;
  private readonly barriers: Barriers;
  private readonly spider: Spider;
  private readonly settings: RunSettings;
  private readonly hasDepthLimit: boolean;
  private readonly chains = new Chains();
  private labels: Set<string> | undefined;

  constructor(spider: Spider, options: RunSettings & BarrierOptions & { maxDepth?: number; force?: boolean }) {
    this.spider = spider;
    this.settings = readingSettings(options);
    this.hasDepthLimit = options.maxDepth !== undefined;
    this.barriers = new Barriers(options);
    this.cutPages = new CutPages(options);
  }

  redirecting(target: CrawlRequest): CrawlRequest {
    return this.barriers.redirectTarget(target);
  }

  async read(response: HttpResponse, request: CrawlRequest): Promise<SpiderOutput> {
    const { body, contentType, status, headers } = response;
    const { url, data, submission, paging, redirect } = request;
    const { type, encoding, maxNodes, maxPageBytes, isRendered } = this.settings;
    const nothing = { records: [], calls: [], isBare: true };
    if (isChallenge(response)) return { ...nothing, barrier: 'challenge' };
    const document = parse(body, { url, contentType, type, encoding, maxNodes, maxPageBytes });
    if (submission) return { ...nothing, form: formFactsOf(document, submission).form };
    const input = { document, status, headers, data, isRendered, submittedBy: paging?.follow };
    const { records, calls } = await runSpider(this.spider, input);
    const isBare = records.length === 0 && calls.every(({ requests }) => requests.length === 0);
    const evidence = {
      records,
      status,
      isMissingData: isBare && isExpected(request),
      isRedirected: redirect !== undefined,
    };
    // The function may mean to fill in the form of a login page.
    const isWanted = calls.some(({ isForm, requests }) => isForm && requests.length > 0);
    const barrier = isWanted || (records.length > 1 && !redirect) ? undefined : barrierOf(document, evidence);
    return { records, calls, barrier, isBare, saysEnd: isBare && saysEnd(document), ending: endingOf(document) };
  }

  visit(page: SpiderOutput, request: CrawlRequest, journal: Journal, mayRetry: boolean): Visit | NoPage {
    const { records, calls, barrier, form, ending, saysEnd } = page;
    const barred = this.barriers.missAt(request, barrier);
    if (barred) return barred;
    if (form) return formVisit(form, request);
    const links = calls.map(({ requests }) => requests.length);
    const read = { request, mayRetry, kind: Number(request.data !== undefined), ending, saysEnd, records, links };
    return this.cutPages.checked(read, journal, () => this.visitWhole(page, request, journal));
  }

  private visitWhole(page: SpiderOutput, request: CrawlRequest, journal: Journal): Visit | NoPage {
    const { records, calls, isBare } = page;
    const { chain, paging, data } = request;
    const urls = calls.flatMap(({ isForm, requests }) => (isForm ? [] : requests.map(({ url }) => url)));
    const items = () => itemDigests([...records, ...urls], []);
    const listOf = (label: string) => new ListPage({ label, way: 'submit', submit: label }, request, items());
    const reached = paging?.list ? listOf(paging.follow) : undefined;
    if (reached?.hasNothingNew(journal)) return reached.fault ? { outcome: 'failed', reason: reached.fault } : {};

    const notes: Notes = reached?.notes ?? [];
    const labelOf = ({ selector, isForm }: SpiderCall) => selector ?? (isForm ? LABELS.form : LABELS.link);
    // A link that carries data of its own leads to an item, and not to the next page.
    const isOnward = (call: SpiderCall) =>
      call.data === undefined || JSON.stringify(call.data) === JSON.stringify(data);
    const onward = new Map<string, number>();
    for (const call of calls.filter(isOnward))
      onward.set(labelOf(call), (onward.get(labelOf(call)) ?? 0) + call.requests.length);
    const facts = {
      hasValues: records.length > 0 || urls.length > 1,
      ending: page.ending,
      saysEnd: page.saysEnd,
    };
    const links = calls.flatMap((call): Link[] => {
      const label = labelOf(call);
      this.noteUse(label, call, journal, notes);
      const isChain = isOnward(call) && this.chains.isChain(label, onward.get(label) ?? 0, notes);
      const list = call.isForm && isOnward(call) && call.requests.length > 0 ? listOf(label) : undefined;
      if (list && !list.isReached) for (const note of list.notes) notes.push(note);
      const carried = call.data !== undefined && { data: call.data, variant: JSON.stringify(call.data), isExtra: true };
      const sameDepth = !this.hasDepthLimit && (isChain || (call.selector !== undefined && !takesEveryLink(label)));
      const place = {
        isPicked: !takesEveryLink(label) || undefined,
        sameDepth,
        chain: isChain ? chainFrom(request, label, facts) : undefined,
      };
      return (list?.again(call.requests) ?? call.requests).map((link) =>
        withHeadersOf(request, { ...link, ...carried, ...place }),
      );
    });
    return { records, links, notes, details: { chain: chain?.selector, ...breakAt(request, facts, !isBare) } };
  }

  missed(request: CrawlRequest, miss: NoPage): Visit | undefined {
    if (miss.outcome === 'redirected') return chainRedirected(request, miss);
    const isLost = miss.outcome === 'skipped' && request.data !== undefined;
    return {
      ...(this.barriers.skipped(miss) ?? chainMissed(request, miss)),
      ...(isLost && { warnings: [`${request.url} is left out: ${miss.reason}`] }),
    };
  }

  chainSelectors(journal: Journal): string[] {
    return Chains.among([START_FORM, ...Object.values(LABELS), ...this.selectors(journal)], journal);
  }

  closingWarnings(journal: Journal): string[] {
    return [...this.selectors(journal)].flatMap((label) => Chains.warningFor(label, journal, 'function') ?? []);
  }

  private selectors(journal: Journal): Set<string> {
    this.labels ??= new Set(journal.note<string[]>(USED));
    return this.labels;
  }

  private noteUse(
    label: string,
    { selector, requests, needsSubmit }: SpiderCall,
    journal: Journal,
    notes: Notes,
  ): void {
    const selectors = this.selectors(journal);
    if (selector !== undefined && !selectors.has(selector) && selectors.size < MOST_LABELS)
      notes.push([USED, [...selectors.add(selector)]]);
    if (requests.length > 0) this.chains.noteFound(label, notes);
    if (needsSubmit) this.chains.noteScripted(label, notes);
  }
}
