import { SourceError, TagsiftError } from '../../base/errors.ts';
import { compileQuery } from '../../query/index.ts';
import type { Recipe } from '../../recipe/index.ts';
import type { RecipeWarning } from '../../recipe/problems.ts';
import { syntaxOf } from '../../recipe/syntax.ts';
import { columnsOf } from '../../run/page-kinds.ts';
import { runRecipe } from '../../run/run-recipe.ts';
import { ROOT } from '../../tree/layout.ts';
import type { Marks, Preview, Problem, RequestOf } from '../protocol.ts';
import { TableBuilder } from '../table.ts';
import { jsonMarks } from './data-tree.ts';
import { RecipeText } from './recipe-text.ts';
import { explain, type ReadPage, readPages, rowsOf, whyEmpty } from './rows.ts';
import type { LoadedRecords } from './tasks.ts';
import { shownElement, type Workspace } from './workspace.ts';

const MOST_WARNINGS = 20;
const NO_ADDRESS = 'relative URLs stay as written, because this page was not loaded from an address';
const SHOWN_IN_CELLS = new Set<RecipeWarning['kind']>(['unreadable', 'script']);

export function problemOf(error: unknown): Problem {
  if (error instanceof SourceError) {
    return { message: error.reason, hint: error.hint, offset: error.offset, line: error.line };
  }
  if (error instanceof TagsiftError) return { message: error.message };
  throw error;
}

export async function preview({ text, page }: RequestOf<'preview'>, workspace: Workspace): Promise<Preview> {
  const written = RecipeText.tryReading(text);
  const result: Preview = {
    ...new TableBuilder().table(),
    syntax: syntaxOf(text),
    isBlank: written?.isBlank ?? false,
    warnings: [],
    types: written?.types() ?? {},
    key: written?.key ?? [],
    isPaged: !written || 'follow' in written.crawl || 'include' in written.crawl,
    marks: { records: [], fields: [], links: [] },
  };
  if (result.isBlank) return result;
  try {
    const recipe = await workspace.recipe(text);
    const pages = readPages(recipe, workspace, (reading, document, { name }) =>
      explain(reading, document, ({ kind, message }) => {
        if (!SHOWN_IN_CELLS.has(kind) && result.warnings.length < MOST_WARNINGS) {
          result.warnings.push(`${name}: ${kind === 'no-address' ? NO_ADDRESS : message}`);
        }
      }),
    );
    const table = new TableBuilder(columnsOf(recipe));
    for (const row of rowsOf(recipe, pages))
      table.add(row.page.id, row.index, row.record, (column) => whyEmpty(row, column));
    const shown = pages.find(({ id }) => id === page);
    if (shown?.document.pageType === 'json' && written)
      result.marks = jsonMarks(shown.document, written.at(Math.max(shown.kind, 0)), table.columns);
    else if (shown) result.marks = marksOf(recipe, shown, table.columns);
    const rowless = pages.filter(({ records, reading }) => reading && records.length === 0);
    if (rowless.length > 0 && rowless.length < pages.length)
      result.warnings.push(`No rows on ${rowless.map(({ name }) => name).join(', ')}`);
    return { ...result, ...table.table() };
  } catch (error) {
    return { ...result, problem: problemOf(error) };
  }
}

function marksOf(recipe: Recipe, { document, records: explained }: ReadPage, columns: string[]): Marks {
  const fields = new Map(columns.map((column): [string, number[]] => [column, []]));
  for (const { values } of explained) {
    for (const { field, node } of values) {
      if (node) (fields.get(field) ?? fields.get(field.split(/[.[]/, 1)[0]))?.push(shownElement(node).index);
    }
  }
  const links = (recipe.crawl?.follow ?? [])
    .flatMap((item) => (typeof item === 'string' ? item : item.way === 'submit' ? item.submit : []))
    .flatMap((text) => (text.startsWith('$') ? [] : compileQuery(text).select(document.tree, ROOT)));
  return {
    records: explained.flatMap(({ node }) => (node?.type === 'element' ? node.index : [])),
    fields: [...fields.values()],
    links: document.nodesAt(links).map((link) => shownElement(link).index),
  };
}

/** A batch for each page. */
export async function records({ text }: { text: string }, workspace: Workspace): Promise<LoadedRecords> {
  const recipe = await workspace.recipe(text);
  const failures = new Map<number, RecipeWarning[]>();
  const pages = readPages(recipe, workspace, (reading, document, { id }) => {
    const { records, warnings } = runRecipe(reading, document, {}, {});
    failures.set(
      id,
      warnings.filter(({ kind, isFailure }) => isFailure || kind === 'barrier'),
    );
    return records.map((record) => ({ record, node: null, values: [] }));
  });
  const rows = rowsOf(recipe, pages);
  const batches = pages.map((page) => ({
    source: page.document.url ?? page.name,
    records: rows.filter((row) => row.page === page).map(({ record }) => record),
  }));
  return { batches, columns: columnsOf(recipe), failures: pages.map(({ id }) => failures.get(id) ?? []) };
}
