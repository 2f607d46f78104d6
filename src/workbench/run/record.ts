// What a crawl leaves beside its journal: each page as it was read, and what came of it.
import path from 'node:path';
import type { Database } from '../../base/sqlite.ts';
import { explained, type FileFormat, openStateFile } from '../../base/state-file.ts';
import type { PageResult } from '../../crawl/request.ts';
import type { Page } from '../../input/index.ts';
import { NO_BYTES, pack, unpack } from '../../net/cache/format.ts';
import { FetchError, type FetchFailure } from '../../net/fetch-error.ts';
import type { Step } from '../../net/fetcher.ts';
import { type HttpResponse, withoutSecrets } from '../../net/messages.ts';
import { fingerprint } from '../../net/request.ts';

const FORMAT: FileFormat = {
  pragmas: 'PRAGMA page_size = 8192',
  schema: `
    CREATE TABLE pages (key TEXT PRIMARY KEY, source TEXT NOT NULL, isFile INTEGER NOT NULL, head TEXT NOT NULL, brotli BLOB NOT NULL);
    CREATE INDEX pages_by_source ON pages (source);
    CREATE TABLE results (json TEXT NOT NULL)`,
  migrations: [],
};

export const NOT_FETCHED = 'the crawl did not fetch it';

/** The `url` of a file's result is its name. */
export interface RunResult
  extends Pick<PageResult, 'url' | 'outcome' | 'records' | 'reason' | 'from' | 'redirectedFrom' | 'file'> {
  warnings: string[];
}

export const isMissed = ({ outcome }: RunResult) => outcome === 'failed' || outcome === 'skipped';

export type KeptPage = Page & { address?: string };
type Answer = Omit<HttpResponse, 'body'> | { failure: FetchFailure };

/** Unlike the cache, it has every page that was read, and no later crawl or Load changes one. */
export class RunRecord {
  private readonly file: string;
  private readonly database: Database;

  constructor(folder: string) {
    this.file = path.join(folder, 'pages.sqlite');
    this.database = openStateFile(this.file, FORMAT);
  }

  /** Keeps the pages that pass. */
  readonly recording: Step = (next) => async (request) => {
    if (request.read !== 'page') return next(request);
    const keep = (answer: Answer, bytes: Buffer) => this.put(fingerprint(request), request.url, false, answer, bytes);
    try {
      const response = await next(request);
      const { body, ...head } = response;
      keep({ ...head, headers: withoutSecrets(head.headers) }, body);
      return response;
    } catch (error) {
      if (error instanceof FetchError)
        keep({ failure: { kind: error.kind, reason: error.reason, status: error.status } }, NO_BYTES);
      throw error;
    }
  };

  /** Answers with the kept pages, in the place of the network. A page that was never requested fares as it did. */
  replaying(results: readonly RunResult[]): Step {
    const missed = new Map(results.flatMap((one) => (isMissed(one) ? [[one.url, one] as const] : [])));
    return () => async (request) => {
      const [kept] = this.select<Answer>('key = ?', fingerprint(request));
      if (!kept) throw new FetchError(request.url, failureLike(missed.get(request.url)));
      if ('failure' in kept.head) throw new FetchError(request.url, kept.head.failure);
      return { ...kept.head, body: kept.bytes };
    };
  }

  addFile(place: number, { name, url, contentType, encoding, bytes }: Page): void {
    this.put(`file ${place}`, name, true, { name, url, contentType, encoding }, bytes);
  }

  files(): Page[] {
    return this.select<Page>('isFile = ?', true).map(({ head, bytes }) => ({ ...head, bytes }));
  }

  /** A form may lead to several pages with one URL, and two files may have one name. */
  pagesAt(source: string): KeptPage[] {
    return this.select<Page>('source = ?', source).flatMap(({ head: { name, url, contentType, encoding }, bytes }) =>
      bytes.length === 0
        ? []
        : { name: source, url, contentType, encoding, bytes, address: name === undefined ? url : undefined },
    );
  }

  addResult(result: RunResult): void {
    explained(this.file, () => this.database.run('INSERT INTO results VALUES (?)', [JSON.stringify(result)]));
  }

  results(): RunResult[] {
    return this.database
      .all<{ json: string }>('SELECT json FROM results ORDER BY rowid')
      .map(({ json }) => JSON.parse(json));
  }

  clearResults(): void {
    explained(this.file, () => this.database.run('DELETE FROM results'));
  }

  close(): void {
    this.database.close();
  }

  private put(key: string, source: string, isFile: boolean, head: object, bytes: Uint8Array): void {
    const values = [key, source, isFile, JSON.stringify(head), pack(bytes)];
    explained(this.file, () => this.database.run('INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)', values));
  }

  private select<Head>(condition: string, value: string | boolean): { head: Head; bytes: Buffer }[] {
    const sql = `SELECT head, brotli FROM pages WHERE ${condition} ORDER BY rowid`;
    const rows = this.database.all<{ head: string; brotli: Buffer }>(sql, [value]);
    return rows.map(({ head, brotli }) => ({ head: JSON.parse(head), bytes: unpack(brotli) }));
  }
}

/** `not-a-page` is the failure that makes a crawl skip a link, as it does one that robots.txt forbids. */
function failureLike(result: RunResult | undefined): FetchFailure {
  return { kind: result?.outcome === 'skipped' ? 'not-a-page' : 'not-cached', reason: result?.reason ?? NOT_FETCHED };
}
