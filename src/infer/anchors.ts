import { AttributeKey, attributeValue, getAttribute } from '../tree/attributes.ts';
import { NONE } from '../tree/layout.ts';
import type { Tree } from '../tree/tree.ts';

const ID = new AttributeKey('id');
/** The link, its heading and the heading's section. */
const LEVELS = 3;

/** Whether a link in a heading leads only to that heading, as manuals have it. */
export function isOwnAnchor(tree: Tree, link: number, href: number): boolean {
  const target = attributeValue(tree, href);
  if (target[0] !== '#') return false;
  for (let id = link, level = 0; id !== NONE && level < LEVELS; id = tree.parent(id), level++) {
    if (getAttribute(tree, id, ID) === target.slice(1)) return true;
  }
  return false;
}
