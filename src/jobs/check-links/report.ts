import { unescape as percentDecoded } from 'node:querystring';
import type { Document } from '../../dom/document.ts';
import { crawlUrl } from '../../net/urls.ts';
import type { Reference } from '../references.ts';

export type LinkProblem = {
  /** The URL or the file of the page or style sheet that has the link. */
  page: string;
  line: number;
  /** As written. */
  href: string;
  /** Absolute; `null` for a local file and for what is no URL. */
  url: string | null;
  /** `unchecked` is not known to be broken: robots.txt forbids asking, say. */
  state: 'broken' | 'unchecked';
  reason: string;
  status: number | null;
};

export interface LinkReport {
  /** The pages and style sheets whose links were checked, and how many links they have. */
  pages: number;
  links: number;
  broken: number;
  unchecked: number;
  /** By page and line. */
  problems: LinkProblem[];
  /** The targets that could not be read. */
  failures: { source: string; reason: string }[];
}

/** A link in a page. `url` has its fragment. */
export type PageLink = [line: number, href: string, url: string | null];
export type Fault = Pick<LinkProblem, 'state' | 'reason'> & { status?: number };

/** What is known of a link's target. With neither, it is there and its fragments cannot be told. */
export interface TargetState {
  fault?: Fault;
  anchors?: ReadonlySet<string>;
}

export const broken = (reason: string): TargetState => ({ fault: { state: 'broken', reason } });
export const MALFORMED = broken('not a valid URL');

/** Cloudflare writes this in place of an e-mail address, and a script turns it back. */
const MAILTO_STAND_IN = /\/cdn-cgi\/l\/email-protection\/?(?:[?#]|$)/;

/** Leaves out mailto:, data: and the like. */
export const isCheckable = ({ url }: Reference) => url === null || (/^https?:/.test(url) && !MAILTO_STAND_IN.test(url));

export function anchorsOf(page: Document): string[] {
  return page.css('[id]::attr(id), a[name]::attr(name)').map((attribute) => attribute.textContent ?? '');
}

/** The fragment, if it must name something. `#top` and text fragments need not, nor do the routes of a script. */
export function fragmentOf(url: string): string | undefined {
  const fragment = /#(.*?)(?::~:|$)/s.exec(url)?.[1];
  return fragment === undefined || /^(?:$|top$|[/!])/i.test(fragment) ? undefined : fragment;
}

/** Gathers a report. */
export class ReportBuilder {
  private readonly report: LinkReport = { pages: 0, links: 0, broken: 0, unchecked: 0, problems: [], failures: [] };
  private readonly checksFragments: boolean;

  constructor(checksFragments: boolean) {
    this.checksFragments = checksFragments;
  }

  countPage(): void {
    this.report.pages++;
  }

  fail(source: string, reason: string): void {
    this.report.failures.push({ source, reason });
  }

  judge(page: string, [line, href, url]: PageLink, finding: TargetState, isLocal = false): void {
    this.report.links++;
    const fault = finding.fault ?? this.fragmentFault(url, finding);
    if (!fault) return;
    const { state, reason, status = null } = fault;
    // A page's own password for a site has no place in a log.
    const bare = url?.includes('@') && crawlUrl(url);
    const shown = url && bare ? bare + new URL(url).hash : url;
    this.report[state]++;
    this.report.problems.push({
      page,
      line,
      href: shown === url ? href : (shown as string),
      url: isLocal ? null : shown,
      state,
      reason,
      status,
    });
  }

  finish(): LinkReport {
    this.report.problems.sort((a, b) => (a.page === b.page ? a.line - b.line : a.page < b.page ? -1 : 1));
    return this.report;
  }

  private fragmentFault(url: string | null, { anchors }: TargetState): Fault | undefined {
    const fragment = anchors && url && this.checksFragments ? fragmentOf(url) : undefined;
    if (!anchors || fragment === undefined) return undefined;
    const name = percentDecoded(fragment);
    // Code hosts put this before the ids of a rendered file, and take it off with a script.
    if ([fragment, name, `user-content-${name}`].some((id) => anchors.has(id))) return undefined;
    return { state: 'broken', reason: `the page has no id or anchor "${name}"` };
  }
}
