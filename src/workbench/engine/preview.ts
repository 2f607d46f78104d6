import { SourceError, TagsiftError, UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { asText, fieldOf } from '../../export/values.ts';
import { compileQuery } from '../../query/index.ts';
import type { ExplainedRecord, Explanation, Recipe, RecipeWarning } from '../../recipe/index.ts';
import { syntaxOf } from '../../recipe/syntax.ts';
import { runRecipe } from '../../run/run-recipe.ts';
import { ROOT } from '../../tree/layout.ts';
import {
  type Marks,
  NO_SUCH_FIELD,
  type Origin,
  type Place,
  type Preview,
  type Problem,
  type RequestOf,
} from '../protocol.ts';
import { TableBuilder } from '../table.ts';
import { RecipeText } from './recipe-text.ts';
import type { Records } from './tasks.ts';
import { shownElement, TIME_LIMIT_MS, type Workspace } from './workspace.ts';

const MOST_WARNINGS = 20;
const NO_ADDRESS = 'relative URLs stay as written, because this page was not loaded from an address';
const SHOWN_IN_CELLS = new Set<RecipeWarning['kind']>(['unreadable', 'script']);

export function explain(recipe: Recipe, document: Document, onWarning = (_: RecipeWarning) => {}): ExplainedRecord[] {
  return recipe.explain(document, { timeLimit: TIME_LIMIT_MS, onWarning });
}

/** Whether an explanation is of this column's value, or of a part of it. */
export function isOfColumn({ field }: Explanation, column: string): boolean {
  return field === column || (field.startsWith(column) && '[.'.includes(field[column.length]));
}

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
    ...new TableBuilder().take(),
    syntax: syntaxOf(text),
    isBlank: written?.isBlank ?? false,
    warnings: [],
    types: written?.types() ?? {},
    marks: { records: [], fields: [], links: [] },
  };
  if (result.isBlank) return result;
  try {
    const recipe = await workspace.recipe(text);
    const table = new TableBuilder(recipe.columns);
    const rowless: string[] = [];
    for (const { id, name } of workspace.pages) {
      const document = workspace.document(id);
      const explained = explain(recipe, document, ({ kind, message }) => {
        if (!SHOWN_IN_CELLS.has(kind) && result.warnings.length < MOST_WARNINGS) {
          result.warnings.push(`${name}: ${kind === 'no-address' ? NO_ADDRESS : message}`);
        }
      });
      explained.forEach(({ record, values }, index) => {
        table.add(id, index, record, (column) => whyEmpty(values, column));
      });
      if (explained.length === 0) rowless.push(name);
      if (id === page) result.marks = marksOf(recipe, document, explained, table.columns);
    }
    if (rowless.length > 0 && rowless.length < workspace.pages.length)
      result.warnings.push(`No rows on ${rowless.join(', ')}`);
    return { ...result, ...table.take() };
  } catch (error) {
    return { ...result, problem: problemOf(error) };
  }
}

function whyEmpty(values: Explanation[], column: string): string {
  const found = values.find((value) => isOfColumn(value, column));
  return found ? (found.reason ?? 'the match is empty') : NO_SUCH_FIELD;
}

function marksOf(recipe: Recipe, document: Document, explained: ExplainedRecord[], columns: string[]): Marks {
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

export function placeOf(node: Node | null, source = node?.source): Place {
  return { node: node && node.type !== 'document' ? shownElement(node).index : undefined, range: source ?? undefined };
}

/** The innermost element around a place in the source, for values that were read from the text. */
function elementAround(document: Document, start: number, end: number): Node | null {
  let found: Node | null = null;
  for (const element of document.css('body *')) {
    const { source } = element;
    if (source && source.start <= start && end <= source.end) found = element;
  }
  return found;
}

export async function origin(request: RequestOf<'origin'>, workspace: Workspace): Promise<Origin> {
  const { text, page, index, column } = request;
  const document = workspace.document(page);
  const row = explain(await workspace.recipe(text), document).at(index);
  if (!row) throw new UsageError('the page no longer has this record');
  const value = asText(fieldOf(row.record, column));
  const { rule = null, node = null, source, reason } = row.values.find((one) => isOfColumn(one, column)) ?? {};
  // With no value to point at, the record is where to look.
  const place = source
    ? placeOf(node ?? elementAround(document, source.start, source.end), source)
    : placeOf(node ?? row.node);
  return { ...place, value, rule, reason: reason ?? (value === '' ? whyEmpty(row.values, column) : null) };
}

export async function records({ text }: { text: string }, workspace: Workspace): Promise<Records> {
  const recipe = await workspace.recipe(text);
  const batches = workspace.pages.map(({ id, url, name }) => ({
    source: url ?? name,
    records: runRecipe(recipe, workspace.document(id), {}, {}).records,
  }));
  return { batches, columns: recipe.columns };
}
