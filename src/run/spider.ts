// A function in place of a recipe: what it is given, and what is made of what it gives.
import { InputError, QueryError, TagsiftError, UsageError } from '../base/errors.ts';
import { nearest } from '../base/suggest.ts';
import type { Document } from '../dom/document.ts';
import { Node } from '../dom/node.ts';
import type { Request } from '../net/request.ts';
import { compileQuery } from '../query/index.ts';
import type { FormValues } from '../recipe/native/follow.ts';
import type { RequestDefinition } from '../recipe/native/start.ts';
import { PageReader, type PageResponse } from '../recipe/page.ts';
import type { Fields } from '../recipe/plan.ts';
import { Recipe } from '../recipe/recipe.ts';
import { urlResolver } from './crawl-facts.ts';
import { followOf, leadsOf } from './follow.ts';
import { formRequest, formRequests } from './forms/index.ts';
import { linksAt } from './links.ts';
import { requestOf } from './requests.ts';

export interface FollowOptions<Data> extends Omit<RequestDefinition, 'url'> {
  /** Becomes the next page's `data`. It is stored as JSON. */
  data?: Data;
}

/** A string is a selector, a JSONPath or a URL. */
export type FollowTarget<Data> = string | URL | Node | (FollowOptions<Data> & { url: string | URL });

export interface SpiderPage<Data = Fields> extends PageResponse {
  readonly url: string;
  readonly document: Document;
  /** The value of a JSON page. */
  // biome-ignore lint/suspicious/noExplicitAny: as `JSON.parse` gives it
  readonly json: any;
  /** What the page that led here passed on. */
  readonly data: Data | undefined;
  /** Queues further pages. Nothing, and a selector without a match, lead nowhere. */
  follow(
    target: FollowTarget<Data> | readonly FollowTarget<Data>[] | null | undefined,
    options?: FollowOptions<Data>,
  ): void;
  /** Queues the answer to a form, which is named by itself, its button or a `__doPostBack` link. */
  submit(target: string | Node, values?: FormValues, options?: Pick<FollowOptions<Data>, 'data' | 'headers'>): void;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function may end without a return
type Returned<Row> = Row | Iterable<Row> | AsyncIterable<Row> | null | undefined | void;

/** Is called with each page of a crawl, and gives a record, several, or none. */
export type Spider<Row = Fields, Data = Fields> = (page: SpiderPage<Data>) => Returned<Row> | Promise<Returned<Row>>;

/** A recipe whose fields depend on the page. A run is resumed as long as the function's text is the same. */
export class SpiderRecipe extends Recipe {
  readonly spider: Spider;

  constructor(spider: Spider<unknown, never>) {
    super({ syntax: 'native', fields: [], columns: undefined }, { spider: String(spider) });
    this.spider = spider as Spider;
  }
}

/** What one call of `follow` or `submit` has asked for. */
export interface SpiderCall {
  selector: string | undefined;
  requests: Request[];
  data: unknown;
  isForm?: boolean;
  needsSubmit?: boolean;
}

export interface SpiderInput extends PageResponse {
  document: Document;
  data: unknown;
  isRendered?: boolean;
  /** The selector of the `submit` that led here. That it finds nothing is then the end of a list. */
  submittedBy?: string;
}

const FOLLOW_OPTIONS = ['data', 'method', 'headers', 'json', 'form'];
/** For a string that selects nothing. `/html/body/a` and `.//a` are XPath. */
const LIKE_URL =
  /^(?:[a-z]+:\/\/|[?#]\w+=|\/\/[\w-]+(?:\.[\w-]+)+(?:[:/?]|$)|\.{0,2}\/(?!\/|html\b(?![.-]))[^[@(?]*(?:\?|$)|[\w%][\w%.-]*(?:[/?]|\.(?:html?|php|aspx?|jsp|json|xml)$))/i;

/** Whatever goes wrong in the function is an `InputError`, and so fails only this page. */
export async function runSpider(
  spider: Spider,
  input: SpiderInput,
): Promise<{ records: Fields[]; calls: SpiderCall[] }> {
  const { document, status, headers, data } = input;
  const calls: SpiderCall[] = [];
  let isOver = false;
  const add = (more: SpiderCall[]) => {
    if (isOver) throw new UsageError(`${document.url} was followed up after its function had ended; await the work`);
    for (const call of more) calls.push(call);
  };
  const page: SpiderPage = {
    ...{ url: document.url as string, status, headers, document, json: document.json, data: asJson(data) },
    follow: (target, options) => add([target ?? []].flat().map((one) => followCall(one, options, input))),
    submit: (target, values, options) => add([submitCall(target, values, options, input)]),
  };
  try {
    return { records: await recordsIn(await spider(page)), calls };
  } catch (cause) {
    const reason = cause instanceof InputError ? cause.message : `the function threw ${String(cause)}${placeOf(cause)}`;
    throw new InputError(reason, { cause });
  } finally {
    isOver = true;
  }
}

const asJson = (value: unknown) => (value === undefined ? undefined : JSON.parse(JSON.stringify(value) ?? 'null'));

async function recordsIn(returned: Returned<Fields>): Promise<Fields[]> {
  const isMany =
    typeof returned === 'object' && returned && (Symbol.iterator in returned || Symbol.asyncIterator in returned);
  const records: Fields[] = [];
  for await (const record of isMany ? (returned as AsyncIterable<unknown>) : [returned]) {
    if (record === undefined || record === null || record === false) continue;
    const plain = typeof record === 'object' ? asJson(record) : record;
    if (typeof plain !== 'object' || Array.isArray(plain)) {
      const what = record instanceof Node ? 'a node' : Array.isArray(plain) ? 'a list in a list' : `a ${typeof record}`;
      throw new InputError(`the function gave ${what}, but a record is an object with fields`);
    }
    records.push(plain);
  }
  return records;
}

/** The file, line and column of a mistake in the function's own code. */
function placeOf(error: unknown): string {
  const place = /^\s+at .*[/\\]([^\s()]+:\d+:\d+)/m.exec(String((error as Error)?.stack))?.[1];
  return place && !(error instanceof TagsiftError) ? ` (at ${place})` : '';
}

function followCall(target: FollowTarget<unknown>, given: FollowOptions<unknown> = {}, input: SpiderInput): SpiderCall {
  const { document, isRendered } = input;
  const urlsOf = urlResolver(document, isRendered);
  const isRequest = typeof target === 'object' && !(target instanceof Node || target instanceof URL);
  const { url: own, ...inTarget } = isRequest ? target : { url: undefined };
  const { data, ...options }: FollowOptions<unknown> = checked({ ...inTarget, ...given }, FOLLOW_OPTIONS);
  if (isRequest ? !own : typeof target !== 'string' && typeof target !== 'object')
    throw new UsageError('page.follow takes a selector, a node, a URL, or a request with a url');
  if (options.method !== undefined && options.method !== 'GET' && options.method !== 'POST')
    throw new UsageError('a method is GET or POST');
  const selector = typeof target === 'string' && isSelector(target, document) ? target : undefined;
  const { urls, needsSubmit } = selector
    ? leadsOf(followOf(selector), new PageReader(document, {}), urlsOf, {})
    : { urls: urlsOf(target instanceof Node ? linksAt(document, [target.index]) : [String(own ?? target)]) };
  return { selector, requests: urls.map((url) => requestOf({ ...options, url })), data: asJson(data), needsSubmit };
}

function submitCall(target: string | Node, values: FormValues = {}, given = {}, input: SpiderInput): SpiderCall {
  const { data, headers }: FollowOptions<unknown> = checked(given, ['data', 'headers']);
  const selector = typeof target === 'string' ? target : undefined;
  const forms = target ? formRequests(input.document, target, values) : [];
  // Whoever fills in a form expects it to be there, and this says what the page has instead.
  if (forms.length === 0 && Object.keys(values).length > 0 && (!selector || selector !== input.submittedBy))
    forms.push(formRequest(input.document, { submit: target ?? undefined, values }));
  const requests = forms.map((form) => ({
    ...form,
    headers: { ...form.headers, ...requestOf({ url: form.url, headers }).headers },
  }));
  return { selector, requests, data: asJson(data), isForm: true };
}

function checked<Options extends object>(options: Options, known: string[]): Options {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return options;
  const meant = nearest(unknown, known);
  throw new UsageError(
    `unknown option "${unknown}"; ${meant ? `did you mean "${meant}"?` : `use ${known.join(', ')}`}`,
  );
}

/** `page-2.html` and `/shop/2` could be either. They are selectors if they select something, or look like no URL. */
function isSelector(text: string, document: Document): boolean {
  if (text.startsWith('$')) return true;
  if (/^https?:/i.test(text) || text.trim() === '' || document.pageType === 'json') return false;
  try {
    if (compileQuery(text).select(document.tree, document.index).length > 0) return true;
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
  }
  return !LIKE_URL.test(text) && document.xpath('(//@href | //@src)[. = $text]', { text }).length === 0;
}
