// A chain is a run of pages that each lead to one next page. It must not end in silence before its last.
import { urlIdentity } from '../../base/url-identity.ts';
import type { CrawlFacts } from '../../run/crawl-facts.ts';
import type { Follow } from '../../run/follow.ts';
import type { Journal } from '../journal/journal.ts';
import type { Chain, CrawlRequest } from '../request.ts';
import { OFF_SITE } from '../scope.ts';
import type { NoPage, Visit } from '../visitor.ts';
import { isPastTheEnd } from './paging.ts';

export type Notes = [key: string, value: unknown][];

const foundNote = (label: string) => `found ${label}`;
const severalNote = (label: string) => `several ${label}`;
const scriptedNote = (label: string) => `scripted ${label}`;

export type ChainPage = Pick<CrawlFacts, 'hasValues' | 'ending' | 'saysEnd'>;

/** For the link by which a page goes on with a chain, or starts one. */
export function chainFrom({ url, chain }: CrawlRequest, selector: string, { hasValues, ending }: ChainPage): Chain {
  const before = chain?.selector === selector ? chain : undefined;
  const emptyPages = hasValues ? undefined : (before?.emptyPages ?? 0) + 1;
  return { selector, followsRecords: hasValues, endingBefore: ending?.place, start: before?.start ?? url, emptyPages };
}

/** The details of a page that was read, if its chain may lack records all the same. */
export function breakAt({ chain }: CrawlRequest, page: ChainPage, leadsOn: boolean) {
  return chain?.followsRecords && !page.hasValues && !page.saysEnd && !leadsOn ? { breaksChain: true } : undefined;
}

/** The details of a page whose `link` leaves the crawl's sites, if its list goes on there. A record's own page has none. */
export function breakOffSite({ data }: CrawlRequest, { url, chain, isPicked }: CrawlRequest) {
  if (!chain || !isPicked || data !== undefined) return undefined;
  return { chain: chain.selector, breaksChain: true, reason: `its next page, ${url}, ${OFF_SITE}` };
}

/** For a request that has no page, and carries no record to write instead. */
export function chainMissed(request: CrawlRequest, miss: NoPage): Visit {
  if (isPastTheEnd(request, miss)) return { isListEnd: true };
  const warnings = miss.outcome === 'skipped' && request.paging ? [`${request.url} is left out: ${miss.reason}`] : [];
  return { warnings, details: { chain: request.chain?.selector } };
}

/** A redirect to the chain's first page would end the chain in silence, as a duplicate. */
export function chainRedirected({ chain, paging }: CrawlRequest, { location = '' }: NoPage): Visit | undefined {
  if (chain?.start === undefined || paging || urlIdentity(location) !== urlIdentity(chain.start)) return undefined;
  return { details: { chain: chain.selector, reason: "it redirects to the list's first page" } };
}

/** What the journal remembers of each `follow`: whether it has found anything, and whether it picks out a chain. */
export class Chains {
  /** The notes that this process has set. */
  private readonly noted = new Set<string>();

  noteFound(label: string, notes: Notes): void {
    this.note(foundNote(label), notes);
  }

  noteScripted(label: string, notes: Notes): void {
    this.note(scriptedNote(label), notes);
  }

  /** Whether the links that one `follow` found on a page go on with a chain: it has never found several at once. */
  isChain(label: string, links: number, notes: Notes): boolean {
    if (links > 1) this.note(severalNote(label), notes);
    return links === 1 && !this.noted.has(severalNote(label));
  }

  static among(labels: readonly string[], journal: Journal): string[] {
    return labels.filter((label) => !journal.note(severalNote(label)));
  }

  /** For one that has led nowhere in the whole run. */
  static warningFor(label: string, journal: Journal, way: Follow['way'] | 'function'): string | undefined {
    if (journal.note(foundNote(label))) return undefined;
    if (way === 'count')
      return `\`follow\` "${label}" led to no new record; if there are more pages, check the parameter's name`;
    if (journal.note(scriptedNote(label))) {
      const instead =
        way === 'function' ? `page.submit(${JSON.stringify(label)})` : `{ submit: ${JSON.stringify(label)} }`;
      return `\`follow\` "${label}" selected only javascript: links or buttons, which have no URL; for a form or a __doPostBack link, write ${instead}`;
    }
    if (way === 'cursor') return `\`follow\` "${label}" found no value on any page`;
    const isText = /^[\p{L} ]{2,}$/u.test(label);
    const hint = isText ? `; for links with that text, write //a[contains(., "${label}")]` : '';
    return `\`follow\` "${label}" selected no link on any page${hint}`;
  }

  private note(key: string, notes: Notes): void {
    if (!this.noted.has(key)) notes.push([key, true]);
    this.noted.add(key);
  }
}
