import fs from 'node:fs';
import { InputError } from '../../base/errors.ts';
import { describeError, errorCode } from '../../base/system-error.ts';
import { readAll } from '../../input/bytes.ts';
import { originOf, pathOf } from '../../net/urls.ts';
import { type Listing, readListFile } from './listing.ts';
import { type Answer, DEEPEST_INDEX, RemoteLists } from './remote-lists.ts';
import type { SeedsOptions } from './seeds.ts';

export type Found = { source: string; entries: Listing['entries'] };

export interface Reporter {
  warn(message: string, source: string): void;
  fail(reason: string, source: string): void;
}

const USUAL_SITEMAPS = ['/sitemap.xml', '/sitemap_index.xml'];

/** Finds the lists that a URL or a file stands for, and reads them. */
export class SeedFinder {
  private readonly options: SeedsOptions;
  private readonly reporter: Reporter;

  constructor(options: SeedsOptions, reporter: Reporter) {
    this.options = options;
    this.reporter = reporter;
  }

  async *fromFile(name: string): AsyncGenerator<Found> {
    const { maxPageBytes } = this.options;
    let listing: Listing;
    try {
      const bytes = await readAll(name === '-' ? process.stdin : fs.createReadStream(name), maxPageBytes);
      listing = await readListFile(name, bytes, this.options);
    } catch (error) {
      if (!(error instanceof InputError) && errorCode(error) === undefined) throw error;
      const isHost = errorCode(error) === 'ENOENT' && /^[\w-]+(\.[\w-]+)+\/|^www\.|\.(com|org|net)$/.test(name);
      return this.reporter.fail(describeError(error) + (isHost ? `; did you mean https://${name}?` : ''), name);
    }
    yield* this.entriesOf({ url: name, listing });
    yield* this.read(this.further(listing));
  }

  /** `urls` are as `crawlUrl` gives them. */
  async *fromUrls(urls: string[]): AsyncGenerator<Found> {
    const { from, select } = this.options;
    const wantsSitemaps = from === 'sitemap' || (from === undefined && select === undefined);
    let run: string[] = [];
    for (const url of urls) {
      if (wantsSitemaps && pathOf(url) === '/') {
        yield* this.read(run);
        yield* this.fromSite(url);
        run = [];
      } else run.push(url);
    }
    yield* this.read(run);
  }

  private async *fromSite(home: string): AsyncGenerator<Found> {
    for (const path of ['/robots.txt', ...USUAL_SITEMAPS]) {
      const isThere = ({ listing, status = 0 }: Answer) =>
        listing
          ? listing.kind !== 'page' && listing.entries.length + listing.lists.length > 0
          : status === 0 || status === 429 || status >= 500;
      if (yield* this.read([originOf(home) + path], isThere)) return;
    }
    const reason = `no sitemap is named in robots.txt, or found at ${USUAL_SITEMAPS.join(' or ')}`;
    if (this.options.from === 'sitemap') return this.reporter.fail(reason, home);
    this.reporter.warn(`${reason}, so the page's links are listed`, home);
    yield* this.read([home]);
  }

  /** Reads lists depth first. Gives false, and reports nothing, if a guess proves wrong. */
  private async *read(urls: string[], isThere?: (answer: Answer) => boolean): AsyncGenerator<Found, boolean> {
    if (urls.length === 0) return false;
    const seeds = urls.map((url) => ({ url, anywhere: true }));
    const scope = { include: [], exclude: [], maxDepth: DEEPEST_INDEX, seeds, seedsAreFound: true };
    const lists = await RemoteLists.open({ ...this.options, ...scope }, (listing) => this.further(listing));
    try {
      const waiting = urls.map((url) => ({ url, isNamedList: false })).reverse();
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        const answer = await lists.take(next.url);
        if (!answer) continue;
        if (!next.isNamedList && isThere?.(answer) === false) return false;
        yield* this.entriesOf(answer, next.isNamedList);
        const further = answer.listing ? this.further(answer.listing) : [];
        for (const url of further.toReversed()) waiting.push({ url, isNamedList: true });
      }
      return true;
    } finally {
      await lists.close();
    }
  }

  private further({ kind, lists }: Listing): string[] {
    const { shallow, from } = this.options;
    return shallow || (kind === 'page' && from !== 'feed') ? [] : lists;
  }

  private *entriesOf({ url: source, listing, reason = '' }: Answer, isNamedList = false): Generator<Found> {
    const { from, shallow } = this.options;
    if (!listing) return this.reporter.fail(reason, source);
    const { kind, entries, lists, warnings, failure } = listing;
    // A missing sitemap is often answered with the home page, whose links are not what was asked for.
    if (kind === 'page' && (isNamedList || from === 'sitemap' || (!from && /\.xml(\.gz)?$/.test(source)))) {
      return this.reporter.fail('this is a page, not a sitemap or a feed', source);
    }
    for (const message of warnings) this.reporter.warn(message, source);
    const givesLists = kind === 'page' ? from === 'feed' : kind !== 'list';
    if (!givesLists) yield { source, entries };
    else if (lists.length === 0) this.reporter.warn(`this names no ${kind === 'page' ? 'feed' : 'sitemap'}`, source);
    else if (shallow) yield { source, entries: lists.map((url) => ({ url })) };
    if (failure) this.reporter.fail(failure, source);
  }
}
