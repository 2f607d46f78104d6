import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { escapeXmlAttribute } from '../../base/xml.ts';
import { parse } from '../../dom/document.ts';
import type { Query } from '../../query/index.ts';
import { statusFailure } from '../failures.ts';
import { type FetchError, Refusal } from '../fetch-error.ts';
import type { HttpResponse } from '../messages.ts';
import { shareCookies } from './cookies.ts';
import { type LoadMore, sizeOf } from './load-more.ts';
import { type PageState, READ_MARKUP, READ_STATE, WATCH_TIMERS } from './page-scripts.ts';
import { type Answer, type Asked, Relay, type RelayParts } from './relay.ts';

const QUIET_MS = 500;
const TICK_MS = 50;
/** A page that has grown is clicked or scrolled again once it has stayed the same for so long. */
const STEADY_MS = 100;
const STEADY_IF_BUSY_MS = 1500;
/** How long a quiet page's timers are waited for: if it says that it is loading, and if it only looks so. */
const LOADING_MS = 15_000;
const SUSPECTED_MS = 5000;
/** A page of fewer characters and elements is likely a shell. */
const BARE_SIZE = 200;
/** How long a page whose time is up has to give its markup. */
const LAST_WORD_MS = 3000;
/** How long a selector is waited for where there is no timeout. Requests may then take as long as they need. */
const UNLIMITED_WAIT_MS = 30_000;
/** Waiting for a turn does not count against a page, unless it keeps on asking. */
const PATIENT_REQUESTS = 200;
/** The client has undone the first three, and the others would send the browser somewhere of its own accord. */
const DROPPED_HEADER = /^(content-(encoding|length)|transfer-encoding|alt-svc|content-disposition|nel|report-to)$/;

export interface TabParts extends Omit<RelayParts, 'signal'> {
  timeout: number;
  waitFor: { query: Query; text: string } | undefined;
  loadMore: LoadMore | undefined;
  signal: AbortSignal | undefined;
}

/** What the scripts built, or where they sent the browser. */
export type Rendering = { html: string } | { location: string };

type Paused = { requestId: string; request: Asked; resourceType: string; frameId: string };

/** One page in a browser context of its own. */
export class Tab {
  private readonly parts: TabParts;
  private readonly ending = new AbortController();
  private readonly relay: Relay;
  private readonly url: string;
  private unsent: Answer | undefined;
  private keepCookies: (() => Promise<void>) | undefined;
  private isLoaded = false;
  private isLoadingMore = false;
  private timeSpent = 0;
  /** Ends the reason of a page that runs out of time before its `waitFor` has matched. */
  private unmatched: string;
  private settle: { resolve(rendering: Rendering): void; reject(error: unknown): void } | undefined;

  constructor(document: HttpResponse, parts: TabParts) {
    this.parts = parts;
    // Each of the page's WebSockets and waiting requests listens for its end.
    setMaxListeners(0, this.ending.signal);
    this.relay = new Relay({ ...parts, signal: this.ending.signal });
    this.url = document.url;
    this.unsent = document;
    this.unmatched = parts.waitFor ? `; nothing matched "${parts.waitFor.text}"` : '';
  }

  /** Rejects with a `Refusal` if the page is at fault. The caller closes the context. */
  async render(context: BrowserContext): Promise<Rendering> {
    const { signal, timeout } = this.parts;
    signal?.throwIfAborted();
    const outcome = new Promise<Rendering>((resolve, reject) => {
      this.settle = { resolve, reject };
    });
    signal?.addEventListener('abort', () => this.settle?.reject(signal.reason), { signal: this.ending.signal });
    const clock = setInterval(() => {
      if (this.relay.waiting === 0 || this.relay.count > PATIENT_REQUESTS) this.timeSpent += TICK_MS;
      if (this.timeSpent > timeout + LAST_WORD_MS)
        this.settle?.reject(lateness('the page hung, and did not answer', timeout, this.unmatched));
    }, TICK_MS);
    this.load(context).then(this.settle?.resolve, this.settle?.reject);
    try {
      return await outcome;
    } finally {
      clearInterval(clock);
      this.ending.abort();
      // A frozen browser never answers.
      const patience = new Promise((resolve) => setTimeout(resolve, LAST_WORD_MS).unref());
      await Promise.race([this.keepCookies?.().catch(() => {}), patience]);
    }
  }

  private async load(context: BrowserContext): Promise<Rendering> {
    this.keepCookies = await shareCookies(this.parts.client.cookies, context, this.url);
    await context.addInitScript(WATCH_TIMERS);
    const page = await context.newPage();
    // Starting a tab is slow on a busy machine, and is not the page's doing.
    this.timeSpent = 0;
    context.on('page', (popup) => void popup.close().catch(() => {}));
    const failWith = (reason: string) => () => this.settle?.reject(new Refusal({ kind: 'render', reason }));
    page.on('crash', failWith('the page crashed the browser'));
    page.on('close', failWith('the browser closed the page'));
    page.on('domcontentloaded', () => {
      this.isLoaded = true;
      this.relay.lastActive = performance.now();
    });
    // Playwright's own routing does not see the request that follows a redirect.
    const session = await context.newCDPSession(page);
    await page.routeWebSocket(/^wss?:/, (route) => this.relay.connect(route, session));
    const mainFrame = (await session.send('Page.getFrameTree')).frameTree.frame.id;
    session.on('Fetch.requestPaused', (paused) => {
      this.intercept(session, paused, mainFrame).catch((error) => this.settle?.reject(error));
    });
    await session.send('Fetch.enable');
    await page.goto(this.url, { waitUntil: 'commit', timeout: 0 });
    const html = await this.whenReady(page);
    return { html: await withBase(html, new URL(this.url), new URL(page.url())) };
  }

  private async whenReady(page: Page): Promise<string> {
    const { waitFor, loadMore, warn } = this.parts;
    const matching = waitFor && (await this.whenMatching(page, waitFor));
    this.unmatched = '';
    if (matching && !loadMore) return matching;
    const settle = (before?: PageState) => this.whenSettled(page, before);
    await (loadMore ? loadMore.run(page, { begin: () => this.beginRound(), settle, warn }) : settle());
    return (await markupOf(page)) ?? this.whenReady(page);
  }

  private beginRound(): void {
    this.isLoadingMore = true;
    this.timeSpent = 0;
    this.relay.beginRound();
  }

  /** Gives whether the page's time is up. */
  private async tick(): Promise<boolean> {
    await sleep(TICK_MS, undefined, { signal: this.ending.signal });
    return this.timeSpent > this.parts.timeout;
  }

  private async whenMatching(page: Page, { query, text }: NonNullable<TabParts['waitFor']>): Promise<string> {
    const { timeout } = this.parts;
    const limit = Number.isFinite(timeout) ? timeout : UNLIMITED_WAIT_MS;
    for (let idle = 0; ; ) {
      if (this.relay.open === 0) idle += TICK_MS;
      const isLate = (await this.tick()) || idle > limit;
      const html = this.isLoaded || isLate ? await markupOf(page) : undefined;
      if (html === undefined) continue;
      if (matches(query, html)) return html;
      if (isLate) throw setbackOf(this.relay.setback, this.unmatched) ?? lateness(`nothing matched "${text}"`, limit);
    }
  }

  /** Until the network is quiet and no timer is likely to bring more, or the page has grown since `before`. */
  private async whenSettled(page: Page, before?: PageState): Promise<PageState> {
    const { relay } = this;
    const { timeout, warn } = this.parts;
    const steady = { size: 0, since: 0 };
    let quietSince: number | undefined;
    for (;;) {
      const isLate = await this.tick();
      const now = performance.now();
      const isQuiet = this.isLoaded && relay.open === 0 && now - relay.lastActive > QUIET_MS;
      if (!isLate && !isQuiet && !before) continue;
      const asked = relay.count;
      const state = await unlessReloading<PageState>(page, READ_STATE);
      // A long script keeps the network quiet too, and may have asked for more by the time that the page answers.
      if (!state || (!isLate && relay.count > asked)) continue;
      const size = sizeOf(state);
      if (size !== steady.size) Object.assign(steady, { size, since: now });
      const { showsLoading, hasInterval, nextTimer = Number.POSITIVE_INFINITY } = state;
      // A sign that appears is no growth.
      const hasGrown = before !== undefined && size > sizeOf(before) && (before.showsLoading || !showsLoading);
      const isBusy = relay.open > 0 || nextTimer < STEADY_IF_BUSY_MS;
      if (hasGrown && !relay.setback && now - steady.since > (isBusy ? STEADY_IF_BUSY_MS : STEADY_MS)) return state;
      if (!isQuiet && !isLate) continue;
      const setback = setbackOf(relay.setback ?? (before && !hasGrown ? relay.failedInRound : undefined));
      if (setback) throw setback;
      if (hasGrown && isQuiet) return state;

      quietSince ??= now;
      const isSuspected = size < BARE_SIZE || this.isLoadingMore;
      const patience = (showsLoading ? LOADING_MS : isSuspected ? SUSPECTED_MS : 0) - (now - quietSince);
      if (!isLate && patience > 0 && (nextTimer < patience || (showsLoading && hasInterval))) continue;
      const hasTimers = hasInterval || Number.isFinite(nextTimer);
      const advice = 'name what to wait for with `waitFor`';
      if (!isQuiet) warn(`the network was not quiet after ${timeout / 1000} s; ${advice}`);
      else if (showsLoading && (hasTimers || size < BARE_SIZE))
        warn(`the page still says that it is loading; ${advice}`);
      return state;
    }
  }

  private async intercept(session: CDPSession, paused: Paused, mainFrame: string): Promise<void> {
    const { requestId, request, resourceType, frameId } = paused;
    const isNavigation = resourceType === 'Document' && frameId === mainFrame;
    const answer = await (isNavigation ? this.navigation(request) : this.relay.answer(request, resourceType));
    const fail = () => session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
    if (!answer) return void (await fail());
    const responseHeaders = Object.entries(answer.headers).flatMap(([name, values = []]) =>
      DROPPED_HEADER.test(name) ? [] : [values].flat().map((value) => ({ name, value })),
    );
    const response = { responseCode: answer.status, responsePhrase: 'Relayed', responseHeaders };
    // The page may have withdrawn the request meanwhile.
    await session
      .send('Fetch.fulfillRequest', { requestId, ...response, body: answer.body.toString('base64') })
      .catch(fail);
  }

  /** Going elsewhere is a redirect, for the caller to judge. A form that submits itself is not sent. */
  private async navigation(request: Asked): Promise<Answer | undefined> {
    const { unsent } = this;
    this.unsent = undefined;
    if (this.isLoadingMore) {
      // As a redirect, it would lose all that the page has loaded.
      const reason = `clicking or scrolling leaves the page for ${request.url.replace(/\?.*/s, '')}; crawl such pages with \`follow\``;
      throw new Refusal({ kind: 'render', reason });
    }
    if (unsent || request.method !== 'GET') return unsent;
    if (request.url !== this.url.split('#')[0]) return void this.settle?.resolve({ location: request.url });
    const answer = await this.relay.answer(request, 'Document');
    if (answer && answer.status >= 400) throw new Refusal(statusFailure(answer.status, answer.headers));
    return answer;
  }
}

const lateness = (what: string, limit: number, more = '') =>
  new Refusal({ kind: 'render', reason: `${what} within ${limit / 1000} s${more}` });

function unlessReloading<Result>(page: Page, script: string): Promise<Result | undefined> {
  return page.evaluate<Result>(script).catch((error) => (page.isClosed() ? Promise.reject(error) : undefined));
}

const markupOf = (page: Page) => unlessReloading<string>(page, READ_MARKUP);

/** The page's own request was sent, whatever became of this one. */
const setbackOf = (error: FetchError | undefined, more = '') =>
  error &&
  new Refusal({ ...error, wasNotSent: false, reason: `${error.reason} (for a request of the page's scripts)${more}` });

/** An app may change its address with `history.pushState`, and its relative links then go by the new one. */
async function withBase(html: string, fetched: URL, shown: URL): Promise<string> {
  if (shown.origin !== fetched.origin || shown.pathname === fetched.pathname) return html;
  const { rewrite } = await import('../../rewrite/rewrite.ts');
  const base = `<base href="${escapeXmlAttribute(shown.origin + shown.pathname + shown.search)}">`;
  return rewrite(
    html,
    (editor) => {
      if (editor.document.css('base[href]').length === 0) editor.insertRawHtml('/html/head', 'prepend', base);
    },
    // Whoever reads the page applies the user's limit.
    { maxPageBytes: Number.POSITIVE_INFINITY },
  );
}

function matches(query: Query, html: string): boolean {
  const { tree, index } = parse(html);
  const result = query.evaluate(tree, index);
  return Array.isArray(result) ? result.length > 0 : Boolean(result);
}
