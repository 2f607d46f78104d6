import { InputError } from '../base/errors.ts';
import { FetchError } from '../net/fetch-error.ts';
import type { HttpRequest, HttpResponse } from '../net/messages.ts';
import type { Listener } from './events.ts';
import { ANSWERED, NO_REQUEST, retryWait, turnAfterFailure, turnUnder } from './pacing.ts';
import { followRedirect } from './redirects.ts';
import { findingNote, replacedNote } from './results.ts';
import { RobotsOfSites } from './robots/sites.ts';
import { Scope } from './scope.ts';
import type { CrawlSettings } from './settings.ts';
import { type CrawlStore, type Entry, entryOf, type PageResult, type Task, type Turn } from './store.ts';
import { crawlUrl, originOf, pathOf } from './urls.ts';
import type { Fetch, Miss, Visit, Visitor } from './visitor.ts';

export interface CrawlParts {
  store: CrawlStore;
  settings: CrawlSettings;
  fetch: Fetch;
  visitor: Visitor;
  onEvent?: Listener;
  /** `fetch` reaches no server, so there is nobody to wait for. */
  offline?: boolean;
}

/** What came of a task's turn at its host. With neither a response, an error nor a miss, the page is still to ask for. */
interface Attempt {
  turn: Turn;
  response?: HttpResponse;
  error?: FetchError;
  miss?: Miss;
}

const PAGE_REQUEST: HttpRequest = { read: 'page' };
const DISALLOWED = 'disallowed by robots.txt';

/** Takes one task from its delivery to its commit. */
export class TaskRunner {
  private readonly parts: CrawlParts;
  private readonly scope: Scope;
  private readonly robots: RobotsOfSites | undefined;
  private readonly fetch: Fetch;
  private readonly signal: AbortSignal;
  private readonly noted = new Set<string>();

  constructor(parts: CrawlParts, signal: AbortSignal) {
    const { store, settings, fetch } = parts;
    this.parts = parts;
    this.signal = signal;
    this.fetch = (url, request) => fetch(url, { ...request, signal });
    this.scope = new Scope(settings, store);
    if (settings.robots) this.robots = new RobotsOfSites(store, this.fetch, settings.userAgent);
  }

  /** `onReleased` is called once the host's slot is free, which is before the page is visited. */
  async work(task: Task, onReleased: () => void): Promise<void> {
    const { store } = this.parts;
    const { turn, response, error, miss } = await this.attempt(task);
    await store.release(task, this.parts.offline ? NO_REQUEST : turn);
    onReleased();
    if (response?.location !== undefined) await this.redirect(task, response.location, response.status);
    else if (response) await this.visit(task, response);
    else if (error) await this.fail(task, error, turn);
    else if (miss) await this.miss(task, miss);
    else await store.postpone(task, { wait: 0, failures: task.failures });
  }

  private async attempt(task: Task): Promise<Attempt> {
    const { settings, visitor } = this.parts;
    if (task.host.givenUp)
      return { turn: NO_REQUEST, miss: { outcome: 'failed', reason: task.host.givenUp, retryable: true } };
    let answered = ANSWERED;
    try {
      if (this.robots) {
        const origin = originOf(task.url);
        const permissions = await this.robots.known(origin);
        // Asking for the rules is a request like any other, and uses up the turn.
        if (!permissions) return { turn: turnUnder((await this.robots.learn(origin)).crawlDelay, settings) };
        if (!permissions.allows(pathOf(task.url)))
          return { turn: NO_REQUEST, miss: { outcome: 'skipped', reason: DISALLOWED } };
        // The rules may come from an earlier process, which had another maxWait or was killed before it set the delay.
        answered = turnUnder(permissions.crawlDelay, settings);
        if (answered.giveUp) return { turn: answered };
      }
      return { turn: answered, response: await this.fetch(task.url, visitor.request?.(task) ?? PAGE_REQUEST) };
    } catch (error) {
      if (this.signal.aborted) return { turn: { requested: true } };
      if (error instanceof FetchError)
        return { turn: { ...turnAfterFailure(error, task, settings), crawlDelay: answered.crawlDelay }, error };
      throw error;
    }
  }

  private async visit(task: Task, response: HttpResponse): Promise<void> {
    const { status } = response;
    let visit: Visit;
    try {
      visit = await this.parts.visitor.visit(response, task);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return this.miss(task, { outcome: 'failed', reason: error.message, status });
    }
    await this.commit(task, { outcome: 'done', status }, visit, []);
  }

  private async redirect(task: Task, location: string, status: number): Promise<void> {
    const { store, settings } = this.parts;
    const rules = { store, scope: this.scope, maxRedirects: settings.maxRedirects };
    const { miss, target } = await followRedirect(entryOf(task), crawlUrl(location) ?? location, rules);
    await this.miss(task, { ...miss, status }, target && [target]);
  }

  private async fail(task: Task, error: FetchError, turn: Turn): Promise<void> {
    const { store, settings, onEvent } = this.parts;
    const { reason, status, kind, retryable } = error;
    if (retryable && task.failures < settings.retries && !turn.giveUp) {
      const wait = retryWait(error, task.failures + 1, settings);
      onEvent?.({ type: 'retry', url: task.url, reason, wait });
      return store.postpone(task, { wait, failures: task.failures + 1 });
    }
    // A link to an image or a PDF is nobody's fault.
    const outcome = kind === 'not-a-page' && task.from !== undefined ? 'skipped' : 'failed';
    await this.miss(task, { outcome, reason: turn.giveUp ?? reason, status, error, ...(retryable && { retryable }) });
  }

  private async miss(task: Task, miss: Miss, entries: Entry[] = []): Promise<void> {
    const { error, ...facts } = miss;
    if (miss.reason === DISALLOWED && task.from === undefined) {
      this.parts.onEvent?.({ type: 'warning', message: `this seed is ${DISALLOWED}`, url: task.url });
    }
    await this.commit(task, facts, (await this.parts.visitor.missed?.(task, miss)) ?? {}, entries);
  }

  private async commit(
    task: Task,
    facts: Omit<PageResult, 'url' | 'records'>,
    visit: Visit,
    entries: Entry[],
  ): Promise<void> {
    const { store, settings, visitor, onEvent } = this.parts;
    const { url: from, depth } = task;
    const result = {
      url: from,
      from: task.from,
      redirectedFrom: task.redirect?.start,
      ...facts,
      records: [...(visit.records ?? [])],
      incomplete: visit.incomplete,
      standsInFor: visit.standsInFor,
    };
    const warnings = [...(visit.warnings ?? [])];
    for (const { url: href, sameDepth, data, variant, anywhere } of visit.links ?? []) {
      const url = crawlUrl(href, visit.baseUrl ?? from, visit.encoding);
      if (url === null) continue;
      const answer = this.scope.objection(url);
      const objection = answer instanceof Promise ? await answer : answer;
      const outside = objection ? true : undefined;
      const entry = { url, depth: sameDepth ? depth : depth + 1, from, data, variant, anywhere, outside };
      if (!objection || (anywhere && !this.scope.excludes(url))) entries.push(entry);
      else if (variant !== undefined) {
        const instead = await visitor.missed?.(entry, { outcome: 'skipped', reason: `it ${objection}` });
        result.records.push(...(instead?.records ?? []));
        warnings.push(...(instead?.warnings ?? []));
      }
    }
    // Records that the limit on depth stops here replace nothing.
    if (visit.replacesStandIns && !entries.some((entry) => entry.variant && entry.depth > settings.maxDepth)) {
      await store.setNote(replacedNote(from), visit.replacesStandIns);
    }
    for (const finding of visit.findings ?? []) {
      if (this.noted.has(finding)) continue;
      await store.setNote(findingNote(finding), true);
      this.noted.add(finding);
    }
    await store.commit(task, result, entries);
    for (const message of warnings) onEvent?.({ type: 'warning', message, url: from });
    onEvent?.({ type: 'page', result });
  }
}
