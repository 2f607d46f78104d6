import { parseTree } from '../../src/html/parse.ts';
import { AttributeKey, getAttribute } from '../../src/tree/attributes.ts';
import { Kind } from '../../src/tree/layout.ts';
import { localName } from '../../src/tree/names.ts';
import { textContent } from '../../src/tree/text-content.ts';

export const treeOf = (html) => parseTree(Buffer.from(html), { contentType: 'text/html; charset=utf-8' });

export const idOf = (tree, node) => getAttribute(tree, node, new AttributeKey('id'));

/** Elements by their id, or else their name, and other nodes by their text; joined by spaces. */
export function show(tree, nodes) {
  const label = (id) =>
    tree.kind(id) === Kind.Element ? (idOf(tree, id) ?? localName(tree, id)) : textContent(tree, id);
  return nodes.map(label).join(' ');
}
