import { Display, displayOf } from '../tree/display.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';

/** As `displayOf`, but a page that starts out hidden as a whole is taken to be shown by its scripts. */
export function seenDisplay(tree: Tree, element: number): Display {
  const tag = tree.htmlTag(element);
  return tag === Tag.body || tag === Tag.html ? Display.Block : displayOf(tree, element);
}
