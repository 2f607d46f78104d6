// The files of `as: file`. Each is a request in the journal, so it is scheduled, retried and resumed as a page is.

import fs from 'node:fs';
import { urlIdentity } from '../../base/url-identity.ts';
import { FetchError } from '../../net/fetch-error.ts';
import { fetcher } from '../../net/fetcher.ts';
import { NET_DEFAULTS } from '../../net/options.ts';
import { requireLogin } from '../../net/steps/logged-in.ts';
import { crawlUrl } from '../../net/urls.ts';
import type { Fields } from '../../recipe/plan.ts';
import { type FileFields, mapFiles } from '../../run/file-fields.ts';
import type { Warn } from '../events.ts';
import type { JobParts } from '../job.ts';
import type { Journal } from '../journal/journal.ts';
import { type CrawlOptions, DEFAULT_MAX_FILE_BYTES } from '../options.ts';
import type { CrawlRequest, PageResult } from '../request.ts';
import type { Scope } from '../scope.ts';
import { type DownloadSettings, downloadFile, type FileAnswer } from './download.ts';
import { FileFolder } from './folder.ts';

export interface FileCounts {
  downloaded: number;
  /** Already on disk, and still right. */
  unchanged: number;
  failed: number;
}

/** What has come of a file. Where it has failed, `path` is that of an earlier copy, if any. */
interface FileNote {
  path: string | null;
  hasFailed?: boolean;
}

const NOT_MODIFIED = 304;
const fileNote = (url: string) => `file ${urlIdentity(url)}`;
/** A field's `default` may be any text. */
const fileUrl = (value: string) => (/^https?:/i.test(value) ? crawlUrl(value) : null);

/** Works where the journal is, also in a crawl whose pages are fetched by workers. */
export class CrawlFiles {
  readonly counts: FileCounts = { downloaded: 0, unchanged: 0, failed: 0 };
  private readonly fields: FileFields;
  private readonly options: CrawlOptions;
  private readonly settings: DownloadSettings;
  private readonly journal: Journal;
  private readonly warn: Warn;
  private readonly cursor = { position: 0 };
  /** The next result, with those of its files that may not have come yet. */
  private waiting: { result: PageResult; urls: string[] } | undefined;

  constructor(fields: FileFields, root: string, options: CrawlOptions, parts: Omit<JobParts<never>, 'reader'>) {
    const { maxFileBytes = DEFAULT_MAX_FILE_BYTES, timeout = NET_DEFAULTS.timeout, state, cache = true } = options;
    const login = parts.options.recipeLogin?.check;
    const fetch = fetcher(parts.client.transmit, [...parts.steps, login && requireLogin(login, parts.client)]);
    this.fields = fields;
    this.options = options;
    this.settings = { fetch, folder: new FileFolder(root, state), maxFileBytes, timeout, revalidates: cache, login };
    this.journal = parts.journal;
    this.warn = parts.warn;
  }

  /** For the records of the page `from`. Files are fetched from any host, unless they are excluded. */
  requestsFor(records: readonly Fields[], from: CrawlRequest, scope: Scope): CrawlRequest[] {
    return this.urlsIn(records).flatMap((url) => {
      if (scope.excludes(url)) {
        if (!this.note(url)) this.warn(`the file ${url} is excluded, so its field is null`, from.url);
        this.journal.setNote(fileNote(url), { path: null } satisfies FileNote);
        return [];
      }
      const outside = scope.objection(url) ? true : undefined;
      // The variant keeps it apart from a link to the same URL, and from another file that redirects to the same place.
      return {
        url,
        file: url,
        variant: fileNote(url),
        isExtra: true,
        anywhere: true,
        outside,
        depth: 0,
        from: from.url,
      };
    });
  }

  async download(request: CrawlRequest, original: string, signal: AbortSignal): Promise<FileAnswer> {
    const { settings } = this;
    if (!this.options.offline) return downloadFile(request, original, settings, signal);
    const saved = settings.folder.saved(original);
    if (saved) return { status: NOT_MODIFIED, path: settings.folder.pathOf(saved) };
    const reason = `no earlier run saved this file in ${settings.folder.root}, and the run is offline`;
    throw new FetchError(request.url, { kind: 'not-cached', reason });
  }

  /** To be committed with the request's result. An outage does not take yesterday's copy out of the records. */
  notesOn(
    original: string,
    { outcome, retryable }: Pick<PageResult, 'outcome' | 'retryable'>,
    path?: string,
  ): [string, FileNote][] {
    if (outcome === 'redirected') return [];
    if (path !== undefined) return [[fileNote(original), { path }]];
    const { folder } = this.settings;
    const earlier = retryable ? folder.saved(original) : undefined;
    return [[fileNote(original), { path: earlier ? folder.pathOf(earlier) : null, hasFailed: true }]];
  }

  /**
   * Gives the pages' results in their order, each once its files have come or failed.
   * Taking from `progress` makes the crawl go on. What waits meanwhile stays in the journal.
   */
  async *whenReady(progress: AsyncIterable<unknown> | Iterable<unknown>): AsyncGenerator<PageResult> {
    for await (const _ of progress) yield* this.ready(false);
    yield* this.ready(true);
  }

  flush(): void {
    this.settings.folder.flush();
  }

  close(): void {
    this.settings.folder.close();
  }

  /** The records with the paths of their files, or `null` for one that is not there. */
  withPaths<Result extends PageResult>(result: Result): Result {
    const pathOf = (value: string) => {
      const url = fileUrl(value);
      if (url === null) return value;
      const { path = null } = this.note(url) ?? {};
      if (path === null || fs.existsSync(path)) return path;
      this.counts.failed++;
      this.warn(`${path} has been removed since this run saved it; add \`restart\` to fetch it again`, url);
      return null;
    };
    return { ...result, records: result.records.map((record) => mapFiles(record, this.fields, pathOf)) };
  }

  private *ready(isOver: boolean): Generator<PageResult> {
    for (;;) {
      this.options.signal?.throwIfAborted();
      if (!this.waiting) {
        const { done, value: result } = this.journal.results(this.cursor).next();
        if (done) return;
        this.waiting = { result, urls: this.urlsIn(result.records) };
      }
      const { result, urls } = this.waiting;
      while (urls.length > 0 && (isOver || this.hasEnded(urls[urls.length - 1]))) urls.pop();
      if (urls.length > 0) return;
      this.waiting = undefined;
      if (result.file === undefined) yield result;
      else this.count(result);
    }
  }

  private count({ outcome, status }: PageResult): void {
    if (outcome === 'failed') this.counts.failed++;
    if (outcome === 'done') this.counts[status === NOT_MODIFIED ? 'unchanged' : 'downloaded']++;
  }

  private hasEnded(url: string): boolean {
    const note = this.note(url);
    // The failure may be the one that is being retried.
    return note !== undefined && !(note.hasFailed && this.options.retryFailed);
  }

  private note(url: string): FileNote | undefined {
    return this.journal.note<FileNote>(fileNote(url));
  }

  private urlsIn(records: readonly Fields[]): string[] {
    const urls = new Set<string>();
    const add = (value: string) => {
      const url = fileUrl(value);
      if (url !== null) urls.add(url);
      return value;
    };
    for (const record of records) mapFiles(record, this.fields, add);
    return [...urls];
  }
}
