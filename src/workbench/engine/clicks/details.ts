// From a listing to the pages of its rows.
import { UsageError } from '../../../base/errors.ts';
import { urlIdentity } from '../../../base/url-identity.ts';
import { urlPattern } from '../../../base/url-pattern.ts';
import { siteOf } from '../../../net/urls.ts';
import { urlResolver } from '../../../run/crawl-facts.ts';
import { TOP_LEVEL } from '../../../run/page-kinds.ts';
import type { AnswerOf, RequestOf } from '../../protocol.ts';
import { nextLinksOf } from '../paging.ts';
import type { RecipeText } from '../recipe-text.ts';
import { addressesOf, linksIn, type ReadPage, readPages } from '../rows.ts';
import { startOf } from '../start.ts';
import type { SharedPage } from '../tasks.ts';
import type { Workspace } from '../workspace.ts';

const linksOf = (pages: ReadPage[], field: string) =>
  pages.flatMap(({ records, document }) => records.flatMap(({ record }) => linksIn(record, field, document)));

export async function nextDetail(
  { text, field }: RequestOf<'nextDetail'>,
  workspace: Workspace,
): Promise<AnswerOf<'nextDetail'>> {
  const loaded = new Set(workspace.pages.flatMap(addressesOf));
  const links = linksOf(readPages(await workspace.recipe(text), workspace), field);
  const url = links.find((link) => !loaded.has(urlIdentity(link)));
  if (url !== undefined) return { url };
  throw new UsageError(
    links.length > 0
      ? "each row's page is loaded already"
      : `"${field}" has no whole addresses; load the listing from its URL`,
  );
}

/** The recipe with a `visit` that leads to this page, seen from a new kind of page that is yet to get its fields. */
export async function withVisit(top: RecipeText, page: SharedPage, workspace: Workspace): Promise<RecipeText> {
  const listings = top.isBlank
    ? []
    : readPages(await workspace.recipe(top.text), workspace).filter(({ kind }) => kind === TOP_LEVEL);
  const addresses = addressesOf(page);
  const fields = typeof top.crawl.visit === 'string' ? [top.crawl.visit] : Object.keys(top.fields);
  const field = fields.find((name) => linksOf(listings, name).some((link) => addresses.includes(urlIdentity(link))));
  if (field === undefined) {
    const column = top.crawl.visit ? `"${top.crawl.visit}", the one column that rows can follow,` : 'a column';
    throw new UsageError(`no row has ${column} with a link to this page; close it, and open one from a row`);
  }
  const links = linksOf(listings, field);
  const lists = [
    ...startOf(top),
    ...listings.flatMap(({ document }) =>
      [document.url ?? [], urlResolver(document)(nextLinksOf(document).map((link) => link.attr('href')))].flat(),
    ),
  ];
  const sites = new Set([...lists.map(siteOf), ...[top.crawl.sites ?? []].flat()]);
  const site = siteOf(page.url as string);
  let edited = top.set(['crawl', 'visit'], field);
  if (!sites.has(site))
    edited = edited.set(['crawl', 'sites'], [...[top.crawl.sites ?? []].flat(), new URL(page.url as string).host]);
  const kind = edited.at(top.kinds.length);
  const match = patternFor(links, lists);
  return match === undefined ? kind : kind.set(['match'], match);
}

/** A folder that has all the rows' pages and no listing. Anything narrower might miss the rows of later pages. */
function patternFor(links: string[], lists: string[]): string | undefined {
  const folders = new Set(links.map((link) => /^\/[a-z_-]+\/(?=.)/i.exec(new URL(link).pathname)?.[0]));
  const [folder] = folders;
  if (folders.size > 1 || folder === undefined) return undefined;
  return lists.some(urlPattern(`${folder}*`).matches) ? undefined : `${folder}*`;
}
