// How an element stands in the source, as far as edits care.
import { isFormattingTag } from '../../html/modes/body-rules.ts';
import { Namespace } from '../../tree/layout.ts';
import { startTagStop } from '../../tree/spans.ts';
import { isVoid, Tag } from '../../tree/tags.ts';
import type { Tree } from '../../tree/tree.ts';

/** Whether an element is all in its start tag: it is void, or like `<path/>`. */
export function isChildless(tree: Tree, element: number): boolean {
  if (tree.namespace(element) === Namespace.Html) return isVoid(tree.tag(element));
  const stop = startTagStop(tree, element);
  return stop === tree.stop(element) && tree.source.view[stop - 2] === '/';
}

export function isFormatting(tree: Tree, element: number): boolean {
  const tag = tree.htmlTag(element);
  return tag !== Tag.none && isFormattingTag(tag);
}

/** Whether the parser made this element to carry on a misnested one, whose start tag it shares. */
export function isCopy(tree: Tree, id: number): boolean {
  return tree.isImplied(id) && isFormatting(tree, id);
}
