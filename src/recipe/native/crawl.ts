// The `crawl:` section. Extraction ignores it, but it is checked with the rest of the recipe.
import { UsageError } from '../../base/errors.ts';
import { urlPattern } from '../../base/url-pattern.ts';
import type { RecipeDefinition } from '../definition.ts';
import type { RecordPlan } from '../plan.ts';
import type { Surroundings } from './choices.ts';
import type { Entry } from './entry.ts';
import { type FollowDefinition, type FollowRule, translateFollow } from './follow.ts';
import { type LoginSection, translateLogin } from './login.ts';
import { type StartRequest, translateStart } from './start.ts';

export interface CrawlSection {
  login: LoginSection | undefined;
  /** The first URLs and requests. */
  start: (string | StartRequest)[];
  /** The ways to further pages. A string is CSS, XPath or JSONPath. */
  follow: (string | FollowRule)[];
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
  /** Without any, it reads the pages that `visit` leads to and that no other kind matches. */
  match: string[];
  visit: string | undefined;
  /** FollowResult to further pages of one visit, which have the same kind and the same carried values. */
  follow: (string | FollowRule)[];
}

type OneOrMore<Item> = Item | readonly Item[];
type Strings = OneOrMore<string>;

/** As it is written. */
export interface CrawlDefinition {
  login?: LoginSection;
  start?: OneOrMore<string | StartRequest>;
  follow?: OneOrMore<FollowDefinition>;
  include?: Strings;
  exclude?: Strings;
  sites?: Strings;
  visit?: string;
  pages?: readonly (Pick<RecipeDefinition, 'each' | 'fields'> & {
    match?: Strings;
    visit?: string;
    follow?: OneOrMore<FollowDefinition>;
  })[];
}

export const CRAWL_KEYS = ['start', 'follow', 'login', 'include', 'exclude', 'sites', 'visit', 'pages'];
export const PAGE_KIND_KEYS = ['match', 'each', 'fields', 'visit', 'follow'];

type TranslateRecords = (owner: Entry, keys: Map<string, Entry>) => RecordPlan;

/** `own` is what the recipe's top level reads. */
export function translateCrawl(
  section: Entry,
  own: RecordPlan,
  around: Surroundings,
  translateRecords: TranslateRecords,
): CrawlSection {
  const keys = section.entries('keys such as start and follow', CRAWL_KEYS);
  const list = <Item>(key: string, read: (item: Entry) => Item): Item[] => {
    const entry = keys.get(key);
    return !entry || (Array.isArray(entry.value) && entry.value.length === 0) ? [] : entry.items().map(read);
  };
  return {
    start: list('start', translateStart),
    follow: list('follow', (item) => translateFollow(item, around)),
    login: keys.has('login') ? translateLogin(keys.get('login') as Entry) : undefined,
    include: list('include', glob),
    exclude: list('exclude', glob),
    sites: list('sites', (item) => item.string('a host, such as shop.example.com or *.example.com')),
    visit: visitedField(keys, own),
    pages: list('pages', (item) => pageKind(item, around, translateRecords, keys.has('visit'))),
  };
}

function pageKind(item: Entry, around: Surroundings, translateRecords: TranslateRecords, isVisited: boolean): PageKind {
  const keys = item.entries('"match" and "fields"', PAGE_KIND_KEYS);
  const match = keys.get('match');
  if (!match && !isVisited) item.fail('"match" is missing', { hint: "add match: '/products/*', say" });
  const records = translateRecords(item, keys);
  const follow =
    keys
      .get('follow')
      ?.items()
      .map((one) => translateFollow(one, around)) ?? [];
  return { ...records, match: match?.items().map(glob) ?? [], visit: visitedField(keys, records), follow };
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
