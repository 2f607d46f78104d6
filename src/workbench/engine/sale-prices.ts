// A price column is made on pages that may have nothing on sale. These hold it against a crawled page that has.
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import type { Node } from '../../dom/node.ts';
import { pricesIn } from '../../infer/fields/prices-in-records.ts';
import { LONGEST_BARE_PRICE } from '../../infer/price-words.ts';
import { selectorFor } from '../../infer/selectors/index.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import type { ExplainedRecord } from '../../recipe/index.ts';
import { kindsOf, TOP_LEVEL } from '../../run/page-kinds.ts';
import { NONE } from '../../tree/layout.ts';
import type { Edit } from '../protocol.ts';
import { hasValue } from '../table.ts';
import { withSelectorFirst } from './clicks/fields.ts';
import { settingOf } from './clicks/scene.ts';
import { explain, readPages } from './rows.ts';
import type { PriceTally, WorkerCalls } from './tasks.ts';
import type { Workspace } from './workspace.ts';

/** On a page without rows, a price's rivals are within this much text around it. */
const LONGEST_PRICE_BOX = 120;

interface PriceReading {
  /** The element with the price to pay. */
  current: Node;
  /** The item is on sale, and the column has its old price or nothing. */
  isWrong: boolean;
}

const nodeOf = ({ values }: ExplainedRecord, column: string) => values.find(({ field }) => field === column)?.node;

/** Nothing if the column has something else than a price here. */
function priceReading(document: Document, explained: ExplainedRecord, column: string): PriceReading | undefined {
  const outline = outlineOf(document.tree);
  const node = nodeOf(explained, column);
  const around = node ? outline.ancestors(outline.elementOf(node.index)) : [];
  const box =
    explained.node?.type === 'element'
      ? explained.node.index
      : around.findLast((id) => outline.length(id) <= LONGEST_PRICE_BOX);
  if (box === undefined || node?.type === 'attribute') return undefined;
  const { current, former } = pricesIn(outline, box);
  if (current === NONE) return undefined;
  const reads = (price: number) =>
    node && price !== NONE && (outline.contains(node.index, price) || outline.contains(price, node.index));
  const reading = (isWrong: boolean) => ({ current: document.nodeAt(outline.elementOf(current)), isWrong });
  if (!hasValue(explained.record[column])) return former === NONE ? undefined : reading(true);
  if (node && outline.length(node.index) > LONGEST_BARE_PRICE) return undefined;
  if (reads(current)) return reading(false);
  return reads(former) ? reading(true) : undefined;
}

/** The crawl does not note of which kind a page was, so only values that are in its `rows` count. */
export async function tallyPrices(
  { text, columns, rows }: Parameters<WorkerCalls['tallyPrices']>[0],
  workspace: Workspace,
): Promise<PriceTally[]> {
  const document = workspace.document(workspace.pages[0].id);
  if (document.pageType !== 'html') return [];
  return kindsOf(await workspace.recipe(text)).flatMap(({ recipe }, kind) => {
    const records = recipe ? explain(recipe, document) : [];
    return columns.map((column) => {
      const values = new Set(rows.map((row) => row[column]));
      const readings = records
        .filter(({ record }) => column in record && values.has(record[column]))
        .flatMap((explained) => priceReading(document, explained, column) ?? []);
      const wrong = readings.filter(({ isWrong }) => isWrong).length;
      return { column, right: readings.length - wrong, wrong, isVisited: kind > TOP_LEVEL };
    });
  });
}

/** Puts a selector for this page's prices to pay before the column's own. It must change no sound value on the others. */
export async function mendPrice(
  { text, page, column }: Parameters<WorkerCalls['mendPrice']>[0],
  workspace: Workspace,
): Promise<Edit> {
  const cellsBy = async (source: string) =>
    readPages(await workspace.recipe(source), workspace).flatMap(({ id, document, records }) =>
      records.map((one) => ({ id, value: one.record[column], ...priceReading(document, one, column) })),
    );
  const before = await cellsBy(text);
  const { recipe, each } = await settingOf({ text, page }, workspace);
  const missed = before.flatMap(({ id, isWrong, current }) => (id === page && isWrong && current) || []);
  const found = [missed.slice(0, 1), missed].map((nodes) => nodes[0] && selectorFor(nodes, { each, name: column }));
  for (const edited of found.flatMap((one) => (one && withSelectorFirst(recipe, column, one.selector)) ?? [])) {
    const after = await cellsBy(edited.text);
    const isSound = before.every(({ id, isWrong, value }, index) =>
      isWrong ? id !== page || after[index]?.isWrong === false : isDeepStrictEqual(after[index]?.value, value),
    );
    if (isSound) return { text: edited.text, message: `“${column}” now reads the price to pay.` };
  }
  throw new UsageError(`no selector finds the price to pay on all pages; change "${column}" in the editor`);
}
