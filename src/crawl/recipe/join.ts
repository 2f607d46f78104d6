// Joins the records of a listing to those of the pages that `visit` carries them to.
// A plain link may reach a detail page, or a page between two steps, before its listing does. What comes of that page
// then lacks the listing's values. It is a stand-in, which is held back and dropped if the listing turns up after all.
import { hash } from 'node:crypto';
import { urlIdentity } from '../../base/url-identity.ts';
import { isEmpty } from '../../recipe/empty-fields.ts';
import { type Fields, setField } from '../../recipe/plan.ts';
import type { Recipe } from '../../recipe/recipe.ts';
import { columnsOf, kindsOf, NO_KIND } from '../../run/page-kinds.ts';
import type { Journal } from '../journal/journal.ts';
import type { CrawlRequest, PageResult } from '../request.ts';
import type { Link, Visit } from '../visitor.ts';
import { kindOf, type RecipePage } from './reader.ts';

/** A request's `data`. */
interface Carried {
  record: Fields;
  /** Only for a recipe with several steps: the page on which the record began, and the steps that have sent it on. */
  route?: { start: string; steps: number[] };
  /** Short digests of the record as it began, and then of each page that it has been on. */
  trail?: string[];
}

export interface StandIn {
  /** The result's records count only if no listing's record is carried to this URL. */
  standsInFor?: string;
}

export type Joined = Required<Pick<Visit, 'records' | 'links' | 'notes'>> & StandIn;

/** Its value is true or, where what replaces a URL's stand-ins is one itself, the URL that this stands in for. */
const replacedNote = (url: string) => `replaced ${urlIdentity(url)}`;
const shortDigest = (text: string) => hash('sha1', text, 'base64url').slice(0, 10);

export class Joiner {
  private readonly recipe: Recipe<unknown>;
  /** The kinds of page that have a `visit`. */
  private readonly steps: number[];
  /** Records of different kinds of page all have the same fields. */
  private readonly blank: Fields | undefined;
  private readonly maxDepth: number;

  constructor(recipe: Recipe<unknown>, maxDepth: number) {
    const kinds = kindsOf(recipe);
    this.recipe = recipe;
    this.steps = kinds.flatMap(({ visit }, kind) => (visit === undefined ? [] : kind));
    this.blank =
      kinds.length > 1 ? Object.fromEntries((columnsOf(recipe) ?? []).map((name) => [name, null])) : undefined;
    this.maxDepth = maxDepth;
  }

  /** Each record is either written now, or sent on in a link. */
  join({ records: found, facts }: RecipePage, request: CrawlRequest): Joined {
    const { url, firstPage } = request;
    const carried = request.data as Carried | undefined;
    const kind = kindOf(this.recipe, request);
    if (carried && kind === NO_KIND) return this.asCarried(request);
    if (this.steps.length === 0) return { records: found.map((record) => this.widened(record)), links: [], notes: [] };

    const step = this.steps.indexOf(kind);
    const route = this.routeAt(request, step);
    const joined: Joined = { records: [], links: [], notes: [], standsInFor: this.startIfPartial(route) };
    const here = [url, request.redirect?.start ?? []].flat().map((address) => shortDigest(urlIdentity(address)));
    for (const [index, own] of found.entries()) {
      const record = carried ? merged(carried.record, own, facts.defaults?.[index]) : own;
      const [origin = shortDigest(JSON.stringify(carried?.record ?? own)), ...passed] = carried?.trail ?? [];
      const trail = [origin, ...passed, ...here];
      // Only the page's own value leads on, and never back to a page that the record has been on.
      const targets = facts.visits?.[index].filter((target) => !trail.includes(shortDigest(urlIdentity(target)))) ?? [];
      if (targets.length === 0) joined.records.push(this.widened(record));
      for (const target of targets) joined.links.push(this.linkTo(target, { record, route, trail }, request));
    }
    if (carried && found.length === 0 && firstPage === undefined) joined.records.push(this.widened(carried.record));

    if (!carried && found.length === 0) return { ...joined, standsInFor: undefined };
    if (step < 0 && !carried) return { ...joined, standsInFor: firstPage ?? url };
    // A redirect may have led to a page that plain links read as another kind, and whose records are its own.
    if (kindOf(this.recipe, { url }) !== kind) return joined;
    // Records that the limit on depth stops here replace nothing.
    const isStopped = joined.links.length > 0 && request.depth >= this.maxDepth;
    if (step < 0) joined.notes.push([replacedNote(url), true]);
    else if (route && route.steps[0] !== step && !isStopped)
      joined.notes.push([replacedNote(url), joined.standsInFor ?? true]);
    return joined;
  }

  /** A record whose page cannot be had, or is of no kind that the recipe reads, is written with what it has. */
  asCarried(request: CrawlRequest): Joined {
    const records = [this.widened((request.data as Carried).record)];
    return { records, links: [], notes: [], standsInFor: this.startIfPartial(this.routeAt(request, -1)) };
  }

  /** Equal records share a visit. Two that began as different ones never do, nor does one with itself a step earlier. */
  private linkTo(url: string, data: Required<Pick<Carried, 'trail'>> & Carried, from: CrawlRequest): Link {
    const { record, route, trail } = data;
    // A record that may be dropped must not make a duplicate of the one that replaces it.
    const steps = this.startIfPartial(route) ? route?.steps.join() : '';
    const history = from.data === undefined ? '' : ` ${trail[0]} ${trail.length} `;
    const isExtra = kindOf(this.recipe, { url, data }) !== kindOf(this.recipe, { url }) || undefined;
    return { url, data, variant: steps + history + JSON.stringify(record), isExtra };
  }

  private routeAt({ url, firstPage = url, data }: CrawlRequest, step: number): Carried['route'] {
    if (this.steps.length < 2) return undefined;
    const { start = firstPage, steps = [] } = (data as Carried | undefined)?.route ?? {};
    return { start, steps: step < 0 || steps.includes(step) ? steps : [...steps, step] };
  }

  /** A record that has been through every step can lack nothing. */
  private startIfPartial(route: Carried['route']): string | undefined {
    return route && route.steps.length < this.steps.length ? route.start : undefined;
  }

  private widened(record: Fields): Fields {
    return this.blank ? { ...this.blank, ...record } : record;
  }
}

/** Shops answer the link of an item that is gone with a redirect to their front page or to the listing. */
export function isSentBack({ url, redirect, from, data, firstPage }: CrawlRequest): boolean {
  if (!redirect || from === undefined || data === undefined || firstPage !== undefined) return false;
  if ((data as Carried).trail?.includes(shortDigest(urlIdentity(url)))) return true;
  const [asked, reached, listing] = [redirect.start, url, from].map((address) => new URL(urlIdentity(address)));
  const hasNoOtherParameters = [...reached.searchParams.keys()].every((name) => listing.searchParams.has(name));
  const isFrontPage = reached.pathname === '/' && asked.pathname + asked.search !== '/' && reached.search === '';
  const isListing =
    reached.pathname === listing.pathname && asked.pathname !== listing.pathname && hasNoOtherParameters;
  return reached.origin === listing.origin && reached.hash === '' && (isFrontPage || isListing);
}

/** The page's own values outrank the carried ones. An empty one or a default does not. */
export function merged(carried: Fields, own: Fields, defaults: string[] = []): Fields {
  const record = { ...carried };
  for (const [name, value] of Object.entries(own)) {
    const isFound = !isEmpty(value) && !defaults.includes(name);
    const isKept = !isFound && Object.hasOwn(record, name) && (value === null || !isEmpty(record[name]));
    if (!isKept) setField(record, name, value);
  }
  return record;
}

/** Passes results on as they come, and gives the stand-ins at the end: emptied, if they have been replaced. */
export async function* withStandInsLast(
  results: AsyncIterable<PageResult & StandIn> | Iterable<PageResult & StandIn>,
  journal: Journal,
): AsyncGenerator<PageResult> {
  let hasStandIns = false;
  for await (const result of results) {
    if (result.standsInFor) hasStandIns = true;
    else yield result;
  }
  for (const result of (hasStandIns ? journal.results() : []) as Iterable<PageResult & StandIn>) {
    if (result.standsInFor)
      yield isReplaced(result.standsInFor, journal) ? { ...result, records: [], incomplete: undefined } : result;
  }
}

/** Stand-ins that replace one another in a circle all stay, as nothing else has their records. */
function isReplaced(first: string, journal: Journal): boolean {
  const passed = new Set<string>();
  for (let url = first; !passed.has(url); ) {
    passed.add(url);
    const by = journal.note<true | string>(replacedNote(url));
    if (typeof by !== 'string') return by === true || url !== first;
    url = by;
  }
  return false;
}
