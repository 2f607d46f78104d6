// Keeps a recipe's `start` in step with the loaded pages.
import { urlIdentity } from '../../base/url-identity.ts';
import type { Document } from '../../dom/document.ts';
import { foundNothing } from '../../extractors/script-shell.ts';
import { siteOf } from '../../net/urls.ts';
import { urlResolver } from '../../run/crawl-facts.ts';
import { linksOn } from '../../run/links.ts';
import { TOP_LEVEL } from '../../run/page-kinds.ts';
import { type AnswerOf, counted, type Edit, type RequestOf } from '../protocol.ts';
import { valuesAt } from './json-query.ts';
import { firstPagesByParameter, Paging } from './paging.ts';
import { isData, RecipeText } from './recipe-text.ts';
import { addressesOf, readPages } from './rows.ts';
import type { SharedPage } from './tasks.ts';
import type { Workspace } from './workspace.ts';

/** A loaded page from which a crawl could start. */
export interface ListPage {
  url: string;
  addresses: string[];
  /** Where the recipe's `follow` leads from it. */
  links: string[];
  paging: Paging | undefined;
  /** The first page of its list. */
  first: string;
}

export const mayStart = ({ kind, role, url }: SharedPage) => kind !== 'file' && role === undefined && url !== undefined;

export function startOf({ crawl }: RecipeText): string[] {
  const urls = [crawl.start ?? []].flat().map((item) => (isData(item) ? item.url : item));
  return urls.filter((url) => typeof url === 'string' && URL.canParse(url)).map((url) => new URL(url as string).href);
}

export function listPage(
  page: Pick<SharedPage, 'url' | 'address'>,
  document: Document,
  { crawl }: RecipeText,
): ListPage {
  const url = page.url as string;
  const items = [crawl.follow ?? []].flat();
  const hrefsBy = (selector: string) =>
    selector.startsWith('$')
      ? document.pageType === 'json'
        ? valuesAt(document, selector)
        : []
      : linksOn(document, selector);
  const leads = items.filter((item) => typeof item === 'string').map((one) => urlResolver(document)(hrefsBy(one)));
  const byParameter = items.filter(isData).find(({ param }) => typeof param === 'string');
  const firsts = byParameter ? firstPagesByParameter(url, String(byParameter.param), byParameter.step) : [];
  const [next] = leads.find((urls) => urls.length === 1) ?? [];
  const paging = next === undefined ? undefined : Paging.between(url, next);
  return {
    url,
    addresses: [...addressesOf(page), ...firsts.map((one) => urlIdentity(one))],
    links: leads.flat(),
    paging,
    first: paging?.firstPageFrom(document, url) ?? firsts[0] ?? url,
  };
}

/** The pages that a crawl from these addresses may not come to. */
export function notReached(pages: ListPage[], start: string[]): ListPage[] {
  const known = new Set(start.map((url) => urlIdentity(url)));
  const onward: ((url: string) => boolean)[] = [];
  let left = pages;
  for (let count = -1; count !== left.length; ) {
    count = left.length;
    left = left.filter(({ url, addresses, links, paging, first }) => {
      const isReached =
        [...addresses, urlIdentity(first)].some((one) => known.has(one)) ||
        start.some((from) => paging?.leads(from, url)) ||
        onward.some((leadsTo) => leadsTo(url));
      if (isReached) for (const link of links) known.add(urlIdentity(link));
      if (isReached && paging) onward.push((to) => paging.leads(url, to));
      return !isReached;
    });
  }
  return left;
}

/** The fewest addresses that lead to all these pages. */
export function startFor(pages: ListPage[]): string[] {
  // A list's last page has no link onward, so only the others tell where it begins. The first has the best address.
  const rank = ({ paging, first, url }: ListPage) => (paging ? Number(first !== url) : 2);
  const start: string[] = [];
  for (const page of pages.toSorted((one, other) => rank(one) - rank(other)))
    if (notReached(pages, start).includes(page)) start.push(page.first);
  return start;
}

export function withStart(recipe: RecipeText, start: unknown[]): RecipeText {
  const top = recipe.at(TOP_LEVEL);
  const without = 'start' in top.crawl && Array.isArray(top.crawl.start) ? top.remove(['crawl', 'start']) : top;
  const edited = without.set(['crawl', 'start'], start.length === 1 ? start[0] : start);
  const [before, after] = [top, edited].map((one) => startOf(one).map(siteOf));
  // A login belongs to the site that the crawl has left.
  const hasMoved = before.length > 0 && !before.some((site) => after.includes(site));
  const { login } = edited.crawl;
  const isOfOldSite = isData(login) && before.includes(siteOf(String(login.url)));
  return hasMoved && isOfOldSite ? edited.remove(['crawl', 'login']) : edited;
}

async function survey(text: string, workspace: Workspace) {
  const written = RecipeText.tryReading(text);
  const recipe = written && !written.isBlank ? await workspace.recipe(text).catch(() => undefined) : undefined;
  if (!written || !recipe) return { written, start: [], missed: [] };
  const start = startOf(written);
  const sites = new Set(start.map(siteOf));
  const own = readPages(recipe, workspace).filter(({ id, kind }) => kind === TOP_LEVEL && mayStart(workspace.page(id)));
  const pages = own
    .filter(
      ({ records, url }) =>
        !foundNothing(
          records.map(({ record }) => record),
          url,
        ),
    )
    .map((page) => listPage(page, page.document, written));
  // Where a recipe reads whole pages and follows links, a loaded page of its site is a sample.
  const walksSite = !recipe.plan.each && recipe.crawl && recipe.crawl.follow.length + recipe.crawl.include.length > 0;
  return {
    written,
    start,
    missed: notReached(pages, start).filter(({ url }) => !(walksSite && sites.has(siteOf(url)))),
  };
}

export async function unreached(
  { text }: RequestOf<'unreached'>,
  workspace: Workspace,
): Promise<AnswerOf<'unreached'>> {
  const { start, missed } = await survey(text, workspace);
  return { start, urls: start.length > 0 ? startFor(missed) : [] };
}

export async function setStart({ text, mode }: RequestOf<'setStart'>, workspace: Workspace): Promise<Edit> {
  const { written, missed } = await survey(text, workspace);
  const old = [written?.crawl.start ?? []].flat();
  if (!written || missed.length === 0 || (mode === 'if-none' && old.length > 0)) return { text, message: '' };
  const start = [...(mode === 'add' ? old : []), ...startFor(missed)];
  const where = start.length === 1 ? start[0] : counted(start.length, 'address', 'addresses');
  return { text: withStart(written, start).text, message: `The crawl starts at ${where}.` };
}
