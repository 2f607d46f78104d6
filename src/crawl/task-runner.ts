import { FetchError } from '../net/fetch-error.ts';
import type { Session } from '../net/options.ts';
import { isRepeatable } from '../net/request.ts';
import { retryWait } from '../net/steps/retries.ts';
import { originOf, pathOf } from '../net/urls.ts';
import type { RunArchive } from './archive.ts';
import { type Download, type Downloader, HandedBack } from './downloader.ts';
import type { Listener } from './events.ts';
import type { CrawlFiles } from './files/files.ts';
import type { Turn } from './journal/hosts.ts';
import type { Journal, Task } from './journal/journal.ts';
import type { NamedSites } from './named-sites.ts';
import { ANSWERED, isWorthRetrying, NO_REQUEST, turnAfterFailure, turnUnder } from './pacing.ts';
import { queueRedirect } from './redirects.ts';
import type { CrawlRequest, PageResult } from './request.ts';
import { RobotsOfSites } from './robots/sites.ts';
import { OFF_SITE, type Scope } from './scope.ts';
import type { CrawlSettings } from './settings.ts';
import type { NoPage, Visit, Visitor } from './visitor.ts';

export interface CrawlParts<Page> {
  journal: Journal;
  settings: CrawlSettings;
  scope: Scope;
  downloader: Downloader<Page>;
  visitor: Visitor<Page>;
  archive?: RunArchive;
  files?: CrawlFiles;
  /** Set where a recipe has a say in the scope. */
  namedSites?: NamedSites;
  /** Set where a recipe logs in. */
  session?: Session;
  onEvent?: Listener;
  /** No server is reached, so there is nobody to wait for. */
  isOffline?: boolean;
  isRendered?: boolean;
}

type Facts = Omit<PageResult, 'url' | 'records'>;

const DISALLOWED = 'disallowed by robots.txt';

/** Takes one task from its turn at the host to its commit. */
export class TaskRunner<Page> {
  private readonly parts: CrawlParts<Page>;
  private readonly robots: RobotsOfSites | undefined;
  private readonly signal: AbortSignal;

  constructor(parts: CrawlParts<Page>, signal: AbortSignal) {
    const { journal, settings, downloader } = parts;
    this.parts = parts;
    this.signal = signal;
    if (settings.robots) this.robots = new RobotsOfSites(journal, (origin) => downloader.robots(origin, signal));
  }

  /** `onReleased` is called once the host's slot is free, which may be before the page is read. */
  async work(task: Task, onReleased: () => void): Promise<void> {
    const { journal, settings, downloader, files, namedSites, session, isOffline } = this.parts;
    const { request, host } = task;
    let isReleased = false;
    const release = (turn: Turn) => {
      if (isReleased) return;
      isReleased = true;
      journal.release(task, isOffline ? NO_REQUEST : turn);
      onReleased();
    };
    const endWith = (turn: Turn, miss?: NoPage) => {
      release(turn);
      if (miss) this.miss(task, miss);
      else journal.postpone(task, { wait: 0, failures: task.failures });
    };
    if (host.givenUp) return endWith(NO_REQUEST, { outcome: 'failed', reason: host.givenUp, retryable: true });
    if (task.failures > 0) request.skipsCache = true;
    let answered = ANSWERED;
    let download: Download<Page> & { path?: string };
    try {
      if (namedSites && !namedSites.has(request.url)) await namedSites.check(request.url);
      if (this.robots) {
        const origin = originOf(request.url);
        const permissions = await this.robots.known(origin);
        // Asking for the rules is a request like any other, and uses up the turn.
        if (!permissions) return endWith(turnUnder((await this.robots.learn(origin)).crawlDelay, settings));
        if (!permissions.allows(pathOf(request.url)))
          return endWith(NO_REQUEST, { outcome: 'skipped', reason: DISALLOWED });
        // The rules may come from an earlier process, which had another maxWait or was killed before it set the delay.
        answered = turnUnder(permissions.crawlDelay, settings);
        if (answered.giveUp) return endWith(answered);
      }
      const send = () =>
        files && request.file !== undefined
          ? files.download(request, request.file, this.signal)
          : downloader.download(request, this.signal, () => release(answered));
      download = await (session ? session.run(request.url, send) : send());
    } catch (error) {
      if (this.signal.aborted || error instanceof HandedBack)
        return endWith({ requested: true, crawlDelay: answered.crawlDelay });
      if (!(error instanceof FetchError)) throw error;
      const turn = { ...turnAfterFailure(error, task, settings), crawlDelay: answered.crawlDelay };
      release(turn);
      return this.fail(task, error, turn.giveUp);
    }
    release(answered);
    const { status, location, isByScript, path } = download;
    if (path !== undefined) return this.commitFile(task, { outcome: 'done', status }, [], path);
    if (location === undefined) return this.visit(task, download);
    const { miss, target } = queueRedirect(request, { status, location, isByScript }, this.parts);
    this.miss(task, miss, target && [target]);
  }

  private visit(task: Task, { status, page, unreadable, response }: Download<Page>): void {
    const { visitor, journal, archive, settings, isOffline } = this.parts;
    const { request, failures } = task;
    const mayRetry = isRepeatable(request) && !isOffline && failures < settings.retries;
    const visit: Visit | NoPage =
      page === undefined ? { outcome: 'failed', reason: unreadable } : visitor.visit(page, request, journal, mayRetry);
    const archived = () => (archive && response ? [archive.write(response)] : []);
    if (!('outcome' in visit)) this.commit(task, { outcome: 'done', status }, visit, [], archived());
    else if (visit.error) this.fail(task, visit.error);
    else this.miss(task, { ...visit, status }, [], archived());
  }

  private fail(task: Task, error: FetchError, givenUp?: string): void {
    const { journal, settings, onEvent } = this.parts;
    const { reason, status, kind, retryable } = error;
    const { url, from } = task.request;
    if (!givenUp && isWorthRetrying(error, task, settings)) {
      const failures = task.failures + 1;
      const wait = retryWait(error, failures, settings.retryDelay);
      onEvent?.({ type: 'retry', url, reason, wait });
      journal.postpone(task, { wait, failures });
      return;
    }
    // A link to an image or a PDF is nobody's fault.
    const outcome = kind === 'not-a-page' && from !== undefined ? 'skipped' : 'failed';
    this.miss(task, { outcome, reason: givenUp ?? reason, status, error, ...(retryable && { retryable }) });
  }

  private miss(task: Task, miss: NoPage, requests: CrawlRequest[] = [], notes: Visit['notes'] = []): void {
    const { error, ...facts } = miss;
    const { request } = task;
    if (miss.reason === DISALLOWED && request.from === undefined) {
      this.parts.onEvent?.({ type: 'warning', message: `this seed is ${DISALLOWED}`, url: request.url });
    }
    if (request.file !== undefined) {
      // A link may be passed over, but a record would lack its file.
      this.commitFile(task, facts.outcome === 'skipped' ? { ...facts, outcome: 'failed' } : facts, requests);
    } else this.commit(task, facts, this.parts.visitor.missed?.(request, miss) ?? {}, requests, notes);
  }

  private commitFile(task: Task, facts: Facts, requests: CrawlRequest[], path?: string): void {
    const { url, file = url } = task.request;
    const notes = this.parts.files?.notesOn(file, facts, path) ?? [];
    this.commit(task, { ...facts, file }, {}, requests, notes);
  }

  private commit(
    task: Task,
    facts: Facts,
    { records = [], links = [], warnings = [], details, notes = [], isListEnd }: Visit,
    requests: CrawlRequest[],
    furtherNotes: NonNullable<Visit['notes']>,
  ): void {
    const { journal, scope, visitor, files, onEvent } = this.parts;
    const { url, from, depth, redirect } = task.request;
    const result = { url, from, redirectedFrom: redirect?.start, ...facts, records: [...records], ...details };
    if (isListEnd) Object.assign(result, { outcome: 'done', reason: undefined });
    const messages = [...warnings];
    for (const link of links) {
      // The link becomes the request, as a copy of each would cost more than all else here.
      const request = link as typeof link & CrawlRequest;
      const objection = scope.objection(link.url, link.paging !== undefined);
      request.depth = link.sameDepth ? depth : depth + 1;
      link.sameDepth = undefined;
      request.from = url;
      if (objection) request.outside = true;
      if (objection === OFF_SITE && !link.anywhere) Object.assign(result, visitor.leftSites?.(task.request, request));
      if (!objection || (link.anywhere && !scope.excludes(link.url))) requests.push(request);
      else if (link.variant !== undefined || link.paging) {
        const instead = visitor.missed?.(request, { outcome: 'skipped', reason: `it ${objection}` });
        result.records.push(...(instead?.records ?? []));
        messages.push(...(instead?.warnings ?? []));
      }
    }
    const all = files ? requests.concat(files.requestsFor(result.records, task.request, scope)) : requests;
    journal.commit(task, result, all, [...notes, ...furtherNotes]);
    for (const message of messages) onEvent?.({ type: 'warning', message, url });
    onEvent?.({ type: 'page', result });
  }
}
