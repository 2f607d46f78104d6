import { AttributeKey, attributeValue, findAttribute } from '../../tree/attributes.ts';
import { NONE } from '../../tree/layout.ts';
import type { Tree } from '../../tree/tree.ts';

const CLASS = new AttributeKey('class');
const LONGEST_CLASSES = 1000;

/** An element's classes are asked for by each of its children, so a very long list counts as none. */
export function classesOf(tree: Tree, element: number): string {
  const id = findAttribute(tree, element, CLASS);
  return id === NONE || tree.stop(id) - tree.split(id) > LONGEST_CLASSES ? '' : attributeValue(tree, id);
}
