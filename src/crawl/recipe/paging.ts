// Lists whose next page is this request again, a form, or a further page of one visit. Unlike a link's URL, such a
// request does not show whether its page is new, so the list ends by what its pages hold.
import { InputError } from '../../base/errors.ts';
import { fingerprint, type Request } from '../../net/request.ts';
import type { Follow, FollowResult } from '../../run/follow.ts';
import { shortDigest } from '../../run/list-end.ts';
import { parameterOf } from '../../run/parameters.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlRequest, Paging } from '../request.ts';
import type { Link, NoPage } from '../visitor.ts';
import type { Notes } from './chains.ts';

/** What servers answer for the page after the last. */
const PAST_THE_END = new Set([204, 400, 404, 410, 416, 422]);
/** A filtered list may have empty pages before its end. */
const MOST_EMPTY_PAGES = 100;

export const isPastTheEnd = ({ paging }: CrawlRequest, { status = 0, retryable }: NoPage) =>
  paging?.way === 'count' && PAST_THE_END.has(status) && !retryable;

/** The details of a counted page that has new records, if the page before it had none. */
export function breakBefore({ paging }: CrawlRequest) {
  const followsGap = paging?.way === 'count' && paging.emptyPages !== undefined;
  return followsGap ? { breaksChain: true, reason: 'it has records, but the page before it had none' } : undefined;
}

/** It begins with what is the same for the same form. */
export const postDigest = (request: Request) =>
  request.method && shortDigest(fingerprint({ ...request, stateKey: undefined })) + (request.stateKey ?? '');

/** Where a POST is answered by a redirect, each page of the list may have the same URL. */
export const withStateKey = (target: CrawlRequest): CrawlRequest =>
  target.paging?.posted && !target.method ? { ...target, stateKey: target.paging.posted } : target;

/** Tells when a site that keeps a form's state in the session has answered for another list, or for none. */
export class SessionLists {
  /** Those that this process has sent a form for. An earlier one's cookies are gone. */
  private readonly walked = new Set<string>();

  noteLinks(links: Link[]): void {
    for (const { paging } of links) if (paging?.way === 'submit') this.walked.add(paging.list);
  }

  /** For a page that has nothing new. */
  faultOfRepeat({ paging, chain }: CrawlRequest): string | undefined {
    if (paging?.way !== 'submit' || !chain || this.walked.has(paging.list)) return undefined;
    return 'the site gave an earlier page again, as its session has not outlasted the interruption; run the crawl again';
  }

  /** For a list of records to which a form has redirected. `notes` are to be committed with the page. */
  static faultOfAnswer(request: CrawlRequest, records: unknown[], journal: Journal, notes: Notes): string | undefined {
    const { url, paging, redirect } = request;
    if (!paging?.posted || !redirect || records.length === 0) return undefined;
    const key = `answer ${shortDigest(JSON.stringify([url, paging.follow, records]))}`;
    const list = paging.list || paging.posted;
    notes.push([key, list]);
    if ((journal.note(key) ?? list) === list) return undefined;
    return 'another search got this very list; the site may keep one search for each session, so crawl each on its own';
  }
}

/** One page in the list that one `follow` walks. */
export class ListPage {
  readonly follow: Follow;
  private readonly request: CrawlRequest;
  private readonly items: string[];
  /** Set if this `follow` led here. */
  private readonly paging: Paging | undefined;
  /** A redirect's target may lack the parameter, as when `?paged=2` leads to `/page/2/`. */
  private readonly asked: Request;
  private readonly list: string;
  private readonly digest: string;

  /** `items` are digests of the page's records, or of its links where it has no list of records. */
  constructor(follow: Follow, request: CrawlRequest, items: string[]) {
    const { paging, redirect, variant = '', stateKey = '' } = request;
    this.follow = follow;
    this.request = request;
    this.items = items;
    this.paging = paging?.follow === follow.label ? paging : undefined;
    this.asked = this.paging && redirect && !paging?.posted ? { ...request, url: redirect.start } : request;
    const first = () => ('param' in follow ? parameterOf(request, follow.param).set('') : request);
    this.list = this.paging?.list ?? shortDigest([follow.label, fingerprint(first()), variant, stateKey].join(' '));
    this.digest = shortDigest(items.join());
  }

  get isReached(): boolean {
    return this.paging !== undefined;
  }

  /** For the journal, by which later pages are known as repeats. */
  get notes(): [string, true][] {
    const marks = this.follow.way === 'count' ? this.items : this.items.length > 0 ? [this.digest] : [];
    return marks.map((mark) => [`listed ${this.list} ${mark}`, true]);
  }

  /** Such a page is not written, and leads nowhere. */
  hasNothingNew(journal: Journal): boolean {
    const { paging, notes } = this;
    if (!paging || notes.length === 0) return paging?.way === 'count';
    const isNew = ([key]: [string, true]) => !journal.note(key);
    // Page 1 may be the page without a number, a moment later.
    return paging.isProbe ? notes.filter(isNew).length <= notes.length / 2 : !notes.some(isNew);
  }

  /** Why a page that has nothing new is not the list's end. */
  get fault(): string | undefined {
    const { follow, paging, request, digest } = this;
    if (!paging || follow.way === 'count' || !request.chain) return undefined;
    if (follow.way === 'cursor' && paging.steps === 1 && !request.stateKey)
      return `the site gave the first page again, so it may not know the parameter "${follow.param}"`;
    // On a list of two pages, the one link of the second leads back.
    const isSentBack = follow.way === 'submit' && paging.steps > 2 && digest !== paging.previous;
    return isSentBack ? 'the site gave an earlier page again, as when a session has ended' : undefined;
  }

  next({ urls, forms = [], cursor }: FollowResult): Link[] {
    const { follow, items } = this;
    if (follow.way === 'count') return items.length > 0 ? this.counted(follow.param, follow.step) : [];
    if (follow.way === 'submit') {
      return this.isReached && items.length === 0 ? [] : this.again(forms);
    }
    if (follow.way !== 'cursor') return urls.map((url) => this.linkTo({ url }));
    if (cursor === undefined) return [];
    if (items.length === 0 && (this.paging?.emptyPages ?? 0) >= MOST_EMPTY_PAGES)
      throw new InputError(`${MOST_EMPTY_PAGES} pages in a row had a cursor and no records`);
    return this.again([parameterOf(this.asked, follow.param).set(cursor)]);
  }

  /** For an empty page that does not say why it is. Only the next shows whether a count has ended here. */
  nextAfterGap(): Link[] {
    const { follow, paging } = this;
    if (follow.way !== 'count' || follow.isFurther || paging?.emptyPages) return [];
    return this.counted(follow.param, follow.step);
  }

  private counted(param: string, step: number): Link[] {
    const { value, set } = parameterOf(this.asked, param);
    if (this.paging?.isProbe) return [];
    if (value === undefined || value === null || value === '') {
      // Whether the pages count from 0 or from 1 shows in whether page 1 is new.
      return step === 1 ? [this.linkTo(set(1), true), this.linkTo(set(2))] : [this.linkTo(set(step))];
    }
    if (!/^-?\d+$/.test(String(value))) throw new InputError(`\`follow\` cannot count "${param}", which is no number`);
    const next = Number(value) + step;
    const width = String(value).startsWith('0') && typeof value === 'string' ? value.length : 0;
    return next < 0 ? [] : [this.linkTo(set(width > 1 ? String(next).padStart(width, '0') : next))];
  }

  /** A server that keeps the place itself gives the next page for the very same request. */
  again(requests: Request[]): Link[] {
    const own = fingerprint({ ...this.asked, stateKey: undefined });
    return requests.flatMap((next) => {
      const isSame = fingerprint(next) === own || this.paging?.posted?.startsWith(shortDigest(fingerprint(next)));
      if (!isSame) return this.linkTo(next);
      return this.items.length > 0 ? this.linkTo({ ...next, stateKey: this.digest }) : [];
    });
  }

  private linkTo(next: Request, isProbe?: true): Link {
    const { follow, paging, list, digest, items } = this;
    const posted = postDigest(next);
    const emptyPages = items.length > 0 ? undefined : (paging?.emptyPages ?? 0) + 1;
    const steps = (paging?.steps ?? 0) + 1;
    return {
      ...next,
      paging: { follow: follow.label, way: follow.way, list, steps, previous: digest, posted, emptyPages, isProbe },
    };
  }
}
