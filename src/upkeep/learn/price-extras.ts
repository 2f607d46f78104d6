// A price may share its element with other things, as in `$12 <small>Ex tax: $10</small>`.
import type { Document } from '../../dom/document.ts';
import { bareAmountIn } from '../../infer/fields/prices-in-records.ts';
import { outlineOf } from '../../infer/selectors/outline.ts';
import { stepsFor } from '../../infer/selectors/steps.ts';
import { compileQuery } from '../../query/index.ts';
import { NONE, ROOT } from '../../tree/layout.ts';
import { type DraftField, fieldOf, valuesOn } from './draft.ts';

const MOST_EXTRAS = 3;

/** A price field that is text for that reason, without those things and as a number. Any other stays as it is. */
export function withoutExtras(page: Document, each: string, field: DraftField): DraftField {
  if (typeof field !== 'string') return field;
  const { tree } = page;
  const outline = outlineOf(tree);
  const extras = compileQuery(each)
    .select(tree, ROOT)
    .map((record) => compileQuery(field).first(tree, record))
    .filter((price) => price !== NONE && outline.children(price).length > 0)
    .filter((price) => bareAmountIn(outline, price) !== NONE && tree.parent(bareAmountIn(outline, price)) === price)
    .flatMap((price) => outline.children(price).filter((id) => outline.length(id) > 0));
  const steps = new Set(extras.map((id) => stepsFor(outline, id)[0].text));
  if (steps.size === 0 || steps.size > MOST_EXTRAS) return field;
  const trimmed = fieldOf(field, { without: [...steps].join(', '), as: 'number' });
  return valuesOn(page, trimmed, each).length === valuesOn(page, field, each).length ? trimmed : field;
}
