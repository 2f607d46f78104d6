import { Display, displayOf, isHidden } from '../tree/display.ts';
import { Tag } from '../tree/tags.ts';
import type { Tree } from '../tree/tree.ts';

/** As `displayOf`, but ruby readings are seen, and so is a page that starts out hidden until its scripts have run. */
export function visibleDisplay(tree: Tree, element: number): Display {
  const tag = tree.htmlTag(element);
  if (tag === Tag.rt || tag === Tag.rtc) return isHidden(tree, element) ? Display.None : Display.Inline;
  return tag === Tag.body || tag === Tag.html ? Display.Block : displayOf(tree, element);
}
