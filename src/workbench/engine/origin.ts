// Where on its page a cell's value is.
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { asText, fieldOf } from '../../export/values.ts';
import type { ExplainedRecord } from '../../recipe/index.ts';
import { kindsOf, TOP_LEVEL } from '../../run/page-kinds.ts';
import type { Origin, Place, RequestOf } from '../protocol.ts';
import { hasValue } from '../table.ts';
import { jsonNodeOf } from './data-tree.ts';
import { RecipeText } from './recipe-text.ts';
import { explain, isOfColumn, readPages, rowsOf, whyEmpty } from './rows.ts';
import type { WorkerCalls } from './tasks.ts';
import { shownElement, type Workspace } from './workspace.ts';

interface Part {
  /** `kind` is among the recipe's kinds of page, and `records` are all that this finds. */
  page: { id: number; document: Document; kind: number; records: ExplainedRecord[] };
  explained: ExplainedRecord;
}

export function placeOf(node: Node | null, source = node?.source): Place {
  return { node: node && node.type !== 'document' ? shownElement(node).index : undefined, range: source ?? undefined };
}

export async function origin(
  { text, page, index, column }: RequestOf<'origin'>,
  workspace: Workspace,
): Promise<Origin> {
  const recipe = await workspace.recipe(text);
  const row = rowsOf(recipe, readPages(recipe, workspace)).find((one) => one.page.id === page && one.index === index);
  if (!row) throw new UsageError('the page no longer has this record');
  const value = asText(fieldOf(row.record, column));
  const part =
    row.parts.find(({ explained }) => hasValue(explained.record[column])) ??
    row.parts.find((one) => hasColumn(one, column));
  const found = originIn(part ?? row.parts[0], column, text);
  return { ...found, value, reason: found.reason ?? (value === '' ? whyEmpty(row, column).why : null) };
}

/** Records are told by their values, since a key or a join changes their places. */
export async function findOrigin(
  { text, record, index, column }: Parameters<WorkerCalls['findOrigin']>[0],
  workspace: Workspace,
) {
  const kinds = kindsOf(await workspace.recipe(text));
  const candidates = workspace.pages.flatMap(({ id }) => {
    const document = workspace.document(id);
    return kinds.flatMap(({ recipe }, kind) => {
      const page = { id, document, kind, records: recipe ? explain(recipe, document) : [] };
      return page.records.map((explained, place) => ({ page, explained, place }));
    });
  });
  const agreement = ({ explained: { record: own }, place }: (typeof candidates)[0]) => {
    const agreeing = Object.keys(own).filter(
      (name) => hasValue(own[name]) && isDeepStrictEqual(own[name], record[name]),
    );
    return agreeing.length + (agreeing.includes(column) ? 1 : 0) + (place === index ? 0.5 : 0);
  };
  const withColumn = candidates.filter((part) => hasColumn(part, column));
  const [best] = (withColumn.length > 0 ? withColumn : candidates).toSorted(
    (one, other) => agreement(other) - agreement(one),
  );
  if (!best) throw new UsageError('the page of this value could not be read; the list of failures says why');
  return {
    ...originIn(best, column, text),
    value: asText(fieldOf(record, column)),
    isVisited: best.page.kind > TOP_LEVEL,
  };
}

const hasColumn = ({ explained }: Part, column: string) => explained.values.some((value) => isOfColumn(value, column));

function originIn({ page, explained }: Part, column: string, text: string): Omit<Origin, 'value'> {
  const {
    rule = null,
    node = null,
    source,
    reason = null,
  } = explained.values.find((one) => isOfColumn(one, column)) ?? {};
  // With no value to point at, the record is where to look.
  const place = source
    ? placeOf(node ?? elementAround(page.document, source.start, source.end), source)
    : placeOf(node ?? explained.node);
  const written = page.document.pageType === 'json' && RecipeText.tryReading(text)?.at(page.kind);
  if (written) place.node = jsonNodeOf(page.document, written, page.records.indexOf(explained), column);
  return { ...place, page: page.id, rule, reason };
}

/** The innermost element around a place in the source, for values that were read from the text. */
function elementAround(document: Document, start: number, end: number): Node | null {
  let found: Node | null = null;
  for (const element of document.pageType === 'html' ? document.css('body *') : []) {
    const { source } = element;
    if (source && source.start <= start && end <= source.end) found = element;
  }
  return found;
}
