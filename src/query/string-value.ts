import { countSteps } from '../base/deadline.ts';
import { textContent } from '../tree/text-content.ts';
import type { Tree } from '../tree/tree.ts';

/** A node's text, counted against the deadline together with what a query then does with it. */
export function stringValue(tree: Tree, id: number): string {
  const text = textContent(tree, id);
  countSteps(tree.end(id) - id + text.length);
  return text;
}
