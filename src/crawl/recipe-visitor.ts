import { UsageError } from '../base/errors.ts';
import { urlPattern } from '../base/url-pattern.ts';
import { type Document, parse } from '../dom/document.ts';
import { foundNothing, isScriptShell, SHELL_HINT } from '../net/render/shell.ts';
import { compileQuery, type Query } from '../query/index.ts';
import type { ExtractOptions } from '../recipe/page.ts';
import { type Fields, setField } from '../recipe/plan.ts';
import { Recipe } from '../recipe/recipe.ts';
import { AttributeKey, getAttribute } from '../tree/attributes.ts';
import { Kind } from '../tree/layout.ts';
import { textContent } from '../tree/text-content.ts';
import { type Carried, legAt } from './carrying.ts';
import type { Entry } from './store.ts';
import { crawlUrl } from './urls.ts';
import type { Link, Miss, Visit, Visitor } from './visitor.ts';

/** Plain data, so the same visitor can be built in another thread. */
export interface RecipeVisitorOptions extends Omit<ExtractOptions, 'url' | 'contentType' | 'onWarning'> {
  /** CSS or XPath for the links to follow. */
  follow: readonly string[];
  /** @internal */
  isRendered?: boolean;
}

interface Reading {
  recipe: Recipe;
  /** The field whose URL each record is carried to. */
  visit: string | undefined;
}

export const ALL_LINKS = 'a[href], area[href]';

const HREF = new AttributeKey('href');
const SRC = new AttributeKey('src');

/** Turns a page into records and links as a recipe says. An entry's `data` is what is `Carried` to it. */
export class RecipeVisitor implements Visitor {
  /** The names of the fields of all kinds of page, or `undefined` where they depend on the page. */
  readonly columns: readonly string[] | undefined;
  private readonly own: Reading | undefined;
  private readonly kinds: (Reading & { matches(url: string): boolean })[];
  private readonly follow: { selector: string; query: Query }[];
  /** Those that have a `visit`. */
  private readonly steps: (Reading | undefined)[];
  private readonly options: ExtractOptions;
  private maySuggestRendering: boolean;

  constructor(
    recipe: Recipe<unknown>,
    { follow, isRendered, encoding, maxPageBytes, maxNodes, timeLimit, decodeEntities }: RecipeVisitorOptions,
  ) {
    const { pages = [], visit } = recipe.crawl ?? {};
    this.own = pages.length > 0 && recipe.plan.fields.length === 0 ? undefined : { recipe: recipe as Recipe, visit };
    this.kinds = pages.map(({ match, visit, each, fields }) => {
      const patterns = match.map(urlPattern);
      const plan = { syntax: recipe.syntax, each, fields, columns: fields.map(({ name }) => name) };
      return {
        recipe: new Recipe(plan, recipe.source),
        visit,
        matches: (url) => patterns.some(({ matches }) => matches(url)),
      };
    });
    this.columns = recipe.columns && [
      ...new Set([recipe, ...this.kinds.map((kind) => kind.recipe)].flatMap(({ columns }) => columns ?? [])),
    ];
    this.maySuggestRendering = !isRendered;
    this.steps = [this.own, ...this.kinds].filter((reading) => reading?.visit !== undefined);
    this.follow = follow.map((selector) => ({ selector, query: linkQuery(selector) }));
    this.options = { encoding, maxPageBytes, maxNodes, timeLimit, decodeEntities };
  }

  visit({ body, contentType }: { body: Uint8Array; contentType: string | undefined }, entry: Entry): Visit {
    const reading = this.readingFor(entry);
    const warnings: string[] = [];
    const incomplete = new Set<number | undefined>();
    const options: ExtractOptions = {
      ...this.options,
      url: entry.url,
      contentType,
      onWarning({ message, isFailure, record }) {
        warnings.push(message);
        if (isFailure) incomplete.add(record);
      },
    };
    const document = this.follow.length > 0 || reading?.visit !== undefined ? parse(body, options) : undefined;
    const found = reading?.recipe.extract(document ?? body, options) ?? [];
    if (this.maySuggestRendering && reading && foundNothing(found, entry.url) && isScriptShell(body, options)) {
      this.maySuggestRendering = false;
      warnings.push(SHELL_HINT);
    }
    const carried = (entry.data as Carried | undefined)?.record;
    const { linkTo, ...standing } = this.legOf(entry, reading);
    const joined = carried ? (found.length > 0 ? found.map((record) => join(carried, record)) : [carried]) : found;

    const records: Fields[] = [];
    // Links that carry a record come first, so that a plain link to the same page is the duplicate.
    const links: Link[] = [];
    for (const record of joined) {
      const targets = reading?.visit === undefined || found.length === 0 ? [] : urlsIn(record[reading.visit], document);
      if (targets.length === 0) records.push(this.widened(record));
      for (const url of targets) links.push(linkTo(url, record));
    }
    const findings = document && this.addLinks(document, links);
    return {
      records,
      links,
      ...(joined.length > 0 && standing),
      baseUrl: document?.baseUrl,
      encoding: document?.encoding,
      warnings,
      findings,
      incomplete: incomplete.size || undefined,
    };
  }

  /** A record whose page cannot be had is written with what it has. */
  missed(entry: Entry, { outcome, reason }: Miss): Visit | undefined {
    const { url, data } = entry;
    if (data === undefined || outcome === 'redirected') return undefined;
    const warnings = outcome === 'skipped' ? [`a record is written without the fields of ${url}: ${reason}`] : [];
    const { standsInFor } = this.legOf(entry, undefined);
    return { records: [this.widened((data as Carried).record)], standsInFor, warnings };
  }

  async closingWarnings(wasFound: (selector: string) => Promise<boolean>): Promise<string[]> {
    const warnings: string[] = [];
    for (const { selector } of this.follow) {
      if (selector === ALL_LINKS || (await wasFound(selector))) continue;
      const isText = /^[\p{L} ]{2,}$/u.test(selector);
      const hint = isText ? `; for links with that text, write //a[contains(., "${selector}")]` : '';
      warnings.push(`--follow (follow) "${selector}" selected no link on any page${hint}`);
    }
    return warnings;
  }

  private legOf({ url, data }: Entry, reading: Reading | undefined) {
    return legAt(url, data as Carried | undefined, this.steps.indexOf(reading), this.steps.length);
  }

  private readingFor({ url, redirect }: Entry): Reading | undefined {
    const kindOf = (address: string) => this.kinds.find(({ matches }) => matches(address));
    return kindOf(url) ?? (redirect && kindOf(redirect.start)) ?? this.own;
  }

  /** Records of different kinds of page all have the same fields. */
  private widened(record: Fields): Fields {
    if (this.kinds.length === 0) return record;
    return { ...Object.fromEntries((this.columns ?? []).map((name) => [name, null])), ...record };
  }

  /** Gives the selectors that found a link. */
  private addLinks({ tree, index }: Document, links: Link[]): string[] {
    const fruitful: string[] = [];
    for (const { selector, query } of this.follow) {
      const before = links.length;
      for (const node of query.select(tree, index)) {
        if (tree.kind(node) !== Kind.Element) {
          links.push({ url: textContent(tree, node) });
          continue;
        }
        const url = getAttribute(tree, node, HREF) ?? getAttribute(tree, node, SRC);
        if (url !== null) links.push({ url });
        // A selector such as li.next means the link inside.
        else
          for (const href of compileQuery('a::attr(href)').select(tree, node))
            links.push({ url: textContent(tree, href) });
      }
      if (links.length > before) fruitful.push(selector);
    }
    return fruitful;
  }
}

function linkQuery(text: string): Query {
  const query = compileQuery(text);
  if (query.yieldsNodes) return query;
  throw new UsageError(`--follow (follow) must select links or attributes, which "${text}" does not`);
}

/** The page's own values outrank the carried ones, but a missing one does not. */
function join(carried: Fields, own: Fields): Fields {
  const record = { ...carried };
  for (const [name, value] of Object.entries(own)) {
    if (value !== null || !Object.hasOwn(record, name)) setField(record, name, value);
  }
  return record;
}

function urlsIn(value: unknown, document: Document | undefined): string[] {
  return [value]
    .flat()
    .flatMap(
      (href) =>
        (typeof href === 'string' && href.trim() && crawlUrl(href, document?.baseUrl, document?.encoding)) || [],
    );
}
