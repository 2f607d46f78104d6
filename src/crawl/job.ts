import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { checkOptions, type OptionTypes } from '../base/arguments.ts';
import { counted } from '../base/counted.ts';
import { UsageError } from '../base/errors.ts';
import { HttpClient } from '../net/client.ts';
import { CLIENT_TYPES, type ClientOptions } from '../net/options.ts';
import { RENDER_TYPES, type RenderOptions, wantsRendering } from '../net/render/options.ts';
import { RunArchive } from './archive.ts';
import { type CacheOptions, PageCache } from './cache.ts';
import { emitProblems, type Listener } from './events.ts';
import { Journal } from './journal/journal.ts';
import { crawlLoop } from './loop.ts';
import { reportProgress } from './progress.ts';
import { findingNote, ResultReader } from './results.ts';
import { beginRun, finishRun, type RunOptions } from './run.ts';
import { SeedList, type SeedOptions } from './seed-list/seed-list.ts';
import { type CrawlSettings, crawlSettings } from './settings.ts';
import { lockFolder } from './state-file.ts';
import type { Counts, CrawlStore, Outcome, PageResult } from './store.ts';
import type { CrawlParts } from './task-runner.ts';
import type { Fetch, Visitor } from './visitor.ts';

export interface JobOptions
  extends Partial<CrawlSettings>,
    ClientOptions,
    SeedOptions,
    RunOptions,
    CacheOptions,
    RenderOptions {
  /** The folder for the journal and the cache. Without it the journal is in memory, and nothing is cached. */
  state?: string;
  /** Default: true, where there is a `state`. */
  cache?: boolean;
  /** Answers every request from the cache. */
  offline?: boolean;
  /** A WARC file to write each page to. It is compressed if its name ends in `.gz`. */
  warc?: string;
  onEvent?: Listener;
  /** Replaces or wraps the step that fetches. The cache sits in front of the result. */
  wrapFetch?: (send: Fetch, client: HttpClient) => Fetch;
  /** Stands in for the journal. */
  openStore?: (settings: CrawlSettings, seeds: SeedList) => CrawlStore | Promise<CrawlStore>;
  /** Stands in for the crawl loop, where other processes run it. */
  loop?: typeof crawlLoop;
}

const JOB_TYPES: OptionTypes<JobOptions> = {
  'a string': ['state', 'warc', 'seedsFile'],
  'a string or an array of them': ['include', 'exclude', 'sites'],
  'true or false': ['robots', 'cache', 'offline', 'restart', 'retryFailed', 'seedsAreNamed'],
  'a function': ['onEvent', 'wrapFetch'],
};

/** For each function that starts a job, with the types of the options that it adds. */
export function checkJobOptions<Options extends JobOptions>(options: Options, own: OptionTypes<Options>): void {
  checkOptions<JobOptions>(options, CLIENT_TYPES, RENDER_TYPES, JOB_TYPES);
  checkOptions(options, own);
}

export interface CrawlSummary extends Counts {
  resumed: boolean;
  /** Spent by this process. */
  seconds: number;
  /** The limits that kept URLs from being fetched. */
  limits: ('maxPages' | 'maxDepth')[];
}

/** One run of a crawl, with all that it holds open. Use `crawlPages` unless the steps are needed one by one. */
export class CrawlJob {
  private readonly options: JobOptions;
  private readonly visitor: Visitor;
  private readonly closers: (() => unknown)[] = [];
  private readonly began = performance.now();
  private parts!: CrawlParts;
  private cache: PageCache | undefined;
  private resumed = false;
  private dropped = { records: 0, incomplete: 0 };

  private constructor(visitor: Visitor, options: JobOptions) {
    this.visitor = visitor;
    this.options = options;
  }

  /** `identity` is whatever decides the visitor's results, as JSON. A run is not resumed under another. */
  static async open(visitor: Visitor, options: JobOptions, identity?: unknown): Promise<CrawlJob> {
    const job = new CrawlJob(visitor, options);
    try {
      await job.begin(identity);
      return job;
    } catch (error) {
      await job.close();
      throw error;
    }
  }

  /** Crawls to the end. */
  async run(): Promise<void> {
    for await (const _ of (this.options.loop ?? crawlLoop)(this.parts, this.options.signal));
    await this.parts.store.flush();
  }

  /** Crawls no faster than the results are taken. A resumed run's earlier results come first. */
  async *stream(): AsyncGenerator<PageResult> {
    const reader = this.reader();
    yield* reader.fresh();
    for await (const _ of (this.options.loop ?? crawlLoop)(this.parts, this.options.signal)) yield* reader.fresh();
    await this.parts.store.flush();
    yield* reader.last();
  }

  /** The results, after `run`. */
  results(only?: Outcome): AsyncGenerator<PageResult> {
    return this.reader(only).last();
  }

  async summary(): Promise<CrawlSummary> {
    const counts = await this.parts.store.counts();
    counts.records -= this.dropped.records;
    counts.incomplete -= this.dropped.incomplete;
    const limits: CrawlSummary['limits'] = [];
    if (counts.queued > 0 && counts.done + counts.failed >= this.parts.settings.maxPages) limits.push('maxPages');
    if (counts.tooDeep > 0) limits.push('maxDepth');
    return { ...counts, resumed: this.resumed, seconds: Math.round(performance.now() - this.began) / 1000, limits };
  }

  /** To be called once the results are safe elsewhere. The next job on this state then starts a new run. */
  async finish(): Promise<CrawlSummary> {
    const summary = await this.summary();
    const { maxDepth, maxPages } = this.parts.settings;
    const messages = {
      maxPages: `stopped at the default limit of ${counted(maxPages, 'page')} with ${summary.queued} still queued; raise it with --max-pages (maxPages)`,
      maxDepth: `links were not followed beyond the default depth of ${maxDepth}; raise it with --max-depth (maxDepth), or exclude what has no end`,
    };
    for (const limit of summary.limits) if (this.options[limit] === undefined) this.warn(messages[limit]);
    if (summary.done > 0) {
      const wasFound = async (finding: string) => (await this.parts.store.note(findingNote(finding))) === true;
      for (const message of (await this.visitor.closingWarnings?.(wasFound)) ?? []) this.warn(message);
    }
    if (!this.options.offline) this.cache?.prune();
    await finishRun(this.parts.store);
    return summary;
  }

  async close(): Promise<void> {
    const closer = this.closers.pop();
    if (!closer) return;
    try {
      await closer();
    } finally {
      await this.close();
    }
  }

  private async begin(identity: unknown): Promise<void> {
    const { visitor, options } = this;
    const { state, offline, onEvent } = options;
    const seeds = await SeedList.read(options);
    if (seeds.count === 0 && !options.retryFailed) {
      const way = 'give URLs, a file with --seeds, or "start" in the recipe\'s crawl section';
      throw new UsageError(`there are no seeds: ${options.seedsFile ? `${options.seedsFile} lists no URL` : way}`);
    }
    const settings = crawlSettings({ ...options, ...(offline && { delay: 0 }) }, seeds.count);
    const client = new HttpClient({ ...options, ...seeds.standing() });
    if (
      offline &&
      (state === undefined || options.cache === false || !fs.existsSync(path.join(state, 'cache.sqlite')))
    ) {
      throw new UsageError(
        `--offline needs the cache of an earlier run${state === undefined ? ', and so a state' : `, in ${state}`}`,
      );
    }
    if (state !== undefined) this.closers.push(lockFolder(state));
    // A rerun on the cache leaves the real run's journal as it is.
    const file = state === undefined ? undefined : path.join(state, offline ? 'offline.sqlite' : 'journal.sqlite');
    const store = await (options.openStore?.(settings, seeds) ?? new Journal(settings, file));
    this.closers.push(() => store.close());
    this.closers.push(() => visitor.close?.());
    const archive = options.warc === undefined ? undefined : new RunArchive(options.warc, store);
    this.closers.push(() => archive?.close());
    this.parts = {
      store,
      settings,
      visitor: archive?.around(visitor) ?? visitor,
      onEvent,
      fetch: this.fetchStep(client, await this.sender(client, { store, settings, onEvent })),
      offline,
    };

    const { include, exclude, sites, maxDepth } = settings;
    const rules = createHash('sha256')
      .update(JSON.stringify([identity, include, exclude, sites, maxDepth]))
      .digest('hex');
    const { restart = offline, retryFailed, signal } = options;
    this.resumed = await beginRun(store, {
      rules,
      seeds,
      restart,
      retryFailed,
      signal,
      warn: (message) => this.warn(message),
    });
    if (archive && this.resumed && !(await archive.resume()) && (await store.counts()).done > 0) {
      this.warn(`this run began without ${options.warc}, which will lack the pages that were fetched so far`);
    }
    onEvent?.({ type: 'start', resumed: this.resumed, counts: await store.counts() });
    if (onEvent) this.closers.push(await reportProgress(store, onEvent));
  }

  private async sender(client: HttpClient, parts: Pick<CrawlParts, 'store' | 'settings' | 'onEvent'>): Promise<Fetch> {
    const { options } = this;
    if (!wantsRendering(options) || options.offline || options.loop) return (url, request) => client.send(url, request);
    const rendering = await (await import('./rendering.ts')).RenderingFetch.open(client, options, parts);
    this.closers.push(() => rendering.close());
    return rendering.fetch;
  }

  private fetchStep(client: HttpClient, send: Fetch): Fetch {
    const { state, cache: wanted = true, offline, wrapFetch } = this.options;
    const fetch = wrapFetch?.(send, client) ?? send;
    if (state === undefined || !wanted) return fetch;
    const cache = new PageCache(state, this.options);
    this.cache = cache;
    this.closers.push(() => cache.close());
    return offline ? cache.offline : cache.through(fetch);
  }

  private reader(only?: Outcome): ResultReader {
    const reader = new ResultReader(this.parts.store, this.options.signal, only);
    if (!only) this.dropped = reader.dropped;
    return reader;
  }

  private warn(message: string): void {
    (this.options.onEvent ?? emitProblems)({ type: 'warning', message });
  }
}

/** Runs a crawl with any visitor, giving each URL's result once. */
export async function* crawlPages(
  visitor: Visitor,
  options: JobOptions,
  identity?: unknown,
): AsyncGenerator<PageResult, CrawlSummary> {
  const job = await CrawlJob.open(visitor, options, identity);
  try {
    yield* job.stream();
    return await job.finish();
  } finally {
    await job.close();
  }
}
