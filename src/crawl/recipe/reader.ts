import { setImmediate as afterPolling, setTimeout as sleep } from 'node:timers/promises';
import { pageTypeOf } from '../../base/page-type.ts';
import { isChallenge } from '../../net/challenge.ts';
import type { HttpRequest, HttpResponse } from '../../net/messages.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import type { PageRole } from '../../run/crawl-facts.ts';
import { followsOf, readsJson } from '../../run/follow.ts';
import type { RunSettings } from '../../run/options.ts';
import { kindsOf, NO_KIND, TOP_LEVEL } from '../../run/page-kinds.ts';
import { type RecipeOutput, runSettings } from '../../run/run-recipe.ts';
import { Autoscaler, usefulWorkerCount } from '../../threads/autoscaler.ts';
import { type Extraction, type Outcome, type PageTask, recipeWork } from '../../threads/extract-page.ts';
import type { ThreadOptions } from '../../threads/options.ts';
import type { CrawlRequest } from '../request.ts';
import type { ResponseReader } from '../visitor.ts';

export type RecipePage = RecipeOutput & Required<Pick<RecipeOutput, 'facts'>>;

const ACCEPTED = 202;
/** Some APIs show a browser their answer as HTML. */
const JSON_FIRST = 'application/json,*/*;q=0.8';

/** Whether the page ought to have data, as a seed's, a list's next one or a record's own does. */
export const isExpected = ({ from, chain, paging, data }: CrawlRequest) =>
  from === undefined || (chain ?? paging) !== undefined || data !== undefined;

/** The first of `crawl.pages` that matches. The top level reads the others, but not the page of a record. */
export function kindOf(
  recipe: Recipe<unknown>,
  { url, redirect, data, kind: known }: Pick<CrawlRequest, 'url' | 'redirect' | 'data' | 'kind'>,
): number {
  if (known !== undefined) return known;
  const kinds = kindsOf(recipe);
  if (kinds.length === 1) return TOP_LEVEL;
  const matching = (address: string) => kinds.findIndex(({ matches }) => matches(address));
  const kind = matching(url) === NO_KIND && redirect ? matching(redirect.start) : matching(url);
  if (kind !== NO_KIND) return kind;
  return data === undefined ? TOP_LEVEL : kinds.findIndex(({ takesVisits }) => takesVisits);
}

/** Whether a kind of page is read by JSONPath. */
export function expectsJson(recipe: Recipe<unknown>, kind: number): boolean {
  const plan = kindsOf(recipe)[kind]?.recipe?.plan;
  return plan?.each ? readsJson(plan.each) : (plan?.fields.some(({ choices }) => readsJson(choices)) ?? false);
}

/** The renderer has applied the user's encoding, and gives UTF-8. */
export const readingSettings = (options: RunSettings) =>
  runSettings(options.isRendered ? { ...options, encoding: undefined } : options);

/** Runs a recipe on a crawl's pages, and moves to worker threads once that is what holds the crawl back. */
export class RecipeReader implements ResponseReader<RecipePage> {
  private readonly recipe: Recipe<unknown>;
  private readonly settings: RunSettings;
  private readonly autoscaler: Autoscaler;
  private readonly signal: AbortSignal | undefined;
  private readonly hasOwnAccept: boolean;
  private lastRead: Promise<unknown> = Promise.resolve();

  constructor(recipe: Recipe<unknown>, options: RunSettings & ThreadOptions & Pick<HttpRequest, 'signal' | 'headers'>) {
    followsOf(recipe, options.follow ?? [], TOP_LEVEL);
    this.hasOwnAccept = Object.keys(options.headers ?? {}).some((name) => /^accept$/i.test(name));
    this.recipe = recipe;
    this.settings = readingSettings(options);
    this.autoscaler = new Autoscaler(recipe, recipeWork(recipe), this.settings, options, usefulWorkerCount);
    this.signal = options.signal;
    // A page that a thread is stuck on must not hold up the end.
    this.signal?.addEventListener('abort', this.close);
  }

  request(request: CrawlRequest): HttpRequest {
    const kind = kindOf(this.recipe, request);
    // An error status may end a counted list, so what it says matters.
    const readsErrors = request.paging?.way === 'count' && !this.settings.allowBarriers;
    if (expectsJson(this.recipe, kind) && !request.submission) {
      return {
        read: 'page',
        readsErrors,
        headers: this.hasOwnAccept ? request.headers : { accept: JSON_FIRST, ...request.headers },
      };
    }
    const follows = followsOf(this.recipe, this.settings.follow ?? [], kind);
    const isWanted = isExpected(request) || follows.some((follow) => 'choices' in follow && readsJson(follow.choices));
    return { read: 'page', readsErrors, refusesJson: !isWanted };
  }

  async read(response: HttpResponse, request: CrawlRequest): Promise<RecipePage> {
    const { url } = request;
    const role: PageRole = {
      kind: kindOf(this.recipe, request),
      isExpected: isExpected(request),
      isRedirected: request.redirect !== undefined,
      submission: request.submission,
    };
    const { body: bytes, status, headers } = response;
    // Scripts that send JSON often leave their type at text/html.
    const isJson = expectsJson(this.recipe, role.kind) && pageTypeOf(bytes, {}) === 'json';
    const contentType = isJson
      ? response.contentType?.replace(/^\s*text\/html/i, 'application/json')
      : response.contentType;
    const task = { name: url, url, bytes, contentType, response: { status, headers }, role };
    for (let pause = yieldIfBusy(); pause; pause = yieldIfBusy()) await pause;
    const outcome = await (this.autoscaler.isThreaded ? this.inThread(task) : this.autoscaler.here(task));
    if ('error' in outcome) throw outcome.error;
    const { records, warnings, explanations, hasOnlyDefaults, facts } = outcome as Extraction & RecipePage;
    // Firewalls put off a robot with an empty 202.
    if (isChallenge(response) || (response.status === ACCEPTED && !facts.hasValues)) facts.barrier = 'challenge';
    return { records, warnings, explanations, hasOnlyDefaults, facts };
  }

  readonly close = (): Promise<void> => {
    this.signal?.removeEventListener('abort', this.close);
    return this.autoscaler.close();
  };

  /** Pages end in the order that they began in, as on one thread. */
  private inThread(task: PageTask): Promise<Outcome> {
    const outcome = Promise.all([import('../../threads/extract-in-threads.ts'), this.autoscaler.pool()]).then(
      ([{ extractInThread }, pool]) => extractInThread(task, pool),
    );
    const inOrder = Promise.allSettled([this.lastRead, outcome]).then(() => outcome);
    this.lastRead = inOrder;
    return inOrder;
  }
}

// Pages arrive in batches. Visited without a break, they would hold up the timers that keep a worker's lock, and the sockets.

const LONGEST_STRETCH_MS = 50;

/** One for the thread, however many crawls it serves. */
let stretch: { began: number; ended: Promise<void> } | undefined;

/** To be called before work that blocks. If timers and sockets must first have their turn, gives the wait for that. */
function yieldIfBusy(): Promise<void> | undefined {
  stretch ??= { began: performance.now(), ended: endStretch() };
  return performance.now() - stretch.began > LONGEST_STRETCH_MS ? stretch.ended : undefined;
}

async function endStretch(): Promise<void> {
  await sleep(0);
  await afterPolling();
  stretch = undefined;
}
