// The `crawl:` section. Extraction ignores it, but it is checked with the rest of the recipe.
import { UsageError } from '../../base/errors.ts';
import { urlPattern } from '../../base/url-pattern.ts';
import { isXPath } from '../../query/index.ts';
import type { RecipeDefinition } from '../definition.ts';
import { css, xpath } from '../parsers/selectors.ts';
import type { RecordPlan } from '../plan.ts';
import type { Entry } from './entry.ts';
import { type LoginSection, translateLogin } from './login.ts';

export interface CrawlSection {
  login: LoginSection | undefined;
  /** The first URLs. */
  start: string[];
  /** CSS or XPath for the links to follow. */
  follow: string[];
  /** URL globs. */
  include: string[];
  exclude: string[];
  /** Hosts beside those of the seeds. */
  sites: string[];
  /** The field that holds the URL of the page to which each record is carried. */
  visit: string | undefined;
  /** Fields for particular URLs. The first that matches stands in for the recipe's own. */
  pages: PageKind[];
}

export interface PageKind extends RecordPlan {
  match: string[];
  visit: string | undefined;
}

type Strings = string | readonly string[];

/** As it is written. */
export interface CrawlDefinition {
  login?: LoginSection;
  start?: Strings;
  follow?: Strings;
  include?: Strings;
  exclude?: Strings;
  sites?: Strings;
  visit?: string;
  pages?: readonly (Pick<RecipeDefinition, 'each' | 'fields'> & { match: Strings; visit?: string })[];
}

export const CRAWL_KEYS = ['login', 'start', 'follow', 'include', 'exclude', 'sites', 'visit', 'pages'];
export const PAGE_KIND_KEYS = ['match', 'each', 'fields', 'visit'];

type TranslateRecords = (owner: Entry, keys: Map<string, Entry>) => RecordPlan;

/** `own` is what the recipe's top level reads. */
export function translateCrawl(section: Entry, own: RecordPlan, translateRecords: TranslateRecords): CrawlSection {
  const keys = section.entries('keys such as start and follow', CRAWL_KEYS);
  const list = <Item>(key: string, read: (item: Entry) => Item): Item[] => {
    const entry = keys.get(key);
    return !entry || (Array.isArray(entry.value) && entry.value.length === 0) ? [] : entry.items().map(read);
  };
  return {
    start: list('start', startUrl),
    follow: list('follow', linkSelector),
    login: keys.has('login') ? translateLogin(keys.get('login') as Entry) : undefined,
    include: list('include', glob),
    exclude: list('exclude', glob),
    sites: list('sites', (item) => item.string('a host, such as shop.example.com or *.example.com')),
    visit: visitedField(keys, own),
    pages: list('pages', (item) => pageKind(item, translateRecords)),
  };
}

function pageKind(item: Entry, translateRecords: TranslateRecords): PageKind {
  const keys = item.entries('"match" and "fields"', PAGE_KIND_KEYS);
  const match = keys.get('match') ?? item.fail('"match" is missing', { hint: "add match: '/products/*', say" });
  const records = translateRecords(item, keys);
  return { ...records, match: match.items().map(glob), visit: visitedField(keys, records) };
}

function visitedField(keys: Map<string, Entry>, { fields }: RecordPlan): string | undefined {
  const entry = keys.get('visit');
  if (entry && fields.length === 0) entry.fail('"visit" names a field, and the recipe has none at its top level');
  return entry?.oneOf(fields.map(({ name }) => name));
}

function glob(item: Entry): string {
  const text = item.string('a URL glob');
  try {
    urlPattern(text);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    item.fail(error.message);
  }
  return text;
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
