// What one file or response lists, whatever its kind. Its bytes decide that, as names and types are often wrong.

import { counted } from '../../base/counted.ts';
import { decode, sniffEncoding } from '../../base/encoding.ts';
import { InputError } from '../../base/errors.ts';
import { interruptibly } from '../../base/interruptible.ts';
import { parseRobots } from '../../crawl/robots/rules.ts';
import { flawOf, SAMPLE_LENGTH, seedOnLine } from '../../crawl/seed-list/file.ts';
import { delimiterOf, tableSeeds } from '../../crawl/seed-list/table.ts';
import { type Document, parse } from '../../dom/document.ts';
import { links } from '../../extractors/links.ts';
import { metadata } from '../../extractors/metadata.ts';
import { gunzip, isGzip } from '../../input/bytes.ts';
import { nonPageSignature } from '../../net/not-a-page.ts';
import { crawlUrl } from '../../net/urls.ts';
import { compileQuery } from '../../query/index.ts';
import { Kind } from '../../tree/layout.ts';
import { type Item, readXmlList, xmlListIn } from './xml.ts';

export type Listing = {
  kind: 'list' | 'index' | 'robots' | 'page';
  entries: { url: string; lastModified?: string }[];
  /** Further sitemaps or feeds. */
  lists: string[];
  warnings: string[];
  /** Why the listing is not whole. */
  failure?: string;
};

export interface ListingOptions {
  url?: string;
  contentType?: string;
  maxPageBytes?: number;
  /** CSS or XPath for the parts of a page whose links count. */
  select?: string;
}

const ROBOTS_LINE = /^[ \t]*(?:user-?agent|sitemap|disallow)[ \t]*:/im;
/** PHP ends a notice with its line number. */
const JSON_AFTER_NOTICE = /on line (?:<b>)?\d+(?:<\/b><br \/>)?\s*(\{\s*"version".*)/s;
const NO_LIST = 'this is no sitemap, feed, robots.txt, list of URLs or page';

/** As `readListing`, for a file of the user's, which may also be a table. */
export async function readListFile(name: string, bytes: Uint8Array, options: ListingOptions): Promise<Listing> {
  const start = decode(bytes.subarray(0, SAMPLE_LENGTH));
  const isOtherKind = isGzip(bytes) || /^\s*[<{]/.test(start) || ROBOTS_LINE.test(start) || xmlListIn(start);
  const delimiter = isOtherKind ? undefined : delimiterOf(name, start);
  if (delimiter === undefined) return interruptibly(() => readListing(bytes, options));
  const written: string[] = [];
  for await (const seeds of tableSeeds(name, [decode(bytes)], delimiter))
    written.push(...seeds.map((seed) => seed.written));
  return listingOf('list', written.map(writtenItem));
}

export function readListing(given: Uint8Array, options: ListingOptions): Listing {
  const { url, contentType, maxPageBytes } = options;
  const bytes = isGzip(given) ? gunzip(given, maxPageBytes) : given;
  if (nonPageSignature(bytes)) throw new InputError(NO_LIST);
  const text = decode(bytes, sniffEncoding(bytes, { contentType }).encoding).trimStart();
  const xml = xmlListIn(text);
  if (xml !== undefined) {
    const { isIndex, items, failure } = readXmlList(xml, url);
    return { ...listingOf(isIndex ? 'index' : 'list', items, url), failure };
  }
  const json = text.startsWith('{') ? text : JSON_AFTER_NOTICE.exec(text)?.[1];
  if (json !== undefined) return listingOf('list', jsonFeedItems(json), url);
  if (text[0] !== '<' && (url?.endsWith('/robots.txt') || ROBOTS_LINE.test(text))) {
    return listingOf('robots', parseRobots(bytes, '').sitemaps.map(itemOf), url);
  }
  if (/<[a-z!]/i.test(text)) return pageListing(parse(bytes, { ...options, type: 'html' }), options.select);
  const lines = text
    .split(/[\r\n]+/)
    .map(seedOnLine)
    .filter(Boolean);
  const listing = listingOf('list', lines.map(writtenItem));
  if (listing.entries.length === 0 && lines.length > 0) throw new InputError(NO_LIST);
  return listing;
}

const itemOf = (href: string): Item => ({ href });
const writtenItem = (href: string) => ({ href, isFlawed: flawOf(href) !== undefined });

function listingOf(kind: Listing['kind'], items: (Item & { isFlawed?: boolean })[], base?: string): Listing {
  const entries: Listing['entries'] = [];
  let firstBad: string | undefined;
  for (const { href, date, isFlawed } of items) {
    const url = href === '' || isFlawed ? null : crawlUrl(href, base);
    if (url === null) firstBad ||= href;
    else entries.push({ url, lastModified: date && isoDate(date) });
  }
  const example = firstBad ? `, such as "${firstBad.slice(0, 100)}"` : '';
  const bad = items.length - entries.length;
  const total = counted(items.length, 'entry', 'entries');
  const warnings = bad > 0 ? [`left out ${bad} of ${total} for lack of a whole http: or https: URL${example}`] : [];
  if (kind === 'list') return { kind, entries, lists: [], warnings };
  return { kind, entries: [], lists: entries.map(({ url }) => url), warnings };
}

function pageListing(page: Document, select: string | undefined): Listing {
  const found = links(select === undefined ? page : selected(page, select));
  const urlsOf = (all: { url: string | null }[]) => all.flatMap(({ url }) => (url && crawlUrl(url)) || []);
  const lacksBase = page.baseUrl === null && found.some(({ url }) => url === null);
  return {
    kind: 'page',
    entries: urlsOf(found.filter(({ href }) => !/^\s*(#|$)/.test(href))).map((url) => ({ url })),
    lists: urlsOf(metadata(page).feeds),
    warnings: lacksBase ? ["relative links are left out; give the page's address with `url`"] : [],
  };
}

/** https://www.jsonfeed.org/version/1.1/ */
function jsonFeedItems(text: string): Item[] {
  try {
    const { items } = JSON.parse(text) as { items: Record<string, unknown>[] };
    return items.map((item) => ({
      href: String(item.url ?? item.external_url ?? (item.attachments as { url?: string }[])?.[0]?.url ?? ''),
      date: [item.date_modified, item.date_published].find(
        (date): date is string => typeof date === 'string' && date !== '',
      ),
    }));
  } catch (cause) {
    throw new InputError(cause instanceof SyntaxError ? `this is not valid JSON: ${cause.message}` : NO_LIST, {
      cause,
    });
  }
}

/** A day stays a day, and a time is put in UTC. One without a zone is taken to be in UTC. */
export function isoDate(text: string): string | undefined {
  const lacksZone = /:\d\d(\.\d+)?$/.test(text) && !/[+-]\d\d:\d\d$/.test(text);
  const time = Date.parse(lacksZone ? `${text}Z` : text);
  if (Number.isNaN(time)) return undefined;
  return /^\d{4}(-\d\d){0,2}$/.test(text) ? text : new Date(time).toISOString().replace('.000', '');
}

/** An attribute, as in `a::attr(href)`, stands for its element. */
function selected(page: Document, selector: string) {
  const { tree, index } = page;
  const ids = compileQuery(selector).select(tree, index);
  return page.nodesAt(ids.map((id) => (tree.kind(id) === Kind.Attribute ? tree.parent(id) : id)));
}
