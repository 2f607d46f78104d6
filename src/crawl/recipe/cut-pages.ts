// A page that a server gave up on halfway lacks records, values or its pager, although its reply is whole. A careless
// template leaves elements open too, but does so alike on each fetch and on each of its pages.
import { LruMap } from '../../base/lru-map.ts';
import { BLANK, CLOSED, cutShort, type Ending, NOTHING_OPEN } from '../../extractors/page-ending.ts';
import { CUT_OFF, FetchError } from '../../net/fetch-error.ts';
import { hostOf } from '../../net/urls.ts';
import { isEmpty } from '../../recipe/empty-fields.ts';
import type { Fields } from '../../recipe/plan.ts';
import { shortDigest } from '../../run/list-end.ts';
import type { Baseline } from '../../run/statistics.ts';
import type { Journal } from '../journal/journal.ts';
import { type CrawlRequest, requestKey } from '../request.ts';
import type { NoPage, Visit } from '../visitor.ts';
import { isExpected } from './reader.ts';

export interface ReadPage {
  request: CrawlRequest;
  mayRetry: boolean;
  kind: number;
  isList?: boolean;
  ending?: Ending;
  saysEnd?: boolean;
  /** None if it has no values. */
  records: readonly Fields[];
  /** How many each `follow` found. */
  links: number[];
  /** Whether its records have pages of their own. */
  hasVisits?: boolean;
}

/** Of a page that was read although it may be cut short. */
export interface Doubt {
  message: string;
  /** The notes by which later pages settle it. Without them it stands. */
  confirmedBy?: string;
  clearedBy?: string;
}

export interface OpenEnding {
  /** The page's `habit`, if it was read without its end tag. */
  openEnding?: string;
  doubt?: Doubt;
}

/** Later pages may show that a `doubtful` one is cut, or a `suspect` one whole. An `unsure` one needs another fetch. */
type Finding = 'whole' | 'doubtful' | 'suspect' | 'unsure' | 'cut';

/** After so many pages that end alike, the others are not fetched twice. */
const MOST_REFETCHED = 20;
const REMEMBERED_PEERS = 1000;

const closedNote = (hostOrPeers: string) => `closed ${hostOrPeers}`;
const ownNote = (habit: string) => `own ending ${habit}`;
const seenNote = ({ request }: ReadPage, { place }: Ending) => `seen ending ${hostOf(request.url)} ${place}`;

/** The pages that one template is likely to have made. */
const peersOf = ({ request, kind }: ReadPage) => `${hostOf(request.url)} ${kind}`;
const habitOf = (page: ReadPage, { place }: Ending) => `${peersOf(page)} ${place}`;
/** A crawl of every link meets all of a site's templates, and so its pages have no peers. */
const hasPeers = ({ request }: ReadPage) => isExpected(request) || request.isPicked === true;
const hasPager = ({ links }: ReadPage) => links.includes(1) && !links.includes(0);
const leadsElsewhere = ({ links, hasVisits }: ReadPage) => hasVisits || links.some((count) => count > 0);
const lacksPager = ({ request, links }: ReadPage) =>
  request.data === undefined && isExpected(request) && links.includes(0);

/** Whether the recipe found all that it could expect to. */
function isFull(page: ReadPage): boolean {
  const { records, links, isList } = page;
  if (records.length > 1 || hasPager(page)) return true;
  if (records.length === 0) return links.some((count) => count > 1);
  return !isList && !lacksPager(page) && !Object.values(records[0]).some(isEmpty);
}

/** Once the run is over. */
export function firstCutPage(doubts: Iterable<Doubt>, journal: Journal): string | undefined {
  const isCut = ({ confirmedBy, clearedBy }: Doubt) =>
    (!confirmedBy || journal.note(confirmedBy)) && !(clearedBy && journal.note(clearedBy));
  return [...doubts].find(isCut)?.message;
}

export class CutPages {
  private readonly isForced: boolean;
  /** The peers that this process has noted as closed. */
  private readonly closed = new LruMap<true>(REMEMBERED_PEERS);
  private last: Baseline | undefined;
  private earlier: { habits: Set<string>; closedPages: Set<string> } | undefined;

  constructor({ force = false }: { force?: boolean }) {
    this.isForced = force;
  }

  /** Takes the last complete run as evidence. */
  recall(last: Baseline | undefined): void {
    this.last = last;
  }

  /** The page's visit, or else a failure. Nothing of a cut page is kept, so that after a retry each record comes once. */
  checked(page: ReadPage, journal: Journal, visit: () => Visit | NoPage): Visit | NoPage {
    const { request, ending, mayRetry } = page;
    if (ending?.place === CLOSED) this.noteClosed(page, journal);
    // Whether an empty page ends a list is for the list to say.
    const isListEnd = page.saysEnd || (ending?.place === BLANK && (request.chain ?? request.paging));
    if (!ending || ending.place === CLOSED || isListEnd) return visit();

    const finding = this.findingOn(page, ending, journal);
    const reason = cutShort(ending);
    const isCut = finding === 'cut' || finding === 'unsure';
    if (mayRetry && (finding === 'unsure' || (isCut && !this.isForced)))
      return { outcome: 'failed', error: new FetchError(request.url, { ...CUT_OFF, reason }) };
    if (isCut && !this.isForced)
      return { outcome: 'failed', reason: `${reason}; if it is whole, add \`force\``, retryable: true };

    const read = visit();
    if ('outcome' in read) return read;
    const habit = habitOf(page, ending);
    const details: OpenEnding = { openEnding: habit };
    const message = `${request.url}: ${reason}`;
    const late = `${message}, unlike the other pages`;
    if (isCut) details.doubt = { message };
    else if (finding === 'suspect') details.doubt = { message: late, clearedBy: seenNote(page, ending) };
    else journal.setNote(seenNote(page, ending), true);
    if (finding === 'doubtful' && hasPeers(page))
      details.doubt = { message: late, confirmedBy: closedNote(peersOf(page)), clearedBy: ownNote(habit) };
    return { ...read, details: { ...read.details, ...details } };
  }

  private findingOn(page: ReadPage, ending: Ending, journal: Journal): Finding {
    const { request } = page;
    const { place, sign } = ending;
    const habit = habitOf(page, ending);
    const { habits, closedPages } = this.earlierRun();
    const before = request.chain?.endingBefore;
    const isAccepted = habits.has(habit);
    if (!isAccepted && (sign === 'broken' || before === CLOSED))
      return this.looked(page, ending, journal).isSteady ? 'cut' : 'unsure';

    // A list that stops with no pager looks like its last page, even where the ending is the site's own.
    const stopsInList = lacksPager(page) && (sign !== undefined || (page.isList && page.records.length === 1));
    const isOwn = isAccepted || before === place || journal.note(ownNote(habit));
    const whole = (): Finding => {
      journal.setNote(ownNote(habit), true);
      return 'whole';
    };
    const looksWhole = sign === undefined && isFull(page);
    const wasClosed = closedPages.has(request.redirect?.start ?? request.url);
    const isUnlikePeers = wasClosed || (hasPeers(page) && journal.note(closedNote(peersOf(page))));
    if (isOwn && !stopsInList && sign !== 'broken' && (looksWhole || !isUnlikePeers)) return whole();

    const isValid = place === NOTHING_OPEN || place === BLANK;
    if (isValid && !stopsInList && !wasClosed && !journal.note(closedNote(hostOf(request.url))))
      return looksWhole ? whole() : 'doubtful';

    const { isSteady, alike } = this.looked(page, ending, journal);
    if (!isSteady && (alike <= MOST_REFETCHED || isOwn || isUnlikePeers || stopsInList)) return 'unsure';
    if (isOwn || looksWhole) return whole();
    if (isUnlikePeers) return 'cut';
    if (stopsInList && !isValid) return sign !== 'content' && leadsElsewhere(page) ? 'suspect' : 'cut';
    return sign === 'content' && !hasPager(page) && !(alike > 1 && isFull(page)) ? 'cut' : 'doubtful';
  }

  /** Whether the page is as on its last fetch, or cannot be fetched again, and how many of its peers have ended alike. */
  private looked(page: ReadPage, ending: Ending, journal: Journal): { isSteady: boolean; alike: number } {
    const { request, records, links, mayRetry } = page;
    const [lookNote, alikeNote] = [`look ${shortDigest(requestKey(request))}`, `alike ${habitOf(page, ending)}`];
    const look = [ending.place, ending.sign, records.length, links.map(Boolean)].join();
    const lastLook = journal.note<string>(lookNote);
    const alike = (journal.note<number>(alikeNote) ?? 0) + Number(lastLook === undefined);
    journal.setNote(lookNote, look);
    journal.setNote(alikeNote, alike);
    return { isSteady: lastLook === undefined ? !mayRetry : lastLook === look, alike };
  }

  private noteClosed(page: ReadPage, journal: Journal): void {
    const peers = peersOf(page);
    if (this.closed.get(peers)) return;
    this.closed.set(peers, true);
    for (const group of [peers, hostOf(page.request.url)]) journal.setNote(closedNote(group), true);
  }

  /** Worked out only in a run that meets an open ending. */
  private earlierRun() {
    if (this.earlier) return this.earlier;
    const { openEndings, pages = [] } = this.last ?? {};
    const openHosts = new Set(openEndings?.map((habit) => habit.split(' ')[0]));
    const closedPages = pages.flatMap(([url]) => (openEndings && !openHosts.has(hostOf(url)) ? url : []));
    this.earlier = { habits: new Set(openEndings), closedPages: new Set(closedPages) };
    return this.earlier;
  }
}
