import type { Query } from '../query/index.ts';
import { Kind } from '../tree/layout.ts';
import { PrunedTree } from '../tree/pruning.ts';
import type { Tree } from '../tree/tree.ts';
import type { Take } from './take.ts';

/** One copy of a page serves all its records: what is left out of one is brought back before the next. */
const copies = new WeakMap<Tree, PrunedTree>();

/** Takes a node as if it lacked the descendants that the queries find in it. */
export function takingWithout(take: Take, queries: Query[]): Take {
  return (tree, id, document) => {
    const isDescendant = (node: number) => node > id && node < tree.end(id) && tree.kind(node) !== Kind.Attribute;
    const found = queries.flatMap((query) => query.select(tree, id)).filter(isDescendant);
    if (found.length === 0) return take(tree, id, document);
    const pruned = copies.get(tree) ?? new PrunedTree(tree);
    copies.set(tree, pruned);
    try {
      let end = id;
      for (const node of found.sort((a, b) => a - b)) {
        if (node < end) continue;
        pruned.leaveOut(node);
        end = tree.end(node);
      }
      return take(pruned.tree, id, document);
    } finally {
      pruned.restore(id);
    }
  };
}
