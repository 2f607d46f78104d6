// Reading all the attributes of a page, to write them again.
import { attributeName, attributesOf } from '../attributes.ts';
import { adjustAttributeName } from '../foreign-names.ts';
import { attributeNameLength } from '../layout.ts';
import { RECENT_NAMES } from '../recent-strings.ts';
import type { Tree } from '../tree.ts';

const MOST_COMPARED = 12;
/** A row counts the length of a name only so far. */
const LONGEST_USUAL_NAME = 255;

/** As `attributeName`, for those who read the names of a whole page. */
export function recentAttributeName(tree: Tree, id: number): string {
  const length = attributeNameLength(tree.head(id));
  if (length > LONGEST_USUAL_NAME) return attributeName(tree, id);
  const name = RECENT_NAMES.get(tree.source, tree.start(id), tree.start(id) + length);
  return adjustAttributeName(name, tree.namespace(tree.parent(id)));
}

/** Of an element's attributes, which stop before `end`, those that count; `null` if all do, as is usual. */
export function unrepeatedAttributes(tree: Tree, element: number, end: number): Set<number> | null {
  return mayRepeat(tree, element + 1, end) ? new Set(attributesOf(tree, element).values()) : null;
}

/** Many attributes are not compared, as that would be quadratic. */
function mayRepeat(tree: Tree, first: number, end: number): boolean {
  if (end - first > MOST_COMPARED) return true;
  for (let id = first + 1; id < end; id++) {
    for (let earlier = first; earlier < id; earlier++) if (haveSameName(tree, earlier, id)) return true;
  }
  return false;
}

function haveSameName(tree: Tree, one: number, other: number): boolean {
  return tree.head(one) === tree.head(other) && recentAttributeName(tree, one) === recentAttributeName(tree, other);
}
