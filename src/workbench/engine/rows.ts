// The rows of the loaded pages. A row whose own page is loaded too is joined to it, as in a crawl.
import { urlIdentity } from '../../base/url-identity.ts';
import { merged } from '../../crawl/recipe/join.ts';
import { kindOf } from '../../crawl/recipe/reader.ts';
import type { Document } from '../../dom/document.ts';
import type { ExplainedRecord, Explanation, Recipe, RecipeWarning } from '../../recipe/index.ts';
import { Duplicates, isKept } from '../../recipe/key.ts';
import type { Fields } from '../../recipe/plan.ts';
import { urlResolver } from '../../run/crawl-facts.ts';
import { columnsOf, kindsOf, NO_KIND, TOP_LEVEL } from '../../run/page-kinds.ts';
import { type Cell, NO_SUCH_FIELD } from '../protocol.ts';
import type { SharedPage } from './tasks.ts';
import { TIME_LIMIT_MS, type Workspace } from './workspace.ts';

export interface ReadPage extends Omit<SharedPage, 'kind'> {
  document: Document;
  /** Its index among the recipe's kinds of page, and that kind's rules. */
  kind: number;
  reading: Recipe | undefined;
  records: ExplainedRecord[];
}

export interface LoadedRow {
  page: ReadPage;
  /** Among the rows that begin on this page. */
  index: number;
  record: Fields;
  /** What it is made of, the last page first. */
  parts: { page: ReadPage; explained: ExplainedRecord }[];
  /** It links to a page that is not loaded. */
  isPartial: boolean;
}

type Read = (reading: Recipe, document: Document, page: SharedPage) => ExplainedRecord[];

export function explain(recipe: Recipe, document: Document, onWarning = (_: RecipeWarning) => {}): ExplainedRecord[] {
  return recipe.explain(document, { timeLimit: TIME_LIMIT_MS, onWarning });
}

/** Whether an explanation is of this column's value, or of a part of it. */
export function isOfColumn({ field }: Explanation, column: string): boolean {
  return field === column || (field.startsWith(column) && '[.'.includes(field[column.length]));
}

export const isDetail = ({ role, isVisited }: Pick<SharedPage, 'role' | 'isVisited'>) =>
  role === 'detail' || isVisited === true;

export function kindOfPage(recipe: Recipe, page: SharedPage): number {
  const { url = '', address = url } = page;
  if (isDetail(page) && !recipe.crawl?.pages.length) return NO_KIND;
  return kindOf(recipe, { url, redirect: { start: address, hops: 0, circling: 0 }, data: isDetail(page) || undefined });
}

export function readPages(
  recipe: Recipe,
  workspace: Workspace,
  read: Read = (reading, document) => explain(reading, document),
): ReadPage[] {
  return workspace.pages.map((page) => {
    const document = workspace.document(page.id);
    const kind = kindOfPage(recipe, page);
    const reading = kindsOf(recipe)[kind]?.recipe;
    return { ...page, document, kind, reading, records: reading ? read(reading, document, page) : [] };
  });
}

export const addressesOf = ({ url, address }: Pick<SharedPage, 'url' | 'address'>) =>
  [url ?? [], address ?? []].flat().map((one) => urlIdentity(one));

/** The URLs in a record's field. */
export const linksIn = (record: Fields, field: string, document: Document) =>
  urlResolver(document)([record[field]].flat());

export function rowsOf(recipe: Recipe, pages: ReadPage[]): LoadedRow[] {
  const kinds = kindsOf(recipe);
  const details = new Map(
    pages.flatMap((page) => (page.kind > TOP_LEVEL ? addressesOf(page).map((url) => [url, page] as const) : [])),
  );
  const blank = kinds.length > 1 && Object.fromEntries((columnsOf(recipe) ?? []).map((name) => [name, null]));
  const joined = new Set<ReadPage>();
  const carry = (record: Fields, parts: LoadedRow['parts']): Pick<LoadedRow, 'record' | 'parts' | 'isPartial'>[] => {
    const [{ page, explained }] = parts;
    const { visit } = kinds[page.kind];
    const [link] = visit === undefined ? [] : linksIn(explained.record, visit, page.document);
    const next = link === undefined ? undefined : details.get(urlIdentity(link));
    if (!next?.records.length || parts.some((part) => part.page === next))
      return [{ record: blank ? { ...blank, ...record } : record, parts, isPartial: link !== undefined && !next }];
    joined.add(next);
    return next.records.flatMap((own) => carry(merged(record, own.record), [{ page: next, explained: own }, ...parts]));
  };
  const isCopy = (page: ReadPage) =>
    page.role === 'crawled' &&
    page.url !== undefined &&
    pages.some((other) => other !== page && other.url === page.url);
  const rows = pages
    .flatMap((page) =>
      (isCopy(page) ? [] : page.records)
        .flatMap((explained) => carry(explained.record, [{ page, explained }]))
        .map((row, index) => ({ ...row, page, index })),
    )
    .filter(({ page }) => !joined.has(page));
  if (!recipe.key) return rows;
  const classes = new Duplicates(recipe.key).classify(rows.map(({ record }) => record));
  return rows.filter((_, index) => isKept(classes[index]));
}

export function whyEmpty(
  { parts, isPartial }: Pick<LoadedRow, 'parts' | 'isPartial'>,
  column: string,
): Exclude<Cell, string> {
  const found = parts.flatMap(({ explained }) => explained.values).find((value) => isOfColumn(value, column));
  if (found) return { why: found.reason ?? 'the match is empty' };
  return isPartial ? { why: 'comes with Process', isUnread: true } : { why: NO_SUCH_FIELD };
}
