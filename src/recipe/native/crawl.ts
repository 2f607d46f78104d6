// The `crawl:` section. Extraction ignores it, but it is checked with the rest of the recipe.
import { isXPath } from '../../query/index.ts';
import { css, xpath } from '../parsers/selectors.ts';
import type { Entry } from './entry.ts';

export interface CrawlSection {
  /** The first URLs. */
  start: string[];
  /** CSS or XPath for the links to follow. */
  follow: string[];
  /** URL globs. */
  include: string[];
  exclude: string[];
}

/** As it is written: each key is optional, and takes one string or a list. */
export type CrawlDefinition = { readonly [Key in keyof CrawlSection]?: string | readonly string[] };

export function translateCrawl(section: Entry): CrawlSection {
  const keys = section.entries('start, follow, include or exclude', ['start', 'follow', 'include', 'exclude']);
  const list = (key: string, read: (item: Entry) => string): string[] => {
    const entry = keys.get(key);
    return !entry || (Array.isArray(entry.value) && entry.value.length === 0) ? [] : entry.items().map(read);
  };
  const glob = (item: Entry) => item.string('a URL glob');
  return {
    start: list('start', startUrl),
    follow: list('follow', linkSelector),
    include: list('include', glob),
    exclude: list('exclude', glob),
  };
}

function startUrl(item: Entry): string {
  const url = item.string('a URL');
  if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  return item.fail('a crawl starts at an http or https URL', { hint: 'write it in full, like https://example.com/' });
}

function linkSelector(item: Entry): string {
  const text = item.string('a selector of links');
  if (!(isXPath(text) ? xpath : css).compile(text, item.context()).yieldsNodes)
    item.fail('this must select links or attributes');
  return text;
}
