import { attributeKey, attributeName, attributesOf, attributeValue, findAttribute } from '../../tree/attributes.ts';
import { Kind, NONE } from '../../tree/layout.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Part } from '../parts.ts';
import { sample, scopeOf } from '../selectors/search.ts';
import type { Comparison } from './comparison.ts';

const MOST_COUNTED_ROWS = 400;

/** Gives a function that lists the nodes of a new piece that could stand for the old nodes of a part. */
export function targetsFor(
  { before, after }: Comparison,
  old: Part,
  oldNodes: number[],
  records: number[] | undefined,
): (piece: number) => number[] {
  const { outline } = after;
  const [model] = oldNodes;
  const oldTree = before.outline.tree;
  const staysInRecord = before.outline.contains(old.scopes[old.readings[0].scope], old.readings[0].node);
  const wasRecord = old.readings.some(({ node, scope }) => before.outline.elementOf(node) === old.scopes[scope]);
  const wantsMeta = before.outline.name(before.outline.elementOf(model)) === 'meta';
  const attributeOf =
    oldTree.kind(model) === Kind.Attribute ? attributeFinder(oldTree, oldNodes, outline.tree) : undefined;
  return (piece) => {
    // A record with several texts in it is no stand-in for one of them.
    const isDivided = after.pieces[piece].children.some((child) => outline.length(child.elements[0]) > 0);
    const elements = after.pieces[piece].elements.filter((id) => {
      const scope = scopeOf({ records }, id);
      if (id === scope && isDivided && !wasRecord && !attributeOf) return false;
      return scope !== NONE && (!staysInRecord || outline.contains(scope, id));
    });
    if (attributeOf) return elements.map(attributeOf).filter((id) => id !== NONE);
    if (!old.holdsRecords)
      return elements.filter((id) => (outline.name(id) === 'meta' ? wantsMeta : outline.length(id) > 0)).reverse();
    // A record must keep all of its links and images.
    return elements.filter((id) => addressCount(outline.tree, id) === addressCount(outline.tree, elements[0]));
  };
}

/** Finds the attribute of the old name, or else one of an element like the old that has an old value. */
function attributeFinder(old: Tree, oldNodes: number[], tree: Tree): (element: number) => number {
  const values = new Set(sample(oldNodes, 8).map((id) => attributeValue(old, id)));
  const key = attributeKey(attributeName(old, oldNodes[0]));
  const hasOldValue = (id: number) => values.has(attributeValue(tree, id));
  return (element) => {
    const named = findAttribute(tree, element, key);
    if ((named !== NONE && hasOldValue(named)) || tree.tag(element) !== old.tag(old.parent(oldNodes[0]))) return named;
    return [...attributesOf(tree, element).values()].find(hasOldValue) ?? named;
  };
}

function addressCount(tree: Tree, element: number): number {
  let count = 0;
  for (let id = element; id < Math.min(tree.end(element), element + MOST_COUNTED_ROWS); id++) {
    if (tree.kind(id) === Kind.Attribute && /^(?:href|src)$/.test(attributeName(tree, id))) count++;
  }
  return count;
}
