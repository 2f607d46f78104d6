import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { escapeXmlAttribute } from '../../base/xml.ts';
import { parse } from '../../dom/document.ts';
import type { Query } from '../../query/index.ts';
import { statusFailure } from '../failures.ts';
import { Refusal } from '../fetch-error.ts';
import type { HttpResponse } from '../messages.ts';
import { shareCookies } from './cookies.ts';
import { type Answer, type Asked, Relay, type RelayParts } from './relay.ts';

const QUIET_MS = 500;
const TICK_MS = 50;
/** How long a page whose time is up has to give its markup. */
const LAST_WORD_MS = 3000;
/** Waiting for a turn does not count against a page, unless it keeps on asking. */
const PATIENT_REQUESTS = 200;
/** The client has undone the first three, and the others would send the browser somewhere of its own accord. */
const DROPPED_HEADER = /^(content-(encoding|length)|transfer-encoding|alt-svc|content-disposition|nel|report-to)$/;
/** With scripts on, a browser shows nothing of `<noscript>`, and keeps its content as text that would parse anew. */
const DROP_NOSCRIPT = "document.querySelectorAll('noscript').forEach((element) => element.remove())";

export interface TabParts extends Omit<RelayParts, 'signal'> {
  timeout: number;
  waitFor: { query: Query; text: string } | undefined;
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
  private timeSpent = 0;
  private settle: { resolve(rendering: Rendering): void; reject(error: unknown): void } | undefined;

  constructor(document: HttpResponse, parts: TabParts) {
    this.parts = parts;
    // Each of the page's WebSockets and waiting requests listens for its end.
    setMaxListeners(0, this.ending.signal);
    this.relay = new Relay({ ...parts, signal: this.ending.signal });
    this.url = document.url;
    this.unsent = document;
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
        this.settle?.reject(this.lateness('the page hung, and did not answer'));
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
    const page = await context.newPage();
    // Starting a tab is slow on a busy machine, and is not the page's doing.
    this.timeSpent = 0;
    context.on('page', (popup) => void popup.close().catch(() => {}));
    page.on('crash', () =>
      this.settle?.reject(new Refusal({ kind: 'render', reason: 'the page crashed the browser' })),
    );
    page.on('close', () => this.settle?.reject(new Refusal({ kind: 'render', reason: 'the browser closed the page' })));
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
    const { relay, parts } = this;
    const { waitFor, timeout, warn } = parts;
    for (;;) {
      await sleep(TICK_MS, undefined, { signal: this.ending.signal });
      const isLate = this.timeSpent > timeout;
      const isQuiet = this.isLoaded && relay.open === 0 && performance.now() - relay.lastActive > QUIET_MS;
      if (!isLate && !isQuiet && !(waitFor && this.isLoaded)) continue;
      const asked = relay.count;
      const html = await markupOf(page);
      if (html === undefined) continue;
      if (waitFor && matches(waitFor.query, html)) return html;
      if (relay.setback && (isLate || (isQuiet && !waitFor))) {
        throw new Refusal({
          ...relay.setback,
          reason: `${relay.setback.reason} (for a request of the page's scripts)`,
        });
      }
      if (waitFor && isLate) throw this.lateness(`nothing matched "${waitFor.text}"`);
      // A long script keeps the network quiet too, and may have asked for more by the time that the page answers.
      if (waitFor || (!isLate && relay.count > asked)) continue;
      if (!isQuiet) warn(`the network was not quiet after ${timeout / 1000} s; name what to wait for with \`waitFor\``);
      return html;
    }
  }

  private async intercept(session: CDPSession, paused: Paused, mainFrame: string): Promise<void> {
    const { requestId, request, resourceType, frameId } = paused;
    let answer: Answer | undefined;
    if (resourceType === 'Document' && frameId === mainFrame) answer = await this.navigation(request);
    else answer = await this.relay.answer(request, resourceType);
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
    if (unsent || request.method !== 'GET') return unsent;
    if (request.url !== this.url.split('#')[0]) return void this.settle?.resolve({ location: request.url });
    const answer = await this.relay.answer(request, 'Document');
    if (answer && answer.status >= 400) throw new Refusal(statusFailure(answer.status, answer.headers));
    return answer;
  }

  private lateness(what: string): Refusal {
    return new Refusal({ kind: 'render', reason: `${what} within ${this.parts.timeout / 1000} s` });
  }
}

/** Gives nothing while the page is reloading. */
async function markupOf(page: Page): Promise<string | undefined> {
  try {
    await page.evaluate(DROP_NOSCRIPT);
    return await page.content();
  } catch (error) {
    if (page.isClosed()) throw error;
    return undefined;
  }
}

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
