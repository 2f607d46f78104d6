import { shareOf } from '../../base/sample.ts';
import { markupOf } from '../../infer/selectors/peers.ts';
import { NONE } from '../../tree/layout.ts';
import type { Task } from './task.ts';

/**
 * A redesign may put one sort of box around the items of a list and around other things. Gives the matches that are
 * such a box with nothing in it, or with an item and more, where most matches hold just an item.
 */
export function oddBoxes({ comparison: { before, after }, oldNodes }: Task, nodes: number[]): number[] {
  const { outline, pieces } = after;
  const tag = before.outline.name(before.outline.elementOf(oldNodes[0]));
  const hasTag = (id: number) => outline.name(id) === tag;
  const elementsAt = (node: number) => pieces[after.pieceAt(node) ?? NONE]?.elements ?? [];
  const isItem = (node: number) => elementsAt(node).some(hasTag);
  const elements = nodes.filter((node) => outline.elementOf(node) === node);
  const isBox = (node: number) => elementsAt(node).some((id) => id > node && hasTag(id));
  const sorts = new Set(elements.filter(isBox).map((id) => markupOf(outline, id)));
  if (sorts.size === 0 || shareOf(elements, isItem) <= 0.5) return [];
  const oldTags = new Set(oldNodes.map((id) => before.outline.name(before.outline.elementOf(id))));
  if (oldTags.size > 1) return [];
  const isOdd = (id: number) => outline.length(id) === 0 || outline.children(id).some(hasTag);
  return elements.filter((id) => !isItem(id) && sorts.has(markupOf(outline, id)) && isOdd(id));
}
