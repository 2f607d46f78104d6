import { hash } from 'node:crypto';
import path from 'node:path';
import { UsageError } from '../base/errors.ts';
import { lockFolder } from '../base/state-file.ts';
import { HttpClient } from '../net/client.ts';
import type { Step } from '../net/fetcher.ts';
import { PageCache } from '../net/page-cache.ts';
import { wantsRendering } from '../net/render/options.ts';
import { crawlUrl } from '../net/urls.ts';
import { RunArchive } from './archive.ts';
import { type Downloader, type DownloaderParts, LocalDownloader } from './downloader.ts';
import { emitProblems, reportProgress, type Warn } from './events.ts';
import type { CrawlFiles } from './files/files.ts';
import { Journal } from './journal/journal.ts';
import { crawlLoop } from './loop.ts';
import { NamedSites, type UserScope } from './named-sites.ts';
import type { JobOptions } from './options.ts';
import type { Counts, Outcome, PageResult } from './request.ts';
import { beginRun, finishRun } from './run.ts';
import { Scope } from './scope.ts';
import { SeedList } from './seed-list/seed-list.ts';
import { crawlSettings } from './settings.ts';
import type { CrawlParts } from './task-runner.ts';
import type { Link, ResponseReader, SimpleVisitor, Visit, Visitor } from './visitor.ts';

/** What a kind of job brings, as against its user. */
export interface JobPlan<Page> {
  reader: ResponseReader<Page>;
  visitor: Visitor<Page>;
  /** Whatever decides the visitor's results, as JSON. A run is not resumed under another. */
  identity?: unknown;
  /** For the fetcher, after the cache. */
  steps?: Step[];
  userScope?: UserScope;
  /** Default: one that works in this process. */
  openDownloader?(parts: JobParts<Page>): Promise<Downloader<Page>>;
  /** For a job whose records name files to download. */
  openFiles?(parts: JobParts<Page>): CrawlFiles;
  /** Sees the last run before a new one clears it away. */
  beforeRun?(parts: JobParts<Page>): Promise<void>;
}

export interface JobParts<Page> extends DownloaderParts<Page> {
  journal: Journal;
  cache: PageCache | undefined;
  seeds: SeedList;
  /** A digest of the plan's `identity` and the scope. */
  rules: string;
}

export interface JobSummary extends Counts {
  resumed: boolean;
  /** Spent by this process. */
  seconds: number;
  /** The limits that kept URLs from being fetched. */
  limits: ('maxPages' | 'maxDepth')[];
}

/** The visitor's links may have a fragment, and those that are not http: or https: are passed over. */
export function simplePlan(reader: SimpleVisitor): JobPlan<Visit> {
  const queued = (link: Link) => [crawlUrl(link.url) ?? []].flat().map((url) => ({ ...link, url }));
  const visit = (page: Visit) => ({ ...page, links: page.links?.flatMap(queued) });
  return { reader, visitor: { visit, missed: reader.missed?.bind(reader) } };
}

/** One run of a crawl, with all that it holds open. */
export class CrawlJob<Page = Visit> {
  readonly warn: Warn;
  private readonly options: JobOptions;
  private readonly closers: (() => unknown)[] = [];
  private readonly began = performance.now();
  private parts!: CrawlParts<Page>;
  private cache: PageCache | undefined;
  private resumed = false;

  private constructor(options: JobOptions) {
    this.options = options;
    this.warn = (message, url) => (options.onEvent ?? emitProblems)({ type: 'warning', message, url });
  }

  static async open<Page>(plan: JobPlan<Page>, options: JobOptions): Promise<CrawlJob<Page>> {
    const job = new CrawlJob<Page>(options);
    try {
      await job.begin(plan);
      return job;
    } catch (error) {
      await job.close();
      throw error;
    }
  }

  get journal(): Journal {
    return this.parts.journal;
  }

  get archive(): RunArchive | undefined {
    return this.parts.archive;
  }

  get files(): CrawlFiles | undefined {
    return this.parts.files;
  }

  /** Crawls to the end. */
  async run(): Promise<void> {
    for await (const _ of crawlLoop(this.parts, this.options.signal));
    this.journal.flush();
  }

  /** Crawls no faster than the results are taken. A resumed run's earlier results come first. */
  async *stream(): AsyncGenerator<PageResult> {
    const cursor = { position: 0 };
    yield* this.results(undefined, cursor);
    for await (const _ of crawlLoop(this.parts, this.options.signal)) yield* this.results(undefined, cursor);
    this.journal.flush();
    yield* this.results(undefined, cursor);
  }

  /** Those that there are so far, in the order of their commits. */
  *results(only?: Outcome, cursor = { position: 0 }): Generator<PageResult> {
    for (const result of this.journal.results(cursor, only)) {
      this.options.signal?.throwIfAborted();
      yield result;
    }
  }

  summary(): JobSummary {
    const counts = this.journal.counts();
    const limits: JobSummary['limits'] = [];
    if (counts.queued > 0 && counts.done + counts.failed >= this.parts.settings.maxPages) limits.push('maxPages');
    if (counts.tooDeep > 0) limits.push('maxDepth');
    return { ...counts, resumed: this.resumed, seconds: Math.round(performance.now() - this.began) / 1000, limits };
  }

  /** A sentence for each limit that cut the run short although the user did not set it. */
  defaultLimits(): string[] {
    const { maxDepth, maxPages } = this.parts.settings;
    const { limits, queued } = this.summary();
    const messages = {
      maxPages: `stopped at the default limit of ${maxPages} pages with ${queued} still queued; raise it with \`maxPages\``,
      maxDepth: `links were not followed beyond the default depth of ${maxDepth}; raise it with \`maxDepth\`, or exclude what has no end`,
    };
    const first = limits.length > 0 && this.journal.firstNotFetched();
    const where = first ? ` (first at ${first})` : '';
    return limits.flatMap((limit) => (this.options[limit] === undefined ? messages[limit] + where : []));
  }

  /** To be called once the results are safe elsewhere. The next job on this state then starts a new run. */
  finish(warnings = this.defaultLimits()): JobSummary {
    for (const message of warnings) this.warn(message);
    this.cache?.prune();
    finishRun(this.journal);
    return this.summary();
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

  private closing<Part extends { close?(): unknown } | undefined>(part: Part): Part {
    this.closers.push(() => part?.close?.());
    return part;
  }

  private async begin(plan: JobPlan<Page>): Promise<void> {
    const { options, warn } = this;
    const { state, offline, onEvent, warc, restart = offline, retryFailed, maxIdle, signal } = options;
    const reader = this.closing(plan.reader);
    const seeds = await SeedList.read(options);
    if (seeds.count === 0 && !retryFailed) {
      const way = 'give URLs, a file with `seedsFile`, or "start" in the recipe\'s crawl section';
      throw new UsageError(`there are no seeds: ${options.seedsFile ? `${options.seedsFile} lists no URL` : way}`);
    }
    const settings = crawlSettings({ ...options, ...(offline && { delay: 0 }) }, seeds.count);
    const client = new HttpClient({ onWarning: warn, ...options, ...seeds.clientOptions() });
    if (state !== undefined) this.closers.push(lockFolder(state));
    const session = offline ? undefined : options.recipeLogin?.openSession?.(client, settings.delay);
    const cache = this.closing(PageCache.open(client, options));
    // A rerun on the cache leaves the real run's journal as it is.
    const file = state === undefined ? undefined : path.join(state, offline ? 'offline.sqlite' : 'journal.sqlite');
    const limits = { ...settings, isRemote: plan.openDownloader !== undefined, hasFiles: plan.openFiles !== undefined };
    let files: CrawlFiles | undefined;
    const beforeCommit = () => {
      cache?.flush();
      files?.flush();
    };
    const journal = this.closing(new Journal(limits, file, beforeCommit));
    const archive = this.closing(warc === undefined ? undefined : new RunArchive(warc, journal, client.hasLogin));
    const { include, exclude, sites, maxDepth } = settings;
    const rules = hash('sha256', JSON.stringify([plan.identity, include, exclude, sites, maxDepth]));
    const parts = {
      ...{ client, settings, reader, journal, cache, seeds, rules, warn, pace: journal },
      options: { ...options, keepsResponses: archive !== undefined },
      steps: [cache?.step, ...(plan.steps ?? [])],
    };
    files = this.closing(plan.openFiles?.(parts));
    const scope = new Scope(settings, journal);
    const downloader = this.closing(await (plan.openDownloader ?? LocalDownloader.open<Page>)(parts));
    const user = plan.userScope;
    const namedSites =
      user &&
      new NamedSites(
        { ...user, hasCredentials: user.hasCredentials || (user.hasSeeds && client.hasLogin) },
        journal,
        scope,
        client,
      );
    this.cache = cache;
    this.parts = {
      journal,
      settings,
      scope,
      downloader,
      visitor: plan.visitor,
      archive,
      files,
      namedSites,
      session,
      onEvent,
      isOffline: offline,
      isRendered: wantsRendering(options),
    };

    await plan.beforeRun?.(parts);
    this.resumed = await beginRun(journal, {
      rules,
      seeds,
      login: client.loginDigest,
      restart,
      retryFailed,
      maxIdle,
      signal,
      warn,
    });
    if (archive && this.resumed && !archive.resume() && journal.counts().done > 0) {
      warn(`this run began without ${warc}, which will lack the pages that were fetched so far`);
    }
    onEvent?.({ type: 'start', resumed: this.resumed, counts: journal.counts() });
    if (onEvent) this.closers.push(reportProgress(() => journal.counts(), onEvent));
  }
}
